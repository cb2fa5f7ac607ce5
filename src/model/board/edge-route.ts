import { type Box, bottomOf, boundsOf, boxAt, distanceBetween, type Point, rightOf } from "./geometry.ts";
import type { Edge, Side } from "./types.ts";

/** Where an edge leaves and meets its cards, each at a right angle. */
export interface Ends {
  start: Point;
  end: Point;
  fromSide: Side;
  toSide: Side;
}

/** A cubic Bézier curve: an edge with nothing in its way. */
export interface Curve extends Ends {
  startControl: Point;
  endControl: Point;
}

/** Level and upright runs that lead around cards. */
export interface Detour extends Ends {
  bends: Point[];
}

export type Route = Curve | Detour;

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

type Sides = Pick<Edge, "fromSide" | "toSide">;

/** The sides that an edge names, or else those that suit it. */
export function sidesOf({ fromSide, toSide }: Sides, from: Box, to: Box): [Side, Side] {
  const usual: [Side, Side] = from === to ? ["right", "top"] : facingSides(from, to);
  return [isSide(fromSide) ? fromSide : usual[0], isSide(toSide) ? toSide : usual[1]];
}

export function curveBetween({ start, end, fromSide, toSide }: Ends): Curve {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const [out, back] = [OUTWARD[fromSide], OUTWARD[toSide]];
  const gap = out.x === -back.x && out.y === -back.y ? dx * out.x + dy * out.y : 0;
  // Between sides that face each other, reaching past the gap would make the curve wave.
  const reach = Math.max(24, Math.min(150, Math.hypot(dx, dy) * 0.4, gap > 0 ? gap * 0.7 : Number.POSITIVE_INFINITY));
  const startControl = stepOut(start, fromSide, reach);
  return { start, startControl, endControl: stepOut(end, toSide, reach), end, fromSide, toSide };
}

/** The curve between the middles of two sides, whatever lies in its way. */
export function plainCurve(edge: Sides, from: Box, to: Box): Curve {
  const [fromSide, toSide] = sidesOf(edge, from, to);
  return curveBetween({ start: anchorOf(from, fromSide), end: anchorOf(to, toSide), fromSide, toSide });
}

/** `t` runs from 0 at the start to 1 at the end. */
function pointOnCurve({ start, startControl, endControl, end }: Curve, t: number): Point {
  const s = 1 - t;
  const along = (a: number, b: number, c: number, d: number) =>
    s * s * s * a + 3 * s * t * (s * b + t * c) + t * t * t * d;
  return {
    x: along(start.x, startControl.x, endControl.x, end.x),
    y: along(start.y, startControl.y, endControl.y, end.y),
  };
}

const CURVE_STEPS = 24;

/** A line through these points keeps close to the route. */
export function pointsAlong(route: Route): Point[] {
  if ("bends" in route) return [route.start, ...route.bends, route.end];
  const points = [];
  for (let step = 0; step <= CURVE_STEPS; step++) points.push(pointOnCurve(route, step / CURVE_STEPS));
  return points;
}

export const legsOf = (points: readonly Point[]): [Point, Point][] =>
  points.slice(1).map((to, at) => [points[at] ?? to, to]);

export const lengthOf = (points: readonly Point[]): number =>
  legsOf(points).reduce((sum, [from, to]) => sum + distanceBetween(from, to), 0);

export const between = (from: Point, to: Point, share: number): Point => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** The point so far along a line, and whether the line is more level than upright there. */
export function placeAlong(points: readonly Point[], distance: number): Point & { isLevel: boolean } {
  let left = distance;
  for (const [from, to] of legsOf(points)) {
    const length = distanceBetween(from, to);
    const isLevel = Math.abs(to.x - from.x) >= Math.abs(to.y - from.y);
    if (left <= length) return { ...between(from, to, left / (length || 1)), isLevel };
    left -= length;
  }
  return { x: 0, y: 0, ...points.at(-1), isLevel: true };
}

/** A box that holds the whole route. */
export function routeBounds(route: Route): Box {
  const inner = "bends" in route ? route.bends : [route.startControl, route.endControl];
  return boundsOf([route.start, ...inner, route.end].map(boxAt)) ?? boxAt(route.start);
}

export function distanceToRoute(route: Route, point: Point): number {
  const distances = legsOf(pointsAlong(route)).map(([from, to]) => {
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const projected = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
    return distanceBetween(between(from, to, Math.min(1, Math.max(0, projected))), point);
  });
  return Math.min(...distances);
}

/** Its sign says on which hand `c` lies, going from `a` to `b`. */
export const turn = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

export function passesThrough(points: readonly Point[], box: Box): boolean {
  const { x: left, y: top } = box;
  const right = rightOf(box);
  const bottom = bottomOf(box);
  return points.some((b, at) => {
    const a = points[Math.max(0, at - 1)] ?? b;
    if (Math.max(a.x, b.x) <= left || Math.min(a.x, b.x) >= right) return false;
    if (Math.max(a.y, b.y) <= top || Math.min(a.y, b.y) >= bottom) return false;
    const handOf = (x: number, y: number) => turn(a, b, { x, y });
    const hands = [handOf(left, top), handOf(left, bottom), handOf(right, top), handOf(right, bottom)];
    return Math.min(...hands) <= 0 && Math.max(...hands) >= 0;
  });
}
