import { framesAround } from "../board.ts";
import type { Draft } from "../draft.ts";
import { type Axis, type Box, boxOf, contains, join, LENGTH, overlaps } from "../geometry.ts";
import { crossingsOf, type Move } from "../members.ts";
import type { Card } from "../types.ts";

/** What is kept between a growing card and its frame or its neighbour, unless there was less before. */
const CLEARANCE = 20;
/** The same before a frame, whose label lies outside it. */
const FRAME_CLEARANCE = 40;

/** One of the four ways to grow. Along it, a box runs from `start` up to `end`. */
function wayOf(axis: Axis, sign: 1 | -1) {
  const length = LENGTH[axis];
  const start = (box: Box) => (sign > 0 ? box[axis] : -box[axis] - box[length]);
  const end = (box: Box) => start(box) + box[length];
  const spanning = <T extends Box>(box: T, from: number, to: number): T => ({
    ...box,
    [axis]: sign > 0 ? from : 0 - to,
    [length]: to - from,
  });
  return { start, end, spanning };
}

const WAYS = [wayOf("y", 1), wayOf("x", 1), wayOf("y", -1), wayOf("x", -1)];

/** What must move or grow for the card to end at `reach`. The draft is only read. */
function makeWay(draft: Draft, card: Card, way: (typeof WAYS)[number], reach: number, mayCover: boolean): Move[] {
  const { start, end, spanning } = way;
  const moves = new Map<string, Move>();
  const open = new Set<Move>();
  const advance = (old: Card, from: number, to: number) => {
    const move = moves.get(old.id) ?? [old, old];
    if (from <= start(move[1]) && to <= end(move[1])) return;
    move[1] = spanning(old, Math.max(from, start(move[1])), Math.max(to, end(move[1])));
    moves.set(old.id, move);
    open.add(move);
  };
  const shift = (old: Card, by: number) => {
    if (by > 0) for (const each of draft.withMembers(old)) advance(each, start(each) + by, end(each) + by);
  };

  advance(card, start(card), reach);
  // This ends, since a card only ever affects those that end further along than it does.
  for (const move of open) {
    open.delete(move);
    const [old, now] = move;
    const clearOf = (place: number, room = CLEARANCE) => end(now) + Math.min(room, place - end(old));
    for (const frame of framesAround(draft, old)) advance(frame, start(frame), clearOf(end(frame)));
    if (mayCover && old === card) continue;
    const swept = spanning(boxOf(old), end(old), end(now) + FRAME_CLEARANCE);
    for (const other of draft.cardsIn(swept).filter((each) => overlaps(each, swept))) {
      const room = other.type === "group" ? FRAME_CLEARANCE : CLEARANCE;
      if (start(other) >= end(old)) shift(other, clearOf(start(other), room) - start(other));
      // A card that lies across a frame's border stays across it.
      else if (old.type === "group" && other.type !== "group" && contains(now, other))
        shift(other, end(now) - end(old));
    }
  }
  return [...moves.values()];
}

/**
 * Gives a card a new box and keeps every frame's members (P11): the frames around it grow, and what is in the way moves
 * along. With `mayCover` the card itself pushes nothing. If it cannot be done, the answer is false and nothing
 * changes.
 */
export function resizeInPlace(draft: Draft, card: Card, box: Box, mayCover = false): boolean {
  const originals = new Map([[card.id, card]]);
  for (const way of WAYS) {
    const reach = way.end(join(card, box));
    if (reach <= way.end(card)) continue;
    const moves = makeWay(draft, draft.card(card.id) ?? card, way, reach, mayCover);
    if (moves.some(([old]) => !draft.isVisible(old.id)) || crossingsOf(draft, moves).length > 0) {
      for (const original of originals.values()) draft.put(original);
      return false;
    }
    for (const [old, now] of moves) {
      if (!originals.has(old.id)) originals.set(old.id, old);
      draft.put(now);
    }
  }
  draft.put({ ...card, ...boxOf(box) });
  return true;
}
