import { cardKind, cardName, shortName } from "../board/card.ts";
import { linesOf } from "../board/code.ts";
import { CODE_TEXT, codeRows, gutterWidth } from "../board/code-card.ts";
import type { Span, Style } from "../board/content/block.ts";
import { blocksOf, type CardText, LONGEST_TEXT } from "../board/content/blocks.ts";
import { CARD_TEXT, layOut } from "../board/content/layout.ts";
import { type Box, bottomOf, boxOf, rightOf } from "../board/geometry.ts";
import { baselineIn, clipText, textWidth, wrapText } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { fileName } from "../document.ts";
import { pieceShapes } from "./content-shapes.ts";
import type { Look } from "./palette.ts";
import type { Shape } from "./shape.ts";

const KIND_NAMES: Record<string, string> = { image: "Image", video: "Video", audio: "Audio" };

/** In the card's lower corner: it holds more than it shows (P5). */
function moreMark(card: Card, { palette }: Look): Shape[] {
  const { fill, border } = palette.tint(card.color);
  const [x, y] = [rightOf(card) - Math.min(40, card.width / 2), bottomOf(card) - 11];
  return [
    { type: "box", x: x - 26, y: y - 8, width: 52, height: 16, radius: 8, fill, stroke: border, strokeWidth: 1 },
    { type: "text", text: "more…", x, y: y + 3.5, size: 11, align: "middle", fill: palette.muted },
  ];
}

function bodyText(card: Card, area: Box, content: CardText, look: Look): Shape[] {
  const { palette, glyphWidth } = look;
  const measures = { glyphWidth, insets: look.insetsOf?.(card), colored: look.colored };
  const laidOut = look.layouts?.get(card) ?? layOut(blocksOf(content), area.width, area.height, measures);
  look.layouts?.set(card, laidOut);
  const { pieces, height, leastWidth } = laidOut;
  const isCut =
    height - CARD_TEXT.paddingY > area.height + 2 || leastWidth > area.width + 1 || content.text.length > LONGEST_TEXT;
  return [...pieceShapes(pieces, area, palette, glyphWidth), ...(isCut ? moreMark(card, look) : [])];
}

function header(card: Card, { palette, glyphWidth }: Look): Shape[] {
  const { size, header, paddingX } = CODE_TEXT;
  const font = { size, bold: true };
  const text = clipText(cardName(card), card.width - 2 * paddingX, font, glyphWidth);
  return [
    { type: "text", text, x: card.x + paddingX, y: card.y + baselineIn(header, size), ...font, fill: palette.ink },
    { type: "box", x: card.x, y: card.y + header, width: card.width, height: 1, fill: palette.tint(card.color).border },
  ];
}

/** One for each character. */
const colorsOf = (spans: Span[] = []) =>
  spans.flatMap(({ text, style }) => Array<Style["color"]>(text.length).fill(style.color));

function stretchesOf(text: string, colors: Style["color"][]) {
  const starts = text ? [0, ...colors.flatMap((color, at) => (at > 0 && color !== colors[at - 1] ? at : []))] : [];
  return starts.map((at, index) => ({ at, text: text.slice(at, starts[index + 1]), color: colors[at] }));
}

/** Numbered lines that are cut at the card's edge. Whoever gives the text gives the card today's numbers. */
function codeText(card: Card, text: string, look: Look): Shape[] {
  const { palette, glyphWidth } = look;
  const { size, lineHeight, header, paddingX, paddingY } = CODE_TEXT;
  const font = { size, mono: true };
  const lines = linesOf(card.subpath);
  const room = Math.max(0, Math.floor((card.height - header - paddingY) / lineHeight));
  const rows = codeRows(lines ? text : text.trimEnd(), room + 1);
  const first = lines?.first ?? 1;
  const gutter = gutterWidth(first + rows.length - 1);
  const colors = colorsOf(look.colored?.(rows.join("\n"), fileName(card.file ?? "")));
  let next = 0;
  const shapes = rows.slice(0, room).flatMap((row, index): Shape[] => {
    const start = next + row.length - row.trimStart().length;
    next += row.length + 1;
    const y = card.y + header + paddingY + index * lineHeight + baselineIn(lineHeight, size);
    const indent = gutter + textWidth(/^ */.exec(row)?.[0] ?? "", font, glyphWidth);
    const code = clipText(row.trimStart(), Math.max(0, card.width - indent - paddingX), font, glyphWidth);
    const place = { type: "text", y, ...font } as const;
    return [
      { ...place, text: String(first + index), x: card.x + gutter - paddingX, align: "end", fill: palette.muted },
      ...stretchesOf(code, colors.slice(start, start + code.length)).map(({ at, text, color }) => {
        const x = card.x + indent + textWidth(code.slice(0, at), font, glyphWidth);
        // Whatever font it is read in, it must meet its neighbours.
        const length = text === code ? undefined : textWidth(text, font, glyphWidth);
        return { ...place, text, x, length, fill: color ?? palette.ink };
      }),
    ];
  });
  return rows.length > room ? [...shapes, ...moreMark(card, look)] : shapes;
}

/** A card that names its source and does not show it. */
function summary(card: Card, detail: string, fill: string, { palette, glyphWidth }: Look): Shape[] {
  const { size, lineHeight, paddingX } = CARD_TEXT;
  const [bold, small] = [{ size, bold: true }, { size: 12 }];
  const room = card.width - 2 * paddingX;
  const rows = Math.max(0, Math.min(3, Math.floor((card.height - lineHeight - 4) / 16)));
  const all = wrapText(detail.slice(0, 300), room, small, glyphWidth);
  const lines = all.slice(0, rows);
  if (rows > 0 && all.length > rows) lines[rows - 1] = clipText(all.slice(rows - 1).join(" "), room, small, glyphWidth);
  const [x, top] = [card.x + paddingX, card.y + (card.height - lineHeight - 16 * lines.length) / 2];
  const name = clipText(shortName(card), room, bold, glyphWidth);
  return [
    { type: "text", text: name, x, y: top + baselineIn(lineHeight, size), ...bold, fill: palette.ink },
    ...lines.map((text, row): Shape => {
      return { type: "text", text, x, y: top + lineHeight + 16 * row + baselineIn(16, 12), ...small, fill };
    }),
  ];
}

/** What a card shows up close. `loss` is why it cannot show its file. */
export function nearText(card: Card, look: Look, loss?: string): Shape[] {
  const { palette, textOf } = look;
  const kind = cardKind(card);
  if (loss !== undefined) return summary(card, loss, palette.tones.bad, look);
  if (card.type === "text") return bodyText(card, boxOf(card), { ...card, text: card.text ?? "" }, look);
  if (kind !== "page" && kind !== "code")
    return summary(card, card.url ?? KIND_NAMES[kind] ?? card.file ?? "", palette.muted, look);
  const text = textOf?.(card);
  if (text === undefined) return textOf ? summary(card, "Not shown", palette.muted, look) : header(card, look);
  const below = { ...boxOf(card), y: card.y + CODE_TEXT.header, height: card.height - CODE_TEXT.header };
  return [
    ...header(card, look),
    ...(kind === "code"
      ? codeText(card, text, look)
      : bodyText(card, below, { text, reflows: look.reflows?.(card) }, look)),
  ];
}
