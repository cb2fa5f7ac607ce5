import { Board } from "../board/board.ts";
import { areaOf, type Box, boundsOf, inflate } from "../board/geometry.ts";
import type { Card, Edge } from "../board/types.ts";
import { backgroundShape } from "./background-shape.ts";
import { cardShapes, frameShape, labelLayout, labelShapes } from "./card-shapes.ts";
import { type RoutedEdge, Router } from "./edges/router.ts";
import { edgeLabelShapes, edgeShapes, paintedBoundsOf } from "./edges/shapes.ts";
import { type Look, PALETTES, type Theme } from "./palette.ts";
import type { Shape } from "./shape.ts";

const MARGIN = 24;

export const largestFirst = (a: Box, b: Box): number => areaOf(b) - areaOf(a);

/** Back to front: frames, edges and their labels, cards in the order given, then the labels of frames. */
export function layeredShapes(
  cards: readonly Card[],
  edges: readonly RoutedEdge[],
  look: Look,
  highlightOf: (id: string) => string | undefined = () => undefined,
): Shape[] {
  const frames = cards.filter((card) => card.type === "group").sort(largestFirst);
  const shapes = frames.flatMap((frame) => {
    const [background, outline] = [backgroundShape(frame, look), frameShape(frame, look, highlightOf(frame.id))];
    // A picture's corners are square.
    return background ? [background, { ...outline, radius: 0 }] : outline;
  });
  const add = (more: Shape[]) => {
    for (const shape of more) shapes.push(shape);
  };
  for (const routed of edges) add(edgeShapes(routed, look, highlightOf(routed.edge.id)));
  for (const routed of edges) add(edgeLabelShapes(routed, look));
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
  // The router is given nothing else, so no bend tells of a card that the picture leaves out (P1).
  const router = new Router(new Board({ cards: [...cards], edges: [...edges] }));
  const ids = edges.map(({ id }) => id);
  router.prepare(ids, zoom);
  const routed = ids.flatMap((id) => router.asDrawn(id) ?? []);
  const bounds = boundsOf([
    ...cards,
    ...cards.flatMap((card) => labelLayout(card, look)?.box ?? []),
    ...routed.map((each) => paintedBoundsOf(each, zoom)),
  ]);
  return {
    shapes: layeredShapes(cards, routed, look),
    box: inflate(bounds ?? { x: 0, y: 0, width: 0, height: 0 }, MARGIN),
    background: look.palette.background,
  };
}
