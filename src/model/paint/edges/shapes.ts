import { between, type Detour, OUTWARD, routeBounds, stepOut } from "../../board/edge-route.ts";
import { type Box, centreOf, distanceBetween, inflate, join, type Point } from "../../board/geometry.ts";
import { baselineIn, textWidth } from "../../board/text-layout.ts";
import type { Side } from "../../board/types.ts";
import { type Look, legibleSize } from "../palette.ts";
import type { Shape } from "../shape.ts";
import { grownBox, LABEL_TEXT, middleOf } from "./label.ts";
import type { RoutedEdge } from "./plan.ts";

/** Below this zoom, edges lose their arrowheads. */
export const ARROW_ZOOM = 0.12;
const ARROW_LENGTH = 11;
const BEND_RADIUS = 20;

const at = ({ x, y }: Point) => `${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`;

function arrowhead(tip: Point, side: Side, length: number): string {
  const base = stepOut(tip, side, length);
  const x = OUTWARD[side].y * length * 0.45;
  const y = OUTWARD[side].x * length * 0.45;
  return `M${at(tip)}L${at({ x: base.x + x, y: base.y + y })}L${at({ x: base.x - x, y: base.y - y })}Z`;
}

function detourPath({ start, bends, end }: Detour): string {
  const corners = bends.map((bend, place) => {
    const [before, after] = [bends[place - 1], bends[place + 1]];
    // A run between two bends gives half of itself to each.
    const towards = (other: Point, share: number) =>
      between(bend, other, Math.min(share, BEND_RADIUS / (distanceBetween(bend, other) || 1)));
    return `L${at(towards(before ?? start, before ? 0.5 : 1))}Q${at(bend)} ${at(towards(after ?? end, after ? 0.5 : 1))}`;
  });
  return `M${at(start)}${corners.join("")}L${at(end)}`;
}

/** `highlight` is the colour of a selected edge. */
export function edgeShapes({ edge, route }: RoutedEdge, { palette, zoom }: Look, highlight?: string): Shape[] {
  const stroke = highlight ?? palette.tint(edge.color).line;
  const strokeWidth = highlight && zoom >= ARROW_ZOOM ? Math.max(2.5, 1.5 / zoom) : Math.max(1.75, 1 / zoom);
  let heads = "";
  /** The line stops inside its arrowhead, or it would blunt the tip. */
  const pointed = (tip: Point, side: Side, bend: Point | undefined) => {
    const run = bend ? distanceBetween(tip, bend) * 0.75 : 30;
    const length = Math.min(run, legibleSize(ARROW_LENGTH, 6.5, zoom));
    heads += arrowhead(tip, side, length);
    return stepOut(tip, side, length * 0.9);
  };
  const bends = "bends" in route ? route.bends : undefined;
  const hasHeads = zoom >= ARROW_ZOOM;
  const start = hasHeads && edge.fromEnd === "arrow" ? pointed(route.start, route.fromSide, bends?.[0]) : route.start;
  const end = hasHeads && edge.toEnd !== "none" ? pointed(route.end, route.toSide, bends?.at(-1)) : route.end;
  const line: Shape =
    "bends" in route
      ? { type: "path", d: detourPath({ ...route, start, end }), stroke, strokeWidth }
      : {
          type: "curve",
          start,
          startControl: route.startControl,
          endControl: route.endControl,
          end,
          stroke,
          strokeWidth,
        };
  return heads ? [line, { type: "path", d: heads, fill: stroke }] : [line];
}

/** From afar a label grows to stay legible, as far as it has room. */
export function edgeLabelBox({ label }: RoutedEdge, zoom: number): Box | undefined {
  if (!label || zoom < label.leastZoom) return undefined;
  return grownBox(label, Math.min(label.mostGrowth, legibleSize(LABEL_TEXT.size, 10, zoom) / LABEL_TEXT.size));
}

export function edgeLabelShapes(routed: RoutedEdge, { palette, zoom, glyphWidth }: Look): Shape[] {
  const room = edgeLabelBox(routed, zoom);
  if (!room || !routed.label) return [];
  const { lines, pin, leader } = routed.label;
  const tint = palette.tint(routed.edge.color);
  const lineHeight = room.height / lines.length;
  const growth = lineHeight / LABEL_TEXT.lineHeight;
  const size = LABEL_TEXT.size * growth;
  // The room was estimated. The words keep to their pin in the font that they really have.
  const widest = Math.max(...lines.map((line) => textWidth(line, { size }, glyphWidth)));
  const width = widest + 2 * LABEL_TEXT.padding * growth;
  const box = { ...room, x: pin.x + ((room.x - pin.x) * width) / room.width, width };
  const strokeWidth = Math.max(1, 0.75 / zoom);
  const lead: Shape[] = leader
    ? [{ type: "path", d: `M${at(leader)}L${at(pin)}`, stroke: tint.line, strokeWidth, dash: [2, 3] }]
    : [];
  return [
    ...lead,
    { type: "box", ...box, radius: 4, fill: palette.background },
    ...lines.map((text, row): Shape => {
      const y = box.y + row * lineHeight + baselineIn(lineHeight, size);
      return { type: "text", text, x: centreOf(box).x, y, size, align: "middle", fill: tint.label };
    }),
  ];
}

/** Where its label is, or would be. */
export const edgeMiddle = ({ route, label }: RoutedEdge): Point => (label ? centreOf(label.box) : middleOf(route));

/** Holds the edge and its label at this zoom, or else at any. */
export function paintedBoundsOf(routed: RoutedEdge, zoom?: number): Box {
  const { route, label } = routed;
  const box = zoom === undefined ? label && grownBox(label, label.mostGrowth) : edgeLabelBox(routed, zoom);
  return box ? join(routeBounds(route), inflate(box, LABEL_TEXT.padding)) : routeBounds(route);
}
