import { cardKind } from "../board/card.ts";
import { CARD_TEXT, type CardText, textBlocks, textLines } from "../board/card-text.ts";
import { CODE_TEXT, codeRows, gutterWidth, linesOf } from "../board/code.ts";
import { type Box, boxOf, type Size } from "../board/geometry.ts";
import { clipText, textWidth, wrappedLines } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { fileName } from "../document.ts";
import { documentName } from "../kinds.ts";
import { baselineIn, type Look, legibleSize, READING_ZOOM } from "./palette.ts";
import type { Shape } from "./shape.ts";

export const CARD_RADIUS = 8;
const FRAME_RADIUS = 12;
/** A card narrower than this on screen has no room for words, and then none for a border. */
const TITLE_PIXELS = 36;
const BORDER_PIXELS = 16;
const TITLE_LENGTH = 100;
const TITLE_LEADING = 1.22;
/** What code looks like from afar: each bar's indent and length, as shares of the width. */
const CODE_BARS: [number, number][] = [
  [0, 0.6],
  [0.06, 0.8],
  [0.06, 0.45],
  [0.12, 0.65],
  [0.06, 0.3],
  [0, 0.1],
];
const KIND_NAMES = { image: "Image", video: "Video", audio: "Audio", file: "File", code: "" };

/** What a card is called when it does not show text of its own. */
export function cardName(card: Card): string {
  if (card.title) return card.title;
  if (card.file === undefined) return card.url?.replace(/^https?:\/\/(www\.)?|\/$/g, "").slice(0, 200) ?? "";
  if (cardKind(card) !== "page") return fileName(card.file);
  return documentName(card.file) + (card.subpath?.replaceAll("#", " › ") ?? "");
}

function contentOf(card: Card, look: Look): CardText {
  const kind = cardKind(card);
  if (kind === "text" || kind === "markdown" || kind === "frame") {
    return { text: card.text ?? "", title: card.title, plain: card.plain };
  }
  if (kind === "code") return { title: cardName(card), text: "", plain: true };
  if (kind === "page") return { title: cardName(card), text: look.textOf?.(card) ?? "" };
  return { title: cardName(card), text: kind === "link" ? (card.url ?? "") : KIND_NAMES[kind], plain: true };
}

function bodyText(card: Card, content: CardText, { palette, glyphWidth }: Look): Shape[] {
  const shapes: Shape[] = [];
  for (const { text, font, x, top, height, marker } of textLines(content, card.width, glyphWidth)) {
    if (top + height > card.height - 2 && shapes.length > 0) {
      const last = shapes.at(-1);
      if (last?.type === "text") last.text = `${last.text.slice(0, -1)}…`;
      break;
    }
    const y = card.y + top + baselineIn(height, font.size);
    if (marker) {
      shapes.push({ type: "text", text: marker, x: card.x + x - 6, y, ...font, align: "end", fill: palette.muted });
    }
    if (text) shapes.push({ type: "text", text, x: card.x + x, y, ...font, fill: palette.ink });
  }
  return shapes;
}

/** A name, then numbered lines that are cut at the card's edge. Whoever gives the text gives the card today's numbers. */
function codeText(card: Card, _: CardText, { palette, glyphWidth, textOf }: Look): Shape[] {
  const { size, lineHeight, header, paddingX, paddingY } = CODE_TEXT;
  const [font, bold] = [
    { size, mono: true },
    { size, bold: true },
  ];
  const text = textOf?.(card);
  const lines = text === undefined ? undefined : linesOf(card.subpath);
  const name = clipText(cardName(card), card.width - 2 * paddingX, bold, glyphWidth);
  const shapes: Shape[] = [
    {
      type: "text",
      text: name,
      x: card.x + paddingX,
      y: card.y + baselineIn(header, size),
      ...bold,
      fill: palette.ink,
    },
    { type: "box", x: card.x, y: card.y + header, width: card.width, height: 1, fill: palette.tint(card.color).border },
  ];
  if (textOf && text === undefined) {
    const y = card.y + header + paddingY + baselineIn(lineHeight, size);
    return [
      ...shapes,
      { type: "text", text: "Gone, or not shown", x: card.x + paddingX, y, size, fill: palette.muted },
    ];
  }
  const room = Math.max(0, Math.floor((card.height - header - paddingY) / lineHeight));
  const rows = text === undefined ? [] : codeRows(lines ? text : text.trimEnd(), room + 1);
  const first = lines?.first ?? 1;
  const gutter = gutterWidth(first + rows.length - 1);
  for (const [index, row] of rows.slice(0, room).entries()) {
    const y = card.y + header + paddingY + index * lineHeight + baselineIn(lineHeight, size);
    const isCut = index === room - 1 && rows.length > room;
    // Indented by its place and not by spaces, since a picture for a model has no font of even width.
    const indent = gutter + textWidth(/^ */.exec(row)?.[0] ?? "", font, glyphWidth);
    const words = (isCut ? `${row} …` : row).trimStart();
    const code = clipText(words, Math.max(0, card.width - indent - paddingX), font, glyphWidth);
    const number = String(first + index);
    shapes.push({
      type: "text",
      text: number,
      x: card.x + gutter - paddingX,
      y,
      ...font,
      align: "end",
      fill: palette.muted,
    });
    if (code) shapes.push({ type: "text", text: code, x: card.x + indent, y, ...font, fill: palette.ink });
  }
  return shapes;
}

/** The largest type, from 11 pixels on screen down to 7, in which a title fits whole; else the least, and cut. */
function fitTitle(title: string, room: Size, bold: boolean, { zoom, glyphWidth }: Look) {
  const largest = Math.min(Math.max(CARD_TEXT.size, Math.min(11 / zoom, room.width / 6)), room.height / TITLE_LEADING);
  for (let size = largest; ; size -= 1 / zoom) {
    const font = { size, bold };
    const rows = Math.min(3, Math.max(1, Math.floor(room.height / (size * TITLE_LEADING))));
    const wrapped = [...wrappedLines(title, room.width, font, glyphWidth)];
    const lines = wrapped.slice(0, rows);
    if (wrapped.length <= rows) return { font, lines };
    if (size * zoom >= 8 && title.length < TITLE_LENGTH) continue;
    lines[rows - 1] = clipText(wrapped.slice(rows - 1).join(" "), room.width, font, glyphWidth);
    return { font, lines };
  }
}

/** From afar: the first line at a size that can be read, and bars for the rest. */
function distantText(card: Card, content: CardText, look: Look): Shape[] {
  const { palette, zoom } = look;
  const first = textBlocks(content).next().value;
  const title = first?.text.slice(0, TITLE_LENGTH);
  if (!title) return [];
  const padding = Math.min(Math.max(CARD_TEXT.paddingX * 0.75, 3 / zoom), card.width / 10);
  const width = card.width - 2 * padding;
  const room = { width, height: card.height - Math.min(padding, card.height / 5) };
  const { font, lines } = fitTitle(title, room, first?.font.bold ?? false, look);
  const { size } = font;
  if (size * zoom < 4.5) return [];
  const lineHeight = size * TITLE_LEADING;

  const x = card.x + padding;
  const top = card.y + Math.min(padding * 0.75, (card.height - lines.length * lineHeight) / 2);
  const shapes = lines.map((text, row): Shape => {
    const y = top + row * lineHeight + baselineIn(lineHeight, size);
    return { type: "text", text, x, y, ...font, fill: palette.ink };
  });

  const step = Math.max(CARD_TEXT.lineHeight, 6 / zoom);
  const fill = palette.tint(card.color).greek;
  const unshown = card.type === "text" ? content.text.length - (content.title ? 0 : title.length + 8) : 0;
  const isCode = cardKind(card) === "code";
  let length = isCode || cardKind(card) === "page" ? Number.POSITIVE_INFINITY : unshown * CARD_TEXT.size * 0.5;
  for (let y = top + lines.length * lineHeight + step * 0.4; length > 0; y += step) {
    if (y + step * 0.4 > card.y + card.height - padding * 0.6) break;
    const ragged = width * (1 - ((shapes.length * 7) % 4) * 0.05);
    const [indent, share] = (isCode && CODE_BARS[(shapes.length - lines.length) % CODE_BARS.length]) || [0, 1];
    shapes.push({
      type: "box",
      x: x + indent * width,
      y,
      width: Math.min(ragged * share, length),
      height: step * 0.4,
      fill,
    });
    length -= (width * step) / CARD_TEXT.lineHeight;
  }
  return shapes;
}

/** `highlight` is the border of a selected card. */
export function cardShapes(card: Card, look: Look, highlight?: string): Shape[] {
  const { palette, zoom } = look;
  const { x, y, width, height } = card;
  const tint = palette.tint(card.color);
  const isPicture = card.type !== "text" && cardKind(card) === "image" && (look.hasPicture?.(card) ?? true);
  const picture: Shape[] = isPicture ? [{ type: "image", source: card.id, x, y, width, height }] : [];
  if (width * zoom < BORDER_PIXELS) {
    return isPicture && !highlight ? picture : [{ type: "box", x, y, width, height, fill: highlight ?? tint.border }];
  }
  const radius = zoom < 0.2 ? 0 : CARD_RADIUS;
  const stroke = highlight ?? tint.border;
  const strokeWidth = highlight ? Math.max(2, 1.5 / zoom) : Math.max(1, 1 / zoom);
  if (isPicture) {
    const border: Shape[] = [{ type: "box", x, y, width, height, stroke, strokeWidth }];
    return [...picture, ...(highlight || card.color ? border : [])];
  }
  const body: Shape = { type: "box", x, y, width, height, radius, fill: tint.fill, stroke, strokeWidth };
  if (width * zoom < TITLE_PIXELS) return [body];
  const nearText = cardKind(card) === "code" ? codeText : bodyText;
  return [body, ...(zoom < READING_ZOOM ? distantText : nearText)(card, contentOf(card, look), look)];
}

export function frameShape(frame: Card, { palette, zoom }: Look, highlight?: string): Shape {
  const tint = palette.tint(frame.color);
  const strokeWidth = highlight ? Math.max(2, 1.5 / zoom) : Math.max(1.5, 1 / zoom);
  const stroke = highlight ?? tint.border;
  return { type: "box", ...boxOf(frame), radius: FRAME_RADIUS, fill: tint.wash, stroke, strokeWidth };
}

/** The words above a frame, or above a picture or video that has a title. */
export function labelLayout(card: Card, { zoom, glyphWidth }: Look) {
  if (card.type === "text") return undefined;
  const isFrame = card.type === "group";
  const isCaptioned = !isFrame && zoom >= READING_ZOOM && ["image", "video"].includes(cardKind(card));
  const label = isFrame ? card.label : isCaptioned ? card.title : undefined;
  if (typeof label !== "string" || !label || card.width * zoom < 28) return undefined;
  const font = { size: isFrame ? legibleSize(16, Math.min(12, (card.width * zoom) / 5), zoom) : 13, bold: isFrame };
  const padding = font.size * 0.45;
  const text = clipText(label.replaceAll("\n", " "), card.width - 2 * padding, font, glyphWidth);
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
