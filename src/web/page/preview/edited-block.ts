import { syntaxTree } from "@codemirror/language";
import type { EditorState, Range as Ranged, Transaction } from "@codemirror/state";
import type { Decoration, DecorationSet } from "@codemirror/view";
import type { Range } from "../../../model/text.ts";
import { caret } from "./caret.ts";
import { definitions } from "./definitions.ts";
import { reflow } from "./reflow.ts";

/** In a longer block there is more to draw than on the screen. */
const LONGEST = 4000;

/** The whole lines of the top-level block that is on the line of `at`. */
function blockAt(state: EditorState, at: number): Range | undefined {
  const line = state.doc.lineAt(at);
  const block = syntaxTree(state).topNode.childBefore(line.to)?.childBefore(line.to);
  if (!block || block.to <= line.from || block.to - block.from > LONGEST) return undefined;
  return { from: state.doc.lineAt(block.from).from, to: state.doc.lineAt(block.to).to };
}

/** Whether a block holds the caret, and no HTML, which may pair with that of other blocks. */
const standsAlone = (state: EditorState, { from, to }: Range): boolean =>
  state.field(caret).ranges.length > 0 &&
  state.field(caret).ranges.every((range) => from <= range.from && range.to <= to) &&
  !state.sliceDoc(from, to).includes("<");

function find({ startState, state, changes, effects, reconfigured }: Transaction): Range | undefined {
  if (changes.empty || effects.length > 0 || reconfigured) return undefined;
  const before = blockAt(startState, startState.selection.main.head);
  if (!before) return undefined;
  let isInside = true;
  changes.iterChangedRanges((from, to) => {
    isInside &&= before.from <= from && to <= before.to;
  });
  const growth = changes.newLength - changes.length;
  const after = isInside ? blockAt(state, before.from) : undefined;
  // A block that starts and ends where it did leaves the parser as it was for all the others.
  if (after?.from !== before.from || after.to !== before.to + growth) return undefined;
  const isRestSame =
    syntaxTree(state).length === syntaxTree(startState).length + growth &&
    state.field(definitions) === startState.field(definitions) &&
    state.field(reflow).typed.length === startState.field(reflow).typed.length;
  return isRestSame && standsAlone(startState, before) && standsAlone(state, after) ? after : undefined;
}

const found = new WeakMap<Transaction, Range | undefined>();

/** The lines of one block, if nothing outside them looks different after a transaction. That is so for most keys. */
export function editedBlock(transaction: Transaction): Range | undefined {
  if (!found.has(transaction)) found.set(transaction, find(transaction));
  return found.get(transaction);
}

/** Puts new decorations in place of all that touch a range. */
export const redraw = (set: DecorationSet, { from, to }: Range, add: Ranged<Decoration>[]): DecorationSet =>
  set.update({ filter: () => false, filterFrom: from, filterTo: to, add, sort: true });
