import { type Box, bottomOf, boxBetween, rightOf } from "../../model/board/geometry.ts";
import { actualTextBox } from "./actual-text.ts";
import type { Page } from "./open-pdf.ts";
import { doubleOut, OUT, pdfium } from "./pdfium.ts";
import { boxOut, toShown } from "./places.ts";

/** PDFium's mark for a hyphen at which a line was broken. It leaves the break out. */
const BREAKING_HYPHEN = 2;
/** In points. */
const FLAT = 0.1;

/** `█` and its kin. */
export const BLOCK = /[\u2580-\u259F]/;

export interface Character {
  /** In PDFium's list. */
  index: number;
  text: string;
  /** Around its ink, on the page as it is shown. A space and a line break have none. */
  box?: Box;
  /** Around a glyph for which the PDF names no character. It is read as a space, but may cover others. */
  namelessBox?: Box;
  /** What draws it, or 0. */
  object: number;
  /** For one that the PDF gives in place of glyphs: its share of their room, in the PDF's own coordinates. */
  actualBox?: Box;
}

export type Drawn = Character & { box: Box };

/** One that is not in PDFium's list. */
export const blank = (text: " " | "\n"): Character => ({ index: -1, text, object: 0 });

export const isDrawn = (character: Character): character is Drawn => character.box !== undefined;

/** As PDFium lists them, with a space for anything blank that is no line break. */
export function charactersOf(page: Page, text: number): Character[] {
  const shown = toShown(page);
  const inkOf = (index: number, character: string): Box => {
    pdfium.FPDFText_GetCharBox(text, index, OUT, OUT + 8, OUT + 16, OUT + 24);
    const box = boxBetween(shown(doubleOut(0), doubleOut(2)), shown(doubleOut(1), doubleOut(3)));
    // A glyph that PDFium lacks is flat. The pane takes it from the system's fonts, and a block fills all its room.
    const isLackingBlock = Math.min(box.width, box.height) < FLAT && BLOCK.test(character);
    return isLackingBlock && pdfium.FPDFText_GetLooseCharBox(text, index, OUT) ? boxOut(shown) : box;
  };
  const characters: Character[] = [];
  for (let index = 0, count = pdfium.FPDFText_CountChars(text); index < count; index++) {
    const code = pdfium.FPDFText_GetUnicode(text, index);
    const character = code === BREAKING_HYPHEN ? "-" : code > 0x10ffff ? "\uFFFD" : String.fromCodePoint(code);
    const object = pdfium.FPDFText_GetTextObject(text, index);
    const actualBox = actualTextBox(text, index, object);
    if (/[\s\p{Cc}]/u.test(character)) {
      const namelessBox = object && /\S/.test(character) ? inkOf(index, character) : undefined;
      characters.push({ index, text: character === "\n" ? "\n" : " ", namelessBox, object, actualBox });
      continue;
    }
    const box = actualBox
      ? boxBetween(shown(actualBox.x, actualBox.y), shown(rightOf(actualBox), bottomOf(actualBox)))
      : inkOf(index, character);
    characters.push({ index, text: character, box, object, actualBox });
    if (code === BREAKING_HYPHEN) characters.push(blank("\n"));
  }
  return characters;
}
