import { type Box, centreOf, type Point } from "../../model/board/geometry.ts";
import { Refusal } from "../../model/errors.ts";
import { annotationsIn } from "./annotations.ts";
import { blank, type Character, charactersOf } from "./characters.ts";
import type { RegionText } from "./job.ts";
import type { Page } from "./open-pdf.ts";
import { pdfium, textFrom } from "./pdfium.ts";
import { inPdf } from "./places.ts";
import { inReadingOrder } from "./right-to-left.ts";
import { unseenAt } from "./unseen.ts";

/** Scripts in which no space ends a word, so that each character counts as one. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const holds = (box: Box, { x, y }: Point) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;

interface Word {
  /** What parts it from the word before: nothing, a space or a line break. */
  gap: string;
  text: string;
  /** Less the characters that take no room or stand for other glyphs, whose place the audit does not know. */
  drawn: string;
  inside: number;
  outside: number;
}

const SAMPLES = 50;

/** By how many quarters the stored page must be turned for most of its text to stand upright. */
function uprightTurn(text: number): number | undefined {
  const count = pdfium.FPDFText_CountChars(text);
  const turns = Array.from({ length: Math.min(count, SAMPLES) }, (_, at) =>
    Math.floor((at * count) / Math.min(count, SAMPLES)),
  )
    .filter((index) => pdfium.FPDFText_GetUnicode(text, index) > 0x20)
    .map((index) => (4 - Math.round(pdfium.FPDFText_GetCharAngle(text, index) / (Math.PI / 2))) % 4);
  return [...Map.groupBy(turns, (turn) => turn).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** PDFium orders a line as the page is shown, so one that lies upside down would be read backwards. */
function loadText({ handle }: Page): number {
  const text = pdfium.FPDFText_LoadPage(handle);
  const [shown, upright] = [pdfium.FPDFPage_GetRotation(handle), uprightTurn(text)];
  if (upright === undefined || upright === shown) return text;
  pdfium.FPDFText_ClosePage(text);
  pdfium.FPDFPage_SetRotation(handle, upright);
  const turned = pdfium.FPDFText_LoadPage(handle);
  pdfium.FPDFPage_SetRotation(handle, shown);
  return turned;
}

/** A character is where its middle is, and one that is off the page is not there at all. */
function wordsOf(page: Page, characters: Character[], box: Box): Word[] {
  const sheet = { x: 0, y: 0, width: page.width, height: page.height };
  const words: Word[] = [];
  let word: Word | undefined;
  let gap = "";
  for (const { text, box: own, actualBox } of characters) {
    if (!own) {
      [word, gap] = [undefined, gap === "\n" ? gap : text];
      continue;
    }
    const middle = centreOf(own);
    if (!holds(sheet, middle)) continue;
    const standsAlone = text > "\u0DFF" && UNSPACED.test(text);
    if (!word || standsAlone) {
      word = { gap, text: "", drawn: "", inside: 0, outside: 0 };
      words.push(word);
      gap = "";
    }
    word.text += text;
    if (own.width > 0 && own.height > 0 && !actualBox) word.drawn += text;
    word[holds(box, middle) ? "inside" : "outside"]++;
    if (standsAlone) word = undefined;
  }
  return words;
}

/** The words that the person sees, in reading order, and how many others lie in the box. */
function seenWords(page: Page, text: number, box: Box): { words: Word[]; unseenWords: number } {
  const characters = inReadingOrder(text, charactersOf(page, text));
  const unseen = unseenAt(page, characters, box);
  if (unseen.size === 0) return { words: wordsOf(page, characters, box), unseenWords: 0 };
  const only = (isSeen: boolean) =>
    wordsOf(
      page,
      characters.map((each) => (!each.box || unseen.has(each) !== isSeen ? each : blank(" "))),
      box,
    );
  return { words: only(true), unseenWords: only(false).filter(({ inside }) => inside > 0).length };
}

/** What PDFium itself finds touching the box. */
function boundedText(page: Page, text: number, { x, y, width, height }: Box): string {
  const [a, b] = [inPdf(page, { x, y }), inPdf(page, { x: x + width, y: y + height })];
  const edges = [Math.min(a.x, b.x), Math.max(a.y, b.y), Math.max(a.x, b.x), Math.min(a.y, b.y)] as const;
  const length = pdfium.FPDFText_GetBoundedText(text, ...edges, 0, 0);
  return textFrom(2 * length, (buffer) => pdfium.FPDFText_GetBoundedText(text, ...edges, buffer, length));
}

/** The audit's second opinion (P1): no letter or digit may go out more often than PDFium finds it in the box. */
function hasMoreLetters(served: string, bounded: string): boolean {
  const left = new Map<string, number>();
  for (const letter of bounded) left.set(letter, (left.get(letter) ?? 0) + 1);
  return (served.match(/[\p{L}\p{N}]/gu) ?? []).some((letter) => {
    const count = left.get(letter) ?? 0;
    left.set(letter, count - 1);
    return count <= 0;
  });
}

/** Only words that lie wholly in the box: a part of a word, or of a number, would say something else. */
export function textIn(
  page: Page,
  box: Box,
  { audits = false } = {},
): Pick<RegionText, "text" | "cutWords" | "unseenWords" | "pageHasText"> {
  const handle = loadText(page);
  try {
    const { words, unseenWords } = seenWords(page, handle, box);
    let [text, drawn, gap] = ["", "", ""];
    for (const word of words) {
      if (gap !== "\n") gap = word.gap || gap;
      if (word.outside > 0) gap ||= " ";
      else [text, drawn, gap] = [text + (text && gap) + word.text, drawn + word.drawn, ""];
    }
    if (audits && hasMoreLetters(drawn, boundedText(page, handle, box)))
      throw new Refusal(
        "INTERNAL",
        "What was found in the PDF failed its audit (outsideTextIncluded), so it was not served.",
        "Tell the person: this is a fault in onlythis.",
      );
    const cutWords = words.filter(({ inside, outside }) => inside > 0 && outside > 0).length;
    const lines = [...(text ? [text] : []), ...annotationsIn(page, box)];
    return { text: lines.join("\n").toWellFormed(), cutWords, unseenWords, pageHasText: words.length > 0 };
  } finally {
    pdfium.FPDFText_ClosePage(handle);
  }
}
