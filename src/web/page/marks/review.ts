import { EditorView } from "@codemirror/view";
import type { UnseenHunk } from "../../../model/wire/history.ts";
import { tell } from "../../connection/transport.ts";
import { undo } from "../../history/undo.ts";
import { type Mark, marksOf } from "../editor/marks.ts";
import type { PageEditor } from "../page-editor.ts";

/** Marks one of an agent's changes as seen, or all of them. */
export const keepChange = ({ session }: PageEditor, hunk?: UnseenHunk): Promise<void> =>
  tell("history.keep", { path: session.state.path, receipt: hunk?.receipt, hunk: hunk?.hunk });

export async function undoChange({ session }: PageEditor, { receipt, hunk }: UnseenHunk): Promise<void> {
  // The undo must know of all the typing, to tell whether it overlaps.
  await session.save();
  await undo({ receipt, path: session.state.path, hunk });
}

/** The unseen change on the caret's line. */
export function changeAtCaret({ view }: PageEditor): UnseenHunk | undefined {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const onLine = marksOf(view, "unseen").filter(({ from, to }) => from <= line.to && to >= line.from);
  return (onLine.findLast(({ from }) => from <= head) ?? onLine[0])?.hunk;
}

export function goToMark({ view }: PageEditor, mark: Mark | undefined): void {
  if (!mark) return;
  view.dispatch({ selection: { anchor: mark.from }, effects: EditorView.scrollIntoView(mark.from, { y: "center" }) });
  view.focus();
}

export function goToNextChange(editor: PageEditor): void {
  const marks = marksOf(editor.view, "unseen");
  goToMark(editor, marks.find(({ from }) => from > editor.view.state.selection.main.head) ?? marks[0]);
}
