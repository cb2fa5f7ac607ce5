import type { Root } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { parseLink } from "../../model/link.ts";
import { describeChange, type Receipt } from "../../model/receipt.ts";
import { counted } from "../../model/text.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { ChangesEntry, ToolEntry } from "../../model/wire/drawer.ts";

const SHOWN_CHARACTERS = 1_500;
const TARGET_FIELDS = ["query", "path", "link", "title", "board", "url"];

const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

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

/** What a row says once its call is answered: the refusal, the change, the citations or the version read. */
export function finishedRow(row: ToolEntry, result: ToolResult, receipt: Receipt | undefined): ToolEntry {
  const text = result.content.map((block) => (block.type === "text" ? block.text : "[picture]")).join("\n");
  const touched = receipt?.changes[0] ?? receipt?.pointers[0];
  const done = { ...row, target: row.target || (touched?.path ?? ""), output: shortened(text, SHOWN_CHARACTERS) };
  if (result.isError) return { ...done, state: "refused", summary: shortened(text, 400), output: "" };
  if (receipt?.changes.length) {
    return { ...done, state: "done", summary: receipt.changes.map(describeChange).join(", ") };
  }
  const { citations, version } = result.details;
  if (citations) return { ...done, state: "done", summary: counted(citations.length, "citation"), citations };
  return { ...done, state: "done", summary: version ? `version ${version.slice(0, 7)}` : "" };
}

export function changesEntry(receipts: Receipt[]): ChangesEntry {
  const byFile = Map.groupBy(
    receipts.flatMap(({ changes }) => changes),
    ({ path }) => path,
  );
  return {
    kind: "changes",
    files: [...byFile].map(([path, changes]) => ({
      path,
      summary: changes.length === 1 ? changes.map(describeChange).join() : `${changes.length} changes`,
    })),
    receipts: receipts.map(({ id }) => id),
  };
}
