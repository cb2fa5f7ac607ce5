import { backgroundOf } from "../board/background.ts";
import { type Box, boxOf, centreOf, join, type Size } from "../board/geometry.ts";
import { type Card, fieldsOf } from "../board/types.ts";
import type { Look } from "./palette.ts";
import type { Shape } from "./shape.ts";

function placed(frame: Box, style: unknown, size: Size): Box {
  if (style === "repeat") return { x: frame.x, y: frame.y, width: size.width, height: size.height };
  const scale = (style === "ratio" ? Math.min : Math.max)(frame.width / size.width, frame.height / size.height);
  const [width, height, centre] = [size.width * scale, size.height * scale, centreOf(frame)];
  return { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
}

/** A frame's background fills it, unless its `backgroundStyle` is `ratio`, to show it whole, or `repeat`. */
export function backgroundShape(frame: Card, look: Look): Shape | undefined {
  const image = backgroundOf(frame);
  const size = image && look.pictureSizeOf?.(image);
  if (!size) return undefined;
  const style = fieldsOf(frame).backgroundStyle;
  const box = placed(frame, style, size);
  if (look.hasPicture?.({ ...image, ...join(frame, box) }) === false) return undefined;
  return { type: "image", source: frame.id, ...box, clip: boxOf(frame), repeats: style === "repeat" };
}
