import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { Command } from "commander";
import type { Root } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { describeChange, describeDuringCommand, noteOn, type Receipt } from "../../model/receipt.ts";
import type { FenceState } from "../../model/wire/attention.ts";
import { clientFor, JSON_OPTION, positiveInteger, print } from "./context.ts";

const SHOWN_OF_ARGUMENT = 80;

/** On one line, and with no character that a terminal would obey. */
const quote = (text: string) =>
  JSON.stringify(text).replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);

const describeArgument = ([name, text]: [string, string]) =>
  `${/^\w+$/.test(name) ? name : quote(name)}=${quote(text.slice(0, SHOWN_OF_ARGUMENT))}${text.length > SHOWN_OF_ARGUMENT ? "…" : ""}`;

function describeReceipt(receipt: Receipt): string {
  const { id, at, conversation, tool, asked, changes, changeCount, pointers, refusal, note, undoneBy } = receipt;
  const facts = [
    ...changes.map((change) => `${change.path}: ${describeChange(change)}`),
    changeCount > changes.length && `and ${changeCount - changes.length} more`,
    changeCount === 0 && [...new Set(pointers.map(({ path }) => path))].join(", "),
    refusal?.code,
    asked && `asked ${Object.entries(asked).map(describeArgument).join(" ")}`,
    note?.split("\n", 1)[0],
    receipt.undoesParts && `Undid part of receipt ${receipt.undoesParts.join(", ")}.`,
    undoneBy && `undone by ${undoneBy}`,
  ];
  // This locale writes local time as 2027-01-31 14:05:09.
  return [id, new Date(at).toLocaleString("sv"), conversation.client, tool, facts.filter(Boolean).join("; ")]
    .join("  ")
    .trimEnd();
}

const describeRoot = ({ name, folder, writable }: Root) =>
  `${name}  ${folder}  ${writable ? "read and write" : "read only"}`;

function describeFence({ pointers, lost, writesOnly, conversation }: FenceState): string {
  if (lost) return "The fence was lost with damaged state, so agents wait. Set it again, or lift it.";
  if (pointers.length === 0) return "No fence is up.";
  return [
    `${conversation ? `${[conversation.client, conversation.title].filter(Boolean).join(": ")} is` : "Agents are"} fenced to${writesOnly ? " changing" : ""}:`,
    ...pointers.map(({ label, link, loss }) => `  ${label}  ${link}${loss ? `  (${loss.what})` : ""}`),
  ].join("\n");
}

/** These act as the person, as the app does. */
export function addPersonCommands(program: Command): void {
  program
    .command("history")
    .description("list receipts, newest first")
    .option("--limit <n>", "how many", positiveInteger, 50)
    .option("--before <receipt>", "only those older than this one", positiveInteger)
    .option("--path <path>", "only those about this document")
    .option(...JSON_OPTION)
    .action(async ({ limit, before, path }, command: Command) => {
      const receipts = await clientFor(command).request("history.list", { limit, before, path });
      print(command, receipts, receipts.map(describeReceipt).join("\n") || "Nothing has happened yet.");
    });

  program
    .command("undo")
    .description("undo one change, and keep all later work")
    .argument("<receipt>", "its number, from onlythis history", positiveInteger)
    .option("--restore", "put the older content back even where later work overlaps it")
    .option(...JSON_OPTION)
    .action(async (receipt: number, { restore }, command: Command) => {
      const outcome = await clientFor(command).request("history.undo", {
        target: { receipt },
        restore,
        callId: randomUUID(),
      });
      if (outcome.undone) {
        const also = outcome.duringCommand ? ` ${describeDuringCommand(outcome.duringCommand)}.` : "";
        const but = outcome.skipped ? ` ${noteOn(outcome.skipped)}` : "";
        return print(
          command,
          outcome,
          `Undone in ${outcome.paths.join(", ")}.${but}${also} receipt=${outcome.receipt}`,
        );
      }
      const places = outcome.overlaps.map(({ path, older, current }) => `${path}\n  was: ${older}\n  now: ${current}`);
      print(command, outcome, places.join("\n"));
      throw new Refusal(
        "CONFLICT",
        "Later work overlaps that change, so nothing was undone.",
        "Add --restore to replace it.",
      );
    });

  program
    .command("allow")
    .description("let the app and agents use another folder; with none, list the allowed roots")
    .argument("[dir]")
    .option("--write", "allow changes there too")
    .option("--remove", "stop allowing it")
    .option(...JSON_OPTION)
    .action(async (dir: string | undefined, { write = false, remove }, command: Command) => {
      if (dir === undefined && (write || remove)) command.error("error: name the folder.");
      const client = clientFor(command);
      if (dir !== undefined && remove) await client.request("roots.remove", { folder: resolve(dir) });
      else if (dir !== undefined) await client.request("roots.allow", { folder: resolve(dir), writable: write });
      const { roots } = await client.request("project.info", {});
      print(command, roots, roots.map(describeRoot).join("\n"));
    });

  program
    .command("fence")
    .description("keep all agents to what these links point at; with none, show the fence")
    .argument("[link...]")
    .option("--writes", "bound only what agents change, and leave reading and running free")
    .option("--lift", "take the fence down")
    .option(...JSON_OPTION)
    .action(async (links: string[], { lift, writes }, command: Command) => {
      if (lift && links.length > 0) command.error("error: give links or --lift, not both.");
      if (writes && links.length === 0) command.error("error: --writes needs the links that agents may change.");
      const client = clientFor(command);
      if (lift) await client.request("fence.lift", {});
      const parsed = await Promise.all(links.map((text) => client.request("pointer.parse", { text })));
      if (links.length > 0) await client.request("fence.set", { pointers: parsed.flat(), writesOnly: writes });
      const fence = await client.request("fence.get", {});
      print(command, fence, describeFence(fence));
    });

  program
    .command("trust")
    .description("let this project's extensions run, as they are now")
    .option("--revoke", "stop them from running")
    .option(...JSON_OPTION)
    .action(async ({ revoke }, command: Command) => {
      const client = clientFor(command);
      const { digest } = await client.request("trust.get", {});
      const trust = await client.request("trust.set", revoke ? { trusted: false } : { trusted: true, digest });
      const heading = revoke
        ? "These files will not run:"
        : "These files now run with your rights, until one of them changes:";
      const lines = [heading, ...trust.files.map(({ path }) => `  ${path}`)];
      print(command, trust, trust.files.length > 0 ? lines.join("\n") : "This project has no extensions.");
    });
}
