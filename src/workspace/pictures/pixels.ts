/// <reference types="@jsquash/jpeg/emscripten-types.d.ts" />
import { readFileSync } from "node:fs";
import type { Box, Size } from "../../model/board/geometry.ts";
import { orNothing } from "../../model/errors.ts";
import { decodableSize, type ImageHeader } from "./measure.ts";
import { decodeImage, wordsOf } from "./raster.ts";

/** RGBA, row by row, as they are stored. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
}

/** Photon takes most of a second over a camera's photo, and MozJPEG little more than half of that. */
async function decodeJpeg(bytes: Uint8Array): Promise<Pixels | undefined> {
  const { default: start } = await import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js");
  const wasmBinary = readFileSync(new URL(import.meta.resolve("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm")));
  // It cannot read CMYK, and makes up the rest of a file that is cut short. It complains of both.
  let hasComplained = false;
  const options = { wasmBinary, printErr: () => (hasComplained = true) };
  const decoder = await start(options as EmscriptenWasm.ModuleOpts);
  const pixels = orNothing(() => decoder.decode(bytes as BufferSource, false));
  return (!hasComplained && pixels) || undefined;
}

function decodeAny(bytes: Uint8Array): Pixels {
  const { image } = decodeImage(bytes);
  const pixels = { data: image.get_raw_pixels(), width: image.get_width() };
  image.free();
  return pixels;
}

export async function decodePixels(bytes: Uint8Array): Promise<Pixels & { size: ImageHeader }> {
  const size = decodableSize(bytes);
  const { data, width } = (size.type === "jpg" && (await decodeJpeg(bytes))) || decodeAny(bytes);
  return { data, width, size };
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
export function thinnedTo(edge: number, pixels: Pixels, box: Box): Size & { data: Uint8Array } {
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
