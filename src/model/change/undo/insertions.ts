import type { Range } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import { type Margin, marginChangedBy, marginOf } from "../margins.ts";
import { applyChange, type Hunk, hunkEnd } from "../text.ts";
import type { LaterWork } from "./later-work.ts";
import { besideNeighbour } from "./neighbours.ts";
import { isOrphan } from "./owners.ts";
import { GONE, type Placement } from "./placement.ts";

/** A margin goes with its line, unless that has been spaced anew. `unit` is the text next to it. */
function respace(later: LaterWork, hunk: Hunk, side: Margin, unit: Range): Placement {
  const { left, today } = later;
  const withMargin = (space: string, words: string) => (side === "start" ? space + words : words + space);
  const own = marginOf(left, unit, side);
  const was = left.slice(own.from, own.to);
  const older = applyChange(was, [hunk], own.from);
  const found = later.follow(unit);
  if (!found) return { overlap: { older: withMargin(older, left.slice(unit.from, unit.to)), current: GONE } };
  const margin = marginOf(today, found, side);
  const [space, words] = [later.textAt(margin), later.textAt(found)];
  if (space === older) return {};
  return {
    placed: space.trim() === "" ? { at: margin.from, remove: space, insert: older } : undefined,
    overlap: space === was ? undefined : { older: withMargin(older, words), current: withMargin(space, words) },
  };
}

/** In its line or sentence, as long as the words before it there are unchanged. */
function inside(later: LaterWork, hunk: Hunk, unit: Range): Hunk | undefined {
  const start = later.follow(unit)?.from;
  const lead = later.left.slice(unit.from, hunkEnd(hunk));
  if (start === undefined || !later.today.startsWith(lead, start)) return undefined;
  return { ...hunk, at: start + hunk.at - unit.from };
}

/** Places a hunk that takes out no more than white space. It has no words of its own to follow, so it goes by others'. */
export function placeInsertion(later: LaterWork, hunk: Hunk): Placement {
  if (!later.disturbs(hunk)) return { inPlace: hunk };
  const { left } = later;
  const unit = unitsAround(left, { from: hunk.at, to: hunk.at });
  const isInside = unit.from < hunk.at && hunkEnd(hunk) < unit.to;
  if (isInside ? !later.follow(unit) : isOrphan(later, hunk)) return { lost: hunk };
  if (!later.hasMoves) return { inPlace: hunk };
  const margin = marginChangedBy(left, hunk);
  if (margin) return respace(later, hunk, margin.side, unitsAround(left, margin.ink));
  if (!hunk.insert.trim() && !isInside) return {};
  const placed = isInside ? inside(later, hunk, unit) : besideNeighbour(later, hunk);
  return placed ? { placed } : { inPlace: hunk, overlap: { older: hunk.insert, current: GONE } };
}
