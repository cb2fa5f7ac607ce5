import { commonmarkLanguage } from "@codemirror/lang-markdown";
import { Language, ParseContext } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import {
  type BlockParser,
  type Element,
  GFM,
  type InlineContext,
  type InlineParser,
  type MarkdownConfig,
  type MarkdownParser,
  parseCode,
} from "@lezer/markdown";
import {
  closesMathsBlock,
  matchFootnoteDefinition,
  matchFootnoteMark,
  matchHighlight,
  matchMaths,
  matchPointerLink,
  matchWikilink,
  opensMathsBlock,
} from "../../../model/page/syntax.ts";
import { languageNamed } from "../../markdown/languages.ts";
import { ChunkedParser } from "./chunked-parser.ts";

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

const frontMatter: BlockParser = {
  name: "FrontMatter",
  before: "HorizontalRule",
  parse(cx, line) {
    if (cx.lineStart !== 0 || line.text.trimEnd() !== "---" || !/^(---|[^\s:][^:]*:)/.test(cx.peekLine())) return false;
    let closed = false;
    while (!closed && cx.nextLine()) closed = /^(---|\.\.\.)\s*$/.test(line.text);
    if (closed) cx.nextLine();
    cx.addElement(cx.elt("FrontMatter", 0, cx.prevLineEnd()));
    return true;
  },
};

const mathsBlock: BlockParser = {
  name: "MathsBlock",
  before: "FencedCode",
  endLeaf: (_, line) => opensMathsBlock(line.text.slice(line.pos)) && line.text.trimEnd().length === line.pos + 2,
  parse(cx, line) {
    if (!opensMathsBlock(line.text.slice(line.pos))) return false;
    const from = cx.lineStart + line.pos;
    let closed = false;
    while (!closed && cx.nextLine() && line.pos < line.text.length) closed = closesMathsBlock(line.text);
    if (closed) cx.nextLine();
    cx.addElement(cx.elt("MathsBlock", from, cx.prevLineEnd()));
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

const pageSyntax: MarkdownConfig = {
  defineNodes: [
    { name: "FrontMatter", block: true },
    { name: "MathsBlock", block: true, style: tags.literal },
    { name: "Footnote", block: true },
    { name: "Wikilink", style: tags.link },
    { name: "Maths", style: tags.literal },
    "FootnoteMark",
    "Highlight",
  ],
  parseBlock: [frontMatter, mathsBlock, footnote],
  parseInline: [
    span("Wikilink", "![", (text, at) => matchWikilink(text, at)?.[0].length),
    span("FootnoteMark", "[", (text, at) => matchFootnoteMark(text, at)?.[0].length),
    span("Maths", "$", (text, at) => matchMaths(text, at)?.length),
    span("Highlight", "=", (text, at) => matchHighlight(text, at)?.[0].length, betweenDoubleMarks),
    span("StrongEmphasis", "*", measureCjkStrong, betweenDoubleMarks),
    span("URL", "om", (text, at) => matchPointerLink(text, at)?.[0].length),
  ],
};

function codeParser(info: string) {
  const found = languageNamed(/\S*/.exec(info)?.[0] ?? "");
  // Markdown inside a fence is an example, which must not be previewed.
  if (!found || found.name === "Markdown") return null;
  return found.support?.language.parser ?? ParseContext.getSkippingParser(found.load());
}

/** Built from its parts, because the stock `markdown()` brings the HTML, CSS and JavaScript parsers with it. */
export const pageParser = (commonmarkLanguage.parser as MarkdownParser).configure([
  GFM,
  pageSyntax,
  parseCode({ codeParser }),
]);

export const pageLanguage = new Language(commonmarkLanguage.data, new ChunkedParser(pageParser), [], "markdown");
