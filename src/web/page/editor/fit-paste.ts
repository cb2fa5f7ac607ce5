import type { EditorState } from "@codemirror/state";
import { continuing, nodeAt } from "./typing/context.ts";
import { fenceAt } from "./typing/fences.ts";
import { headOf, readRow } from "./typing/list.ts";

// Pasted text is fitted into the cell, item, quote, fence or line that it lands in, so that it breaks none of them.

const STARTS_BLOCK = /^(#{1,6} |[-*+] |\d+\. |> |```|\| |---)/;
const ITEM = /^([-*+]|\d+\.) /;
const TASK = /^\[.\] /;

const withMargin = (text: string, margin: string) =>
  text.replace(/\n(?=(\n)?)/g, (_, isBlank) => `\n${isBlank ? margin.trimEnd() : margin}`);

const asCell = (text: string) => text.replace(/(?<!\\)\|/g, "\\|").replace(/ *\n+/g, "<br>");

/** Gives a list's own items another marker. What is inside them moves with their text. */
function withMarker(list: string, marker: string): string {
  let width = 0;
  return list.replace(/^.+/gm, (line) => {
    const old = ITEM.exec(line)?.[0];
    width = old?.length ?? width;
    return old ? marker + line.slice(width) : line.replace(new RegExp(`^ {${width}}`), " ".repeat(marker.length));
  });
}

/** At either end of a row, what is pasted is more rows. */
export function isInCell(state: EditorState): boolean {
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  const isWithin =
    to <= line.to && /[^\s>]/.test(state.sliceDoc(line.from, from)) && /\S/.test(state.sliceDoc(to, line.to));
  return isWithin && nodeAt(state, from, "Table") !== undefined;
}

export function fitPlain(text: string, state: EditorState): string {
  // Rows that were copied from a table's source stay rows.
  if (isInCell(state) && text.includes("\n") && !/^\s*\|/.test(text)) return asCell(text.replace(/\n+$/, ""));
  const { from } = state.selection.main;
  const margin = fenceAt(state, from)?.margin ?? "";
  return margin && from >= state.doc.lineAt(from).from + margin.length ? withMargin(text, margin) : text;
}

/** For Markdown that takes the selection's place. */
export function fitMarkdown(converted: string, state: EditorState): string {
  if (isInCell(state)) return asCell(converted.replace(/^#+ /gm, ""));
  const { from, to } = state.selection.main;
  const [line, lastLine] = [state.doc.lineAt(from), state.doc.lineAt(to)];
  const row = readRow(state, line);
  const head = headOf(row);
  const [left, right] = [
    state.sliceDoc(Math.min(from, line.from + head.length), from),
    state.sliceDoc(to, lastLine.to),
  ];
  // Words out of a heading are only words in the middle of a line.
  const markdown =
    (left || right || row.marker) && !converted.includes("\n") ? converted.replace(/^#+ /, "") : converted;

  if (
    row.marker &&
    right === "" &&
    ITEM.test(markdown) &&
    !/\n[^\s\d*+-]/.test(markdown) &&
    from >= line.from + head.length
  ) {
    const items = withMarker(markdown, row.marker + row.gap);
    const first = items.slice((row.marker + row.gap).length);
    const joined = left === "" ? first : left.replace(TASK, "") === "" ? first.replace(TASK, "") : `\n${items}`;
    return withMargin(joined, row.quote + row.indent);
  }

  const hasText = (number: number) =>
    number >= 1 && number <= state.doc.lines && /[^\s>]/.test(state.doc.line(number).text);
  const lastBlock = markdown.slice(markdown.lastIndexOf("\n\n") + 1).trimStart();
  const isUnderText = !row.marker && hasText(line.number - 1);
  const before = !STARTS_BLOCK.test(markdown) ? "" : left ? "\n\n" : isUnderText ? "\n" : "";
  const endsInBlock = STARTS_BLOCK.test(lastBlock) || markdown.endsWith("```");
  const after = !endsInBlock ? "" : right ? "\n\n" : hasText(lastLine.number + 1) ? "\n" : "";
  return withMargin(before + markdown + after, continuing(head));
}
