import type { ChangedFile, ChangedHunk } from "../../model/wire/changes.ts";

/** Lines that follow each other on one side. `from` counts from 1. */
export interface Span {
  from: number;
  count: number;
}

export type Side = "before" | "after";

/** One item of the list. `line` is its place in today's text, by which it is found again after a change. */
export type Block = { key: string; file: ChangedFile; line: number } & (
  | { type: "header" | "note" | "pictures" }
  | { type: "gap"; count: number }
  | { type: "item"; hunk: ChangedHunk }
  | { type: "lines"; before: Span; after: Span; hunk?: ChangedHunk; isFirst?: boolean; isSplit: boolean }
);

export type LinesBlock = Extract<Block, { type: "lines" }>;

/** How the person has one file laid out. */
export interface Shape {
  isOpen?: boolean;
  /** Unchanged lines that were asked for, in today's text. */
  shown?: Span[];
}

export const ROW_HEIGHT = 20;
const CONTEXT = 3;
/** A gap takes more room than this many lines would. */
const SMALLEST_GAP = 3;
const MOST_ROWS = 24;

export const isOpen = (file: ChangedFile, shape?: Shape): boolean => shape?.isOpen ?? !(file.folded || file.isSeen);

export const hasLine = ({ from, count }: Span, line: number): boolean => from <= line && line < from + count;

export function heightOf(block: Block): number {
  if (block.type !== "lines") return { header: 37, note: 36, pictures: 248, gap: 24, item: 28 }[block.type];
  const { before, after, hunk, isSplit } = block;
  return ROW_HEIGHT * (hunk && !isSplit ? before.count + after.count : Math.max(before.count, after.count));
}

export function blocksOf(file: ChangedFile, shape: Shape | undefined, wantsSplit: boolean): Block[] {
  // A file that came or went has only one side.
  const isSplit = wantsSplit && file.status === "changed";
  const blocks: Block[] = [];
  const whole = (type: "header" | "note" | "pictures") =>
    blocks.push({ type, key: `${type} ${file.path}`, file, line: 0 });
  whole("header");
  if (!isOpen(file, shape)) return blocks;
  if (file.isPicture) whole("pictures");
  if (file.note || file.reason) whole("note");
  if (file.hunks.length === 0) return blocks;

  const keyOf = (kind: string, ...numbers: number[]) => `${kind} ${numbers.join(" ")} ${file.path}`;
  /** How many more lines the text before has had so far. */
  let shift = 0;
  const addLines = (before: Span, after: Span, hunk?: ChangedHunk, isFirst?: boolean) => {
    const key = keyOf(isSplit ? "split" : "unified", before.from, before.count, after.from, after.count);
    blocks.push({ type: "lines", key, file, line: after.from, before, after, hunk, isFirst, isSplit });
  };
  const addSame = (from: number, to: number) => {
    for (let line = from; line < to; line += MOST_ROWS) {
      const count = Math.min(MOST_ROWS, to - line);
      addLines({ from: line + shift, count }, { from: line, count });
    }
  };
  const addBetween = (from: number, to: number, wanted: Span[]) => {
    let line = from;
    const ends = [...wanted, ...(shape?.shown ?? []), { from: to, count: 0 }].sort((a, b) => a.from - b.from);
    for (const span of ends) {
      const [start, end] = [Math.min(to, Math.max(line, span.from)), Math.min(to, span.from + span.count)];
      if (end < start || (end === start && end < to)) continue;
      const hides = start - line >= SMALLEST_GAP;
      if (hides) blocks.push({ type: "gap", key: keyOf("gap", line), file, line, count: start - line });
      addSame(hides ? start : line, end);
      line = end;
    }
  };

  let done = 1;
  for (const hunk of file.hunks) {
    const { line, added, removed } = hunk;
    const above = { from: line - CONTEXT, count: CONTEXT };
    if (hunk.item) blocks.push({ type: "item", key: `item ${hunk.id} ${file.path}`, file, line, hunk });
    else addBetween(done, line, hunk === file.hunks[0] ? [above] : [{ from: done, count: CONTEXT }, above]);
    // In one column the added lines come below the removed ones, and in two they come beside them.
    const offset = isSplit ? 0 : removed;
    for (let row = 0; row < Math.max(removed, offset + added); row += MOST_ROWS) {
      const part = (first: number, count: number, start: number): Span => {
        const [from, to] = [start, start + MOST_ROWS].map((each) => Math.min(count, Math.max(0, each))) as [
          number,
          number,
        ];
        return { from: first + from, count: to - from };
      };
      addLines(part(line + shift, removed, row), part(line, added, row - offset), hunk, row === 0 && !hunk.item);
    }
    shift += removed - added;
    done = line + added;
  }
  addBetween(done, file.lines + 1, [{ from: done, count: CONTEXT }]);
  return blocks;
}
