import { type Dirent, lstatSync, opendirSync, realpathSync, type Stats, statSync } from "node:fs";
import { type DocumentPath, joinPath } from "../../model/document.ts";
import type { Access } from "../access/access.ts";
import { ifReachable, isInOtherCase } from "../disk/paths.ts";
import type { EntryType } from "./listing.ts";

/** A folder's entries as a stream, so that a huge folder can be read a little at a time. */
export function* direntsOf(real: string): Generator<Dirent> {
  const folder = ifReachable(() => opendirSync(real, { bufferSize: 256 }));
  if (!folder) return;
  try {
    const next = () => ifReachable(() => folder.readSync());
    for (let dirent = next(); dirent; dirent = next()) yield dirent;
  } finally {
    folder.closeSync();
  }
}

function linksToListedFile(access: Access, path: DocumentPath): boolean {
  const real = realpathSync.native(access.realOf(path));
  const target = access.locate(real, { agent: false }).path;
  return statSync(real).isFile() && access.isListed(target, false);
}

/** What a path is in the tree, or undefined if it has no place there. Symlinks to folders are never followed. */
export function typeOnDisk(access: Access, path: DocumentPath, known?: Dirent): EntryType | undefined {
  const found: Dirent | Stats | undefined = known ?? ifReachable(() => lstatSync(access.realOf(path)));
  if (!found || !access.isListed(path, found.isDirectory())) return undefined;
  if (!known && isInOtherCase(access.realOf(path))) return undefined;
  if (found.isDirectory()) return "folder";
  if (found.isFile()) return "file";
  return found.isSymbolicLink() && ifReachable(() => linksToListedFile(access, path)) ? "link" : undefined;
}

export function* entriesOnDisk(access: Access, folder: DocumentPath): Generator<[string, EntryType | undefined]> {
  for (const dirent of direntsOf(access.realOf(folder))) {
    yield [dirent.name, typeOnDisk(access, joinPath(folder, dirent.name), dirent)];
  }
}
