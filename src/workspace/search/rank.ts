import type { Located } from "./passage.ts";
import { matchExpression, type Query } from "./query.ts";
import type { Scope, Store } from "./store.ts";

/** A document's further passages wait until the other documents have had their turn. */
const FIRST_TURN = 3;
const CANDIDATES_PER_HIT = 10;

export interface RankRequest extends Scope {
  query: Query;
  limit: number;
  typing?: boolean;
}

export interface Ranking {
  found: Located[];
  /** The phrases that were looked for, completions of the last word included. */
  phrases: string[];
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
 * A last word that no passage has is taken as the start of one. While the person types, so is any last word, but what
 * has it whole comes first.
 */
export function rank(store: Store, { query, limit, typing, ...scope }: RankRequest): Ranking {
  const match = (each: Query) => spread(store.match(matchExpression(each), scope, limit * CANDIDATES_PER_HIT));
  const { last, required, optional } = query;
  const isPrefix = last && (last.starred || !store.has(last.term));
  let found = isPrefix ? [] : match(query);
  if (!last || !(isPrefix || (typing && found.length < limit))) {
    return { found: found.slice(0, limit), phrases: [...required, ...optional] };
  }
  const completed = [...new Set([...optional, ...store.completions(last.word)])];
  const keyOf = ({ path, spot }: Located) => JSON.stringify([path, spot]);
  const seen = new Set(found.map(keyOf));
  found = [...found, ...match({ required, optional: completed }).filter((each) => !seen.has(keyOf(each)))];
  return { found: found.slice(0, limit), phrases: [...required, ...completed] };
}
