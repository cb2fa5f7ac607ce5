import { Recent } from "../recent.ts";
import {
  firstWhere,
  holds,
  inked,
  LONG_LINE,
  lineEnd,
  lineStart,
  meets,
  occurrences,
  type Range,
  withLineFeeds,
} from "../text.ts";
import { diffText } from "./diff.ts";
import { composeAll, hunksAt, hunksTouching, mapRange } from "./map.ts";
import { beforeMovedClause } from "./moved-words.ts";
import { isOneBlock } from "./nesting.ts";
import { applyChange, type Hunk, hunkEnd, invertChange, rangeOf, type TextChange } from "./text.ts";
import { hasWords, unitsOf } from "./units.ts";

const LONGEST_SPACE = 64;

/** Whether it only removes, across one edge of the range, or only inserts, close inside one. */
function maySlide({ from, to }: Range, hunk: Hunk): boolean {
  if (hunk.joins || hunk.move !== undefined || (hunk.remove && hunk.insert)) return false;
  if (hunk.insert) return Math.min(hunk.at - from, to - hunk.at) < hunk.insert.length;
  return hunk.at < from ? hunkEnd(hunk) < to : hunk.at > from && hunkEnd(hunk) > to;
}

/**
 * Where text repeats, a diff may put an insertion or a deletion in several places: from "the red, the blue" it may take
 * "red, the ". If one of those places leaves the range whole, or takes all of it, that is the one that is meant.
 */
function slidToEdge(text: string, { from, to }: Range, hunk: Hunk, room: Range): Hunk {
  const side = hunk.remove ? "remove" : "insert";
  const size = hunk.remove.length;
  const takesAll = (at: number) => at <= from && to <= at + size;
  const slid = (at: number): Hunk | undefined => {
    if (at < room.from || at + size > Math.min(room.to, text.length)) return undefined;
    const passed = at < hunk.at ? text.slice(at, hunk.at) : text.slice(hunkEnd(hunk), at + size);
    const both = at < hunk.at ? passed + hunk[side] : hunk[side] + passed;
    if (!(at < hunk.at ? both.endsWith(passed) : both.startsWith(passed))) return undefined;
    return { ...hunk, at, [side]: at < hunk.at ? both.slice(0, hunk[side].length) : both.slice(passed.length) };
  };
  const places = [...[from, to - size].filter(takesAll), from - size, to];
  return places.reduce<Hunk | undefined>((found, at) => found ?? slid(at), undefined) ?? hunk;
}

/** Steps with the same patch may share one change, though their texts differ. */
const outcomes = new WeakMap<TextChange, { before: string; after: string; arrivals: Map<number | undefined, Hunk> }>();

/** The text that a change leaves, and where each move lands in it. An undo asks for these once for each of its hunks. */
function outcomeOf(before: string, change: TextChange) {
  const known = outcomes.get(change);
  // Two strings that are the same object compare at once, however long they are.
  if (known?.before === before) return Object.assign(known, { before });
  const outcome = {
    before,
    after: applyChange(before, change),
    arrivals: new Map(
      invertChange(change).flatMap((hunk) => (hunk.move !== undefined && hunk.remove ? [[hunk.move, hunk]] : [])),
    ),
  };
  outcomes.set(change, outcome);
  return outcome;
}

/** Where the parts of a range are that a change has moved, or undefined if other text has moved in among them. */
function withMoves(before: string, range: Range, change: TextChange, stayed: Range | undefined): Range | undefined {
  const { after, arrivals } = outcomeOf(before, change);
  const parts = new Map<Hunk, Range>();
  for (const hunk of hunksTouching(change, range)) {
    const arrival = hunk.remove && meets(rangeOf(hunk), range) && arrivals.get(hunk.move);
    if (!arrival) continue;
    const own = { from: Math.max(0, range.from - hunk.at), to: Math.min(range.to, hunkEnd(hunk)) - hunk.at };
    const there = followRange(own, diffText(hunk.remove, arrival.remove), () => hunk.remove);
    if (there) parts.set(arrival, { from: arrival.at + there.from, to: arrival.at + there.to });
  }
  const all = [...parts.values(), ...(stayed ? [stayed] : [])];
  if (all.length === 0) return undefined;
  const hull = all.reduce((x, y) => ({ from: Math.min(x.from, y.from), to: Math.max(x.to, y.to) }));
  // All that the new range holds must be its own: a part that moved, or what stayed, less any stranger that moved there.
  for (const arrival of stayed ? arrivals.values() : []) {
    const [there, part] = [rangeOf(arrival), parts.get(arrival)];
    if (stayed && holds(stayed, there) && !(part && holds(part, inked(after, there) ?? there))) return undefined;
  }
  let done = hull.from;
  for (const { from, to } of all.sort((x, y) => x.from - y.from)) {
    if (from > done && after.slice(done, from).trim() !== "") return undefined;
    done = Math.max(done, to);
  }
  return hull;
}

/** Whether all that these hunks do is done inside the range, both ends of each move too. */
function isAllWithin(range: Range, hunks: TextChange): boolean {
  const isInside = (hunk: Hunk) =>
    hunk.joins && hunk.joins !== "both"
      ? holds(range, rangeOf(hunk))
      : hunk.at > range.from && hunkEnd(hunk) < range.to;
  const moves = hunks.flatMap(({ move }) => move ?? []);
  return hunks.every(isInside) && moves.length === 2 * new Set(moves).size;
}

/**
 * Where a passage is after a change, or undefined when it is gone or has been scattered (P9). It follows a move, and
 * takes in edits inside it and nothing else. The text before the change is asked for only if the change touches it.
 */
export function followRange(range: Range, change: TextChange, textBefore: () => string): Range | undefined {
  const near = hunksAt(change, range);
  if (near.from >= near.to) return mapRange(range, change);
  const touches = (hunk: Hunk) => hunk.at < range.to && hunkEnd(hunk) > range.from;
  const own = change.slice(near.from, near.to);
  const last = own.findLast(touches);
  const shorter = last ? beforeMovedClause(range, last, change, textBefore) : range;
  if (shorter !== range) return followRange(shorter, change, textBefore);
  const slid = own.map((hunk, nth) => {
    if (!touches(hunk) || !maySlide(range, hunk)) return hunk;
    const [above, below] = [change[near.from + nth - 1], change[near.from + nth + 1]];
    return slidToEdge(textBefore(), range, hunk, { from: above ? hunkEnd(above) : 0, to: below?.at ?? Infinity });
  });
  const isAsGiven = slid.every((hunk, nth) => hunk === own[nth]);
  const placed = isAsGiven ? change : change.slice(0, near.from).concat(slid, change.slice(near.to));
  const mapped = mapRange(range, placed);
  const isMoved = slid.some((hunk) => hunk.move !== undefined && touches(hunk)) && !isAllWithin(range, slid);
  const mayBeBlank =
    mapped && mapped.to - mapped.from < LONGEST_SPACE && slid.some((hunk) => hunk.remove && touches(hunk));
  if (!isMoved && !mayBeBlank) return mapped;
  const { after } = outcomeOf(textBefore(), placed);
  const ink = inked(after, mapped);
  if (isMoved) {
    const found = withMoves(textBefore(), range, placed, ink);
    // A function whose lines have gone to a new one beside it is not both of them.
    return found && (!isOneBlock(textBefore(), range) || isOneBlock(after, found)) ? found : undefined;
  }
  // A last clause that goes leaves its full stop or its bracket to the one before it.
  const cut = slid.find((hunk) => hunk.at < range.from && touches(hunk));
  const isOnlyMarks =
    cut && ink && hasWords(cut.remove.slice(range.from - cut.at)) && !hasWords(after.slice(ink.from, ink.to));
  return isOnlyMarks ? undefined : ink && mapped;
}

/** One line may hold all of a text, and thousands of edits. */
const longCuts = new Recent<{ lines?: Range; units: Range[] }>(3);

/** All the lines or sentences of the lines that a range touches. */
export function unitsOfLines(text: string, range: Range): readonly Range[] {
  const lines = { from: lineStart(text, range.from), to: lineEnd(text, range.to) };
  const cut = () =>
    unitsOf(text.slice(lines.from, lines.to)).map(({ from, to }) => ({ from: lines.from + from, to: lines.from + to }));
  if (lines.to - lines.from <= LONG_LINE) return cut();
  const last = longCuts.get(text, () => ({ units: [] }));
  if (last.lines?.from !== lines.from || last.lines.to !== lines.to) Object.assign(last, { lines, units: cut() });
  return last.units;
}

/** The lines or sentences that a range lies in. */
export function unitsAround(text: string, { from, to }: Range): Range {
  const units = unitsOfLines(text, { from, to });
  const own = units.slice(
    firstWhere(units.length, (index) => (units[index]?.to ?? 0) > from),
    firstWhere(units.length, (index) => (units[index]?.from ?? 0) >= to),
  );
  return { from: own[0]?.from ?? from, to: own.at(-1)?.to ?? to };
}

const wordsAt = (text: string, { from, to }: Range) => text.slice(from, to).replace(/\s+/g, " ");

/** How many steps after a passage was lost it is looked for, besides at the end. */
const STEPS_TO_RETURN = 3;

/** A text and the changes that followed it, through which ranges are followed one change at a time. */
export class Trail {
  readonly changes: readonly TextChange[];
  readonly #texts: Map<number, string>;
  readonly #counts = new Map<string, number>();
  readonly #diffs = new Map<string, TextChange>();

  constructor(text: string, changes: readonly TextChange[]) {
    this.changes = changes;
    this.#texts = new Map([[0, text]]);
  }

  /** The text after this many changes. */
  textAt(step: number): string {
    const known = this.#texts.get(step);
    if (known !== undefined) return known;
    const from = Math.max(...[...this.#texts.keys()].filter((each) => each <= step));
    const text = applyChange(this.#texts.get(from) ?? "", composeAll(this.changes.slice(from, step)));
    // Each may be as large as the document, so only the first and the latest few are kept.
    if (this.#texts.size > 2 * STEPS_TO_RETURN) this.#texts.delete([...this.#texts.keys()][1] ?? 0);
    this.#texts.set(step, text);
    return text;
  }

  /** Where a range of the text after `start` changes is at the end, or the index of the change that took it. */
  follow(range: Range, start = 0): (Range & { returned: boolean }) | { lostAt: number } {
    let [followed, returned] = [range, false];
    for (let step = start; step < this.changes.length; step++) {
      const mapped = followRange(followed, this.changes[step] ?? [], () => this.textAt(step));
      const next = mapped ? { range: mapped, step } : this.#foundAgain(followed, step);
      if (!next) return { lostAt: step };
      returned ||= !mapped;
      ({ range: followed, step } = next);
    }
    return { ...followed, returned };
  }

  /** Whether no change takes a range of the first text. That is quick to tell, and whether one has come back is not. */
  lasts(range: Range): boolean {
    let followed: Range | undefined = range;
    for (let step = 0; followed && step < this.changes.length; step++)
      followed = followRange(followed, this.changes[step] ?? [], () => this.textAt(step));
    return followed !== undefined;
  }

  /** How often the text after this many changes has these words. Each of thousands of twins may ask. */
  #count(words: string, step: number): number {
    const key = `${step} ${words}`;
    const count = this.#counts.get(key) ?? occurrences(withLineFeeds(this.textAt(step)), words);
    this.#counts.set(key, count);
    return count;
  }

  /**
   * Text that is cut and pasted, or deleted and brought back, is still itself, and so is a file's text that an editor
   * empties before it writes it. Looks for the very same words soon after the step that took them, and at the end.
   */
  #foundAgain(range: Range, lostAt: number): { range: Range; step: number } | undefined {
    const then = this.textAt(lostAt);
    const units = unitsAround(then, range);
    // If its whole line or sentence went, that must be back too: the same word in a look-alike is another word.
    const wanted = followRange(units, this.changes[lostAt] ?? [], () => then) ? [range] : [units, range];
    const last = this.changes.length - 1;
    const words = withLineFeeds(then.slice(range.from, range.to));
    const twins = this.#count(words, lostAt);
    const soon = Array.from({ length: STEPS_TO_RETURN }, (_, later) => Math.min(last, lostAt + later));
    for (const step of new Set([...soon, last])) {
      // With fewer of them than before, a match would be the deleted passage's twin.
      if (this.#count(words, step + 1) < twins) continue;
      const later = this.textAt(step + 1);
      const diff = this.#diffs.get(`${lostAt} ${step}`) ?? diffText(then, later);
      this.#diffs.set(`${lostAt} ${step}`, diff);
      const found = wanted.map((each) => {
        const there = followRange(each, diff, () => then);
        return there && wordsAt(later, there) === wordsAt(then, each) ? there : undefined;
      });
      const own = found.at(-1);
      if (own && found.every(Boolean)) return { range: own, step };
    }
    return undefined;
  }
}
