import { Columns2, Copy, FolderInput, FolderPlus, Pencil, Settings, Trash2 } from "lucide-react";
import { CHANGES, type DocumentPath, fileName, folderOf, isAtOrUnder, joinPath } from "../../../model/document.ts";
import { Refusal } from "../../../model/errors.ts";
import { documentName, withEnding } from "../../../model/kinds.ts";
import { firstOf } from "../../../model/receipt.ts";
import type { TrashEntry } from "../../../model/wire/files.ts";
import { rootOf, useProject } from "../../connection/project.ts";
import { requestOnce } from "../../connection/transport.ts";
import { LOOKS, wholeDocument } from "../../kinds.ts";
import { focusDocument } from "../../layout/caret.ts";
import { closeTabs } from "../../layout/layout.ts";
import { openDialog, showLeft } from "../../layout/sides.ts";
import { useActivePath, useLayout } from "../../layout/store.ts";
import { openDocument } from "../../navigation.ts";
import { pointerMenuItems } from "../../pointing/actions.ts";
import { useCommands } from "../../ui/commands.ts";
import type { MenuEntry } from "../../ui/Menu.tsx";
import { copyText, showFailure, toast } from "../../ui/toast.ts";
import { count } from "../../ui/wording.ts";
import { type NewKind, type Row, revealInTree, setFolderOpen, startCreating, startRenaming, useTree } from "./store.ts";

/** A slash in a name would make a folder that nobody asked for. */
function pathIn(folder: DocumentPath, name: string): DocumentPath {
  const [slash] = /[/\\]/.exec(name) ?? [];
  if (slash) throw new Refusal("INVALID", `A name cannot hold “${slash}”.`, "Use “-”, or Move to… for another folder.");
  return joinPath(folder, name);
}

export async function createEntry(kind: NewKind, folder: DocumentPath, name: string): Promise<void> {
  const wanted = pathIn(folder, kind === "folder" ? name : withEnding(name, kind));
  const { path } = await requestOnce("file.create", { path: wanted, kind });
  revealInTree(path);
  if (kind !== "folder") openDocument(path);
}

async function move(from: DocumentPath, to: string): Promise<void> {
  if (to === from) return;
  const { path, relinked, unmended } = await requestOnce("file.move", { from, to });
  revealInTree(path);
  if (relinked > 0) toast(`Mended the links to it in ${count(relinked, "document")}`);
  if (unmended) toast(`The links in ${firstOf(unmended)} could not be mended`, { isFailure: true });
}

/** The tree shows a document without its ending, so a new name keeps the old ending unless it brings its own. */
export function renameEntry(path: DocumentPath, isFolder: boolean, name: string): Promise<void> {
  const ending = isFolder || documentName(name) !== name ? "" : fileName(path).slice(documentName(path).length);
  return move(path, pathIn(folderOf(path), name + ending));
}

export const moveEntry = (path: DocumentPath, folder: DocumentPath): Promise<void> =>
  move(path, joinPath(folder, fileName(path)));

export async function restoreEntry({ id, path: old }: TrashEntry): Promise<void> {
  const { path } = await requestOnce("trash.restore", { id });
  revealInTree(path);
  toast(path === old ? `Restored ${path}` : `Restored as ${path}, since ${fileName(old)} is taken`);
}

async function trashEntry(path: DocumentPath): Promise<void> {
  const entry = await requestOnce("file.trash", { path });
  useLayout.setState((layout) => closeTabs(layout, (tab) => isAtOrUnder(tab, path)));
  toast(`Moved ${fileName(path)} to the trash`, {
    action: { label: "Restore", run: () => restoreEntry(entry).catch(showFailure) },
  });
}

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
  const active = useActivePath();
  const path = active === undefined || active === CHANGES ? "" : active;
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

const PAGE_ROWS = 20;
const TYPING_PAUSE_MS = 700;
const typed = { text: "", at: 0 };

export function openRow({ path, isFolder }: Row, beside: boolean): void {
  useTree.setState({ cursor: path });
  if (isFolder) setFolderOpen(path, !useTree.getState().open.has(path));
  else openDocument(path, { beside });
}

/** The next row whose name starts with the letters just typed. */
function findTyped(rows: Row[], at: number, { key, timeStamp }: KeyboardEvent): number {
  typed.text = (timeStamp - typed.at < TYPING_PAUSE_MS ? typed.text : "") + key.toLowerCase();
  typed.at = timeStamp;
  const matches = (row: Row) => row.label.toLowerCase().startsWith(typed.text);
  const start = typed.text.length > 1 ? at : at + 1;
  const below = rows.findIndex((row, place) => place >= start && matches(row));
  return below >= 0 ? below : rows.findIndex(matches);
}

/** The keys of the ARIA tree pattern, with F2 and Delete. `at` is the cursor's row, or -1. */
export function handleTreeKey(event: KeyboardEvent, rows: Row[], at: number): void {
  const row = rows[at];
  const isOpen = !!row && useTree.getState().open.has(row.path);
  const withMod = event.ctrlKey || event.metaKey;
  const moveTo = (place: number) => {
    const target = rows[Math.max(0, Math.min(rows.length - 1, place))];
    if (target) useTree.setState({ cursor: target.path });
  };
  const moveToFound = (place: number) => place >= 0 && moveTo(place);
  const trash = () => {
    if (!row || !isMovable(row)) return;
    const next = rows.find((other, place) => place > at && other.depth <= row.depth) ?? rows[at - 1];
    trashEntry(row.path).then(() => useTree.setState({ cursor: next?.path }), showFailure);
  };
  const keys: Record<string, () => unknown> = {
    ArrowDown: () => moveTo(at + 1),
    ArrowUp: () => moveTo(at - 1),
    PageDown: () => moveTo(at + PAGE_ROWS),
    PageUp: () => moveTo(at - PAGE_ROWS),
    Home: () => moveTo(0),
    End: () => moveTo(rows.length - 1),
    ArrowRight: () => row?.isFolder && (isOpen ? moveTo(at + 1) : setFolderOpen(row.path, true)),
    ArrowLeft() {
      if (row && isOpen) setFolderOpen(row.path, false);
      else if (row) moveToFound(rows.findIndex(({ path }) => path === folderOf(row.path)));
    },
    Enter() {
      if (row) openRow(row, withMod);
      if (row && !row.isFolder) focusDocument();
    },
    F2: () => row && isMovable(row) && startRenaming(row.path),
    Delete: trash,
    ...(withMod && { Backspace: trash }),
  };
  const isLetter = event.key.length === 1 && !withMod;
  const action = keys[event.key] ?? (isLetter && (() => moveToFound(findTyped(rows, at, event))));
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
}
