import { holds, meets, type Range } from "../text.ts";
import { hunksTouching } from "./map.ts";
import { type Hunk, hunkEnd, rangeOf, type TextChange } from "./text.ts";
import { hasWords, termsIn } from "./units.ts";

// A diff finds the lines and sentences that have moved. Words that pass from one sentence to another are only gone from
// there and new here.

/** A word that so many hunks remove is being replaced everywhere. */
const MOST_SOURCES = 20;
const STARTS_CLAUSE = /^[,;，；、]/;
/** No closing marks are longer. */
const LONGEST = 20;

const wordsIn = (text: string) => new Set(termsIn(text.toLowerCase()));

/** For each word, the hunks that take it away. Many passages may ask. */
const removals = new WeakMap<TextChange, Map<string, Hunk[]>>();

function removalsOf(change: TextChange): Map<string, Hunk[]> {
  const found = removals.get(change) ?? new Map<string, Hunk[]>();
  if (removals.has(change)) return found;
  for (const hunk of change)
    for (const word of hunk.move === undefined ? wordsIn(hunk.remove).difference(wordsIn(hunk.insert)) : [])
      if (found.has(word)) found.get(word)?.push(hunk);
      else found.set(word, [hunk]);
  removals.set(change, found);
  return found;
}

/** The same words in the same order, whatever stands between them. */
const phraseOf = (words: string[]) => ` ${words.join(" ")} `;

/**
 * Whether a change has put words in a range that it cut from one place outside it: a phrase, or a word that stood
 * nowhere else. `known` is the text whose words are no news there.
 */
export function movesWordsIn(before: string, range: Range, change: TextChange, known: string): boolean {
  const inside = hunksTouching(change, range).filter(({ at, insert }) => insert && at > range.from && at < range.to);
  if (inside.length === 0 || change.length === 1) return false;
  const own = wordsIn(known);
  return inside.some(({ insert }) => {
    const words = termsIn(insert.toLowerCase());
    const news = [...new Set(words)].filter((word) => !own.has(word));
    const sources = news
      .map((word) => removalsOf(change).get(word) ?? [])
      .filter(({ length }) => length <= MOST_SOURCES);
    for (const [source, times] of Map.groupBy(sources.flat(), (hunk) => hunk)) {
      if (meets(rangeOf(source), range) || 2 * times.length < news.length) continue;
      if (times.length > 1 ? hasPhrase(source.remove, words, own) : isOnlyOne(before, source, news)) return true;
    }
    return false;
  });
}

function hasPhrase(removed: string, words: string[], own: Set<string>): boolean {
  const cut = phraseOf(termsIn(removed.toLowerCase()));
  const pairs = words.slice(1).map((word, index) => [words[index] ?? "", word]);
  return pairs.some((pair) => !pair.every((word) => own.has(word)) && cut.includes(phraseOf(pair)));
}

function isOnlyOne(before: string, { remove }: Hunk, news: string[]): boolean {
  const word = termsIn(remove).find((term) => news.includes(term.toLowerCase())) ?? "";
  return before.indexOf(word) === before.lastIndexOf(word);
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
  const taken = words.filter((word) =>
    removalsOf(change)
      .get(word)
      ?.some((hunk) => !holds(range, rangeOf(hunk))),
  );
  const isMoved = taken.length > 0 && 2 * taken.length >= words.length;
  return isMoved && !hasWords(textBefore().slice(hunkEnd(last), range.to)) ? { ...range, to: last.at } : range;
}
