import { firstWhere } from "../text.ts";
import type { Work } from "../work.ts";
import { Edits, likeness, type Span } from "./edits.ts";
import { findingMovesBetweenBlocks, NONE, nameOf, pairingInBlocks, parentsOf, SEVERAL } from "./nesting.ts";
import { hasWords, ownersOf, UNITS_TO_A_PAUSE, type Unit } from "./units.ts";
import type { Budget } from "./words.ts";

/** The most of the spans, given in order of the old text, that are also in order in the new. In n log n. */
export function inOrder<T extends { b: number }>(spans: T[]): T[] {
  if (spans.every((span, index) => index === 0 || (spans[index - 1] as T).b < span.b)) return spans;
  interface Chain {
    span: T;
    previous: Chain | undefined;
  }
  /** For each length, the rising chain that ends lowest. */
  const chains: Chain[] = [];
  for (const span of spans) {
    const length = firstWhere(chains.length, (index) => (chains[index] as Chain).span.b >= span.b);
    chains[length] = { span, previous: length > 0 ? chains[length - 1] : undefined };
  }
  const kept: T[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.previous) kept.push(chain.span);
  return kept.reverse();
}

const indexes = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

/** One of the two texts. */
class Side {
  readonly units: Unit[];
  /** For each unit, the index of the one that it is in the other text. */
  readonly partners: Int32Array;
  /** For each unit, the nearest heading at or above it that has no twin. */
  readonly sections: number[];
  readonly parents: Int32Array;
  readonly owners: number[];
  #byKey?: Map<string, Unit[]>;

  constructor(units: Unit[]) {
    this.units = units;
    this.parents = parentsOf(units);
    // Code has no blank line before each block, so a line that seems to go on with a paragraph may be in a block of it.
    this.owners = ownersOf(units).map((owner, index) => Math.max(owner, this.parents[index] ?? NONE));
    this.partners = new Int32Array(units.length).fill(NONE);
    const headings = Map.groupBy(
      units.filter(({ starts }) => starts === "heading"),
      ({ key }) => key,
    );
    let section = NONE;
    this.sections = units.map((unit, index) => {
      if (unit.starts === "heading" && headings.get(unit.key)?.length === 1) section = index;
      return section;
    });
  }

  key = (index: number): string => this.units[index]?.key ?? "";
  isInNewSection = (index: number, since: number): boolean => (this.sections[index] ?? NONE) >= since;
  hasTwin(index: number): boolean {
    this.#byKey ??= Map.groupBy(this.units, ({ key }) => key);
    return this.#byKey.get(this.key(index))?.length !== 1;
  }

  isPaired = (index: number): boolean => this.partners[index] !== NONE;

  *forEachUnit(visit: (index: number) => void): Work {
    for (let from = 0; from < this.units.length; from += UNITS_TO_A_PAUSE) {
      if (from > 0) yield;
      const to = Math.min(this.units.length, from + UNITS_TO_A_PAUSE);
      for (let index = from; index < to; index++) visit(index);
    }
  }

  forEachUnpaired(visit: (index: number) => void): Work {
    return this.forEachUnit((index) => this.partners[index] === NONE && visit(index));
  }

  /** The nearest paired unit above this one. */
  pairedAbove(index: number): number {
    let above = index - 1;
    while (above > NONE && !this.isPaired(above)) above--;
    return above;
  }

  /** Where the unpaired units that start here end. With `inSection`, the next section ends them too. */
  gapEnd(start: number, inSection = false): number {
    let end = start;
    while (!this.isPaired(end) && !(inSection && this.sections[end] === end)) end++;
    return end;
  }
}

/**
 * Which unit of one text became which of the next. It pairs only what it can prove, since a wrong pair makes a link or an
 * undo act on another item (P9). What it leaves unpaired was deleted, or is new.
 */
class Alignment {
  readonly #old: Side;
  readonly #now: Side;

  constructor(old: Side, now: Side) {
    [this.#old, this.#now] = [old, now];
  }

  *spans(budget: Budget): Work<Span[]> {
    const [old, now] = [this.#old, this.#now];
    // A unit that each text has once is itself, wherever it is.
    yield* this.#pairUnique((side, index) => side.units[index]?.text);
    yield* this.#pairUnique((side, index) => side.key(index));
    // A twin is told from the others by its place: in the same block, under the same heading, or between the same neighbours.
    yield* pairingInBlocks(old, now, (a, b) => this.#pair(a, b));
    yield* this.#pairUnique((side, index) => {
      const section = side.sections[index] ?? NONE;
      const name = side === now || section === NONE ? section : old.isPaired(section) ? old.partners[section] : "gone";
      return `${name} ${side.key(index)}`;
    });
    const proven = old.partners.slice();
    for (const gap of yield* this.#gaps()) yield this.#pairBetweenNeighbours(gap);
    yield* this.#pairBelowMoved();

    const edits = new Edits(old.units, now.units, { before: old.isPaired, after: now.isPaired }, budget);
    const edited: Span[] = [];
    for (const gap of yield* this.#gaps()) yield* edits.find(gap, edited);
    const editOf = new Map(edited.map(({ a, b }) => [a, b]));
    // What was paired by its place alone must still be in its section, if it has a twin or its heading was replaced.
    const isInItsSection = ({ a, b }: Span) => {
      if (proven[a] !== NONE) return true;
      const [was = NONE, is = NONE] = [old.sections[a], now.sections[b]];
      if (was === a || (editOf.get(was) ?? old.partners[was] ?? NONE) === is) return true;
      return !hasWords(old.key(a)) || (!old.hasTwin(a) && (old.isPaired(was) || now.isPaired(is)));
    };
    const standing = edited.filter(isInItsSection).sort((x, y) => x.a - y.a);
    const isDoubtful = this.#doubting(standing);
    const kept: Span[] = [];
    let next = 0;
    yield* old.forEachUnit((a) => {
      const b = old.partners[a] as number;
      const same = b === NONE ? undefined : { a, aEnd: a + 1, b, bEnd: b + 1 };
      if (same && isInItsSection(same) && !isDoubtful(same)) kept.push(same);
      while (standing[next]?.a === a) kept.push(standing[next++] as Span);
    });
    return yield* findingMovesBetweenBlocks(old, now, kept);
  }

  /**
   * "Status: open" under another heading may have moved there, or be that heading's own line. Gives a test for pairs that
   * have changed owners where edits in place, or one more copy of a template, would leave the same text.
   */
  #doubting(edited: Span[]): (same: Span) => boolean {
    const [old, now] = [this.#old, this.#now];
    const [forth, back] = [old.partners.slice(), now.partners.slice()];
    for (const { a, b } of edited) [forth[a], back[b]] = [b, a];
    /** 2 if a look-alike with no other origin has the unit's place under its owner, 1 if one from elsewhere has it. */
    const doubt = (side: Side, other: Side, partners: Int32Array, index: number) => {
      const owner = side.owners[index] ?? NONE;
      const there = partners[owner] ?? NONE;
      if (there === NONE) return 0;
      const rival = there + index - owner;
      if (other.owners[rival] !== there || !likeness(side.units[index] as Unit, other.units[rival] as Unit)) return 0;
      return other.isPaired(rival) ? Number(side.owners[other.partners[rival] ?? NONE] !== owner) : 2;
    };
    const replacedInPlace = new Map<string, boolean>();
    const isDoubtful = ({ a, b }: Span) => {
      const was = old.owners[a] ?? NONE;
      const is = now.owners[b] ?? NONE;
      if (was === NONE || is === NONE || forth[was] === is) return false;
      // The comment above a function is no owner of it.
      if (nameOf(old, a) && (forth[old.parents[a] ?? NONE] ?? NONE) === now.parents[b]) return false;
      const strangers = Number(forth[was] === NONE) + Number(back[is] === NONE);
      if (strangers < 2) return strangers + doubt(old, now, forth, a) + doubt(now, old, back, b) >= 2;
      const owners = `${was} ${is}`;
      if (!replacedInPlace.has(owners))
        replacedInPlace.set(owners, (old.partners[old.pairedAbove(was)] ?? NONE) === now.pairedAbove(is));
      return a - was === b - is && !replacedInPlace.get(owners);
    };
    // A twin that was known by its block is no surer than that is. The pairs are asked about in order.
    const found = new Set<number>();
    return (span) => {
      const parent = old.parents[span.a] ?? NONE;
      const isInDoubtful = found.has(parent) && forth[parent] === now.parents[span.b];
      if ((isInDoubtful && (old.hasTwin(span.a) || now.hasTwin(span.b))) || isDoubtful(span)) found.add(span.a);
      return found.has(span.a);
    };
  }

  #pair(a: number, b: number): void {
    this.#old.partners[a] = b;
    this.#now.partners[b] = a;
  }

  *#pairUnique(nameOf: (side: Side, index: number) => string | undefined): Work {
    const [old, now] = [this.#old, this.#now];
    if (!old.partners.includes(NONE) || !now.partners.includes(NONE)) return;
    const firsts = new Map<string | undefined, number>();
    /** For the first old unit of each name: the new one that has it too, unless either has a twin. */
    const matches = new Int32Array(old.units.length).fill(NONE);
    yield* old.forEachUnpaired((a) => {
      const name = nameOf(old, a);
      const first = firsts.get(name);
      if (first === undefined) firsts.set(name, a);
      else matches[first] = SEVERAL;
    });
    yield* now.forEachUnpaired((b) => {
      const a = firsts.get(nameOf(now, b));
      if (a !== undefined) matches[a] = matches[a] === NONE ? b : SEVERAL;
    });
    yield* old.forEachUnpaired((a) => {
      const b = matches[a] as number;
      if (b > NONE && hasWords((old.units[a] as Unit).text)) this.#pair(a, b);
    });
  }

  /** The start of the two texts, and then each unit that is paired by now, with its partner. */
  *#forEachPair(visit: (a: number, b: number) => void): Work {
    visit(NONE, NONE);
    yield* this.#old.forEachUnit((a) => {
      const b = this.#old.partners[a] as number;
      if (b !== NONE) visit(a, b);
    });
  }

  /** The unpaired units of both texts that lie between the same two neighbours. */
  *#gaps(): Work<Span[]> {
    const [old, now] = [this.#old, this.#now];
    const gaps: Span[] = [];
    yield* this.#forEachPair((a, b) => {
      const aEnd = old.gapEnd(a + 1);
      const bEnd = now.gapEnd(b + 1);
      const isClosed = bEnd === (old.partners[aEnd] ?? now.units.length);
      if (isClosed && aEnd > a + 1 && bEnd > b + 1) gaps.push({ a: a + 1, aEnd, b: b + 1, bEnd });
    });
    return gaps;
  }

  #pairBetweenNeighbours({ a, aEnd, b, bEnd }: Span): void {
    const [old, now] = [this.#old, this.#now];
    const shorter = Math.min(aEnd - a, bEnd - b);
    // A twin under a heading that has come or gone is not the one that was above it.
    const same = (i: number, j: number) =>
      old.key(i) === now.key(j) && (!hasWords(old.key(i)) || old.isInNewSection(i, a) === now.isInNewSection(j, b));
    let [first, last] = [0, 0];
    while (first < shorter && same(a + first, b + first)) first++;
    while (last < shorter && same(aEnd - 1 - last, bEnd - 1 - last)) last++;
    const removed = aEnd - a - (bEnd - b);
    if (first + last < shorter) {
      // Something was replaced, so a twin below it is itself only if none of its sort has come or gone.
      const worded = indexes(0, last).findIndex((back) => hasWords(old.key(aEnd - 1 - back)));
      last = worded < 0 ? last : worded;
      this.#pairEqualCounts({ a: a + first, aEnd: aEnd - last, b: b + first, bEnd: bEnd - last }, same);
    } else if (removed > 0 && first + last - shorter >= removed && hasWords(old.key(a + shorter - last))) {
      // One of several twins in a row was deleted, and nothing says which.
      [first, last] = [shorter - last, shorter - first];
    } else {
      // A block was only added or removed. If its edges repeat, it starts where blocks usually do.
      const [longer, start, size] = removed > 0 ? [old, a, removed] : [now, b, -removed];
      const startScore = (at: number) => STARTS[longer.units[start + at]?.starts ?? "paragraph"];
      const score = (at: number) => startScore(at) + startScore(at + size);
      first = indexes(shorter - last, first + 1).reduce((best, at) => (score(at) >= score(best) ? at : best));
      last = shorter - first;
    }
    for (let index = 0; index < first; index++) this.#pair(a + index, b + index);
    for (let back = 1; back <= last; back++) this.#pair(aEnd - back, bEnd - back);
  }

  #pairEqualCounts({ a, aEnd, b, bEnd }: Span, same: (a: number, b: number) => boolean): void {
    const later = Map.groupBy(indexes(b, bEnd), this.#now.key);
    const pairs = [...Map.groupBy(indexes(a, aEnd), this.#old.key)].flatMap(([key, own]) => {
      const others = later.get(key);
      return others?.length === own.length ? own.map((a, nth) => ({ a, b: others[nth] ?? NONE })) : [];
    });
    for (const { a, b } of inOrder(pairs.sort((x, y) => x.a - y.a))) if (same(a, b)) this.#pair(a, b);
  }

  /** Twins that follow a unit in its section, all unchanged, have moved with it. */
  *#pairBelowMoved(): Work {
    const [old, now] = [this.#old, this.#now];
    const aboveGaps: [a: number, b: number][] = [];
    yield* this.#forEachPair((a, b) => old.isPaired(a + 1) || aboveGaps.push([a, b]));
    for (const [a, b] of aboveGaps) {
      const size = old.gapEnd(a + 1, true) - a - 1;
      if (size === 0 || size !== now.gapEnd(b + 1, true) - b - 1) continue;
      const isSameSection = (old.partners[old.sections[a] ?? NONE] ?? NONE) === (now.sections[b] ?? NONE);
      const below = indexes(1, size + 1);
      if (isSameSection && below.every((step) => old.key(a + step) === now.key(b + step)))
        for (const step of below) this.#pair(a + step, b + step);
    }
  }
}

const STARTS: Record<Unit["starts"], number> = { heading: 4, paragraph: 2, item: 1, line: 1, inline: 0 };

/** The spans whose two sides are the same thing, unchanged or edited, in the order of the old text. */
export function* align(before: Unit[], after: Unit[], budget: Budget): Work<Span[]> {
  const isLong = before.length + after.length > UNITS_TO_A_PAUSE;
  const old = new Side(before);
  if (isLong) yield;
  const now = new Side(after);
  if (isLong) yield;
  const spans = yield* new Alignment(old, now).spans(budget);
  if (isLong) yield;
  return spans;
}
