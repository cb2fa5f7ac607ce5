/// <reference types="emscripten" />
import { readFileSync } from "node:fs";
import { init } from "@embedpdf/pdfium";

/** PDFium's C interface. This build has no file system, network or JavaScript engine, so a PDF can load and run nothing. */
export const pdfium = await init({
  wasmBinary: readFileSync(new URL(import.meta.resolve("@embedpdf/pdfium/pdfium.wasm"))).buffer,
});
pdfium.PDFiumExt_Init();

export const runtime = pdfium.pdfium;

/** Calls that are made for each character or object. They take only numbers, so they can skip the package's slow wrapper. */
const FREQUENT =
  /^FPDF(Text_Get(Unicode|TextObject|CharBox)|Page_GetObject|PageObj_(Get|Count|Has|SetIsActive)|Path_|ClipPath_|TextObj_GetTextRenderMode)/;
for (const [name, call] of Object.entries(runtime.wasmExports))
  if (FREQUENT.test(name)) Object.assign(pdfium, { [name]: call });

export const { malloc, free } = runtime.wasmExports;
const { memory } = runtime.wasmExports as typeof runtime.wasmExports & { memory: WebAssembly.Memory };

/** A small file can unpack to gigabytes. */
const MOST_MEMORY = 768 * 2 ** 20;
const WASM_PAGE = 2 ** 16;

/** PDFium stops dead when it is refused memory. This says that it was. */
export let isOutOfMemory = false;

memory.grow = (pages) => {
  isOutOfMemory = memory.buffer.byteLength + pages * WASM_PAGE > MOST_MEMORY;
  if (isOutOfMemory) throw new RangeError("PDFium has had its share of memory.");
  return WebAssembly.Memory.prototype.grow.call(memory, pages);
};

/** A view that is good until the next call, which may grow the memory. */
export const bytesAt = (address: number, length: number): Uint8Array =>
  runtime.HEAPU8.subarray(address >>> 0, (address >>> 0) + length);

/** Room for what a call gives back: four doubles. */
export const OUT = malloc(32);

export const doubleOut = (index: number): number => runtime.getValue(OUT + 8 * index, "double");
export const floatOut = (index: number): number => runtime.getValue(OUT + 4 * index, "float");
export const intOut = (index: number): number => runtime.getValue(OUT + 4 * index, "i32");

/** The UTF-16 that a call writes into a buffer of this many bytes. */
export function textFrom(bytes: number, write: (buffer: number) => unknown): string {
  const buffer = malloc(bytes + 2);
  write(buffer);
  const text = new TextDecoder("utf-16le").decode(bytesAt(buffer, bytes));
  free(buffer);
  return text.replace(/\0$/, "");
}
