import type { Piece } from "../board/content/layout.ts";
import type { Run } from "../board/content/lines.ts";
import { type Box, bottomOf, contains, type Point, rightOf } from "../board/geometry.ts";
import { clipText, type GlyphWidth } from "../board/text-layout.ts";
import type { Palette } from "./palette.ts";
import type { Shape } from "./shape.ts";

/** A run of words whose left edge and baseline are `at`, with its ground and the lines through and under it. */
export function runShapes(
  { text, style, font, width, lead = 0, trail = 0, isAlone }: Run,
  at: Point,
  palette: Palette,
): Shape[] {
  const { size, bold, italic, mono } = font;
  const { x } = at;
  const y = at.y + size * (style.shift === "up" ? -0.45 : style.shift === "down" ? 0.25 : 0);
  const tone = style.link || style.tag ? "note" : style.notice ? "quiet" : style.tone;
  const fill = tone ? palette.tones[tone] : (style.color ?? palette.ink);
  const stroke = (above: number): Shape => ({ type: "box", x, y: y - above, width, height: size / 14, fill });
  const ground = (paint: Pick<Shape, "fill" | "stroke" | "strokeWidth" | "dash">): Shape => {
    return { type: "box", x, y: y - size * 1.05, width, height: size * 1.4, radius: 3, ...paint };
  };
  // Whatever font it is read in, it must meet its neighbours, and a line must strike these words and no others.
  const length = isAlone && !style.struck ? undefined : width - lead - trail;
  const shapes: Shape[] = [];
  if (style.marked) shapes.push(ground({ fill: palette.marker }));
  if (style.code || style.tag) shapes.push(ground({ fill: `${palette.ink}12` }));
  if (style.notice) shapes.push(ground({ stroke: palette.muted, strokeWidth: 1, dash: [3, 3] }));
  if (text) shapes.push({ type: "text", text, x: x + lead, y, size, bold, italic, mono, fill, length });
  if (style.struck) shapes.push(stroke(size * 0.32));
  if (style.underlined) shapes.push(stroke(size * -0.12));
  return shapes;
}

function taskShapes({ x, y, width, height }: Box, isDone: boolean, { muted, background }: Palette): Shape[] {
  const box = { type: "box", x, y, width, height, radius: 2.5 } as const;
  if (!isDone) return [{ ...box, stroke: muted, strokeWidth: 1 }];
  const tick = `M${x + width * 0.22} ${y + height * 0.52}l${width * 0.2} ${height * 0.2}l${width * 0.38} ${height * -0.44}`;
  return [
    { ...box, fill: muted },
    { type: "path", d: tick, stroke: background, strokeWidth: 2 },
  ];
}

/** The pieces that a card has room for in `area`, whose top left corner they are placed from. */
export function pieceShapes(pieces: readonly Piece[], area: Box, palette: Palette, glyphWidth?: GlyphWidth): Shape[] {
  return pieces.flatMap((piece): Shape[] => {
    const box = { x: area.x + piece.x, y: area.y + piece.y, width: piece.width, height: piece.height };
    const [width, height] = [Math.min(box.width, rightOf(area) - box.x), Math.min(box.height, bottomOf(area) - box.y)];
    if (width <= 0 || height <= 0) return [];
    if (piece.kind === "task") return height < box.height ? [] : taskShapes(box, piece.isDone, palette);
    if (piece.kind === "picture") {
      const { source, isThemed } = piece.picture;
      return source ? [{ type: "image", source, isThemed, ...box, ...(!contains(area, box) && { clip: area }) }] : [];
    }
    if (piece.kind === "run") {
      const { run, baseline } = piece;
      if (baseline + 2 > area.height) return [];
      const shown = width < box.width ? { ...run, width, text: clipText(run.text, width, run.font, glyphWidth) } : run;
      return runShapes(shown, { x: box.x, y: area.y + baseline }, palette);
    }
    const color = piece.tone ? palette.tones[piece.tone] : `${palette.ink}28`;
    const ground = piece.tone ? `${color}14` : `${palette.ink}0c`;
    const paint =
      piece.kind === "outline" ? { stroke: color, strokeWidth: 1 } : { fill: piece.kind === "rule" ? color : ground };
    return [{ type: "box", ...box, width, height, radius: piece.radius, ...paint }];
  });
}
