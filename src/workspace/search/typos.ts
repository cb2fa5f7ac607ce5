import type { DocumentPath } from "../../model/document.ts";
import type { Query, Word } from "./query.ts";
import type { Scope, Store } from "./store.ts";

/** A shorter word is one slip away from too many others, and one with a digit is a code. */
const FORGIVABLE = /^[\p{L}\p{M}]{4,30}$/u;
/** In a longer query the other words find the passage, and an unknown one is more often rare than mistyped. */
const MOST_WORDS = 6;
const COMMON_ENOUGH = 1000;
const BLOCK = 128;

/** A word of the query that finds nothing. */
export interface Typo {
  typed: string;
  /** With a document that has it, so that nobody is told a word that they may not read. */
  meant?: Word & { path: DocumentPath };
}

/** Unicode keeps an alphabet within one block. */
function alphabetOf(letter: string): string[] {
  const start = Math.floor((letter.codePointAt(0) ?? 0) / BLOCK) * BLOCK;
  const block = Array.from({ length: BLOCK }, (_, at) => String.fromCodePoint(start + at));
  return block.filter((sign) => /[\p{Ll}\p{Lo}\p{M}]/u.test(sign));
}

/** With one letter left out, added, changed, or swapped with the next. Looking these up costs the same in any index. */
function oneSlipFrom(word: string): string[] {
  const letters = [...word];
  const alphabet = alphabetOf(word);
  return [...letters, ""].flatMap((letter, at) => {
    const [before, next = "", rest] = [letters.slice(0, at).join(""), letters[at + 1], letters.slice(at + 2).join("")];
    const middles = [next, next + letter, ...alphabet.flatMap((sign) => [sign + next, sign + letter + next])];
    return middles.map((middle) => before + middle + rest);
  });
}

/** The word that the most passages have, among those one slip away. */
function likeliest(store: Store, typed: string, scope: Scope): Typo["meant"] {
  const near = store.wordsAmong(oneSlipFrom(typed)).flatMap((word) => {
    const path = store.holderOf(word.term, scope);
    return path === undefined ? [] : { meant: { ...word, path }, count: store.count(word.term, COMMON_ENOUGH) };
  });
  return near.sort((a, b) => b.count - a.count)[0]?.meant;
}

export function findTypos(
  store: Store,
  countOf: (term: string) => number,
  { words = [], last }: Query,
  scope: Scope,
): Typo[] {
  if (words.length > MOST_WORDS) return [];
  const isEverywhere = !scope.under && !scope.without?.length;
  const isFound = (term: string) => countOf(term) > 0 && (isEverywhere || store.holderOf(term, scope) !== undefined);
  const isStart = (word: string) => word === last?.word && (last.starred || store.completions(word).some(isFound));
  return words
    .filter(({ word, term }) => FORGIVABLE.test(word) && !isFound(term) && !isStart(word))
    .map(({ word }) => ({ typed: word, meant: likeliest(store, word, scope) }));
}

/** The words that none of these indexes has, and that one of them has a word for. */
export function corrections(ofEachIndex: Typo[][]): { typed: string; meant: Word }[] {
  return (ofEachIndex[0] ?? []).flatMap(({ typed }) => {
    const same = ofEachIndex.map((typos) => typos.find((typo) => typo.typed === typed));
    const meant = same.every(Boolean) && same.find((typo) => typo?.meant)?.meant;
    return meant ? { typed, meant } : [];
  });
}
