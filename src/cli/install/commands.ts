import type { Command } from "commander";

/** Adds `install`, `uninstall` and `doctor`. Their code loads when one is run. */
export function addInstallCommands(program: Command): void {
  const clients = "claude-code, codex or claude-desktop; by default, all that are found";
  program
    .command("install")
    .description("register the MCP server and its hooks with your agent clients")
    .argument("[client...]", `${clients}. Any other name prints the configuration`)
    .option("--allow-reads", "let Claude Code use the read-only tools without asking each time")
    .option("--no-allow-reads", "do not offer that")
    .option("--dry-run", "say what would change, and change nothing")
    .action(async (names: string[], _options, command: Command) => {
      const { install } = await import("./install.ts");
      await install(names, command.optsWithGlobals());
    });
  program
    .command("uninstall")
    .description("remove what install added; documents and history stay")
    .argument("[client...]", clients)
    .option("--dry-run", "say what would change, and change nothing")
    .action(async (names: string[], options) => {
      const { uninstall } = await import("./install.ts");
      await uninstall(names, options);
    });
  program
    .command("doctor")
    .description("check Node, each client's registration and the daemon, and say how to mend them")
    .option("--json", "print the checks as JSON")
    .action(async (_options, command: Command) => {
      const { doctor } = await import("./doctor.ts");
      await doctor(command.optsWithGlobals());
    });
}
