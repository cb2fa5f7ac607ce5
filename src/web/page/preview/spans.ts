import { StateField, type Text } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { parseWikilink } from "../../../model/markdown/syntax.ts";
import type { Range } from "../../../model/text.ts";
import type { Spelling } from "../../../model/wire/files.ts";
import type { Embed } from "../../markdown/render.ts";
import type { Decorator } from "./decorator.ts";
import { EmbedWidget, LabelWidget, MathsWidget } from "./widgets.ts";

/** Decorates one kind of node. Returning false leaves its children alone. */
export type NodeRule = (paint: Decorator, node: SyntaxNode) => boolean | undefined;

const marked =
  (className?: string): NodeRule =>
  (paint, node) => {
    if (className) paint.style(node, className);
    if (paint.atCaret(node)) return true;
    for (const mark of [node.firstChild, node.lastChild]) if (mark) paint.replace(mark);
    return true;
  };

function styleLink(paint: Decorator, node: Range, label: Range, address: string, as: Spelling): void {
  const className = paint.atCaret(node) ? "page-link page-link-source" : "page-link md-link";
  paint.style(label, className, { "data-link": address, "data-as": as, title: address });
}

function showOnly(paint: Decorator, node: Range, kept: Range): void {
  if (paint.atCaret(node)) return;
  paint.replace({ from: node.from, to: kept.from });
  paint.replace({ from: kept.to, to: node.to });
}

/** It stays on show beside its source, so that the page does not jump when the caret passes. */
function showEmbed(paint: Decorator, node: Range, embed: Embed): false {
  if (paint.atCaret(node)) paint.insert(node.to, new EmbedWidget(embed));
  else paint.replace(node, new EmbedWidget(embed));
  return false;
}

/** The label and address of `[label](url)`, `[label][name]` or `[name]`. Brackets that lead nowhere are just text. */
function readLink(paint: Decorator, node: SyntaxNode): { label: Range; address: string } | undefined {
  const [open, close, parenthesis] = node.getChildren("LinkMark");
  if (!open || !close) return undefined;
  const label = { from: open.to, to: close.from };
  if (parenthesis) {
    const url = node.getChildren("URL").find(({ from }) => from >= parenthesis.to);
    return url && { label, address: paint.text(url).replace(/^<|>$|\\(?=\p{P})/gu, "") };
  }
  const named = node.getChild("LinkLabel");
  const name = (named && paint.text(named).slice(1, -1)) || paint.text(label);
  const address = definedUrl(paint.state.field(definitions), name);
  return address === undefined ? undefined : { label, address };
}

function bareAddress(text: string): string {
  if (text.startsWith("www.")) return `https://${text}`;
  return /^[^:/]+@/.test(text) ? `mailto:${text}` : text;
}

export const SPAN_RULES: Record<string, NodeRule> = {
  Emphasis: marked(),
  StrongEmphasis: marked(),
  Autolink: marked(),
  Strikethrough: marked("page-struck"),
  Highlight: marked("md-highlight"),
  InlineCode: marked("md-code"),

  Escape(paint, node) {
    showOnly(paint, node, { from: node.from + 1, to: node.to });
  },

  Link(paint, node) {
    const link = readLink(paint, node);
    if (!link || link.label.from === link.label.to) return;
    styleLink(paint, node, link.label, link.address, "url");
    showOnly(paint, node, link.label);
  },

  Image(paint, node) {
    const link = readLink(paint, node);
    return link && showEmbed(paint, node, { address: link.address, as: "url", label: paint.text(link.label) });
  },

  URL(paint, node) {
    if (node.parent?.name === "Link" || node.parent?.name === "Image") paint.style(node, "page-quiet");
    else styleLink(paint, node, node, bareAddress(paint.text(node)), "url");
  },

  Wikilink(paint, node) {
    const source = paint.text(node);
    const isEmbed = source.startsWith("!");
    const { target, subpath = "", alias } = parseWikilink(source.slice(isEmbed ? 3 : 2, -2));
    if (isEmbed) return showEmbed(paint, node, { address: target + subpath, as: "wikilink", label: alias ?? "" });
    const label = { from: node.from + (alias ? source.indexOf("|") + 1 : 2), to: node.to - 2 };
    styleLink(paint, node, label, target + subpath, "wikilink");
    showOnly(paint, node, label);
    const hash = source.indexOf("#");
    if (subpath && !alias && !paint.atCaret(node))
      paint.replace({ from: node.from + hash, to: node.from + hash + 1 }, target ? new LabelWidget(" › ") : undefined);
    return false;
  },

  Maths(paint, node) {
    if (!paint.atCaret(node)) paint.replace(node, new MathsWidget(paint.text(node)));
  },

  FootnoteMark(paint, node) {
    const name = { from: node.from + 2, to: node.to - 1 };
    const isDefinition = node.parent?.name === "Footnote" && node.parent.from === node.from;
    if (!paint.atCaret(node))
      paint.style(name, "md-footnote-mark", isDefinition ? undefined : { "data-footnote": paint.text(name) });
    showOnly(paint, isDefinition ? { from: node.from, to: node.to + 1 } : node, name);
  },

  HTMLTag(paint, node) {
    paint.style(node, "page-quiet");
  },
};

const normalise = (label: string): string => label.trim().replace(/\s+/g, " ").toLowerCase();

function readDefinitions(doc: Text): Map<string, string> {
  const found = new Map<string, string>();
  for (const line of doc.iterLines()) {
    const [, label, url] = (line.includes("]:") && /^ {0,3}\[([^\]]+)\]:\s*<?([^\s>]+)/.exec(line)) || [];
    if (label && url && !found.has(normalise(label))) found.set(normalise(label), url);
  }
  return found;
}

/** The page's `[label]: url` lines, read again only when one of them is edited. */
export const definitions = StateField.define({
  create: (state) => readDefinitions(state.doc),
  update(before, { changes, startState, newDoc }) {
    const defines = (doc: Text, from: number, to: number) =>
      /^ {0,3}\[[^^].*\]:/m.test(doc.sliceString(doc.lineAt(from).from, doc.lineAt(to).to));
    let edited = false;
    changes.iterChangedRanges((oldFrom, oldTo, from, to) => {
      edited ||= defines(startState.doc, oldFrom, oldTo) || defines(newDoc, from, to);
    });
    return edited ? readDefinitions(newDoc) : before;
  },
});

const definedUrl = (defined: Map<string, string>, label: string): string | undefined => defined.get(normalise(label));
