import { z } from "zod";
import type { Lines } from "../board/code.ts";
import type { DocumentPath, Root, Version } from "../document.ts";
import type { DocumentKind } from "../kinds.ts";
import type { PageShape } from "../pdf.ts";
import type { PictureHeader } from "../picture.ts";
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
  /** The same for folders. */
  "tree.folders": takes({ query: text, limit: count.optional() }).gives<DocumentPath[]>(),
  /** The tab has the focus again: look for changes that the system did not report. They come as events. */
  "tree.recheck": takes(),
  "file.create": takes({ path, kind: z.enum(["page", "board", "text", "folder"]), callId }).gives<{
    path: DocumentPath;
  }>(),
  /** Also mends the links and cards that point to it, as one undoable group, but for those that are `unmended`. */
  "file.move": takes({ from: path, to: path, callId }).gives<{
    path: DocumentPath;
    relinked: number;
    unmended?: DocumentPath[];
  }>(),
  "file.trash": takes({ path, callId }).gives<TrashEntry>(),
  "trash.list": takes().gives<TrashEntry[]>(),
  /** Under another name if its own is taken. */
  "trash.restore": takes({ id: path, callId }).gives<{ path: DocumentPath }>(),
  "trash.empty": takes(),
};

export interface FileEvents {
  "tree.changed": { folders: DocumentPath[] };
  "trash.changed": object;
}

/** What a card's `file`, an image's source or a wikilink leads to. */
export type Reference =
  /** `url` is signed for this one file, and changes when the file does, and each day. */
  | { state: "ready"; path: DocumentPath; url: string; mime: string; size: number }
  /** `path` is where it would be. */
  | { state: "missing"; path: string }
  /** Outside the roots, and the person has not said yes (A3). */
  | { state: "needs-grant"; path: string }
  | { state: "refused"; message: string };

/** How a target is written: as a card's path, a Markdown URL, a wikilink, or an address in HTML or CSS. */
export type Spelling = z.infer<typeof spelling>;
const spelling = z.enum(["card", "url", "wikilink", "web"]);

/** What a code card shows today. */
export interface CardCode {
  path: DocumentPath;
  /** Of the file, if it is there. */
  version?: Version;
  /** Absent for a whole file, and for lines that are gone. */
  lines?: Lines;
  /** With `loss`, the words that stood there. */
  text: string;
  /** How many lines are left off. */
  more: number;
  loss?: string;
}

/** What we follow of an Obsidian vault's settings, under Obsidian's own names. */
export interface VaultSettings {
  /** Off, a single line break in a paragraph shows as one. */
  strictLineBreaks: boolean;
  /** From the vault's folder, or from the document's if it starts with `./`. */
  attachmentFolderPath?: string;
}

export const MEDIA_REQUESTS = {
  /** Null when the document is in no vault. `media.changed` tells when to ask again. */
  "vault.settings": takes({ path }).gives<VaultSettings | null>(),
  /** Null when the file cannot be shown as text. `media.changed` tells when to ask again. */
  "card.code": takes({
    board: path,
    id: text.optional(),
    file: text,
    subpath: text.optional(),
  }).gives<CardCode | null>(),
  "picture.measure": takes({ path }).gives<PictureHeader & { version: Version }>(),
  "pdf.measure": takes({ path, page: z.int().min(1) }).gives<PageShape>(),
  "media.resolve": takes({ from: path, targets: z.array(text), as: spelling }).gives<Reference[]>(),
  /** How a wikilink in `from` names each file, or null if none can. */
  "wikilink.names": takes({ from: path, paths: z.array(path) }).gives<(string | null)[]>(),
  "media.grant": takes({ path }),
  /** Hosts that remote media may load from (A5). */
  "hosts.list": takes().gives<string[]>(),
  "hosts.set": takes({ host: text, accepted: flag }),
  /** The script files that an HTML file may have. Null while it may run no script at all (A5). */
  "scripts.get": takes({ path }).gives<DocumentPath[] | null>(),
  "scripts.set": takes({ path, files: z.array(path).nullable() }),
};

export interface MediaEvents {
  /** Files that were resolved before have changed, appeared or gone: resolve them again. */
  "media.changed": { paths: string[] };
  "hosts.changed": { hosts: string[] };
  "scripts.changed": object;
}

/** Something about the project that the person must be told, such as damaged state or too few watches. */
export interface Notice {
  id: string;
  message: string;
}

export interface ProjectInfo {
  id: string;
  /** The project first. */
  roots: Root[];
  notices: Notice[];
}

export const PROJECT_REQUESTS = {
  "project.info": takes().gives<ProjectInfo & { version: string; command: string; drawer: boolean }>(),
  "roots.allow": takes({ folder: path, writable: flag }).gives<Root>(),
  "roots.remove": takes({ folder: path }),
  "notice.dismiss": takes({ id: text }),
};

export interface ProjectEvents {
  "project.changed": ProjectInfo;
}
