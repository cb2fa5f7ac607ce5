import { groupByLines } from "../../model/change/lines.ts";
import { applyChange, hunkEnd } from "../../model/change/text.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { Step } from "../log/steps.ts";
import { LARGE_TEXT } from "../slices.ts";
import type { KeptPart } from "./kept-parts.ts";
import type { Piece } from "./pieces.ts";
import { groupsOf, type Source } from "./standing.ts";

/** Each hunk is carried through each step, while other calls wait. */
const MOST_CARRIED = 50_000;

export const groupKey = (step: number, group: number | undefined): string => `${step} ${group}`;

export const groupOf = ({ step, index }: Source): number => groupsOf(step)[index]?.group ?? 0;

export const keyOf = (source: Source): string => groupKey(source.step.id, groupOf(source));

/** Whether an unseen step led back to an earlier version, as `git stash` does. */
function hasRoundTrip(steps: Step[]): boolean {
  const firstLeft = new Map(steps.map(({ before, id }) => [before, id]));
  return steps.some(({ id, after, unseen }) => unseen !== null && (firstLeft.get(after) ?? id) < id);
}

/** Whether the marks must say what the steps come to together, and can in good time. `steps` are newest first. */
export function needsNetMarks(steps: Step[], text: string, kept: KeptPart[]): boolean {
  if (kept.length > 0 || hasRoundTrip(steps)) return true;
  const unseen = steps.filter((step) => step.unseen !== null);
  const mayMeet = unseen.length > 1 || (steps.length > 1 && text.length <= LARGE_TEXT);
  return mayMeet && steps.length * unseen.reduce((sum, step) => sum + groupsOf(step).length, 0) < MOST_CARRIED;
}

export interface NetMark {
  from: number;
  to: number;
  /** The latest edit that it shows, whose name it bears. */
  source: Source;
  pieces: Piece<Source>[];
  removed: string;
  deletions: { at: number; text: string }[];
}

const latestOf = ({ sources }: Piece<Source>) =>
  sources.reduce((latest, source) => (source.step.id > latest.step.id ? source : latest));

/**
 * The editor's marks for what is left of the unseen steps, which is what Changes lists. What took each other back has no
 * mark. Where several edited the same words, the latest shows the words that the person last saw.
 */
export function netMarks(text: string, pieces: Piece<Source>[]): NetMark[] {
  const near = groupByLines(text, pieces) as Piece<Source>[][];
  const runs: Piece<Source>[][] = [];
  for (const group of near)
    group.forEach((piece, index) => {
      const last = group[index - 1];
      if (!last || keyOf(latestOf(last)) !== keyOf(latestOf(piece))) runs.push([]);
      runs.at(-1)?.push(piece);
    });
  return runs.map((own) => {
    const [first, last] = [own[0], own.at(-1)] as [Piece<Source>, Piece<Source>];
    const [from, to] = [first.at, hunkEnd(last)];
    const removed = withLineFeeds(applyChange(text.slice(from, to), own, from));
    const deletions = own.flatMap(({ at, insert }) => (insert ? { at, text: withLineFeeds(insert) } : []));
    return { from, to, source: latestOf(first), pieces: own, removed, deletions };
  });
}
