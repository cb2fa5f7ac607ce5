import { Command, CommanderError } from "commander";
import { thisBuild } from "../daemon/installation.ts";
import { Refusal, toFailure } from "../model/errors.ts";
import { addAgentCommands } from "./commands/agent.ts";
import { addDaemonCommands } from "./commands/daemon.ts";
import { addOpenAction } from "./commands/open.ts";
import { addPersonCommands } from "./commands/person.ts";
import { addInstallCommands } from "./install/commands.ts";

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
