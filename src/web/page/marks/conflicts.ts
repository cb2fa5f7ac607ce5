import type { ChangeSpec, EditorState } from "@codemirror/state";
import { transport } from "../../transport.ts";
import type { PageEditor } from "../page-editor.ts";
import { saveAll } from "../pointers.ts";
import { type Mark, marksOf } from "./marks.ts";

export type Choice = "mine" | "theirs" | "both";

/** Whether the other side's words still stand where they did. If not, choosing must not write over what is there. */
export const theirsStands = (state: EditorState, { from, to, conflict }: Mark): boolean =>
  state.sliceDoc(from, to) === conflict?.theirs;

function editFor(state: EditorState, mark: Mark, mine: string, choice: Choice): ChangeSpec {
  const { from, to } = mark;
  if (choice === "theirs") return [];
  if (choice === "mine" && theirsStands(state, mark)) return { from, to, insert: mine };
  // An earlier try put it there, and then could not save.
  if (!theirsStands(state, mark) && state.sliceDoc(from, to) === mine) return [];
  const line = state.doc.lineAt(from);
  const theirs = state.sliceDoc(from, to);
  const isWholeLines = from === line.from && to === state.doc.lineAt(to).to;
  const needsGap = /\S$/.test(mine) && /^\S/.test(theirs);
  return { from, insert: mine + (needsGap ? (isWholeLines ? "\n" : " ") : "") };
}

/** The stored conflict is dropped only once the file holds the choice. */
export async function settleConflict(editor: PageEditor, id: string, choice: Choice): Promise<void> {
  const { view } = editor;
  const mark = marksOf(view, "conflict").find(({ conflict }) => conflict?.id === id);
  if (!mark?.conflict) return;
  view.dispatch({ changes: editFor(view.state, mark, mark.conflict.mine, choice), userEvent: "input.conflict" });
  await saveAll(editor.session);
  await transport.request("conflict.drop", { id });
}
