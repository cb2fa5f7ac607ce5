import { composeAll, hunksAt, mapOffset } from "../../model/change/map.ts";
import { hunkEnd, invertChange, rangeOf, type TextChange } from "../../model/change/text.ts";
import { firstReaching, joinRanges, type Range } from "../../model/text.ts";
import { boardChangeOf, patchOf, type Step } from "./steps.ts";

/** On which side of the fence an edit fell. `BOTH` is one that cannot be taken back without work that was allowed. */
export type Side = typeof INSIDE | typeof OUTSIDE | typeof BOTH;
export const INSIDE = "i";
export const OUTSIDE = "o";
export const BOTH = "b";

/** As a step keeps them. A single letter stands for all of its edits. */
export const printSides = (sides: Side[]): string => (new Set(sides).size === 1 ? sides.slice(0, 1) : sides).join("");

export const sideAt = ({ outside_fence, sides }: Step, edit: number): Side =>
  (outside_fence === null ? INSIDE : (sides?.[sides.length > 1 ? edit : 0] ?? BOTH)) as Side;

export const isAllOutside = ({ outside_fence, sides }: Step): boolean => outside_fence !== null && sides === OUTSIDE;

/** How much of what these steps did lies outside the fence, if any does. */
export function shareOutside(run: Step[]): "all" | "some" | undefined {
  if (run.every(({ outside_fence }) => outside_fence === null)) return undefined;
  return run.every(isAllOutside) ? "all" : "some";
}

const joined = (sides: Side[]): Side => (new Set(sides).size === 1 ? (sides[0] ?? BOTH) : BOTH);

function sidesOfItems(run: Step[]): Side[] {
  const items = run.flatMap((step) =>
    (boardChangeOf(step) ?? []).map(({ on, id }, index) => ({ key: on + id, side: sideAt(step, index) })),
  );
  const byKey = Map.groupBy(items, ({ key }) => key);
  return items.map(({ key }) => joined((byKey.get(key) ?? []).map(({ side }) => side)));
}

/** As `stretchRange`, but by halving: a formatter's thousands of hunks may each pass through thousands more. */
function stretched(range: Range, patch: TextChange, back: TextChange): Range {
  const last = hunksAt(patch, range).to - 1;
  const [then, now] = [patch[last], back[last]];
  return {
    from: mapOffset(range.from, patch),
    to: then && now ? hunkEnd(now) + Math.max(0, range.to - hunkEnd(then)) : range.to,
  };
}

/** Where the edits of one side stand after the whole run, in order. */
function writtenOn(side: Side, run: Step[], patches: TextChange[]): Range[] {
  return patches.reduce<Range[]>((earlier, patch, place) => {
    const back = invertChange(patch);
    const own = back.filter((_, index) => sideAt(run[place] as Step, index) === side);
    return joinRanges([...earlier.map((range) => stretched(range, patch, back)), ...own.map(rangeOf)]);
  }, []);
}

function touchesAny(ranges: Range[], { from, to }: Range): boolean {
  const next = firstReaching(ranges, from);
  return next !== undefined && next.from <= to;
}

function sidesOfHunks(run: Step[]): Side[] {
  const patches = run.map(patchOf);
  if (run.length === 1) return patches.flat().map((_, index) => sideAt(run[0] as Step, index));
  const written = ([INSIDE, OUTSIDE, BOTH] as const).map((side) => ({ side, ranges: writtenOn(side, run, patches) }));
  return invertChange(composeAll(patches))
    .map(rangeOf)
    .map((range) => joined(written.flatMap(({ side, ranges }) => (touchesAny(ranges, range) ? side : []))));
}

/**
 * For steps of one document that follow each other: the side of each item that they change, or else of each hunk that
 * they make together. Undefined if their edits cannot be counted so, as when the file came or went among them.
 */
export function sidesOfRun(run: Step[]): Side[] | undefined {
  if (run.some(({ before, after, patch }) => before === null || after === null || patch === null)) return undefined;
  if (run.every(({ board }) => board === null)) return sidesOfHunks(run);
  return run.every(({ board }) => board !== null) ? sidesOfItems(run) : undefined;
}
