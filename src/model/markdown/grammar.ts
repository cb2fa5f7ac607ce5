import type { Input, PartialParse } from "@lezer/common";
import { tags } from "@lezer/highlight";
import {
  type BlockContext,
  type BlockParser,
  type Element,
  type InlineContext,
  type InlineParser,
  type LeafBlockParser,
  type Line,
  type MarkdownConfig,
  type MarkdownExtension,
  type MarkdownParser,
  Strikethrough,
  Table,
  TaskList,
} from "@lezer/markdown";
import { matchAddress } from "./addresses.ts";
import { bounds, parseInline } from "./bounds.ts";
import { frontMatterEnd, LONGEST_FRONT_MATTER } from "./front-matter.ts";
import {
  COMMENT_BLOCK,
  type Delimited,
  interrupts,
  MATHS_BLOCK,
  matchBlockId,
  matchComment,
  matchEmojiCode,
  matchFootnoteDefinition,
  matchFootnoteMark,
  matchHighlight,
  matchInlineNote,
  matchMaths,
  matchTag,
  matchWikilink,
  opensBlock,
} from "./syntax.ts";

const WORD_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const IS_IN_WORD = Array.from({ length: 128 }, (_, code) => WORD_CHARACTERS.includes(String.fromCharCode(code)));

/** An inline node whose whole extent one pattern gives. */
type Span = [
  name: string,
  openers: string,
  measure: (text: string, at: number) => number | undefined,
  children?: (cx: InlineContext, from: number, to: number) => Element[],
];

/** The library asks every parser about every character, so all of ours are one, which looks the character up. */
function spans(all: Span[]): InlineParser {
  const byOpener = Array.from({ length: 128 }, (_, code) =>
    all.filter(([, openers]) => openers.includes(String.fromCharCode(code))),
  );
  return {
    name: "PageSpans",
    before: "Emphasis",
    parse(cx, next, from) {
      if (next > 127 || (IS_IN_WORD[next] && IS_IN_WORD[cx.text.charCodeAt(from - cx.offset - 1)])) return -1;
      for (const [name, , measure, children] of byOpener[next] ?? []) {
        const length = measure(cx.text, from - cx.offset);
        if (length) return cx.addElement(cx.elt(name, from, from + length, children?.(cx, from, from + length)));
      }
      return -1;
    },
  };
}

const betweenDoubleMarks = (cx: InlineContext, from: number, to: number): Element[] => [
  cx.elt("EmphasisMark", from, from + 2),
  ...cx.parser.parseInline(cx.slice(from + 2, to - 2), from + 2),
  cx.elt("EmphasisMark", to - 2, to),
];

const noteContent = (cx: InlineContext, from: number, to: number): Element[] => [
  cx.elt("EmphasisMark", from, from + 1),
  ...cx.parser.parseInline(cx.slice(from + 2, to - 1), from + 2),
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

const LONE_EMPTY_TAG = /^<[a-z][a-z\d-]*(?:\s+[a-z:_][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?)*\s*\/>\s*$/i;

/** A line of one tag starts HTML that runs to the next empty line. The library knows that of `<img>`, but not `<img/>`. */
const loneEmptyTag: BlockParser = {
  name: "LoneEmptyTag",
  after: "HTMLBlock",
  parse(cx, line) {
    if (line.text[line.pos] !== "<" || !LONE_EMPTY_TAG.test(line.text.slice(line.pos))) return false;
    const from = cx.lineStart + line.pos;
    const quoteMarks: Element[] = [];
    while (cx.nextLine() && staysInside(cx, line) && line.next >= 0) quoteMarks.push(...line.markers);
    cx.addElement(cx.elt("HTMLBlock", from, cx.prevLineEnd(), quoteMarks));
    return true;
  },
};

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
    "Tag",
    "EmojiCode",
    "BlockId",
    "InlineNote",
  ],
  parseBlock: [
    frontMatter,
    delimited("MathsBlock", MATHS_BLOCK),
    delimited("CommentBlock", COMMENT_BLOCK),
    footnote,
    loneEmptyTag,
  ],
  wrap(parse, input) {
    inputs.set(parse, input);
    return parse;
  },
  parseInline: [
    spans([
      ["Wikilink", "![", (text, at) => matchWikilink(text, at)?.[0].length],
      ["FootnoteMark", "[", (text, at) => matchFootnoteMark(text, at)?.[0].length],
      ["Maths", "$", (text, at) => matchMaths(text, at)?.length],
      ["Highlight", "=", (text, at) => matchHighlight(text, at)?.[0].length, betweenDoubleMarks],
      ["StrongEmphasis", "*", measureCjkStrong, betweenDoubleMarks],
      ["Comment", "%", (text, at) => matchComment(text, at)?.[0].length],
      ["Tag", "#", (text, at) => matchTag(text, at)?.[0].length],
      ["EmojiCode", ":", (text, at) => matchEmojiCode(text, at)?.[0].length],
      ["InlineNote", "^", (text, at) => matchInlineNote(text, at)?.[0].length, noteContent],
      ["BlockId", "^", (text, at) => matchBlockId(text, at)?.[0].length],
      ["URL", WORD_CHARACTERS, (text, at) => matchAddress(text, at)?.length],
    ]),
  ],
};

/** Set on a parser that is to make no nodes for a table's rows below its dashes. They never move the table's edges. */
export const SKIPS_ROWS = Symbol();

/** The library knows by its second line whether a block is a table, and each later line only adds a row. */
function withoutRows(parser: LeafBlockParser): LeafBlockParser {
  const secondLine = parser.nextLine;
  parser.nextLine = (cx, line, leaf) => {
    parser.nextLine = () => false;
    return secondLine.call(parser, cx, line, leaf);
  };
  return parser;
}

/** The library looks through every paragraph for a bar, a character at a time, which was a third of all its work. */
const table: MarkdownConfig = {
  ...Table,
  parseBlock: Table.parseBlock?.map((block) => ({
    ...block,
    leaf(cx, leaf) {
      const parser = (leaf.content.includes("|") && block.leaf?.(cx, leaf)) || null;
      return parser && SKIPS_ROWS in cx.parser ? withoutRows(parser) : parser;
    },
    endLeaf: (cx, line, leaf) => line.text.includes("|") && Boolean(block.endLeaf?.(cx, line, leaf)),
  })),
};

/** What a page is, beyond CommonMark. The editor draws by it, and everything else finds a page's parts by it. */
export const withPageGrammar = (commonMark: MarkdownParser, ...more: MarkdownExtension[]): MarkdownParser =>
  // Within one call a later `wrap` goes inside an earlier one, and ours must be handed the block parser itself.
  Object.assign(commonMark.configure([table, TaskList, Strikethrough, additions, bounds]).configure(more), {
    parseInline,
  });
