import { syntaxTree } from "@codemirror/language";
import { type EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import { type Command, Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import { marksField } from "../editor/marks.ts";
import { decorateBlocks } from "./block-decorations.ts";
import { caret } from "./caret.ts";
import { editedBlock, redraw } from "./edited-block.ts";
import { reflow } from "./reflow.ts";

/** How far beyond the viewport blocks are kept up to date, in characters. */
const REACH = 12_000;
const moveArea = StateEffect.define<Range>();

export const BLOCKS_DRAWN_FROM: ((state: EditorState) => unknown)[] = [
  syntaxTree,
  (state) => state.field(caret, false)?.ranges,
  (state) => state.field(reflow, false),
  (state) => state.field(marksField, false),
];

/**
 * Widgets that replace whole lines have to live in the state, which knows no viewport. So the state holds an area
 * around it, and only that is searched: a keystroke costs the same in a page of any size.
 */
const blocks = StateField.define<{ area: Range; decorations: DecorationSet; joins: DecorationSet }>({
  create(state) {
    const area = { from: 0, to: REACH };
    const { add, joins } = decorateBlocks(state, area);
    return { area, joins: Decoration.set(joins), decorations: Decoration.set(add, true) };
  },
  update(before, transaction) {
    const { state, startState, changes } = transaction;
    const moved = transaction.effects.find((effect) => effect.is(moveArea))?.value;
    if (!moved && changes.empty && BLOCKS_DRAWN_FROM.every((read) => read(state) === read(startState))) return before;

    const from = moved?.from ?? changes.mapPos(Math.min(before.area.from, changes.length));
    const end = moved?.to ?? changes.mapPos(Math.min(before.area.to, changes.length), 1);
    const area = { from, to: Math.min(Math.max(end, from + REACH), from + 10 * REACH) };
    const edited = editedBlock(transaction);
    if (edited && area.from <= edited.from && edited.to <= area.to && area.to === end) {
      const { add, joins } = decorateBlocks(state, edited);
      return {
        area,
        joins: redraw(before.joins.map(changes), edited, joins),
        decorations: redraw(before.decorations.map(changes), edited, add),
      };
    }
    let { decorations } = before;
    changes.iterChangedRanges((filterFrom, filterTo) => {
      decorations = decorations.update({ filter: () => false, filterFrom, filterTo });
    });
    const { add, joins } = decorateBlocks(state, area);
    const drawn = {
      from: add.reduce((least, { from }) => Math.min(least, from), area.from),
      to: add.reduce((most, { to }) => Math.max(most, to), area.to),
    };
    return { area, joins: Decoration.set(joins), decorations: redraw(decorations.map(changes), drawn, add) };
  },
  provide: (field) => [
    EditorView.decorations.from(field, ({ decorations }) => decorations),
    EditorView.atomicRanges.of(({ state }) => state.field(field).joins),
  ],
});

const followViewport = EditorView.updateListener.of(({ view, viewportChanged }) => {
  const area = view.state.field(blocks, false)?.area;
  if (!area || !viewportChanged) return;
  const around = (margin: number) => ({
    from: Math.max(0, view.viewport.from - margin),
    to: Math.min(view.state.doc.length, view.viewport.to + margin),
  });
  const needed = around(REACH / 2);
  if (needed.from < area.from || needed.to > area.to) view.dispatch({ effects: moveArea.of(around(REACH)) });
});

/** Left alone, the arrow keys would jump over a rendered block. */
const enterBlock =
  (forward: boolean): Command =>
  (view) => {
    const { main } = view.state.selection;
    if (!main.empty) return false;
    const line = view.lineBlockAt(main.head);
    const anchor = forward ? line.to + 1 : line.from - 1;
    let isBlock = false;
    view.state.field(blocks).decorations.between(anchor, anchor, (from, to, { spec }) => {
      isBlock ||= spec.block && from < to && anchor === (forward ? from : to);
    });
    if (!isBlock) return false;
    const { head } = view.moveVertically(main, forward);
    const staysInLine = head > line.from && head < line.to;
    if (!staysInLine) view.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select" });
    return !staysInLine;
  };

export const blockPreview = [
  reflow,
  blocks,
  followViewport,
  Prec.high(
    keymap.of([
      { key: "ArrowDown", run: enterBlock(true) },
      { key: "ArrowUp", run: enterBlock(false) },
    ]),
  ),
];

/** The line breaks that are not drawn, each with the indent after it. */
export const joinsOf = (state: EditorState): DecorationSet => state.field(blocks).joins;
