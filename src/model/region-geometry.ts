import { type Box, bottomOf, contains, overlapOf, rightOf, type Size } from "./board/geometry.ts";
import type { Region } from "./region.ts";

export const holdsRegion = (outer: Region, inner: Region): boolean =>
  outer.page === inner.page && (!outer.box || (!!inner.box && contains(outer.box, inner.box)));

/** What two regions share, if anything. */
export function sharedRegion(a: Region, b: Region): Region | undefined {
  if (a.page !== b.page) return undefined;
  if (!a.box || !b.box) return a.box ? a : b;
  const box = overlapOf(a.box, b.box);
  return box && { page: a.page, box };
}

/** The whole pixels or points that a box touches, of something of this size, which for A4 is not whole itself. */
export function wholeBoxIn({ width, height }: Size, box: Box): Box | undefined {
  const [x, y] = [Math.floor(box.x), Math.floor(box.y)];
  const whole = { x, y, width: Math.ceil(rightOf(box)) - x, height: Math.ceil(bottomOf(box)) - y };
  return overlapOf({ x: 0, y: 0, width: Math.ceil(width), height: Math.ceil(height) }, whole);
}
