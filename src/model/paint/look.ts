import type { GlyphWidth } from "../board/text-layout.ts";
import type { Card } from "../board/types.ts";
import type { Palette } from "./palette.ts";

/** All that decides how a board's items become shapes. */
export interface Look {
  palette: Palette;
  /** Screen pixels to a board unit. Detail drops and labels grow as it falls. */
  zoom: number;
  glyphWidth?: GlyphWidth;
  /** The text that a page card shows. */
  textOf?(card: Card): string | undefined;
  /** False while an image card has no pixels to show; it then shows its name. */
  hasPicture?(card: Card): boolean;
}

/** Below this zoom body text is too small to read, and a card shows its title alone. */
export const READING_ZOOM = 0.45;

/** The size in board units of a label that is `size` up close, and never under `pixels` on screen. */
export const legibleSize = (size: number, pixels: number, zoom: number): number => Math.max(size, pixels / zoom);

/** From the top of a line of text to its baseline. */
export const baselineIn = (lineHeight: number, size: number): number => lineHeight / 2 + size * 0.36;
