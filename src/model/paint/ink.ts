import type { Theme } from "./palette.ts";

/** The ground that a transparent picture's lines need, for each sort of ink. */
export const GROUND_FOR = { dark: "#f5f5f7", light: "#2b2c31" } as const;

/**
 * Whether a picture with transparent parts is drawn mostly in dark or in light ink, from its RGBA pixels. Undefined if
 * it is opaque, or would show on either ground.
 */
export function inkOf(pixels: ArrayLike<number>): Theme | undefined {
  let [covered, dark, light] = [0, 0, 0];
  for (let at = 0; at < pixels.length; at += 4) {
    const alpha = (pixels[at + 3] ?? 0) / 255;
    const brightness = (0.3 * (pixels[at] ?? 0) + 0.59 * (pixels[at + 1] ?? 0) + 0.11 * (pixels[at + 2] ?? 0)) / 255;
    covered += alpha;
    if (brightness < 0.45) dark += alpha;
    if (brightness > 0.85) light += alpha;
  }
  if (covered > 0.98 * (pixels.length / 4)) return undefined;
  // Light boxes with dark lines between them are made for paper, so a little dark ink decides.
  return dark > covered * 0.005 ? "dark" : light > covered * 0.5 ? "light" : undefined;
}
