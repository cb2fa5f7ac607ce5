import { type Route, routeBounds, routeEdge } from "../board/edge-route.ts";
import { boundsOf, inflate } from "../board/geometry.ts";
import type { Box, Card, Edge } from "../board/types.ts";
import { cardShapes, frameShape, labelLayout, labelShapes } from "./card-shapes.ts";
import { edgeLabelLayout, edgeLabelShapes, edgeShapes } from "./edge-shapes.ts";
import type { Look } from "./look.ts";
import { PALETTES, type Theme } from "./palette.ts";
import type { Shape } from "./shape.ts";

export interface RoutedEdge {
  edge: Edge;
  route: Route;
}

const MARGIN = 24;

export const largestFirst = (a: Box, b: Box): number => b.width * b.height - a.width * a.height;

/** Back to front: frames, edges and their labels, cards in the order given, then the labels of frames. */
export function layeredShapes(
  cards: readonly Card[],
  edges: readonly RoutedEdge[],
  look: Look,
  highlightOf: (id: string) => string | undefined = () => undefined,
): Shape[] {
  const frames = cards.filter((card) => card.type === "group").sort(largestFirst);
  const shapes = frames.map((frame) => frameShape(frame, look, highlightOf(frame.id)));
  const add = (more: Shape[]) => {
    for (const shape of more) shapes.push(shape);
  };
  for (const { edge, route } of edges) add(edgeShapes(edge, route, look, highlightOf(edge.id)));
  for (const { edge, route } of edges) add(edgeLabelShapes(edge, route, look));
  for (const card of cards) {
    if (card.type === "group") continue;
    add(cardShapes(card, look, highlightOf(card.id)));
    add(labelShapes(card, look));
  }
  // An outer frame's label wins where the two meet.
  for (const frame of frames.reverse()) add(labelShapes(frame, look));
  return shapes;
}

/** A picture of exactly these cards, and of the edges with both ends among them. An image's `source` is its card id. */
export function boardShapes(
  { cards, edges }: { cards: readonly Card[]; edges: readonly Edge[] },
  { theme, zoom = 1, ...options }: { theme: Theme } & Partial<Omit<Look, "palette">>,
): { shapes: Shape[]; box: Box; background: string } {
  const look: Look = { ...options, zoom, palette: PALETTES[theme] };
  const byId = new Map(cards.map((card) => [card.id, card]));
  const routed = edges.flatMap((edge) => {
    const from = byId.get(edge.fromNode);
    const to = byId.get(edge.toNode);
    return from && to ? [{ edge, route: routeEdge(edge, from, to) }] : [];
  });
  const bounds = boundsOf([
    ...cards,
    ...cards.flatMap((card) => labelLayout(card, look)?.box ?? []),
    ...routed.map(({ route }) => routeBounds(route)),
    ...routed.flatMap(({ edge, route }) => edgeLabelLayout(edge, route, look)?.box ?? []),
  ]);
  return {
    shapes: layeredShapes(cards, routed, look),
    box: inflate(bounds ?? { x: 0, y: 0, width: 0, height: 0 }, MARGIN),
    background: look.palette.background,
  };
}
