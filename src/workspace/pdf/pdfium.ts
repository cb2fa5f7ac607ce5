/// <reference types="emscripten" />
import { readFileSync } from "node:fs";
import { init } from "@embedpdf/pdfium";

/** PDFium's C interface. This build has no file system, network or JavaScript engine, so a PDF can load and run nothing. */
export const pdfium = await init({
  wasmBinary: readFileSync(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))).buffer,
});
pdfium.PDFiumExt_Init();

export const runtime = pdfium.pdfium;

export const { malloc, free } = runtime.wasmExports;

/** A view that is good until the next call, which may grow the memory. */
export const bytesAt = (address: number, length: number): Uint8Array =>
  runtime.HEAPU8.subarray(address >>> 0, (address >>> 0) + length);

/** Room for what a call gives back: four doubles. */
export const OUT = malloc(32);

export const doubleOut = (index: number): number => runtime.getValue(OUT + 8 * index, "double");

/** The UTF-16 that a call writes into a buffer of this many bytes. */
export function textFrom(bytes: number, write: (buffer: number) => unknown): string {
  const buffer = malloc(bytes + 2);
  write(buffer);
  const text = new TextDecoder("utf-16le").decode(bytesAt(buffer, bytes));
  free(buffer);
  return text.replace(/\0$/, "");
}
