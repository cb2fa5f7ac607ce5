import { stemmer } from "stemmer";
import { fold, IGNORED, INVISIBLE } from "../../model/fold.ts";
import type { Range } from "../../model/text.ts";

/** Longer runs are hashes or encoded data. They are still found, by their start. */
const LONGEST_WORD = 64;
const CACHED_WORDS = 200_000;

/** Made at first use, since V8 takes two milliseconds to read these classes. */
let wordPattern: RegExp | undefined;

function makeWordPattern(): RegExp {
  const unspaced =
    /[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]&&[\p{L}\p{N}\p{M}]]/v
      .source;
  return new RegExp(
    [
      ";base64,",
      `(${unspaced}[${unspaced}\\p{sc=Inherited}${INVISIBLE.source}]{0,4096})`,
      `([A-Za-z](?:\\+\\+|#(?![\\p{L}\\p{N}]))|[\\p{L}\\p{N}][[[\\p{L}\\p{N}\\p{M}]--[${unspaced}--\\p{sc=Inherited}]]${INVISIBLE.source}]{0,4096}|\\p{Extended_Pictographic})`,
    ].join("|"),
    "gv",
  );
}

const AFTER_BASE64 = /[^\w+/=]/g;

/** Endings of nouns, adjectives and verbs as `fold` leaves them (й is и, ё is е), after a stem of three letters. */
const RUSSIAN_ENDING =
  /(?<=[а-я]{3})(?:иями|ями|ами|иях|иям|ием|ого|его|ому|ему|ыми|ими|[аяеи]ть|[аяеи]л[аои]|ает|ают|ует|уют|[аяоеыи][мх]|[ое]в|[аеиоуыэюяь]{1,3})$/;

export interface Token extends Range {
  /** What the index holds. */
  term: string;
  /** A word as it is spelt, folded. Scripts written without spaces have none. */
  word?: string;
}

function stemOf(word: string): string {
  if (/^[a-z]+$/.test(word)) return stemmer(word);
  return word.replace(/(?<=[а-я]{4})ся$/, "").replace(RUSSIAN_ENDING, "");
}

const known = new Map<string, { word: string; term: string }>();

/** V8 makes a slice this long by pointing into its source, which would keep a whole document in memory. */
const detached = (slice: string): string => (slice.length < 13 ? slice : structuredClone(slice));

function analyse(spelling: string): { word: string; term: string } {
  let found = known.get(spelling);
  if (!found) {
    const kept = detached(spelling);
    // Folding can turn one sign into several, such as ½, and a term must hold nothing that the index would split at.
    const word = fold(kept).replace(/[^a-z0-9+#\u0080-\uffff]/g, "");
    found = { word, term: stemOf(word) };
    if (known.size >= CACHED_WORDS) known.clear();
    known.set(kept, found);
  }
  return found;
}

/** Each character, and between them each pair, so that any part of the run is also a run of its tokens. */
function* unspacedTokens(run: string, start: number): Generator<Token> {
  const end = start + run.length;
  let previous: Token | undefined;
  const ignored = new Map(Array.from(run.matchAll(IGNORED), (sign) => [start + sign.index, sign[0].length]));
  for (const term of fold(run)) {
    let from = previous?.to ?? start;
    while (ignored.has(from)) from += ignored.get(from) ?? 1;
    const token = { term, from, to: Math.min(from + term.length, end) };
    if (previous) yield { term: previous.term + term, from: previous.from, to: token.to };
    yield token;
    previous = token;
  }
}

/** Documents and queries are both read by this, so the two always agree. */
export function* tokensOf(text: string): Generator<Token> {
  wordPattern ??= makeWordPattern();
  // The patterns are shared, and a generator may be paused, so their positions are set before every use.
  for (let at = 0; ; ) {
    wordPattern.lastIndex = at;
    const match = wordPattern.exec(text);
    if (!match) return;
    at = wordPattern.lastIndex;
    const { 1: run, 2: spelling, index: from } = match;
    if (run) yield* unspacedTokens(run, from);
    else if (spelling) {
      const { word, term } = analyse(spelling.slice(0, LONGEST_WORD));
      if (term) yield { term, word, from, to: at };
    } else {
      AFTER_BASE64.lastIndex = at;
      at = AFTER_BASE64.exec(text)?.index ?? text.length;
    }
  }
}

/** Where the next part of a name starts: `charge|Card`, `HTTP|Server`, `utf8|Text`. Underscores part words anyway. */
const NEXT_PART = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu;

export const withPartsApart = (text: string): string => text.replace(NEXT_PART, "_");

/** For code: the parts of every name in order, so that a name is a phrase however it is spelt. Then the whole names. */
export function* codeTokensOf(text: string): Generator<Token> {
  const names: Token[] = [];
  for (const token of tokensOf(text)) {
    const spelling = token.word ? text.slice(token.from, Math.min(token.to, token.from + LONGEST_WORD)) : "";
    const parts = /.\p{Lu}/u.test(spelling) ? spelling.split(NEXT_PART) : [];
    if (parts.length < 2) {
      yield token;
      continue;
    }
    names.push(token);
    let { from } = token;
    for (const part of parts) {
      yield { ...analyse(part), from, to: from + part.length };
      from += part.length;
    }
  }
  yield* names;
}
