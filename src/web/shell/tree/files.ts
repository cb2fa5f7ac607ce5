import { type DocumentPath, fileName, folderOf, isAtOrUnder, joinPath } from "../../../model/document.ts";
import { documentName, withEnding } from "../../../model/kinds.ts";
import type { TrashEntry } from "../../../model/wire/files.ts";
import { requestOnce } from "../../connection/transport.ts";
import { closeTabs } from "../../layout/layout.ts";
import { focusDocument, useLayout } from "../../layout/store.ts";
import { openDocument } from "../../navigation.ts";
import { showFailure, toast } from "../../ui/toast.ts";
import { count } from "../../ui/wording.ts";
import { type NewKind, revealInTree } from "./store.ts";

export async function createEntry(kind: NewKind, folder: DocumentPath, name: string): Promise<void> {
  const wanted = joinPath(folder, kind === "folder" ? name : withEnding(name, kind));
  const { path } = await requestOnce("file.create", { path: wanted, kind });
  revealInTree(path);
  if (kind === "folder") return;
  openDocument(path);
  focusDocument();
}

async function move(from: DocumentPath, to: string): Promise<void> {
  if (to === from) return;
  const { path, relinked } = await requestOnce("file.move", { from, to });
  revealInTree(path);
  if (relinked > 0) toast(`Mended the links to it in ${count(relinked, "document")}`);
}

/** The tree shows a document without its ending, so a new name keeps the old ending unless it brings its own. */
export function renameEntry(path: DocumentPath, isFolder: boolean, name: string): Promise<void> {
  const ending = isFolder || documentName(name) !== name ? "" : fileName(path).slice(documentName(path).length);
  return move(path, joinPath(folderOf(path), name + ending));
}

export const moveEntry = (path: DocumentPath, folder: DocumentPath): Promise<void> =>
  move(path, joinPath(folder, fileName(path)));

export async function restoreEntry({ id }: TrashEntry): Promise<void> {
  const { path } = await requestOnce("trash.restore", { id });
  revealInTree(path);
  toast(`Restored ${path}`);
}

export async function trashEntry(path: DocumentPath): Promise<void> {
  const entry = await requestOnce("file.trash", { path });
  useLayout.setState((layout) => closeTabs(layout, (tab) => isAtOrUnder(tab, path)));
  toast(`Moved ${fileName(path)} to the trash`, {
    action: { label: "Restore", run: () => restoreEntry(entry).catch(showFailure) },
  });
}
