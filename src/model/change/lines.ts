import type { Tally } from "../tally.ts";
import { countLineBreaks, lineEnd, lineStart } from "../text.ts";
import { applyChange, hunkEnd, type TextChange } from "./text.ts";

/** Hunks on the same or neighbouring lines: what a person sees, keeps or undoes as one. */
export function groupByLines(before: string, change: TextChange, mostBreaks = 1): TextChange[] {
  const groups: TextChange[] = [];
  let done: number | undefined;
  for (const hunk of change) {
    if (done === undefined || countLineBreaks(before.slice(done, hunk.at)) > mostBreaks) groups.push([]);
    groups.at(-1)?.push(hunk);
    done = hunkEnd(hunk);
  }
  return groups;
}

/** The whole lines that a group touches, before and after, with the offset at which they start. */
export function linesOf(before: string, group: TextChange): { at: number; before: string; after: string } {
  const [first] = group;
  const last = group.at(-1);
  if (!first || !last) return { at: 0, before: "", after: "" };
  if (
    group.length === 1 &&
    first.remove === "" &&
    first.insert.startsWith("\n") &&
    lineEnd(before, first.at) === first.at
  )
    return { at: first.at + 1, before: "", after: `${first.insert.slice(1)}\n` };
  const at = lineStart(before, first.at);
  const end = hunkEnd(last);
  const endsLine =
    lineStart(before, end) === end &&
    (last.insert === "" ? lineStart(before, last.at) === last.at : last.insert.endsWith("\n"));
  const lines = before.slice(at, endsLine ? end : lineEnd(before, end) + 1);
  return { at, before: lines, after: applyChange(lines, group, at) };
}

const lineCount = (text: string) => countLineBreaks(text) + (text === "" || text.endsWith("\n") ? 0 : 1);

export function tallyLines(before: string, change: TextChange): Tally {
  let added = 0;
  let removed = 0;
  for (const group of groupByLines(before, change, 0)) {
    const lines = linesOf(before, group);
    // A line that comes or goes with the break before it leaves the line above as it was.
    const first = lines.before.slice(0, lines.before.indexOf("\n") + 1);
    const same = Number(first !== "" && lines.after.startsWith(first));
    added += lineCount(lines.after) - same;
    removed += lineCount(lines.before) - same;
  }
  return { unit: "lines", added, removed };
}
