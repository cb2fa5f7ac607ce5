import { growth, hunkEnd, type TextChange } from "../change/text.ts";
import type { Range } from "./pointer.ts";

export const holds = (outer: Range, inner: Range): boolean => outer.from <= inner.from && inner.to <= outer.to;

export const meets = (a: Range, b: Range): boolean => a.from < b.to && b.from < a.to;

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

export const sharedRanges = (a: Range[], b: Range[]): Range[] =>
  a.flatMap((x) =>
    b.filter((y) => meets(x, y)).map((y) => ({ from: Math.max(x.from, y.from), to: Math.min(x.to, y.to) })),
  );

/** Whether the change removes any of the range, or puts anything in between its ends. */
export const touches = (change: TextChange, range: Range): boolean =>
  change.some((hunk) => meets({ from: hunk.at, to: hunkEnd(hunk) }, range));

/** The range after a change, with all that the change put in it or at its edges. */
export function stretchRange(range: Range, change: TextChange): Range {
  const stretched = { ...range };
  for (const hunk of change) {
    if (hunk.at < range.from) stretched.from += hunkEnd(hunk) > range.from ? hunk.at - range.from : growth(hunk);
    if (hunk.at <= range.to) stretched.to += growth(hunk) + Math.max(0, hunkEnd(hunk) - range.to);
  }
  return stretched;
}
