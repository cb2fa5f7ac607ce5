import { finish, type Work } from "../work.ts";
import { composeAll } from "./map.ts";
import { applyChange, type TextChange } from "./text.ts";
import { combining, type Reverted } from "./undo/combine.ts";
import { LaterWork, type Since } from "./undo/later-work.ts";
import { placingAll } from "./undo/place.ts";
import { findingStrayLines } from "./undo/stray-lines.ts";
import { withOwnBreaks } from "./whole-lines.ts";

function* revertingHunks(back: TextChange, later: LaterWork): Work<Reverted> {
  const { left, today, hasMoves } = later;
  const { change, overlaps } = yield* combining(later, yield* placingAll(later, back));
  const isReordered = hasMoves || back.some(({ move }) => move !== undefined);
  if (overlaps.length > 0 || !isReordered || !back.some((hunk) => later.disturbs(hunk))) return { change, overlaps };
  return {
    change,
    overlaps: yield* findingStrayLines([left, applyChange(left, back)], [today, applyChange(today, change)]),
  };
}

/**
 * Changes to two lines in a row seem to overlap if both take the line break between them. This gives each line its own,
 * and for that lends one to a last line that has none.
 */
function* revertingByLines(back: TextChange, since: Since, today: string): Work<Reverted | undefined> {
  const isOpen = [since.left, today].every((text) => !text.endsWith("\n"));
  const lent = !isOpen ? "" : today.includes("\r\n") ? "\r\n" : "\n";
  const left = since.left + lent;
  const [own, composed] = [withOwnBreaks(left, back), withOwnBreaks(left, since.composed)];
  const isAsGiven = (slid: TextChange, given: TextChange) => slid.every((hunk, index) => hunk === given[index]);
  if (isAsGiven(own, back) && isAsGiven(composed, since.composed)) return undefined;
  const { change, overlaps } = yield* revertingHunks(own, new LaterWork({ ...since, left, composed }, today + lent));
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
export function* reverting(back: TextChange, since: Since, today: string): Work<Reverted> {
  const reverted = yield* revertingHunks(back, new LaterWork(since, today));
  return (reverted.overlaps.length > 0 && (yield* revertingByLines(back, since, today))) || reverted;
}

export const revert = (back: TextChange, since: Since, today: string): Reverted =>
  finish(reverting(back, since, today));
