import { composeAll, stretchRange } from "../../model/change/map.ts";
import { invertChange, rangeOf } from "../../model/change/text.ts";
import type { Range } from "../../model/text.ts";
import { boardChangeOf, patchOf, type Step } from "./steps.ts";

/** On which side of the fence an edit fell. `BOTH` is one that cannot be taken back without work that was allowed. */
export type Side = typeof INSIDE | typeof OUTSIDE | typeof BOTH;
export const INSIDE = "i";
export const OUTSIDE = "o";
export const BOTH = "b";

/** As a step keeps them. A single letter stands for all of its edits. */
export const printSides = (sides: Side[]): string => (new Set(sides).size === 1 ? sides.slice(0, 1) : sides).join("");

const sideAt = ({ outside_fence, sides }: Step, edit: number) =>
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

function sidesOfHunks(run: Step[]): Side[] {
  const patches = run.map(patchOf);
  if (run.length === 1) return patches.flat().map((_, index) => sideAt(run[0] as Step, index));
  let written: (Range & { side: Side })[] = [];
  patches.forEach((patch, place) => {
    written = [
      ...written.map(({ side, ...range }) => ({ side, ...stretchRange(range, patch) })),
      ...invertChange(patch).map((back, index) => ({ side: sideAt(run[place] as Step, index), ...rangeOf(back) })),
    ];
  });
  return invertChange(composeAll(patches))
    .map(rangeOf)
    .map(({ from, to }) => joined(written.flatMap((each) => (each.from <= to && from <= each.to ? each.side : []))));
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
