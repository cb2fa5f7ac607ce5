import type { SyntaxNode } from "@lezer/common";
import { type Definitions, definedUrl, readDefinitions } from "../../markdown/definitions.ts";
import { isOnlyStyles } from "../../markdown/front-matter.ts";
import { headingSource, isCode, levelOf, rowsOf, treeOf } from "../../markdown/structure.ts";
import { calloutTitle, calloutTone, closesMathsBlock, matchCallout } from "../../markdown/syntax.ts";
import { cellTexts } from "../../markdown/table-row.ts";
import { type Range, withLineFeeds } from "../../text.ts";
import { type Align, type Block, DEEPEST, type Item, type Span, type Style, type Table } from "./block.ts";
import { htmlBlocks } from "./html-blocks.ts";
import type { Inset } from "./insets.ts";
import { spansOf } from "./spans.ts";

export interface CardText {
  text: string;
  title?: string;
  plain?: boolean;
  /** Paragraphs run on over single line breaks, as a page's may. */
  reflows?: boolean;
}

/** More than any card shows, so that one enormous text does not slow every paint. */
export const LONGEST_TEXT = 40_000;
const PLAIN: Style = {};
const TASK = /^\[([ xX])\](?:\s+|$)/;

const withoutTabs = (text: string) => text.replaceAll("\t", "    ");

const formula = (source: string): Block => ({
  kind: "paragraph",
  spans: [{ text: "", style: PLAIN, inset: { kind: "maths", source, isDisplay: true } }],
});

function* blocksUnder(parent: SyntaxNode): Generator<SyntaxNode, void> {
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (node.name === "Chunk") yield* blocksUnder(node);
    else if (node.type.is("Block")) yield node;
  }
}

/** Reads a text by the page grammar, into what the Markdown renderer draws of it. */
class BlockReader {
  readonly #text: string;
  readonly #reflows: boolean;
  readonly #tree;
  #definitions?: Definitions;

  constructor(text: string, reflows = false) {
    this.#reflows = reflows;
    this.#text = text;
    this.#tree = treeOf(text);
  }

  /** Front matter is about a card and no part of it, unless the card has nothing else. */
  *all(): Generator<Block, void> {
    let frontMatter: string | undefined;
    for (const node of blocksUnder(this.#tree.topNode)) {
      if (node.name === "FrontMatter") frontMatter = this.#sourceOf(node);
      for (const block of node.name === "FrontMatter" ? [] : this.#blocks(node, PLAIN, 0)) {
        frontMatter = undefined;
        yield block;
      }
    }
    if (frontMatter && !isOnlyStyles(this.#text))
      yield { kind: "code", text: frontMatter.split("\n").slice(1, -1).join("\n") };
  }

  /** Without the marks of the quotes that it stands in. */
  #sourceOf(node: SyntaxNode): string {
    let [source, from] = ["", node.from];
    for (const mark of node.getChildren("QuoteMark")) {
      source += this.#text.slice(from, mark.from);
      from = mark.to;
    }
    return source + this.#text.slice(from, node.to);
  }

  #spans(source: string, style: Style): Span[] {
    // Two spaces or a backslash still end a line.
    const joined = this.#reflows ? source.replace(/(?<! {2}|\\)\n/g, " ") : source;
    return spansOf(joined, style, (label) => {
      this.#definitions ??= readDefinitions(this.#text.split("\n"));
      return definedUrl(this.#definitions, label);
    });
  }

  #blocks(node: SyntaxNode, style: Style, depth: number): Block[] {
    const { name } = node;
    const level = levelOf(node);
    if (name === "LinkReference") return [];
    if (name === "HorizontalRule") return [{ kind: "rule" }];
    if (name === "Table") return [this.#table(node, style)];
    if (isCode(node)) return [this.#code(node)];
    if (name === "Blockquote" && depth < DEEPEST) return [this.#quote(node, style, depth + 1)];
    if (name.endsWith("List") && depth < DEEPEST) return [this.#list(node, style, depth + 1)];
    if (level > 0) {
      return [
        { kind: "heading", level, spans: this.#spans(headingSource(node, this.#text), { ...style, bold: true }) },
      ];
    }
    const source = this.#sourceOf(node);
    if (name === "MathsBlock" && source.length > 4 && closesMathsBlock(source))
      return [formula(source.trim().slice(2, -2))];
    if (name === "HTMLBlock" || source.startsWith("<!--")) return htmlBlocks(source, style);
    // One that is left open shows, and so do the words after its end.
    if (name === "CommentBlock") return this.#paragraph(source.replace(/^%%.*?%%/s, ""), { ...style, tone: "quiet" });
    if (name === "Footnote")
      return [{ kind: "note", spans: this.#spans(source.replace("]:", "] "), { ...style, tone: "quiet" }) }];
    return this.#paragraph(source, style);
  }

  #paragraph(source: string, style: Style): Block[] {
    const spans = this.#spans(source, style);
    return spans.length > 0 ? [{ kind: "paragraph", spans }] : [];
  }

  #code(node: SyntaxNode): Block {
    const [info, text] = ["CodeInfo", "CodeText"].map((name) =>
      node
        .getChildren(name)
        .map(({ from, to }) => this.#text.slice(from, to))
        .join(""),
    );
    const source = text ?? "";
    if (/^math(\s|$)/.test(info ?? "")) return formula(source);
    const [language] = info?.split(/\s/, 1) ?? [];
    const inset = language === "mermaid" ? ({ kind: "diagram", source } as const) : undefined;
    return { kind: "code", text: withoutTabs(source), language, inset };
  }

  #quote(node: SyntaxNode, style: Style, depth: number): Block {
    const [first, ...others] = blocksUnder(node);
    const source = first?.name === "Paragraph" ? this.#sourceOf(first) : "";
    const [mark, kind = "", fold] = matchCallout(source, 0) ?? [];
    if (!mark) {
      const quiet: Style = { ...style, tone: "quiet" };
      return { kind: "quote", blocks: [...blocksUnder(node)].flatMap((each) => this.#blocks(each, quiet, depth)) };
    }
    const tone = calloutTone(kind);
    const [title, ...body] = source.slice(mark.length).split("\n");
    const arrow = fold ? (fold === "+" ? "▼ " : "▶ ") : "";
    const spans = this.#spans(arrow + (title || calloutTitle(kind)), { ...style, bold: true, tone });
    const rest = [
      ...this.#paragraph(body.join("\n"), style),
      ...others.flatMap((it) => this.#blocks(it, style, depth)),
    ];
    return { kind: "quote", tone, blocks: [{ kind: "line", spans }, ...(fold === "-" ? [] : rest)] };
  }

  #list(list: SyntaxNode, style: Style, depth: number): Block {
    const nodes = list.getChildren("ListItem");
    const contents = nodes.map((item) => [...blocksUnder(item)]);
    const hasGaps = (row: SyntaxNode[]) =>
      row.some(({ from }, at) => at > 0 && /\n[ \t>]*\n[ \t>]*$/.test(this.#text.slice(Math.max(0, from - 80), from)));
    const isLoose = hasGaps(nodes) || contents.some(hasGaps);
    const start = Number.parseInt(this.#text.slice(list.from, list.from + 20), 10);
    const items = contents.map((content, index): Item => {
      const first = content[0]?.name === "Task" || content[0]?.name === "Paragraph" ? this.#sourceOf(content[0]) : "";
      const [box, state] = TASK.exec(first) ?? [];
      const blocks = content
        .flatMap((node, at) =>
          box && at === 0 ? this.#paragraph(first.slice(box.length), style) : this.#blocks(node, style, depth),
        )
        .map((block): Block => (block.kind === "paragraph" && !isLoose ? { ...block, kind: "line" } : block));
      return { marker: box ? state !== " " : list.name === "OrderedList" ? `${start + index}.` : "•", blocks };
    });
    return { kind: "list", items };
  }

  #table(table: SyntaxNode, style: Style): Table {
    const cellsOf = ({ from, to }: Range) => cellTexts(this.#text.slice(from, to));
    const aligns = table
      .getChildren("TableDelimiter")
      .flatMap(cellsOf)
      .map((dashes): Align => (dashes.endsWith(":") ? (dashes.startsWith(":") ? "center" : "right") : "left"));
    const rows = rowsOf(table, this.#text).map((row, index) => {
      const cells = cellsOf(row);
      // Cells beyond the header's are shown too.
      while (aligns.length <= cells.findLastIndex(Boolean)) aligns.push("left");
      return cells.map((cell) => this.#spans(cell, index === 0 ? { ...style, bold: true } : style));
    });
    return { kind: "table", rows, aligns };
  }
}

/** Lazy, so that showing the top of a long text costs little more than that. */
export function* blocksOf({ text, title, plain, reflows }: CardText): Generator<Block, void> {
  if (title) yield { kind: "title", spans: [{ text: title.slice(0, 1000), style: { bold: true } }] };
  const shown = withLineFeeds(text.slice(0, LONGEST_TEXT));
  if (!plain) yield* new BlockReader(shown, reflows).all();
  else if (shown) yield { kind: "line", spans: [{ text: withoutTabs(shown), style: PLAIN }] };
}

/** The blocks that hold no others. */
export function* leafBlocks(blocks: Iterable<Block>): Generator<Block, void> {
  for (const block of blocks) {
    if (block.kind === "quote") yield* leafBlocks(block.blocks);
    else if (block.kind === "list") for (const item of block.items) yield* leafBlocks(item.blocks);
    else yield block;
  }
}

export function insetsIn(block: Block): Inset[] {
  if (block.kind === "code") return block.inset ? [block.inset] : [];
  const spans = block.kind === "table" ? block.rows.flat(2) : "spans" in block ? block.spans : [];
  return spans.flatMap(({ inset }) => inset ?? []);
}
