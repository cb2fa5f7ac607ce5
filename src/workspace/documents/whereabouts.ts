import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type DocumentPath, fileName, folderOf, joinPath, type Root } from "../../model/document.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Access } from "../access/access.ts";
import { stampOf, tickOf } from "../disk/disk.ts";
import { isSameFile } from "../disk/identity.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import type { Head } from "../log/heads.ts";
import type { Work } from "../slices.ts";

interface Folder {
  real: string;
  stamp: string | null;
  folders: DocumentPath[];
  /** The names of its files by inode number. Hard links share one. */
  files: Map<string | null, string[]>;
  /** The names of those that are not in `files`, between slashes. One string takes a fraction of a set's memory. */
  unread: string;
  count: number;
}

const MOST_FILES = LIMITS.documents * 5;

export interface Places {
  /** Every listed path that holds the very file of this head. */
  of(head: Head): DocumentPath[];
}

const isOlder = ({ ctimeMs, ctimeNs }: BigIntStats, time: number) => Number(ctimeMs) + tickOf(ctimeNs) < time;

/** Whether no folder above a path has gained or lost an entry since then. */
export function isStillSince(access: Access, path: DocumentPath, time: number): boolean {
  const folder = folderOf(path);
  if (folder === path || !access.rootOf(folder)) return true;
  const stats = reachableStats(access.realOf(folder));
  return (!stats || isOlder(stats, time)) && isStillSince(access, folder, time);
}

export function holdsFileOf(access: Access, head: Head, path: DocumentPath): boolean {
  const stats = reachableStats(access.realOf(path));
  return stats !== undefined && isSameFile(head, stats) && access.isListed(path, false);
}

/** History has taken in every move that was made in these roots before this time. */
export interface Heard {
  until: number;
  roots: Root[];
}

function addFile({ real, files }: Folder, name: string): void {
  const inode = ifReachable(() => `${lstatSync(join(real, name), { bigint: true }).ino}`);
  if (inode) files.set(inode, [...(files.get(inode) ?? []), name]);
}

/**
 * Finds a file that has left its path, without waiting for the watcher. It reads the listed folders once, and after that
 * only those that have changed. A folder that has not changed since history was last in step can hold such a file only
 * by having been moved with it, and so under its old name. Its other files are never looked at.
 */
export class Whereabouts implements Places {
  heard: Heard | undefined;
  readonly #access: Access;
  #folders = new Map<DocumentPath, Folder>();
  #readAt = 0;

  constructor(access: Access) {
    this.#access = access;
  }

  /** Until then, finding one file means a look at every file. */
  get isRead(): boolean {
    return this.#readAt > 0;
  }

  of(head: Head): DocumentPath[] {
    const holdsIt = (path: DocumentPath) => holdsFileOf(this.#access, head, path);
    const hasMovedOn = (path: DocumentPath) => !isStillSince(this.#access, path, this.#readAt) && !holdsIt(path);
    const isStale =
      !isStillSince(this.#access, head.path, this.#readAt) ||
      this.#mayHold(head).some(({ real, stamp }) => stamp !== stampOf(reachableStats(real))) ||
      this.#withInodeOf(head).some(hasMovedOn);
    if (isStale) Array.from(this.read());
    return this.#withInodeOf(head).filter(holdsIt);
  }

  /** One reading serves all the files that had left by then, as after a branch switch. */
  *prepare(left: DocumentPath): Work {
    if (!isStillSince(this.#access, left, this.#readAt)) yield* this.read();
  }

  *read(): Work {
    const access = this.#access;
    const folders = new Map<DocumentPath, Folder>();
    const startedAt = Date.now();
    const waiting = new Set(access.roots().map((root) => access.pathOf(root.folder)));
    let count = 0;
    for (const path of waiting) {
      const last = this.#folders.get(path);
      const real = last?.real ?? access.realOf(path);
      const stats = reachableStats(real);
      const folder = last?.stamp && last.stamp === stampOf(stats) ? last : this.#readFolder(path, real, stats);
      folders.set(path, folder);
      count += folder.count;
      if (count > MOST_FILES) break;
      for (const inner of folder.folders) if (access.isListed(inner, true)) waiting.add(inner);
      yield;
    }
    [this.#folders, this.#readAt] = [folders, startedAt];
  }

  /** The folders with a file of this head's name that has not been looked at. */
  #mayHold({ path }: Head): Folder[] {
    const name = `/${fileName(path)}/`;
    return [...this.#folders.values()].filter(({ unread }) => unread.includes(name));
  }

  #withInodeOf(head: Head): DocumentPath[] {
    const name = fileName(head.path);
    for (const folder of this.#mayHold(head)) {
      addFile(folder, name);
      folder.unread = folder.unread.replace(`/${name}/`, "/");
    }
    const paths: DocumentPath[] = [];
    for (const [folder, { files }] of this.#folders)
      for (const name of files.get(head.inode) ?? []) paths.push(joinPath(folder, name));
    return paths;
  }

  #readFolder(path: DocumentPath, real: string, stats: BigIntStats | undefined): Folder {
    const entries = ifReachable(() => readdirSync(real, { withFileTypes: true })) ?? [];
    const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => joinPath(path, name));
    const names = entries.filter((entry) => entry.isFile()).map(({ name }) => name);
    const folder: Folder = { real, stamp: stampOf(stats), folders, count: names.length, files: new Map(), unread: "" };
    if (stats && this.heard?.roots === this.#access.roots() && isOlder(stats, this.heard.until))
      folder.unread = ["", ...names, ""].join("/");
    else for (const name of names) addFile(folder, name);
    return folder;
  }
}
