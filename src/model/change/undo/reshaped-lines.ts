import { inkAfter, inkBefore, inked, lineStart, type Range } from "../../text.ts";
import type { Work } from "../../work.ts";
import { mapOffset, touches } from "../map.ts";
import { applyChange, hunkEnd, invertChange, type TextChange } from "../text.ts";
import { Unit } from "../units.ts";
import { addedLines, addsLines, adoptionAt } from "./added-lines.ts";
import { lineAround } from "./in-line.ts";
import type { LaterWork } from "./later-work.ts";
import { ownerAbove } from "./owners.ts";
import type { Overlap } from "./placement.ts";

// A line is written to fit its neighbours: their indent, their cells, the comma that the one above has or lacks. If the
// other change has altered those, the two merge cleanly into code or a table that nobody would have written.

/** One change to the text that both start from. */
interface Side {
  change: TextChange;
  inverse: TextChange;
  text: string;
}

const barsIn = (line: string) => (line.startsWith("|") ? line.match(/(?<!\\)\|/g)?.length : undefined);
const indentOf = (text: string, { from }: Range) => from - lineStart(text, from);
const isItem = (line: string) => new Unit(0, line).starts === "item";

/** The line at an offset as the change has left it, if it no longer fits the `added` line that was written next to it. */
function reshaped(left: string, side: Side, offset: number, added: string, isAbove: boolean): string | undefined {
  const lineAt = (text: string, at: number) => inked(text, lineAround(text, { from: at, to: at }));
  const was = lineAt(left, offset);
  if (!was) return undefined;
  const isReplaced = touches(side.change, { from: was.from, to: was.from + 1 });
  const is = lineAt(
    side.text,
    isReplaced ? mapOffset(was.from, side.change) : mapOffset(was.from + 1, side.change) - 1,
  );
  if (!is) return undefined;
  const [old, now] = [left.slice(was.from, was.to), side.text.slice(is.from, is.to)];
  const line = side.text.slice(lineStart(side.text, is.from), is.to);
  if (barsIn(old) && barsIn(now)) return barsIn(old) === barsIn(now) || !added.includes("|") ? undefined : line;
  if (isReplaced) return undefined;
  const [oldIndent, indent] = [indentOf(left, was), indentOf(side.text, is)];
  // It stands outside the block that was reshaped.
  if (inkAfter(added, 0) < Math.min(oldIndent, indent)) return undefined;
  const isWrapped = (text: string, line: Range, change: TextChange) => {
    const owner = ownerAbove(text, lineStart(text, line.from), indentOf(text, line));
    return owner !== undefined && touches(change, { from: owner.from, to: owner.from + 1 });
  };
  const isReshaped =
    (isAbove && indent > 0 && !isItem(old) && old.endsWith(",") !== now.endsWith(",")) ||
    (indent > oldIndent && isWrapped(side.text, is, side.inverse)) ||
    (indent < oldIndent && isWrapped(left, was, side.change));
  return isReshaped ? line : undefined;
}

/** Where one of the undo and the later work adds lines next to a line that the other has reshaped or added. */
export function* findingMisfits(
  { left, today, change }: Pick<LaterWork, "left" | "today" | "change">,
  back: TextChange,
): Work<Overlap[]> {
  const misfits: Overlap[] = [];
  const pairs = [
    { adding: back, change, textOf: () => today, isUndo: true },
    { adding: change, change: back, textOf: () => applyChange(left, back), isUndo: false },
  ];
  for (const { adding, change, textOf, isUndo } of pairs) {
    let side: Side | undefined;
    for (const hunk of change.length > 0 ? adding.filter(addsLines) : []) {
      yield;
      const [above, below] = [inkBefore(left, hunk.at) - 1, inkAfter(left, hunkEnd(hunk))];
      const near = lineAround(left, { from: Math.max(0, above), to: below });
      if (!touches(change, { from: near.from - 1, to: near.to + 1 })) continue;
      const adoption = isUndo && adoptionAt(left, hunk, change);
      if (adoption) misfits.push(adoption);
      side ??= { change, inverse: invertChange(change), text: textOf() };
      const added = addedLines(left, hunk);
      const [first = "", last = ""] = [added[0], added.at(-1)];
      const line = (above >= 0 && reshaped(left, side, above, first, true)) || reshaped(left, side, below, last, false);
      if (line) misfits.push(isUndo ? { older: hunk.insert, current: line } : { older: line, current: hunk.insert });
    }
    // Where both did both, the other pair would only say the same again.
    if (misfits.length > 0) break;
  }
  return misfits;
}
