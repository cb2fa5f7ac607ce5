import { type Font, type GlyphWidth, wrappedLines } from "./text-layout.ts";

/** How text sits in a card. The browser's style sheet uses the same numbers. */
export const CARD_TEXT = { size: 15, lineHeight: 22, paddingX: 16, paddingY: 12, gap: 8 } as const;

export interface CardText {
  text: string;
  title?: string;
  plain?: boolean;
}

/** A line of source without its Markdown marks. */
export interface TextBlock {
  text: string;
  font: Font;
  gapBefore: number;
  /** A bullet or number that hangs to the left of the text. */
  marker?: string;
  indent: number;
  /** Room that the browser needs beyond the text: cell padding, a picture. */
  extraHeight?: number;
}

export interface TextLine {
  text: string;
  font: Font;
  x: number;
  top: number;
  height: number;
  marker?: string;
}

const BODY: Font = { size: CARD_TEXT.size };
const CODE: Font = { size: 13, mono: true };
const HEADING_SCALES = [1.45, 1.25, 1.1];
const LIST_INDENT = 22;
/** More than any card shows, so that one enormous line does not slow every paint. */
const LONGEST_LINE = 20_000;

function withoutInlineMarks(line: string): string {
  if (!/[[*_`~=\\]/.test(line)) return line;
  return line
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/(\*\*|~~|==|`|\*)(?=\S)([^*~=`]+)\1/g, "$2")
    .replace(/\b(__?)([^_]+)\1\b/g, "$2")
    .replace(/\\([^\w\s])/g, "$1");
}

function markdownBlock(line: string, gapBefore: number): TextBlock | undefined {
  const heading = /^ {0,3}(#{1,6}) +/.exec(line);
  if (heading?.[1]) {
    const font = { size: CARD_TEXT.size * (HEADING_SCALES[heading[1].length - 1] ?? 1), bold: true };
    return { text: withoutInlineMarks(line.slice(heading[0].length)), font, gapBefore: CARD_TEXT.gap, indent: 0 };
  }
  if (/^[\s|:*_-]+$/.test(line)) return undefined;
  const item = /^(\s*)(?:[-*+]|(\d+[.)])) +(?:\[([ xX])\] +)?/.exec(line);
  if (item) {
    const [whole, space = "", number, box] = item;
    const depth = Math.min(6, Math.ceil(space.replaceAll("\t", "  ").length / 3));
    const marker = box ? (box === " " ? "□" : "✓") : (number ?? "•");
    const text = withoutInlineMarks(line.slice(whole.length));
    return { text, font: BODY, gapBefore, marker, indent: LIST_INDENT * (depth + 1) };
  }
  if (line.startsWith("|")) {
    const cells = line.split("|").map((cell) => withoutInlineMarks(cell.trim()));
    return { text: cells.filter(Boolean).join("  |  "), font: BODY, gapBefore, indent: 0, extraHeight: 12 };
  }
  const quote = /^>[> ]*(\[![\w-]+\][+-]? *)?/.exec(line)?.[0] ?? "";
  const text = withoutInlineMarks(line.slice(quote.length).trim());
  return { text, font: BODY, gapBefore, indent: quote ? 14 : 0, extraHeight: line.includes("![") ? 160 : 0 };
}

/** Lazy, so that showing the top of a long text costs only that much. */
export function* textBlocks({ text, title, plain }: CardText): Generator<TextBlock, void> {
  if (title) yield { text: title, font: { size: CARD_TEXT.size, bold: true }, gapBefore: 0, indent: 0 };
  let gapBefore = title ? CARD_TEXT.gap : 0;
  let inCode = false;
  const frontMatter = plain || !text.startsWith("---") ? null : /^---\r?\n[\s\S]*?\n---(\r?\n|$)/.exec(text);
  for (let from = frontMatter?.[0].length ?? 0; from < text.length; ) {
    const newline = text.indexOf("\n", from);
    const to = newline < 0 ? text.length : newline;
    const line = text.slice(from, Math.min(to, from + LONGEST_LINE)).trimEnd();
    from = to + 1;
    if (!plain && /^\s*(```|~~~)/.test(line)) {
      inCode = !inCode;
      gapBefore = CARD_TEXT.gap * 2;
    } else if (plain || inCode) {
      yield { text: line.replaceAll("\t", "  "), font: inCode ? CODE : BODY, gapBefore, indent: 0 };
      gapBefore = 0;
    } else {
      const block = line ? markdownBlock(line, gapBefore) : undefined;
      if (block) yield block;
      gapBefore = !line || block?.font.bold ? CARD_TEXT.gap : 0;
    }
  }
}

/** The lines of a card `width` wide, placed from its top left corner. */
export function* textLines(content: CardText, width: number, glyphWidth?: GlyphWidth): Generator<TextLine, void> {
  let top: number = CARD_TEXT.paddingY;
  for (const { text, font, gapBefore, marker, indent, extraHeight = 0 } of textBlocks(content)) {
    if (top > CARD_TEXT.paddingY) top += gapBefore;
    const x = CARD_TEXT.paddingX + indent;
    const height = Math.max(CARD_TEXT.lineHeight, font.size * 1.3);
    let isFirst = true;
    for (const line of wrappedLines(text, width - x - CARD_TEXT.paddingX, font, glyphWidth)) {
      yield { text: line, font, x, top, height, marker: isFirst ? marker : undefined };
      top += height;
      isFirst = false;
    }
    top += extraHeight;
  }
}

/** The height at which a card `width` wide shows all of its text, up to `limit`. */
export function textCardHeight(content: CardText, width: number, limit = 4000): number {
  let bottom: number = CARD_TEXT.paddingY + CARD_TEXT.lineHeight;
  for (const line of textLines(content, width)) {
    bottom = line.top + line.height;
    if (bottom > limit) return limit;
  }
  const lastLine = content.text.trimEnd().split("\n").at(-1) ?? "";
  const closing = /^\s*(```|~~~|\|)/.test(lastLine) ? 20 : lastLine.includes("![") ? 160 : 0;
  return Math.ceil(bottom + (content.plain ? 0 : closing) + CARD_TEXT.paddingY + 4);
}
