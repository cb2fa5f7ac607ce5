import { OUTWARD, pointOnRoute, type Route, stepOut } from "../board/edge-route.ts";
import type { Point } from "../board/geometry.ts";
import { textWidth, wrapText } from "../board/text-layout.ts";
import type { Box, Edge, Side } from "../board/types.ts";
import { baselineIn, type Look, legibleSize } from "./look.ts";
import type { Shape } from "./shape.ts";

type EdgeStyle = Pick<Edge, "fromEnd" | "toEnd" | "color">;

/** Below these zooms, edges lose their labels and then their arrowheads. */
export const EDGE_LABEL_ZOOM = 0.25;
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
export function edgeShapes(edge: EdgeStyle, route: Route, { palette, zoom }: Look, highlight?: string): Shape[] {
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

export function edgeLabelShapes(edge: Edge, route: Route, look: Look): Shape[] {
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
