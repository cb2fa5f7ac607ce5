// A PDF may say what some glyphs stand for, as browsers do for small capitals, emoji and joined letters. PDFium spreads
// those characters over the object that draws the glyphs, but leaves out where a group around it is placed.
import { type Box, boundsOf, boxAt } from "../../model/board/geometry.ts";
import { floatOut, OUT, pdfium } from "./pdfium.ts";

type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

const matrixOut = () => Array.from({ length: 6 }, (_, index) => floatOut(index)) as Matrix;

function hasActualText(object: number): boolean {
  for (let index = pdfium.FPDFPageObj_CountMarks(object) - 1; index >= 0; index--)
    if (pdfium.FPDFPageObjMark_GetParamValueType(pdfium.FPDFPageObj_GetMark(object, index), "ActualText")) return true;
  return false;
}

/** Where such a character lies, in the PDF's own coordinates. Nothing for one that is a glyph of its own. */
export function actualTextBox(text: number, index: number, object: number): Box | undefined {
  if (!hasActualText(object)) return undefined;
  pdfium.FPDFPageObj_GetBounds(object, OUT, OUT + 4, OUT + 8, OUT + 12);
  const [bottom, top] = [floatOut(1), floatOut(3)];
  pdfium.FPDFText_GetLooseCharBox(text, index, OUT);
  if (floatOut(1) !== top || floatOut(3) !== bottom) return undefined;
  const [left, right] = [floatOut(0), floatOut(2)];

  // The object's matrix leads from the text to its group, and the character's from the text to the page.
  pdfium.FPDFPageObj_GetMatrix(object, OUT);
  const [a, b, c, d, e, f] = matrixOut();
  pdfium.FPDFText_GetMatrix(text, index, OUT);
  const toPage = matrixOut();
  const determinant = a * d - b * c;
  if (determinant === 0) return undefined;
  const onPage = (x: number, y: number) => {
    const [u, v] = [(d * (x - e) - c * (y - f)) / determinant, (a * (y - f) - b * (x - e)) / determinant];
    return boxAt({ x: toPage[0] * u + toPage[2] * v + toPage[4], y: toPage[1] * u + toPage[3] * v + toPage[5] });
  };
  return boundsOf([onPage(left, bottom), onPage(left, top), onPage(right, bottom), onPage(right, top)]);
}
