import { bottomOf, rightOf } from "../../model/board/geometry.ts";
import { blank, type Character, isDrawn } from "./characters.ts";
import { floatOut, OUT, pdfium } from "./pdfium.ts";

const RIGHT_TO_LEFT =
  /(?![\p{N}\p{P}])[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}\u0640]/u;
const MARK = /\p{M}/u;

/** A character with its marks, measured along the line and across it. */
interface Letter {
  characters: Character[];
  text: string;
  start: number;
  end: number;
  level: number;
  height: number;
  object: number;
}

const middleOf = ({ start, end }: Letter) => (start + end) / 2;

/** Spaces that PDFium has made up are left out, since it puts them where its own order needs them. */
function lettersOf(text: number, characters: Character[]): Letter[] {
  pdfium.FPDFText_GetMatrix(text, characters.find(isDrawn)?.index ?? 0, OUT);
  const angle = Math.atan2(floatOut(1), floatOut(0));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return characters.flatMap((character) => {
    const { index, object, actualBox } = character;
    if (!object || character.text === "\n" || pdfium.FPDFText_IsGenerated(text, index)) return [];
    pdfium.FPDFText_GetLooseCharBox(text, index, OUT);
    const [left, top, right, bottom] = actualBox
      ? [actualBox.x, bottomOf(actualBox), rightOf(actualBox), actualBox.y]
      : [floatOut(0), floatOut(1), floatOut(2), floatOut(3)];
    const ends = [left * cos + bottom * sin, right * cos + top * sin];
    const [low, high] = [bottom * cos - left * sin, top * cos - right * sin];
    return {
      characters: [character],
      text: character.text,
      start: Math.min(...ends),
      end: Math.max(...ends),
      level: (low + high) / 2,
      height: Math.abs(high - low),
      object,
    };
  });
}

/** A vowel is listed near its letter, but on either side of it. */
const MARK_REACH = 6;

function withMarks(all: Letter[]): Letter[] {
  return all.filter((mark, at) => {
    if (!MARK.test(mark.text)) return true;
    const near = all.slice(Math.max(0, at - MARK_REACH), at + MARK_REACH).filter(({ text }) => /\p{L}/u.test(text));
    // One glyph for several letters: their order is all that there is to go by.
    if (near.filter(({ start, end }) => start === mark.start && end === mark.end).length > 1) return true;
    const own = near.filter(({ object }) => object === mark.object);
    const distance = (letter: Letter) => Math.hypot(middleOf(letter) - middleOf(mark), (letter.level - mark.level) / 4);
    const [base] = (own.length > 0 ? own : near).sort((a, b) => distance(a) - distance(b));
    base?.characters.push(...mark.characters);
    return !base;
  });
}

/** PDFium joins some of these lines and breaks others, so they are told apart by where they lie. */
function linesOf(letters: Letter[]): Letter[][] {
  const lines: Letter[][] = [];
  // Some letters are measured by their ink alone, which may be a stroke at the top of the line.
  const usual = letters.map(({ height }) => height).sort((a, b) => a - b)[letters.length >> 1] ?? 0;
  let tallest: Letter | undefined;
  for (const letter of letters) {
    const reach = 0.7 * Math.max(usual, letter.height, tallest?.height ?? 0);
    const isNew = !tallest || Math.abs(letter.level - tallest.level) > reach;
    if (isNew) lines.push([]);
    if (isNew || letter.height > (tallest?.height ?? 0)) tallest = letter;
    lines.at(-1)?.push(letter);
  }
  return lines;
}

/** From left to right, with a space in each gap. A line with spaces of its own needs one only between columns. */
function asShown(line: Letter[]): Letter[] {
  const height = line.reduce((most, letter) => Math.max(most, letter.height), 0);
  const gap = height * (line.some(({ text }) => text === " ") ? 1 : 0.12);
  let end = Infinity;
  return line
    .sort((a, b) => middleOf(a) - middleOf(b) || Number(classOf(a) === "L") - Number(classOf(b) === "L"))
    .flatMap((letter, at) => {
      const isApart = letter.start - end > gap;
      end = at === 0 ? letter.end : Math.max(end, letter.end);
      return isApart ? [{ ...letter, text: " ", characters: [blank(" ")] }, letter] : letter;
    });
}

/** Right to left, left to right, a digit, what may stand inside a number, and all else. */
function classOf({ text }: Letter): string {
  if (RIGHT_TO_LEFT.test(text)) return "R";
  if (/\p{L}/u.test(text)) return "L";
  return /[\p{N}%\p{Sc}]/u.test(text) ? "D" : /[-+.,:/\u066B\u066C]/.test(text) ? "S" : "N";
}

function withRuns(letters: Letter[], pattern: RegExp, turn: (run: Letter[]) => Letter[]): Letter[] {
  const result = [...letters];
  for (const { index, 0: run } of letters.map(classOf).join("").matchAll(pattern))
    for (const [at, letter] of turn(letters.slice(index, index + run.length)).entries()) result[index + at] = letter;
  return result;
}

/** Numbers, and words of other scripts, run from the left even here. */
const fromTheRight = (letters: Letter[]): Letter[] =>
  withRuns(letters, /D*L(?:[^R]*[LD])?|D+(?:SD+)*/g, (run) => run.reverse()).reverse();

const [OPENING, CLOSING] = ["([{", ")]}"];

/** Some programs record the bracket that is meant and some its mirror image, so the spaces around it decide. */
function facing(character: Character, before = " ", after = " "): Character {
  const [opens, closes] = [OPENING.indexOf(character.text), CLOSING.indexOf(character.text)];
  const isWord = (text: string) => /[\p{L}\p{M}\p{N}]/u.test(text);
  const opening = before === " " && isWord(after) && OPENING[closes];
  const closing = isWord(before) && /[ .,;:!?،]/.test(after) && CLOSING[opens];
  return { ...character, text: opening || closing || character.text };
}

function asRead(line: Letter[]): Character[] {
  const shown = asShown(line);
  const count = (name: string) => shown.filter((letter) => classOf(letter) === name).length;
  const read = count("R") >= count("L") ? fromTheRight(shown) : withRuns(shown, /R(?:[^L]*R)?/g, fromTheRight);
  return read
    .flatMap(({ characters }) => characters)
    .map((character, at, all) => facing(character, all[at - 1]?.text, all[at + 1]?.text));
}

const hasRightToLeft = (characters: Character[]) =>
  characters.some(({ text }) => text > "\u058F" && RIGHT_TO_LEFT.test(text));

/** PDFium turns each right-to-left word around, but not always the line. So such lines are ordered by their places. */
export function inReadingOrder(text: number, characters: Character[]): Character[] {
  if (!hasRightToLeft(characters)) return characters;
  const blocks: { isTurned: boolean; lines: Character[][] }[] = [];
  for (let from = 0, to = 1; from < characters.length; to++) {
    if (to < characters.length && characters[to - 1]?.text !== "\n") continue;
    const line = characters.slice(from, to);
    const isTurned = hasRightToLeft(line);
    if (blocks.at(-1)?.isTurned !== isTurned) blocks.push({ isTurned, lines: [] });
    blocks.at(-1)?.lines.push(line);
    from = to;
  }
  return blocks.flatMap(({ isTurned, lines }) =>
    isTurned
      ? linesOf(withMarks(lettersOf(text, lines.flat()))).flatMap((line) => [...asRead(line), blank("\n")])
      : lines.flat(),
  );
}
