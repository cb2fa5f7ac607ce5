/**
 * How every layer names a file: relative to the project with `/` separators, or absolute (also with `/`) when it is in
 * another allowed root. The path gate gives each file one spelling, so these compare with `===`.
 */
export type DocumentPath = string;

/** A short hash of a file's bytes. */
export type Version = string;

export interface Root {
  /** The name that links use. */
  name: string;
  /** The real, absolute folder, with `/` separators. */
  folder: string;
  writable: boolean;
  isProject: boolean;
}

export const isAbsolutePath = (path: string): boolean => /^(\/|[A-Za-z]:\/)/.test(path);

/** A path as people paste it, perhaps in quotes or with the backslashes of Windows, as we spell it. */
export function typedPath(typed: string): string {
  const path = typed.trim().replace(/^"(.*)"$/s, "$1");
  // Elsewhere a backslash may be part of a name.
  return path.startsWith("/") ? path : path.replaceAll("\\", "/");
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const joinPath = (folder: DocumentPath, name: string): DocumentPath => (folder ? `${folder}/${name}` : name);

/** Stands for the Changes view wherever a tab or an address names a document. No real path starts so. */
export const CHANGES = "//Changes";

export const DEFAULT_BOARD = "board.canvas";

export const isAtOrUnder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

/** A path and the folders above it. */
export const placesOf = (path: DocumentPath): DocumentPath[] =>
  path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));

/** Where a path is once the file or folder `from` has become `to`. */
export const afterMove = (path: DocumentPath, from: DocumentPath, to: DocumentPath): DocumentPath =>
  isAtOrUnder(path, from) ? to + path.slice(from.length) : path;

/** From the nearest outward. */
export function* foldersAround(path: DocumentPath): Generator<DocumentPath> {
  for (let folder = folderOf(path); folder && folder !== path; folder = folderOf(folder)) {
    yield folder;
    path = folder;
  }
}
