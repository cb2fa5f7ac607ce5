import { unitsAround } from "../follow.ts";
import { mapOffset } from "../map.ts";
import { type Margin, marginChangedBy, marginOf } from "../margins.ts";
import { type Hunk, hunkEnd } from "../text.ts";
import { besideSentence, inSentence, joinsLine, respace } from "./in-line.ts";
import type { LaterWork } from "./later-work.ts";
import { besideNeighbour } from "./neighbours.ts";
import { isOrphan } from "./owners.ts";
import { GONE, type Placement } from "./placement.ts";

/** Whether a hunk touches others, and if so whether they go together. A merge would join those that were parted again. */
export type Company = "alone" | "joined" | "parted";

/** Whether a merge would put it at the start or the end of a line, as it was. Composed changes keep no line whole. */
function isStillBetweenLines({ left, today, change }: LaterWork, { at, insert }: Hunk): boolean {
  const isAt = (side: Margin, text: string, offset: number) => {
    const { from, to } = marginOf(text, { from: offset, to: offset }, side);
    return from === to;
  };
  // Lines that bring the break before them go behind what was written at their place, and the others ahead of it.
  if (/^\r?\n/.test(insert) && isAt("end", left, at)) return isAt("end", today, mapOffset(at + 1, change) - 1);
  return !isAt("start", left, at) || isAt("start", today, mapOffset(at, change));
}

/** Places a hunk that takes out no more than white space. It has no words of its own to follow, so it goes by others'. */
export function placeInsertion(later: LaterWork, hunk: Hunk, company: Company): Placement {
  if (!later.disturbs(hunk)) return { inPlace: hunk };
  const { left } = later;
  const orRefused = (placed?: Hunk): Placement =>
    placed ? { placed } : { inPlace: hunk, doubt: { older: hunk.insert, current: GONE } };
  const unit = unitsAround(left, { from: hunk.at, to: hunk.at });
  if (unit.from < hunk.at && hunkEnd(hunk) < unit.to) {
    const found = later.follow(unit);
    if (!found) return { lost: hunk };
    return found.returned || later.hasMoves ? orRefused(inSentence(later, hunk, unit, found)) : { inPlace: hunk };
  }
  if (isOrphan(later, hunk)) return { lost: hunk };
  if (!later.hasMoves && company === "joined") return { inPlace: hunk };
  const margin = marginChangedBy(left, hunk);
  if (margin) return respace(later, hunk, margin);
  if (!hunk.insert.trim()) return later.hasMoves ? {} : { inPlace: hunk };
  if (joinsLine(left, hunk)) return orRefused(besideSentence(later, hunk));
  return !later.hasMoves && company === "alone" && isStillBetweenLines(later, hunk)
    ? { inPlace: hunk }
    : orRefused(besideNeighbour(later, hunk));
}
