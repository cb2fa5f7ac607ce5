import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type DocumentPath, folderOf, joinPath } from "../../model/document.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Access } from "../access/access.ts";
import { stampOf, tickOf } from "../disk/disk.ts";
import { isSameFile } from "../disk/identity.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import type { Head } from "../log/heads.ts";
import type { Work } from "../slices.ts";

interface Folder {
  stamp: string | null;
  folders: DocumentPath[];
  /** The names of its files by inode number. Hard links share one. */
  files: Map<string | null, string[]>;
}

const MOST_FILES = LIMITS.documents * 5;
/** A large project's folders take some megabytes, and are rarely needed. */
const FORGET_AFTER_MS = 60_000;

export interface Places {
  /** Every listed path that holds the very file of this head. */
  of(head: Head): DocumentPath[];
}

/** Whether no folder above a path has gained or lost an entry since then. */
export function isStillSince(access: Access, path: DocumentPath, time: number): boolean {
  const folder = folderOf(path);
  if (folder === path || !access.rootOf(folder)) return true;
  const stats = reachableStats(access.realOf(folder));
  const isOlder = !stats || Number(stats.ctimeMs) + tickOf(stats.ctimeNs) < time;
  return isOlder && isStillSince(access, folder, time);
}

export function holdsFileOf(access: Access, head: Head, path: DocumentPath): boolean {
  const stats = reachableStats(access.realOf(path));
  return stats !== undefined && isSameFile(head, stats) && access.isListed(path, false);
}

/**
 * Finds a file that has left its path, without waiting for the watcher. It reads the listed folders on first use, and
 * after that only those that have changed.
 */
export class Whereabouts implements Places {
  readonly #access: Access;
  #folders = new Map<DocumentPath, Folder>();
  #readAt = 0;
  #forgetting: NodeJS.Timeout | undefined;

  constructor(access: Access) {
    this.#access = access;
  }

  of(head: Head): DocumentPath[] {
    Array.from(this.prepare(head.path));
    const holdsIt = (path: DocumentPath) => holdsFileOf(this.#access, head, path);
    const hasMovedOn = (path: DocumentPath) => !isStillSince(this.#access, path, this.#readAt) && !holdsIt(path);
    if (this.#withInodeOf(head).some(hasMovedOn)) Array.from(this.#read());
    return this.#withInodeOf(head).filter(holdsIt);
  }

  /** One reading serves all the files that had left by then, as after a branch switch. */
  *prepare(left: DocumentPath): Work {
    if (!isStillSince(this.#access, left, this.#readAt)) yield* this.#read();
  }

  #withInodeOf({ inode }: Head): DocumentPath[] {
    const paths: DocumentPath[] = [];
    for (const [folder, { files }] of this.#folders)
      for (const name of files.get(inode) ?? []) paths.push(joinPath(folder, name));
    return paths;
  }

  *#read(): Work {
    const access = this.#access;
    const folders = new Map<DocumentPath, Folder>();
    const startedAt = Date.now();
    const waiting = new Set(access.roots().map((root) => access.pathOf(root.folder)));
    let count = 0;
    for (const path of waiting) {
      const stats = reachableStats(access.realOf(path));
      const last = this.#folders.get(path);
      const folder = last?.stamp && last.stamp === stampOf(stats) ? last : this.#readFolder(path, stats);
      folders.set(path, folder);
      count += folder.files.size;
      if (count > MOST_FILES) break;
      for (const inner of folder.folders) if (access.isListed(inner, true)) waiting.add(inner);
      yield;
    }
    [this.#folders, this.#readAt] = [folders, startedAt];
    clearTimeout(this.#forgetting);
    this.#forgetting = setTimeout(() => {
      [this.#folders, this.#readAt] = [new Map(), 0];
    }, FORGET_AFTER_MS).unref();
  }

  #readFolder(path: DocumentPath, stats: BigIntStats | undefined): Folder {
    const real = this.#access.realOf(path);
    const folder: Folder = { stamp: stampOf(stats), folders: [], files: new Map() };
    for (const entry of ifReachable(() => readdirSync(real, { withFileTypes: true })) ?? []) {
      if (entry.isDirectory()) folder.folders.push(joinPath(path, entry.name));
      const inode = entry.isFile() && ifReachable(() => `${lstatSync(join(real, entry.name), { bigint: true }).ino}`);
      if (inode) folder.files.set(inode, [...(folder.files.get(inode) ?? []), entry.name]);
    }
    return folder;
  }
}
