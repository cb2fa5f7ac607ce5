import { Recent } from "../../recent.ts";
import { firstWhere, inkAfter, inkBefore, inked, lineEnd, lineStart, meets, type Range } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import type { Hunk } from "../text.ts";
import type { LaterWork } from "./later-work.ts";

// Text that is put back must come under the heading and the parent item that it had.

export const startsWithHeading = (text: string): boolean => /^\s*#{1,6}\s/.test(text);

/** Each of thousands of hunks asks, of the text before and of today's. */
const headingStarts = new Recent<number[]>(2);

/** The line of the nearest heading above an offset. */
function headingAbove(text: string, offset: number): Range | undefined {
  const starts = headingStarts.get(text, () =>
    Array.from(text.matchAll(/(?:^\uFEFF?|\n)(?=#{1,6}\s)/g), ({ index, 0: lead }) => index + lead.length),
  );
  const from = starts[firstWhere(starts.length, (index) => (starts[index] ?? 0) >= offset) - 1];
  return from === undefined ? undefined : inked(text, { from, to: lineEnd(text, from) });
}

/** The line that one with this indent would belong to at an offset: the nearest that is indented less, or the heading. */
export function ownerAbove(text: string, offset: number, indent: number): Range | undefined {
  for (let to = inkBefore(text, offset); indent > 0 && to > 0; to = inkBefore(text, lineStart(text, to))) {
    const from = inkAfter(text, lineStart(text, to));
    if (from - lineStart(text, to) < indent) return { from, to };
  }
  return headingAbove(text, offset);
}

function isSameLine(later: LaterWork, was: Range | undefined, is: Range | undefined): boolean {
  const followed = later.follow(was);
  return followed && is ? meets(followed, is) : !was && !is;
}

export const isSameSection = (later: LaterWork, then: number, today: number): boolean =>
  isSameLine(later, headingAbove(later.left, then), headingAbove(later.today, today));

/** Of the first line that a hunk inserts, or else removes. */
function indentOf(text: string, { at, insert, remove }: Hunk): number {
  const own = insert.trim() ? insert : remove;
  const lead = text.slice(Math.max(lineStart(text, at), inkBefore(text, at) - 1), at) + own.slice(0, inkAfter(own, 0));
  return /(?:^|\n)([ \t]*)$/.exec(lead)?.[1]?.length ?? 0;
}

/** Whether the line at an offset of today's text is in the block that the hunk's first line was in, if that had an indent. */
export function isSameBlock(later: LaterWork, hunk: Hunk, offset: number): boolean {
  const { left, today } = later;
  const [indent, start] = [indentOf(left, hunk), lineStart(today, offset)];
  const ownerToday = () => ownerAbove(today, start, inkAfter(today, start) - start);
  return indent === 0 || isSameLine(later, ownerAbove(left, hunk.at, indent), ownerToday());
}

/** Whether its heading or its parent item has gone, with the line above it, so that it would join another. */
export function isOrphan(later: LaterWork, hunk: Hunk): boolean {
  const { left } = later;
  if (hunk.insert.trim() === "" || startsWithHeading(hunk.insert)) return false;
  const edge = inkBefore(left, hunk.at);
  const owner = ownerAbove(left, hunk.at, indentOf(left, hunk));
  return (
    owner !== undefined && ![owner, unitsAround(left, { from: edge - 1, to: edge })].some((each) => later.follow(each))
  );
}
