import { OUTWARD, pointOnRoute, type Route, routeBounds, routeEdge, stepOut } from "../board/edge-route.ts";
import { areaOf, type Box, boundsOf, inflate, type Point } from "../board/geometry.ts";
import { textWidth, wrapText } from "../board/text-layout.ts";
import type { Card, Edge, Side } from "../board/types.ts";
import { cardShapes, frameShape, labelLayout, labelShapes } from "./card-shapes.ts";
import { baselineIn, type Look, legibleSize, PALETTES, type Theme } from "./palette.ts";
import type { Shape } from "./shape.ts";

type EdgeStyle = Pick<Edge, "fromEnd" | "toEnd" | "color">;

/** Below these zooms, edges lose their labels and then their arrowheads. */
const EDGE_LABEL_ZOOM = 0.25;
const ARROW_ZOOM = 0.12;

const LABEL_WIDTH_EMS = 16;
const LABEL_LINES = 6;

const at = ({ x, y }: Point) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

function arrowhead(tip: Point, side: Side, length: number): string {
  const base = stepOut(tip, side, length);
  const x = OUTWARD[side].y * length * 0.45;
  const y = OUTWARD[side].x * length * 0.45;
  return `M${at(tip)}L${at({ x: base.x + x, y: base.y + y })}L${at({ x: base.x - x, y: base.y - y })}Z`;
}

/** `highlight` is the colour of a selected edge. */
function edgeShapes(edge: EdgeStyle, route: Route, { palette, zoom }: Look, highlight?: string): Shape[] {
  const stroke = highlight ?? palette.tint(edge.color).line;
  const strokeWidth = highlight && zoom >= ARROW_ZOOM ? Math.max(2.5, 1.5 / zoom) : Math.max(1.75, 1 / zoom);
  const { start, startControl, endControl, end } = route;
  const line: Shape = { type: "curve", start, startControl, endControl, end, stroke, strokeWidth };
  if (zoom < ARROW_ZOOM) return [line];
  const length = Math.max(11, Math.min(30, 6.5 / zoom));
  let heads = "";
  // The line stops inside its arrowhead, or it would blunt the tip.
  if (edge.fromEnd === "arrow") {
    heads += arrowhead(route.start, route.fromSide, length);
    line.start = stepOut(route.start, route.fromSide, length * 0.9);
  }
  if (edge.toEnd !== "none") {
    heads += arrowhead(route.end, route.toSide, length);
    line.end = stepOut(route.end, route.toSide, length * 0.9);
  }
  return heads ? [line, { type: "path", d: heads, fill: stroke }] : [line];
}

export function edgeLabelLayout(edge: Edge, route: Route, { zoom, glyphWidth }: Look) {
  if (typeof edge.label !== "string" || !edge.label || zoom < EDGE_LABEL_ZOOM) return undefined;
  const font = { size: legibleSize(13, Math.min(10, 32 * zoom), zoom) };
  const lines = wrapText(edge.label, font.size * LABEL_WIDTH_EMS, font, glyphWidth);
  if (lines.length > LABEL_LINES) lines.splice(LABEL_LINES - 1, lines.length, "…");
  const lineHeight = font.size * 1.35;
  const width = Math.max(...lines.map((line) => textWidth(line, font, glyphWidth))) + font.size * 0.8;
  const height = lines.length * lineHeight;
  const middle = pointOnRoute(route, 0.5);
  const box: Box = { x: middle.x - width / 2, y: middle.y - height / 2, width, height };
  return { box, lines, lineHeight, size: font.size };
}

function edgeLabelShapes(edge: Edge, route: Route, look: Look): Shape[] {
  const layout = edgeLabelLayout(edge, route, look);
  if (!layout) return [];
  const { box, lines, lineHeight, size } = layout;
  const fill = look.palette.tint(edge.color).label;
  const x = box.x + box.width / 2;
  return [
    { type: "box", ...box, radius: 4, fill: look.palette.background },
    ...lines.map((text, row): Shape => {
      const y = box.y + row * lineHeight + baselineIn(lineHeight, size);
      return { type: "text", text, x, y, size, align: "middle", fill };
    }),
  ];
}

export interface RoutedEdge {
  edge: Edge;
  route: Route;
}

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
