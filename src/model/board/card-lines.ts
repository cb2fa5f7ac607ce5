import type { SyntaxNode, Tree } from "@lezer/common";
import { proseAt } from "../markdown/prose.ts";
import { blockParser, blocksAt, headingSource, levelOf } from "../markdown/structure.ts";
import { lineEnd, withLineFeeds } from "../text.ts";

/** A line of a card's Markdown, as the page grammar reads it. */
export interface CardLine {
  /** A `mark` shows no text: a rule, an underline, the dashes of a table. */
  kind: "blank" | "mark" | "fence" | "code" | "heading" | "row" | "text";
  /** Without the marks of its blocks. For a fence, its language. */
  text: string;
  level: number;
  /** How many list items hold it. */
  depth: number;
  isQuoted: boolean;
  /** The bullet or number of an item that starts here. */
  marker?: string;
}

/** More than any card shows, so that one enormous line does not slow every paint. */
export const LONGEST_LINE = 20_000;
const FIRST_READ = 1000;

function parsedUpTo(text: string, limit: number): Tree {
  const parse = blockParser.startParse(text);
  parse.stopAt(limit);
  for (;;) {
    const tree = parse.advance();
    if (tree) return tree;
  }
}

function contentOf(text: string, leaf: SyntaxNode, from: number, to: number): Pick<CardLine, "kind" | "text"> {
  const line = text.slice(Math.max(from, leaf.from), Math.min(to, from + LONGEST_LINE)).trimEnd();
  const starts = leaf.from >= from;
  const last = leaf.resolve(to, -1);
  if (levelOf(leaf) > 0 && starts) return { kind: "heading", text: headingSource(leaf, text).slice(0, LONGEST_LINE) };
  if (levelOf(leaf) > 0 || leaf.name === "HorizontalRule") return { kind: "mark", text: "" };
  if (leaf.name === "FencedCode" && (starts || last.name === "CodeMark"))
    return { kind: "fence", text: line.replace(/^[\s>]*[`~]+\s*/, "") };
  if (leaf.name === "FencedCode" || leaf.name === "CodeBlock")
    return {
      kind: "code",
      text: last.name === "CodeText" ? line.slice(Math.max(0, last.from - Math.max(from, leaf.from))) : "",
    };
  const words = line.replace(/^[\s>]+/, "");
  if (leaf.name === "Table") return { kind: /^[\s|:-]+$/.test(words) ? "mark" : "row", text: words };
  return { kind: "text", text: words };
}

/** Lazy, so that showing the top of a long text costs only that much. Front matter has no lines. */
export function* cardLines(markdown: string): Generator<CardLine, void> {
  const text = withLineFeeds(markdown);
  let from = 0;
  for (let prose = proseAt(text, 0); prose; prose = proseAt(text, from)) {
    const { level } = prose;
    for (let to = 0; from < prose.next; from = Math.min(to + 1, text.length)) {
      to = lineEnd(text, from);
      const kind = from === to ? "blank" : level > 0 ? "heading" : "text";
      const line = text.slice(from, to);
      const words =
        kind === "heading" ? line.slice(level).trim().slice(0, LONGEST_LINE) : line.slice(0, LONGEST_LINE).trimEnd();
      yield { kind, text: words, level: kind === "heading" ? level : 0, depth: 0, isQuoted: false, marker: undefined };
    }
  }
  if (from < text.length) yield* parsedLines(text, from);
}

/** The lines from the one at `start`, by the grammar alone. */
export function* parsedLines(text: string, start = 0): Generator<CardLine, void> {
  let limit = start + FIRST_READ;
  let tree = parsedUpTo(text, limit);
  for (let from = start, to = 0; from < text.length; from = to + 1) {
    to = lineEnd(text, from);
    if (from > limit) {
      limit = from * 4;
      tree = parsedUpTo(text, limit);
    }
    const blocks = blocksAt(tree, from + text.slice(from, to).trimEnd().length);
    const leaf = blocks.find((block) => block.type.is("LeafBlock") && block.to > from);
    if (leaf?.name === "FrontMatter") continue;
    const items = blocks.filter(({ name }) => name === "ListItem");
    const mark = items[0] && items[0].from >= from ? items[0].getChild("ListMark") : null;
    yield {
      ...(leaf ? contentOf(text, leaf, from, to) : { kind: mark ? "text" : "blank", text: "" }),
      level: leaf ? levelOf(leaf) : 0,
      depth: items.length,
      isQuoted: blocks.some(({ name }) => name === "Blockquote"),
      marker: mark ? text.slice(mark.from, mark.to) : undefined,
    };
  }
}
