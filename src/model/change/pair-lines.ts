import { type Hunk, hunkEnd, type TextChange } from "./text.ts";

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

/** A line that is made of this many of its neighbour's words was split from it, or is joined to it. */
const MIN_CROSSING = 0.4;
const MOST_JOINED_CHARACTERS = 20_000;

/** How many more of each word the lines have than before. */
function gainsOf({ remove, insert }: Hunk): Map<string, number> {
  const gains = new Map<string, number>();
  for (const term of remove.match(TERMS) ?? []) gains.set(term, (gains.get(term) ?? 0) - 1);
  for (const term of insert.match(TERMS) ?? []) gains.set(term, (gains.get(term) ?? 0) + 1);
  return gains;
}

function wordsCross(above: Hunk, below: Hunk): boolean {
  const [upper, lower] = [gainsOf(above), gainsOf(below)];
  let crossing = 0;
  for (const [term, gain] of upper) {
    const other = lower.get(term) ?? 0;
    if (gain * other < 0) crossing += Math.min(Math.abs(gain), Math.abs(other));
  }
  if (crossing === 0) return false;
  const unpaired = [above, below].find(({ remove, insert }) => linesIn(remove).length !== linesIn(insert).length);
  const sides = unpaired ? [unpaired.remove, unpaired.insert] : [""];
  return crossing >= MIN_CROSSING * Math.max(...sides.map((side) => side.match(TERMS)?.length ?? 0));
}

/** Makes one hunk of neighbouring lines that words have moved between, as when a paragraph is split or wrapped anew. */
export function joinWhereWordsCross(pieces: TextChange): TextChange {
  const joined: TextChange = [];
  pieces.forEach((piece, index) => {
    const [above, last] = [pieces[index - 1], joined.at(-1)];
    const hasRoom = last && last.remove.length + piece.remove.length <= MOST_JOINED_CHARACTERS;
    if (above && hasRoom && hunkEnd(above) === piece.at && wordsCross(above, piece)) {
      last.remove += piece.remove;
      last.insert += piece.insert;
    } else joined.push({ ...piece });
  });
  return joined;
}
