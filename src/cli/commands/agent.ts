import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { COMMAND } from "../../daemon/installation.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { failedResult, type ToolResult, textOf } from "../../model/tool.ts";
import { clientFor, JSON_OPTION, positiveInteger, print } from "./context.ts";

/** Every failure comes back as a result, so that `--json` always prints JSON. */
async function call(command: Command, tool: string, args: unknown): Promise<ToolResult> {
  try {
    return await clientFor(command).callTool(tool, args);
  } catch (error) {
    return failedResult(toFailure(error));
  }
}

function report(command: Command, result: ToolResult, data: unknown): void {
  const pictures = result.content.filter(({ type }) => type === "image").length;
  if (!result.isError || command.opts().json) print(command, data, textOf(result));
  if (pictures > 0 && !command.opts().json)
    console.error(`Pictures left out: ${pictures}. \`${COMMAND} call --json\` has them.`);
  const { failure } = result.details;
  if (result.isError) throw failure ? Refusal.from(failure) : new Error(textOf(result));
}

/** Without the details that only the drawer's rows use. */
const outcome = ({ isError, details: { failure, citations, version, ...details } }: ToolResult) =>
  isError ? { ok: false, ...failure, causeLength: undefined } : { ok: true, ...details };

const orStandardInput = (argument: string) => (argument === "-" ? text(process.stdin) : argument);

/** These pass the dispatcher as an agent's calls do: the fence binds them, and each leaves a receipt. */
export function addAgentCommands(program: Command): void {
  program
    .command("call")
    .description("call any tool, as an agent")
    .argument("<tool>", "such as canvas_add_text")
    .argument("[json]", "its arguments; - reads them from standard input", "{}")
    .option(...JSON_OPTION)
    .action(async (tool: string, json: string, _options, command: Command) => {
      let args: unknown;
      try {
        args = JSON.parse(await orStandardInput(json));
      } catch (error) {
        command.error(`error: the arguments are not JSON: ${toFailure(error).message}`);
      }
      const result = await call(command, tool, args);
      report(command, result, result);
    });

  program
    .command("read")
    .description("print exactly what the links in a text point at")
    .argument("<text...>", "any text that holds links; - reads it from standard input")
    .option("--cursor <value>", "go on from where a long answer was cut")
    .option(...JSON_OPTION)
    .action(async (words: string[], { cursor }, command: Command) => {
      const result = await call(command, "link_read", { link: await orStandardInput(words.join(" ")), cursor });
      report(command, result, outcome(result));
    });

  program
    .command("search")
    .description("search pages, cards and drawings, with a link for each hit")
    .argument("<query...>", 'a question, keywords or an "exact phrase"')
    .option("--limit <n>", "the most hits to give", positiveInteger)
    .option("--path <path>", "keep to one folder or file of the project")
    .option(...JSON_OPTION)
    .action(async (words: string[], { limit, path }, command: Command) => {
      const result = await call(command, "knowledge_query", { query: words.join(" "), limit, path });
      report(command, result, outcome(result));
    });
}
