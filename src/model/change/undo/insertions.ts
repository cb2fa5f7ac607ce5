import { unitsAround } from "../follow.ts";
import { marginChangedBy } from "../margins.ts";
import { type Hunk, hunkEnd } from "../text.ts";
import { besideSentence, inSentence, joinsLine, respace } from "./in-line.ts";
import type { LaterWork } from "./later-work.ts";
import { keepsItsEdges } from "./merged-edges.ts";
import { besideNeighbour } from "./neighbours.ts";
import { isOrphan } from "./owners.ts";
import { GONE, type Placement } from "./placement.ts";

/** Whether a hunk touches others, and if so whether they go together. A merge would join those that were parted again. */
export type Company = "alone" | "joined" | "parted";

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
    if (hunk.insert.trim() && later.wroteAt(hunk, unit, found)) return orRefused();
    return found.returned || later.hasMoves ? orRefused(inSentence(later, hunk, unit, found)) : { inPlace: hunk };
  }
  if (isOrphan(later, hunk)) return { lost: hunk };
  if (!later.hasMoves && company === "joined") return { inPlace: hunk };
  const margin = marginChangedBy(left, hunk);
  if (margin) return respace(later, hunk, margin);
  if (!hunk.insert.trim()) return later.hasMoves ? {} : { inPlace: hunk };
  if (joinsLine(left, hunk)) return orRefused(besideSentence(later, hunk));
  return !later.hasMoves && company === "alone" && keepsItsEdges(later, hunk)
    ? { inPlace: hunk }
    : orRefused(besideNeighbour(later, hunk));
}
