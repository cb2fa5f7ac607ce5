/// <reference types="@jsquash/jpeg/emscripten-types.d.ts" />
import { readFileSync } from "node:fs";
import type { Box } from "../../model/board/geometry.ts";
import { orNothing } from "../../model/errors.ts";
import { decodableSize, type ImageHeader } from "./measure.ts";
import { decodeImage } from "./raster.ts";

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
