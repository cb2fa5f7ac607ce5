import { create } from "zustand";
import { afterMove, CHANGES, type DocumentPath, folderOf, type Root } from "../../../model/document.ts";
import { type Failure, toFailure } from "../../../model/errors.ts";
import { documentName } from "../../../model/kinds.ts";
import type { TreeEntry } from "../../../model/wire/files.ts";
import { foldersAbove, rootOf, useProject } from "../../connection/project.ts";
import { coalesce, tell, transport, whenOnline } from "../../connection/transport.ts";
import { showLeft } from "../../layout/sides.ts";
import { activePath, useLayout } from "../../layout/store.ts";

/** One line of the tree as it is shown. */
export interface Row {
  path: DocumentPath;
  label: string;
  isFolder: boolean;
  depth: number;
  /** Its place among its siblings, from 1, and their number: a screen reader sees only the rows in view. */
  place: number;
  siblings: number;
  /** Set on the row that stands for another allowed root. */
  root?: Root;
}

type Listings = ReadonlyMap<DocumentPath, TreeEntry[]>;

/** The project's entries, then each other root as a folder, with open folders' entries beneath them. */
export function visibleRows(listings: Listings, open: ReadonlySet<DocumentPath>, roots: Root[]): Row[] {
  const rows: Row[] = [];
  const addEntries = (folder: DocumentPath, depth: number) => {
    const entries = listings.get(folder) ?? [];
    entries.forEach(({ path, name, kind }, at) => {
      const isFolder = kind === "folder";
      const label = isFolder ? name : documentName(name) || name;
      rows.push({ path, label, isFolder, depth, place: at + 1, siblings: entries.length });
      if (isFolder && open.has(path)) addEntries(path, depth + 1);
    });
  };
  addEntries("", 0);
  const others = roots.filter((root) => !root.isProject);
  others.forEach((root, at) => {
    const { folder: path, name: label } = root;
    rows.push({ path, label, isFolder: true, depth: 0, place: at + 1, siblings: others.length, root });
    if (open.has(path)) addEntries(path, 1);
  });
  return rows;
}

export type NewKind = "page" | "board" | "folder";

/** A name that the person is typing in the tree. */
export type Naming = { create: NewKind; folder: DocumentPath } | { rename: DocumentPath };

interface Tree {
  listings: Listings;
  open: ReadonlySet<DocumentPath>;
  /** The row that the keyboard is on. */
  cursor?: DocumentPath;
  naming?: Naming;
  /** The entry that the "Move to" dialog is asking about. */
  moving?: DocumentPath;
  /** Why the project's folder cannot be listed. */
  failure?: Failure;
}

export const useTree = create<Tree>(() => ({ listings: new Map(), open: new Set() }));

const stale = new Set<DocumentPath>();

async function list(folder: DocumentPath): Promise<void> {
  let failure: Failure | undefined;
  const entries = await transport.request("tree.list", { folder }).catch((error) => {
    failure = toFailure(error);
    return [];
  });
  useTree.setState(({ listings }) => ({
    listings: new Map(listings).set(folder, entries),
    ...(folder === "" && { failure }),
  }));
}

const listStale = coalesce(() => {
  const folders = [...stale];
  stale.clear();
  return Promise.all(folders.map(list));
});

/** A closed folder is skipped, since it is listed again when it opens. */
function refresh(folders: Iterable<DocumentPath>): void {
  const { open } = useTree.getState();
  for (const folder of folders) if (folder === "" || open.has(folder)) stale.add(folder);
  if (stale.size > 0) listStale();
}

function openFolders(folders: DocumentPath[]): void {
  const { open } = useTree.getState();
  const closed = folders.filter((folder) => folder !== "" && !open.has(folder));
  if (closed.length === 0) return;
  useTree.setState({ open: new Set([...open, ...closed]) });
  for (const folder of closed) void list(folder);
}

export function setFolderOpen(folder: DocumentPath, isOpen: boolean): void {
  if (isOpen) openFolders([folder]);
  else useTree.setState(({ open }) => ({ open: new Set([...open].filter((each) => each !== folder)) }));
}

export function revealInTree(path: DocumentPath): void {
  openFolders(foldersAbove(path, useProject.getState().roots));
  useTree.setState({ cursor: path });
}

/** Beside or inside the row that the cursor is on, if that can be written. */
function folderAtCursor(): DocumentPath {
  const { cursor = "", listings } = useTree.getState();
  const root = rootOf(cursor, useProject.getState().roots);
  if (!root?.writable) return "";
  if (cursor === root.folder) return cursor;
  const entry = listings.get(folderOf(cursor))?.find(({ path }) => path === cursor);
  if (!entry) return "";
  return entry.kind === "folder" ? cursor : folderOf(cursor);
}

export function startCreating(kind: NewKind, folder = folderAtCursor()): void {
  showLeft("files");
  openFolders([folder, ...foldersAbove(folder, useProject.getState().roots)]);
  useTree.setState({ naming: { create: kind, folder } });
}

export function startRenaming(path: DocumentPath): void {
  showLeft("files");
  revealInTree(path);
  useTree.setState({ naming: { rename: path } });
}

/** Keeps the open folders listed and remembered, and the cursor on the active document. */
export function followTree(): void {
  const storageKey = `onlythis.folders.${useProject.getState().id}`;
  useTree.setState({ open: new Set(localStorage.getItem(storageKey)?.split("\0").filter(Boolean)) });
  useTree.subscribe(
    ({ open }, before) => open === before.open || localStorage.setItem(storageKey, [...open].join("\0")),
  );

  const refreshAll = () => refresh(["", ...useTree.getState().open]);
  whenOnline(refreshAll);
  const recheck = () => transport.status() === "online" && void tell("tree.recheck", {});
  whenOnline(recheck);
  window.addEventListener("focus", recheck);
  transport.on("project.changed", refreshAll);
  transport.on("tree.changed", ({ folders }) => refresh(folders));
  transport.on("document.moved", ({ from, to }) => {
    const { open, cursor } = useTree.getState();
    useTree.setState({
      open: new Set([...open].map((folder) => afterMove(folder, from, to))),
      cursor: cursor && afterMove(cursor, from, to),
    });
    refreshAll();
  });

  let revealed: DocumentPath | undefined;
  const revealActive = () => {
    const path = activePath();
    if (path !== undefined && path !== CHANGES && path !== revealed) revealInTree(path);
    revealed = path;
  };
  revealActive();
  useLayout.subscribe(revealActive);
}
