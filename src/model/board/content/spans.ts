import type { SyntaxNode } from "@lezer/common";
import { decodeHTMLStrict } from "entities/decode";
import { inlineTreeOf } from "../../markdown/structure.ts";
import { matchMaths, parseWikilink, wikilinkLabel } from "../../markdown/syntax.ts";
import { DEEPEST, type Span, type Style } from "./block.ts";
import type { Inset } from "./insets.ts";
import { htmlPieces, ListMarks, spansOfTag, styleOfTag } from "./tags.ts";

/** The address that a text gives a label in `[label]: address`. */
export type AddressOf = (label: string) => string | undefined;

const STYLES: Record<string, Style> = {
  Emphasis: { italic: true },
  StrongEmphasis: { bold: true },
  Strikethrough: { struck: true },
  Highlight: { marked: true },
  Tag: { tag: true },
};

const MAY_BE_MARKED = /[[\]*_`~=\\<&$%#^]|:\/\/|www\.|@/;

const withoutBrackets = (address: string): string => address.replace(/^<(.*)>$/s, "$1");

class SpanReader {
  readonly spans: Span[] = [];
  readonly #source: string;
  readonly #addressOf: AddressOf;
  /** The names of the HTML tags that are open. */
  readonly #open: string[] = [];
  readonly #lists = new ListMarks();

  constructor(source: string, addressOf: AddressOf) {
    this.#source = source;
    this.#addressOf = addressOf;
  }

  /** The node's content from `from` to `to`. */
  read(node: SyntaxNode, style: Style, from = node.from, to = node.to): void {
    let at = from;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.from < from || child.to > to) continue;
      this.#add(this.#source.slice(at, child.from), style);
      this.#node(child, style);
      at = child.to;
    }
    this.#add(this.#source.slice(at, to), style);
  }

  #add(text: string, given: Style): void {
    const style: Style = this.#open.length > 0 ? Object.assign({ ...given }, ...this.#open.map(styleOfTag)) : given;
    const last = this.spans.at(-1);
    if (last?.style === style && !last.inset) last.text += text;
    else if (text) this.spans.push({ text, style });
  }

  #inset(inset: Inset, style: Style): void {
    this.spans.push({ text: "", style, inset });
  }

  #sourceOf({ from, to }: SyntaxNode): string {
    return this.#source.slice(from, to);
  }

  #node(node: SyntaxNode, style: Style): void {
    const { name } = node;
    const source = this.#sourceOf(node);
    if (/^(EmphasisMark|StrikethroughMark|Comment|BlockId)$/.test(name)) return;
    if (STYLES[name]) this.read(node, { ...style, ...STYLES[name] });
    else if (name === "Link" || name === "Image") this.#link(node, style);
    else if (name === "Wikilink") this.#wikilink(source, style);
    else if (name === "URL" || name === "Autolink") this.#add(withoutBrackets(source), { ...style, link: true });
    else if (name === "Escape") this.#add(source.slice(1), style);
    else if (name === "Entity") this.#add(decodeHTMLStrict(source), style);
    else if (name === "HardBreak") this.#add("\n", style);
    else if (name === "HTMLTag") this.#tag(source, style);
    else if (name === "FootnoteMark") this.#add(source.slice(2, -1), { ...style, shift: "up", tone: "note" });
    else if (name === "InlineCode") {
      const code = this.#source.slice(node.firstChild?.to, node.lastChild?.from).replaceAll("\n", " ");
      this.#add(code.replace(/^ (.*) $/, "$1"), { ...style, code: true });
    } else if (name === "Maths") {
      const { tex = "", display = false } = matchMaths(source, 0) ?? {};
      this.#inset({ kind: "maths", source: tex, isDisplay: display }, style);
    } else this.read(node, style);
  }

  #tag(source: string, style: Style): void {
    for (const piece of htmlPieces(source)) {
      if (typeof piece === "string") this.#add(piece, { ...style, tone: "quiet" });
      else if (piece.role !== "close") {
        const mark = this.#lists.open(piece, style);
        if (mark.length > 0 && this.spans.length > 0) this.spans.push({ text: "\n", style });
        this.spans.push(...spansOfTag(piece, style), ...mark);
        if (piece.role === "open" && this.#open.length < DEEPEST) this.#open.push(piece.name);
      } else if (this.#open.includes(piece.name)) {
        this.#open.length = this.#open.lastIndexOf(piece.name);
        this.#lists.close(piece);
      }
    }
  }

  #wikilink(source: string, style: Style): void {
    const link = parseWikilink(source.slice(source.indexOf("[") + 2, -2));
    if (source[0] !== "!") return void this.#add(wikilinkLabel(link), { ...style, link: true });
    const address = link.target + (link.subpath ?? "");
    this.#inset({ kind: "embed", source: address, as: "wikilink", label: link.alias ?? "" }, style);
  }

  #link(node: SyntaxNode, style: Style): void {
    const [open, close, parenthesis] = node.getChildren("LinkMark");
    if (!open || !close) return void this.read(node, style);
    const label = this.#source.slice(open.to, close.from);
    const [url] = node.getChildren("URL").filter(({ from }) => from > close.from);
    const named = node.getChild("LinkLabel");
    const address = parenthesis
      ? withoutBrackets(url ? this.#sourceOf(url) : "")
      : this.#addressOf((named && this.#sourceOf(named).slice(1, -1)) || label);
    // The grammar takes any brackets for a link. Without an address they are text.
    if (address === undefined) this.read(node, style);
    else if (node.name === "Image") this.#inset({ kind: "embed", source: address, as: "url", label }, style);
    else this.read(node, { ...style, link: true }, open.to, close.from);
  }
}

/** What the inline Markdown of one block shows. */
export function spansOf(markdown: string, style: Style, addressOf: AddressOf): Span[] {
  const source = markdown
    .replace(/[ \t]{2,}|\t/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim();
  if (!MAY_BE_MARKED.test(source)) return source ? [{ text: source, style }] : [];
  const reader = new SpanReader(source, addressOf);
  reader.read(inlineTreeOf(source).topNode, style, 0, source.length);
  return reader.spans;
}
