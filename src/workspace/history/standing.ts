import { composeAll, composeChanges, hunksTouching, mapOffset } from "../../model/change/map.ts";
import { applyChange, hunkEnd, invertChange, rangeOf, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { holds } from "../../model/text.ts";
import { pausingIf, type Work } from "../../model/work.ts";
import { OUTSIDE } from "../log/act.ts";
import { type AuthoredStep, partKey, patchOf, type Step, UNKNOWN } from "../log/steps.ts";
import { PieceFollower } from "./follow-pieces.ts";
import type { KeptPart } from "./kept-parts.ts";
import { withPastesJoined } from "./pastes.ts";
import { areMany, carryPieces, type Piece, refiningPieces } from "./pieces.ts";
import { TakenOut } from "./taken-out.ts";

/** One hunk of a step's text, or one item of its board. */
export interface Source {
  step: Step;
  index: number;
}

/** Which of a step's hunks or items count. Undefined when none does. */
export type Chooser = (step: Step) => ((index: number) => boolean) | undefined;

/** What is left today of some of a document's changes. */
export interface Standing {
  pieces: Piece<Source>[];
  /** Whether the file would be there without them. */
  existed: boolean;
  /** Some of them are from a time that history has no copy of. */
  hasGap: boolean;
}

type Group = { group: number; isUnseen: boolean };

/** Each of a step's thousands of hunks asks. */
const knownGroups = new WeakMap<Step, Group[]>();

/** For each hunk or item of a step that has unseen ones, the number of its group and whether that is unseen. */
export function groupsOf(step: Step): Group[] {
  const read = () =>
    (JSON.parse(step.unseen ?? "[]") as number[]).flatMap((size, group) =>
      Array<Group>(Math.abs(size)).fill({ group, isUnseen: size > 0 }),
    );
  const groups = knownGroups.get(step) ?? read();
  knownGroups.set(step, groups);
  return groups;
}

export const chooseUnseen: Chooser = (step) => {
  const groups = groupsOf(step);
  // A step that has a single mark has it for all that it did.
  return groups.length > 0 ? (index) => (groups[index] ?? groups[0])?.isUnseen === true : undefined;
};

/** What our own tool writes is its caller's work, even if the file has been just so before. */
const mayBeReturn = ({ call_id }: Step) => call_id === null;

/** Whoever writes words with a tool or by hand is their author, but git only puts back what it was given. */
const isByProgram = ({ conversation, during_command }: AuthoredStep) => conversation === OUTSIDE.id || during_command;

function isChosenWhole(step: Step, isChosen: ReturnType<Chooser>): boolean {
  return isChosen !== undefined && groupsOf(step).every((_, index) => isChosen(index));
}

/** What a return brings back is still the work of those who first made it. */
function withSourcesOf(earlier: Piece<Source>[], pieces: Piece<Source>[]): Piece<Source>[] {
  const byPlace = new Map(earlier.map((piece) => [piece.at, piece]));
  return pieces.map((piece) => {
    const same = byPlace.get(piece.at);
    return same?.remove === piece.remove && same.insert === piece.insert ? same : piece;
  });
}

/**
 * An undo may leave a file as a stash once did. The stash's pieces ended with its return, and what the undo has changed
 * is not theirs.
 */
function stillStanding(earlier: Standing, now: Standing): Standing {
  const standing = new Set(now.pieces.flatMap(({ sources }) => sources));
  return { ...earlier, pieces: earlier.pieces.filter(({ sources }) => sources.some((each) => standing.has(each))) };
}

/**
 * Of steps that are oldest first, those that lie off the way by which the file first came to where they leave it. A trip
 * is made only of steps that it `counts`.
 */
export function inRoundTrips(steps: Step[], counts: (step: Step) => boolean): Step[] {
  type Way = { step: Step; from: Way } | undefined;
  const ways = new Map<Version | null, Way>();
  let way: Way;
  steps.forEach((step, place) => {
    if (steps[place - 1]?.after !== step.before) ways.clear();
    if (counts(step) && step.before !== UNKNOWN) ways.set(step.before, way);
    else ways.clear();
    const returns = mayBeReturn(step) && step.after !== step.before && ways.has(step.after);
    way = returns ? ways.get(step.after) : { step, from: way };
  });
  const left = new Set(steps);
  for (; way; way = way.from) left.delete(way.step);
  return [...left];
}

const isGapAt = (steps: Step[], place: number) =>
  steps[place]?.patch === null || (place > 0 && steps[place - 1]?.after !== steps[place]?.before);

/** Gives the text before a step, if no gap lies between that and `end`. The steps must be asked for in order. */
function textsBefore(steps: Step[], end: string | undefined): (place: number) => string | undefined {
  const lastGap = steps.findLastIndex((_, place) => isGapAt(steps, place));
  const between = (from: number, to?: number) => composeAll(steps.slice(from, to).map(patchOf));
  let known: { place: number; text: string } | undefined;
  return (place) => {
    if (end === undefined || place <= lastGap) return undefined;
    const text = known
      ? applyChange(known.text, between(known.place, place))
      : applyChange(end, invertChange(between(place)));
    known = { place, text };
    return text;
  };
}

export interface Tracing {
  /** The text that the steps lead to. With it, pieces keep to their lines when those move. */
  text?: string;
  /** Whether a piece is let go once somebody else has edited its words. */
  forgets?: (piece: Piece<Source>) => boolean;
  kept?: KeptPart[];
}

/** What is left of a piece that could not be let go stays too, since the edit may have been to another part of it. */
function withoutForgotten(
  pieces: Piece<Source>[],
  earlier: Piece<Source>[],
  change: TextChange,
  forgets: (piece: Piece<Source>) => boolean,
): Piece<Source>[] {
  const mayGo = (piece: Piece<Source>) => piece.isOverlapped && forgets(piece);
  if (!pieces.some(mayGo)) return pieces;
  const staying = earlier.filter(
    (piece) => piece.isOverlapped || (hunksTouching(change, rangeOf(piece)).length > 0 && !forgets(piece)),
  );
  const spared = new Set(staying.flatMap(({ sources }) => sources));
  return pieces.filter((piece) => !mayGo(piece) || piece.sources.some((source) => spared.has(source)));
}

const MOST_ASIDE = 50;

/** Whether a change touches none of the pieces, which have yet to be carried over the change before it. */
function isAwayFrom(pieces: TextChange, before: TextChange, change: TextChange): boolean {
  const back = invertChange(before);
  return change.every(
    (hunk) =>
      hunksTouching(pieces, { from: mapOffset(hunk.at, back), to: mapOffset(hunkEnd(hunk), back) }).length === 0,
  );
}

/** Follows the chosen parts of `saves` through the rest. It reads nothing else, and pauses among many pieces. */
export function* tracing(
  saves: AuthoredStep[],
  choose: Chooser,
  { text, forgets, kept = [] }: Tracing = {},
): Work<Standing> {
  const hasKept = new Set(kept.map(({ step }) => step));
  const steps = withPastesJoined(saves, (step) => !(choose(step) || isByProgram(step) || hasKept.has(step.id)));
  const [follower, takenOut, textBefore] = [new PieceFollower(), new TakenOut<Source>(), textsBefore(steps, text)];
  const keptAt = Map.groupBy(kept, ({ step, version }) => `${step} ${version}`);
  let now: Standing = { pieces: [], existed: steps[0]?.before !== null, hasGap: false };
  const earlier = new Map<Version | null, Standing>();
  /** The versions since which all that happened is chosen. A return to one of them takes all of that back. */
  const recent = new Set<Version | null>();
  /** Those since which nothing is. */
  const sinceChosen = new Set<Version | null>();
  const lastArrival = new Map(steps.map(({ after }, place) => [after, place]));
  let isCoarse = false;
  /** What the latest steps have changed away from all pieces. Those are moved once for a run of typing. */
  let aside: TextChange = [];
  const passAside = () => {
    if (aside.length === 0) return;
    takenOut.pass(aside, () => false, now.pieces);
    now = { ...now, pieces: carryPieces(now.pieces, aside, () => undefined) };
    aside = [];
  };
  const refined = () => pausingIf(areMany(now.pieces), refiningPieces(now.pieces));
  for (const [place, step] of steps.entries()) {
    if (areMany(now.pieces)) yield;
    const isChosen = choose(step);
    // Or a later edit anywhere in a file that was written anew would overlap all of it.
    if (isCoarse && !isChosen) now = { ...now, pieces: yield* refined() };
    isCoarse = isChosen !== undefined;
    const isGap = isGapAt(steps, place);
    const patch = patchOf(step);
    const isReturnedTo = (lastArrival.get(step.before) ?? -1) >= place;
    const ranges = keptAt.get(`${step.id} ${step.after}`)?.flatMap((part) => part.ranges);
    const isPlain = !(isChosen || isByProgram(step) || isGap || isReturnedTo || earlier.has(step.after) || ranges);
    if (isPlain && step.before && step.after && aside.length < MOST_ASIDE && isAwayFrom(now.pieces, aside, patch)) {
      aside = composeChanges(aside, patch);
      recent.clear();
      continue;
    }
    passAside();
    if (isReturnedTo) earlier.set(step.before, now);
    const returns = isByProgram(step) ? takenOut.returnsIn(patch, now.pieces, () => textBefore(place)) : undefined;
    const isOwn = (index: number) => returns?.has(index) || isChosen?.(index);
    if (isByProgram(step)) takenOut.note(patch, now.pieces);
    takenOut.pass(patch, isOwn, now.pieces);
    if (isGap) takenOut.clear();
    if (areMany(patch)) yield;
    // Going back to an earlier version, as an undo or `git checkout` does, needs no tracing.
    if (!isGap && isChosenWhole(step, isChosen)) recent.add(step.before);
    else recent.clear();
    const same = !isChosen || mayBeReturn(step) ? earlier.get(step.after) : undefined;
    if (isChosen) sinceChosen.clear();
    else sinceChosen.add(step.before);
    if (same && !isChosen && !isByProgram(step) && !sinceChosen.has(step.after)) now = stillStanding(same, now);
    else if (same && (!isChosen || recent.has(step.after))) now = same;
    else if (!isChosen && (step.after === null || step.before === null))
      now = { pieces: [], existed: step.after !== null, hasGap: false };
    else if (isGap) {
      const isNew = step.before === null ? !now.existed : !now.existed && now.hasGap;
      now = { pieces: [], existed: !isNew, hasGap: now.hasGap || now.pieces.length > 0 || isChosen !== undefined };
    } else {
      const sourceOf = (index: number) => (isOwn(index) ? { step, index } : undefined);
      const all = follower.carry(now.pieces, patch, sourceOf, () => textBefore(place));
      const pieces = forgets ? withoutForgotten(all, now.pieces, patch, forgets) : all;
      const firstMade = (source: Source) => (source.step === step && returns?.get(source.index)) || source;
      for (const piece of returns?.size ? pieces : []) piece.sources = [...new Set(piece.sources.flatMap(firstMade))];
      now = { ...now, pieces: same ? withSourcesOf(same.pieces, pieces) : pieces };
    }
    if (!ranges) continue;
    const isKept = (piece: Piece<Source>) => ranges.some((range) => holds(range, rangeOf(piece)));
    now = { ...now, pieces: (isCoarse ? yield* refined() : now.pieces).filter((piece) => !isKept(piece)) };
    isCoarse = false;
    recent.clear();
  }
  passAside();
  return isCoarse ? { ...now, pieces: yield* refined() } : now;
}

const comesBack = (steps: Step[]) =>
  steps.some(({ after }, index) => steps.slice(0, index).some(({ before }) => before === after));

/**
 * A file may have gone back and forth, as with `git stash`. With only some of those receipts marked as undone, the way
 * back would stand alone and show as a change, so it is all of them or none.
 */
export function keepTogether(undone: number[], steps: Step[]): number[] {
  const marked = new Set(undone);
  const edits = steps.filter(({ document }) => document !== null);
  const trips = [...Map.groupBy(edits, partKey).values()].filter(comesBack);
  for (let size = -1; size !== marked.size; ) {
    size = marked.size;
    for (const trip of trips)
      if (trip.some(({ receipt }) => !marked.has(receipt ?? 0)))
        for (const { receipt } of trip) marked.delete(receipt ?? 0);
  }
  return [...marked];
}
