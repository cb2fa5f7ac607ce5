import {
  Annotation,
  ChangeSet,
  EditorSelection,
  type EditorState,
  Facet,
  type Text,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { hunkEnd, type TextChange } from "../../../model/change/text.ts";
import type { DocumentPath } from "../../../model/document.ts";

/** Marks a transaction that was not typed in this editor. */
export const fromElsewhere = Annotation.define<true>();

export const toChangeSet = (change: TextChange, length: number): ChangeSet =>
  ChangeSet.of(
    change.map((hunk) => ({ from: hunk.at, to: hunkEnd(hunk), insert: hunk.insert })),
    length,
    "\n",
  );

export function toTextChange(changes: ChangeSet, before: Text): TextChange {
  const change: TextChange = [];
  changes.iterChanges((from, to, _from, _to, inserted) => {
    change.push({ at: from, remove: before.sliceString(from, to), insert: inserted.toString() });
  });
  return change;
}

/** Someone else's edit: the caret and the undo stack are mapped through it, and undo never takes it back. */
export function editFromElsewhere(state: EditorState, change: TextChange): TransactionSpec {
  const changes = toChangeSet(change, state.doc.length);
  const { ranges, mainIndex } = state.selection.map(changes);
  // CodeMirror maps a selection inside replaced text to one that ends before it starts, which nothing can draw or type over.
  const righted = ranges.map((range) => (range.from > range.to ? EditorSelection.cursor(range.from) : range));
  return {
    changes,
    selection: ranges.some(({ from, to }) => from > to) ? EditorSelection.create(righted, mainIndex) : undefined,
    filter: false,
    annotations: [fromElsewhere.of(true), Transaction.addToHistory.of(false)],
  };
}

/** The document that an editor's relative links start from. */
export const documentPath = Facet.define<DocumentPath, DocumentPath>({ combine: ([path]) => path ?? "" });
