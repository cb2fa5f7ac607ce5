import type { SyntaxNode } from "@lezer/common";
import type { Range } from "../../../model/text.ts";
import { decodeEntities } from "../../markdown/dom.ts";
import { kindOfAddress } from "../../markdown/links.ts";
import type { Embed } from "../../markdown/render.ts";
import { isHiddenComment } from "./block-decorations.ts";
import type { Decorator } from "./decorator.ts";
import { drawTagsIn } from "./inline-html.ts";
import { type Link, readLink } from "./links.ts";
import { LabelWidget } from "./plain-widgets.ts";
import { CommentWidget, EmbedWidget, InlineWidget, MathsWidget } from "./widgets.ts";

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

function styleLink(paint: Decorator, node: Range, link: Link): void {
  const { label, address, as } = link;
  const look = paint.showsSource(node) ? "page-link-source" : "md-link";
  // A link to a file has a preview instead.
  const title = /^(web|other)$/.test(kindOfAddress(address, as)) ? { title: address } : undefined;
  const className = `page-link ${look}${paint.lookups.isDead(link) ? " md-unresolved" : ""}`;
  paint.style(label, className, { "data-link": address, "data-as": as, ...title });
}

function showOnly(paint: Decorator, node: Range, kept: Range): void {
  if (paint.showsSource(node)) return;
  paint.replace({ from: node.from, to: kept.from });
  paint.replace({ from: kept.to, to: node.to });
}

/** It stays on show beside its source, so that the page does not jump when the caret passes. */
function showEmbed(paint: Decorator, node: Range, embed: Embed): false {
  if (paint.showsSource(node)) paint.insert(node.to, new EmbedWidget(embed));
  else paint.replace(node, new EmbedWidget(embed));
  return false;
}

/** Obsidian's comments are notes to oneself, and stay in sight as they do there. HTML's are hidden, as on GitHub. */
export const comment: NodeRule = (paint, node) => {
  if (isHiddenComment(paint.state, node)) paint.replace(node, new CommentWidget(paint.text(node)));
  else paint.style(node, "page-comment");
  return false;
};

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

  Entity(paint, node) {
    const source = paint.text(node);
    const shown = paint.showsSource(node) ? source : decodeEntities(source);
    if (shown !== source) paint.replace(node, new LabelWidget(shown.replace("\n", " ")));
  },

  EmojiCode(paint, node) {
    const emoji = !paint.showsSource(node) && paint.lookups.emojiFor(paint.text(node));
    if (emoji) paint.replace(node, new LabelWidget(emoji));
  },

  HardBreak(paint, { from, to }) {
    if (!paint.atCaret({ from, to: to - 1 })) paint.replace({ from, to: to - 1 });
  },

  Link(paint, node) {
    const link = readLink(paint.state, node);
    if (!link || link.label.from === link.label.to) return;
    if ((node.getChild("Image") || node.getChild("HTMLTag")) && !paint.showsSource(node)) {
      paint.cover({ from: node.from, to: node.to }, new InlineWidget(paint.text(node), paint.definitions));
      return false;
    }
    styleLink(paint, node, link);
    showOnly(paint, node, link.label);
    return true;
  },

  Image(paint, node) {
    const link = readLink(paint.state, node);
    return link && showEmbed(paint, node, { ...link, label: paint.text(link.label) });
  },

  URL(paint, node) {
    const link = readLink(paint.state, node);
    if (link) styleLink(paint, node, link);
    else if (paint.text({ from: node.from - 2, to: node.from }) === "](") paint.style(node, "page-quiet");
  },

  Wikilink(paint, node) {
    const source = paint.text(node);
    const link = readLink(paint.state, node);
    if (!link) return false;
    const hasAlias = source.charAt(link.label.from - node.from - 1) === "|";
    if (source.startsWith("!"))
      return showEmbed(paint, node, { ...link, label: hasAlias ? paint.text(link.label).trim() : "" });
    styleLink(paint, node, link);
    showOnly(paint, node, link.label);
    const hash = source.indexOf("#");
    if (hash > 0 && !hasAlias && !paint.showsSource(node))
      paint.replace(
        { from: node.from + hash, to: node.from + hash + 1 },
        hash > 2 ? new LabelWidget(" › ") : undefined,
      );
    return false;
  },

  InlineNote(paint, node) {
    paint.style(node, "md-footnote");
    showOnly(paint, node, { from: node.from + 1, to: node.to });
  },

  Tag(paint, node) {
    paint.style(node, "md-tag");
  },

  BlockId(paint, node) {
    paint.style(node, "page-block-id");
  },

  Comment: comment,

  Maths(paint, node) {
    if (!paint.showsSource(node)) paint.replace(node, new MathsWidget(paint.text(node)));
  },

  FootnoteMark(paint, node) {
    const name = { from: node.from + 2, to: node.to - 1 };
    const isDefinition = node.parent?.name === "Footnote" && node.parent.from === node.from;
    if (!paint.showsSource(node))
      paint.style(name, "md-footnote-mark", isDefinition ? undefined : { "data-footnote": paint.text(name) });
    showOnly(paint, isDefinition ? { from: node.from, to: node.to + 1 } : node, name);
  },

  HTMLTag(paint, node) {
    const { parent } = node;
    if (parent && paint.isFirstVisit(parent)) drawTagsIn(paint, parent);
    paint.style(node, "page-quiet");
  },
};
