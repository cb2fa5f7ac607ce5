import type { DocumentPath } from "../document.ts";
import type { DocumentKind } from "../kinds.ts";

export interface TreeEntry {
  path: DocumentPath;
  name: string;
  kind: DocumentKind | "folder";
}

export interface TrashEntry {
  id: string;
  path: DocumentPath;
  isFolder: boolean;
  deletedAt: number;
}

export interface FileRequests {
  /** One folder's entries, folders first. The project is `""`; another root is its `folder`. */
  "tree.list"(params: { folder: DocumentPath }): TreeEntry[];
  /** Files by a loose match of their path, best first: for quick open and completion. */
  "tree.find"(params: { query: string; limit?: number; documentsOnly?: boolean }): TreeEntry[];
  "file.create"(params: { path: string; kind: "page" | "board" | "folder"; callId: string }): { path: DocumentPath };
  /** Also mends the links and cards that point to it, as one undoable group. */
  "file.move"(params: { from: DocumentPath; to: string; callId: string }): { path: DocumentPath; mended: number };
  "file.trash"(params: { path: DocumentPath; callId: string }): TrashEntry;
  "trash.list"(params: object): TrashEntry[];
  "trash.restore"(params: { id: string; callId: string }): { path: DocumentPath };
  "trash.empty"(params: object): void;
}

export interface FileEvents {
  "tree.changed": { folders: DocumentPath[] };
  "trash.changed": object;
}
