import { type DocumentPath, fileName, folderOf, isAtOrUnder, joinPath } from "../../../model/document.ts";
import { documentName, kindOfPath } from "../../../model/kinds.ts";
import type { TrashEntry } from "../../../model/wire/files.ts";
import { transport } from "../../transport.ts";
import { showFailure, toast } from "../../ui/toast.ts";
import { count } from "../../ui/wording.ts";
import { openDocument } from "../navigation.ts";
import { closeTabs } from "../panes/layout.ts";
import { focusDocument, useLayout } from "../panes/store.ts";
import { type NewKind, revealInTree } from "./store.ts";

const ENDINGS = { page: ".md", board: ".canvas" };

export async function createEntry(kind: NewKind, folder: DocumentPath, name: string): Promise<void> {
  const ending = kind === "folder" || kindOfPath(name) === kind ? "" : ENDINGS[kind];
  const wanted = joinPath(folder, name + ending);
  const { path } = await transport.request("file.create", { path: wanted, kind, callId: crypto.randomUUID() });
  revealInTree(path);
  if (kind === "folder") return;
  openDocument(path);
  focusDocument();
}

async function move(from: DocumentPath, to: string): Promise<void> {
  if (to === from) return;
  const { path, mended } = await transport.request("file.move", { from, to, callId: crypto.randomUUID() });
  revealInTree(path);
  if (mended > 0) toast(`Mended the links to it in ${count(mended, "document")}`);
}

/** The tree shows a document without its ending, so a new name keeps the old ending unless it brings its own. */
export function renameEntry(path: DocumentPath, isFolder: boolean, name: string): Promise<void> {
  const ending = isFolder || documentName(name) !== name ? "" : fileName(path).slice(documentName(path).length);
  return move(path, joinPath(folderOf(path), name + ending));
}

export const moveEntry = (path: DocumentPath, folder: DocumentPath): Promise<void> =>
  move(path, joinPath(folder, fileName(path)));

export async function restoreEntry({ id }: TrashEntry): Promise<void> {
  const { path } = await transport.request("trash.restore", { id, callId: crypto.randomUUID() });
  revealInTree(path);
  toast(`Restored ${path}`);
}

export async function trashEntry(path: DocumentPath): Promise<void> {
  const entry = await transport.request("file.trash", { path, callId: crypto.randomUUID() });
  useLayout.setState((layout) => closeTabs(layout, (tab) => isAtOrUnder(tab, path)));
  toast(`Moved ${fileName(path)} to the trash`, {
    action: { label: "Restore", run: () => restoreEntry(entry).catch(showFailure) },
  });
}
