import { type Box, boundsOf, inflate } from "../../model/board/geometry.ts";
import { type Character, type Drawn, isDrawn } from "./characters.ts";
import { pdfium } from "./pdfium.ts";
import type { Pixels } from "./pixels.ts";

/** As much of a word as one object draws. It is seen or unseen as a whole. */
export interface Run {
  object: number;
  characters: Drawn[];
  box: Box;
}

export function runsOf(characters: Character[]): Run[] {
  const runs: Omit<Run, "box">[] = [];
  let run: (typeof runs)[number] | undefined;
  for (const character of characters) {
    if (!isDrawn(character)) {
      run = undefined;
      continue;
    }
    const { object } = character;
    // Where no space ends a word, a run would be a whole line.
    if (run?.object !== object || character.text >= "\u2E80") {
      run = { object, characters: [] };
      runs.push(run);
    }
    run.characters.push(character);
  }
  return runs.map(({ object, characters }) => ({
    object,
    characters,
    box: boundsOf(characters.map(({ box }) => box)) as Box,
  }));
}

export const isLetter = ({ text }: Character) => /[\p{L}\p{N}]/u.test(text);

export const middleOf = ({ x, y, width, height }: Box): Box => ({
  x: x + width / 4,
  y: y + height / 4,
  width: width / 2,
  height: height / 2,
});

/** The pane has the system's fonts for what a PDF does not bring along, and PDFium has only Latin ones. */
export const lacksGlyphs = ({ object, characters }: Run) =>
  characters.some(({ text }) => text > "\u00FF") &&
  pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(object)) !== 1;

/** Its letters, or all of it if it has none that are glyphs of their own. */
export function glyphsOf({ characters, box }: Run): { box: Box; text: string }[] {
  const letters = characters.filter((character) => isLetter(character) && !character.actualBox);
  return letters.length > 0 ? letters : [{ box, text: "" }];
}

/** A sign, or a narrow letter such as `l`, may fill its box, so its shape is looked for in a wider one. */
export const showsEachGlyph = (run: Run, drawn: Pixels): boolean =>
  glyphsOf(run).every(({ box, text }) => {
    const around = inflate(box, 1 / drawn.scale);
    if (!text) return drawn.hasShapeIn(around, 0);
    return drawn.hasShapeIn(Math.min(box.width, box.height) < 0.45 * Math.max(box.width, box.height) ? around : box);
  });
