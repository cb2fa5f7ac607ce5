import type { Board } from "../../model/board/board.ts";
import { contains } from "../../model/board/geometry.ts";
import { isMove } from "../../model/board/members.ts";
import type { BoardChange, Card, ItemChange } from "../../model/board/types.ts";
import { growth, type Hunk, hunkEnd, type TextChange } from "../../model/change/text.ts";
import { firstReaching, inked, meets, type Range, withLineFeeds } from "../../model/text.ts";
import type { Extent } from "../kinds/extent.ts";
import { plainChangeBetween, type Snapshot } from "../kinds/snapshot.ts";
import { BOTH, INSIDE, OUTSIDE, type Side } from "../log/sides.ts";

/** One version of a document, and what the fence held of it. */
interface Fenced<Content> {
  content: Content;
  held: Extent;
}

/** Where words stand, without the spaces around them: a diff may put those on either side of a fence's edge. */
function wordsAt(at: number, text: string): Range {
  const words = text.trimStart();
  const from = words ? at + text.length - words.length : at;
  return { from, to: from + (words ? words.trimEnd() : text).length };
}

/** Gives a test for whether a range meets any of the words that are held. */
function meetingWords({ content, held }: Fenced<Snapshot>): (range: Range) => boolean {
  const words = held.ranges.flatMap((range) => inked(content.plain, range) ?? []);
  return (range) => {
    const next = firstReaching(words, range.from + 1);
    return next !== undefined && meets(next, range);
  };
}

/**
 * For each hunk of a text's change. What was removed is judged by where the edges were, and what was written by where
 * they are. So a new section at the fence's very edge is outside.
 */
export function sidesOfText(text: TextChange, before: Fenced<Snapshot>, after: Fenced<Snapshot>): Side[] {
  const change = plainChangeBetween(before.content, after.content, text);
  const [metWords, meetsWords] = [meetingWords(before), meetingWords(after)];
  let shift = 0;
  const sides = change.map((hunk): Side => {
    const removed = wordsAt(hunk.at, hunk.remove);
    const written = hunk.insert.trim() ? wordsAt(hunk.at + shift, hunk.insert) : undefined;
    shift += growth(hunk);
    if (before.held.hasRange(removed) && (!written || after.held.hasRange(written))) return INSIDE;
    return metWords(removed) || (written && meetsWords(written)) ? BOTH : OUTSIDE;
  });
  if (sides.every((side) => side === INSIDE)) return [INSIDE];
  // Where line endings changed too, the hunks that were judged are not those that are stored.
  const isStored =
    change === text ||
    (change.length === text.length && change.every(({ insert }, at) => isAlike(insert, text[at]?.insert)));
  if (!isStored) return [sides.every((side) => side === OUTSIDE) ? OUTSIDE : BOTH];

  // The two ends of a move are one edit, and so are a deletion and the insertion in its place.
  const movedInside = new Set(text.filter((_, index) => sides[index] === INSIDE).map(({ move }) => move));
  const touch = (left?: Hunk, right?: Hunk) => left && right && hunkEnd(left) === right.at;
  return text.map((hunk, index) => {
    const isTied =
      (hunk.move !== undefined && movedInside.has(hunk.move)) ||
      (sides[index - 1] === INSIDE && touch(text[index - 1], hunk)) ||
      (sides[index + 1] === INSIDE && touch(hunk, text[index + 1]));
    return sides[index] === OUTSIDE && isTied ? BOTH : (sides[index] ?? BOTH);
  });
}

const isAlike = (plain: string, raw = "") => plain === withLineFeeds(raw);

const isFrame = ({ type }: Card) => type === "group";

const isOnlyMoved = ({ after }: ItemChange) => Object.keys(after ?? {}).every((key) => key === "x" || key === "y");

/** For each item of a board's change. */
export function sidesOfItems(change: BoardChange, before: Fenced<Board>, after: Fenced<Board>): Side[] {
  const sideOn = ({ content, held }: Fenced<Board>, item: ItemChange): Side[] => {
    if (!(item.on === "card" ? content.cards : content.edges).has(item.id)) return [];
    return [held.strayIn(content, [item]) ? OUTSIDE : INSIDE];
  };
  const isRemovedInside = (card: string) => before.held.hasId(card) && !after.content.cards.has(card);
  const frames = [...after.held.ids].flatMap((id) => after.content.cards.get(id) ?? []).filter(isFrame);
  const isPlaceTaken = (card?: Card) => card && frames.some((frame) => contains(frame, card));
  return change.map((item) => {
    const [first = INSIDE, last = first] = [...sideOn(before, item), ...sideOn(after, item)];
    // To put it back where a fenced frame has come to stand would bring it inside (P11).
    const hasLeft = isMove(item) || (item.on === "card" && !item.after);
    if (first === OUTSIDE && hasLeft && isPlaceTaken(before.content.cards.get(item.id))) return BOTH;
    if (first !== last) return isOnlyMoved(item) ? OUTSIDE : BOTH;
    // An edge cannot come back without its card.
    const edge = first === OUTSIDE && item.on === "edge" ? before.content.edges.get(item.id) : undefined;
    return edge && [edge.fromNode, edge.toNode].some(isRemovedInside) ? BOTH : first;
  });
}
