import { meets, type Range } from "../text.ts";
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
import { Budget, diffWords, trimHunk } from "./words.ts";

/** Where an offset is after a change. One inside replaced text goes to the start of what replaced it. */
export function mapOffset(offset: number, change: TextChange): number {
  let shift = 0;
  for (const hunk of change) {
    if (hunk.at >= offset) break;
    if (hunkEnd(hunk) > offset) return hunk.at + shift;
    shift += growth(hunk);
  }
  return offset + shift;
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
  const mapped = { from, to };
  for (const hunk of change) {
    const end = hunkEnd(hunk);
    const joined =
      hunk.at >= from && end <= to && (hunk.joins === "previous" ? end > from : hunk.joins && hunk.at < to);
    if (joined) mapped.to += growth(hunk);
    else if (end <= from) {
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

/** One change that does `first` and then `second`. Edits that cancel out leave nothing. */
export function composeChanges(first: TextChange, second: TextChange): TextChange {
  // Both lists speak of the text in between, and wherever hunks meet, their `remove`s spell that text out.
  const firstFree = first.reduce((free, { move = -1 }) => Math.max(free, move + 1), 0);
  const renumbered = second.map((hunk) => (hunk.move === undefined ? hunk : { ...hunk, move: firstFree + hunk.move }));
  const hunks = [
    ...invertChange(first).map((hunk) => ({ hunk, side: "back" as const })),
    ...renumbered.map((hunk) => ({ hunk, side: "on" as const })),
  ].sort((a, b) => a.hunk.at - b.hunk.at);
  const stretches: { at: number; text: string; back: TextChange; on: TextChange }[] = [];
  for (const { hunk, side } of hunks) {
    let stretch = stretches.at(-1);
    if (!stretch || hunk.at > stretch.at + stretch.text.length) {
      stretch = { at: hunk.at, text: "", back: [], on: [] };
      stretches.push(stretch);
    }
    stretch.text += hunk.remove.slice(stretch.at + stretch.text.length - hunk.at);
    stretch[side].push(hunk);
  }
  let shift = 0;
  return stretches.flatMap(({ at, text, back, on }) => {
    const start = shift;
    shift += totalGrowth(back);
    // Hunks that only one change has stay as they are, with what they say of moves and of what is no edit.
    if (back.length === 0) return shiftChange(on, start).filter(changesText);
    if (on.length === 0) return shiftChange(invertChange(back), start).filter(changesText);
    const [remove, insert] = [applyChange(text, shiftChange(back, -at)), applyChange(text, shiftChange(on, -at))];
    return remove === insert ? [] : [trimHunk({ at: at + start, remove, insert })];
  });
}

/** Composes by halves, so that a long history costs n log n. */
export function composeAll(changes: TextChange[]): TextChange {
  if (changes.length < 2) return changes[0] ?? [];
  const half = changes.length >> 1;
  return composeChanges(composeAll(changes.slice(0, half)), composeAll(changes.slice(half)));
}

/** Whether the change removes any of the range, or puts anything in between its ends. */
export const touches = (change: TextChange, range: Range): boolean =>
  change.some((hunk) => meets({ from: hunk.at, to: hunkEnd(hunk) }, range));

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
      insert: applyChange(left + hunk.insert + right, shiftChange(inside, -start)),
    },
    rest: [...before, ...shiftChange(after, -growth(hunk))],
  };
}
