import { type EditorState, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { EditorView, ViewPlugin } from "@codemirror/view";
import type { SyntaxNodeRef } from "@lezer/common";
import { matchCallout } from "../../../model/markdown/syntax.ts";
import type { Range } from "../../../model/text.ts";
import { followReflow, probablyReflows } from "../../markdown/reflow.ts";
import { documentPath, fromElsewhere } from "../editor/document.ts";
import { caret } from "./caret.ts";

/** A longer paragraph is a log or a listing, and as one line it would be drawn whole at every keystroke. */
const LONGEST_REFLOWED = 8000;

const setReflows = StateEffect.define<boolean>();

function breaksTypedIn(transaction: Transaction): number[] {
  const breaks: number[] = [];
  if (transaction.annotation(fromElsewhere) || transaction.isUserEvent("input.paste")) return breaks;
  transaction.changes.iterChanges((_from, _to, from, _end, inserted) => {
    if (inserted.lines === 2) breaks.push(from + inserted.line(1).length);
  });
  return breaks;
}

const isInCaretsParagraph = (state: EditorState, at: number): boolean =>
  state.field(caret).ranges.some(({ from, to }) => {
    const between = { from: Math.min(at, to), to: Math.max(at, from) };
    return between.to - between.from < LONGEST_REFLOWED && !/\n[\s>]*\n/.test(state.sliceDoc(between.from, between.to));
  });

/**
 * Whether paragraphs run on, and the breaks that were just typed. Those show until the caret leaves their paragraph, or
 * Enter would seem to do nothing.
 */
export const reflow = StateField.define<{ isOn: boolean; typed: number[] }>({
  create: () => ({ isOn: false, typed: [] }),
  update(before, transaction) {
    const isOn = transaction.effects.find((effect) => effect.is(setReflows))?.value ?? before.isOn;
    const typed = before.typed
      .map((at) => transaction.changes.mapPos(at, 1))
      .filter((at) => isInCaretsParagraph(transaction.state, at))
      .concat(isOn ? breaksTypedIn(transaction) : []);
    return isOn === before.isOn && typed.length + before.typed.length === 0 ? before : { isOn, typed };
  },
});

/** For a page. On a card, as in a comment on GitHub, a line break is always one. */
export const pageReflow = [
  reflow.init(() => ({ isOn: probablyReflows(), typed: [] })),
  EditorView.editorAttributes.from(reflow, ({ isOn }) => ({ class: isOn ? "page-reflows" : "" })),
  ViewPlugin.define((view) => ({
    destroy: followReflow(view.state.facet(documentPath), (isOn) => {
      if (isOn !== view.state.field(reflow).isOn) view.dispatch({ effects: setReflows.of(isOn) });
    }),
  })),
];

const HARD_BREAK = /(?: {2}|(?<!\\)(?:\\\\)*\\|<br ?\/?> ?)$/i;

/** The line breaks of a paragraph that read as a space, each with the indent and quote marks after it. */
export function softBreaksIn(state: EditorState, paragraph: SyntaxNodeRef): Range[] {
  const { isOn, typed } = state.field(reflow);
  const breaks: Range[] = [];
  if (!isOn || paragraph.to - paragraph.from > LONGEST_REFLOWED) return breaks;
  let line = state.doc.lineAt(paragraph.from);
  if (line.to >= paragraph.to) return breaks;
  const { parent } = paragraph.node;
  const opensQuote = parent?.name === "Blockquote" && parent.from >= line.from;
  const titleEnd = opensQuote && matchCallout(line.text, paragraph.from - line.from) ? line.to : -1;
  while (line.to < paragraph.to) {
    const next = state.doc.line(line.number + 1);
    if (line.to !== titleEnd && !typed.includes(line.to) && !HARD_BREAK.test(line.text.slice(-20)))
      breaks.push({ from: line.to, to: next.from + (/^[ \t>]*/.exec(next.text)?.[0].length ?? 0) });
    line = next;
  }
  return breaks;
}
