/// <reference types="@jsquash/jpeg/emscripten-types.d.ts" />
import { readFileSync } from "node:fs";
import { orNothing } from "../../model/errors.ts";
import { decodableSize, type ImageHeader } from "./measure.ts";
import type { Pixels } from "./pixels.ts";
import { decodeImage } from "./raster.ts";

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
