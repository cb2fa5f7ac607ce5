import type { SyntaxNode } from "@lezer/common";
import { calloutTitle, calloutTone, matchCallout } from "../../../model/markdown/syntax.ts";
import type { Decorator } from "./decorator.ts";
import type { NodeRule } from "./spans.ts";
import { LabelWidget, TaskWidget } from "./widgets.ts";

const LIST_INDENT_EM = 1.6;

const eachLine =
  (className: string): NodeRule =>
  (paint, node) => {
    for (const line of paint.lines(node)) paint.styleLine(line, className);
  };

function depthIn(node: SyntaxNode, name: string): number {
  let depth = 0;
  for (let at: SyntaxNode | null = node; at; at = at.parent) if (at.name === name) depth++;
  return depth;
}

/** Draws lines as one box with rounded ends. */
function box(paint: Decorator, node: SyntaxNode, className: string): void {
  for (const line of paint.lines(node)) {
    const ends = `${line.from <= node.from ? " page-box-first" : ""}${line.to >= node.to ? " page-box-last" : ""}`;
    paint.styleLine(line, `page-box ${className}${ends}`);
  }
}

const heading: NodeRule = (paint, node) => {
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
  if (task && checked) paint.style({ from: marks.to + 1, to: task.to }, "page-done");
  if (paint.atCaret(marks) || !(taskBox || isBullet)) paint.style(mark, "page-quiet");
  else if (taskBox) paint.replace(isBullet ? marks : taskBox, new TaskWidget(checked));
  else paint.style(mark, "page-bullet");

  const style = `--hang: ${(depthIn(item, "ListItem") * LIST_INDENT_EM).toFixed(1)}em`;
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
  const first = paint.lineAt(node.from);
  const at = node.from - first.from + (/^> */.exec(first.text.slice(node.from - first.from))?.[0].length ?? 0);
  const [mark, kind = ""] = matchCallout(first.text, at) ?? [];
  const style = `--quotes: ${depthIn(node, "Blockquote")}`;
  for (const line of paint.lines(node))
    paint.styleLine(line, mark ? `page-quote page-callout md-tone-${calloutTone(kind)}` : "page-quote", style);
  if (!mark) return;
  paint.styleLine(first, "md-callout-title page-callout-first");
  paint.styleLine(paint.lineAt(node.to), "page-callout-last");
  const range = { from: first.from + at, to: first.from + at + mark.length };
  if (!paint.atCaret(first))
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
  HTMLBlock: eachLine("page-source page-quiet"),
  CommentBlock: eachLine("page-source page-quiet"),
  MathsBlock: eachLine("page-source"),

  Table(paint, node) {
    eachLine("page-source")(paint, node);
    return false;
  },

  QuoteMark(paint, node) {
    if (!paint.atCaret(paint.lineAt(node.from))) paint.hideMark(node);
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
