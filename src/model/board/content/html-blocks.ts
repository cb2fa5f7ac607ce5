import { type Block, DEEPEST, type Item, type Span, type Style } from "./block.ts";
import { attributeOf, htmlPieces, ListMarks, spansOfTag, styleOfTag, type Tag } from "./tags.ts";

type Node = string | Element;

interface Element {
  tag: Tag;
  children: Node[];
}

const BLOCK_TAG =
  /^(article|aside|blockquote|center|details|div|figcaption|figure|footer|header|p|pre|section|summary|h[1-6r]|d[dlt]|li|[ou]l|table|caption)$/;
/** These end where the next of their sort starts. */
const SIBLINGS: Record<string, RegExp> = { li: /^li$/, p: /^p$/, td: /^t[dh]$/, th: /^t[dh]$/, tr: /^t[dhr]$/ };

function nodesOf(html: string): Node[] {
  const top: Node[] = [];
  const open: Element[] = [];
  for (const piece of htmlPieces(html)) {
    if (typeof piece !== "string" && piece.role === "close") {
      const at = open.findLastIndex(({ tag }) => tag.name === piece.name);
      if (at >= 0) open.length = at;
      continue;
    }
    if (typeof piece !== "string") while (SIBLINGS[piece.name]?.test(open.at(-1)?.tag.name ?? "")) open.pop();
    const node = typeof piece === "string" ? piece : { tag: piece, children: [] };
    (open.at(-1)?.children ?? top).push(node);
    if (typeof node !== "string" && node.tag.role === "open" && open.length < DEEPEST) open.push(node);
  }
  return top;
}

const textOf = (node: Node): string => (typeof node === "string" ? node : node.children.map(textOf).join(""));

const holdsBlock = (node: Node): node is Element =>
  typeof node !== "string" && (BLOCK_TAG.test(node.tag.name) || node.children.some(holdsBlock));

/** The outermost elements of these names. */
const named = (nodes: Node[], names: RegExp): Element[] =>
  nodes.flatMap((node) =>
    typeof node === "string" ? [] : names.test(node.tag.name) ? node : named(node.children, names),
  );

/** Where there is room for lines alone, as in a cell, each block ends one. */
function spansOf(node: Node, outer: Style, lists = new ListMarks()): Span[] {
  if (typeof node === "string") return [{ text: node.replace(/[ \t\n]+/g, " "), style: outer }];
  const style = { ...outer, ...styleOfTag(node.tag.name) };
  const own = [...spansOfTag(node.tag, style), ...lists.open(node.tag, style)];
  const spans = [...own, ...node.children.flatMap((child) => spansOf(child, style, lists))];
  lists.close(node.tag);
  return BLOCK_TAG.test(node.tag.name) ? [...spans, { text: "\n", style }] : spans;
}

/** Without the spaces that start a line, and without any if that leaves nothing. */
function trimmed(spans: Span[]): Span[] {
  let startsLine = true;
  return spans.flatMap((span) => {
    const text = startsLine && span.text !== "\n" ? span.text.replace(/^ /, "") : span.text;
    if (!text && !span.inset) return [];
    startsLine = /[\n ]$/.test(text);
    return { ...span, text };
  });
}

function tableOf({ children }: Element, style: Style): Block {
  const rows = named(children, /^tr$/).map((row) =>
    named(row.children, /^t[dh]$/).flatMap((cell) => {
      const covered = Math.min(DEEPEST, Math.max(0, (Number(attributeOf(cell.tag, "colspan")) || 1) - 1));
      return [trimmed(spansOf(cell, style)), ...Array.from({ length: covered }, () => [])];
    }),
  );
  const length = rows.reduce((most, row) => Math.max(most, row.length), 0);
  return { kind: "table", rows, aligns: Array.from({ length }, () => "left") };
}

function blocksOfElement(element: Element, outer: Style): Block[] {
  const { tag, children } = element;
  const style = { ...outer, ...styleOfTag(tag.name) };
  if (tag.name === "hr") return [{ kind: "rule" }];
  if (tag.name === "pre") return [{ kind: "code", text: textOf(element).replace(/^\n|\n$/g, "") }];
  if (tag.name === "table") return [...blocksAmong(named(children, /^caption$/), style), tableOf(element, style)];
  if (/^h\d$/.test(tag.name))
    return [{ kind: "heading", level: Number(tag.name[1]), spans: trimmed(spansOf(element, outer)) }];
  if (tag.name === "blockquote") return [{ kind: "quote", blocks: blocksAmong(children, style) }];
  if (tag.name === "ol" || tag.name === "ul") {
    const start = Number(attributeOf(tag, "start")) || 1;
    const itemOf = (item: Element, at: number): Item => ({
      marker: tag.name === "ol" ? `${start + at}.` : "•",
      blocks: blocksAmong(item.children, style),
    });
    return [{ kind: "list", items: named(children, /^li$/).map(itemOf) }];
  }
  const content = tag.name === "summary" ? ["▼ ", ...children] : children;
  return blocksAmong(content, style, /^(p|dd|summary)$/.test(tag.name) ? "paragraph" : "line");
}

function blocksAmong(nodes: Node[], style: Style, kind: "paragraph" | "line" = "line"): Block[] {
  const blocks: Block[] = [];
  let words: Span[] = [];
  const flush = () => {
    const spans = trimmed(words);
    if (spans.length > 0) blocks.push({ kind, spans });
    words = [];
  };
  for (const node of nodes) {
    if (holdsBlock(node)) {
      flush();
      blocks.push(...blocksOfElement(node, style));
    } else words.push(...spansOf(node, style));
  }
  flush();
  return blocks;
}

/** What a block of HTML shows. A `<details>` is taken as open, so that its card has room once it is. */
export const htmlBlocks = (html: string, style: Style): Block[] => blocksAmong(nodesOf(html), style);
