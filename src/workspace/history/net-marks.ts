import { hunkEnd } from "../../model/change/text.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { UnseenHunk } from "../../model/wire/history.ts";
import type { Step } from "../log/steps.ts";
import type { Piece } from "./pieces.ts";
import { type Chooser, chooseUnseen, groupsOf, type Source, standingOf } from "./standing.ts";

/** Each hunk is carried through each step, while other calls wait. */
const MOST_CARRIED = 50_000;

export const groupKey = (step: Step, group: number | undefined): string => `${step.id} ${group}`;

const groupOf = ({ step, index }: Source) => groupsOf(step)[index]?.group;
const keyOf = (source: Source) => groupKey(source.step, groupOf(source));
const keysOf = ({ sources }: Piece<Source>) => sources.toSorted((a, b) => b.step.id - a.step.id).map(keyOf);

/** A file that is new as a whole has no mark, so the edits after it are shown against its first text. */
const chooseMarked: Chooser = (step) => (step.before === null || step.after === null ? undefined : chooseUnseen(step));

/** Whether an unseen step led back to an earlier version, as `git stash` does. */
function hasRoundTrip(steps: Step[]): boolean {
  const firstLeft = new Map(steps.map(({ before, id }) => [before, id]));
  return steps.some(({ id, after, unseen }) => unseen !== null && (firstLeft.get(after) ?? id) < id);
}

function mayMeet(steps: Step[]): boolean {
  const unseen = steps.filter((step) => step.unseen !== null);
  return (
    unseen.length > 1 && steps.length * unseen.reduce((sum, step) => sum + groupsOf(step).length, 0) < MOST_CARRIED
  );
}

/**
 * Makes the marks of single steps, by `groupKey`, say what those come to together, as Changes does. What took each other
 * back has no mark. Where several edited the same words, the latest shows the words that the person last saw, and none
 * shows those that came and went unseen. `steps` are newest first.
 */
export function netMarks(steps: Step[], marks: Map<string, UnseenHunk>): UnseenHunk[] {
  if (!hasRoundTrip(steps) && !mayMeet(steps)) return [...marks.values()];
  const pieces = standingOf(steps.toReversed(), chooseMarked).pieces.map((piece) => ({
    piece,
    own: [...new Set(keysOf(piece))].flatMap((key) => marks.get(key) ?? []),
  }));
  const marksWhere = (holds: (piece: Piece<Source>) => unknown) =>
    new Set(pieces.flatMap(({ piece, own }) => (holds(piece) ? own : [])));
  const shared = marksWhere(({ sources }) => sources.some(({ step }) => step !== sources[0]?.step));
  // The person has written there in between, and so saw more than the oldest words.
  for (const mark of marksWhere(({ isOverlapped }) => isOverlapped)) shared.delete(mark);
  for (const mark of shared) mark.deletions = [];
  // For each group with no mark of its own, the one mark that shows all that is left of it.
  const shownBy = new Map<string, { source: Source; mark?: UnseenHunk }>();
  for (const { piece, own } of pieces) {
    const latest = own.find((mark) => shared.has(mark));
    for (const source of piece.sources) {
      const key = keyOf(source);
      const isWhole = !shownBy.has(key) || shownBy.get(key)?.mark === latest;
      if (!marks.has(key)) shownBy.set(key, { source, mark: isWhole ? latest : undefined });
    }
    if (!latest) continue;
    if (piece.insert) latest.deletions.push({ at: piece.at, text: withLineFeeds(piece.insert) });
    [latest.from, latest.to] = [Math.min(latest.from, piece.at), Math.max(latest.to, hunkEnd(piece))];
  }
  for (const { source, mark } of shownBy.values()) {
    const [{ receipt }, hunk] = [source.step, groupOf(source)];
    if (!mark || receipt === null || hunk === undefined) continue;
    mark.covers ??= [];
    mark.covers.push({ receipt, hunk });
  }
  const standing = marksWhere(() => true);
  return [...marks.values()].filter((mark) => standing.has(mark));
}
