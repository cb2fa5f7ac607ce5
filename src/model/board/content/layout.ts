import type { CalloutTone } from "../../markdown/syntax.ts";
import type { Box } from "../geometry.ts";
import { baselineIn, type Font } from "../text-layout.ts";
import type { Block, Item, Span, Table } from "./block.ts";
import { blocksOf } from "./blocks.ts";
import { keyOf, type Picture } from "./insets.ts";
import { breakLines, isDisplayed, type Line, type Measures, type Run } from "./lines.ts";

/**
 * How text sits in a card. These and the lengths below are those of `board.css` and `markdown.css`, and a browser test
 * holds the two to each other.
 */
export const CARD_TEXT = { size: 15, lineHeight: 22, paddingX: 16, paddingY: 12 } as const;

const EM = CARD_TEXT.size;
const BLOCK_GAP = 0.55 * EM;
const TITLE_GAP = 8;
const HEADING_SCALES = [1.45, 1.25, 1.1];
const LIST_INDENT = 1.5 * EM;
const BAR = 3;
/** A picture or an embedded page asks for no more room than this. */
const PICTURE_WIDTH = 360;
const SIDE = 0.9 * EM;
const CODE: Font = { size: 0.86 * EM, mono: true };
const CELL = { font: { size: 0.94 * EM }, paddingX: 0.75 * 0.94 * EM, paddingY: 0.35 * 0.94 * EM };
const BODY: Font = { size: EM };

/** Something to draw, placed from the card's top left corner. */
export type Piece = Box &
  (
    | { kind: "run"; run: Run; baseline: number }
    | { kind: "picture"; picture: Picture }
    | { kind: "task"; isDone: boolean }
    /** A `ground` is tinted, a `rule` is solid and an `outline` is empty. */
    | { kind: "ground" | "rule" | "outline"; tone?: CalloutTone; radius?: number }
  );

/** The part of a card's width that a block may take. */
type Column = Pick<Box, "x" | "width">;

const narrowed = ({ x, width }: Column, left: number, right = 0): Column => ({
  x: x + left,
  width: Math.max(1, width - left - right),
});

/** The least width of each column, and the width at which none of its cells wraps. */
function columnRanges({ rows, aligns }: Table, measures: Measures): { least: number; most: number }[] {
  return aligns.map((_, at) => {
    const range = { least: 0, most: 0 };
    for (const row of rows) {
      const { lines, widestWord } = breakLines(row[at] ?? [], Number.POSITIVE_INFINITY, CELL.font, measures);
      const hasImage = row[at]?.some(({ inset }) => inset?.kind === "embed");
      range.least = Math.max(range.least, hasImage ? Math.min(widestWord, 4 * EM) : widestWord);
      for (const { width } of lines) range.most = Math.max(range.most, width);
    }
    const frame = 2 * CELL.paddingX + 1;
    return { least: range.least + frame, most: range.most + frame };
  });
}

/** An image is centred on the small letters, and a formula stands on the baseline. */
const depthOf = ({ depth, height }: Picture, fontSize: number) => depth ?? height / 2 - 0.27 * fontSize;

const sum = (lengths: number[]) => lengths.reduce((total, length) => total + length, 0);

/** Stacks blocks down a card, with the margins that a browser gives them. */
class Layout {
  readonly pieces: Piece[] = [];
  y: number = CARD_TEXT.paddingY;
  /** How much wider the card must be for nothing to be hidden, and for no code or table to wrap and no picture to shrink. */
  lacks = 0;
  wants = 0;
  #measures: Measures;
  readonly #limit: number;
  /** The margin below the last block, which joins that above the next. */
  #margin = 0;
  /** The margin below the last item of the last list. */
  #itemMargin = 0;
  #listDepth = 0;

  constructor(measures: Measures, limit: number) {
    this.#measures = measures;
    this.#limit = limit;
  }

  /** The first block of a text has no margin above it. */
  text(blocks: Iterable<Block>, column: Column): void {
    let isFirst = true;
    for (const block of blocks) {
      if (this.y > this.#limit) return;
      this.#block(block, column, isFirst);
      isFirst = block.kind === "title";
    }
  }

  #blocks(blocks: Block[], column: Column): void {
    for (const block of blocks) if (this.y <= this.#limit) this.#block(block, column);
  }

  #start(margin = 0): number {
    this.y += Math.max(this.#margin, margin);
    this.#margin = 0;
    return this.y;
  }

  #block(block: Block, column: Column, isFirst = false): void {
    if (block.kind === "list") return void this.#list(block.items, column);
    if (block.kind === "heading") {
      const size = EM * (HEADING_SCALES[block.level - 1] ?? 1);
      this.#start(isFirst ? 0 : 1.1 * size);
      this.#paragraph(block.spans, column, { size }, 1.3 * size);
      this.#margin = 0.4 * size;
      return;
    }
    this.#start();
    if (block.kind === "rule") this.pieces.push({ kind: "rule", ...column, y: this.y++, height: 1 });
    else if (block.kind === "table") this.#table(block, column);
    else if (block.kind === "code") this.#code(block, column);
    else if (block.kind === "quote") this.#quote(block.blocks, block.tone, column);
    else this.#paragraph(block.spans, column, block.kind === "note" ? { size: 0.9 * EM } : BODY);
    if (block.kind !== "line") this.#margin = block.kind === "title" ? TITLE_GAP : BLOCK_GAP;
  }

  #paragraph(spans: Span[], column: Column, font: Font, lineHeight: number = CARD_TEXT.lineHeight): void {
    if (spans.some(({ inset }) => inset)) this.#aroundInsets(spans, column, font, lineHeight);
    else if (spans.length > 0) this.#lines(this.#broken(spans, column, font), column, lineHeight, font);
  }

  /** An embedded page is a box between the lines before it and those after. */
  #aroundInsets(spans: Span[], column: Column, font: Font, lineHeight: number): void {
    let words: Span[] = [];
    const flush = () => {
      if (words.length > 0) this.#lines(this.#broken(words, column, font), column, lineHeight, font);
      words = [];
    };
    for (const span of spans) {
      const filling = span.inset && this.#measures.insets?.get(keyOf(span.inset));
      if (filling && "width" in filling)
        this.wants = Math.max(this.wants, Math.min(filling.width, PICTURE_WIDTH) - column.width);
      if (!filling || !("name" in filling)) {
        words.push(span);
        continue;
      }
      flush();
      this.wants = Math.max(this.wants, PICTURE_WIDTH - column.width);
      this.#start(0.3 * EM);
      this.#boxed({ kind: "outline", radius: 6 }, column, 0.5 * EM + 1, 0.7 * EM + 1, () => {
        const [inside, outer] = [narrowed(column, SIDE + 1, SIDE + 1), this.#measures];
        this.#paragraph([{ text: filling.name, style: { link: true } }], inside, { size: 0.85 * EM });
        this.y += 0.35 * EM;
        this.#measures = { ...outer, insets: filling.insets };
        this.text(blocksOf(filling), inside);
        this.#measures = outer;
      });
      this.y += span === spans.at(-1) ? 0 : 0.3 * EM;
    }
    flush();
  }

  #broken(spans: Span[], { width }: Column, font: Font): Line[] {
    return breakLines(spans, width, font, this.#measures).lines;
  }

  /** `share` is how much of the spare room goes to the left of each line. */
  #lines(lines: Line[], column: Column, lineHeight: number, { size }: Font, share = 0): void {
    for (const { runs, width } of lines) {
      const isDisplay = isDisplayed(runs[0]?.inset);
      let above = baselineIn(lineHeight, size);
      let below = lineHeight - above;
      for (const { picture, style } of runs) {
        if (picture) {
          above = Math.max(above, picture.height - depthOf(picture, size));
          below = Math.max(below, depthOf(picture, size));
          this.lacks = Math.max(this.lacks, width - column.width);
        }
        if (style.notice) below = Math.max(below, lineHeight - baselineIn(lineHeight, size) + 5);
      }
      const margin = isDisplay ? 0.4 * EM : 0;
      const baseline = this.y + margin + above;
      this.y = baseline + below + margin;
      let x = column.x + Math.max(0, column.width - width) * (isDisplay ? 0.5 : share);
      for (const run of runs) {
        const { picture, width } = run;
        const height = picture?.height ?? lineHeight;
        const y = picture ? baseline + depthOf(picture, size) - height : baseline - baselineIn(lineHeight, size);
        if (picture) this.pieces.push({ kind: "picture", x, y, width, height, picture });
        else if (!this.#measures.isUndrawn) this.pieces.push({ kind: "run", x, y, width, height, run, baseline });
        x += width;
      }
      if (this.y > this.#limit) return;
    }
  }

  /** Draws `look` behind all that `fill` places, with padding above and below it. */
  #boxed(
    look: { kind: "ground" | "rule" | "outline"; tone?: CalloutTone; radius?: number },
    column: Column,
    above: number,
    below: number,
    fill: () => void,
  ): void {
    const piece = { ...look, ...column, y: this.y, height: 0 };
    this.pieces.push(piece);
    this.y += above;
    fill();
    this.#margin = 0;
    this.y += below;
    piece.height = this.y - piece.y;
  }

  #code({ text, language, inset }: Extract<Block, { kind: "code" }>, column: Column): void {
    const filling = inset && this.#measures.insets?.get(keyOf(inset));
    if (filling && "width" in filling) {
      const width = Math.min(filling.width, column.width);
      const height = (filling.height * width) / filling.width;
      this.wants = Math.max(this.wants, filling.width - column.width);
      const x = column.x + (column.width - width) / 2;
      this.pieces.push({ kind: "picture", x, y: this.y + 0.4 * EM, width, height, picture: filling });
      this.y += Math.max(height, CARD_TEXT.lineHeight) + 0.8 * EM;
      return;
    }
    const inside = narrowed(column, SIDE, SIDE);
    const code = (language && this.#measures.colored?.(`${text}\n`, language)) || [{ text: `${text}\n`, style: {} }];
    const spans: Span[] = [...code];
    if (filling && "notice" in filling) spans.push({ text: filling.notice, style: { tone: "bad" } });
    for (const { width } of this.#broken(code, { x: 0, width: Number.POSITIVE_INFINITY }, CODE))
      this.wants = Math.max(this.wants, width - inside.width);
    this.#boxed({ kind: "ground", radius: 6 }, column, 0.7 * EM, 0.7 * EM, () =>
      this.#lines(this.#broken(spans, inside, CODE), inside, CARD_TEXT.lineHeight, CODE),
    );
  }

  #quote(blocks: Block[], tone: CalloutTone | undefined, column: Column): void {
    const inside = narrowed(column, BAR + SIDE, tone ? SIDE : 0);
    const padding = tone ? BLOCK_GAP : 0;
    const barred = () =>
      this.#boxed({ kind: "rule", tone }, { x: column.x, width: BAR }, padding, padding, () => {
        this.#blocks(blocks, inside);
        // The last paragraph of a loose list keeps its margin.
        if (tone && blocks.at(-1)?.kind === "list") this.y += this.#itemMargin;
      });
    if (tone) this.#boxed({ kind: "ground", tone }, column, 0, 0, barred);
    else barred();
  }

  #list(items: Item[], column: Column): void {
    const inside = narrowed(column, LIST_INDENT);
    this.#listDepth++;
    for (const { marker, blocks } of items) {
      if (this.y > this.#limit) break;
      const top = this.#start();
      if (typeof marker === "boolean") {
        const side = 0.95 * EM;
        this.pieces.push({
          kind: "task",
          isDone: marker,
          x: inside.x - 1.35 * EM,
          y: top + 4,
          width: side,
          height: side,
        });
      } else {
        const hanging = { x: inside.x - 10 * EM - 0.35 * EM, width: 10 * EM };
        const lines = this.#broken([{ text: marker, style: { tone: "quiet" } }], hanging, BODY);
        this.#lines(lines, hanging, CARD_TEXT.lineHeight, BODY, 1);
        this.y = top;
      }
      this.#blocks(blocks, inside);
      this.y = Math.max(this.y, top + CARD_TEXT.lineHeight);
    }
    this.#itemMargin = this.#margin;
    if (--this.#listDepth === 0) this.#margin = Math.max(this.#margin, BLOCK_GAP);
  }

  /** As a browser shares out a table's width: each column its least, and of the rest as much as it could use. */
  #table(table: Table, column: Column): void {
    const ranges = columnRanges(table, this.#measures);
    const [least, most] = [sum(ranges.map((range) => range.least)), sum(ranges.map((range) => range.most))];
    const room = column.width - 1;
    this.lacks = Math.max(this.lacks, least - room);
    this.wants = Math.max(this.wants, most - room);
    const share = most <= room ? 1 : Math.max(0, room - least) / (most - least || 1);
    const widths = ranges.map((range) => range.least + (range.most - range.least) * share);
    for (const [index, row] of table.rows.entries()) {
      if (this.y > this.#limit) return;
      const top = this.y;
      const ground: Piece = { kind: "ground", x: column.x, y: top, width: sum(widths), height: 0 };
      if (index === 0) this.pieces.push(ground);
      let [x, bottom] = [column.x, top];
      const cells = widths.map((width, at): Piece => {
        const cell = { x, width };
        const inside = narrowed(cell, CELL.paddingX + 1, CELL.paddingX);
        this.y = top + CELL.paddingY + 1;
        const aligned = { left: 0, center: 0.5, right: 1 }[table.aligns[at] ?? "left"];
        this.#lines(this.#broken(row[at] ?? [], inside, CELL.font), inside, CARD_TEXT.lineHeight, CELL.font, aligned);
        bottom = Math.max(bottom, this.y + CELL.paddingY);
        x += width;
        return { kind: "outline", ...cell, y: top, height: 0 };
      });
      for (const piece of [ground, ...cells]) piece.height = bottom - top;
      this.pieces.push(...cells);
      this.y = bottom;
    }
    this.y++;
  }
}

export interface LaidOut {
  pieces: Piece[];
  /** With the card's padding. Past `limit`, it is only known to be more than that. */
  height: number;
  /** The width below which something is hidden. */
  leastWidth: number;
  /** The width at which no code or table wraps, and no diagram shrinks. */
  bestWidth: number;
}

/** What a card `width` wide shows of these blocks, down to `limit`. */
export function layOut(blocks: Iterable<Block>, width: number, limit: number, measures: Measures = {}): LaidOut {
  const layout = new Layout(measures, limit);
  layout.text(blocks, narrowed({ x: 0, width }, CARD_TEXT.paddingX, CARD_TEXT.paddingX));
  const { pieces, y, lacks, wants } = layout;
  const height = Math.max(y, CARD_TEXT.paddingY + CARD_TEXT.lineHeight) + CARD_TEXT.paddingY;
  return { pieces, height, leastWidth: width + lacks, bestWidth: width + Math.max(lacks, wants) };
}
