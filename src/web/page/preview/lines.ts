import type { SyntaxNode } from "@lezer/common";
import { calloutTitle, calloutTone, matchCallout, runsRightToLeft } from "../../../model/markdown/syntax.ts";
import type { Decorator } from "./decorator.ts";
import { depthIn, listIndentOf } from "./depth.ts";
import { LabelWidget, TaskWidget } from "./plain-widgets.ts";
import { comment, type NodeRule } from "./spans.ts";
import { InlineWidget } from "./widgets.ts";

const eachLine =
  (className: string): NodeRule =>
  (paint, node) => {
    for (const line of paint.lines(node)) paint.styleLine(line, className);
  };

/** Sets a box or a quote in from the edge as far as its list item's text is. */
function nest(paint: Decorator, node: SyntaxNode): void {
  const first = paint.lineAt(node.from);
  const indent = first.text.slice(0, node.from - first.from);
  if (node.parent?.name !== "ListItem" || indent.trim()) return;
  const style = `--nest: min(${listIndentOf(node)}em, 45cqw); --spaces: ${indent.replaceAll("\t", "    ").length}`;
  for (const line of paint.lines(node)) paint.styleLine(line, "page-nested", style);
}

/** Draws lines as one box with rounded ends. */
function box(paint: Decorator, node: SyntaxNode, className: string): void {
  nest(paint, node);
  for (const line of paint.lines(node)) {
    const ends = `${line.from <= node.from ? " page-box-first" : ""}${line.to >= node.to ? " page-box-last" : ""}`;
    paint.styleLine(line, `page-box ${className}${ends}`);
  }
}

const direction: NodeRule = (paint, node) => {
  if (runsRightToLeft(paint.text({ from: node.from, to: Math.min(node.to, node.from + 300) })))
    for (const line of paint.lines(node)) paint.runRightToLeft(line);
};

/** A list counts on from its first number, whatever the later items say. */
function numberOf(paint: Decorator, item: SyntaxNode): number {
  const list = item.parent ?? item;
  let before = paint.counts.get(list.from);
  if (before === undefined) {
    before = Number.parseInt(paint.text(list.firstChild?.getChild("ListMark") ?? item), 10) - 1;
    for (const cursor = item.cursor(); cursor.prevSibling(); ) if (cursor.name === "ListItem") before++;
  }
  paint.counts.set(list.from, before + 1);
  return before + 1;
}

const heading: NodeRule = (paint, node) => {
  direction(paint, node);
  const line = paint.lineAt(node.from);
  paint.styleLine(line, `page-heading page-h${node.name.at(-1)}`);
  if (paint.atCaret({ from: line.from, to: node.to })) return;
  for (const mark of node.getChildren("HeaderMark")) {
    paint.hideMark(mark);
    if (mark.from > line.to) paint.styleLine(paint.lineAt(mark.from), "page-underline");
  }
};

/** What starts a list line goes in a box of fixed width, so that wrapped text lines up without measuring. */
function hangItem(paint: Decorator, item: SyntaxNode): undefined {
  const mark = item.getChild("ListMark");
  if (!mark) return;
  const task = item.getChild("Task");
  const taskBox = task?.getChild("TaskMarker");
  const marks = { from: mark.from, to: (taskBox ?? mark).to };
  const isBullet = item.parent?.name === "BulletList";
  const checked = !!taskBox && paint.text(taskBox) !== "[ ]";
  const number = isBullet ? undefined : `${numberOf(paint, item)}${paint.text(mark).at(-1)}`;
  if (number && number !== paint.text(mark) && !paint.atCaret(mark))
    paint.replace(mark, new LabelWidget(number, "page-quiet"));
  if (task && checked) paint.style({ from: marks.to + 1, to: task.to }, "page-done");
  if (paint.atCaret(marks) || !(taskBox || isBullet)) paint.style(mark, "page-quiet");
  else if (taskBox) paint.replace(isBullet ? marks : taskBox, new TaskWidget(checked));
  else paint.style(mark, "page-bullet");

  const style = `--hang: min(${listIndentOf(item)}em, 45cqw)`;
  const ownText = [mark, ...item.getChildren("Paragraph"), ...(task ? [task] : [])];
  const lines = new Map(ownText.flatMap((part) => [...paint.lines(part)].map((line) => [line.from, line] as const)));
  for (const line of lines.values()) {
    const [start = "", quotes = ""] = /^((?:\s*> ?)*)\s*/.exec(line.text) ?? [];
    const to = line.from <= mark.from ? Math.min(marks.to + 1, line.to) : line.from + start.length;
    const from = line.from + quotes.length;
    paint.styleLine(line, from < to ? "page-item page-item-hanging" : "page-item", style);
    paint.enclose({ from, to }, "page-item-start");
  }
}

function quote(paint: Decorator, node: SyntaxNode): undefined {
  nest(paint, node);
  const first = paint.lineAt(node.from);
  const at = node.from - first.from + (/^> */.exec(first.text.slice(node.from - first.from))?.[0].length ?? 0);
  const [mark, kind = ""] = matchCallout(first.text, at) ?? [];
  const style = `--quotes: ${depthIn(node, "Blockquote")}`;
  for (const line of paint.lines(node))
    paint.styleLine(line, mark ? `page-quote page-callout md-tone-${calloutTone(kind)}` : "page-quote", style);
  if (!mark) return;
  paint.styleLine(first, "md-callout-title page-callout-first");
  let last = paint.lineAt(node.to);
  while (paint.runsOn(last)) last = paint.lineAt(last.from - 1);
  paint.styleLine(last, "page-callout-last");
  const range = { from: first.from + at, to: first.from + at + mark.length };
  if (!paint.atCaret(first) && !paint.showsSource(range))
    paint.replace(range, range.to === first.to ? new LabelWidget(calloutTitle(kind)) : undefined);
}

export const LINE_RULES: Record<string, NodeRule> = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`ATXHeading${level}`, heading])),
  SetextHeading1: heading,
  SetextHeading2: heading,
  ListItem: hangItem,
  Blockquote: quote,
  Footnote: eachLine("md-footnote"),
  LinkReference: eachLine("md-footnote"),
  Paragraph: direction,
  Task: direction,
  CommentBlock: comment,
  MathsBlock: eachLine("page-source"),

  HTMLBlock(paint, node) {
    // After a list's mark it cannot be drawn as whole lines.
    const line = paint.lineAt(node.from);
    const followsMark = /[^\s>]/.test(line.text.slice(0, node.from - line.from));
    if (followsMark && node.to === line.to && !paint.showsSource(node))
      paint.replace(node, new InlineWidget(paint.text(node)));
    else eachLine("page-source page-html")(paint, node);
  },

  Table(paint, node) {
    eachLine("page-source")(paint, node);
    return false;
  },

  QuoteMark(paint, node) {
    const line = paint.lineAt(node.from);
    if (!paint.atCaret(line) && !paint.runsOn(line)) paint.hideMark(node);
  },

  HorizontalRule(paint, node) {
    if (!paint.atCaret(node)) paint.styleLine(paint.lineAt(node.from), "page-rule");
  },

  CodeBlock(paint, node) {
    box(paint, node, "page-source");
  },

  FencedCode(paint, node) {
    box(paint, node, "page-source");
    if (paint.atCaret(node)) return;
    for (const mark of node.getChildren("CodeMark")) paint.replace(mark);
    const info = node.getChild("CodeInfo");
    if (info) paint.style(info, "page-code-info");
  },

  FrontMatter(paint, node) {
    box(paint, node, "page-front-matter");
    for (const line of paint.lines(node)) {
      const key = /^[^\s:#-][^:]*:/.exec(line.text)?.[0];
      if (key) paint.style({ from: line.from, to: line.from + key.length }, "page-property");
      if (!/^(---|\.\.\.)\s*$/.test(line.text) || paint.atCaret(node)) continue;
      paint.replace(line);
      paint.styleLine(line, "page-underline");
    }
  },
};
