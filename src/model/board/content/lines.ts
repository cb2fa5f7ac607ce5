import { splitImageLabel } from "../../markdown/syntax.ts";
import { type Font, type GlyphWidth, textWidth } from "../text-layout.ts";
import type { Span, Style } from "./block.ts";
import { type Filling, type Inset, type Insets, keyOf, type Picture } from "./insets.ts";

export interface Measures {
  glyphWidth?: GlyphWidth;
  insets?: Insets;
  /** Code in its colours. The language is a name, or a file's name. */
  colored?(code: string, language: string): Span[] | undefined;
  /** For a caller that lays the same blocks out at several widths: each span is then measured once. */
  measured?: Map<Span, Chunk[]>;
  /** For a caller that asks only how much room text takes, and needs no pieces for its words. */
  isUndrawn?: boolean;
}

interface Chunk {
  text: string;
  width: number;
  /** The width of the spaces at its end. */
  space: number;
  isWide: boolean;
  endsWord: boolean;
}

/** A stretch of one line in one style, or a picture in it. */
export interface Run {
  text: string;
  style: Style;
  font: Font;
  /** With its padding. */
  width: number;
  /** Its padding, before its text and after. */
  lead?: number;
  trail?: number;
  /** It has its line to itself. */
  isAlone?: boolean;
  picture?: Picture;
  inset?: Inset;
}

export interface Line {
  runs: Run[];
  width: number;
}

const WIDE = "\\u2e80-\\ud7ff\\uf900-\\uffef\\u{1f000}-\\u{3ffff}";
/** Up to the next place where a browser may break a line. Closing punctuation never starts one. */
const CHUNK = new RegExp(
  `\\n|[${WIDE}][、。，．！？：；）」』】》”’\\ufe0f]* *|[^ \\n${WIDE}]+?(?:-(?=\\p{L})|(?=[ \\n${WIDE}])|$) *| +`,
  "gu",
);
const STARTS_WIDE = new RegExp(`^[${WIDE}]`, "u");

function fontOf({ bold, italic, code, notice, tag, shift }: Style, base: Font): Font {
  const size = base.size * (code || notice ? 0.86 : tag ? 0.88 : 1) * (shift ? 0.75 : 1);
  return { size, bold: bold && !notice, italic, mono: base.mono || code };
}

/** In ems, on each side. */
const paddingOf = ({ code, notice, tag }: Style) => (code ? 0.3 : notice ? 0.7 : tag ? 0.5 : 0);

export const isDisplayed = (inset?: Inset): boolean => inset?.kind === "maths" && inset.isDisplay;

/** The words for an inset that has no picture: a formula as its very source, and a file by its name. */
function standIn(inset: Inset, filling: Filling | undefined, style: Style): Span {
  if (filling && "notice" in filling) return { text: filling.notice, style: { ...style, notice: true } };
  if (filling && "link" in filling) return { text: filling.link, style: { ...style, link: true } };
  if (inset.kind !== "embed") {
    const mark = isDisplayed(inset) ? "$$" : "$";
    return { text: mark + inset.source.trim().replace(/\s+/g, " ") + mark, style: { ...style, code: true } };
  }
  const { alt } = splitImageLabel(inset.label);
  const address = inset.source.replace(/^(data:[^;,]*).*/s, "$1").slice(0, 200);
  return { text: `Embed: ${alt ? `${alt} (${address})` : address}`, style: { ...style, notice: true } };
}

/** An image may ask for a width, and is never wider than its room. */
function pictureIn(room: number, picture: Picture, inset: Inset): Picture {
  if (inset.kind !== "embed") return picture;
  const width = Math.min(room, splitImageLabel(inset.label).width ?? picture.width);
  return { ...picture, width, height: (picture.height * width) / picture.width };
}

const chunksOf = (words: string, font: Font, glyphWidth?: GlyphWidth): Chunk[] =>
  (words.match(CHUNK) ?? []).map((text) => {
    const isWide = STARTS_WIDE.test(text);
    const space = textWidth(text.slice(text.trimEnd().length), font, glyphWidth);
    return {
      text,
      width: textWidth(text, font, glyphWidth),
      space,
      isWide,
      endsWord: isWide || text.endsWith(" ") || text.endsWith("-"),
    };
  });

/** Fills lines word by word. A word is a list of runs, since its style may change half way. */
class LineBreaker {
  readonly lines: Line[] = [{ runs: [], width: 0 }];
  readonly #room: number;
  readonly #glyphWidth?: GlyphWidth;
  #word: Run[] = [];
  /** The spaces that end the word, and those that end the line. Neither takes room at a line's end. */
  #wordSpace = 0;
  #lineSpace = 0;
  /** The widest word so far: no narrower line holds every word whole. */
  widestWord = 0;

  constructor(room: number, glyphWidth?: GlyphWidth) {
    this.#room = room;
    this.#glyphWidth = glyphWidth;
  }

  get #line(): Line {
    return this.lines.at(-1) as Line;
  }

  addText(chunks: Chunk[], style: Style, font: Font): void {
    const padding = font.size * paddingOf(style);
    if (padding) this.#word.push({ text: "", style, font, width: padding, lead: padding });
    for (const { text, width, space, isWide, endsWord } of chunks) {
      if (text === "\n") this.endLine();
      else {
        if (isWide && this.#word.some((run) => run.text)) this.#endWord();
        if (endsWord && this.#extendLine(text, width, space, font)) continue;
        this.#word.push({ text, style, font, width });
        this.#wordSpace = space;
        if (endsWord) this.#endWord();
      }
    }
    if (padding) this.#word.push({ text: "", style, font, width: padding, trail: padding });
  }

  /** Most words are in one style, that of the word before, and fit after it. They need no run of their own. */
  #extendLine(text: string, width: number, space: number, font: Font): boolean {
    const line = this.#line;
    const last = line.runs.at(-1);
    if (this.#word.length > 0 || last?.font !== font || line.width + width - space > this.#room) return false;
    this.widestWord = Math.max(this.widestWord, width - space);
    last.text += text;
    last.width += width;
    line.width += width;
    this.#lineSpace = space;
    return true;
  }

  addPicture(run: Run): void {
    const isAlone = isDisplayed(run.inset);
    this.#endWord();
    if (isAlone && this.#line.runs.length > 0) this.endLine();
    this.#word.push(run);
    this.#endWord();
    if (isAlone) this.endLine();
  }

  endLine(): void {
    this.#endWord();
    this.#wrap();
  }

  #wrap(): void {
    const line = this.#line;
    const last = line.runs.at(-1);
    if (last?.text.endsWith(" ")) {
      last.text = last.text.trimEnd();
      last.width -= this.#lineSpace;
    }
    if (last && line.runs.length === 1) last.isAlone = true;
    line.width -= this.#lineSpace;
    this.#lineSpace = 0;
    this.lines.push({ runs: [], width: 0 });
  }

  #endWord(): void {
    if (this.#word.length === 0) return;
    const width = this.#word.reduce((sum, run) => sum + run.width, -this.#wordSpace);
    this.widestWord = Math.max(this.widestWord, width);
    if (width > 0 && this.#line.width > 0 && this.#line.width + width > this.#room + 0.01) this.#wrap();
    for (const run of this.#word) {
      if (width <= this.#room + 0.01 || !run.text) this.#append(run);
      else for (const letter of run.text) this.#appendLetter(run, letter);
    }
    this.#word = [];
    this.#lineSpace = this.#wordSpace;
    this.#wordSpace = 0;
  }

  #appendLetter(run: Run, text: string): void {
    const width = textWidth(text, run.font, this.#glyphWidth);
    this.#lineSpace = 0;
    if (text !== " " && this.#line.width > 0 && this.#line.width + width > this.#room) this.#wrap();
    this.#append({ ...run, text, width });
  }

  #append(run: Run): void {
    const line = this.#line;
    const last = line.runs.at(-1);
    line.width += run.width;
    if (last?.font !== run.font || run.picture) return void line.runs.push(run);
    last.text += run.text;
    last.width += run.width;
    last.trail = run.trail;
  }
}

/** Most titles and items are a few words in one style, which need no search for breaks. */
function wholeLine(spans: readonly Span[], room: number, base: Font, glyphWidth?: GlyphWidth): Line | undefined {
  const [span] = spans;
  if (!span || spans.length > 1 || span.inset || !Number.isFinite(room)) return undefined;
  const { text, style } = span;
  const font = fontOf(style, base);
  if (text.length * font.size > 4 * room || paddingOf(style) > 0 || text.includes("\n")) return undefined;
  const width = textWidth(text, font, glyphWidth);
  return width <= room ? { runs: [{ text, style, font, width, isAlone: true }], width } : undefined;
}

/** Wraps as a browser does, in type of the size of `base`. `widestWord` is exact if the room is endless or too small. */
export function breakLines(
  spans: readonly Span[],
  room: number,
  base: Font,
  { glyphWidth, insets, measured }: Measures,
): { lines: Line[]; widestWord: number } {
  const whole = wholeLine(spans, room, base, glyphWidth);
  if (whole) return { lines: [whole], widestWord: whole.width };
  const breaker = new LineBreaker(room, glyphWidth);
  let followsDisplay = false;
  for (const span of spans) {
    const { inset, style } = span;
    const filling = inset && insets?.get(keyOf(inset));
    if (inset && filling && "width" in filling) {
      const picture = pictureIn(room, filling, inset);
      breaker.addPicture({ text: "", style, font: { ...base }, width: picture.width, picture, inset });
    } else {
      const words = inset ? standIn(inset, filling, style) : span;
      const text = followsDisplay ? words.text.replace(/^ /, "") : words.text;
      const font = fontOf(words.style, base);
      const chunks = measured?.get(span) ?? chunksOf(text, font, glyphWidth);
      measured?.set(span, chunks);
      breaker.addText(chunks, words.style, font);
    }
    followsDisplay = isDisplayed(inset) && filling !== undefined;
  }
  breaker.endLine();
  const { lines } = breaker;
  lines.pop();
  // A break at the very end starts no line.
  if (lines.length > 1 && lines.at(-1)?.runs.length === 0) lines.pop();
  return { lines, widestWord: breaker.widestWord };
}
