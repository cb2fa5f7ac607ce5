import { Recent } from "./recent.ts";

/** Offsets into a text, `to` excluded. */
export interface Range {
  from: number;
  to: number;
}

export const holds = (outer: Range, inner: Range): boolean => outer.from <= inner.from && inner.to <= outer.to;

export const meets = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;

/** Whether they meet, or one ends where the other starts. */
export const touching = (a: Range, b: Range): boolean => a.from <= b.to && b.from <= a.to;

/** In order, with those that touch made one. */
export function joinRanges(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** By halving: the first index below `length` from which on it holds, or else `length`. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of ranges that are in order and apart, the first that ends at this offset or after it. */
export const firstReaching = (ranges: Range[], offset: number): Range | undefined =>
  ranges[firstWhere(ranges.length, (index) => (ranges[index] as Range).to >= offset)];

export const sharedRanges = (a: Range[], b: Range[]): Range[] =>
  a.flatMap((x) =>
    b.filter((y) => meets(x, y)).map((y) => ({ from: Math.max(x.from, y.from), to: Math.min(x.to, y.to) })),
  );

export function countLineBreaks(text: string, from = 0, to = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", from); at >= 0 && at < to; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

const startBefore = (text: string, offset: number) => (offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1);

function endAfter(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

export const LONG_LINE = 10_000;

/** A text's last long line, such as a minified file has. Each of thousands of edits in it asks for its ends. */
const longLines = new Recent<Range>(4);

function edgeOfLine(text: string, offset: number, side: keyof Range): number {
  const last = () => longLines.get(text, () => ({ from: 0, to: 0 }));
  const known = text.length > LONG_LINE && longLines.has(text) && last();
  if (known && known.from <= offset && offset <= known.to) return known[side];
  const edge = side === "from" ? startBefore(text, offset) : endAfter(text, offset);
  if (Math.abs(edge - offset) > LONG_LINE)
    Object.assign(last(), { from: startBefore(text, offset), to: endAfter(text, offset) });
  return edge;
}

export const lineStart = (text: string, offset: number): number => edgeOfLine(text, offset, "from");

export const lineEnd = (text: string, offset: number): number => edgeOfLine(text, offset, "to");

export function occurrences(text: string, part: string): number {
  let count = 0;
  for (let at = part ? text.indexOf(part) : -1; at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const withLineFeeds = (text: string): string => (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);

/** Without the white space at its ends; undefined if that is all there is. */
export function inked(text: string, range: Range | undefined): Range | undefined {
  const words = range && text.slice(range.from, range.to).trimStart();
  return range && words
    ? { from: range.to - words.length, to: range.to - words.length + words.trimEnd().length }
    : undefined;
}

/** Where the white space that ends at an offset starts. */
export const inkBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

/** Where the white space that starts at an offset ends. */
export const inkAfter = (text: string, offset: number): number => text.length - text.slice(offset).trimStart().length;

/** It counts as white space, but belongs to the file and not to its first line. */
export const bomLength = (text: string): number => Number(text[0] === "\uFEFF");

let collator: Intl.Collator | undefined;

/** `2` comes before `10`. The collator is made on first use, since it slows the daemon's start. */
export function byNaturalOrder(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}
