import type { Located } from "../passages/passage.ts";
import { joinPhrases, matchExpression, type Query } from "./query.ts";
import type { Scope, Store } from "./store.ts";
import { findTypos, type Typo } from "./typos.ts";

/** A document's further passages wait until the other documents have had their turn. */
const FIRST_TURN = 3;
const CANDIDATES_PER_HIT = 10;
/** Scoring is most of a query's cost, and FTS5 scores every passage that has any of its words. */
const MOST_SCORED = 20_000;

export interface RankRequest extends Scope {
  query: Query;
  limit: number;
  typing?: boolean;
}

export interface Ranking {
  found: Located[];
  /** The phrases that were looked for, completions of the last word included. */
  phrases: string[];
  typos: Typo[];
}

type Counter = (phrase: string) => number;

/** Counts the passages that hold a phrase, once for each query. */
function counterOf(store: Store): Counter {
  const counts = new Map<string, number>();
  return (phrase) => {
    const count = counts.get(phrase) ?? store.count(phrase, MOST_SCORED);
    counts.set(phrase, count);
    return count;
  };
}

function spread(found: Located[]): Located[] {
  const counts = new Map<string, number>();
  const { first = [], later = [] } = Object.groupBy(found, ({ path }) => {
    const before = counts.get(path) ?? 0;
    counts.set(path, before + 1);
    return before < FIRST_TURN ? "first" : "later";
  });
  return [...first, ...later];
}

/**
 * For a query that would score too many passages: an expression for those with one of its rarer words, or with all of
 * its common ones. A passage that has only some common words could seldom rank near them.
 */
function likelyPassages(countOf: Counter, phrases: string[]): string | undefined {
  const counted = phrases.map((phrase) => ({ phrase, count: countOf(phrase) }));
  const rare: string[] = [];
  const common: string[] = [];
  let total = 0;
  for (const { phrase, count } of counted.sort((a, b) => a.count - b.count)) {
    total += count;
    (total < MOST_SCORED ? rare : common).push(phrase);
  }
  if (common.length === 0) return undefined;
  const kinds = [rare.length > 0 && joinPhrases(rare, "OR"), common.length > 1 && joinPhrases(common, "AND")];
  return kinds.filter(Boolean).join(" OR ") || undefined;
}

function bestMatches(store: Store, countOf: Counter, query: Query, scope: Scope, limit: number): Located[] {
  const match = (among?: string) =>
    store.match(matchExpression(query), { ...scope, among }, limit * CANDIDATES_PER_HIT);
  const among = query.required.length === 0 ? likelyPassages(countOf, query.optional) : undefined;
  const likely = among ? match(among) : [];
  return spread(likely.length >= limit ? likely : match());
}

/**
 * A last word that no passage has is taken as the start of one. While the person types, so is any last word, but what
 * has it whole comes first.
 */
export function rank(store: Store, { query, limit, typing, ...scope }: RankRequest): Ranking {
  const countOf = counterOf(store);
  const match = (each: Query) => bestMatches(store, countOf, each, scope, limit);
  const { last, required, optional } = query;
  const typos = findTypos(store, countOf, query, scope);
  const isPrefix = last && (last.starred || countOf(last.term) === 0);
  let found = isPrefix ? [] : match(query);
  if (!last || !(isPrefix || (typing && found.length < limit))) {
    return { found: found.slice(0, limit), phrases: [...required, ...optional], typos };
  }
  const completed = [...new Set([...optional, ...store.completions(last.word)])];
  const keyOf = ({ path, spot }: Located) => JSON.stringify([path, spot]);
  const seen = new Set(found.map(keyOf));
  found = [...found, ...match({ required, optional: completed }).filter((each) => !seen.has(keyOf(each)))];
  return { found: found.slice(0, limit), phrases: [...required, ...completed], typos };
}
