import type { Range } from "../text.ts";

/**
 * What lies between the bars of a table's row, which begins at `start`, after any quote marks and indent. The bars at its
 * two ends may be left out. The grammar cannot say, since it has no node for an empty cell.
 */
export function cellRanges(row: string, start = row.search(/[^ \t>]|$/)): Range[] {
  const bars = [...row.matchAll(/(?<!\\)\|/g)].map(({ index }) => index);
  const edges = [
    ...(bars[0] === start ? [] : [start - 1]),
    ...bars,
    ...(bars.at(-1) === row.trimEnd().length - 1 ? [] : [row.length]),
  ];
  return edges.slice(1).map((to, index) => ({ from: (edges[index] ?? 0) + 1, to }));
}

/** The Markdown of each cell. */
export const cellTexts = (row: string): string[] =>
  cellRanges(row).map(({ from, to }) => row.slice(from, to).trim().replaceAll("\\|", "|"));
