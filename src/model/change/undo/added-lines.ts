import { inkAfter, inkBefore, lineStart } from "../../text.ts";
import { hunksTouching } from "../map.ts";
import { type Hunk, hunkEnd, type TextChange } from "../text.ts";
import { hasWords } from "../units.ts";
import { startsWithHeading } from "./owners.ts";
import type { Overlap } from "./placement.ts";

export const addsLines = ({ insert }: Hunk): boolean => insert.includes("\n") && hasWords(insert);

/** The lines that a hunk starts, with their indent and without the blank ones. */
export function addedLines(text: string, { at, insert }: Hunk): string[] {
  const [start, lines] = [lineStart(text, at), insert.split("\n")];
  const own = inkAfter(text, start) < at ? lines.slice(1) : lines.with(0, text.slice(start, at) + lines[0]);
  return own.filter((line) => line.trim());
}

/** Whether the lower lines would come under a heading or a less indented line of the upper ones. */
function adopts(upper: string[], [first]: string[]): boolean {
  if (first === undefined || startsWithHeading(first)) return false;
  return upper.some((line) => inkAfter(line, 0) < inkAfter(first, 0) || (line[0] === "#" && startsWithHeading(line)));
}

/** Lines that come back where others have been added since must not take those from their owner, nor be taken by them. */
export function adoptionAt(left: string, back: Hunk, later: TextChange): Overlap | undefined {
  if (back.remove.trim()) return undefined;
  const gap = { from: inkBefore(left, back.at), to: inkAfter(left, hunkEnd(back)) };
  const other = hunksTouching(later, gap).find((hunk) => addsLines(hunk) && !hunk.remove.trim());
  if (!other || other.insert.includes(back.insert.trim())) return undefined;
  // At one offset, a merge puts the undo's lines first.
  const [upper, lower] = back.at <= other.at ? [back, other] : [other, back];
  return adopts(addedLines(left, upper), addedLines(left, lower))
    ? { older: back.insert, current: other.insert }
    : undefined;
}
