import { bomLength, countLineBreaks, holds, inkAfter, inkBefore, inked, lineStart, type Range } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import { endOfLine, MARGINS, marginOf } from "../margins.ts";
import type { Hunk } from "../text.ts";
import { hasUnitEnd, hasWords, unitsOf } from "../units.ts";
import type { LaterWork } from "./later-work.ts";
import { isSameBlock } from "./owners.ts";
import type { Placement } from "./placement.ts";

const WORD = /[\p{L}\p{N}\p{M}_]/u;

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");

const fillsLines = (text: string, range: Range) => MARGINS.every((side) => !inked(text, marginOf(text, range, side)));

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

/** Whether later work has written at an end of whole lines or sentences that go, so that only that would be left of them. */
function hasGrown(later: LaterWork, hunk: Hunk, own: Range, found: Range): boolean {
  const { left, today } = later;
  // Words that take a sentence's place, and do not end as it did, are the start of the next one.
  const isEdit = hunk.insert.trim() !== "" && (hasUnitEnd(hunk.insert) || !hasUnitEnd(hunk.remove));
  if (isEdit && !hunk.remove.includes("\n")) return false;
  const isWritten = (range: Range) => {
    const added = inked(today, range);
    return added !== undefined && later.wrote(added);
  };
  // A line may be very long, so it is cut into sentences only when something new stands right beside.
  const [before, after] = [inkBefore(today, found.from), inkAfter(today, found.to)];
  if (!later.wrote({ from: before - 1, to: before }) && !later.wrote({ from: after, to: after + 1 })) return false;
  const goesWhole = (from: number) => holds(own, unitsAround(left, { from, to: from + 1 }));
  const is = unitsAround(today, found);
  if (goesWhole(own.from) && isWritten({ from: is.from, to: found.from })) return true;
  if (goesWhole(own.to - 1) && isWritten({ from: found.to, to: is.to })) return true;
  const open = MARGINS.filter((side) => !inked(left, marginOf(left, own, side)));
  return (
    (open.length === 2 || hunk.remove.includes("\n")) && open.some((side) => isWritten(marginOf(today, found, side)))
  );
}

/** Whether whole lines that go have other margins now, which a merge would leave to another line. */
function isRespaced({ left, today }: LaterWork, hunk: Hunk, own: Range, found: Range): boolean {
  const marginsOf = (text: string, range: Range) =>
    MARGINS.map((side) => marginOf(text, range, side)).map(({ from, to }) => text.slice(from, to));
  const [was, is] = [marginsOf(left, own), marginsOf(today, found)];
  return !hunk.insert.trim() && fillsLines(left, own) && was.some((margin, side) => margin !== is[side]);
}

/** Whether a sentence that goes is all that is left of its line, so that the space which it would take is a margin now. */
function isLeftAlone({ left, today }: LaterWork, hunk: Hunk, own: Range, found: Range): boolean {
  return hunk.insert === "" && !fillsLines(left, own) && fillsLines(today, found);
}

/** Whether a line comes back with an indent of its own, in place of one whose indent has changed. */
function isIndentedByBoth({ left, today }: LaterWork, hunk: Hunk, own: Range, found: Range): boolean {
  const indentOf = (text: string, range: Range) => text.slice(marginOf(text, range, "start").from, range.from);
  return (
    /^[ \t]+\S/.test(hunk.insert) &&
    lineStart(left, hunk.at) === hunk.at &&
    indentOf(left, own) !== indentOf(today, found)
  );
}

function replaceAt(later: LaterWork, hunk: Hunk, own: Range, found: Range & { returned: boolean }): Placement {
  const { left, today } = later;
  const current = later.textAt(found);
  const isJoined = (was?: string, is = "") => was !== is && WORD.test(is);
  const isSame =
    oneLine(current) === oneLine(hunk.remove) &&
    !isJoined(left[own.from - 1], today[found.from - 1]) &&
    !isJoined(left[own.to], today[found.to]) &&
    !hasGrown(later, hunk, own, found) &&
    !isIndentedByBoth(later, hunk, own, found) &&
    // A line of code that went and then came in another function may as well have been written anew.
    (!found.returned || isSameBlock(later, hunk, found.from));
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
  const placed = units.map(({ from, to, key }) => ({ from: hunk.at + from, to: hunk.at + to, key }));
  const found = units.length > 1 && later.hasMoves ? later.firstLeftOf(placed) : undefined;
  return { lost: hunk, overlap: found && { older: hunk.insert, current: later.textAt(found) } };
}

/** Places a hunk that takes words out, with or without others for them. `own` is where those words were. */
export function placeRemoval(later: LaterWork, hunk: Hunk, own: Range): Placement {
  if (!later.disturbs(hunk)) return { inPlace: hunk };
  const found = later.follow(own);
  if (!found) return lose(later, hunk);
  if (found.returned || later.hasMoves || isLeftAlone(later, hunk, own, found))
    return replaceAt(later, hunk, own, found);
  if (![hasGrown, isRespaced, isIndentedByBoth].some((check) => check(later, hunk, own, found)))
    return { inPlace: hunk };
  return { inPlace: hunk, doubt: { older: hunk.insert, current: later.textAt(unitsAround(later.today, found)) } };
}
