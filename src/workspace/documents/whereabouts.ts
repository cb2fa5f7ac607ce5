import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type DocumentPath, folderOf, joinPath } from "../../model/document.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Access } from "../access/access.ts";
import { stampOf, tickOf } from "../disk/disk.ts";
import { isSameFile } from "../disk/identity.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import type { Head } from "../log/heads.ts";

interface Folder {
  stamp: string | null;
  folders: DocumentPath[];
  /** The names of its files by inode number. Hard links share one. */
  files: Map<string | null, string[]>;
}

const MOST_FILES = LIMITS.documents * 5;

/**
 * Finds a file that has left its path, without waiting for the watcher. It reads the listed folders on first use, and
 * after that only those that have changed.
 */
export class Whereabouts {
  readonly #access: Access;
  #folders = new Map<DocumentPath, Folder>();
  #readAt = 0;

  constructor(access: Access) {
    this.#access = access;
  }

  /** Every listed path that holds the very file of this head. */
  of(head: Head): DocumentPath[] {
    // One reading serves all the files that had left by then, as after a branch switch.
    if (!this.#wasReadSinceChangeAbove(head.path)) this.#read();
    const holdsIt = (path: DocumentPath) => {
      const stats = reachableStats(this.#access.realOf(path));
      return stats !== undefined && isSameFile(head, stats);
    };
    const hasMovedOn = (path: DocumentPath) => !this.#wasReadSinceChangeAbove(path) && !holdsIt(path);
    if (this.#withInodeOf(head).some(hasMovedOn)) this.#read();
    return this.#withInodeOf(head).filter((path) => holdsIt(path) && this.#access.isListed(path, false));
  }

  #withInodeOf({ inode }: Head): DocumentPath[] {
    const paths: DocumentPath[] = [];
    for (const [folder, { files }] of this.#folders)
      for (const name of files.get(inode) ?? []) paths.push(joinPath(folder, name));
    return paths;
  }

  #wasReadSinceChangeAbove(path: DocumentPath): boolean {
    const folder = folderOf(path);
    if (folder === path || !this.#access.rootOf(folder)) return true;
    const stats = reachableStats(this.#access.realOf(folder));
    const isOlder = !stats || Number(stats.ctimeMs) + tickOf(stats.ctimeNs) < this.#readAt;
    return isOlder && this.#wasReadSinceChangeAbove(folder);
  }

  #read(): void {
    const access = this.#access;
    const known = this.#folders;
    this.#folders = new Map();
    this.#readAt = Date.now();
    const waiting = new Set(access.roots().map((root) => access.pathOf(root.folder)));
    let count = 0;
    for (const path of waiting) {
      const stats = reachableStats(access.realOf(path));
      const last = known.get(path);
      const folder = last?.stamp && last.stamp === stampOf(stats) ? last : this.#readFolder(path, stats);
      this.#folders.set(path, folder);
      count += folder.files.size;
      if (count > MOST_FILES) return;
      for (const inner of folder.folders) if (access.isListed(inner, true)) waiting.add(inner);
    }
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
