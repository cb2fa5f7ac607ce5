import { newId } from "../../../model/board/card.ts";
import { linesOfPassage, printLines } from "../../../model/board/code.ts";
import { kindOfPath } from "../../../model/kinds.ts";
import { lineEnd, lineStart } from "../../../model/text.ts";
import { requestOnce, transport, whenServed } from "../../connection/transport.ts";
import { useLayout } from "../../layout/store.ts";
import { openPointer } from "../../navigation.ts";
import { openInEditor } from "../../open-in-editor.ts";
import { toast } from "../../ui/toast.ts";
import type { PageEditor } from "../page-editor.ts";
import { selectionPointers } from "../pointers.ts";

export function openAtCaret({ view: { state }, session }: PageEditor): void {
  openInEditor(session.state.path, state.doc.lineAt(state.selection.main.head).number);
}

/** The board on show in another pane, else one in a tab, else the project's. */
async function nearestBoard(): Promise<string> {
  const { panes } = useLayout.getState();
  const paths = [...panes.map(({ current }) => current), ...panes.flatMap(({ tabs }) => tabs)];
  return paths.find((path) => kindOfPath(path) === "board") ?? (await transport.request("board.default", {})).path;
}

/** Makes a card of the selected lines. */
export async function addToBoard(editor: PageEditor): Promise<void> {
  const [passage] = await selectionPointers(editor);
  if (passage?.kind !== "passage") return void toast("Select some lines first.");
  const lines = linesOfPassage(passage);
  const plain = editor.session.text();
  const { from, to } = editor.view.state.selection.main;
  const { sizeForCode } = await whenServed(() => import("../../../model/board/code-card.ts"));
  const size = sizeForCode(lines, plain.slice(lineStart(plain, from), lineEnd(plain, to)));
  const [path, id] = [await nearestBoard(), newId()];
  await requestOnce("board.edit", {
    path,
    ops: [{ op: "add", id, file: passage.path, subpath: printLines(lines), ...size }],
  });
  const show = () => openPointer({ kind: "cards", path, ids: [id] }, { beside: true });
  toast(`Added to ${path}`, { action: { label: "Show", run: show } });
}
