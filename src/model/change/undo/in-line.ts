import { firstWhere, inkAfter, inkBefore, inked, lineEnd, lineStart, type Range } from "../../text.ts";
import { unitsAround, unitsOfLines } from "../follow.ts";
import { type Margin, marginOf } from "../margins.ts";
import { applyChange, type Hunk, hunkEnd, rangeOf } from "../text.ts";
import { hasUnitEnd, hasWords } from "../units.ts";
import type { LaterWork } from "./later-work.ts";
import { GONE, type Placement } from "./placement.ts";

// What was taken from a line goes back to that line, and to no other that has come to stand in its place.

/** How many of a line's sentences are looked for. Each that is gone costs a search of the text. */
const MOST_TRIED = 8;
/** Enough for a full stop and the brackets and quotes that close after it. */
const ENDING = 4;

export const lineAround = (text: string, { from, to }: Range): Range => ({
  from: lineStart(text, from),
  to: lineEnd(text, to),
});

export const joinsLine = (text: string, hunk: Hunk): boolean =>
  !(hunk.remove + hunk.insert).includes("\n") && inked(text, lineAround(text, rangeOf(hunk))) !== undefined;

/** The sentences of its line on each side of a hunk that lies in none, the nearest first. */
function sentencesBeside(text: string, hunk: Hunk): { above: Range[]; below: Range[] } {
  const units = unitsOfLines(text, rangeOf(hunk));
  const next = firstWhere(units.length, (index) => (units[index]?.to ?? 0) > hunk.at);
  return {
    above: units.slice(Math.max(0, next - MOST_TRIED), next).reverse(),
    below: units.slice(next, next + MOST_TRIED),
  };
}

function firstFollowed(later: LaterWork, ranges: Range[]): Range | undefined {
  for (const range of ranges) {
    const found = later.follow(range);
    if (found) return found;
  }
  return undefined;
}

/** A margin goes with its line, unless that has been spaced anew. */
export function respace(later: LaterWork, hunk: Hunk, side: Margin): Placement {
  const { left, today } = later;
  const withMargin = (space: string, words: string) => (side === "start" ? space + words : words + space);
  const sentences = sentencesBeside(left, hunk)[side === "start" ? "below" : "above"];
  const nearest = sentences[0] as Range;
  const own = marginOf(left, nearest, side);
  const was = left.slice(own.from, own.to);
  const older = applyChange(was, [hunk], own.from);
  const found = firstFollowed(later, sentences);
  if (!found) return { overlap: { older: withMargin(older, left.slice(nearest.from, nearest.to)), current: GONE } };
  const line = later.withAdded(found, side);
  const margin = marginOf(today, line, side);
  const [space, words] = [later.textAt(margin), later.textAt(line)];
  if (space === older) return {};
  return {
    placed: space.trim() === "" ? { at: margin.from, remove: space, insert: older } : undefined,
    overlap: space === was ? undefined : { older: withMargin(older, words), current: withMargin(space, words) },
  };
}

/** In the midst of its sentence, as long as the words before it there are unchanged. */
export function inSentence(later: LaterWork, hunk: Hunk, sentence: Range, found: Range): Hunk | undefined {
  const lead = later.left.slice(sentence.from, hunkEnd(hunk));
  return later.today.startsWith(lead, found.from) ? { ...hunk, at: found.from + hunk.at - sentence.from } : undefined;
}

/** A mark such as `>`, `1.` or `//` must stay at the start of its line. */
const startsWithMark = (text: string) => /^(?:[^\p{L}\p{N}\s]+|\d{1,9}[.)])(?:\s|$)/u.test(text);

/**
 * Today's sentence, unless it has been written on, since nothing then says whose words come first. A new last clause is
 * written inside it: that takes over the closing mark, as a new argument does the bracket.
 */
function withSameEnd(later: LaterWork, sentence?: Range): Range | undefined {
  const { left, today } = later;
  const found = later.follow(sentence);
  if (!sentence || !found) return undefined;
  const [all, last] = [unitsAround(today, found), left.charAt(sentence.to - 1)];
  const isHandedOn = !hasWords(last) && today[found.to - 1] !== last && today[all.to - 1] === last;
  return all.to === found.to || isHandedOn ? all : undefined;
}

/** The same for its start, where only a mark that is new and comes alone is sure to go first. */
function withSameStart(later: LaterWork, sentence: Range | undefined, words: string): Range | undefined {
  const found = later.follow(sentence);
  if (!found) return undefined;
  const isMark = startsWithMark(words);
  const { from } = isMark ? later.withAdded(found, "start") : unitsAround(later.today, found);
  const added = later.textAt({ from, to: found.from });
  return added === "" || (!isMark && startsWithMark(added) && !hasWords(added)) ? found : undefined;
}

/** At an edge of a sentence. Words that were part of it need that sentence, and a whole one needs any of its line. */
export function besideSentence(later: LaterWork, hunk: Hunk): Hunk | undefined {
  const { left, today } = later;
  const { above, below } = sentencesBeside(left, hunk);
  const [previous, next] = [above[0], below[0]];
  const around = { from: previous?.from ?? hunk.at, to: next?.to ?? hunkEnd(hunk) };
  const older = applyChange(left.slice(around.from, around.to), [hunk], around.from);
  const words = hunk.insert.trim();
  const from = hunk.at - around.from + hunk.insert.indexOf(words);
  const own = { from, to: from + words.length };
  const spaceBefore = older.slice(inkBefore(older, own.from), own.from);
  const spaceAfter = older.slice(own.to, inkAfter(older, own.to));
  const behind = (range?: Range) =>
    range && { at: range.to, remove: "", insert: (previous ? spaceBefore : spaceAfter) + words };
  const ahead = (range?: Range) =>
    range && { at: range.from, remove: "", insert: words + (next ? spaceAfter : spaceBefore) };

  const sentence = unitsAround(older, own);
  if (sentence.from < own.from) return behind(withSameEnd(later, previous));
  if (sentence.to > own.to) return ahead(withSameStart(later, next, words));
  const upper = firstFollowed(later, above);
  if (upper) {
    const all = next ? unitsAround(today, upper) : later.withAdded(upper, "end");
    return all.to === upper.to || hasUnitEnd(today.slice(all.to - ENDING, all.to)) ? behind(all) : undefined;
  }
  const lower = firstFollowed(later, below);
  const all = lower && (previous ? unitsAround(today, lower) : later.withAdded(lower, "start"));
  return all && !startsWithMark(later.textAt(all)) ? ahead(all) : undefined;
}
