import { bomLength, countLineBreaks, inkAfter, inkBefore, inked, lineStart, type Range } from "../../text.ts";
import { endOfLine, marginOf } from "../margins.ts";
import type { Hunk } from "../text.ts";
import { hasWords, unitsOf } from "../units.ts";
import type { LaterWork } from "./later-work.ts";
import type { Placement } from "./placement.ts";

const WORD = /[\p{L}\p{N}\p{M}_]/u;

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");

/** A range with the white space on one side of it: the side that parts it from its neighbour less. */
function withSpace(text: string, { from, to }: Range): Range {
  const [start, end] = [inkBefore(text, from), inkAfter(text, to)];
  const [before, after] = [text.slice(start, from), text.slice(to, end)];
  const takesBefore = start > 0 && (end === text.length || countLineBreaks(before) <= countLineBreaks(after));
  const isWholeLines = before.includes("\n") && (end === text.length || after.includes("\n"));
  if (takesBefore && isWholeLines) return { from: endOfLine(text, start), to: endOfLine(text, to) };
  if (takesBefore) return { from: start, to };
  if (!after.includes("\n")) return { from, to: end };
  return { from: lineStart(text, from) || bomLength(text), to: lineStart(text, end) };
}

/** Whether later work has written at an end of whole lines, so that taking them would leave only that. */
function hasGrown(later: LaterWork, own: Range, found: Range): boolean {
  const { left, today } = later;
  return (["start", "end"] as const).some((side) => {
    const added = inked(today, marginOf(today, found, side));
    return added && !inked(left, marginOf(left, own, side)) && later.wrote(added);
  });
}

function replaceAt(later: LaterWork, hunk: Hunk, own: Range, found: Range): Placement {
  const { left, today } = later;
  const current = later.textAt(found);
  const isJoined = (was?: string, is = "") => was !== is && WORD.test(is);
  const isSame =
    oneLine(current) === oneLine(hunk.remove) &&
    !isJoined(left[own.from - 1], today[found.from - 1]) &&
    !isJoined(left[own.to], today[found.to]) &&
    !(hunk.remove.includes("\n") && hasGrown(later, own, found));
  if (!isSame && oneLine(current) === oneLine(hunk.insert)) return {};
  const hasSpace = hunk.remove !== hunk.remove.trim();
  const range = hasSpace && !hunk.insert ? withSpace(today, found) : found;
  return {
    placed: { at: range.from, remove: later.textAt(range), insert: hasSpace ? hunk.insert.trim() : hunk.insert },
    overlap: isSame ? undefined : { older: hunk.insert, current },
  };
}

/** Lines that a sort has scattered are still there, although their place looks as if they had been taken back. */
function lose(later: LaterWork, hunk: Hunk): Placement {
  const units = unitsOf(hunk.remove).filter(({ text }) => hasWords(text));
  for (const { from, to } of units.length > 1 && later.hasMoves ? units : []) {
    const found = later.follow({ from: hunk.at + from, to: hunk.at + to });
    if (found) return { lost: hunk, overlap: { older: hunk.insert, current: later.textAt(found) } };
  }
  return { lost: hunk };
}

/** Places a hunk that takes words out, with or without others for them. `own` is where those words were. */
export function placeRemoval(later: LaterWork, hunk: Hunk, own: Range): Placement {
  if (!later.disturbs(hunk)) return { inPlace: hunk };
  const found = later.follow(own);
  if (!found) return lose(later, hunk);
  return found.returned || later.hasMoves ? replaceAt(later, hunk, own, found) : { inPlace: hunk };
}
