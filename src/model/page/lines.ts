import { applyChange, type Hunk, hunkEnd, type TextChange } from "../change/text.ts";
import { lineEnd, lineStart } from "../text.ts";

/** The same change, with each hunk grown to the whole lines that it touches. */
export function widenToLines(text: string, change: TextChange): TextChange {
  const groups: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of change) {
    const last = groups.at(-1);
    const to = last && hunkEnd(hunk) <= last.to ? last.to : lineEnd(text, hunkEnd(hunk));
    if (last && hunk.at <= last.to) {
      last.to = to;
      last.hunks.push(hunk);
    } else groups.push({ from: lineStart(text, hunk.at), to, hunks: [hunk] });
  }
  return groups.map(({ from, to, hunks }) => {
    const remove = text.slice(from, to);
    const within = hunks.map((hunk) => ({ ...hunk, at: hunk.at - from }));
    return { at: from, remove, insert: applyChange(remove, within) };
  });
}

/** Whether `other` touches a line that `change` edits. */
export const meetsLinesOf = (text: string, change: TextChange, other: TextChange): boolean =>
  widenToLines(text, change).some((lines) =>
    other.some((hunk) => hunk.at <= hunkEnd(lines) && hunkEnd(hunk) >= lines.at),
  );
