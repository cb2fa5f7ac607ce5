import { holds, type Range } from "../text.ts";
import { type Hunk, hunkEnd, type TextChange } from "./text.ts";
import { hasWords, termsIn } from "./units.ts";

const STARTS_CLAUSE = /^[,;，；、]/;
/** No closing marks are longer. */
const LONGEST = 20;

const wordsIn = (text: string) => new Set(termsIn(text.toLowerCase()));

/** For each word that a change removes, the stretch from its first removal to its last. Many passages may ask. */
const removals = new WeakMap<TextChange, Map<string, Range>>();

function removalsOf(change: TextChange): Map<string, Range> {
  const known = removals.get(change);
  if (known) return known;
  const found = new Map<string, Range>();
  for (const hunk of change)
    for (const word of wordsIn(hunk.remove))
      found.set(word, { from: found.get(word)?.from ?? hunk.at, to: hunkEnd(hunk) });
  removals.set(change, found);
  return found;
}

/**
 * A new last clause stands inside the closing mark, and so inside a passage that ends with it. If the same change took
 * half its words from outside, it may have been moved in, and the passage ends before it (P9). `last` is the last hunk
 * that touches the range.
 */
export function beforeMovedClause(range: Range, last: Hunk, change: TextChange, textBefore: () => string): Range {
  const isNearEnd = last.at > range.from && hunkEnd(last) < range.to && range.to - hunkEnd(last) <= LONGEST;
  if (!isNearEnd || change.length < 2 || !STARTS_CLAUSE.test(last.insert)) return range;
  const words = [...wordsIn(last.insert)];
  const taken = words.filter((word) => !holds(range, removalsOf(change).get(word) ?? range));
  const isMoved = taken.length > 0 && 2 * taken.length >= words.length;
  return isMoved && !hasWords(textBefore().slice(hunkEnd(last), range.to)) ? { ...range, to: last.at } : range;
}
