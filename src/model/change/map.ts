import { firstWhere, meets, type Range } from "../text.ts";
import type { Work } from "../work.ts";
import {
  applyChange,
  growth,
  type Hunk,
  hunkEnd,
  invertChange,
  shiftChange,
  type TextChange,
  totalGrowth,
} from "./text.ts";
import { Budget, commonPrefix, diffWords, trimHunk } from "./words.ts";

/** For each hunk of a long change, how far those before it move the text. Hundreds of anchors may pass through one. */
const shifts = new WeakMap<TextChange, number[]>();
const FEW_HUNKS = 32;

function shiftBefore(change: TextChange, index: number): number {
  const known = change.length > FEW_HUNKS ? shifts.get(change) : undefined;
  if (known) return known[index] as number;
  let shift = 0;
  if (change.length <= FEW_HUNKS) {
    for (let each = 0; each < index; each++) shift += growth(change[each] as Hunk);
    return shift;
  }
  const all = [0];
  for (const hunk of change) {
    shift += growth(hunk);
    all.push(shift);
  }
  shifts.set(change, all);
  return all[index] as number;
}

/** The hunks that reach into a range or up to it, as indexes with the end excluded. */
export const hunksAt = (change: TextChange, { from, to }: Range): Range => ({
  from: firstWhere(change.length, (index) => hunkEnd(change[index] as Hunk) >= from),
  to: firstWhere(change.length, (index) => (change[index] as Hunk).at > to),
});

export function hunksTouching(change: TextChange, range: Range): TextChange {
  const { from, to } = hunksAt(change, range);
  return change.slice(from, to);
}

/** Where an offset is after a change. One inside replaced text goes to the start of what replaced it. */
export function mapOffset(offset: number, change: TextChange): number {
  const index = firstWhere(
    change.length,
    (each) => (change[each] as Hunk).at >= offset || hunkEnd(change[each] as Hunk) > offset,
  );
  return Math.min(offset, change[index]?.at ?? offset) + shiftBefore(change, index);
}

/** Makes one hunk of a deletion and the insertion in its place. */
export function replacementsOf(change: TextChange): TextChange {
  const joined: TextChange = [];
  for (const { at, remove, insert } of change) {
    const last = joined.at(-1);
    if (!last || hunkEnd(last) < at) joined.push({ at, remove, insert });
    else Object.assign(last, { remove: last.remove + remove, insert: last.insert + insert });
  }
  return joined;
}

/** The same change, word by word around an offset, so that a caret or a conflict there stays beside the words that stay. */
export const finerAround = (offset: number, change: TextChange): TextChange =>
  replacementsOf(change).flatMap((hunk) =>
    hunk.at < offset && offset <= hunkEnd(hunk) ? diffWords(hunk, new Budget()) : hunk,
  );

/** The length of the lines that a hunk adds at one end, beyond the number that it replaces. */
function extraLines({ remove, insert }: Hunk, end: "start" | "end"): number {
  const lines = insert.split("\n");
  const kept = remove.split("\n").length;
  if (lines.length <= kept) return 0;
  return insert.length - (end === "end" ? lines.slice(0, kept) : lines.slice(-kept)).join("\n").length;
}

/**
 * Where a passage is after a change, or undefined when nothing of it is left. It takes in edits made inside it, and
 * never what was put at its edges or across them (P2).
 */
export function mapRange({ from, to }: Range, change: TextChange): Range | undefined {
  const near = hunksAt(change, { from, to });
  const shift = shiftBefore(change, near.from);
  const mapped = { from: from + shift, to: to + shift };
  /** Where what is left of it starts. What takes the place of its first lines is no part of it, as at its end. */
  let head = from;
  for (let index = near.from; index < near.to; index++) {
    const hunk = change[index] as Hunk;
    const end = hunkEnd(hunk);
    const isAhead = hunk.remove === "" && hunk.at === head && !hunk.joins;
    if (hunk.insert === "" && !hunk.joins && hunk.at <= head) head = Math.max(head, end);
    const joined =
      hunk.at >= from && end <= to && (hunk.joins === "previous" ? end > from : hunk.joins === "next" && hunk.at < to);
    if (joined) mapped.to += growth(hunk);
    else if (end <= from || isAhead) {
      mapped.from += growth(hunk);
      mapped.to += growth(hunk);
    } else if (hunk.at >= to) break;
    else if (hunk.at < from) {
      if (end >= to) return undefined;
      mapped.from += end - from + growth(hunk);
      mapped.to += growth(hunk);
    } else if (end > to) mapped.to -= to - hunk.at;
    else {
      mapped.to += growth(hunk);
      // A diff cannot tell a changed last word from a new paragraph after it, so new lines at an edge stay out.
      if (end === to && hunk.at > from) mapped.to -= extraLines(hunk, "end");
      if (hunk.at === from && end < to) mapped.from += extraLines(hunk, "start");
    }
  }
  return mapped.from < mapped.to ? mapped : undefined;
}

const changesText = ({ remove, insert }: Hunk) => remove !== insert;

function withoutJoining(hunk: Hunk): Hunk {
  if (!hunk.joins) return hunk;
  const { joins: _, ...rest } = hunk;
  return rest;
}

/** The one hunk for a stretch that both changes touch. `shift` is how far `first` has moved what comes before it. */
function blended(first: TextChange, second: TextChange, shift: number): Hunk | undefined {
  // Both lists speak of the text in between, and wherever hunks meet, their `remove`s spell that text out.
  const back = shiftChange(invertChange(first), shift);
  const hunks = [...back, ...second].sort((a, b) => a.at - b.at);
  const at = hunks[0]?.at ?? 0;
  const text = hunks.reduce((known, hunk) => known + hunk.remove.slice(at + known.length - hunk.at), "");
  const [remove, insert] = [applyChange(text, back, at), applyChange(text, second, at)];
  return remove === insert ? undefined : trimHunk({ at: at - shift, remove, insert });
}

/** One change that does `first` and then `second`. Edits that cancel out leave nothing. */
export function composeChanges(first: TextChange, second: TextChange): TextChange {
  const firstFree = first.reduce((free, { move = -1 }) => Math.max(free, move + 1), 0);
  const composed: TextChange = [];
  let [i, j, shift] = [0, 0, 0];
  const startOfFirst = () => (i < first.length ? (first[i] as Hunk).at + shift : Infinity);
  const startOfSecond = () => (j < second.length ? (second[j] as Hunk).at : Infinity);
  while (i < first.length || j < second.length) {
    const firstFrom = i;
    const secondFrom = j;
    const before = shift;
    // Takes the hunks that touch each other in the text in between.
    for (let end = Math.min(startOfFirst(), startOfSecond()); ; ) {
      if (startOfFirst() <= end) {
        end = Math.max(end, startOfFirst() + (first[i] as Hunk).insert.length);
        shift += growth(first[i++] as Hunk);
      } else if (startOfSecond() <= end) end = Math.max(end, hunkEnd(second[j++] as Hunk));
      else break;
    }
    if (i > firstFrom && j > secondFrom) {
      const hunk = blended(first.slice(firstFrom, i), second.slice(secondFrom, j), before);
      if (hunk) composed.push(hunk);
      continue;
    }
    // Hunks that only one change has stay as they are, with what they say of moves and of what is no edit.
    for (let index = firstFrom; index < i; index++) composed.push(withoutJoining(first[index] as Hunk));
    for (let index = secondFrom; index < j; index++) {
      const hunk = second[index] as Hunk;
      const moved = { ...hunk, at: hunk.at - before };
      if (hunk.move !== undefined) moved.move = firstFree + hunk.move;
      composed.push(moved);
    }
  }
  return composed.filter(changesText);
}

/** Composes by halves, so that a long history costs n log n. */
export function composeAll(changes: TextChange[]): TextChange {
  if (changes.length < 2) return changes[0] ?? [];
  const half = changes.length >> 1;
  return composeChanges(composeAll(changes.slice(0, half)), composeAll(changes.slice(half)));
}

const CHANGES_BETWEEN_PAUSES = 500;

/** As `composeAll`, for a history that may have thousands. */
export function* composing(changes: TextChange[]): Work<TextChange> {
  if (changes.length <= CHANGES_BETWEEN_PAUSES) return composeAll(changes);
  const half = changes.length >> 1;
  const [first, second] = [yield* composing(changes.slice(0, half)), yield* composing(changes.slice(half))];
  yield;
  return composeChanges(first, second);
}

const LONGEST_ROUND_TRIP = 1000;

/** Lines that were moved and moved back compose into hunks that together change nothing. This leaves those out. */
export function withoutRoundTrips(change: TextChange, before: string, after: string): TextChange {
  const kept: TextChange = [];
  for (let index = 0, shift = 0; index < change.length; index++) {
    const first = change[index] as Hunk;
    const last = Math.min(change.length, index + LONGEST_ROUND_TRIP) - 1;
    const stretch = before.slice(first.at, hunkEnd(change[last] as Hunk));
    const sameUntil = first.at + commonPrefix(stretch, after.slice(first.at + shift));
    let end: number | undefined;
    for (let next = index, grown = 0; next <= last && hunkEnd(change[next] as Hunk) <= sameUntil; next++) {
      grown += growth(change[next] as Hunk);
      if (grown === 0) end = next;
    }
    if (end === undefined) {
      kept.push(first);
      shift += growth(first);
    } else index = end;
  }
  return kept;
}

/** Whether the change removes any of the range, or puts anything in between its ends. */
export const touches = (change: TextChange, range: Range): boolean =>
  hunksTouching(change, range).some((hunk) => meets({ from: hunk.at, to: hunkEnd(hunk) }, range));

/** The range after a change, with all that the change put in it or at its edges. */
export function stretchRange(range: Range, change: TextChange): Range {
  const stretched = { ...range };
  for (const hunk of change) {
    if (hunk.at < range.from) stretched.from += hunkEnd(hunk) > range.from ? hunk.at - range.from : growth(hunk);
    if (hunk.at <= range.to) stretched.to += growth(hunk) + Math.max(0, hunkEnd(hunk) - range.to);
  }
  return stretched;
}

/**
 * Splits a change that comes after `hunk`. What reaches the hunk's new text becomes part of the hunk, which then applies
 * after the rest.
 */
export function absorb(
  hunk: Hunk,
  change: TextChange,
  reach: "with edges" | "inside only",
): { hunk: Hunk; rest: TextChange } {
  const [from, to] = [hunk.at, hunk.at + hunk.insert.length];
  const gap = reach === "with edges" ? 1 : 0;
  const sideOf = (each: Hunk) => (each.at >= to + gap ? "after" : hunkEnd(each) <= from - gap ? "before" : "inside");
  const { before = [], inside = [], after = [] } = Object.groupBy(change, sideOf);
  const [first, last] = [inside[0], inside.at(-1)];
  const left = first?.remove.slice(0, Math.max(0, from - first.at)) ?? "";
  const right = last?.remove.slice(to - last.at) ?? "";
  const start = from - left.length;
  return {
    hunk: {
      at: start + totalGrowth(before),
      remove: left + hunk.remove + right,
      insert: applyChange(left + hunk.insert + right, inside, start),
    },
    rest: [...before, ...shiftChange(after, -growth(hunk))],
  };
}
