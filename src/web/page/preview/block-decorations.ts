import { syntaxTree } from "@codemirror/language";
import type { EditorState, Range as Ranged } from "@codemirror/state";
import { Decoration, type DecorationSet } from "@codemirror/view";
import type { SyntaxNodeRef } from "@lezer/common";
import { pairTags, tagsIn } from "../../../model/markdown/html-tags.ts";
import { closesMathsBlock, matchCallout } from "../../../model/markdown/syntax.ts";
import type { Range } from "../../../model/text.ts";
import { marksField } from "../editor/marks.ts";
import { isAtCaret } from "./caret.ts";
import { definitions } from "./definitions.ts";
import { depthIn, listIndentOf } from "./depth.ts";
import { LabelWidget } from "./plain-widgets.ts";
import { softBreaksIn } from "./reflow.ts";
import { BlockWidget } from "./widgets.ts";

/** A larger block stays source, which the editor draws only where it is seen. */
const LARGEST_RENDERED = 60_000;
const CONTAINERS = new Set(["Document", "Chunk", "Blockquote", "BulletList", "OrderedList", "ListItem"]);

const space = Decoration.replace({ widget: new LabelWidget(" ", "page-join") });
const nothing = Decoration.replace({});

/** Chinese and Japanese have no spaces, so a line of them runs on without one. */
const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]{2}$/u;

const isDiagram = (state: EditorState, { from }: Range) => /[`~]/.test(state.sliceDoc(from, from + 1));

function isRendered(state: EditorState, { name, from, to }: SyntaxNodeRef): boolean {
  if (name === "Table") return true;
  if (name === "MathsBlock") return to - from > 4 && closesMathsBlock(state.sliceDoc(state.doc.lineAt(to).from, to));
  if (name !== "FencedCode" && name !== "Blockquote") return false;
  const start = state.sliceDoc(from, Math.min(to, from + 160));
  if (name === "FencedCode") return /^[`~]+\s*(mermaid|math)\s/.test(start);
  return Boolean(matchCallout(start.replace(/^> */, ""), 0)?.[2]);
}

interface Found {
  blocks: Range[];
  formulas: Range[];
  html: Range[];
  breaks: Range[];
}

function search(state: EditorState, area: Range): Found {
  const found: Found = { blocks: [], formulas: [], html: [], breaks: [] };
  syntaxTree(state).iterate({
    ...area,
    enter(node) {
      const { name, from, to } = node;
      if (name === "Paragraph" || name === "Task") found.breaks.push(...softBreaksIn(state, node));
      else if (name === "HTMLBlock" || (name === "CommentBlock" && holdsMore(state, node)))
        found.html.push({ from, to });
      else if (name === "CommentBlock") found.breaks.push(...linesOfComment(state, node));
      else if (isRendered(state, node)) found.blocks.push({ from, to });
      if (name === "MathsBlock" && found.blocks.at(-1)?.from === from) found.formulas.push({ from, to });
      return CONTAINERS.has(name);
    },
  });
  return found;
}

/** Words or tags may follow a comment on its last line. */
function holdsMore(state: EditorState, { from, to }: Range): boolean {
  return state.sliceDoc(from, from + 1) === "<" && /-->\s*\S/.test(state.doc.lineAt(to).text);
}

/** A hidden comment takes one line, however many it has. */
function linesOfComment(state: EditorState, comment: Range): Range[] {
  const { to: from } = state.doc.lineAt(comment.from);
  return from < comment.to && isHiddenComment(state, comment) ? [{ from, to: comment.to }] : [];
}

/** HTML often opens in one block and closes in a later one, around Markdown. All of that is drawn as one. */
function htmlBlocks(state: EditorState, area: Range, inArea: Range[]): Range[] {
  const paired = (blocks: Range[]) =>
    pairTags(blocks, ({ from, to }) => (to - from > LARGEST_RENDERED ? [] : tagsIn(state.sliceDoc(from, to))));
  const around = { from: Math.max(0, area.from - LARGEST_RENDERED), to: area.to + LARGEST_RENDERED };
  // Only a tag without its partner is a reason to look further.
  const near = paired(inArea);
  const { groups } = near.isBalanced ? near : paired(htmlIn(state, around));
  const wholes = groups.map(([{ from }, { to }]) => ({ from, to }));
  return [...wholes.filter(({ from, to }) => from <= area.to && to >= area.from), ...inArea];
}

function htmlIn(state: EditorState, area: Range): Range[] {
  const found: Range[] = [];
  syntaxTree(state).iterate({
    ...area,
    enter({ name, from, to }) {
      if (name === "HTMLBlock") found.push({ from, to });
      return CONTAINERS.has(name);
    },
  });
  return found;
}

/** The widget for a block, and the whole lines that it stands for. One that shares its line with a list's mark has none. */
function widgetFor(state: EditorState, { from, to }: Range): { widget: BlockWidget; lines: Range } | undefined {
  const lines = { from: state.doc.lineAt(from).from, to: state.doc.lineAt(to).to };
  const prefix = state.sliceDoc(lines.from, from);
  if (to - from > LARGEST_RENDERED || /[^\s>]/.test(prefix)) return undefined;
  const source = state.sliceDoc(lines.from, lines.to).replace(new RegExp(`^[ \\t>]{0,${prefix.length}}`, "gm"), "");
  const outer = syntaxTree(state).resolve(from, 0);
  const indent = prefix ? listIndentOf(outer) + depthIn(outer, "Blockquote") : 0;
  return { widget: new BlockWidget(source, state.field(definitions), indent), lines };
}

export function decorateBlocks(state: EditorState, area: Range): Record<"add" | "joins", Ranged<Decoration>[]> {
  const { blocks, formulas, html, breaks } = search(state, area);
  const add: Ranged<Decoration>[] = [];
  let [drawnTo, openTo] = [-1, -1];
  const outerFirst = [...blocks, ...htmlBlocks(state, area, html)].sort((a, b) => a.from - b.from || b.to - a.to);
  for (const block of outerFirst) {
    // While HTML is edited, all of its tags show. The tables and diagrams among them are still drawn.
    const isHidden = block.from <= drawnTo || (block.from <= openTo && !blocks.includes(block));
    const { widget, lines } = (!isHidden && widgetFor(state, block)) || {};
    if (!widget || !lines) continue;
    const isEdited = isAtCaret(state, lines);
    if (!isEdited && !hasChangeInside(state, lines)) {
      add.push(Decoration.replace({ widget, block: true }).range(lines.from, lines.to));
      drawnTo = lines.to;
    } else if (formulas.some(({ from }) => from === block.from) || (!isEdited && isDiagram(state, block)))
      add.push(Decoration.widget({ widget, block: true, side: 1 }).range(lines.to));
    else if (!blocks.includes(block)) openTo = lines.to;
  }
  const drawn = Decoration.set(add);
  const joins = breaks.filter(({ from }) => !hasAt(drawn, from));
  for (const { from, to } of joins) {
    // In two parts, so that words which an agent removed from the start of a line can show between them.
    const isUnspaced = UNSPACED.test(state.sliceDoc(from - 1, from) + state.sliceDoc(to, to + 1));
    add.push((isUnspaced ? nothing : space).range(from, from + 1));
    if (to > from + 1) add.push(nothing.range(from + 1, to));
  }
  return { add, joins: joins.map(({ from, to }) => nothing.range(from, to)) };
}

export function hasAt(set: DecorationSet, at: number): boolean {
  let has = false;
  set.between(at, at, (from, to) => {
    has ||= from <= at && at < to;
  });
  return has;
}

/** Whether an unseen change begins, ends or took words in a range. What is rendered could not show it, and it is there to be judged. */
export function hasChangeInside(state: EditorState, { from, to }: Range): boolean {
  const isInside = (at: number) => from < at && at < to;
  return (state.field(marksField, false) ?? []).some(
    (mark) =>
      mark.kind === "unseen" &&
      (isInside(mark.from) ||
        isInside(mark.to) ||
        // Whole lines that went from either end are shown beside it.
        mark.deletions?.some(({ offset, text }) => {
          const at = mark.from + offset;
          return at === from ? !text.endsWith("\n") : at === to ? text[0] !== "\n" : isInside(at);
        })),
  );
}

/** An HTML comment shows only at the caret, with a change in it, or if it is left open. */
export function isHiddenComment(state: EditorState, comment: Range): boolean {
  if (isAtCaret(state, comment) || hasChangeInside(state, comment) || comment.to - comment.from > LARGEST_RENDERED)
    return false;
  const source = state.sliceDoc(comment.from, comment.to).trimEnd();
  return source.startsWith("<!--") && source.indexOf("-->") === source.length - 3;
}
