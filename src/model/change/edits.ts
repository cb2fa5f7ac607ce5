import type { Work } from "../work.ts";
import { continues, termsIn, type Unit } from "./units.ts";
import type { Budget } from "./words.ts";

/** Units `a` to `aEnd` of the old text, and `b` to `bEnd` of the new. The ends are excluded. */
export interface Span {
  a: number;
  aEnd: number;
  b: number;
  bEnd: number;
  /** Though it may be in order with the others. */
  isMoved?: boolean;
}

const MIN_LIKENESS = 0.4;
/** How many units on each side count as a unit's siblings. */
const SIBLINGS = 8;
/** A unit that is made of this much of its neighbour's words was split from it, or is joined to it. */
const MIN_CROSSING = 0.4;
const MOST_JOINED_UNITS = 400;
/** How many words at a line's edge are looked at. The very last may be edited, or be a common one. */
const SEAM = 2;

/** From 0 to 1, and 0 for units that share too few words for one to be an edit of the other. */
export function likeness(old: Unit, now: Unit): number {
  const [a, b] = [old.terms, now.terms];
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  const dice = shared && (2 * shared) / (a.size + b.size);
  return dice >= MIN_LIKENESS || shared === Math.min(a.size, b.size) ? dice : 0;
}

/** Pairs the units that share the most words, in order. It costs the product of the two lengths. */
function alikeInOrder(before: Unit[], after: Unit[]): [number, number][] {
  const width = after.length + 1;
  const scores = new Float64Array((before.length + 1) * width);
  /** The best total for the first `i` units before and the first `j` after. */
  const best = (i: number, j: number) => scores[i * width + j] ?? 0;
  before.forEach((old, i) => {
    after.forEach((now, j) => {
      scores[(i + 1) * width + j + 1] = Math.max(best(i, j + 1), best(i + 1, j), best(i, j) + likeness(old, now));
    });
  });
  const pairs: [number, number][] = [];
  for (let i = before.length, j = after.length; i > 0 && j > 0; ) {
    if (best(i, j) === best(i - 1, j)) i--;
    else if (best(i, j) === best(i, j - 1)) j--;
    else pairs.push([--i, --j]);
  }
  return pairs.reverse();
}

/** The indexes of the units near one in its section or its block of code; for a heading, of the other headings. */
function* siblingsOf(units: Unit[], index: number): Generator<number> {
  const isHeading = units[index]?.starts === "heading";
  const { starts, indent = 0 } = units[index] ?? {};
  const isOutside = (unit?: Unit) => starts === "line" && unit?.starts !== "inline" && (unit?.indent ?? 0) < indent;
  for (const step of [-1, 1]) {
    const reach = isHeading ? SIBLINGS ** 2 : SIBLINGS;
    for (let at = index + step; units[at] && Math.abs(at - index) <= reach; at += step) {
      if (isOutside(units[at])) break;
      if ((units[at]?.starts === "heading") === isHeading) yield at;
      else if (!isHeading) break;
    }
  }
}

const linesIn = (units: Unit[]) => 1 + units.slice(1).filter(({ starts }) => starts !== "inline").length;
const isOneBlock = (units: Unit[]) => units.slice(1).every(continues);
/** Whether one of two units starts a block, and the other not even a line. */
const differsInBreak = (...units: (Unit | undefined)[]) =>
  units.some((unit) => unit?.starts === "inline") && units.some((unit) => !(unit && continues(unit)));

/** Decides, where new units have taken the place of old ones, which are edits of them and which are other things. */
export class Edits {
  readonly #before: Unit[];
  readonly #after: Unit[];
  readonly #isKept: { before(index: number): boolean; after(index: number): boolean };
  readonly #budget: Budget;

  constructor(
    before: Unit[],
    after: Unit[],
    isKept: Record<"before" | "after", (index: number) => boolean>,
    budget: Budget,
  ) {
    [this.#before, this.#after, this.#isKept, this.#budget] = [before, after, isKept, budget];
  }

  /** Adds to `found` the parts of a span whose two sides are the same thing, edited. */
  *find(span: Span, found: Span[]): Work {
    const joined: (Span & { isJoined?: true })[] = [];
    let above: Span | undefined;
    for (const piece of this.#cut(span)) {
      const last = joined.at(-1);
      const hasRoom = last && last.aEnd - last.a + last.bEnd - last.b < MOST_JOINED_UNITS;
      if (above && hasRoom && this.#wordsCross(above, piece))
        Object.assign(last, { aEnd: piece.aEnd, bEnd: piece.bEnd, isJoined: true });
      else joined.push({ ...piece });
      above = piece;
      yield;
    }
    for (const piece of joined) {
      if (piece.isJoined || this.#isEdit(piece)) found.push(piece);
      yield;
    }
  }

  #sides({ a, aEnd, b, bEnd }: Span): [Unit[], Unit[]] {
    return [this.#before.slice(a, aEnd), this.#after.slice(b, bEnd)];
  }

  /** Into pairs of like units and the stretches between them. A stretch with equal sides is paired in order. */
  #cut(span: Span): Span[] {
    const [before, after] = this.#sides(span);
    const work = before.length * after.length;
    const isAffordable = work <= this.#budget.work / 64;
    if (isAffordable) this.#budget.work -= 4 * work;
    const pieces: Span[] = [];
    let { a, b } = span;
    const cutAt = (aEnd: number, bEnd: number) => {
      if (aEnd - a === bEnd - b) while (a < aEnd) pieces.push({ a, aEnd: ++a, b, bEnd: ++b });
      else pieces.push({ a, aEnd, b, bEnd });
      [a, b] = [aEnd, bEnd];
    };
    for (const [i, j] of isAffordable && work > 1 ? alikeInOrder(before, after) : []) {
      cutAt(span.a + i, span.b + j);
      cutAt(a + 1, b + 1);
    }
    cutAt(span.aEnd, span.bEnd);
    return pieces;
  }

  /** Whether words have moved between two neighbours, as when a paragraph is split or wrapped anew. */
  #wordsCross(above: Span, below: Span): boolean {
    const isItem = (unit?: Unit) => unit?.starts === "item" || unit?.starts === "heading";
    const both = this.#sides({ ...above, aEnd: below.aEnd, bEnd: below.bEnd });
    if (both.every((side) => side.slice(1).some(isItem))) return false;
    if (both.some((side) => side.length === 0)) return false;
    const [upper, lower] = [above, below].map((span) => {
      const [old = [], now = []] = this.#sides(span).map((side) => side.flatMap(({ text }) => termsIn(text)));
      const gains = new Map<string, number>();
      for (const term of old) gains.set(term, (gains.get(term) ?? 0) - 1);
      for (const term of now) gains.set(term, (gains.get(term) ?? 0) + 1);
      const isPair = span.aEnd - span.a === span.bEnd - span.b;
      return { old, now, gains, unpaired: isPair ? 0 : Math.max(old.length, now.length) };
    });
    if (!upper || !lower) return false;
    const passes = (terms: string[], from: typeof upper, to: typeof upper) =>
      terms.some((term) => (from.gains.get(term) ?? 0) < 0 && (to.gains.get(term) ?? 0) > 0);
    // Two lines that trade words anywhere but at their seam were only edited in opposite ways, as lines of code often are.
    const isAtSeam =
      [upper.old.slice(-SEAM), lower.now.slice(0, SEAM)].every((terms) => passes(terms, upper, lower)) ||
      [upper.now.slice(-SEAM), lower.old.slice(0, SEAM)].every((terms) => passes(terms, lower, upper));
    if (!upper.unpaired && !lower.unpaired) return isAtSeam;
    let crossing = 0;
    for (const [term, gain] of upper.gains) {
      const other = lower.gains.get(term) ?? 0;
      if (gain * other < 0) crossing += Math.min(Math.abs(gain), Math.abs(other));
    }
    return crossing >= MIN_CROSSING * (upper.unpaired || lower.unpaired);
  }

  #isEdit(span: Span): boolean {
    const [before, after] = this.#sides(span);
    const [old, now] = [before[0], after[0]];
    if (!old || !now || this.#changesLine(span)) return false;
    if (before.length + after.length === 2 && likeness(old, now) > 0) return this.#isToldApart(span, old, now);
    // A block that went, and words that were added to the one beside it.
    if (differsInBreak(old, now) || differsInBreak(this.#before[span.aEnd], this.#after[span.bEnd])) return false;
    // With no words in common, only prose counts as rewritten. In a list or a table it is another item.
    const isListed = [...siblingsOf(this.#before, span.a)].some((at) => this.#before[at]?.starts === "item");
    if (isListed && before.some(({ starts }) => starts === "item")) return false;
    // More lines than there were may hold one that was added beside it.
    const [was, is] = [linesIn(before), linesIn(after)];
    return is <= was || (was > 1 && isOneBlock(before) && isOneBlock(after));
  }

  /** Whether one side ends the line above and the other starts the line below, so that they were never in one place. */
  #changesLine({ a, aEnd, b, bEnd }: Span): boolean {
    const linesJoined = (units: Unit[], from: number, to: number) =>
      [from, to].map((at) => Number(units[at]?.starts === "inline")).join("");
    const joined = [linesJoined(this.#before, a, aEnd), linesJoined(this.#after, b, bEnd)];
    return joined.includes("10") && joined.includes("01");
  }

  /** Likeness is not identity (P9): the words that stayed must fit this unit, and none of its siblings. */
  #isToldApart({ a, b }: Span, old: Unit, now: Unit): boolean {
    const score = likeness(old, now);
    const stayed = [...old.terms].filter((term) => now.terms.has(term));
    const keptAll = stayed.length === old.terms.size;
    for (const at of siblingsOf(this.#before, a)) {
      const rival = this.#before[at] as Unit;
      const fits = this.#isKept.before(at)
        ? !keptAll && rival.key !== old.key && stayed.every((term) => rival.terms.has(term))
        : likeness(rival, now) >= score && !this.#editsAlike(at, b + at - a, old, now);
      if (fits) return false;
    }
    return [...siblingsOf(this.#after, b)].every(
      (at) =>
        this.#isKept.after(at) ||
        likeness(old, this.#after[at] as Unit) < score ||
        this.#editsAlike(a + at - b, at, old, now),
    );
  }

  /** Twins that were all edited in the same way, as by a search and replace, keep their order. */
  #editsAlike(a: number, b: number, old: Unit, now: Unit): boolean {
    return this.#before[a]?.key === old.key && this.#after[b]?.key === now.key;
  }
}
