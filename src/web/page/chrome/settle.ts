import type { ChangeSpec, EditorState } from "@codemirror/state";
import { commonPrefix } from "../../../model/change/words.ts";
import type { Range } from "../../../model/text.ts";
import type { Conflict } from "../../../model/wire/documents.ts";
import { transport } from "../../connection/transport.ts";
import { marksOf } from "../editor/marks.ts";
import type { PageEditor } from "../page-editor.ts";
import { saveAll } from "../pointers.ts";

export type Choice = "mine" | "theirs" | "both";

interface Sides extends Range {
  mine: string;
  theirs: string;
  /** Whether the other side's words still stand where they did. If not, choosing must not write over what is there. */
  stands: boolean;
}

/** A conflict as it is now, with its place in the editor. The person may still be typing on their side. */
export function sidesOf({ session: { held }, view }: PageEditor, { from, to }: Range, conflict: Conflict): Sides {
  if (held?.id === conflict.id) return { ...held, from: held.at, to: held.at + held.mine.length, stands: true };
  return { ...conflict, from, to, stands: view.state.sliceDoc(from, to) === conflict.theirs };
}

/** Mine, then theirs, with the words that both start with only once. */
function both(state: EditorState, { from, to }: Range, mine: string, theirs: string): string {
  const shared = theirs.slice(0, commonPrefix(mine, theirs)).replace(/\S*$/, "");
  const isWholeLines = from === state.doc.lineAt(from).from && to === state.doc.lineAt(to).to;
  const rest = isWholeLines ? theirs : theirs.slice(shared.length);
  const needsGap = /\S$/.test(mine) && /^\S/.test(rest);
  return mine + (needsGap ? (isWholeLines ? "\n" : " ") : "") + rest;
}

function editFor(state: EditorState, sides: Sides, choice: Choice): ChangeSpec {
  const { from, to, mine, stands } = sides;
  const there = state.sliceDoc(from, to);
  // If it is there already, an earlier try put it there and then could not save.
  if (choice === "theirs" || (!stands && there === mine)) return [];
  return { from, to, insert: choice === "mine" && stands ? mine : both(state, sides, mine, there) };
}

function settle(editor: PageEditor, id: string, choice: Choice): void {
  const { session, view } = editor;
  const mark = marksOf(view, "conflict").find(({ conflict }) => conflict?.id === id);
  if (!mark?.conflict) return;
  const sides = sidesOf(editor, mark, mark.conflict);
  const edit = (changes: ChangeSpec) => view.dispatch({ changes, userEvent: "input.conflict" });
  const { to, mine, theirs } = sides;
  if (session.held?.id === id) {
    session.choose(choice === "theirs" ? "theirs" : "mine");
    if (choice === "both") edit({ from: to, insert: both(view.state, sides, mine, theirs).slice(mine.length) });
  } else edit(editFor(view.state, sides, choice));
}

/** A stored conflict is dropped only once the file holds the choice. */
export async function settleConflicts(editor: PageEditor, ids: string[], choice: Choice): Promise<void> {
  for (const id of ids) settle(editor, id, choice);
  editor.view.focus();
  await saveAll(editor.session);
  await Promise.all(ids.map((id) => transport.request("conflict.drop", { id })));
}
