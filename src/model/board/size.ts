import { type CardKind, cardKind } from "./card.ts";
import { type CardLine, cardLines } from "./card-lines.ts";
import { textCardHeight } from "./card-text.ts";
import { linesOf, sizeForCode } from "./code.ts";
import type { Size } from "./geometry.ts";
import { textWidth } from "./text-layout.ts";
import type { Card } from "./types.ts";

/** For a card that only names its file. */
export const FILE_SIZE: Size = { width: 300, height: 80 };

const FIXED: Record<Exclude<CardKind, "text" | "markdown" | "code">, Size> = {
  page: { width: 420, height: 400 },
  image: { width: 400, height: 300 },
  video: { width: 480, height: 270 },
  audio: { width: 360, height: 90 },
  file: FILE_SIZE,
  link: { width: 360, height: 90 },
  frame: { width: 480, height: 320 },
};

/** Few widths, so that cards added together line up. */
const WIDTHS = [160, 200, 260, 320, 400, 480, 560, 640] as const;
const WIDEST = 720;
/** A longer text scrolls in its card. */
const TALLEST = 1200;
/** The least room that a character of running text takes, in square pixels. */
const CHARACTER_AREA = 130;
const SIDE_ROOM = 64;

const roundUp = (length: number) => Math.ceil(length / 10) * 10;

/** Code and tables read badly when they wrap, so they ask for their own width. */
function unwrappedWidth(lines: CardLine[]): number {
  let widest = 0;
  let columns: number[] = [];
  for (const { kind, text: line } of lines) {
    if (kind === "code") widest = Math.max(widest, textWidth(line, { size: 13, mono: true }));
    else if (kind === "blank") columns = [];
    else if (kind === "row") {
      const cells = line
        .trim()
        .replace(/^\||\|$/g, "")
        .split("|");
      columns = cells.map((cell, at) => Math.max(columns[at] ?? 0, textWidth(cell.trim(), { size: 14 }) + 24));
      widest = Math.max(
        widest,
        columns.reduce((sum, column) => sum + column),
      );
    }
  }
  return widest + SIDE_ROOM;
}

function heightAt({ text = "", title, plain }: Card, width: number): number {
  // More characters than this overflow the tallest card even when they are narrow.
  const measured = text.slice(0, Math.ceil((width * TALLEST) / CHARACTER_AREA));
  return Math.min(
    TALLEST,
    roundUp(textCardHeight({ text: measured, title: title?.slice(0, 1000), plain }, width, TALLEST)),
  );
}

/** The size that shows a card's content, at `width` when that is given. */
export function sizeFor(card: Card, width?: number): Size {
  const kind = cardKind(card);
  if (kind === "code") return { ...sizeForCode(linesOf(card.subpath)), ...(width && { width }) };
  if (kind !== "text" && kind !== "markdown") {
    const usual = FIXED[kind];
    const scale = width && (kind === "image" || kind === "video") ? width / usual.width : 1;
    return { width: width ?? usual.width, height: Math.ceil(usual.height * scale) };
  }
  if (width) return { width, height: heightAt(card, width) };
  const text = (card.text ?? "").slice(0, (WIDEST * TALLEST) / CHARACTER_AREA);
  const lines = card.plain ? [] : [...cardLines(text)];
  const least = card.plain ? 0 : unwrappedWidth(lines);
  const isDiagram = lines.some(({ kind, text }) => kind === "fence" && text.startsWith("mermaid"));
  for (const width of WIDTHS) {
    const tallest = width * (width < 400 ? 0.5 : 0.9);
    // A short text is always measured, since much of it may be the address of a link.
    const isTooLong = text.length > 500 && text.length * CHARACTER_AREA > width * tallest;
    if (width < least || isTooLong || (isDiagram && width < 480)) continue;
    const height = Math.max(heightAt(card, width), isDiagram ? 360 : 0);
    if (height <= tallest) return { width, height };
  }
  return { width: WIDEST, height: heightAt(card, WIDEST) };
}

/** A picture's own proportions, at a size that sits well among text cards. */
export function sizeForImage({ width, height }: Size): Size {
  const longest = Math.max(width, height);
  const scale = Math.min(480, Math.max(120, longest)) / longest;
  return { width: Math.max(40, Math.round(width * scale)), height: Math.max(40, Math.round(height * scale)) };
}
