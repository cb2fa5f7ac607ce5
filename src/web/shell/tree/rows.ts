import type { DocumentPath, Root } from "../../../model/document.ts";
import { documentName } from "../../../model/kinds.ts";
import type { TreeEntry } from "../../../model/wire/files.ts";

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

export type Listings = ReadonlyMap<DocumentPath, TreeEntry[]>;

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
