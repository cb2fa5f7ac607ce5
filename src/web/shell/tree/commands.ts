import { Columns2, Copy, FolderInput, FolderPlus, Pencil, Settings, Trash2 } from "lucide-react";
import { type DocumentPath, folderOf } from "../../../model/document.ts";
import { rootOf, useProject } from "../../connection/project.ts";
import { LOOKS, wholeDocument } from "../../kinds.ts";
import { openDialog, showLeft } from "../../layout/sides.ts";
import { useActivePath } from "../../layout/store.ts";
import { openDocument } from "../../navigation.ts";
import { pointerMenuItems } from "../../pointing/actions.ts";
import { useCommands } from "../../ui/commands.ts";
import type { MenuEntry } from "../../ui/Menu.tsx";
import { copyText, showFailure } from "../../ui/toast.ts";
import { trashEntry } from "./files.ts";
import type { Row } from "./rows.ts";
import { startCreating, startRenaming, useTree } from "./store.ts";

export const isWritable = (path: DocumentPath): boolean => rootOf(path, useProject.getState().roots)?.writable ?? false;

/** Whether a row can be renamed, moved and deleted. */
export const isMovable = (row: Row): boolean => !row.root && isWritable(row.path);

/** The folder that a new or dropped entry goes to when it is aimed at `row`, or at no row. */
export const folderAt = (row: Row | undefined): DocumentPath => (row?.isFolder ? row.path : folderOf(row?.path ?? ""));

const copyPath = (path: DocumentPath) => copyText(path, "Path copied");

function startMoving(path: DocumentPath): void {
  showLeft("files");
  useTree.setState({ moving: path });
}

export const NEW_PAGE_SHORTCUT = "Mod+Alt+N";

export const creationItems = (folder?: DocumentPath): MenuEntry[] => [
  { label: "New page", icon: LOOKS.page.icon, shortcut: NEW_PAGE_SHORTCUT, run: () => startCreating("page", folder) },
  { label: "New board", icon: LOOKS.board.icon, run: () => startCreating("board", folder) },
  { label: "New folder", icon: FolderPlus, run: () => startCreating("folder", folder) },
];

export function rowMenu(row: Row | undefined): MenuEntry[] {
  if (!row) return creationItems("");
  const { path, isFolder } = row;
  const pointers = isFolder ? [] : wholeDocument(path);
  const opening: MenuEntry[] = [
    {
      label: "Open in the other pane",
      icon: Columns2,
      shortcut: "Mod+Enter",
      run: () => openDocument(path, { beside: true }),
    },
    ...(pointers.length > 0 ? pointerMenuItems(() => pointers) : []),
  ];
  const changing: MenuEntry[] = [
    "separator",
    { label: "Rename", icon: Pencil, shortcut: "F2", run: () => startRenaming(path) },
    { label: "Move to…", icon: FolderInput, run: () => startMoving(path) },
    {
      label: "Move to the trash",
      icon: Trash2,
      shortcut: "Delete",
      danger: true,
      run: () => trashEntry(path).catch(showFailure),
    },
  ];
  return [
    ...(isFolder ? [] : opening),
    { label: "Copy path", icon: Copy, run: () => copyPath(path) },
    row.root && { label: "Allowed folders…", icon: Settings, run: () => openDialog("settings") },
    ...(isWritable(path) ? (["separator", ...creationItems(folderAt(row))] as const) : []),
    ...(isMovable(row) ? changing : []),
  ];
}

/** The palette's entries for the document in the active pane. */
export function useFileCommands(): void {
  const path = useActivePath() ?? "";
  useCommands([{ id: "file.copyPath", title: "Copy this document's path", run: () => copyPath(path) }], path !== "");
  useCommands(
    [
      { id: "file.rename", title: "Rename this document", run: () => startRenaming(path) },
      { id: "file.move", title: "Move this document to a folder", run: () => startMoving(path) },
      { id: "file.trash", title: "Move this document to the trash", run: () => trashEntry(path) },
    ],
    path !== "" && isWritable(path),
  );
}
