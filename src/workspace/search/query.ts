import { Refusal } from "../../model/errors.ts";
import { INVISIBLE } from "../../model/fold.ts";
import { type Token, tokensOf, withPartsApart } from "./words.ts";

const LONGEST_QUERY = 2000;
/** Up to this many words, a query is keywords, where `foo-bar` is likely to be a name. */
const MOST_KEYWORDS = 3;
const LONGEST_COMPOUND = 4;
const QUOTED = /"([^"]*)"|“([^”]*)”|„([^“”]*)[“”]|«([^»]*)»|「([^」]*)」/g;

const STOP_WORDS = new Set(
  `a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to
  was will with what which who whom whose when where why how do does did i me my we our you your s t has have had been
  were can could should would about from
  и в во не на с со что как а по к но из у за от о об для это ли же бы мы я где когда кто почему`.split(/\s+/),
);

export interface Word {
  word: string;
  term: string;
}

/** A query as terms of the index. A phrase is its terms with spaces between. */
export interface Query {
  /** Quoted phrases: a passage must hold every one. */
  required: string[];
  /** A passage ranks higher for each of these, and needs one if nothing is required. */
  optional: string[];
  /** The last word, if the query ends in it and so may be unfinished. */
  last?: Word & { starred: boolean };
  /** The words in which a typo is forgiven. */
  words?: Word[];
}

const phraseOf = (tokens: Token[]): string => tokens.map((token) => token.term).join(" ");

/**
 * Unspaced scripts are matched by pairs, since single characters find mostly noise. In a sentence, though, a Han
 * character is often a word by itself.
 */
function withoutNoise(chunk: Token[]): Token[] {
  const isSingle = (token: Token | undefined) => token && !token.word && [...token.term].length === 1;
  const isPair = (token: Token | undefined) => token && !token.word && !isSingle(token);
  const isSentence = chunk.filter(isSingle).length > LONGEST_COMPOUND;
  return chunk.filter((token, index) => {
    const isInPair = isSingle(token) && (isPair(chunk[index - 1]) || isPair(chunk[index + 1]));
    return !isInPair || (isSentence && /\p{sc=Han}/u.test(token.term));
  });
}

/** Any text is a query: what is not a word or a pair of quotes is only a gap between words. */
export function parseQuery(text: string): Query {
  if (text.length > LONGEST_QUERY) {
    throw new Refusal("TOO_LARGE", `A query can have ${LONGEST_QUERY} characters.`, "Search for fewer words.");
  }
  const required = [...text.matchAll(QUOTED)].map((quoted) => phraseOf([...tokensOf(quoted[0])])).filter(Boolean);
  const loose = text.replace(QUOTED, " ").replace(INVISIBLE, "");
  const chunks = loose
    .split(/\s+/)
    .map((chunk) => [...tokensOf(chunk)])
    .filter((tokens) => tokens.length > 0);
  const tokens = chunks.flatMap(withoutNoise);
  const telling = tokens.filter((token) => !STOP_WORDS.has(token.word ?? ""));
  const names = chunks.length <= MOST_KEYWORDS ? chunks.filter((chunk) => chunk.length > 1).map(phraseOf) : [];
  const terms = (telling.length > 0 || required.length > 0 ? telling : tokens).map((token) => token.term);
  const query: Query = { required: [...new Set(required)], optional: [...new Set([...terms, ...names])] };
  query.words = [...new Map(telling.flatMap(({ word, term }) => (word ? [[word, { word, term }]] : []))).values()];
  const last = tokens.at(-1);
  if (last?.word && /[\p{L}\p{N}\p{M}]\*?$/u.test(loose)) {
    query.last = { word: last.word, term: last.term, starred: loose.endsWith("*") };
  }
  return query;
}

/** Such as `chargeCard` or `charge_card`. */
export const isCodeName = (text: string): boolean =>
  /^[\w$.]*[^\W_]_+[^\W_][\w$.()]*$/.test(withPartsApart(text.trim()));

/** For source files. A name matches only with all of its parts in a row, and a few words may be a name's parts. */
export function parseCodeQuery(text: string): Query {
  const { last, words: whole } = parseQuery(text);
  const apart = withPartsApart(text).slice(0, LONGEST_QUERY);
  const { required, optional } = parseQuery(apart);
  const words = [...tokensOf(apart.replace(QUOTED, " "))];
  if (isCodeName(text)) return { required, optional: [phraseOf(words)], last: /[_.]/.test(text) ? undefined : last };
  const asName = words.length > 1 && words.length <= LONGEST_COMPOUND ? [phraseOf(words)] : [];
  return { required, optional: [...new Set([...optional, ...asName])], last, words: whole };
}

/** In FTS5's syntax. Terms hold no quotes, so quoting them is enough to keep them from being read as operators. */
export const joinPhrases = (phrases: string[], operator: "AND" | "OR"): string =>
  `(${phrases.map((phrase) => `"${phrase}"`).join(` ${operator} `)})`;

export function matchExpression({ required, optional }: Query): string {
  const any = joinPhrases([...required.slice(0, 1), ...optional], "OR");
  return required.length > 0 ? `${joinPhrases(required, "AND")} AND ${any}` : any;
}
