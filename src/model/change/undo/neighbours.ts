import { countLineBreaks, inkAfter, inkBefore, inked, lineStart } from "../../text.ts";
import { unitsAround } from "../follow.ts";
import { endOfLine, MARGINS, marginOf } from "../margins.ts";
import { type Hunk, hunkEnd, rangeOf } from "../text.ts";
import type { LaterWork } from "./later-work.ts";
import { isSameSection } from "./owners.ts";

/** Beside a neighbour that it had, wherever that has gone in their section. */
function beside(later: LaterWork, hunk: Hunk, side: "above" | "below"): Hunk | undefined {
  const { left, today } = later;
  const isAbove = side === "above";
  const edge = isAbove ? inkBefore(left, hunk.at) : inkAfter(left, hunkEnd(hunk));
  if (edge === (isAbove ? 0 : left.length)) return undefined;
  const text = isAbove ? left.slice(edge, hunk.at) + hunk.insert : hunk.insert + left.slice(hunkEnd(hunk), edge);
  const ownSpace = isAbove ? text.slice(0, inkAfter(text, 0)) : text.slice(inkBefore(text, text.length));
  // What began a line and did not end it belongs with the rest of that line.
  const rest =
    hunk.insert.slice(inkBefore(hunk.insert, hunk.insert.length)) + left.slice(hunk.at, inkAfter(left, hunk.at));
  if (isAbove && ownSpace.includes("\n") && !rest.includes("\n") && inkAfter(left, hunk.at) < left.length)
    return undefined;
  const found = later.follow(unitsAround(left, isAbove ? { from: edge - 1, to: edge } : { from: edge, to: edge + 1 }));
  if (!found) return undefined;
  const [isOwnLine, margin] = [ownSpace.includes("\n"), isAbove ? "end" : "start"] as const;
  const neighbour = isOwnLine ? later.withAdded(found, margin) : found;
  const at = isAbove ? neighbour.to : neighbour.from;
  if ((isOwnLine && inked(today, marginOf(today, neighbour, margin))) || !isSameSection(later, hunk.at, at))
    return undefined;
  // Whole lines keep their own indent, and leave the neighbour the one that it has now.
  const start = lineStart(text, inkAfter(text, 0));
  if (!isAbove && isOwnLine && (start > 0 || marginOf(left, rangeOf(hunk), "start").from === hunk.at)) {
    const insert = text.slice(start, lineStart(text, text.length));
    return { at: marginOf(today, found, "start").from, remove: "", insert };
  }
  // And so with the spaces at their ends.
  if (isAbove && isOwnLine) {
    const end = endOfLine(text, inkBefore(text, text.length));
    return { at: endOfLine(today, at), remove: "", insert: text.slice(endOfLine(text, 0), end) };
  }
  // The space that the neighbour has on that side stays, for the text that is beside it now.
  return { at, remove: "", insert: isAbove ? text.trimEnd() : text.trimStart() };
}

/** The closer neighbour first: a list's first item goes with the second, and not with the heading. */
export function besideNeighbour(later: LaterWork, hunk: Hunk): Hunk | undefined {
  const { left } = later;
  // What splits a line needs both of its halves.
  if (MARGINS.every((side) => inked(left, marginOf(left, rangeOf(hunk), side)))) return undefined;
  const text =
    left.slice(inkBefore(left, hunk.at), hunk.at) + hunk.insert + left.slice(hunk.at, inkAfter(left, hunk.at));
  const [above, below] = [text.slice(0, inkAfter(text, 0)), text.slice(inkBefore(text, text.length))];
  const [first, second] =
    countLineBreaks(below) < countLineBreaks(above) ? (["below", "above"] as const) : (["above", "below"] as const);
  return beside(later, hunk, first) ?? beside(later, hunk, second);
}
