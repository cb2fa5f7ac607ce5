import { type Font, type GlyphWidth, MONO_FONTS, SANS_FONTS } from "../../model/board/text-layout.ts";
import type { Shape } from "../../model/paint/shape.ts";

type ImageShape = Extract<Shape, { type: "image" }>;
/** `ground` goes under a picture that is partly transparent. */
type PictureOf = (shape: ImageShape) => { bitmap: ImageBitmap; ground?: string } | undefined;

const cssFont = ({ size, bold, italic, mono }: Font) =>
  `${italic ? "italic " : ""}${bold ? 600 : 400} ${size}px ${mono ? MONO_FONTS : SANS_FONTS}`;

export function contextOf(canvas: HTMLCanvasElement, alpha = true): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha });
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

const MEASURING_SIZE = 100;
const glyphWidths = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()] as const;
let ruler: CanvasRenderingContext2D | undefined;

/** Measures each character once. Kerning only narrows a line, so wrapping by these widths never overflows. */
export const measureGlyphWidth: GlyphWidth = (character, { bold, mono }) => {
  const known = glyphWidths[mono ? 2 : bold ? 1 : 0];
  let width = known.get(character);
  if (width === undefined) {
    ruler ??= contextOf(document.createElement("canvas"));
    ruler.font = cssFont({ size: MEASURING_SIZE, bold, mono });
    width = ruler.measureText(character).width / MEASURING_SIZE;
    known.set(character, width);
  }
  return width;
};

/** As large as fits in the box, centred, without stretching. */
function drawPicture(context: CanvasRenderingContext2D, box: ImageShape, bitmap: ImageBitmap, ground?: string): void {
  const scale = Math.min(box.width / bitmap.width, box.height / bitmap.height);
  const [width, height] = [bitmap.width * scale, bitmap.height * scale];
  const place = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height] as const;
  context.save();
  if (box.clip) {
    context.beginPath();
    context.rect(box.clip.x, box.clip.y, box.clip.width, box.clip.height);
    context.clip();
  }
  const tiles = box.repeats && context.createPattern(bitmap, "repeat");
  if (tiles) {
    tiles.setTransform({ a: box.width / bitmap.width, d: box.height / bitmap.height, e: box.x, f: box.y });
    context.fillStyle = tiles;
    context.fill();
  } else {
    if (ground) {
      context.fillStyle = ground;
      context.fillRect(...place);
    }
    context.drawImage(bitmap, ...place);
  }
  context.restore();
}

/** Paints a board's shapes under the context's transform. Ellipses, rotation and opacity belong to drawings alone. */
export function paintCanvas(context: CanvasRenderingContext2D, shapes: readonly Shape[], pictureOf: PictureOf): void {
  // Setting a context's state costs far more than comparing, and neighbouring shapes mostly share it.
  let fill: string | undefined;
  let stroke: string | undefined;
  let strokeWidth: number | undefined;
  let font: Font | undefined;
  let align: string | undefined;
  let dash: number[] | undefined;

  for (const shape of shapes) {
    if (shape.fill && shape.fill !== fill) context.fillStyle = fill = shape.fill;
    if (shape.stroke) {
      if (shape.stroke !== stroke) context.strokeStyle = stroke = shape.stroke;
      if (shape.strokeWidth !== strokeWidth) context.lineWidth = strokeWidth = shape.strokeWidth ?? 1;
      if (shape.dash !== dash) context.setLineDash(shape.dash ?? []);
      dash = shape.dash;
    }
    if (shape.type === "box" && !shape.radius) {
      if (shape.fill) context.fillRect(shape.x, shape.y, shape.width, shape.height);
      if (shape.stroke) context.strokeRect(shape.x, shape.y, shape.width, shape.height);
    } else if (shape.type === "box") {
      context.beginPath();
      context.roundRect(shape.x, shape.y, shape.width, shape.height, shape.radius);
      if (shape.fill) context.fill();
      if (shape.stroke) context.stroke();
    } else if (shape.type === "curve") {
      const { start, startControl, endControl, end } = shape;
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.bezierCurveTo(startControl.x, startControl.y, endControl.x, endControl.y, end.x, end.y);
      context.stroke();
    } else if (shape.type === "path") {
      const path = new Path2D(shape.d);
      if (shape.fill) context.fill(path);
      if (shape.stroke) context.stroke(path);
    } else if (shape.type === "text") {
      const isSame = shape.size === font?.size && shape.bold === font.bold && shape.italic === font.italic;
      if (!isSame || shape.mono !== font?.mono) context.font = cssFont(shape);
      font = shape;
      const wanted = shape.align === "middle" ? "center" : (shape.align ?? "start");
      if (wanted !== align) align = context.textAlign = wanted;
      context.fillText(shape.text, shape.x, shape.y);
    } else if (shape.type === "image") {
      const picture = pictureOf(shape);
      if (picture) drawPicture(context, shape, picture.bitmap, picture.ground);
    }
  }
  if (dash) context.setLineDash([]);
}
