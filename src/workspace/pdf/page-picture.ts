import type { Box } from "../../model/board/geometry.ts";
import { Refusal } from "../../model/errors.ts";
import type { Page } from "./open-pdf.ts";
import { bytesAt, free, OUT, pdfium, runtime } from "./pdfium.ts";

/** Pixels to a point, which is 288 to the inch. Print has no more to show. */
const MOST_SCALE = 4;
const WITH_ANNOTATIONS = 0x01;
const AS_RGBA = 0x10;
const WHITE = 0xffffffff;
const QUICK_COMPRESSION = 3;

/** A PNG of the box and of nothing around it, no longer than `edge`. */
export function pictureOf(page: Page, box: Box, edge: number): Uint8Array {
  const scale = Math.min(MOST_SCALE, edge / Math.max(box.width, box.height));
  // Rounded inwards, so that no pixel lies across the box's edge.
  const [left, top] = [Math.ceil(box.x * scale), Math.ceil(box.y * scale)];
  const width = Math.max(1, Math.floor((box.x + box.width) * scale) - left);
  const height = Math.max(1, Math.floor((box.y + box.height) * scale) - top);
  const bitmap = pdfium.FPDFBitmap_Create(width, height, 1);
  try {
    pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    const [across, down] = [Math.round(page.width * scale), Math.round(page.height * scale)];
    const drawing = [bitmap, page.handle, -left, -top, across, down, 0, WITH_ANNOTATIONS | AS_RGBA] as const;
    pdfium.FPDF_RenderPageBitmap(...drawing);
    pdfium.FPDF_FFLDraw(page.form, ...drawing);
    const pixels = pdfium.FPDFBitmap_GetBuffer(bitmap);
    const length = pdfium.EPDF_PNG_EncodeRGBA(pixels, width, height, 4 * width, QUICK_COMPRESSION, OUT);
    if (!length) throw new Refusal("UNREADABLE", "That page of the PDF cannot be drawn.");
    const address = runtime.getValue(OUT, "i32");
    const png = bytesAt(address, length).slice();
    free(address);
    return png;
  } finally {
    pdfium.FPDFBitmap_Destroy(bitmap);
  }
}
