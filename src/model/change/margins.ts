import { bomLength, lineEnd, lineStart, type Range } from "../text.ts";
import { applyChange, type Hunk, hunkEnd, type TextChange } from "./text.ts";

// A line's margins are its indent and the spaces at its end. They belong to that line, wherever it goes.

export type Margin = "start" | "end";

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

/** The margin that a hunk changes, if it changes nothing else, with the character of the line that is next to it. */
export function marginChangedBy(text: string, hunk: Hunk): { side: Margin; ink: Range } | undefined {
  if (!BLANK.test(hunk.remove + hunk.insert)) return undefined;
  const own = { from: hunk.at, to: hunkEnd(hunk) };
  const [start, end] = [marginOf(text, own, "start"), marginOf(text, own, "end")];
  const [before, after] = [text.slice(start.from, start.to), text.slice(end.from, end.to)];
  if (BLANK.test(before) === BLANK.test(after)) return undefined;
  const from = BLANK.test(before) ? end.to - after.trimStart().length : start.from + before.trimEnd().length - 1;
  return { side: BLANK.test(before) ? "start" : "end", ink: { from, to: from + 1 } };
}

function partedAtIndent(text: string, run: TextChange): TextChange {
  const [at, end] = [run[0]?.at ?? 0, hunkEnd(run.at(-1) as Hunk)];
  const was = text.slice(at, end);
  const is = applyChange(was, run, at);
  const [wasCut, isCut] = [was.lastIndexOf("\n") + 1, is.lastIndexOf("\n") + 1];
  const indent = { at: at + wasCut, remove: was.slice(wasCut), insert: is.slice(isCut) };
  const startsLine = marginOf(text, { from: at, to: at }, "start").from === at;
  const hasLines = startsLine ? wasCut + isCut > 0 : wasCut > 0 && isCut > 0;
  if (!hasLines || indent.remove === indent.insert || run.some(({ move }) => move !== undefined)) return run;
  if (marginChangedBy(text, indent)?.side !== "start") return run;
  const [remove, insert] = [was.slice(0, wasCut), is.slice(0, isCut)];
  // The line break that ends both sides stays, so that what is left of them is no more than lines or words.
  const ending = remove && insert ? ([remove, insert].every((side) => side.endsWith("\r\n")) ? -2 : -1) : undefined;
  const went = { at, remove: remove.slice(0, ending), insert: "" };
  const came = { at: hunkEnd(went), remove: "", insert: insert.slice(0, ending) };
  return [went, came, indent].filter((hunk) => hunk.remove !== hunk.insert);
}

/** The same change, with each indent in a hunk of its own. A diff makes one of it and the lines that come or go above it. */
export function withIndentsApart(text: string, change: TextChange): TextChange {
  const runs: TextChange[] = [];
  change.forEach((hunk, index) => {
    const last = change[index - 1];
    if (!last || hunkEnd(last) < hunk.at) runs.push([]);
    runs.at(-1)?.push(hunk);
  });
  return runs.flatMap((run) => partedAtIndent(text, run));
}
