import { hunkEnd, type TextChange } from "./text.ts";
import { hasWords } from "./units.ts";

// An editor takes a line with the break before it as readily as with the one after it, and does not say that one moved.

/** The same change, with whole lines coming and going with the line break that ends them. */
export function withOwnBreaks(text: string, change: TextChange): TextChange {
  const slid: TextChange = [];
  for (const hunk of change.toReversed()) {
    const { at, remove, insert } = hunk;
    const ending = /^\r?\n/.exec(text.slice(hunkEnd(hunk), hunkEnd(hunk) + 2))?.[0] ?? "";
    const slide = (side: string) => side && side.slice(ending.length) + ending;
    const isFree = hunkEnd(hunk) + ending.length <= (slid.at(-1)?.at ?? Infinity);
    const slides = ending && isFree && [remove, insert].every((side) => side === "" || side.startsWith(ending));
    slid.push(slides ? { ...hunk, at: at + ending.length, remove: slide(remove), insert: slide(insert) } : hunk);
  }
  return slid.reverse();
}

/** Whether the changes remove a line and insert the same one, as a cut and a paste do. */
export function movesLines(changes: readonly TextChange[]): boolean {
  const linesOf = (side: "remove" | "insert") =>
    changes.flat().flatMap((hunk) => (hunk[side].includes("\n") ? hunk[side].split("\n") : []));
  const removed = new Set(linesOf("remove").map((line) => line.trim()));
  return removed.size > 0 && linesOf("insert").some((line) => removed.has(line.trim()) && hasWords(line));
}
