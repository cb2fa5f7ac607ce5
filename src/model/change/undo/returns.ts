import { occurrences, type Range } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import { applyChange, type Hunk, hunkEnd, invertChange, rangeOf, type TextChange } from "../text.ts";
import { hasWords, unitsOf } from "../units.ts";
import { joinsLine, lineAround } from "./in-line.ts";
import type { LaterWork } from "./later-work.ts";
import { isSameBlock, isSameSection, startsWithHeading } from "./owners.ts";
import type { Placement } from "./placement.ts";

// Deleted text may be back already, as after `git checkout`, and must not come twice.

/** Less the words that later work has already put back in their place. */
export function withoutRestored(text: string, undo: TextChange, later: TextChange): TextChange {
  let first = 0;
  return undo.filter(({ at, remove, insert, move }) => {
    if (remove !== "" || move !== undefined || insert.trim() === "") return true;
    while ((later[first]?.at ?? Infinity) < at - insert.length) first++;
    for (let index = first, other = later[index]; other && other.at <= at + insert.length; other = later[++index]) {
      // Two diffs may place the same insertion differently: "a, c" becomes "a, b, c" by "b, " or by ", b". So shift
      // ours to where theirs is, and compare the two there.
      const between = text.slice(Math.min(at, other.at), Math.max(at, other.at));
      const whole = other.at < at ? between + insert : insert + between;
      const slides = other.at < at ? whole.endsWith(between) : whole.startsWith(between);
      const told = other.at < at ? whole.slice(0, insert.length) : whole.slice(between.length);
      const isAmongLines = told.includes("\n") && (other.insert.startsWith(told) || other.insert.endsWith(told));
      if (slides && (other.insert === told || isAmongLines)) return false;
    }
    return true;
  });
}

/** Whether words that seem to be back in their place are on another line, which has moved there. */
export function isBackElsewhere(later: LaterWork, hunk: Hunk): boolean {
  const { left, today } = later;
  if (!later.hasMoves || !joinsLine(left, hunk)) return false;
  const found = later.follow(unitsAround(left, { from: hunk.at - 1, to: hunk.at + 1 }));
  const [line, words] = [lineAround(left, rangeOf(hunk)), hunk.insert.trim()];
  if (!found || !words) return !found;
  const older = applyChange(left.slice(line.from, line.to), [hunk], line.from);
  return occurrences(later.textAt(lineAround(today, found)), words) < occurrences(older, words);
}

/** The hunks that put back deleted lines or sentences, and not just words. */
export function restoringWholeUnits(text: string, undo: TextChange): Set<Hunk> {
  const [older, inverse] = [applyChange(text, undo), invertChange(undo)];
  const isLine = (hunk: Hunk) =>
    /^[\n\uFEFF]?$/.test(older[hunk.at - 1] ?? "") && /^[\r\n]?$/.test(older[hunkEnd(hunk)] ?? "");
  return new Set(
    undo.filter(
      ({ move, insert }, index) =>
        move === undefined && (/[\n.!?。！？]/.test(insert) || isLine(inverse[index] as Hunk)),
    ),
  );
}

/** For each line or sentence that the hunk would restore, twins counted once, where later work has put the same one. */
export const returnsOf = (later: LaterWork, { insert }: Hunk): Range[][] =>
  [...new Set(unitsOf(insert).map(({ key }) => key))].filter(hasWords).map((key) => later.arrivalsOf(key));

/**
 * Undefined if none of the hunk's lines or sentences is back, and no overlap if all are. If only some are, or they are in
 * another section or function, nothing says whether that is what was meant.
 */
export function comeBack(later: LaterWork, hunk: Hunk): Pick<Placement, "overlap"> | undefined {
  const back = returnsOf(later, hunk);
  const [some] = back.flat();
  if (!some) return undefined;
  const bringsHeading = startsWithHeading(hunk.insert);
  const isInSection = ({ from }: Range) => bringsHeading || isSameSection(later, hunk.at, from);
  // Text with no space of its own gave its place to other text, and leaving it out would leave a hole.
  const isInPlace =
    back.every((places) => places.some(isInSection)) && back[0]?.some(({ from }) => isSameBlock(later, hunk, from));
  if (hunk.insert !== hunk.insert.trim() && isInPlace) return {};
  return { overlap: { older: hunk.insert, current: later.textAt(some) } };
}
