import type { Range } from "../text.ts";
import { finish, type Work } from "../work.ts";
import { applyChange, type Hunk, hunkEnd, rangeOf, shiftChange, type TextChange, totalGrowth } from "./text.ts";

/** Words that both sides changed, each in its own way. */
export interface Clash {
  /** Where `theirs` starts in the merged text. */
  at: number;
  base: string;
  mine: string;
  theirs: string;
}

/** The hunk that puts `mine` in place of `theirs`. */
export const sideOf = ({ at, mine, theirs }: Clash): Hunk => ({ at, remove: theirs, insert: mine });

export interface Merge {
  /** Applies after their change, and holds all of mine that does not clash. */
  change: TextChange;
  clashes: Clash[];
}

const WORD_START = /^[\p{L}\p{N}\p{M}_]/u;
const WORD_END = /[\p{L}\p{N}\p{M}_]$/u;
/** The segmenter slows down on long texts, and no word that matters is longer than this. */
const WINDOW = 48;
let segmenter: Intl.Segmenter | undefined;

function wordAround(text: string, offset: number): Range {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const start = Math.max(0, offset - WINDOW);
  const word = segmenter.segment(text.slice(start, offset + WINDOW)).containing(offset - start);
  if (!word) return { from: offset, to: offset };
  return { from: start + word.index, to: start + word.index + word.segment.length };
}

/** The hunk's range, widened to the words that it changes or joins on to. */
function reachOf(base: string, hunk: Hunk): Range {
  const end = hunkEnd(hunk);
  const before = base.slice(Math.max(0, hunk.at - 2), hunk.at);
  const after = base.slice(end, end + 2);
  const sides = [hunk.remove, hunk.insert];
  const joinsLeft = WORD_END.test(before) && sides.some((side) => WORD_START.test(side.slice(0, 2) + after));
  const joinsRight = WORD_START.test(after) && sides.some((side) => WORD_END.test(before + side.slice(-2)));
  return {
    from: joinsLeft ? wordAround(base, hunk.at - 1).from : hunk.at,
    to: joinsRight ? wordAround(base, end).to : end,
  };
}

const IN_LINE = 0;

/** Of insertions at one place, whole lines go above or below the others, so they need not clash. */
function rankOf(base: string, { at, insert }: Hunk): number {
  if (/^\r?\n/.test(insert) && /^[\r\n]?$/.test(base[at] ?? "")) return IN_LINE + 1;
  return insert.endsWith("\n") && (base[at - 1] ?? "\n") === "\n" ? IN_LINE - 1 : IN_LINE;
}

type Side = "mine" | "theirs";

interface Stretch extends Range {
  rank: number;
  mine: TextChange;
  theirs: TextChange;
}

/** What the stretch's text becomes, by their hunks if it has any. */
const textOf = (base: string, { from, to, mine, theirs }: Stretch) =>
  applyChange(base.slice(from, to), theirs.length > 0 ? theirs : mine, from);

const endsLine = (base: string, at: number) => /^[\r\n]?$/.test(base[at] ?? "");
const startsLine = (base: string, at: number) => /^[\n\uFEFF]?$/.test(base[at - 1] ?? "");

/** Whether two stretches that touch would together run two words into one. */
function runTogether(base: string, left: Stretch, right: Stretch): boolean {
  const at = left.to;
  const joins = (before: string, after: string) => WORD_END.test(before.slice(-2)) && WORD_START.test(after);
  if (at !== right.from || joins(base.slice(Math.max(0, at - 2), at), base.slice(at, at + 2))) return false;
  return joins(
    base.slice(Math.max(0, left.from - 2), left.from) + textOf(base, left),
    textOf(base, right) + base.slice(right.to, right.to + 2),
  );
}

/** Whether one of two stretches that touch adds to an end of a line that the other takes away, and so to another line. */
function changesLine(base: string, left: Stretch, right: Stretch): boolean {
  const isAddition = ({ from, to, rank }: Stretch) => from === to && rank === IN_LINE;
  const losesLine = (result: string) => !result.includes("\n") || !result.trim();
  const at = left.to;
  if (at !== right.from) return false;
  if (isAddition(left) && !isAddition(right) && startsLine(base, at)) {
    const [was, is] = [base.slice(at, right.to), textOf(base, right)];
    return was.includes("\n") ? /^.*\S/.test(was) && losesLine(is) : was !== "" && is.endsWith("\n");
  }
  if (!isAddition(right) || !endsLine(base, at)) return false;
  const was = base.slice(left.from, at);
  return was.includes("\n") && was.slice(was.lastIndexOf("\n")).trim() !== "" && losesLine(textOf(base, left));
}

const stretchOf = (side: Side, hunk: Hunk): Stretch => ({
  ...rangeOf(hunk),
  rank: IN_LINE,
  mine: [],
  theirs: [],
  [side]: [hunk],
});

/**
 * What a stretch leaves at the start of the next line, such as its indent, is part of that line, and so is what it leaves
 * at the end of the line before. As a stretch of its own it stays there, whatever the other side puts in between.
 */
function partedAtLines(base: string, stretch: Stretch, side: Side, others: Set<number>): Stretch[] {
  const { from, to } = stretch;
  if (from === to || !(others.has(from) || others.has(to))) return [stretch];
  const [remove, text] = [base.slice(from, to), textOf(base, stretch)];
  const hasBreak = text.includes("\n");
  const hasTail = others.has(to) && startsLine(base, to) && (hasBreak || startsLine(base, from));
  const hasHead = others.has(from) && /^\r?\n/.test(remove) && (hasBreak || (!hasTail && endsLine(base, to)));
  const start = hasHead ? text.search(/\r?\n|$/) : 0;
  const end = hasTail ? text.lastIndexOf("\n") + 1 : text.length;
  if (start === 0 && end === text.length) return [stretch];
  const hunks = [
    { at: from, remove: "", insert: text.slice(0, start) },
    { at: from, remove, insert: text.slice(start, end) },
    { at: to, remove: "", insert: text.slice(end) },
  ];
  return hunks.flatMap((hunk) => (hunk.remove === hunk.insert ? [] : stretchOf(side, hunk)));
}

function* reachesOf(base: string, change: TextChange, side: Side, other: TextChange): Work<Stretch[]> {
  const own: Stretch[] = [];
  for (const hunk of change) {
    const next: Stretch = { ...reachOf(base, hunk), rank: rankOf(base, hunk), mine: [], theirs: [], [side]: [hunk] };
    // One side's hunks must keep their order, so those that touch travel together.
    for (let last = own.at(-1); last && next.from <= last.to; last = own.at(-1)) {
      own.pop();
      Object.assign(next, { from: Math.min(last.from, next.from), to: Math.max(last.to, next.to) });
      for (const each of next[side]) last[side].push(each);
      next[side] = last[side];
    }
    own.push(next);
    yield;
  }
  const edges = new Set(other.flatMap((hunk) => [hunk.at, hunkEnd(hunk)]));
  return own.flatMap((stretch) => partedAtLines(base, stretch, side, edges));
}

/** Groups the hunks of both sides by the words that they reach. */
function* grouping(base: string, mine: TextChange, theirs: TextChange): Work<Stretch[]> {
  const all = [...(yield* reachesOf(base, mine, "mine", theirs)), ...(yield* reachesOf(base, theirs, "theirs", mine))];
  yield;
  const sorted = all.sort((a, b) => a.from - b.from || a.to - b.to || a.rank - b.rank);
  const stretches: Stretch[] = [];
  for (const next of sorted) {
    const last = stretches.at(-1);
    const samePoint = last?.from === next.to && last.to === next.to && next.from === next.to;
    const inLine = last?.rank === IN_LINE && next.rank === IN_LINE;
    const twins = last?.mine[0] !== undefined && last.mine[0].insert === next.theirs[0]?.insert;
    const meets = last && (next.from < last.to || (samePoint && (inLine || twins)));
    if (last && (meets || runTogether(base, last, next) || changesLine(base, last, next))) {
      last.to = Math.max(last.to, next.to);
      for (const hunk of next.mine) last.mine.push(hunk);
      for (const hunk of next.theirs) last.theirs.push(hunk);
    } else stretches.push(next);
  }
  return stretches;
}

/** Merges two changes of `base`. Edits to the same words are never blended: theirs stands, and both are reported (W5). */
export const mergeChanges = (base: string, mine: TextChange, theirs: TextChange): Merge =>
  finish(merging(base, mine, theirs));

export function* merging(base: string, mine: TextChange, theirs: TextChange): Work<Merge> {
  const merge: Merge = { change: [], clashes: [] };
  let theirShift = 0;
  let myShift = 0;
  for (const stretch of yield* grouping(base, mine, theirs)) {
    yield;
    if (stretch.theirs.length === 0) {
      for (const hunk of shiftChange(stretch.mine, theirShift)) merge.change.push(hunk);
      myShift += totalGrowth(stretch.mine);
    } else if (stretch.mine.length > 0) {
      const words = base.slice(stretch.from, stretch.to);
      const after = (change: TextChange) => applyChange(words, change, stretch.from);
      const clash = {
        at: stretch.from + theirShift + myShift,
        base: words,
        mine: after(stretch.mine),
        theirs: after(stretch.theirs),
      };
      if (clash.mine !== clash.theirs) merge.clashes.push(clash);
    }
    theirShift += totalGrowth(stretch.theirs);
  }
  return merge;
}
