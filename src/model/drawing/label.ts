import { lengthOf, placeAlong } from "../board/edge-route.ts";
import { centreOf, type Size } from "../board/geometry.ts";
import { textWidth, wrapText } from "../board/text-layout.ts";
import { type DrawingElement, pointsOf, textSize, uprightBox } from "./element.ts";

const PADDING = 5;
const LINE_LABEL_EMS = 11;
/** How much of a shape's width and height its words may use. */
const SHARES = new Map([
  ["ellipse", Math.SQRT1_2],
  ["diamond", 0.5],
]);

/** A shape's `label` as the bound text that Excalidraw would make of it. */
export function labelOf(shape: DrawingElement): DrawingElement | undefined {
  if (shape.type === "text" || shape.text === undefined) return undefined;
  const points = pointsOf(shape);
  const isLine = points.length > 0;
  const box = uprightBox(shape);
  const font = { size: shape.fontSize, mono: shape.isMono };
  const share = SHARES.get(shape.type) ?? 1;
  const room: Size = { width: box.width * share - 2 * PADDING, height: box.height * share - 2 * PADDING };
  // Our estimate of a word's width is generous, and a word that is cut in two is worse than one that sticks out.
  const widestWord = shape.text.split(/\s/).reduce((most, word) => Math.max(most, textWidth(word, font) + 1), 0);
  const usual = isLine ? font.size * LINE_LABEL_EMS : room.width;
  const wrapped = wrapText(shape.text, Math.max(usual, Math.min(widestWord, usual * 1.6), font.size), font).join("\n");
  const { width, height } = textSize(wrapped, shape);
  const centre = isLine ? placeAlong(points, lengthOf(points) / 2) : centreOf(box);
  const aside = (align: string | undefined, [low, high]: string[], spare: number) =>
    isLine ? 0 : (Math.max(0, spare) / 2) * (Number(align === high) - Number(align === low));
  return {
    ...shape,
    type: "text",
    containerId: shape.id,
    points: [],
    wrapped,
    stroke: shape.ink,
    width,
    height,
    x: centre.x - width / 2 + aside(shape.textAlign, ["left", "right"], room.width - width),
    y: centre.y - height / 2 + aside(shape.verticalAlign, ["top", "bottom"], room.height - height),
  };
}
