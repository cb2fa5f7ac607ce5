import { pageNamedBy } from "../pdf.ts";
import { type CardKind, cardKind, cardName, isMockUpCard } from "./card.ts";
import { linesOf } from "./code.ts";
import { CODE_TEXT, sizeForCode } from "./code-card.ts";
import { blocksOf, type CardText } from "./content/blocks.ts";
import type { Filled, Insets } from "./content/insets.ts";
import { type LaidOut, layOut } from "./content/layout.ts";
import type { Size } from "./geometry.ts";
import { textWidth } from "./text-layout.ts";
import type { Card } from "./types.ts";

const FIXED: Record<Exclude<CardKind, "text" | "markdown" | "code">, Size> = {
  page: { width: 420, height: 400 },
  image: { width: 400, height: 300 },
  video: { width: 480, height: 270 },
  audio: { width: 360, height: 90 },
  file: { width: 300, height: 90 },
  link: { width: 360, height: 90 },
  frame: { width: 480, height: 320 },
};

export const MOCK_UP_SIZE: Size = { width: 560, height: 400 };

/** Few widths, so that cards added together line up. */
const WIDTHS = [160, 200, 260, 320, 400, 480, 560, 640, 720] as const;
/** Only a table or a diagram that cannot be read otherwise makes a card wider than those. */
export const WIDEST = 1600;
/** A longer text scrolls in its card. */
export const TALLEST = 4000;
/** The card of a longer page is a window on it. */
const TALLEST_PAGE = 900;
const SMALLEST_DIAGRAM_SCALE = 0.75;
/** An icon, a button and their padding. */
const BESIDE_NAME = 112;

const roundUp = (length: number, step = 10) => Math.ceil(length / step) * step;

const heightOf = ({ height }: LaidOut) => Math.min(TALLEST, roundUp(height + 2));

/** The narrowest card that is not much taller than wide, or that more width would hardly shorten. */
function sizeForText(content: CardText, insets: Insets | undefined, given?: number): Size {
  const blocks = [...blocksOf(content)];
  const measures = { insets, measured: new Map(), isUndrawn: true };
  const at = (width: number) => layOut(blocks, width, TALLEST, measures);
  if (given) return { width: given, height: heightOf(at(given)) };
  // A picture is as tall as it is, and more width would only make it taller.
  const textHeight = ({ height, pieces }: LaidOut) =>
    pieces.reduce((rest, piece) => (piece.kind === "picture" ? rest - piece.height : rest), height);
  const last = WIDTHS.at(-1) ?? 0;
  let widest: LaidOut | undefined;
  let least = 0;
  for (const width of WIDTHS.slice(0, -1)) {
    if (width < least) continue;
    const laidOut = at(width);
    least = laidOut.height > TALLEST ? Math.max(2 * width, laidOut.bestWidth) : laidOut.bestWidth;
    if (width < least) continue;
    const size = { width, height: heightOf(laidOut) };
    if (textHeight(laidOut) <= width * (width < 400 ? 0.5 : 0.9)) return size;
    if (width < 260) continue;
    widest ??= at(last);
    if (textHeight(laidOut) <= textHeight(widest) * 1.1) return size;
  }
  widest ??= at(last);
  const needed = widest.pieces.reduce(
    (most, piece) => Math.max(most, piece.kind === "picture" ? piece.picture.width * SMALLEST_DIAGRAM_SCALE : 0),
    widest.leastWidth,
  );
  const width = Math.min(WIDEST, roundUp(needed, 40));
  return { width, height: heightOf(width === last ? widest : at(width)) };
}

/** For a card that only names its file or address. */
export function sizeForName(card: Pick<Card, "type" | "file" | "url" | "title">): Size {
  const usual = card.type === "link" ? FIXED.link : FIXED.file;
  const name = card.title ?? (card.type === "link" ? "" : cardName(card));
  const needed = textWidth(name.slice(0, 200), { size: 15, bold: true }) + BESIDE_NAME;
  return { ...usual, width: Math.max(usual.width, Math.min(720, roundUp(needed, 40))) };
}

/**
 * The size that shows a card's content in any common font, at `width` when that is given. Without `insets`, pictures,
 * diagrams and formulas take the room of their source.
 */
export function sizeFor(card: Card, width?: number, insets?: Insets): Size {
  const kind = cardKind(card);
  if (kind === "text" || kind === "markdown") return sizeForText({ ...card, text: card.text ?? "" }, insets, width);
  const region = pageNamedBy(card);
  if (region) return sizeForPdfPage(region.box ?? LETTER, width);
  if (kind === "image" || kind === "video") {
    const usual = FIXED[kind];
    return { width: width ?? usual.width, height: Math.ceil((usual.height * (width ?? usual.width)) / usual.width) };
  }
  if (isMockUpCard(card)) return { ...MOCK_UP_SIZE, ...(width && { width }) };
  const usual =
    kind === "code"
      ? sizeForCode(linesOf(card.subpath))
      : kind === "file" || kind === "link"
        ? sizeForName(card)
        : FIXED[kind];
  return { ...usual, ...(width && { width }) };
}

const LETTER: Size = { width: 612, height: 792 };

/** Its proportions, below the card's name. */
function sizeForPdfPage(shown: Size, width = Math.min(FIXED.page.width, Math.max(240, shown.width))): Size {
  return { width, height: Math.min(TALLEST, Math.ceil((shown.height * width) / shown.width)) + CODE_TEXT.header };
}

/** For the card of a page, or of a part of one. It keeps some room, since a page grows and its card does not. */
export function sizeForPage(page: Filled, given?: number, tallest = TALLEST_PAGE): Size {
  const width = given ?? Math.max(FIXED.page.width, sizeForText(page, page.insets).width);
  const height = roundUp(sizeForText(page, page.insets, width).height + CODE_TEXT.header);
  return height > tallest
    ? { ...FIXED.page, width: given ?? FIXED.page.width }
    : { width, height: Math.max(160, height) };
}

/** A picture's own proportions, at a size that sits well among text cards. */
export function sizeForImage({ width, height }: Size): Size {
  const longest = Math.max(width, height);
  const scale = Math.min(480, Math.max(120, longest)) / longest;
  return { width: Math.max(40, Math.round(width * scale)), height: Math.max(40, Math.round(height * scale)) };
}
