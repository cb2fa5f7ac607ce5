import { lineEnd, type Range } from "../text.ts";

/** A heading with `level` marks before it and none after, or at level 0 a paragraph. */
export interface Prose extends Range {
  level: number;
  /** Past the empty lines that follow it. */
  next: number;
}

const HEADING_MARKS = /#{1,6}(?= )/y;
const LETTER = /\p{L}/uy;

function lengthAt(sticky: RegExp, text: string, at: number): number {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex - at : 0;
}

/**
 * The top-level block that starts there, if it is so plain that it needs no grammar. Most are, and the parser takes many
 * times as long over them. A test holds this to the grammar.
 */
export function proseAt(text: string, from: number): Prose | undefined {
  const level = lengthAt(HEADING_MARKS, text, from);
  let to = lineEnd(text, from);
  if (level > 0) {
    if (/[\s#]/.test(text.charAt(to - 1))) return undefined;
  } else {
    // No other block starts with a letter, and only a line with some other start can make a heading or table of it.
    if (!lengthAt(LETTER, text, from)) return undefined;
    while (lengthAt(LETTER, text, to + 1)) to = lineEnd(text, to + 1);
    if (to + 1 < text.length && text[to + 1] !== "\n") return undefined;
  }
  let next = to;
  while (text[next] === "\n") next++;
  return { level, from, to, next };
}
