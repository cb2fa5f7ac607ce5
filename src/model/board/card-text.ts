import { isCode, leafAt, treeOf } from "../markdown/structure.ts";
import { matchCallout } from "../markdown/syntax.ts";
import { lineEnd, lineStart } from "../text.ts";
import { type CardLine, cardLines, LONGEST_LINE } from "./card-lines.ts";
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

interface TextLine {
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

function withoutInlineMarks(line: string): string {
  if (!/[[*_`~=\\]/.test(line)) return line;
  return line
    .replace(/!?\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]/g, "$1")
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/(\*\*|~~|==|`|\*)(?=\S)([^*~=`]+)\1/g, "$2")
    .replace(/\b(__?)([^_]+)\1\b/g, "$2")
    .replace(/\\([^\w\s])/g, "$1");
}

function markdownBlock(line: CardLine, gapBefore: number): TextBlock {
  const { kind, level, depth, isQuoted } = line;
  const indent = LIST_INDENT * Math.min(depth, 7) + (isQuoted ? 14 : 0);
  const [boxMarks = "", box] = (line.marker && /^\[([ xX])\] +/.exec(line.text)) || [];
  const marker = box ? (box === " " ? "□" : "✓") : line.marker?.replace(/[-*+]/, "•");
  const block = { font: BODY, gapBefore, indent, marker };
  if (kind === "code") return { ...block, font: CODE, text: line.text.replaceAll("\t", "  ") };
  if (kind === "row") {
    const cells = line.text.split("|").map((cell) => withoutInlineMarks(cell.trim()));
    return { ...block, text: cells.filter(Boolean).join("  |  "), extraHeight: 12 };
  }
  const marks = boxMarks || (isQuoted && matchCallout(line.text, 0)?.[0]) || "";
  const text = withoutInlineMarks(line.text.slice(marks.length));
  if (kind !== "heading") return { ...block, text, extraHeight: line.text.includes("![") ? 160 : 0 };
  const font = { size: CARD_TEXT.size * (HEADING_SCALES[level - 1] ?? 1), bold: true };
  return { ...block, text, font, gapBefore: CARD_TEXT.gap };
}

function* plainBlocks(text: string, gap: number): Generator<TextBlock, void> {
  for (let from = 0, to = 0; from < text.length; from = to + 1) {
    to = lineEnd(text, from);
    const line = text.slice(from, Math.min(to, from + LONGEST_LINE)).trimEnd();
    yield { text: line.replaceAll("\t", "  "), font: BODY, gapBefore: from === 0 ? gap : 0, indent: 0 };
  }
}

/** Lazy, so that showing the top of a long text costs only that much. */
export function* textBlocks({ text, title, plain }: CardText): Generator<TextBlock, void> {
  if (title) yield { text: title, font: { size: CARD_TEXT.size, bold: true }, gapBefore: 0, indent: 0 };
  let gapBefore = title ? CARD_TEXT.gap : 0;
  if (plain) return yield* plainBlocks(text, gapBefore);
  for (const line of cardLines(text)) {
    if (line.kind === "fence") gapBefore = CARD_TEXT.gap * 2;
    else if (line.kind === "blank") gapBefore = CARD_TEXT.gap;
    else if (line.kind !== "mark") {
      yield markdownBlock(line, gapBefore);
      gapBefore = line.kind === "heading" ? CARD_TEXT.gap : 0;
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

/** What the browser needs below the last line: the edge of a box or table, or a picture. */
function roomBelow(text: string): number {
  const end = text.trimEnd().length;
  const last = leafAt(treeOf(text), end);
  if (last && (isCode(last) || last.name === "Table")) return 20;
  return text.includes("![", lineStart(text, end)) ? 160 : 0;
}

/** The height at which a card `width` wide shows all of its text, up to `limit`. */
export function textCardHeight(content: CardText, width: number, limit = 4000): number {
  let bottom: number = CARD_TEXT.paddingY + CARD_TEXT.lineHeight;
  for (const line of textLines(content, width)) {
    bottom = line.top + line.height;
    if (bottom > limit) return limit;
  }
  return Math.ceil(bottom + (content.plain ? 0 : roomBelow(content.text)) + CARD_TEXT.paddingY + 4);
}
