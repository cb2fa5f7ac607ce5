export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Point = Pick<Box, "x" | "y">;
export type Size = Pick<Box, "width" | "height">;

export const rightOf = (box: Box): number => box.x + box.width;
export const bottomOf = (box: Box): number => box.y + box.height;
export const areaOf = (size: Size): number => size.width * size.height;
export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const boxOf = ({ x, y, width, height }: Box): Box => ({ x, y, width, height });

export const contains = (outer: Box, inner: Box): boolean =>
  inner.x >= outer.x && inner.y >= outer.y && rightOf(inner) <= rightOf(outer) && bottomOf(inner) <= bottomOf(outer);

/** Whether the boxes share some area. Boxes that only touch do not. */
export const overlaps = (a: Box, b: Box): boolean =>
  a.x < rightOf(b) && b.x < rightOf(a) && a.y < bottomOf(b) && b.y < bottomOf(a);

/** What two boxes share, if they overlap. */
export function overlapOf(a: Box, b: Box): Box | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(rightOf(a), rightOf(b)) - x, Math.min(bottomOf(a), bottomOf(b)) - y];
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export const inflate = (box: Box, by: number): Box => ({
  x: box.x - by,
  y: box.y - by,
  width: box.width + 2 * by,
  height: box.height + 2 * by,
});

export function join(a: Box, b: Box): Box {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return { x, y, width: Math.max(rightOf(a), rightOf(b)) - x, height: Math.max(bottomOf(a), bottomOf(b)) - y };
}

export function boundsOf(boxes: Iterable<Box>): Box | undefined {
  let bounds: Box | undefined;
  for (const box of boxes) bounds = join(bounds ?? box, box);
  return bounds;
}

export const boxAt = ({ x, y }: Point): Box => ({ x, y, width: 0, height: 0 });

export const boxBetween = (a: Point, b: Point): Box => join(boxAt(a), boxAt(b));

export const distanceBetween = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });

export type Axis = "x" | "y";

export const LENGTH = { x: "width", y: "height" } as const;
export const placeOn = (box: Box, axis: Axis, share: number): number => box[axis] + box[LENGTH[axis]] * share;
