import { type Box, bottomOf, rightOf } from "../../../model/board/geometry.ts";
import type { Look } from "../../../model/paint/palette.ts";

const DOT_STEP = 24;
const DOT_ZOOM = 0.3;

/** The background and its dots. */
export function paintGround(context: CanvasRenderingContext2D, area: Box, { palette, zoom }: Look): void {
  context.fillStyle = palette.background;
  context.fillRect(area.x, area.y, area.width, area.height);
  if (zoom < DOT_ZOOM) return;
  const step = DOT_STEP * 2 ** Math.max(0, Math.ceil(Math.log2(0.9 / zoom)));
  // Whole device pixels keep the dots even, and spare the rasteriser its anti-aliasing.
  const scale = context.getTransform().a;
  const size = Math.round((1.4 * scale) / zoom) / scale;
  const snap = (at: number) => Math.round(at * scale) / scale;
  const firstFrom = (at: number) => Math.ceil(at / step) * step;
  // A line for each row, less the gaps between the columns: a hundred calls where there are thousands of dots.
  context.save();
  context.beginPath();
  for (let x = firstFrom(area.x); x < rightOf(area); x += step) context.rect(snap(x), area.y, size, area.height);
  context.clip();
  context.fillStyle = palette.dots;
  for (let y = firstFrom(area.y); y < bottomOf(area); y += step) context.fillRect(area.x, snap(y), area.width, size);
  context.restore();
}
