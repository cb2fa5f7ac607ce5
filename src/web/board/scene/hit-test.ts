import { anchorOf, distanceToRoute, OUTWARD, SIDES } from "../../../model/board/edge-route.ts";
import { isPictureCard } from "../../../model/board/framed-pictures.ts";
import {
  type Box,
  boxAt,
  centreOf,
  contains,
  distanceBetween,
  inflate,
  type Point,
} from "../../../model/board/geometry.ts";
import type { Card, Side } from "../../../model/board/types.ts";
import { largestFirst } from "../../../model/paint/board-shapes.ts";
import { labelLayout } from "../../../model/paint/card-shapes.ts";
import { edgeLabelBox } from "../../../model/paint/edges/shapes.ts";
import type { Look } from "../../../model/paint/palette.ts";
import type { Scene } from "./scene.ts";

/** `frame` is a frame's label or border, and `inside` its empty inside. */
type Hit = { on: "card" | "frame" | "inside"; id: string; card: Card } | { on: "edge"; id: string };

/** How near a line the pointer must be, on screen. */
const REACH_PIXELS = 7;

/** What is on top at a point, in the order that things are painted. */
export function hitAt(scene: Scene, point: Point, look: Look): Hit | undefined {
  const spot = boxAt(point);
  const reach = REACH_PIXELS / look.zoom;
  const nearby = scene.cardsIn(inflate(spot, Math.max(32, 24 / look.zoom)));
  const frames = nearby.filter((card) => card.type === "group").sort(largestFirst);
  const isOn = (box: Box | undefined) => box !== undefined && contains(box, spot);

  const labelled = frames.find((frame) => isOn(labelLayout(frame, look)?.box));
  if (labelled) return { on: "frame", id: labelled.id, card: labelled };
  const card = nearby.findLast((each) => each.type !== "group" && isOn(each));
  const isOnBorder = (frame: Card) => isOn(inflate(frame, reach)) && !isOn(inflate(frame, -reach));
  const over = card && isPictureCard(card) && frames.findLast((frame) => !contains(frame, card) && isOnBorder(frame));
  if (over) return { on: "frame", id: over.id, card: over };
  if (card) return { on: "card", id: card.id, card };
  const edges = scene.edgesIn(inflate(spot, reach), look.zoom);
  const lines = edges.map((routed) => ({ ...routed, distance: distanceToRoute(routed.route, point) }));
  const edge =
    edges.find((routed) => isOn(edgeLabelBox(routed, look.zoom))) ??
    lines.sort((a, b) => a.distance - b.distance).find(({ distance }) => distance <= reach);
  if (edge) return { on: "edge", id: edge.edge.id };
  const frame = frames.findLast((each) => isOn(inflate(each, reach)));
  return frame && { on: isOn(inflate(frame, -reach)) ? "inside" : "frame", id: frame.id, card: frame };
}

export function nearestSide(box: Box, point: Point): Side {
  const distance = (side: Side) => distanceBetween(anchorOf(box, side), point);
  return SIDES.reduce((best, side) => (distance(side) < distance(best) ? side : best));
}

export function nearestFirst(cards: Card[], point: Point): Card[] {
  const distance = (card: Card) => distanceBetween(centreOf(card), point);
  return cards.sort((a, b) => distance(a) - distance(b));
}

/** The card that an arrow key leads to: the nearest on that side, preferring those straight ahead. */
export function neighbourOf(scene: Scene, from: Card, side: Side): Card | undefined {
  const origin = centreOf(from);
  const heading = OUTWARD[side];
  let best: Card | undefined;
  let lowestCost = Number.POSITIVE_INFINITY;
  for (const card of scene.board.cards.values()) {
    if (card.type === "group") continue;
    const center = centreOf(card);
    const ahead = (center.x - origin.x) * heading.x + (center.y - origin.y) * heading.y;
    const aside = Math.abs((center.x - origin.x) * heading.y + (center.y - origin.y) * heading.x);
    const cost = ahead + aside * 3;
    if (ahead > 0 && cost < lowestCost) [best, lowestCost] = [card, cost];
  }
  return best;
}
