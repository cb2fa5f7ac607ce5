import { Command, CommanderError } from "commander";
import { thisBuild } from "../daemon/installation.ts";
import { Refusal, toFailure } from "../model/errors.ts";
import { addAgentCommands } from "./commands/agent.ts";
import { addDaemonCommands, addOpenAction } from "./commands/daemon.ts";
import { addPersonCommands } from "./commands/person.ts";

/** Adds `install`, `uninstall` and `doctor`. Their code loads when one is run. */
function addInstallCommands(program: Command): void {
  const clients = "claude-code, codex or claude-desktop; by default, all that are found";
  program
    .command("install")
    .description("register the MCP server and its hooks with your agent clients")
    .argument("[client...]", `${clients}. Any other name prints the configuration`)
    .option("--allow-reads", "let Claude Code use the read-only tools without asking each time")
    .option("--no-allow-reads", "do not offer that")
    .option("--here", "only turn it on again for Claude Code in this project")
    .option("--dry-run", "say what would change, and change nothing")
    .action(async (names: string[], _options, command: Command) => {
      const { install } = await import("./install/install.ts");
      await install(names, command.optsWithGlobals());
    });
  program
    .command("uninstall")
    .description("remove what install added; documents and history stay")
    .argument("[client...]", clients)
    .option("--here", "only turn it off for Claude Code in this project")
    .option("--dry-run", "say what would change, and change nothing")
    .action(async (names: string[], _options, command: Command) => {
      const { uninstall } = await import("./install/install.ts");
      await uninstall(names, command.optsWithGlobals());
    });
  program
    .command("doctor")
    .description("check Node, each client's registration and the daemon, and say how to mend them")
    .option("--json", "print the checks as JSON")
    .action(async (_options, command: Command) => {
      const { doctor } = await import("./install/doctor.ts");
      await doctor(command.optsWithGlobals());
    });
}

const FAILURE = 1;
const WRONG_USAGE = 2;

function createProgram(): Command {
  const program = new Command("onlythis")
    .description("A desk of Markdown pages and boards that you share with your coding agents.")
    .version(thisBuild.version)
    .option("--project <dir>", "the project; by default, the nearest folder that is one already or holds .git")
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(true)
    .exitOverride();

  addOpenAction(program);
  program
    .command("mcp")
    .description("serve MCP over stdio, for an agent client")
    .option("--last-opened", "use the project that was opened last, for a client with no working folder")
    .action(async (_options, command: Command) => {
      const { serveMcp } = await import("../mcp/server.ts");
      serveMcp(command.optsWithGlobals());
    });
  addDaemonCommands(program);
  addAgentCommands(program);
  addPersonCommands(program);
  addInstallCommands(program);
  return program;
}

export async function run(argv: string[]): Promise<void> {
  // `onlythis history | head` closes the pipe early, which is not a failure.
  process.stdout.on("error", () => process.exit());
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
      return;
    }
    console.error(error instanceof Refusal ? `${error.code}: ${error.message}` : toFailure(error).message);
    process.exitCode = FAILURE;
  }
}
