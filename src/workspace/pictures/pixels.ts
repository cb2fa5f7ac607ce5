import photon, { type PhotonImage } from "@silvia-odwyer/photon-node";
import type { Box, Size } from "../../model/board/geometry.ts";
import { inkOf } from "../../model/paint/ink.ts";
import { turnOf } from "../../model/picture.ts";

/** RGBA, row by row, as they are stored. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
}

export type Cut = Size & { data: Uint8Array };

const DARK_GROUND = 44;

/** A word for each pixel, with red in the lowest byte. */
const wordsOf = ({ buffer, byteOffset, length }: Uint8Array | Uint8ClampedArray): Int32Array =>
  new Int32Array(buffer, byteOffset, length / 4);

/** Applies an Exif orientation, and lays the pixels on a ground that they show on: JPEG has no transparency. */
export function uprightOnGround(pixels: Uint8Array, width: number, height: number, orientation: number): PhotonImage {
  const { isTurned, mirrorsX, mirrorsY } = turnOf(orientation);
  const result = new Uint8Array(pixels.length);
  const [stored, upright] = [wordsOf(pixels), wordsOf(result)];
  let ground: number | undefined;
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, from++) {
      const column = mirrorsX ? width - 1 - x : x;
      const row = mirrorsY ? height - 1 - y : y;
      const to = isTurned ? column * height + row : row * width + column;
      const pixel = stored[from] ?? 0;
      upright[to] = pixel | 0xff000000;
      if (pixel >>> 24 === 255) continue;
      ground ??= inkOf(pixels) === "light" ? DARK_GROUND : 255;
      const alpha = (pixel >>> 24) / 255;
      for (let at = 4 * to; at < 4 * to + 3; at++) result[at] = ground + ((result[at] ?? 0) - ground) * alpha;
    }
  }
  return isTurned ? new photon.PhotonImage(result, height, width) : new photon.PhotonImage(result, width, height);
}

export function pixelsIn({ data, width }: Pixels, box: Box): Uint8Array {
  const row = 4 * box.width;
  const part = new Uint8Array(row * box.height);
  for (let y = 0; y < box.height; y++) {
    const from = 4 * ((box.y + y) * width + box.x);
    part.set(data.subarray(from, from + row), y * row);
  }
  return part;
}

/** Two channels are summed in the halves of one word, which hold this many pixels each way. */
const MOST_MERGED = 16;
const EVERY_OTHER = 0x00ff00ff;

/**
 * The box with squares of pixels averaged, for as long as it stays at least `edge` long. A proper filter then has a
 * fraction of the work. Like `pixelsIn`, it reads nothing outside the box.
 */
export function thinnedTo(edge: number, pixels: Pixels, box: Box): Cut {
  const side = Math.min(MOST_MERGED, Math.floor(Math.max(box.width, box.height) / edge));
  if (side < 2) return { ...box, data: pixelsIn(pixels, box) };
  const [width, height] = [Math.ceil(box.width / side), Math.ceil(box.height / side)];
  const from = wordsOf(pixels.data);
  const data = new Uint8Array(4 * width * height);
  for (let row = 0, to = 0; row < height; row++) {
    const rows = Math.min(side, box.height - row * side);
    for (let column = 0; column < width; column++, to += 4) {
      const columns = Math.min(side, box.width - column * side);
      let at = (box.y + row * side) * pixels.width + box.x + column * side;
      let even = 0;
      let odd = 0;
      for (let y = 0; y < rows; y++, at += pixels.width)
        for (let x = 0; x < columns; x++) {
          const pixel = from[at + x] ?? 0;
          even = (even + (pixel & EVERY_OTHER)) | 0;
          odd = (odd + ((pixel >>> 8) & EVERY_OTHER)) | 0;
        }
      const share = 1 / (rows * columns);
      data[to] = (even & 0xffff) * share + 0.5;
      data[to + 1] = (odd & 0xffff) * share + 0.5;
      data[to + 2] = (even >>> 16) * share + 0.5;
      data[to + 3] = (odd >>> 16) * share + 0.5;
    }
  }
  return { data, width, height };
}

/** Between two pixels, by `share` of 256, two channels at a time. */
const mixed = (a: number, b: number, share: number) =>
  ((((a & EVERY_OTHER) * (256 - share) + (b & EVERY_OTHER) * share + 0x00800080) >>> 8) & EVERY_OTHER) |
  ((((a >>> 8) & EVERY_OTHER) * (256 - share) + ((b >>> 8) & EVERY_OTHER) * share + 0x00800080) & ~EVERY_OTHER);

/**
 * No longer than `edge`, if it was less than one and a half times that. So little shrinking needs only each pixel's four
 * neighbours, which takes a fifth of the time of Photon's filter.
 */
export function easedTo(edge: number, cut: Cut): Cut {
  const scale = edge / Math.max(cut.width, cut.height);
  if (scale >= 1 || scale < 2 / 3) return cut;
  /** In 256ths of a pixel: where the middle of each new one lies among the old. */
  const placesOn = (side: number) => {
    const length = Math.max(1, Math.round(side * scale));
    return Int32Array.from({ length }, (_, at) => 256 * (((at + 0.5) * side) / length - 0.5));
  };
  const [columns, rows] = [placesOn(cut.width), placesOn(cut.height)];
  const data = new Uint8Array(4 * columns.length * rows.length);
  const [from, to] = [wordsOf(cut.data), wordsOf(data)];
  let at = 0;
  for (const y of rows) {
    const [upper, lower] = [(y >> 8) * cut.width, ((y + 255) >> 8) * cut.width];
    for (let column = 0; column < columns.length; column++) {
      const x = columns[column] ?? 0;
      const left = x >> 8;
      const right = (x + 255) >> 8;
      const above = mixed(from[upper + left] ?? 0, from[upper + right] ?? 0, x & 255);
      to[at++] = mixed(above, mixed(from[lower + left] ?? 0, from[lower + right] ?? 0, x & 255), y & 255);
    }
  }
  return { data, width: columns.length, height: rows.length };
}
