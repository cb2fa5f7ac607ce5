import type { Box, Point } from "./geometry.ts";
import type { Edge, Side } from "./types.ts";

/** A cubic Bézier curve that leaves and meets each card at a right angle. */
export interface Route {
  start: Point;
  startControl: Point;
  endControl: Point;
  end: Point;
  fromSide: Side;
  toSide: Side;
}

export const OUTWARD: Record<Side, Point> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};

export const SIDES: readonly Side[] = ["top", "right", "bottom", "left"];

export const stepOut = (point: Point, side: Side, distance: number): Point => ({
  x: point.x + OUTWARD[side].x * distance,
  y: point.y + OUTWARD[side].y * distance,
});

/** The middle of a side. */
export const anchorOf = (box: Box, side: Side): Point => ({
  x: box.x + (box.width * (1 + OUTWARD[side].x)) / 2,
  y: box.y + (box.height * (1 + OUTWARD[side].y)) / 2,
});

/** The sides across the widest gap between two boxes. */
export function facingSides(from: Box, to: Box): [Side, Side] {
  const dx = to.x + to.width / 2 - (from.x + from.width / 2);
  const dy = to.y + to.height / 2 - (from.y + from.height / 2);
  const gapX = Math.abs(dx) - (from.width + to.width) / 2;
  const gapY = Math.abs(dy) - (from.height + to.height) / 2;
  if (gapX >= gapY) return dx >= 0 ? ["right", "left"] : ["left", "right"];
  return dy >= 0 ? ["bottom", "top"] : ["top", "bottom"];
}

const isSide = (side: unknown): side is Side => SIDES.includes(side as Side);

export function routeEdge(edge: Pick<Edge, "fromSide" | "toSide">, from: Box, to: Box): Route {
  const fromSide = isSide(edge.fromSide) ? edge.fromSide : facingSides(from, to)[0];
  const toSide = isSide(edge.toSide) ? edge.toSide : facingSides(from, to)[1];
  const start = anchorOf(from, fromSide);
  const end = anchorOf(to, toSide);
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const [out, back] = [OUTWARD[fromSide], OUTWARD[toSide]];
  const gap = out.x === -back.x && out.y === -back.y ? dx * out.x + dy * out.y : 0;
  // Between sides that face each other, reaching past the gap would make the curve wave.
  const reach = Math.max(24, Math.min(150, Math.hypot(dx, dy) * 0.4, gap > 0 ? gap * 0.7 : Number.POSITIVE_INFINITY));
  const startControl = stepOut(start, fromSide, reach);
  return { start, startControl, endControl: stepOut(end, toSide, reach), end, fromSide, toSide };
}

/** `t` runs from 0 at the start to 1 at the end. */
export function pointOnRoute({ start, startControl, endControl, end }: Route, t: number): Point {
  const s = 1 - t;
  const along = (axis: "x" | "y") =>
    s * s * s * start[axis] + 3 * s * t * (s * startControl[axis] + t * endControl[axis]) + t * t * t * end[axis];
  return { x: along("x"), y: along("y") };
}

/** A box that holds the whole curve. */
export function routeBounds({ start, startControl, endControl, end }: Route): Box {
  const x = Math.min(start.x, startControl.x, endControl.x, end.x);
  const y = Math.min(start.y, startControl.y, endControl.y, end.y);
  const width = Math.max(start.x, startControl.x, endControl.x, end.x) - x;
  return { x, y, width, height: Math.max(start.y, startControl.y, endControl.y, end.y) - y };
}

export function distanceToRoute(route: Route, point: Point): number {
  const STEPS = 48;
  let nearest = Number.POSITIVE_INFINITY;
  let from = route.start;
  for (let step = 1; step <= STEPS; step++) {
    const to = pointOnRoute(route, step / STEPS);
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    const projected = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
    const share = Math.min(1, Math.max(0, projected));
    nearest = Math.min(nearest, Math.hypot(from.x + dx * share - point.x, from.y + dy * share - point.y));
    from = to;
  }
  return nearest;
}
