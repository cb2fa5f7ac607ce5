import { between, type Curve, legsOf, passesThrough, pointsAlong, routeBounds } from "../../board/edge-route.ts";
import { boxAt, boxBetween, distanceBetween, inflate, overlaps } from "../../board/geometry.ts";

/** Two lines this close, for this long, look like one, and the eye leaves by the wrong one. */
const CLOSE = 5;
const LONGEST_SHARED = 50;
const STEP = 10;

/** Curves that leave a crowded side together are let be: no route would part them. */
export function runsAlong(curve: Curve, other: Curve): boolean {
  const bounds = inflate(routeBounds(other), CLOSE);
  if (!overlaps(bounds, routeBounds(curve))) return false;
  const ends = [other.start, other.end];
  if ([curve.start, curve.end].some((a) => ends.some((b) => distanceBetween(a, b) < 3 * CLOSE))) return false;
  const line = pointsAlong(other);
  let shared = 0;
  for (const [from, to] of legsOf(pointsAlong(curve))) {
    const around = inflate(boxBetween(from, to), CLOSE);
    if (!overlaps(bounds, around) || !passesThrough(line, around)) continue;
    const length = distanceBetween(from, to);
    const steps = Math.ceil(length / STEP);
    for (let step = 0; step < steps; step++) {
      if (passesThrough(line, inflate(boxAt(between(from, to, step / steps)), CLOSE))) shared += length / steps;
    }
  }
  return shared > LONGEST_SHARED;
}
