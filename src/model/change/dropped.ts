import { holds, joinRanges, meets, type Range, touching } from "../text.ts";
import { diffText } from "./diff.ts";
import { composeAll, hunksTouching, mapOffset, replacementsOf } from "./map.ts";
import { type Clash, mergeChanges } from "./merge.ts";
import { applyChange, growth, hunkEnd, invertChange, rangeOf, type TextChange, totalGrowth } from "./text.ts";
import { hasLetters, isTelling, outcomesUnder } from "./word-outcomes.ts";
import { wordsIn } from "./words.ts";

// A program that saves a file does not say which version it started from. One that started from an older version has
// none of the typing since, so the last saves of the person's are weighed, newest first, by what is left of their words.

export interface RecentStep {
  change: TextChange;
  isTyping: boolean;
}

/** What is left of the text that one step typed, or the empty place where it erased some. */
interface Piece extends Range {
  step: number;
  erased?: string;
}

/** Against a word that stays. A needless conflict costs a click, and a missed one costs the words. */
const LOST_WEIGHT = 3;
/** So many typed words that stay show that the program had read them. */
const PROOF_OF_READING = 8;
const MOST_CANDIDATES = 12;
const LONGEST_WORD = 48;
/** A diff may put restored text on the other side of the blank line beside it. */
const SLACK = 4;
const NO_HUNK = { at: 0, remove: "", insert: "" };

function carry(piece: Piece, change: TextChange): Piece[] {
  const left: Piece[] = [];
  let [from, shift] = [piece.from, 0];
  for (const hunk of change) {
    if (hunk.at >= piece.to) break;
    if (hunk.at > from) left.push({ ...piece, from: from + shift, to: hunk.at + shift });
    from = Math.max(from, hunkEnd(hunk));
    shift += growth(hunk);
  }
  const isLeft = piece.erased ? from === piece.to : from < piece.to;
  return isLeft ? [...left, { ...piece, from: from + shift, to: piece.to + shift }] : left;
}

function piecesOf(steps: RecentStep[]): Piece[] {
  let pieces: Piece[] = [];
  for (const [step, { change, isTyping }] of steps.entries()) {
    const [start, end, shift] = [change[0]?.at ?? Infinity, hunkEnd(change.at(-1) ?? NO_HUNK), totalGrowth(change)];
    const carried: Piece[] = [];
    for (const piece of pieces) {
      // Most lie wholly before or after a save's change.
      if (piece.from > end) {
        piece.from += shift;
        piece.to += shift;
        carried.push(piece);
      } else if (piece.to < start) carried.push(piece);
      else carried.push(...carry(piece, change));
    }
    pieces = carried;
    for (const { at, remove: typed, insert: erased } of isTyping ? invertChange(change) : []) {
      if (typed) pieces.push({ from: at, to: at + typed.length, step });
      if (erased.trim()) pieces.push({ from: at, to: at, step, erased });
    }
  }
  return pieces;
}

function bringsBack(change: TextChange, { from, erased = "" }: Piece): number {
  const near = hunksTouching(change, { from: from - SLACK, to: from + SLACK });
  const written = near.map((hunk) => hunk.insert).join("");
  const words = written ? wordsIn(erased) : [];
  return words.every(({ word }, index) => index > PROOF_OF_READING || written.includes(word)) ? words.length : 0;
}

/** The typing that `theirs` takes back, and the steps that may each be the first that the program did not have. */
function weigh(text: string, pieces: Piece[], theirs: TextChange, lastStep: number, isStillTyping: boolean) {
  const outcomeOf = outcomesUnder(text, theirs);
  const byStep = Map.groupBy(pieces, ({ step }) => step);
  const counted = new Set<number>();
  const lost: Piece[] = [];
  let [score, best, staying] = [0, 0, 0];
  const passed: number[] = [];
  let reach = 0;
  for (let step = lastStep; step >= 0 && staying < PROOF_OF_READING; step--) {
    for (const piece of byStep.get(step) ?? []) {
      const start = Math.max(0, piece.from - LONGEST_WORD);
      const isNewest = isStillTyping && counted.size === 0;
      let losses = piece.erased ? bringsBack(theirs, piece) : 0;
      for (const { word, from, to } of wordsIn(text.slice(start, piece.to + LONGEST_WORD))) {
        if (!meets({ from: start + from, to: start + to }, piece) || counted.has(start + from)) continue;
        counted.add(start + from);
        const outcome = outcomeOf(start + from, word);
        // More of that word may be on its way, and must not be joined to theirs.
        const isBeingTyped = isNewest && start + to >= piece.to && hasLetters(word);
        // An older copy may hold a word as it was before these keys, which is no respelling.
        const isMended = outcome === "respelt" && !isBeingTyped && holds(piece, { from: start + from, to: start + to });
        if (outcome === "lost" || (outcome === "respelt" && !isMended)) losses += isBeingTyped ? counted.size : 1;
        else if (outcome === "stays" && isTelling(text, start + from, word))
          [score, staying] = [score - 1, staying + 1];
      }
      score += losses * LOST_WEIGHT;
      if (losses > 0) lost.push(piece);
    }
    if (byStep.has(step)) passed.push(step);
    if (score > 0 && score >= best) [best, reach] = [score, passed.length];
  }
  // Among look-alike sentences a diff may blame older words than those that went, so the newest steps are tried too.
  const isTried = (index: number) => index < MOST_CANDIDATES / 3 || index >= reach - (2 * MOST_CANDIDATES) / 3;
  return { lost, firstSteps: passed.slice(0, reach).filter((_, index) => isTried(index)) };
}

const SENTENCE_END = /[.!?]\s|[。！？\n]/g;

/** Where the sentence starts that `words` at an offset go on with, but no further back than `limit`. */
export function sentenceStart(text: string, at: number, words: string, limit: number): number {
  if (limit >= at) return at;
  const last = [...(text.slice(limit, at) + words.charAt(0)).matchAll(SENTENCE_END)].at(-1);
  return Math.min(at, limit + (last ? last.index + last[0].length : 0));
}

/** The hunks of `back` that lie in these runs of typing: one for each run, so that no conflict is a fragment. */
function wayBack(text: string, back: TextChange, runs: Range[]): TextChange {
  const ranges = runs.flatMap((run) => {
    const within = hunksTouching(back, run).map(rangeOf);
    const [first, last] = [within[0], within.at(-1)];
    if (!first || !last) return [];
    return { from: sentenceStart(text, first.from, text.slice(first.from, last.to), run.from), to: last.to };
  });
  return joinRanges(ranges).map((range) => {
    const remove = text.slice(range.from, range.to);
    const within = hunksTouching(back, range).filter((hunk) => holds(range, rangeOf(hunk)));
    return { at: range.from, remove, insert: applyChange(remove, within, range.from) };
  });
}

/** No diff between the results of two changes of one text is smaller than this: the characters that only one has. */
function leastDifference(one: TextChange, other: TextChange): number {
  const surplus = new Int32Array(256);
  for (const { remove, insert } of [...one, ...invertChange(other)]) {
    for (let at = 0; at < insert.length; at++) (surplus[insert.charCodeAt(at) & 255] as number)++;
    for (let at = 0; at < remove.length; at++) (surplus[remove.charCodeAt(at) & 255] as number)--;
  }
  return surplus.reduce((sum, count) => sum + Math.abs(count), 0);
}

/** The first of the ways back from which the smallest diff leads to their text. Only those that could be are diffed. */
export function closestTo(text: string, backs: TextChange[], theirs: TextChange) {
  const saved = applyChange(text, theirs);
  const ranked = backs.map((back, index) => ({ back, index, least: leastDifference(back, theirs) }));
  let best: { base: string; own: TextChange; mine: TextChange; size: number; index: number } | undefined;
  for (const { back, index, least } of ranked.sort((a, b) => a.least - b.least)) {
    const beats = (size: number) => !best || size < best.size || (size === best.size && index < best.index);
    if (!beats(least)) continue;
    const base = applyChange(text, back);
    const own = diffText(base, saved);
    const size = own.reduce((sum, { remove, insert }) => sum + remove.length + insert.length, 0);
    if (beats(size)) best = { base, own, size, index, mine: invertChange(back) };
  }
  return best;
}

/**
 * The recent typing that another program's save drops (W5). `steps` lead to `text`, and `theirs` leads on from it. Each
 * clash has its place in their text. Putting `mine` there keeps whatever else they changed.
 */
export function droppedTyping(text: string, steps: RecentStep[], theirs: TextChange, isStillTyping: boolean): Clash[] {
  const pieces = piecesOf(steps);
  const { lost, firstSteps } = weigh(
    text,
    pieces,
    replacementsOf(theirs.filter(({ move }) => move === undefined)),
    steps.length - 1,
    isStillTyping,
  );
  const harmed = joinRanges(pieces).filter((run) => lost.some((piece) => touching(run, piece)));
  const backs = firstSteps.map((first) => {
    const since = composeAll(steps.slice(first).map(({ change }) => change));
    return wayBack(text, invertChange(since), harmed);
  });
  const likeliest = closestTo(
    text,
    backs.filter(({ length }) => length > 0),
    theirs,
  );
  if (!likeliest) return [];
  const { change, clashes } = mergeChanges(likeliest.base, likeliest.mine, likeliest.own);
  const unmerge = invertChange(change);
  return [
    ...change.map(({ at, remove, insert }) => ({ at, base: remove, mine: insert, theirs: remove })),
    ...clashes.map((clash) => ({ ...clash, at: mapOffset(clash.at, unmerge) })),
  ].sort((a, b) => a.at - b.at);
}
