import type { Work } from "../../work.ts";
import { composeChanges } from "../map.ts";
import { marginChangedBy } from "../margins.ts";
import { merging, sideOf } from "../merge.ts";
import { byPlace, byPlaceAndLine, fits, type Hunk, type TextChange, touchingRuns } from "../text.ts";
import type { LaterWork } from "./later-work.ts";
import { GONE, type Overlap, type Placement } from "./placement.ts";

export interface Reverted {
  /** To the latest text. It overrides later work wherever `overlaps` says so. */
  change: TextChange;
  overlaps: Overlap[];
}

/** Restored lines end as the file's do now, if later work has changed all of those. */
function withEndingsOf(today: string, then: string, change: TextChange): TextChange {
  const [ending, other] = today.includes("\r\n") ? ["\r\n", /(?<!\r)\n/g] : ["\n", /\r\n/g];
  if (!today.includes("\n") || today.search(other) >= 0 || then.search(other) < 0) return change;
  return change.map((hunk) =>
    today[hunk.at - 1] === "\r" ? hunk : { ...hunk, insert: hunk.insert.replace(other, ending) },
  );
}

/** Hunks that were merged together touch and keep their order. Of the others, whole lines go outermost, then margins. */
function withPlaced(today: string, merged: TextChange, placed: TextChange): TextChange {
  const { indents = [], rest = [] } = Object.groupBy(
    placed.map((hunk): [Hunk] => [hunk]),
    ([hunk]) => (!hunk.insert.trim() && marginChangedBy(today, hunk) === "start" ? "indents" : "rest"),
  );
  return [...indents, ...touchingRuns(merged), ...rest]
    .sort((a, b) => byPlaceAndLine(a[0] as Hunk, b[0] as Hunk))
    .flat();
}

/** Whether one hunk takes a line away, and the next to it adds to that line, and so in the end to another. */
function addsToLineThatGoes(run: TextChange): boolean {
  const [startsWithBreak, endsWithBreak] = [/^\r?\n/, /\n$/];
  const lacks = (edge: RegExp, hunk?: Hunk) => hunk !== undefined && hunk.insert !== "" && !edge.test(hunk.insert);
  return run.some(
    ({ remove, insert }, index) =>
      insert === "" &&
      ((startsWithBreak.test(remove) && lacks(startsWithBreak, run[index + 1])) ||
        (endsWithBreak.test(remove) && lacks(endsWithBreak, run[index - 1]))),
  );
}

/** Whether lines come back to one place by both ways, so that nothing says which were first. */
function sharePlace(merged: TextChange, placed: TextChange): boolean {
  const placesOf = (change: TextChange) =>
    new Set(change.flatMap(({ at, remove, insert }) => (remove === "" && insert.includes("\n") ? at : [])));
  return !placesOf(merged).isDisjointFrom(placesOf(placed));
}

/** Makes one change of the hunks that are placed and those that are left to a merge. */
export function* combining(later: LaterWork, placements: Placement[]): Work<Reverted> {
  const { left, today } = later;
  const hunksThat = (are: "inPlace" | "lost" | "placed") => placements.flatMap((each) => each[are] ?? []);
  const [lost, placed] = [hunksThat("lost"), hunksThat("placed")];
  const merge = yield* merging(left, [...hunksThat("inPlace"), ...lost].sort(byPlace), later.change);
  const overlaps = [
    ...merge.clashes.map(({ mine, theirs }) => ({ older: mine, current: theirs })),
    ...placements.flatMap(({ overlap }) => overlap ?? []),
  ];
  // Text that merges cleanly into the place of what is gone belongs to a look-alike.
  for (const { insert, remove } of (yield* merging(left, lost, later.change)).change)
    if ((insert + remove).trim()) overlaps.push({ older: insert, current: remove || GONE });
  if (merge.clashes.length === 0) for (const { doubt } of placements) if (doubt) overlaps.push(doubt);
  const merged = composeChanges(merge.change, merge.clashes.map(sideOf));
  yield;
  const all = placed.length > 0 ? withPlaced(today, merged, placed) : merged;
  const isSound = !touchingRuns(placed.toSorted(byPlace)).some(addsToLineThatGoes) && !sharePlace(merged, placed);
  if (fits(today, all) && isSound) return { change: withEndingsOf(today, left, all), overlaps };
  return {
    change: merged,
    overlaps: [...overlaps, ...placed.map(({ insert, remove }) => ({ older: insert, current: remove }))],
  };
}
