import { lineEnd, lineStart, type Range } from "../../model/text.ts";
import { codeTokensOf, type Token, tokensOf } from "./words.ts";

const LENGTH = 240;
/** How much is shown before the first match. */
const LEAD = 40;
/** A card may be far longer than a passage. */
const MOST_MATCHES = 2000;

/** The places in `text` that hold one of the phrases, in order of their ends. */
function matchesIn(text: string, phrases: string[], read: typeof tokensOf): Token[] {
  const wanted = Map.groupBy(
    phrases.map((phrase) => phrase.split(" ")),
    (terms) => terms.at(-1),
  );
  const seen: Token[] = [];
  const matches: Token[] = [];
  for (const token of read(text)) {
    seen.push(token);
    for (const terms of wanted.get(token.term) ?? []) {
      const run = seen.slice(-terms.length);
      if (!terms.every((term, index) => run[index]?.term === term)) continue;
      matches.push({ term: terms.join(" "), from: run[0]?.from ?? token.from, to: token.to });
    }
    if (matches.length >= MOST_MATCHES) break;
  }
  return matches.sort((a, b) => a.from - b.from);
}

/** Where the stretch with the most different matches starts. */
function bestStart(matches: Token[]): number {
  let best = { from: 0, count: 0 };
  matches.forEach(({ from }, index) => {
    const near = matches.slice(index, index + LENGTH).filter((other) => other.to <= from + LENGTH - LEAD);
    const count = Math.max(1, new Set(near.map((match) => match.term)).size);
    if (count > best.count) best = { from, count };
  });
  return best.from;
}

/** Moves a cut back to just after a space, or where there is none nearby, out of the middle of a character. */
function cutNear(line: string, at: number): number {
  if (at <= 0 || at >= line.length) return Math.max(0, Math.min(at, line.length));
  const space = line.lastIndexOf(" ", at);
  if (space >= 0 && at - space < 20) return space + 1;
  return /[\udc00-\udfff]/.test(line.charAt(at)) ? at - 1 : at;
}

/** One line of `text` around its best matches. */
export function snippetOf(text: string, phrases: string[], read = tokensOf): { snippet: string; marks: Range[] } {
  const line = text.replace(/[^\S\ufeff]+/g, " ").trim();
  const matches = matchesIn(line, phrases, read);
  const from = cutNear(line, Math.min(bestStart(matches) - LEAD, line.length - LENGTH));
  const to = cutNear(line, from + LENGTH + 20);
  const opening = from > 0 ? "…" : "";
  const snippet = `${opening}${line.slice(from, to).trimEnd()}${to < line.length ? "…" : ""}`;
  const shift = opening.length - from;
  const marks: Range[] = [];
  for (const match of matches) {
    if (match.from < from || match.from >= to) continue;
    const mark = { from: match.from + shift, to: Math.min(match.to, to) + shift };
    const previous = marks.at(-1);
    if (previous && mark.from <= previous.to) previous.to = Math.max(previous.to, mark.to);
    else marks.push(mark);
  }
  return { snippet, marks };
}

/** The line of code that holds most of the phrases: where it starts in `text`, and its snippet. */
export function bestLineOf(text: string, phrases: string[]): { from: number; snippet: string; marks: Range[] } {
  const lines = Map.groupBy(matchesIn(text, phrases, codeTokensOf), ({ from }) => lineStart(text, from));
  const scored = Array.from(lines, ([from, matches]) => ({
    from,
    count: new Set(matches.map(({ term }) => term)).size,
  }));
  const from = scored.sort((a, b) => b.count - a.count)[0]?.from ?? 0;
  return { from, ...snippetOf(text.slice(from, lineEnd(text, from)), phrases, codeTokensOf) };
}
