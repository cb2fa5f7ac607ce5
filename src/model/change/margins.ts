import { bomLength, inked, lineEnd, lineStart, type Range } from "../text.ts";
import { type Hunk, rangeOf } from "./text.ts";

// A line's margins are its indent and the spaces at its end. They belong to that line, wherever it goes.

export const MARGINS = ["start", "end"] as const;
export type Margin = (typeof MARGINS)[number];

const BLANK = /^[ \t]*$/;

/** All that lies between a range and that end of its line. */
export function marginOf(text: string, { from, to }: Range, side: Margin): Range {
  if (side === "start") return { from: Math.min(from, lineStart(text, from) || bomLength(text)), to: from };
  const end = lineEnd(text, to);
  return { from: to, to: Math.max(to, text[end - 1] === "\r" ? end - 1 : end) };
}

/** Before the line's break, be that LF or CRLF. */
export const endOfLine = (text: string, offset: number): number =>
  marginOf(text, { from: offset, to: offset }, "end").to;

/** The margin that a hunk changes, if it changes nothing else. */
export function marginChangedBy(text: string, hunk: Hunk): Margin | undefined {
  if (!BLANK.test(hunk.remove + hunk.insert)) return undefined;
  const blank = MARGINS.filter((side) => !inked(text, marginOf(text, rangeOf(hunk), side)));
  return blank.length === 1 ? blank[0] : undefined;
}
