import type { Range } from "../text.ts";

/** One replacement. `at` is an offset into the text before the whole change. */
export interface Hunk {
  at: number;
  remove: string;
  insert: string;
  /**
   * Set when the edit was made to a passage. At its edge, the new text is part of the text on that side. In its midst it
   * joins both sides, though where text repeats the same result could come of an insertion beyond the edge.
   */
  joins?: "previous" | "next" | "both";
  /** Shared by a hunk that only removes and one that only inserts, when they are the same text that has moved. */
  move?: number;
}

/** Hunks in order, none overlapping. It holds what it removes, so it can be inverted without the text. */
export type TextChange = Hunk[];

export const hunkEnd = (hunk: Hunk): number => hunk.at + hunk.remove.length;

export const rangeOf = (hunk: Hunk): Range => ({ from: hunk.at, to: hunkEnd(hunk) });

export const growth = (hunk: Hunk): number => hunk.insert.length - hunk.remove.length;

/** Whether the change is well formed, and removes only what the text really has. */
export function fits(text: string, change: TextChange): boolean {
  let done = 0;
  return change.every((hunk) => {
    const inOrder = Number.isInteger(hunk.at) && hunk.at >= done && hunkEnd(hunk) <= text.length;
    done = hunkEnd(hunk);
    return inOrder && text.startsWith(hunk.remove, hunk.at);
  });
}

/** `start` is where the text lies in the one that the change is of. */
export function applyChange(text: string, change: TextChange, start = 0): string {
  let result = "";
  let done = 0;
  for (const hunk of change) {
    result += text.slice(done, hunk.at - start) + hunk.insert;
    done = hunkEnd(hunk) - start;
  }
  return result + text.slice(done);
}

export function invertChange(change: TextChange): TextChange {
  let shift = 0;
  return change.map((hunk) => {
    const inverse = { at: hunk.at + shift, remove: hunk.insert, insert: hunk.remove };
    shift += growth(hunk);
    return hunk.move === undefined ? inverse : { ...inverse, move: hunk.move };
  });
}

export const shiftChange = (change: TextChange, by: number): TextChange =>
  change.map((hunk) => ({ ...hunk, at: hunk.at + by }));

export const totalGrowth = (change: TextChange): number => change.reduce((sum, hunk) => sum + growth(hunk), 0);

/** For sorting: an insertion comes before a removal at the same place. */
export const byPlace = (a: Hunk, b: Hunk): number => a.at - b.at || a.remove.length - b.remove.length;

const rankOf = ({ insert }: Hunk) => Number(/^\r?\n/.test(insert)) - Number(insert.endsWith("\n"));

/** Of insertions at one place, lines go above or below what is put into the line there. */
export const byPlaceAndLine = (a: Hunk, b: Hunk): number => byPlace(a, b) || rankOf(a) - rankOf(b);

/** Hunks that are in order, in runs of those that touch or overlap. */
export function touchingRuns<Each extends Hunk>(hunks: Each[]): Each[][] {
  const runs: Each[][] = [];
  let end = -1;
  for (const hunk of hunks) {
    if (hunk.at > end) runs.push([]);
    runs.at(-1)?.push(hunk);
    end = Math.max(end, hunkEnd(hunk));
  }
  return runs;
}
