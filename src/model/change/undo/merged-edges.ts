import { mapOffset } from "../map.ts";
import { type Margin, marginOf } from "../margins.ts";
import { type Hunk, hunkEnd } from "../text.ts";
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
