import { areaOf, type Box } from "../../model/board/geometry.ts";
import type { Page } from "./open-pdf.ts";
import { floatOut, intOut, OUT, pdfium } from "./pdfium.ts";
import { boxOut, toShown } from "./places.ts";

export const [TEXT, PATH] = [1, 2];
const [IMAGE, FORM] = [3, 5];
/** The render modes that draw nothing, and those that draw an outline. */
const INVISIBLE = [3, 7];
const OUTLINED = [1, 2, 5, 6];

export type Colour = [red: number, green: number, blue: number, alpha: number];

/** PDFium gives white for a gradient, and a light grey for a pattern of tiles. */
export const fillOf = (object: number): Colour | undefined =>
  pdfium.FPDFPageObj_GetFillColor(object, OUT, OUT + 4, OUT + 8, OUT + 12)
    ? [intOut(0), intOut(1), intOut(2), intOut(3)]
    : undefined;

export const strokeWidthOf = (object: number): number =>
  pdfium.FPDFPageObj_GetStrokeWidth(object, OUT) ? floatOut(0) : 0;

/** The width of the line that is drawn around a text's glyphs. */
export const outlineOf = (text: number): number =>
  OUTLINED.includes(pdfium.FPDFTextObj_GetTextRenderMode(text)) ? strokeWidthOf(text) : 0;

/** Text that is not meant to be drawn, as the words that OCR has read from a scan are not. */
export const isInvisible = (object: number): boolean =>
  INVISIBLE.includes(pdfium.FPDFTextObj_GetTextRenderMode(object)) || fillOf(object)?.[3] === 0;

/** An object that is in no group, or a group with all that is in it. */
export interface Placed {
  object: number;
  type: number;
  box: Box;
  hasText: boolean;
  hasPicture: boolean;
}

/** What is drawn on a page, as far as that can be told without drawing it. */
export class PageObjects {
  readonly page: Page;
  /** In the order in which they are drawn. */
  readonly all: Placed[] = [];
  /** Every piece of text, also inside groups. */
  readonly texts: number[] = [];
  /** The area that pictures take, and for each piece of text how much of it was drawn before. */
  #pictured = 0;
  readonly #picturedBefore = new Map<number, number>();

  constructor(page: Page) {
    this.page = page;
    const shown = toShown(page);
    for (let order = 0, count = pdfium.FPDFPage_CountObjects(page.handle); order < count; order++) {
      const object = pdfium.FPDFPage_GetObject(page.handle, order);
      const type = pdfium.FPDFPageObj_GetType(object);
      pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
      const box = boxOut(shown);
      const [texts, pictured] = [this.texts.length, this.#pictured];
      this.#enter(object, 1, type);
      const hasPicture = this.#pictured > pictured;
      this.all.push({ object, type, box, hasText: this.texts.length > texts, hasPicture });
    }
  }

  /** What OCR has read is invisible, or behind pictures that take up most of the page. Some scans come in strips. */
  mayBeOcr(text: number): boolean {
    return isInvisible(text) || this.#pictured - (this.#picturedBefore.get(text) ?? Infinity) > areaOf(this.page) / 2;
  }

  /** Meanwhile the page has only these objects, and of their text only these pieces. */
  withOnly<T>(kept: Placed[], texts: Set<number>, draw: () => T): T {
    for (const text of this.texts) pdfium.FPDFPageObj_SetIsActive(text, texts.has(text));
    for (const { object } of this.all) pdfium.FPDFPageObj_SetIsActive(object, false);
    for (const { object, type } of kept) pdfium.FPDFPageObj_SetIsActive(object, type !== TEXT || texts.has(object));
    try {
      return draw();
    } finally {
      for (const { object } of this.all) pdfium.FPDFPageObj_SetIsActive(object, true);
      for (const text of this.texts) pdfium.FPDFPageObj_SetIsActive(text, true);
    }
  }

  /** Notes its text and pictures. The groups around it multiply its area by `scale`. */
  #enter(object: number, scale: number, type = pdfium.FPDFPageObj_GetType(object)): void {
    if (type === TEXT) {
      this.texts.push(object);
      this.#picturedBefore.set(object, this.#pictured);
    }
    if (type !== IMAGE && type !== FORM) return;
    pdfium.FPDFPageObj_GetMatrix(object, OUT);
    const own = scale * Math.abs(floatOut(0) * floatOut(3) - floatOut(1) * floatOut(2));
    if (type === IMAGE) this.#pictured += own;
    else
      for (let index = 0, count = pdfium.FPDFFormObj_CountObjects(object); index < count; index++)
        this.#enter(pdfium.FPDFFormObj_GetObject(object, index), own);
  }
}
