import type { Input, PartialParse } from "@lezer/common";
import { tags } from "@lezer/highlight";
import {
  type BlockContext,
  type BlockParser,
  type Element,
  GFM,
  type InlineContext,
  type InlineParser,
  type Line,
  type MarkdownConfig,
  type MarkdownParser,
  Table,
} from "@lezer/markdown";
import { frontMatterEnd, LONGEST_FRONT_MATTER } from "./front-matter.ts";
import {
  COMMENT_BLOCK,
  type Delimited,
  interrupts,
  MATHS_BLOCK,
  matchComment,
  matchFootnoteDefinition,
  matchFootnoteMark,
  matchHighlight,
  matchMaths,
  matchPointerLink,
  matchWikilink,
  opensBlock,
} from "./syntax.ts";

/** An inline node whose whole extent one pattern gives. */
function span(
  name: string,
  openers: string,
  measure: (text: string, at: number) => number | undefined,
  children: (cx: InlineContext, from: number, to: number) => Element[] = () => [],
): InlineParser {
  const codes = new Set([...openers].map((opener) => opener.charCodeAt(0)));
  return {
    name: `Page${name}`,
    before: "Emphasis",
    parse(cx, next, from) {
      const length = codes.has(next) ? measure(cx.text, from - cx.offset) : undefined;
      return length ? cx.addElement(cx.elt(name, from, from + length, children(cx, from, from + length))) : -1;
    },
  };
}

const betweenDoubleMarks = (cx: InlineContext, from: number, to: number): Element[] => [
  cx.elt("EmphasisMark", from, from + 2),
  ...cx.parser.parseInline(cx.slice(from + 2, to - 2), from + 2),
  cx.elt("EmphasisMark", to - 2, to),
];

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uffef]/u;

/** CommonMark does not close `**注意：**这里`, for want of a space that these scripts never write. */
function measureCjkStrong(text: string, at: number): number | undefined {
  const whole = /^\*\*(?!\s)[^*\n]+(?<!\s)\*\*(?!\*)/.exec(text.slice(at, at + 500))?.[0];
  if (!whole || !CJK.test(text.slice(Math.max(0, at - 1), at + whole.length + 1))) return undefined;
  const isOpener = text.slice(0, at).split("**").length % 2 === 1 && text[at - 1] !== "*";
  return isOpener ? whole.length : undefined;
}

/** A block parser is shown one line ahead, and only its last line tells front matter from a rule. */
const inputs = new WeakMap<PartialParse, Input>();

const frontMatter: BlockParser = {
  name: "FrontMatter",
  before: "HorizontalRule",
  parse(cx, line) {
    const input = cx.lineStart === 0 && line.text.startsWith("---") && inputs.get(cx);
    const end = input ? frontMatterEnd(input.read(0, Math.min(input.length, LONGEST_FRONT_MATTER))) : 0;
    if (end === 0) return false;
    while (cx.lineStart < end && cx.nextLine());
    cx.addElement(cx.elt("FrontMatter", 0, cx.prevLineEnd()));
    return true;
  },
};

/** Whether a line goes on in every open quote and list item. The library's types leave this field out. */
const staysInside = (cx: BlockContext, line: Line): boolean => (line as Line & { depth: number }).depth >= cx.depth;

function delimited(name: string, block: Delimited): BlockParser {
  return {
    name: `Page${name}`,
    before: "FencedCode",
    endLeaf: (_, line, leaf) => interrupts(block, line.text.slice(line.pos), () => leaf.content),
    parse(cx, line) {
      if (!opensBlock(block, line.text.slice(line.pos))) return false;
      const from = cx.lineStart + line.pos;
      const quoteMarks: Element[] = [];
      let closed = false;
      while (cx.nextLine() && !closed && staysInside(cx, line) && (block.spansBlankLines || line.next >= 0)) {
        quoteMarks.push(...line.markers);
        closed = block.closes(line.text);
      }
      cx.addElement(cx.elt(name, from, cx.prevLineEnd(), quoteMarks));
      return true;
    },
  };
}

const footnote: BlockParser = {
  name: "Footnote",
  before: "LinkReference",
  endLeaf: (_, line) => matchFootnoteDefinition(line.text, line.pos) !== null,
  parse(cx, line) {
    if (!matchFootnoteDefinition(line.text, line.pos)) return false;
    const from = cx.lineStart + line.pos;
    const content = cx.parser.parseInline(line.text.slice(line.pos), from);
    const element = cx.elt("Footnote", from, cx.lineStart + line.text.length, content);
    cx.nextLine();
    cx.addElement(element);
    return true;
  },
};

const additions: MarkdownConfig = {
  defineNodes: [
    { name: "FrontMatter", block: true },
    { name: "MathsBlock", block: true, style: tags.literal },
    { name: "Footnote", block: true },
    { name: "Wikilink", style: tags.link },
    { name: "Maths", style: tags.literal },
    "FootnoteMark",
    "Highlight",
  ],
  parseBlock: [frontMatter, delimited("MathsBlock", MATHS_BLOCK), delimited("CommentBlock", COMMENT_BLOCK), footnote],
  wrap(parse, input) {
    inputs.set(parse, input);
    return parse;
  },
  parseInline: [
    span("Wikilink", "![", (text, at) => matchWikilink(text, at)?.[0].length),
    span("FootnoteMark", "[", (text, at) => matchFootnoteMark(text, at)?.[0].length),
    span("Maths", "$", (text, at) => matchMaths(text, at)?.length),
    span("Highlight", "=", (text, at) => matchHighlight(text, at)?.[0].length, betweenDoubleMarks),
    span("StrongEmphasis", "*", measureCjkStrong, betweenDoubleMarks),
    span("Comment", "%", (text, at) => matchComment(text, at)?.[0].length),
    span("URL", "om", (text, at) => matchPointerLink(text, at)?.[0].length),
  ],
};

/** The library looks through every paragraph for a bar, a character at a time, which was a third of all its work. */
const table: MarkdownConfig = {
  ...Table,
  parseBlock: Table.parseBlock?.map((block) => ({
    ...block,
    leaf: (cx, leaf) => (leaf.content.includes("|") && block.leaf?.(cx, leaf)) || null,
    endLeaf: (cx, line, leaf) => line.text.includes("|") && Boolean(block.endLeaf?.(cx, line, leaf)),
  })),
};

/** What a page is, beyond CommonMark. The editor draws by it, and everything else finds a page's parts by it. */
export const withPageGrammar = (commonMark: MarkdownParser): MarkdownParser =>
  commonMark.configure([GFM.map((part) => (part === Table ? table : part)), additions]);
