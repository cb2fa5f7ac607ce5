import { type Box, contains, inflate } from "../../model/board/geometry.ts";
import type { Page } from "./open-pdf.ts";
import { OUT, pdfium, textFrom } from "./pdfium.ts";
import { boxOut, toShown } from "./places.ts";

const LINK = 2;
const TEXT_BOX = 3;
const FORM_FIELD = 20;
const HIDDEN = 0x02 | 0x20;
const FIELDS = { ticked: [2, 3], typed: [4, 5, 6] };
const PASSWORD = 1 << 13;

/** Such a call says how many bytes it needs when it is given no buffer. */
function stringFrom(call: (buffer: number, bytes: number) => number): string {
  const bytes = call(0, 0);
  return textFrom(bytes, (buffer) => call(buffer, bytes))
    .replace(/\r\n?/g, "\n")
    .trim();
}

function wordsOf({ form }: Page, annotation: number): string | undefined {
  const subtype = pdfium.FPDFAnnot_GetSubtype(annotation);
  if (subtype === TEXT_BOX)
    return stringFrom((...to) => pdfium.FPDFAnnot_GetStringValue(annotation, "Contents", ...to));
  if (subtype !== FORM_FIELD) return undefined;
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, annotation);
  const isShown = FIELDS.ticked.includes(type)
    ? pdfium.FPDFAnnot_IsChecked(form, annotation)
    : FIELDS.typed.includes(type) && !(pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD);
  const value = isShown && stringFrom((...to) => pdfium.FPDFAnnot_GetFormFieldValue(form, annotation, ...to));
  if (!value) return undefined;
  return `Field “${stringFrom((...to) => pdfium.FPDFAnnot_GetFormFieldName(form, annotation, ...to))}”: ${value}`;
}

function fromShown<T>(page: Page, read: (annotation: number, box: Box) => T | undefined | false): T[] {
  const shown = toShown(page);
  return Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page.handle) }).flatMap((_, index) => {
    const annotation = pdfium.FPDFPage_GetAnnot(page.handle, index);
    const isShown = !(pdfium.FPDFAnnot_GetFlags(annotation) & HIDDEN) && pdfium.FPDFAnnot_GetRect(annotation, OUT);
    const value = isShown && read(annotation, boxOut(shown));
    pdfium.FPDFPage_CloseAnnot(annotation);
    return value ? [value] : [];
  });
}

/** Where something is drawn over the page. */
export const annotationBoxes = (page: Page): Box[] =>
  fromShown(page, (annotation, box) => pdfium.FPDFAnnot_GetSubtype(annotation) !== LINK && box);

/** What was typed into the form fields and text boxes that lie wholly in the box. It is no part of the page's text. */
export function annotationsIn(page: Page, box: Box): string[] {
  // Sizes come as 32-bit numbers, so one that ends at the box's edge may seem to pass it.
  const room = inflate(box, 0.01);
  return fromShown(page, (annotation, own) => contains(room, own) && wordsOf(page, annotation));
}
