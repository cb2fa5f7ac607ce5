import { bomLength, inked, lineEnd, lineStart, type Range } from "../text.ts";
import { finish, type Work } from "../work.ts";
import { align, inOrder } from "./align.ts";
import { clausesBeforeClose } from "./closing-marks.ts";
import type { Span } from "./edits.ts";
import type { Hunk, TextChange } from "./text.ts";
import { BREAKS, cutting, UNITS_TO_A_PAUSE, type Unit } from "./units.ts";
import { Budget, commonPrefix, commonSuffix, diffSpacing, diffWords, trimHunk } from "./words.ts";

/** How much unchanged text on each side is looked at, to tell what changed from its twins. */
const CONTEXT = 8000;
const LEVELS = [BREAKS.lines, BREAKS.sentences, BREAKS.clauses];

type Moved = Range & { move: number };

/** How much of the white space that both sides start with is the same space: an indent is never a gap between sentences. */
function sharedLead({ remove, insert }: Hunk, startsLine: boolean, endsText: boolean): number {
  const shared = remove.slice(0, commonPrefix(remove, insert));
  const space = shared.slice(0, shared.length - shared.trimStart().length);
  if (startsLine || space.includes("\n")) {
    const start = space.lastIndexOf("\n") + 1 || bomLength(space);
    const lineGoesOn = !endsText && [remove, insert].every((side) => !side.includes("\n", start));
    return lineGoesOn ? space.length : start;
  }
  const endsLine = (side: string) => /^[ \t]*[\r\n]/.test(endsText ? `${side}\n` : side);
  return endsLine(remove) === endsLine(insert) ? space.replace(/\r$/, "").length : 0;
}

/** Leaves out the white space that both sides share, so that whole lines come and go with their own indent and ending. */
function withoutSharedSpace(hunk: Hunk, startsLine: boolean, endsText: boolean): Hunk {
  const { at, remove, insert } = hunk;
  const start = sharedLead(hunk, startsLine, endsText);
  const tail = remove.slice(
    remove.length - commonSuffix(remove, insert, Math.min(remove.length, insert.length) - start),
  );
  let end = tail.length - tail.trimEnd().length;
  if (end > 0 && tail.at(-end) === "\n" && [remove, insert].some((side) => side.at(-end - 1) === "\r")) end--;
  return {
    at: at + start,
    remove: remove.slice(start, remove.length - end),
    insert: insert.slice(start, insert.length - end),
  };
}

/** Of a run of units, from the start of its line if only an indent comes before it. */
function rangeOf(text: string, units: Unit[], first: number, end: number): Range {
  const unit = units[first] as Unit;
  let { from } = unit;
  while (unit.starts !== "inline" && (text[from - 1] === " " || text[from - 1] === "\t")) from--;
  return { from, to: units[end - 1]?.to ?? 0 };
}

/** `some` are in the same order as in `spans`. */
function without(spans: Span[], some: Span[]): Span[] {
  let next = 0;
  return spans.filter((span) => {
    const isLeftOut = span === some[next];
    if (isLeftOut) next++;
    return !isLeftOut;
  });
}

const PROBE = 200;

/** Long stretches of whole lines that both texts have, in order. A save that changes a large page twice skips them. */
function longRuns(a: string, b: string): [Range[], Range[]] {
  const runs: [Range[], Range[]] = [[], []];
  let [doneA, doneB] = [0, 0];
  for (let ahead = CONTEXT; doneA + ahead + PROBE < a.length; ahead *= 2) {
    const probe = doneA + ahead;
    const found = b.slice(0, doneB + 4 * ahead).indexOf(a.slice(probe, probe + PROBE), doneB);
    const length = found < 0 ? 0 : commonPrefix(a.slice(probe), b.slice(found));
    const back = length && commonSuffix(a.slice(0, probe), b.slice(0, found), Math.min(ahead, found - doneB));
    const from = lineEnd(a, probe - back + CONTEXT);
    const inner = inked(a, { from, to: Math.max(from, lineStart(a, Math.max(0, probe + length - CONTEXT))) });
    if (!inner) continue;
    runs[0].push(inner);
    runs[1].push({ from: inner.from + found - probe, to: inner.to + found - probe });
    [doneA, doneB, ahead] = [probe + length, found + length, CONTEXT / 2];
  }
  return runs;
}

class Diff {
  readonly hunks: TextChange = [];
  readonly #budget = new Budget();
  #moves = 0;

  /** Finds which unit became which before it compares their words, and does the same more finely inside each. */
  *add(whole: Hunk, level = 0): Work {
    const { at, remove: a, insert: b } = whole;
    if (a === b) return;
    const breaks = LEVELS[level];
    const direct = breaks ? level > 0 && (yield* diffSpacing(whole)) : diffWords(whole, this.#budget);
    if (direct) {
      for (const hunk of direct) this.hunks.push(hunk);
      return;
    }
    const [sameA, sameB] = level === 0 ? longRuns(a, b) : [];
    const before = yield* cutting(a, breaks, sameA);
    const after = yield* cutting(b, breaks, sameB);
    const isOneUnit = level > 0 && before.length + after.length === 2;
    if (isOneUnit && before[0]?.text === a && after[0]?.text === b) return yield* this.add(whole, level + 1);
    const spans = isOneUnit ? [{ a: 0, aEnd: 1, b: 0, bEnd: 1 }] : yield* align(before, after, this.#budget);
    const staying = inOrder(spans.filter(({ isMoved }) => !isMoved));
    const [left, arrived]: [Moved[], Moved[]] = [[], []];
    // Among clauses and cells, the same words in another place are more often chance than a move.
    for (const run of breaks === BREAKS.clauses ? [] : runsOf(without(spans, staying))) {
      const [from, to] = [rangeOf(a, before, run.a, run.aEnd), rangeOf(b, after, run.b, run.bEnd)];
      left.push({ ...from, move: this.#moves });
      arrived.push({ ...to, move: this.#moves++ });
    }
    left.reverse();
    arrived.sort((x, y) => y.from - x.from);

    let [doneA, doneB] = [0, 0];
    const between = (endA: number, endB: number) => {
      const stretch = { at: doneA, remove: a.slice(doneA, endA), insert: b.slice(doneB, endB) };
      if (stretch.remove === stretch.insert && stretch.remove.trim() === "") return;
      const {
        at: start,
        remove,
        insert,
      } = withoutSharedSpace(stretch, level === 0 && doneA === 0, level === 0 && endA === a.length);
      if ((remove + insert).trim() === "") return void this.hunks.push(trimHunk({ at: at + start, remove, insert }));
      // Apart, and not as one replacement: what came is no edit of what went.
      for (const { from, text, ...move } of cutAtMoves(remove, start, left))
        this.hunks.push({ at: at + from, remove: text, insert: "", ...move });
      for (const { from: _, text, ...move } of cutAtMoves(insert, doneB + start - doneA, arrived))
        this.hunks.push({ at: at + start + remove.length, remove: "", insert: text, ...move });
    };
    for (const [nth, span] of staying.entries()) {
      const from = (before[span.a] as Unit).from;
      const insertFrom = (after[span.b] as Unit).from;
      if (from < doneA || insertFrom < doneB) continue;
      between(from, insertFrom);
      const gained = breaks === BREAKS.clauses && clausesBeforeClose(before, after, staying.slice(nth, nth + 3));
      doneA = gained ? gained.before.from : (before[span.aEnd - 1]?.to ?? 0);
      doneB = gained ? gained.after.from : (after[span.bEnd - 1]?.to ?? 0);
      const remove = a.slice(from, doneA);
      const insert = b.slice(insertFrom, doneB);
      if (remove !== insert) yield* this.add({ at: at + from, remove, insert }, level + 1);
      if (gained) {
        const [endA, endB] = [gained.before.to, gained.after.to];
        this.hunks.push({ at: at + doneA, remove: a.slice(doneA, endA), insert: b.slice(doneB, endB) });
        [doneA, doneB] = [endA + gained.marks.length, endB + gained.marks.length];
      }
      if (remove !== insert || span.a % UNITS_TO_A_PAUSE === 0) yield;
    }
    between(a.length, b.length);
  }
}

/** Spans that follow each other in both texts, made one. */
function runsOf(spans: Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans) {
    const last = runs.at(-1);
    if (last?.aEnd === span.a && last.bEnd === span.b) Object.assign(last, { aEnd: span.aEnd, bEnd: span.bEnd });
    else runs.push({ ...span });
  }
  return runs;
}

/** Cuts a text that starts at `start` into what moved and what lies between. It uses up `moved`, from its end. */
function cutAtMoves(text: string, start: number, moved: Moved[]): { from: number; text: string; move?: number }[] {
  const pieces: { from: number; text: string; move?: number }[] = [];
  let from = start;
  const cut = (to: number, move: { move?: number } = {}) => {
    if (to > from) pieces.push({ from, text: text.slice(from - start, to - start), ...move });
    from = Math.max(from, to);
  };
  for (let next = moved.at(-1); next && next.to <= start + text.length; next = moved.at(-1)) {
    cut(next.from);
    cut(next.to, { move: next.move });
    moved.pop();
  }
  cut(start + text.length);
  return pieces;
}

/**
 * The change from `a` to `b`, in whole words. It is true before it is small: a line or sentence is shown as edited or
 * moved only where it is provably the same one, and otherwise as removed beside one that is added (P9).
 */
export const diffText = (a: string, b: string): TextChange => finish(diffing(a, b));

export function* diffing(a: string, b: string): Work<TextChange> {
  if (a === b) return [];
  if (!a || !b) return [{ at: 0, remove: a, insert: b }];
  const prefix = commonPrefix(a, b);
  const suffix = commonSuffix(a, b, Math.min(a.length, b.length) - prefix);
  // An edit within one line needs only the lines beside it.
  const isInLine = [a, b].every((text) => lineEnd(text, prefix) >= text.length - suffix);
  const context = isInLine ? CONTEXT / 8 : CONTEXT;
  const at = lineStart(a, Math.max(0, prefix - context));
  const tail = a.length - lineEnd(a, Math.min(a.length, a.length - suffix + context));
  const whole = { at, remove: a.slice(at, a.length - tail), insert: b.slice(at, b.length - tail) };
  const diff = new Diff();
  const respaced = yield* diffSpacing(whole);
  if (!respaced) yield* diff.add(whole);
  return respaced ?? diff.hunks;
}

/** For a text that nothing points into, such as a board's JSON: only long stretches that stay are left out. */
export function diffRoughly(a: string, b: string): TextChange {
  const [sameA, sameB] = longRuns(a, b);
  return [...sameA, undefined].flatMap((same, index) => {
    const at = sameA[index - 1]?.to ?? 0;
    const [remove, insert] = [a.slice(at, same?.from), b.slice(sameB[index - 1]?.to, sameB[index]?.from)];
    return remove === insert ? [] : trimHunk({ at, remove, insert });
  });
}
