import { z } from "zod";
import type { DocumentPath } from "../document.ts";
import type { DocumentKind } from "../kinds.ts";
import { callId, count, flag, path, takes, text } from "./request.ts";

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

export const FILE_REQUESTS = {
  /** One folder's entries, folders first. The project is `""`; another root is its `folder`. */
  "tree.list": takes({ folder: path }).gives<TreeEntry[]>(),
  /** Files by a loose match of their path, best first: for quick open and completion. */
  "tree.find": takes({ query: text, limit: count.optional(), documentsOnly: flag.optional() }).gives<TreeEntry[]>(),
  "file.create": takes({ path, kind: z.enum(["page", "board", "folder"]), callId }).gives<{ path: DocumentPath }>(),
  /** Also mends the links and cards that point to it, as one undoable group. */
  "file.move": takes({ from: path, to: path, callId }).gives<{ path: DocumentPath; mended: number }>(),
  "file.trash": takes({ path, callId }).gives<TrashEntry>(),
  "trash.list": takes().gives<TrashEntry[]>(),
  "trash.restore": takes({ id: path, callId }).gives<{ path: DocumentPath }>(),
  "trash.empty": takes(),
};

export interface FileEvents {
  "tree.changed": { folders: DocumentPath[] };
  "trash.changed": object;
}
