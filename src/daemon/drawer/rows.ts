import type { Root } from "../../model/document.ts";
import { causeOf, type ErrorCode, type Failure, unlessRefused } from "../../model/errors.ts";
import { parseLink } from "../../model/link.ts";
import { describeChange, type Receipt } from "../../model/receipt.ts";
import { counted } from "../../model/text.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { ChangesEntry, ChatSettings, ToolEntry } from "../../model/wire/drawer.ts";
import { catalog } from "../../tools/definitions/index.ts";
import { type Log, nameToday } from "./renames.ts";

const SHOWN_CHARACTERS = 1_500;
const TARGET_FIELDS = ["query", "path", "link", "title", "board", "url"];

const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

const FOR_THE_MODEL = new RegExp(
  `\\b(the person|(call|use|with) (${catalog.map(({ name }) => name).join("|")}))\\b`,
  "i",
);

const PLAIN_CAUSES: Partial<Record<ErrorCode, string>> = {
  OUTSIDE_FENCE: "That is outside the fence.",
  OUTSIDE_ROOTS: "That is outside the project.",
  READ_ONLY: "The agent may not change that now.",
  NOTHING_OPEN: "No page is open.",
  NOTHING_SELECTED: "Nothing is selected.",
  INVALID: "The model did not call the tool correctly.",
};

/** A tool's refusal is worded for a model. The person is shown its cause, unless that too speaks of tools or of them. */
export function causeForPerson(failure: Failure): string {
  const [cause = ""] = causeOf(failure).split("\n");
  return FOR_THE_MODEL.test(cause) ? (PLAIN_CAUSES[failure.code] ?? "It was refused.") : shortened(cause, 400);
}

export function runningRow(name: string, args: unknown, roots: Root[]): ToolEntry {
  const fields: Record<string, unknown> = { ...(args as object) };
  const target = TARGET_FIELDS.map((field) => fields[field]).find((value) => typeof value === "string") ?? "";
  return {
    kind: "tool",
    name: shortened(name, 64),
    target: shortened(unlessRefused(() => parseLink(target, roots).path) ?? target, 200),
    state: "running",
    summary: "",
    input: shortened(JSON.stringify(args ?? {}, null, 2), SHOWN_CHARACTERS),
    output: "",
    citations: [],
  };
}

/** What a row says once its call is answered: the refusal, the change or the citations. */
export function finishedRow(
  row: ToolEntry,
  result: ToolResult,
  receipt: Receipt | undefined,
  mode: ChatSettings["mode"],
): ToolEntry {
  const text = result.content.map((block) => (block.type === "text" ? block.text : "[picture]")).join("\n");
  const touched = receipt?.changes[0] ?? receipt?.pointers[0];
  const done = {
    ...row,
    receipt: receipt?.id,
    target: row.target || (touched?.path ?? ""),
    output: shortened(text, SHOWN_CHARACTERS),
  };
  const { citations, failure = { code: "INVALID", message: text } } = result.details;
  if (result.isError) {
    const isForMode = mode === "plan" && failure.code === "READ_ONLY";
    return { ...done, state: "refused", summary: isForMode ? "Refused in Plan mode." : causeForPerson(failure) };
  }
  if (receipt?.changes.length) {
    return { ...done, state: "done", summary: receipt.changes.map(describeChange).join(", ") };
  }
  if (citations) return { ...done, state: "done", summary: counted(citations.length, "citation"), citations };
  return { ...done, state: "done" };
}

export function changesEntry(log: Log, receipts: Receipt[]): ChangesEntry {
  const receipt = log.receipts.lastId();
  const byFile = Map.groupBy(
    receipts.flatMap(({ id, changes }) =>
      changes.map((change) => ({ ...change, path: nameToday(log, change.path, id) })),
    ),
    ({ path }) => path,
  );
  return {
    kind: "changes",
    files: [...byFile].map(([path, changes]) => ({
      path,
      receipt,
      summary: changes.length === 1 ? changes.map(describeChange).join() : `${changes.length} changes`,
    })),
    receipts: receipts.map(({ id }) => id),
  };
}
