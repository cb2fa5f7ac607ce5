import { isUtf8 } from "node:buffer";
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { BoardFile } from "../../model/board/file.ts";
import type { DocumentPath } from "../../model/document.ts";
import { parseDrawing } from "../../model/drawing/drawing.ts";
import { documentName, kindOf, kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { plainText } from "../../model/page/endings.ts";
import type { Range } from "../../model/text.ts";
import { boardPassages, drawingPassages } from "./card-passages.ts";
import { type Link, linksIn, linksOfCard } from "./links.ts";
import { pagePassages } from "./page-passages.ts";
import type { Passage, Spot } from "./passage.ts";

/** What the index keeps of a document. */
export type Contents<At extends Spot = Spot> = (Passage<At> & { links?: Link[] })[];

function pageContents(name: string, plain: string): Contents {
  const passages: Contents<Range> = pagePassages(name, plain);
  const inOrder = passages.toSorted((a, b) => a.spot.to - b.spot.to);
  let index = 0;
  for (const link of linksIn(plain)) {
    // A link in a heading goes with the passage below it.
    let passage = inOrder[index];
    while (passage && passage.spot.to <= link.at && index < inOrder.length - 1) passage = inOrder[++index];
    if (!passage) break;
    passage.links ??= [];
    passage.links.push(link);
  }
  return passages;
}

function boardContents(name: string, text: string): Contents {
  const { board } = BoardFile.parse(text);
  return boardPassages(name, board.toData()).map((passage) => {
    const card = "card" in passage.spot ? board.cards.get(passage.spot.card) : undefined;
    return { ...passage, links: card && linksOfCard(card) };
  });
}

function readText(path: DocumentPath, real: string): string {
  // It was a plain file when it was listed, but may since have become a symlink or a pipe.
  const file = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const limit = kindOfPath(path) === "page" ? LIMITS.pageBytes : LIMITS.boardBytes;
    const bytes = fstatSync(file).size <= limit ? readFileSync(file) : undefined;
    return bytes && isUtf8(bytes) ? bytes.toString() : "";
  } finally {
    closeSync(file);
  }
}

/** A document that cannot be read has no contents. Opening it shows the person why. */
export function readContents(path: DocumentPath, real: string): Contents {
  const name = documentName(path);
  try {
    const text = readText(path, real);
    const kind = kindOf(path, () => text);
    if (kind === "board") return boardContents(name, text);
    if (kind === "drawing") return drawingPassages(name, parseDrawing(text));
    return pageContents(name, plainText(text));
  } catch {
    return [];
  }
}
