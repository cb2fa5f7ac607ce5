import { framesAround } from "../board.ts";
import type { Draft } from "../draft.ts";
import {
  type Box,
  bottomOf,
  boundsOf,
  centreOf,
  contains,
  distanceBetween,
  inflate,
  join,
  overlaps,
  type Point,
  rightOf,
  type Size,
} from "../geometry.ts";
import type { Card } from "../types.ts";

/** Between neighbours. It also leaves room for the label that is drawn above a frame or a titled picture. */
export const GAP = 50;
/** Between a frame and its cards. */
export const PADDING = 40;
/** A search looks at this many places, so that a crowded board costs no more than an empty one. */
const SEARCH_STEPS = 120;
const ROW_WIDTH = 1400;

/** Where something should land: at the first free one of `spots`, or else as close to `around` as there is room. */
export interface Wish {
  spots: Point[];
  around: Box;
}

const beside = (box: Box, size: Size, at: Point = box, gap = GAP): Point[] => [
  { x: rightOf(box) + gap, y: at.y },
  { x: at.x, y: bottomOf(box) + gap },
  { x: box.x - gap - size.width, y: at.y },
  { x: at.x, y: box.y - gap - size.height },
];

export const wishAt = (point: Point, size: Size): Wish => ({
  spots: [point],
  around: { ...size, x: point.x, y: point.y },
});

export const wishBeside = (anchor: Box, size: Size, gap = GAP): Wish => ({
  spots: beside(anchor, size, anchor, gap),
  around: anchor,
});

/** After the anchor as words follow on a page: to its right, or on a new row once its row is long. */
export function wishAfter(draft: Draft, anchor: Box, size: Size): Wish {
  let row = anchor;
  while (row.width < ROW_WIDTH) {
    const { x, y } = row;
    const neighbour = draft
      .cardsIn({ x: x - GAP, y, width: 0, height: 0 })
      .find((card) => card.y === y && rightOf(card) === x - GAP);
    if (!neighbour) break;
    row = join(row, neighbour);
  }
  const nextRow = { x: row.x, y: bottomOf(row) + GAP };
  const isFull = row.width + GAP + size.width > ROW_WIDTH;
  return { spots: isFull ? [nextRow] : [{ x: rightOf(anchor) + GAP, y: anchor.y }, nextRow], around: anchor };
}

/** Free places, best first. Within a frame, a place may reach past the frame's edge. */
function* freeBoxes(draft: Draft, size: Size, wish: Wish, frame?: Card): Generator<Box, undefined> {
  const holders = new Set(frame ? [frame, ...framesAround(draft, frame)].map(({ id }) => id) : []);
  const target = centreOf(wish.around);
  const open: { box: Box; cost: number }[] = [];
  const seen = new Set<string>();
  const offer = (point: Point, rank?: number) => {
    const box = { x: Math.round(point.x), y: Math.round(point.y), width: size.width, height: size.height };
    const key = `${box.x} ${box.y}`;
    if (seen.has(key) || (frame && (box.x < frame.x || box.y < frame.y))) return;
    seen.add(key);
    open.push({ box, cost: rank ?? distanceBetween(centreOf(box), target) });
  };
  for (const [rank, spot] of wish.spots.entries()) offer(spot, rank - wish.spots.length);

  for (let step = 0; step < SEARCH_STEPS && open.length > 0; step++) {
    const best = open.reduce((a, b) => (b.cost < a.cost ? b : a));
    open.splice(open.indexOf(best), 1);
    const margin = inflate(best.box, PADDING - 1);
    const blockers = boundsOf(draft.cardsIn(margin).filter((card) => !holders.has(card.id) && overlaps(card, margin)));
    if (!blockers) yield best.box;
    else for (const point of beside(blockers, size, best.box)) offer(point);
  }
}

/** A free place outside every frame. There always is one. */
export function findRoom(draft: Draft, size: Size, wish: Wish): Point {
  const near = freeBoxes(draft, size, wish).next().value;
  if (near) return near;
  const distance = (point: Point) => distanceBetween(point, wish.around);
  const beyond = beside(draft.bounds() ?? wish.around, size, wish.around);
  const { x, y } = beyond.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  return { x: Math.round(x), y: Math.round(y) };
}

/** A free place inside the frame as it is. */
export function findRoomWithin(draft: Draft, size: Size, wish: Wish, frame: Card): Point | undefined {
  const inside = inflate(frame, -PADDING / 2);
  return [...freeBoxes(draft, size, wish, frame)].find((box) => contains(inside, box));
}

/** A free place inside the frame, which grows if it must and can. */
export function makeRoomWithin(draft: Draft, size: Size, wish: Wish, frame: Card): Point | undefined {
  const corner = { x: frame.x + PADDING, y: frame.y + PADDING };
  const wider = { ...wish, spots: [...wish.spots, corner] };
  const free = [...freeBoxes(draft, size, wider, frame)];
  const inside = inflate(frame, -PADDING / 2);
  const fitting = free.find((box) => contains(inside, box));
  if (fitting) return fitting;

  const outside = [PADDING - GAP, 0].flatMap((by) => beside(inflate(frame, by), size, corner));
  // The longer side counts double, which keeps a growing frame near the shape of a screen.
  const cost = (box: Box) => {
    const { width, height, x, y } = join(frame, inflate(box, PADDING));
    return width + height * 1.5 + Math.max(width, height * 1.5) + 4 * (frame.x - x + frame.y - y);
  };
  const isClear = (box: Box) =>
    draft.cardsIn(box).every((card) => !overlaps(card, box) || (card.type === "group" && contains(card, frame)));
  return [...free, ...outside.map(({ x, y }) => ({ ...size, x: Math.round(x), y: Math.round(y) }))]
    .sort((a, b) => cost(a) - cost(b))
    .find((box) => isClear(inflate(box, PADDING / 2)) && growToHold(draft, frame, inflate(box, PADDING)));
}

/** The parts of `outer` that lie beyond `inner`. */
function rim(outer: Box, inner: Box): Box[] {
  const strips = [
    { ...outer, width: inner.x - outer.x },
    { ...outer, height: inner.y - outer.y },
    { ...outer, x: rightOf(inner), width: rightOf(outer) - rightOf(inner) },
    { ...outer, y: bottomOf(inner), height: bottomOf(outer) - bottomOf(inner) },
  ];
  return strips.filter((strip) => strip.width > 0 && strip.height > 0);
}

/**
 * Grows a card or frame to cover `box`, and the frames around it with it. Nothing changes, and the answer is false, if
 * any of them would reach another card or is not the caller's to change.
 */
export function growToHold(draft: Draft, card: Card, box: Box): boolean {
  const grown = new Map<string, Card>();
  const chain = [card, ...framesAround(draft, card)];
  const exempt = new Set(chain.map(({ id }) => id));
  for (const old of chain) {
    const needed = old === card ? box : boundsOf(grown.values());
    if (!needed || contains(old, needed)) continue;
    const now = { ...old, ...join(old, old === card ? needed : inflate(needed, PADDING / 2)) };
    const isBlocked = (strip: Box) =>
      draft.cardsIn(strip).some((other) => !exempt.has(other.id) && overlaps(other, strip));
    if (!draft.isVisible(old.id) || rim(now, old).some(isBlocked)) return false;
    grown.set(old.id, now);
  }
  // Frames around the card may overlap each other, and one must not come to hold another.
  const swallows = (outer: Card, inner: Card) =>
    !contains(outer, inner) && contains(grown.get(outer.id) ?? outer, grown.get(inner.id) ?? inner);
  if (chain.some((outer) => grown.has(outer.id) && chain.some((inner) => swallows(outer, inner)))) return false;
  for (const now of grown.values()) draft.put(now);
  return true;
}
