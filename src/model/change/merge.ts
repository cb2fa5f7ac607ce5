import type { Range } from "../text.ts";
import { applyChange, type Hunk, hunkEnd, shiftChange, type TextChange, totalGrowth } from "./text.ts";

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

interface Stretch extends Range {
  rank: number;
  mine: TextChange;
  theirs: TextChange;
}

/** Whether two stretches that touch would together run two words into one. */
function runTogether(base: string, left: Stretch, right: Stretch): boolean {
  const at = left.to;
  const joins = (before: string, after: string) => WORD_END.test(before.slice(-2)) && WORD_START.test(after);
  if (at !== right.from || joins(base.slice(Math.max(0, at - 2), at), base.slice(at, at + 2))) return false;
  const textOf = ({ from, to, mine, theirs }: Stretch) =>
    applyChange(base.slice(from, to), shiftChange(theirs.length > 0 ? theirs : mine, -from));
  return joins(
    base.slice(Math.max(0, left.from - 2), left.from) + textOf(left),
    textOf(right) + base.slice(right.to, right.to + 2),
  );
}

/** Groups the hunks of both sides by the words that they reach. */
function stretchesOf(base: string, mine: TextChange, theirs: TextChange): Stretch[] {
  const reaches = (change: TextChange, side: "mine" | "theirs") => {
    const own: Stretch[] = [];
    for (const hunk of change) {
      const next: Stretch = { ...reachOf(base, hunk), rank: rankOf(base, hunk), mine: [], theirs: [], [side]: [hunk] };
      // One side's hunks must keep their order, so those that touch travel together.
      for (let last = own.at(-1); last && next.from <= last.to; last = own.at(-1)) {
        own.pop();
        Object.assign(next, { from: Math.min(last.from, next.from), to: Math.max(last.to, next.to) });
        next[side] = last[side].concat(next[side]);
      }
      own.push(next);
    }
    return own;
  };
  const sorted = [...reaches(mine, "mine"), ...reaches(theirs, "theirs")].sort(
    (a, b) => a.from - b.from || a.to - b.to || a.rank - b.rank,
  );
  const stretches: Stretch[] = [];
  for (const next of sorted) {
    const last = stretches.at(-1);
    const samePoint = last?.from === next.to && last.to === next.to && next.from === next.to;
    const inLine = last?.rank === IN_LINE && next.rank === IN_LINE;
    const twins = last?.mine[0] !== undefined && last.mine[0].insert === next.theirs[0]?.insert;
    if (last && (next.from < last.to || (samePoint && (inLine || twins)) || runTogether(base, last, next))) {
      last.to = Math.max(last.to, next.to);
      last.mine.push(...next.mine);
      last.theirs.push(...next.theirs);
    } else stretches.push(next);
  }
  return stretches;
}

/** Merges two changes of `base`. Edits to the same words are never blended: theirs stands, and both are reported (W5). */
export function mergeChanges(base: string, mine: TextChange, theirs: TextChange): Merge {
  const merge: Merge = { change: [], clashes: [] };
  let theirShift = 0;
  let myShift = 0;
  for (const stretch of stretchesOf(base, mine, theirs)) {
    if (stretch.theirs.length === 0) {
      merge.change.push(...shiftChange(stretch.mine, theirShift));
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
