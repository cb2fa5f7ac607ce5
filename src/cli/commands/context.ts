import { type Command, InvalidArgumentError } from "commander";
import { DaemonClient, findProject } from "../../daemon/client/index.ts";

export const JSON_OPTION = ["--json", "print JSON"] as const;

export const clientFor = (command: Command): DaemonClient =>
  new DaemonClient(findProject({ named: command.optsWithGlobals().project }));

/** Names and content come from files, and a control character in them could drive the terminal. */
const harmless = (text: string) => text.replace(/(?![\t\n]|\r\n)\p{Cc}/gu, "\uFFFD");

/** Prints `data` if `--json` was given, and otherwise `text`. */
export function print(command: Command, data: unknown, text: string): void {
  if (command.opts().json) console.log(JSON.stringify(data, null, 2));
  else console.log(process.stdout.isTTY ? harmless(text) : text);
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,14}$/.test(value)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(value);
}
