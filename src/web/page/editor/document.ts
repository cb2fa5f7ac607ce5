import { Annotation, ChangeSet, Facet, type Text, Transaction, type TransactionSpec } from "@codemirror/state";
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
export const editFromElsewhere = (changes: ChangeSet): TransactionSpec => ({
  changes,
  filter: false,
  annotations: [fromElsewhere.of(true), Transaction.addToHistory.of(false)],
});

/** The document that an editor's relative links start from. */
export const documentPath = Facet.define<DocumentPath, DocumentPath>({ combine: ([path]) => path ?? "" });
