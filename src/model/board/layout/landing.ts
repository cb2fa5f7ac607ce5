import type { Draft } from "../draft.ts";
import { type Box, bottomOf, contains, inflate, overlaps, type Point, rightOf } from "../geometry.ts";
import type { Card } from "../types.ts";
import { findRoom, makeRoomWithin, wishAt } from "./space.ts";

const MARGIN = 10;

function nearestInside(frame: Card, box: Box): Box {
  const inside = inflate(frame, -MARGIN);
  const x = Math.max(inside.x, Math.min(box.x, rightOf(inside) - box.width));
  const y = Math.max(inside.y, Math.min(box.y, bottomOf(inside) - box.height));
  return { ...box, x: Math.round(x), y: Math.round(y) };
}

/**
 * Where something lands that the person puts down at `box`: there if that is free, else as near as there is room. It
 * is in `holders`, innermost first, which grow in the draft if they must and can, and in no other frame.
 */
export function landingPlace(draft: Draft, box: Box, holders: Card[]): Point {
  const [frame] = holders;
  const wanted = frame && !contains(frame, box) ? nearestInside(frame, box) : box;
  const isHeldBy = (card: Card) => holders.includes(card) && contains(card, wanted) && !contains(wanted, card);
  if (draft.cardsIn(wanted).every((card) => isHeldBy(card) || !overlaps(card, wanted))) return wanted;
  const wish = wishAt(wanted, wanted);
  return (frame && makeRoomWithin(draft, wanted, wish, frame)) ?? findRoom(draft, wanted, wish);
}
