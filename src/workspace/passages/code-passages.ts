import { inked, lineEnd, lineStart, type Range } from "../../model/text.ts";
import type { Passage } from "./passage.ts";

/** A passage ends at the first blank line after `least` lines, and at the latest after `most`. */
const LINES = { least: 12, most: 40 };
const MOST_CHARACTERS = 3000;

/** Source in runs of whole lines. No grammar is asked, so every language is cut alike. */
export function codePassages(name: string, plain: string, within: Range): Passage<Range>[] {
  const passages: Passage<Range>[] = [];
  let [from, count] = [within.from, 0];
  for (let at = within.from; at < within.to; ) {
    const to = Math.min(lineEnd(plain, at), within.to);
    const isFull = ++count >= LINES.most || to - from >= MOST_CHARACTERS || to + 1 >= within.to;
    if (isFull || (count > LINES.least && plain.slice(at, to).trim() === "")) {
      const ink = inked(plain, { from, to });
      const spot = ink && {
        from: Math.max(from, lineStart(plain, ink.from)),
        to: Math.min(to, lineEnd(plain, ink.to)),
      };
      const opens = passages.length === 0 ? [name] : [];
      if (spot) passages.push({ spot, text: plain.slice(spot.from, spot.to), headings: [], opens });
      [from, count] = [to + 1, 0];
    }
    at = to + 1;
  }
  return passages;
}
