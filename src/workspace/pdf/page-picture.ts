import { areaOf, type Box } from "../../model/board/geometry.ts";
import { Refusal } from "../../model/errors.ts";
import type { Page } from "./open-pdf.ts";
import { bytesAt, free, intOut, OUT, pdfium } from "./pdfium.ts";
import { Pixels, type Window } from "./pixels.ts";

/** Pixels to a point, which is 288 to the inch. Print has no more to show. */
const MOST_SCALE = 4;
const WIDEST_STRIP = 4096;
const WITH_ANNOTATIONS = 0x01;
const AS_RGBA = 0x10;
const WHITE = 0xffffffff;
const QUICK_COMPRESSION = 3;

/** In pixels: a side of the page, and where the box starts and how long it is. None lies across the box's edge. */
function spanOf(side: number, start: number, length: number, scale: number): [number, number, number] {
  const all = Math.max(1, Math.floor(side * scale));
  const first = Math.ceil((start * all) / side);
  return [all, first, Math.max(1, Math.floor(((start + length) * all) / side) - first)];
}

interface Options {
  /** A drawing of the same box at the same scale, in place of white paper. */
  onto?: Pixels;
  annotations?: boolean;
}

function withDrawing<T>(
  page: Page,
  box: Box,
  scale: number,
  { onto, annotations = true }: Options,
  use: (address: number, window: Window) => T,
): T {
  const [across, x, width] = spanOf(page.width, box.x, box.width, scale);
  const [down, y, height] = spanOf(page.height, box.y, box.height, scale);
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  try {
    const address = pdfium.FPDFBitmap_GetBuffer(bitmap);
    if (onto) onto.copyTo(bytesAt(address, 4 * width * height));
    else pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    const drawing = [
      bitmap,
      page.handle,
      -x,
      -y,
      across,
      down,
      0,
      (annotations ? WITH_ANNOTATIONS : 0) | AS_RGBA,
    ] as const;
    pdfium.FPDF_RenderPageBitmap(...drawing);
    if (annotations) pdfium.FPDF_FFLDraw(page.form, ...drawing);
    return use(address, { x, y, width, height, across, down });
  } finally {
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}

export const pixelsOf = (page: Page, box: Box, scale: number, options: Options): Pixels =>
  withDrawing(
    page,
    box,
    scale,
    options,
    (address, window) => new Pixels(bytesAt(address, 4 * areaOf(window)).slice(), window, page),
  );

/** A PNG of the box and of nothing around it, no longer than `edge`. */
export function pictureOf(page: Page, box: Box, edge: number): Uint8Array {
  const scale = Math.min(MOST_SCALE, edge / Math.max(box.width, box.height));
  const [, , width] = spanOf(page.width, box.x, box.width, scale);
  // PDFium decodes JPEG 2000 at no more than the size of the drawing, so that goes on to the right of what is kept.
  const strip = { ...box, width: Math.max(box.width, Math.min(page.width, WIDEST_STRIP / scale)) };
  return withDrawing(page, strip, scale, {}, (pixels, drawn) => {
    const length = pdfium.EPDF_PNG_EncodeRGBA(pixels, width, drawn.height, 4 * drawn.width, QUICK_COMPRESSION, OUT);
    if (!length) throw new Refusal("UNREADABLE", "That page of the PDF cannot be drawn.");
    const address = intOut(0);
    const png = bytesAt(address, length).slice();
    free(address);
    return png;
  });
}
