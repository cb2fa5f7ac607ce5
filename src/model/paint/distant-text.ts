import { cardKind } from "../board/card.ts";
import type { Span } from "../board/content/block.ts";
import type { CardText } from "../board/content/blocks.ts";
import { CARD_TEXT } from "../board/content/layout.ts";
import { breakLines, type Line } from "../board/content/lines.ts";
import { titleOf } from "../board/content/title.ts";
import type { Size } from "../board/geometry.ts";
import { baselineIn, clipText, textWidth } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import { frontMatterEnd } from "../markdown/front-matter.ts";
import { runShapes } from "./content-shapes.ts";
import type { Look } from "./palette.ts";
import type { Shape } from "./shape.ts";

const TITLE_LEADING = 1.15;
/** On screen. A short title is whole in the least size rather than cut, and a long one is cut in the middle size. */
const TITLE_PIXELS = { most: 11, cut: 7, least: 4.5 };
/** What code looks like from afar: each bar's indent and length, as shares of the width. */
const CODE_BARS: [number, number][] = [
  [0, 0.6],
  [0.06, 0.8],
  [0.06, 0.45],
  [0.12, 0.65],
  [0.06, 0.3],
  [0, 0.1],
];

/** A zoom paints thousands of titles again and again, and a card that changes is a new object. */
const titles = new WeakMap<Card, Span[]>();

function endInEllipsis({ runs, width }: Line, room: number, { glyphWidth }: Look): void {
  const run = runs.at(-1);
  if (!run) return;
  run.text = clipText(`${run.text}…`, room - width + run.width, run.font, glyphWidth);
  run.width = textWidth(run.text, run.font, glyphWidth) + (run.lead ?? 0) + (run.trail ?? 0);
}

/** The largest type in which a title fits whole, with no word broken. If there is none, it is cut. */
function fitTitle(title: Span[], room: Size, look: Look): { size: number; lines: Line[] } {
  const { zoom, glyphWidth } = look;
  const inSize = (size: number) => {
    const { lines, widestWord } = breakLines(title, room.width, { size }, { glyphWidth });
    const rows = Math.max(1, Math.floor(room.height / (size * TITLE_LEADING)));
    return { size, lines, rows, fits: lines.length <= rows && widestWord <= room.width };
  };
  const wanted = Math.max(CARD_TEXT.size, Math.min(TITLE_PIXELS.most / zoom, room.width / 6));
  const largest = Math.min(wanted, room.height / TITLE_LEADING);
  const least = Math.max(CARD_TEXT.size, TITLE_PIXELS.least / zoom);
  for (let size = largest; ; size = Math.max(least, size * 0.88)) {
    const attempt = inSize(size);
    if (attempt.fits) return attempt;
    if (size <= least) break;
  }
  const { size, lines, rows } = inSize(Math.min(largest, Math.max(least, TITLE_PIXELS.cut / zoom)));
  const last = lines[rows - 1];
  if (last && lines.length > rows) endInEllipsis(last, room.width, look);
  return { size, lines: lines.slice(0, rows) };
}

/** From afar: the first line at a size that can be read, and bars for the rest. */
export function distantText(card: Card, content: CardText, look: Look): Shape[] {
  const { palette, zoom } = look;
  const title = titles.get(card) ?? titleOf(content);
  titles.set(card, title);
  if (title.length === 0) return [];
  const padding = Math.min(Math.max(CARD_TEXT.paddingX * 0.6, 3 / zoom), card.width / 16);
  const width = card.width - 2 * padding;
  const { size, lines } = fitTitle(title, { width, height: card.height - Math.min(padding, card.height / 8) }, look);
  if (size * zoom < TITLE_PIXELS.least - 0.01) return [];
  const lineHeight = size * TITLE_LEADING;

  const left = card.x + padding;
  const top = card.y + Math.min(padding * 0.75, (card.height - lines.length * lineHeight) / 2);
  const shapes = lines.flatMap(({ runs }, row) => {
    const y = top + row * lineHeight + baselineIn(lineHeight, size);
    let x = left;
    return runs.flatMap((run) => {
      x += run.width;
      return runShapes(run, { x: x - run.width, y }, palette);
    });
  });

  const step = Math.max(CARD_TEXT.lineHeight, 6 / zoom);
  const fill = palette.tint(card.color).greek;
  const shown = content.title ? 0 : title.reduce((sum, { text }) => sum + text.length, 8);
  const unshown = card.type === "text" ? content.text.length - frontMatterEnd(content.text) - shown : 0;
  const isCode = cardKind(card) === "code";
  let length = isCode || cardKind(card) === "page" ? Number.POSITIVE_INFINITY : unshown * CARD_TEXT.size * 0.5;
  for (let row = 0, y = top + lines.length * lineHeight + step * 0.4; length > 0; row++, y += step) {
    if (y + step * 0.4 > card.y + card.height - padding * 0.6) break;
    const ragged = width * (1 - (((row + 1) * 7) % 4) * 0.05);
    const [indent, share] = (isCode && CODE_BARS[row % CODE_BARS.length]) || [0, 1];
    const bar = { x: left + indent * width, y, width: Math.min(ragged * share, length), height: step * 0.4 };
    shapes.push({ type: "box", ...bar, fill });
    length -= (width * step) / CARD_TEXT.lineHeight;
  }
  return shapes;
}
