/** The index of a line before a change, and of the line that it became. In a list, both rise. */
export type Pair = [before: number, after: number];

export const linesIn = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

interface Chain {
  pair: Pair;
  previous: Chain | undefined;
}

/** Pairs the lines that each side has exactly once, white space at their ends aside: patience diff, in n log n. */
export function uniqueLines(before: string[], after: string[]): Pair[] {
  const placesOf = (lines: string[]) => {
    const places = new Map<string, number | undefined>();
    lines.forEach((line, index) => {
      places.set(line.trim(), places.has(line.trim()) ? undefined : index);
    });
    return places;
  };
  const later = placesOf(after);
  /** For each length, the rising chain that ends lowest. */
  const chains: Chain[] = [];
  for (const [line, i] of placesOf(before)) {
    const j = later.get(line);
    if (i === undefined || j === undefined || line === "") continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle]?.pair[1] ?? 0) < j) low = middle + 1;
      else high = middle;
    }
    chains[low] = { pair: [i, j], previous: chains[low - 1] };
  }
  const pairs: Pair[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.previous) pairs.push(chain.pair);
  return pairs.reverse();
}

const TERMS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}\p{M}_]+/gu;
/** Enough of a line to know it by, however long it is. */
const MOST_TERMS = 40;
const MIN_LIKENESS = 0.4;

const termsOf = (line: string) => new Set(line.slice(0, 1000).match(TERMS)?.slice(0, MOST_TERMS));

/** From 0 to 1, and 0 for lines that share too few words for one to be an edit of the other. */
function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  const dice = shared && (2 * shared) / (a.size + b.size);
  return dice >= MIN_LIKENESS || shared === Math.min(a.size, b.size) ? dice : 0;
}

/** Pairs the lines that share the most words, in order. It costs the product of the two lengths. */
export function likeLines(before: string[], after: string[]): Pair[] {
  const [a, b] = [before.map(termsOf), after.map(termsOf)];
  const width = b.length + 1;
  const scores = new Float64Array((a.length + 1) * width);
  /** The best total for the first `i` lines before and the first `j` after. */
  const best = (i: number, j: number) => scores[i * width + j] ?? 0;
  a.forEach((old, i) => {
    b.forEach((line, j) => {
      scores[(i + 1) * width + j + 1] = Math.max(best(i, j + 1), best(i + 1, j), best(i, j) + likeness(old, line));
    });
  });
  const pairs: Pair[] = [];
  for (let i = a.length, j = b.length; i > 0 && j > 0; ) {
    if (best(i, j) === best(i - 1, j)) i--;
    else if (best(i, j) === best(i, j - 1)) j--;
    else pairs.push([--i, --j]);
  }
  return pairs.reverse();
}
