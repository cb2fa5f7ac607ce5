import { type Box, boxBetween, type Point } from "../../model/board/geometry.ts";
import type { Page } from "./open-pdf.ts";
import { doubleOut, floatOut, OUT, pdfium } from "./pdfium.ts";

/** PDFium takes places on a screen as whole numbers, so a page is given this many across and down. */
const STEPS = 2 ** 20;

/** From the page as it is shown to the PDF's own coordinates. */
export function inPdf({ handle, width, height }: Page, { x, y }: Point): Point {
  const [across, down] = [Math.round((x / width) * STEPS), Math.round((y / height) * STEPS)];
  pdfium.FPDF_DeviceToPage(handle, 0, 0, STEPS, STEPS, 0, across, down, OUT, OUT + 8);
  return { x: doubleOut(0), y: doubleOut(1) };
}

/** The other way. A page turns only by quarters, so its two edges are at right angles. */
export function toShown(page: Page): (x: number, y: number) => Point {
  const origin = inPdf(page, { x: 0, y: 0 });
  const along = (corner: Point, length: number) => {
    const end = inPdf(page, corner);
    const [dx, dy] = [(end.x - origin.x) / length, (end.y - origin.y) / length];
    return (x: number, y: number) => (x - origin.x) * dx + (y - origin.y) * dy;
  };
  const across = along({ x: page.width, y: 0 }, page.width);
  const down = along({ x: 0, y: page.height }, page.height);
  return (x, y) => ({ x: across(x, y), y: down(x, y) });
}

/** The rectangle that the last call gave back, on the page as it is shown. */
export const boxOut = (shown: ReturnType<typeof toShown>): Box =>
  boxBetween(shown(floatOut(0), floatOut(1)), shown(floatOut(2), floatOut(3)));
