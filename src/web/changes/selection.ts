import type { Pointer } from "../../model/pointer.ts";
import type { ChangedFile, ChangedHunk } from "../../model/wire/changes.ts";
import type { Side, Span } from "./blocks.ts";

export interface Place {
  side: Side;
  line: number;
}

/** Lines of one file, as it was when they were picked. With `only`, those of one column. */
export interface Selection {
  file: ChangedFile;
  anchor: Place;
  head: Place;
  only?: Side;
}

/** A line of the file as one column shows it. An unchanged one counts as today's. */
export interface Row extends Place {
  hunk?: ChangedHunk;
}

export function rowsOf({ hunks, lines }: ChangedFile): Row[] {
  const rows: Row[] = [];
  let [before, after] = [1, 1];
  const addSame = (end: number) => {
    for (; after < end; before++) rows.push({ side: "after", line: after++ });
  };
  for (const hunk of hunks) {
    addSame(hunk.line);
    for (let row = 0; row < hunk.removed; row++) rows.push({ side: "before", line: before++, hunk });
    for (let row = 0; row < hunk.added; row++) rows.push({ side: "after", line: after++, hunk });
  }
  addSame(lines + 1);
  return rows;
}

export const indexOf = (rows: Row[], { side, line }: Place): number =>
  rows.findIndex((row) => row.side === side && row.line === line);

export function selectedRows({ file, anchor, head, only }: Selection): Row[] {
  const rows = rowsOf(file);
  const ends = [indexOf(rows, anchor), indexOf(rows, head)];
  if (ends.includes(-1)) return [];
  return rows
    .slice(Math.min(...ends), Math.max(...ends) + 1)
    .filter(({ side, hunk }) => !only || !hunk || side === only);
}

/** All of a hunk's lines, if it has any. */
export function hunkSelection(file: ChangedFile, hunk: ChangedHunk): Selection | undefined {
  const rows = rowsOf(file).filter((row) => row.hunk === hunk);
  const [anchor, head] = [rows[0], rows.at(-1)];
  return anchor && head && { file, anchor, head };
}

/** The runs of neighbouring lines that the rows have on one side. */
export function spansOf(rows: Row[], side: Side): Span[] {
  const spans: Span[] = [];
  for (const { line } of rows.filter((row) => row.side === side)) {
    const last = spans.at(-1);
    if (last && last.from + last.count === line) last.count++;
    else spans.push({ from: line, count: 1 });
  }
  return spans;
}

/** Removed lines get their pointer from the daemon, which keeps their words. */
export type Pointed = Pointer | { kind: "words"; path: string; text: string; line?: number };

/** Exactly these rows (P1): the removed ones as they were, and the others in the version that was shown. */
export function pointedBy({ path, version, content }: ChangedFile, rows: Row[]): Pointed[] {
  const textOf = (side: Side, { from, count }: Span) =>
    (content?.[side] ?? "")
      .split("\n")
      .slice(from - 1, from - 1 + count)
      .join("\n");
  const isBoard = rows.some(({ hunk }) => hunk?.item);
  const removed = [...Map.groupBy(rows, ({ hunk }) => hunk).values()]
    .flatMap((own) => spansOf(own, "before"))
    .map((span): Pointed & { text: string } => ({
      kind: "words",
      path,
      text: textOf("before", span),
      line: isBoard ? undefined : span.from,
    }))
    .filter(({ text }) => text !== "");
  if (isBoard) {
    const ids = [...new Set(rows.flatMap(({ side, hunk }) => (side === "after" && hunk?.item?.cards) || []))];
    return ids.length > 0 ? [...removed, { kind: "cards", path, ids }] : removed;
  }
  const present = spansOf(rows, "after").flatMap((span): Pointer | [] => {
    const lines = { from: { line: span.from }, to: { line: span.from + span.count - 1 } };
    return textOf("after", span) === "" ? [] : { kind: "passage", path, version, ...lines };
  });
  return [...removed, ...present];
}
