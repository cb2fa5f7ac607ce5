import { inked } from "../text.ts";
import { composeAll, composeChanges } from "./map.ts";
import { withIndentsApart } from "./margins.ts";
import { mergeChanges, sideOf } from "./merge.ts";
import { applyChange, byPlace, fits, rangeOf, type TextChange } from "./text.ts";
import { placeInsertion } from "./undo/insertions.ts";
import { joinPairs, joinTangled } from "./undo/join-hunks.ts";
import { LaterWork, type Since } from "./undo/later-work.ts";
import { GONE, type Overlap, type Placement } from "./undo/placement.ts";
import { placeRemoval } from "./undo/removals.ts";
import { comeBack, restoringWholeUnits, withoutRestored } from "./undo/returns.ts";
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

/** Carries each hunk through all that came after it. */
function placeAll(later: LaterWork, back: TextChange): Placement[] {
  const whole = restoringWholeUnits(later.left, back);
  const { tangle, rest } = joinTangled(later, back, whole);
  const hunks = joinPairs(later, withoutRestored(later.left, rest, later.change), whole);
  const placements = hunks.flatMap((hunk) => {
    const own = inked(later.left, rangeOf(hunk));
    if (own) return placeRemoval(later, hunk, own);
    const returned = whole.has(hunk) ? comeBack(later, hunk) : undefined;
    if (returned && !returned.overlap) return [];
    return [returned ?? {}, placeInsertion(later, hunk)];
  });
  return [tangle, ...placements];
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
  const merged = composeChanges(merge.change, merge.clashes.map(sideOf));
  const all = [...merged, ...placed].sort(byPlace);
  if (fits(today, all)) return { change: withEndingsOf(today, left, all), overlaps };
  return {
    change: merged,
    overlaps: [...overlaps, ...placed.map(({ insert, remove }) => ({ older: insert, current: remove }))],
  };
}

function revertHunks(asGiven: TextChange, later: LaterWork): Reverted {
  const { left, today, hasMoves } = later;
  const back = hasMoves ? withIndentsApart(left, asGiven) : asGiven;
  const { change, overlaps } = combine(later, placeAll(later, back));
  if (overlaps.length > 0 || !hasMoves || !back.some((hunk) => later.disturbs(hunk))) return { change, overlaps };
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
