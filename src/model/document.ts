/**
 * How every layer names a file: relative to the project with `/` separators, or absolute (also with `/`) when it is in
 * another allowed root. The path gate gives each file one spelling, so these compare with `===`.
 */
export type DocumentPath = string;

/** A short hash of a file's bytes. */
export type Version = string;

/** `text` is any other file: shown read-only, and never written. */
export type DocumentKind = "page" | "board" | "drawing" | "text";

export interface Root {
  /** The name that links use. */
  name: string;
  /** The real, absolute folder, with `/` separators. */
  folder: string;
  writable: boolean;
  isProject: boolean;
}

export function kindOfPath(path: string): DocumentKind {
  if (/\.excalidraw(\.md)?$/i.test(path)) return "drawing";
  if (/\.(md|markdown)$/i.test(path)) return "page";
  return /\.canvas$/i.test(path) ? "board" : "text";
}

/** Obsidian also saves drawings under a plain `.md` name, so the final word needs the text. */
export function kindOf(path: string, text: string): DocumentKind {
  const kind = kindOfPath(path);
  if (kind !== "page") return kind;
  const frontMatter = /^\uFEFF?---\r?\n([\s\S]*?)\n---/.exec(text.slice(0, 8192))?.[1];
  return frontMatter !== undefined && /^excalidraw-plugin:/m.test(frontMatter) ? "drawing" : "page";
}

export const isAbsolutePath = (path: string): boolean => /^(\/|[A-Za-z]:\/)/.test(path);

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const joinPath = (folder: DocumentPath, name: string): DocumentPath => (folder ? `${folder}/${name}` : name);

/** The file's name without a document's ending. */
export const documentName = (path: string): string =>
  fileName(path).replace(/\.(excalidraw\.md|md|markdown|canvas|excalidraw)$/i, "");

export const DEFAULT_BOARD = "board.canvas";

/** Pages and boards are what onlythis writes, and what its history covers. */
export const isEditable = (kind: DocumentKind): boolean => kind === "page" || kind === "board";

export const isAtOrUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

/** Where a path is once the file or folder `from` has become `to`. */
export const afterMove = (path: DocumentPath, from: DocumentPath, to: DocumentPath): DocumentPath =>
  isAtOrUnder(path, from) ? to + path.slice(from.length) : path;
