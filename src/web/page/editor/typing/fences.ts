import { indentUnit } from "@codemirror/language";
import type { EditorState, Line, TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { continuing, editing, marginOf, nodeAt } from "./context.ts";

interface CodeFence {
  opening: Line;
  closing?: Line;
  /** Its backticks or tildes. */
  mark: string;
  /** What each of its lines starts with, in a list or a quote. */
  margin: string;
}

export function fenceAt(state: EditorState, at: number): CodeFence | undefined {
  const node = nodeAt(state, at, "FencedCode");
  const [first, last] = node?.getChildren("CodeMark") ?? [];
  if (!first) return undefined;
  const opening = state.doc.lineAt(first.from);
  return {
    opening,
    closing: last && state.doc.lineAt(last.from),
    mark: state.sliceDoc(first.from, first.to),
    margin: continuing(state.sliceDoc(opening.from, first.from)),
  };
}

/** A fence that was just opened takes the next block's mark for its end, which leaves an even number below it. */
function isOpen(state: EditorState, { opening, closing, mark }: CodeFence): boolean {
  if (!closing) return true;
  let marks = 0;
  for (const line of state.doc.iterLines(opening.number + 1))
    if (line.startsWith(mark, marginOf(line).length) && !line.includes("`", line.lastIndexOf(mark) + mark.length))
      marks++;
  return marks % 2 === 0;
}

/** In a fence a new line keeps the indent of the one above. After an opening mark, the closing one comes with it. */
export const newLineInFence = editing((state) => {
  const { from, to } = state.selection.main;
  const fence = fenceAt(state, from);
  const line = state.doc.lineAt(from);
  if (!fence || from === line.from) return undefined;
  const isMark = line.number === fence.opening.number || line.number === fence.closing?.number;
  const indent = /^[ \t]*/.exec(line.text.slice(fence.margin.length, from - line.from))?.[0] ?? "";
  const isInMargin = !line.text.startsWith(fence.margin);
  const start = `\n${isMark ? fence.margin : isInMargin ? marginOf(line.text) : fence.margin + indent}`;
  const opens = line.number === fence.opening.number && to === line.to && isOpen(state, fence);
  const insert = opens ? start + start + fence.mark : start;
  return { changes: { from, to, insert }, selection: { anchor: from + start.length } };
});

export const tabInFence = editing((state) => {
  const { head, empty } = state.selection.main;
  const fence = empty ? fenceAt(state, head) : undefined;
  const { number } = state.doc.lineAt(head);
  const isInside = fence && number !== fence.opening.number && number !== fence.closing?.number;
  return isInside ? state.replaceSelection(state.facet(indentUnit)) : undefined;
});

/** A closing mark goes under the opening one, whatever indent its line was given, and over the one that came with that. */
export function closeFence(state: EditorState, at: number, typed: string): TransactionSpec | undefined {
  const line = state.doc.lineAt(at);
  const fence = /^[`~]+$/.test(typed) && at === line.to ? fenceAt(state, at) : undefined;
  if (!fence || line.number === fence.opening.number || line.number === fence.closing?.number) return undefined;
  const inner = line.text.slice(Math.min(fence.margin.length, marginOf(line.text).length));
  if (inner.trimStart() + typed !== fence.mark) return undefined;
  const insert = fence.margin + fence.mark;
  const to = fence.closing?.number === line.number + 1 ? fence.closing.to : line.to;
  return { changes: { from: line.from, to, insert }, selection: { anchor: line.from + insert.length } };
}

export const fenceClosing = EditorView.inputHandler.of((view, from, to, typed) => {
  const closed = from === to && !view.composing ? closeFence(view.state, from, typed) : undefined;
  if (closed) view.dispatch(closed, { scrollIntoView: true, userEvent: "input.type" });
  return closed !== undefined;
});
