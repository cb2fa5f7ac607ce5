import { composeAll, composeChanges } from "./map.ts";
import { mergeChanges, sideOf } from "./merge.ts";
import { applyChange, byPlace, byPlaceAndLine, fits, type Hunk, type TextChange, touchingRuns } from "./text.ts";
import { LaterWork, type Since } from "./undo/later-work.ts";
import { placeAll } from "./undo/place.ts";
import { GONE, type Overlap, type Placement } from "./undo/placement.ts";
import { strayLines } from "./undo/stray-lines.ts";
import { withOwnBreaks } from "./whole-lines.ts";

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

/** Hunks that were merged together touch and keep their order. Of the others, whole lines go outermost. */
const withPlaced = (merged: TextChange, placed: TextChange): TextChange =>
  [...touchingRuns(merged), ...placed.map((hunk) => [hunk])]
    .sort((a, b) => byPlaceAndLine(a[0] as Hunk, b[0] as Hunk))
    .flat();

/** Whether one hunk takes a line away, and the next to it adds to that line, and so in the end to another. */
function addsToLineThatGoes(run: TextChange): boolean {
  const isInLine = (hunk?: Hunk) => hunk !== undefined && hunk.insert !== "" && !hunk.insert.includes("\n");
  return run.some(
    ({ remove, insert }, index) =>
      insert === "" &&
      ((/^\r?\n/.test(remove) && isInLine(run[index + 1])) || (remove.endsWith("\n") && isInLine(run[index - 1]))),
  );
}

/** Makes one change of the hunks that are placed and those that are left to a merge. */
function combine(later: LaterWork, placements: Placement[]): Reverted {
  const { left, today } = later;
  const hunksThat = (are: "inPlace" | "lost" | "placed") => placements.flatMap((each) => each[are] ?? []);
  const [lost, placed] = [hunksThat("lost"), hunksThat("placed")];
  const merge = mergeChanges(left, [...hunksThat("inPlace"), ...lost].sort(byPlace), later.change);
  const overlaps = [
    ...merge.clashes.map(({ mine, theirs }) => ({ older: mine, current: theirs })),
    ...placements.flatMap(({ overlap }) => overlap ?? []),
  ];
  // Text that merges cleanly into the place of what is gone belongs to a look-alike.
  for (const { insert, remove } of mergeChanges(left, lost, later.change).change)
    if ((insert + remove).trim()) overlaps.push({ older: insert, current: remove || GONE });
  if (merge.clashes.length === 0) for (const { doubt } of placements) if (doubt) overlaps.push(doubt);
  const merged = composeChanges(merge.change, merge.clashes.map(sideOf));
  const all = placed.length > 0 ? withPlaced(merged, placed) : merged;
  if (fits(today, all) && !touchingRuns(placed.toSorted(byPlace)).some(addsToLineThatGoes))
    return { change: withEndingsOf(today, left, all), overlaps };
  return {
    change: merged,
    overlaps: [...overlaps, ...placed.map(({ insert, remove }) => ({ older: insert, current: remove }))],
  };
}

function revertHunks(back: TextChange, later: LaterWork): Reverted {
  const { left, today, hasMoves } = later;
  const { change, overlaps } = combine(later, placeAll(later, back));
  const isReordered = hasMoves || back.some(({ move }) => move !== undefined);
  if (overlaps.length > 0 || !isReordered || !back.some((hunk) => later.disturbs(hunk))) return { change, overlaps };
  return { change, overlaps: strayLines([left, applyChange(left, back)], [today, applyChange(today, change)]) };
}

/**
 * Changes to two lines in a row seem to overlap if both take the line break between them. This gives each line its own,
 * and for that lends one to a last line that has none.
 */
function revertByLines(back: TextChange, since: Since, today: string): Reverted | undefined {
  const isOpen = [since.left, today].every((text) => !text.endsWith("\n"));
  const lent = !isOpen ? "" : today.includes("\r\n") ? "\r\n" : "\n";
  const left = since.left + lent;
  const [own, composed] = [withOwnBreaks(left, back), withOwnBreaks(left, since.composed)];
  const isAsGiven = (slid: TextChange, given: TextChange) => slid.every((hunk, index) => hunk === given[index]);
  if (isAsGiven(own, back) && isAsGiven(composed, since.composed)) return undefined;
  const { change, overlaps } = revertHunks(own, new LaterWork({ ...since, left, composed }, today + lent));
  const result = applyChange(today + lent, change);
  if (overlaps.length > 0 || !result.endsWith(lent)) return undefined;
  const lending = lent ? [{ at: today.length, remove: "", insert: lent }] : [];
  const takingBack = lent ? [{ at: result.length - lent.length, remove: lent, insert: "" }] : [];
  return { change: composeAll([lending, change, takingBack]), overlaps };
}

/**
 * Applies the inverse of an earlier change to today's text, and keeps the later ones (W8). It acts on the very text that
 * the change touched, wherever that has moved, and never on a look-alike (P9).
 */
export function revert(back: TextChange, since: Since, today: string): Reverted {
  const reverted = revertHunks(back, new LaterWork(since, today));
  return (reverted.overlaps.length > 0 && revertByLines(back, since, today)) || reverted;
}
