import type { Size } from "./board/geometry.ts";

/** A picture as the daemon reads it. Its size is the upright one, in the pixels that a region counts. */
export interface PictureHeader extends Size {
  /** As Exif numbers them, from 1 to 8. */
  orientation: number;
  isAnimated: boolean;
}

/** What an Exif orientation does to the stored pixels: they are mirrored, and then rows become columns. */
export const turnOf = (orientation: number) => ({
  mirrorsX: [2, 3, 7, 8].includes(orientation),
  mirrorsY: [3, 4, 6, 7].includes(orientation),
  isTurned: [5, 6, 7, 8].includes(orientation),
});
