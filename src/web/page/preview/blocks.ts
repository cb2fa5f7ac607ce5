import { syntaxTree } from "@codemirror/language";
import { type EditorState, Prec, type Range as Ranged, StateEffect, StateField } from "@codemirror/state";
import { type Command, Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { SyntaxNodeRef } from "@lezer/common";
import { closesMathsBlock } from "../../../model/markdown/syntax.ts";
import type { Range } from "../../../model/text.ts";
import { caret, isAtCaret } from "./caret.ts";
import { BlockWidget } from "./widgets.ts";

/** How far beyond the viewport blocks are kept up to date, in characters. */
const REACH = 12_000;
/** A larger block stays source, which the editor draws only where it is seen. */
const LARGEST_RENDERED = 60_000;
const CONTAINERS = new Set(["Document", "Chunk", "Blockquote", "BulletList", "OrderedList", "ListItem"]);

function isRendered(state: EditorState, { name, from, to }: SyntaxNodeRef): boolean {
  if (name === "Table") return true;
  if (name === "MathsBlock") return to - from > 4 && closesMathsBlock(state.sliceDoc(state.doc.lineAt(to).from, to));
  return name === "FencedCode" && /^[`~]+\s*mermaid\s/.test(state.sliceDoc(from, from + 30));
}

function renderedBlocks(state: EditorState, area: Range): Ranged<Decoration>[] {
  const found: Ranged<Decoration>[] = [];
  syntaxTree(state).iterate({
    ...area,
    enter(node) {
      if (CONTAINERS.has(node.name)) return true;
      if (node.to - node.from > LARGEST_RENDERED || !isRendered(state, node)) return false;
      const lines = { from: state.doc.lineAt(node.from).from, to: state.doc.lineAt(node.to).to };
      const prefix = state.sliceDoc(lines.from, node.from);
      if (/[^\s>]/.test(prefix)) return false;
      const source = state.sliceDoc(lines.from, lines.to).replace(new RegExp(`^[ \\t>]{0,${prefix.length}}`, "gm"), "");
      const widget = new BlockWidget(source);
      if (!isAtCaret(state, lines)) found.push(Decoration.replace({ widget, block: true }).range(lines.from, lines.to));
      else if (node.name === "MathsBlock")
        found.push(Decoration.widget({ widget, block: true, side: 1 }).range(lines.to));
      return false;
    },
  });
  return found;
}

const moveArea = StateEffect.define<Range>();

/**
 * Widgets that replace whole lines have to live in the state, which knows no viewport. So the state holds an area
 * around it, and only that is searched: a keystroke costs the same in a page of any size.
 */
const blocks = StateField.define<{ area: Range; decorations: DecorationSet }>({
  create(state) {
    const area = { from: 0, to: REACH };
    return { area, decorations: Decoration.set(renderedBlocks(state, area), true) };
  },
  update(before, transaction) {
    const { state, startState, changes } = transaction;
    const moved = transaction.effects.find((effect) => effect.is(moveArea))?.value;
    const sameCaret = state.field(caret).ranges === startState.field(caret, false)?.ranges;
    if (!moved && changes.empty && sameCaret && syntaxTree(state) === syntaxTree(startState)) return before;

    const from = moved?.from ?? changes.mapPos(Math.min(before.area.from, changes.length));
    const end = moved?.to ?? changes.mapPos(Math.min(before.area.to, changes.length), 1);
    const area = { from, to: Math.min(Math.max(end, from + REACH), from + 10 * REACH) };
    let { decorations } = before;
    changes.iterChangedRanges((filterFrom, filterTo) => {
      decorations = decorations.update({ filter: () => false, filterFrom, filterTo });
    });
    const add = renderedBlocks(state, area);
    const filterFrom = Math.min(area.from, add[0]?.from ?? area.from);
    const filterTo = Math.max(area.to, add.at(-1)?.to ?? area.to);
    return { area, decorations: decorations.map(changes).update({ filter: () => false, filterFrom, filterTo, add }) };
  },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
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
    const line = view.state.doc.lineAt(main.head);
    const anchor = forward ? line.to + 1 : line.from - 1;
    let isBlock = false;
    view.state.field(blocks).decorations.between(anchor, anchor, (from, to) => {
      isBlock ||= from < to && anchor === (forward ? from : to);
    });
    if (!isBlock) return false;
    const { head } = view.moveVertically(main, forward);
    const staysInLine = head > line.from && head < line.to;
    if (!staysInLine) view.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select" });
    return !staysInLine;
  };

export const blockPreview = [
  blocks,
  followViewport,
  Prec.high(
    keymap.of([
      { key: "ArrowDown", run: enterBlock(true) },
      { key: "ArrowUp", run: enterBlock(false) },
    ]),
  ),
];
