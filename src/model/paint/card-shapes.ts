import { cardKind, cardName, shortName } from "../board/card.ts";
import type { CardText } from "../board/content/blocks.ts";
import { type Box, boxOf } from "../board/geometry.ts";
import { baselineIn, clipText, textWidth } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { distantText } from "./distant-text.ts";
import { nearText } from "./near-text.ts";
import { type Look, legibleSize, READING_ZOOM } from "./palette.ts";
import type { Shape } from "./shape.ts";

export const CARD_RADIUS = 8;
const FRAME_RADIUS = 12;
/** A card narrower than this on screen has no room for words, and then none for a border. */
const TITLE_PIXELS = 36;
const BORDER_PIXELS = 16;
/** Words on a narrower card cannot be read while it moves, and hundreds of them would slow a zoom. */
const CROWDED_TITLE_PIXELS = 64;
/** A frame's name on screen. */
const NAME_PIXELS = { most: 12, least: 6 };
/** In ems. */
const LABEL_PADDING = 0.45;

function distantShapes(card: Card, look: Look, isLost: boolean): Shape[] {
  const own: CardText = { text: card.text ?? "", title: card.title, plain: card.plain };
  if (!isLost) return distantText(card, card.type === "text" ? own : { title: shortName(card), text: "" }, look);
  // As a text card, which has no bars that stand for a page's lines.
  const red = { ...look, palette: { ...look.palette, ink: look.palette.tones.bad } };
  return distantText({ ...card, type: "text" }, { title: `Missing: ${cardName(card)}`, text: "" }, red);
}

/** `highlight` is the border of a selected card. */
export function cardShapes(card: Card, look: Look, highlight?: string): Shape[] {
  const { palette, zoom } = look;
  const { x, y, width, height } = card;
  const tint = palette.tint(card.color);
  const loss = card.type === "file" ? look.lossOf?.(card) : undefined;
  const border = highlight ?? (loss ? palette.tones.bad : tint.border);
  const isPicture = !loss && card.type !== "text" && cardKind(card) === "image" && (look.hasPicture?.(card) ?? true);
  const picture: Shape[] = isPicture ? [{ type: "image", source: card.id, x, y, width, height }] : [];
  if (width * zoom < BORDER_PIXELS) {
    return isPicture && !highlight ? picture : [{ type: "box", x, y, width, height, fill: border }];
  }
  const radius = zoom < 0.2 ? 0 : CARD_RADIUS;
  const strokeWidth = highlight ? Math.max(2, 1.5 / zoom) : Math.max(1, 1 / zoom);
  if (isPicture) {
    const outline: Shape[] = [{ type: "box", x, y, width, height, stroke: border, strokeWidth }];
    return [...picture, ...(highlight || card.color ? outline : [])];
  }
  const body: Shape = { type: "box", x, y, width, height, radius, fill: tint.fill, stroke: border, strokeWidth };
  if (loss) body.dash = [4 * strokeWidth, 3 * strokeWidth];
  if (width * zoom < (look.isCrowded ? CROWDED_TITLE_PIXELS : TITLE_PIXELS)) return [body];
  if (look.isCovered?.(card)) return [body];
  const isDistant = look.isDraft || zoom < READING_ZOOM;
  return [body, ...(isDistant ? distantShapes(card, look, loss !== undefined) : nearText(card, look, loss))];
}

export function frameShape(frame: Card, { palette, zoom }: Look, highlight?: string): Shape {
  const tint = palette.tint(frame.color);
  const strokeWidth = highlight ? Math.max(2, 1.5 / zoom) : Math.max(1.5, 1 / zoom);
  const stroke = highlight ?? tint.border;
  return { type: "box", ...boxOf(frame), radius: FRAME_RADIUS, fill: tint.wash, stroke, strokeWidth };
}

/** From afar a frame's name is enlarged, but only as far as leaves it whole, if that can still be read. */
function nameSize(name: string, width: number, { zoom, glyphWidth }: Look): number {
  const ems = textWidth(name.slice(0, 200), { size: 1, bold: true }, glyphWidth) + 2 * LABEL_PADDING;
  const whole = (0.99 * width * zoom) / ems;
  return legibleSize(16, Math.min(NAME_PIXELS.most, Math.max(NAME_PIXELS.least, whole)), zoom);
}

/** The words above a frame, or above a picture or video that has a title. */
export function labelLayout(card: Card, look: Look) {
  const { zoom, glyphWidth } = look;
  if (card.type === "text") return undefined;
  const isFrame = card.type === "group";
  const isCaptioned = !isFrame && zoom >= READING_ZOOM && ["image", "video"].includes(cardKind(card));
  const label = isFrame ? card.label : isCaptioned ? card.title : undefined;
  if (typeof label !== "string" || !label || card.width * zoom < 28) return undefined;
  const line = label.replaceAll("\n", " ");
  const font = { size: isFrame ? nameSize(line, card.width, look) : 13, bold: isFrame };
  const padding = font.size * LABEL_PADDING;
  const text = clipText(line, card.width - 2 * padding, font, glyphWidth);
  const height = font.size * 1.55;
  const width = textWidth(text, font, glyphWidth) + 2 * padding;
  const box: Box = { x: card.x, y: card.y - height - font.size * 0.25, width, height };
  return { text, font, box, padding };
}

export function labelShapes(card: Card, look: Look): Shape[] {
  const layout = labelLayout(card, look);
  if (!layout) return [];
  const { text, font, box, padding } = layout;
  const tint = look.palette.tint(card.color);
  const y = box.y + baselineIn(box.height, font.size);
  if (card.type !== "group") return [{ type: "text", text, x: box.x, y, ...font, fill: tint.label }];
  return [
    { type: "box", ...box, radius: font.size * 0.35, fill: tint.greek },
    { type: "text", text, x: box.x + padding, y, ...font, fill: look.palette.ink },
  ];
}
