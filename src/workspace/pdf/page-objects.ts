import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { areaOf, type Box, inflate } from "../../model/board/geometry.ts";
import { annotationBoxes } from "./annotations.ts";
import type { Page } from "./open-pdf.ts";
import { floatOut, intOut, OUT, pdfium, textFrom } from "./pdfium.ts";
import { boxOut, toShown } from "./places.ts";

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const FILLED = 0;
/** The render modes that draw nothing. */
const INVISIBLE = [3, 7];
/** A line that is wider than this, in points, could blot out a letter. */
const THIN = 2;
/** Of 255. Text is plain to see where it is darker than this and its ground is lighter than that. */
const [DARK, LIGHT] = [150, 200];

export type Colour = [red: number, green: number, blue: number, alpha: number];

/** Nothing for a pattern. */
export const fillOf = (object: number): Colour | undefined =>
  pdfium.FPDFPageObj_GetFillColor(object, OUT, OUT + 4, OUT + 8, OUT + 12)
    ? [intOut(0), intOut(1), intOut(2), intOut(3)]
    : undefined;

function lightnessOf(object: number): number {
  const fill = fillOf(object);
  return fill ? 0.3 * fill[0] + 0.6 * fill[1] + 0.1 * fill[2] : Number.NaN;
}

/** Text that is not meant to be drawn, as the words that OCR has read from a scan are not. */
export const isInvisible = (object: number): boolean =>
  INVISIBLE.includes(pdfium.FPDFTextObj_GetTextRenderMode(object)) || fillOf(object)?.[3] === 0;

function isInLayer(object: number): boolean {
  return Array.from({ length: pdfium.FPDFPageObj_CountMarks(object) }).some((_, index) => {
    const mark = pdfium.FPDFPageObj_GetMark(object, index);
    pdfium.FPDFPageObjMark_GetName(mark, 0, 0, OUT);
    const bytes = intOut(0);
    return textFrom(bytes, (buffer) => pdfium.FPDFPageObjMark_GetName(mark, buffer, bytes, OUT)) === "OC";
  });
}

/** PDFium drops a clip that is a rectangle around all of the object. */
const isDarkInk = (object: number) =>
  pdfium.FPDFTextObj_GetTextRenderMode(object) === FILLED &&
  lightnessOf(object) < DARK &&
  !pdfium.FPDFPageObj_HasTransparency(object) &&
  pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(object)) <= 0 &&
  !isInLayer(object);

/** Whether it could hide dark text that it lies over, and dark text that lies over it. */
function hidingOf(object: number, type: number, box: Box): { over: boolean; under: boolean } {
  if (type !== PATH) return { over: true, under: true };
  pdfium.FPDFPath_GetDrawMode(object, OUT, OUT + 4);
  const [isFilled, isStroked] = [intOut(0) !== 0, intOut(1) !== 0];
  pdfium.FPDFPageObj_GetStrokeWidth(object, OUT);
  const width = floatOut(0);
  pdfium.FPDFPageObj_GetMatrix(object, OUT);
  const scale = Math.max(Math.hypot(floatOut(0), floatOut(1)), Math.hypot(floatOut(2), floatOut(3)));
  const isThick = isStroked && width * scale > THIN;
  // Many thin strokes make a scribble.
  const isScribble = isStroked && pdfium.FPDFPath_CountSegments(object) > 5;
  const over = Math.min(box.width, box.height) > THIN && (isFilled || isThick || isScribble);
  return {
    over,
    under: over && (isThick || !(lightnessOf(object) > LIGHT) || pdfium.FPDFPageObj_HasTransparency(object)),
  };
}

/** What is drawn on a page, as far as that can be told without drawing it. */
export class PageObjects {
  /** Every piece of text, also inside groups. */
  readonly texts: number[] = [];
  /** Dark text with nothing over it and nothing dark under it, which is nearly all text. */
  readonly plain = new Set<number>();
  /** The area that pictures take, and for each piece of text how much of it was drawn before. */
  #pictured = 0;
  readonly #picturedBefore = new Map<number, number>();
  readonly #pageArea: number;

  constructor(page: Page) {
    this.#pageArea = areaOf(page);
    const shown = toShown(page);
    const hiders: (BBox & { order: number; under: boolean })[] = annotationBoxes(page).map((box) => ({
      ...extentOf(box),
      order: Infinity,
      under: true,
    }));
    const dark: { object: number; order: number; box: Box }[] = [];
    for (let order = 0, count = pdfium.FPDFPage_CountObjects(page.handle); order < count; order++) {
      const object = pdfium.FPDFPage_GetObject(page.handle, order);
      const type = pdfium.FPDFPageObj_GetType(object);
      pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
      const box = boxOut(shown);
      this.#enter(object, 1, type);
      if (type === TEXT) {
        if (isDarkInk(object)) dark.push({ object, order, box });
        continue;
      }
      const { over, under } = hidingOf(object, type, box);
      if (over) hiders.push({ ...extentOf(box), order, under });
    }
    const index = new RBush<(typeof hiders)[number]>().load(hiders);
    for (const { object, order, box } of dark)
      if (!index.search(extentOf(inflate(box, -0.01))).some((other) => other.order > order || other.under))
        this.plain.add(object);
  }

  /** Whether the pictures that are drawn after this text take up most of the page. Some scans come in strips. */
  isBehindScan(text: number): boolean {
    return this.#pictured - (this.#picturedBefore.get(text) ?? Infinity) > this.#pageArea / 2;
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
