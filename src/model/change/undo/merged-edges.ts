import { inkAfter } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import { mapOffset } from "../map.ts";
import { type Margin, marginOf } from "../margins.ts";
import { type Hunk, hunkEnd } from "../text.ts";
import { unitsOf } from "../units.ts";
import type { LaterWork } from "./later-work.ts";

/**
 * Whether a hunk that starts or ends a line still would, where a merge puts it. If not, what later work has put at that
 * edge would pass to another line.
 */
export function keepsItsEdges({ left, today, change }: LaterWork, hunk: Hunk): boolean {
  const marginAt = (text: string, offset: number, side: Margin) => {
    const { from, to } = marginOf(text, { from: offset, to: offset }, side);
    return text.slice(from, to);
  };
  const isKept = (side: Margin, offset: number, isBehindNewText: boolean) => {
    const was = marginAt(left, offset, side);
    const there = isBehindNewText ? mapOffset(offset + 1, change) - 1 : mapOffset(offset, change);
    return was.trim() !== "" || was === marginAt(today, there, side);
  };
  const { at, remove, insert } = hunk;
  // Lines that bring the break before them go behind what was written at their place, and the others ahead of it.
  if (remove === "") return /^\r?\n/.test(insert) ? isKept("end", at, true) : isKept("start", at, false);
  return (
    (/^\r?\n/.test(remove) || isKept("start", at, true)) &&
    (remove.endsWith("\n") || isKept("end", hunkEnd(hunk), false))
  );
}

/** Whether the first words that a hunk gives back to the sentence after it still reach that one, where a merge puts them. */
export function reachesItsSentence(later: LaterWork, hunk: Hunk): boolean {
  const { left, today, change } = later;
  const gap = { from: hunkEnd(hunk), to: inkAfter(left, hunkEnd(hunk)) };
  if (!hunk.insert.trim() || gap.to === left.length || !later.disturbs(hunk)) return true;
  const next = unitsAround(left, { from: gap.to, to: gap.to + 1 });
  if (next.from < gap.to) return true;
  const older = unitsOf(hunk.insert + left.slice(gap.from, next.to));
  if ((older.at(-1)?.from ?? 0) >= hunk.insert.length) return true;
  const found = later.follow(next);
  return found !== undefined && unitsAround(today, found).from === inkAfter(today, mapOffset(gap.from, change));
}
