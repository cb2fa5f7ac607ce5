import type { Board } from "../../board/board.ts";
import { anchorOf, OUTWARD, sidesOf } from "../../board/edge-route.ts";
import type { Point } from "../../board/geometry.ts";
import type { Card, Edge, Side } from "../../board/types.ts";

const SPACING = 20;
/** Ports keep this far from a card's corners. */
const CORNER = 12;

export const portKey = (edge: Edge, end: "from" | "to"): string => `${end} ${edge.id}`;

interface Arrival {
  key: string;
  side: Side;
  /** Where the other end lies, clockwise from straight ahead. */
  bearing: number;
  /** Orders the edges that join the same two sides. */
  tie: string;
  /** Such edges run side by side if one of their cards takes them clockwise and the other the other way. */
  hand: number;
}

const clockwise = (side: Side): Point => ({ x: -OUTWARD[side].y, y: OUTWARD[side].x });
const dot = (a: Point, b: Point) => a.x * b.x + a.y * b.y;

function arrivalsOf(board: Board, card: Card, edge: Edge): Arrival[] {
  const [from, to] = [board.cards.get(edge.fromNode), board.cards.get(edge.toNode)];
  if (!from || !to) return [];
  const [fromSide, toSide] = sidesOf(edge, from, to);
  const ends = [
    { end: "from", here: from, side: fromSide, there: to, farSide: toSide },
    { end: "to", here: to, side: toSide, there: from, farSide: fromSide },
  ] as const;
  return ends.flatMap(({ end, here, side, there, farSide }) => {
    if (here.id !== card.id) return [];
    const [near, far] = [anchorOf(here, side), anchorOf(there, farSide)];
    const way = { x: far.x - near.x, y: far.y - near.y };
    const isOnOneSide = here === there && side === farSide;
    const bearing = isOnOneSide ? Math.PI : Math.atan2(dot(way, clockwise(side)), dot(way, OUTWARD[side]));
    const hand = `${here.id} ${side}` <= `${there.id} ${farSide}` ? 1 : -1;
    return { key: portKey(edge, end), side, bearing, tie: `${edge.id} ${end}`, hand };
  });
}

/** Where each edge meets this card, by `portKey`. No two share a point, and they are in the order that they part in. */
export function portsOn(board: Board, card: Card): Map<string, Point> {
  const arrivals = board.edgesOf(card.id).flatMap((edge) => arrivalsOf(board, card, edge));
  const ports = new Map<string, Point>();
  for (const [side, here] of Map.groupBy(arrivals, (arrival) => arrival.side)) {
    here.sort((a, b) => a.bearing - b.bearing || a.hand - b.hand || (a.tie < b.tie ? -a.hand : a.hand));
    // An edge that can run straight keeps the middle.
    const straight = here.flatMap(({ bearing }, at) => (Math.abs(bearing) < 0.02 ? at : []));
    const middle = ((straight[0] ?? 0) + (straight.at(-1) ?? here.length - 1)) / 2;
    const [anchor, along] = [anchorOf(card, side), clockwise(side)];
    const room = Math.max(0, (along.x ? card.width : card.height) / 2 - CORNER);
    const spacing = Math.min(SPACING, room / Math.max(0.5, middle, here.length - 1 - middle));
    for (const [at, { key }] of here.entries()) {
      const offset = Math.round((at - middle) * spacing);
      ports.set(key, { x: anchor.x + along.x * offset, y: anchor.y + along.y * offset });
    }
  }
  return ports;
}
