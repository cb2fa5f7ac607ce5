import { type Box, boxBetween } from "../../model/board/geometry.ts";
import type { Page } from "./open-pdf.ts";
import { doubleOut, OUT, pdfium } from "./pdfium.ts";
import { toShown } from "./places.ts";

/** PDFium's mark for a hyphen at which a line was broken. It leaves the break out. */
const BREAKING_HYPHEN = 2;

export interface Character {
  /** In PDFium's list. */
  index: number;
  text: string;
  /** Around its ink, on the page as it is shown. A space and a line break have none. */
  box?: Box;
}

export type Drawn = Required<Character>;

export const isDrawn = (character: Character): character is Drawn => character.box !== undefined;

/** As PDFium lists them, with a space for anything blank that is no line break. */
export function charactersOf(page: Page, text: number): Character[] {
  const shown = toShown(page);
  const characters: Character[] = [];
  for (let index = 0, count = pdfium.FPDFText_CountChars(text); index < count; index++) {
    const code = pdfium.FPDFText_GetUnicode(text, index);
    const character = code === BREAKING_HYPHEN ? "-" : code > 0x10ffff ? "\uFFFD" : String.fromCodePoint(code);
    if (/[\s\p{Cc}]/u.test(character)) {
      characters.push({ index, text: character === "\n" ? "\n" : " " });
      continue;
    }
    pdfium.FPDFText_GetCharBox(text, index, OUT, OUT + 8, OUT + 16, OUT + 24);
    const box = boxBetween(shown(doubleOut(0), doubleOut(2)), shown(doubleOut(1), doubleOut(3)));
    characters.push({ index, text: character, box });
    if (code === BREAKING_HYPHEN) characters.push({ index, text: "\n" });
  }
  return characters;
}
