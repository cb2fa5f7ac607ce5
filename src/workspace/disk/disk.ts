import { createHash, type Hash } from "node:crypto";
import fs, { type BigIntStats } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Version } from "../../model/document.ts";
import { finish } from "../../model/work.ts";
import {
  type Attributes,
  attributesOf,
  copyingAttributes,
  hasUnlistedAttributes,
  setAttributes,
} from "./attributes.ts";
import { errorCode, ifReachable, isAbsent, isInOtherCase } from "./paths.ts";

/** The calls that change files. A test passes its own, to fail the Nth. */
export type FileCalls = Pick<
  typeof fs,
  | "openSync"
  | "writevSync"
  | "fsyncSync"
  | "fchmodSync"
  | "renameSync"
  | "unlinkSync"
  | "mkdirSync"
  | "cpSync"
  | "linkSync"
>;

/** Of a content's SHA-256 in hex, or the start of that. */
export const versionInKey = (key: string): Version => key.slice(0, 12);

export const versionFrom = (hash: Hash): Version => versionInKey(hash.digest("hex"));

export const versionOf = (content: string | Uint8Array): Version => versionFrom(createHash("sha256").update(content));

/** A file that does not exist is planned on as an empty one. */
export const NO_FILE = versionOf("");

export function statOf(real: string): BigIntStats | undefined {
  try {
    return fs.statSync(real, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** Nothing is at a path that differs from its file's in letter case. */
export function statAsSpelt(real: string): BigIntStats | undefined {
  const stats = statOf(real);
  return stats && !isInOtherCase(real) ? stats : undefined;
}

const pause = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

const REFILL_MS = 100;
/** The system empties a file before it sets the time, so one that seems long empty may only just be. */
const EMPTYING_MS = 30;

/** A program that saves in place empties the file first. One that has only just been emptied gets a moment to fill. */
export function statOnceRefilled(real: string): BigIntStats | undefined {
  let stats = statOf(real);
  const seenAt = Date.now();
  const mayFill = (emptiedAt: number) =>
    Math.abs(Date.now() - emptiedAt) < REFILL_MS || Date.now() - seenAt < EMPTYING_MS;
  while (stats?.size === 0n && mayFill(Number(stats.mtimeMs))) {
    pause(2);
    stats = statOf(real);
  }
  return stats;
}

const RETURN_MS = 30;

/** git removes a file and then writes it anew. One that is missing from a folder that has only just changed gets a moment. */
export function statOnceBack(real: string): BigIntStats | undefined {
  const leftAt = Number(statOf(dirname(real))?.mtimeMs ?? 0);
  for (let waited = 0; waited < RETURN_MS && Math.abs(Date.now() - leftAt) < RETURN_MS; waited += 2) {
    pause(2);
    const stats = statAsSpelt(real);
    if (stats) return stats;
  }
  return undefined;
}

/** File times move in ticks, so two writes within one tick can look the same. */
export const FINE_TICK_MS = 12;
export const COARSE_TICK_MS = 2000;

export const tickOf = (timeNs: bigint): number => (timeNs % 1_000_000_000n === 0n ? COARSE_TICK_MS : FINE_TICK_MS);

/** Changes whenever the file does, unless two writes fall within one tick. */
export const fileStamp = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string =>
  `${ino}:${size}:${mtimeNs}:${ctimeNs}`;

/** Where a worker finds one version of a file. */
export interface OnDisk {
  real: string;
  stamp: string;
}

/** The stamp, once it proves that a file is unchanged without reading it; null while the file is too fresh for that. */
export function stampOf(stats: BigIntStats | undefined): string | null {
  if (!stats) return null;
  return Math.abs(Date.now() - Number(stats.mtimeMs)) <= tickOf(stats.mtimeNs) ? null : fileStamp(stats);
}

/** Short whatever the file's name is, and the same each time, so that start-up can find one that a crash left. */
export const temporaryOf = (real: string): string => join(dirname(real), `.onlythis-${versionOf(basename(real))}.tmp`);

/** A new file in its place would lack its other names, or attributes that cannot be copied (W3). */
const mustStayItself = (real: string, { nlink }: BigIntStats) => nlink > 1n || hasUnlistedAttributes(real);

/** Where such a file waits while it is saved. */
const asideOf = (real: string) => `${temporaryOf(real)}-link`;

/** All that a save may put beside a file. */
export const sparesOf = (real: string): string[] => [temporaryOf(real), asideOf(real)];

/** Our own writing of a file that was set aside ends long before this. */
const REJOIN_MS = 5000n;

/** Gives the way to take back those that it had to make, for as long as they are empty. */
export function makeFolders(folder: string, calls: Pick<FileCalls, "mkdirSync"> = fs): () => void {
  const missing: string[] = [];
  for (let each = folder; !statOf(each) && dirname(each) !== each; each = dirname(each)) missing.push(each);
  calls.mkdirSync(folder, { recursive: true });
  return () => {
    for (const each of missing) ifReachable(() => fs.rmdirSync(each));
  };
}

const SLOW_TO_FREE = 2 ** 18;
/** Linux's numbers for ext4, XFS, Btrfs and overlays. A network's disk may refuse to replace a file that is open. */
const LOCAL_DISKS = [0xef53, 0x58465342, 0x9123683e, 0x794c7630];

/** Whoever lets go of a replaced file last waits for its room to be freed, so that is left to another thread. */
function freeLater(real: string, stats: BigIntStats): void {
  if (stats.size < SLOW_TO_FREE || !stats.isFile()) return;
  ifReachable(() => {
    if (!LOCAL_DISKS.includes(fs.statfsSync(real).type)) return;
    const descriptor = fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    setImmediate(() => fs.close(descriptor, () => {}));
  });
}

export const COPYING = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/** A copy that waits on the disk that its original is about to move to. */
export interface ReadyCopy {
  from: string;
  at: string;
  /** Where the move leaves the original, to be removed at leisure. */
  aside: string;
  isWhole: boolean;
  /** Set by the move. */
  landed?: { to: string; time: number };
}

/** The file operations of the one write path (W1). */
export class Disk {
  readonly copies = new Set<ReadyCopy>();
  readonly #calls: FileCalls;
  /** For each staged file that needed new folders, the way to take them back. */
  readonly #madeFolders = new Map<string, () => void>();

  constructor(calls: FileCalls = fs) {
    this.#calls = calls;
  }

  /** Writes and syncs the temporary file, with the owner and, by default, the mode and attributes of the one it replaces. */
  stage(real: string, buffers: Buffer[], mode?: number, attributes?: Attributes): void {
    this.rejoin(real);
    const old = statOf(real);
    // A rename would replace even a file that was made read-only on purpose.
    if (old && mode === undefined) fs.accessSync(real, fs.constants.W_OK);
    if (!old) this.#madeFolders.set(real, makeFolders(dirname(real), this.#calls));
    const wanted = mode ?? (old && Number(old.mode) & 0o7777);
    const descriptor = this.#create(temporaryOf(real), wanted === undefined ? 0o666 : 0o600);
    try {
      this.#writeAll(descriptor, buffers);
      if (old && process.getuid?.() === 0) fs.fchownSync(descriptor, Number(old.uid), Number(old.gid));
      const kept = attributes ?? (old && attributesOf(real));
      if (kept) setAttributes(temporaryOf(real), kept);
      if (wanted !== undefined) this.#calls.fchmodSync(descriptor, wanted);
      // Dated just over a tick ago, the file has a stamp at once, and the next write need not read it back.
      // The half keeps it off the whole second, which would pass for a coarse clock.
      const date = (Date.now() - FINE_TICK_MS - 2.5) / 1000;
      fs.futimesSync(descriptor, date, date);
      this.#calls.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Puts the staged file in place. Call `rejoin` next. */
  replace(real: string): void {
    this.#outdateCopies(real);
    const old = statOf(real);
    if (old && mustStayItself(real, old)) this.#calls.linkSync(real, asideOf(real));
    else if (old) freeLater(real, old);
    this.#rename(temporaryOf(real), real);
    this.#madeFolders.delete(real);
  }

  /**
   * A rename would replace a file that must stay itself, and a crash could tear one that is written in place (W2). So
   * it is written while it is set aside and a whole copy holds its path, and then it is put back.
   */
  rejoin(real: string): void {
    const aside = asideOf(real);
    const linked = ifReachable(() => fs.lstatSync(aside, { bigint: true, throwIfNoEntry: false }));
    if (!linked) return;
    const saved = statOf(real);
    const isSplit = saved && linked.isFile() && mustStayItself(aside, linked) && linked.ino !== saved.ino;
    // After a crash, someone may have edited it under another name. Then both texts stay.
    if (!isSplit || linked.mtimeMs > saved.ctimeMs + REJOIN_MS) {
      fs.rmSync(aside, { recursive: true });
      return;
    }
    this.syncFolderOf(real);
    const bytes = fs.readFileSync(real);
    const descriptor = this.#calls.openSync(aside, "r+");
    try {
      this.#writeAll(descriptor, [bytes]);
      fs.ftruncateSync(descriptor, bytes.length);
      if (saved.mode !== linked.mode) this.#calls.fchmodSync(descriptor, Number(saved.mode) & 0o7777);
      this.#calls.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    this.#rename(aside, real);
  }

  /** Clears up after a save that failed or was cut short. */
  discard(real: string): void {
    if (statOf(dirname(real))?.isDirectory()) fs.rmSync(temporaryOf(real), { force: true, recursive: true });
    this.rejoin(real);
    this.#madeFolders.get(real)?.();
    this.#madeFolders.delete(real);
  }

  remove(real: string): void {
    this.#outdateCopies(real);
    this.#calls.unlinkSync(real);
  }

  move(from: string, to: string): void {
    const copies = [...this.copies].filter((copy) => copy.from === from && !copy.landed);
    const ready = copies.find(({ isWhole }) => isWhole);
    for (const real of [from, to]) this.#outdateCopies(real);
    this.#calls.mkdirSync(dirname(to), { recursive: true });
    try {
      this.#rename(from, to);
    } catch (error) {
      if (errorCode(error) !== "EXDEV") throw error;
      if (ready) this.#rename(ready.at, to);
      else {
        this.#calls.cpSync(from, temporaryOf(to), COPYING);
        finish(copyingAttributes(from, temporaryOf(to)));
        this.replace(to);
      }
      const copy = ready ?? copies[0];
      if (copy) this.#setAside(copy, to);
      else fs.rmSync(from, { recursive: true });
    }
  }

  /** Makes a rename or removal in the folder last through a power cut. Windows has no such call. */
  syncFolderOf(real: string): void {
    if (process.platform === "win32") return;
    const descriptor = this.#calls.openSync(dirname(real), "r");
    try {
      this.#calls.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** An original that cannot leave its folder has not moved, so its copy goes again. */
  #setAside(copy: ReadyCopy, to: string): void {
    try {
      this.#rename(copy.from, copy.aside);
    } catch (error) {
      fs.rmSync(to, { recursive: true });
      throw error;
    }
    copy.landed = { to, time: Date.now() };
  }

  #outdateCopies(real: string): void {
    for (const copy of this.copies) if (`${real}${sep}`.startsWith(`${copy.from}${sep}`)) copy.isWhole = false;
  }

  /** A disk that is filling up takes some of the bytes without an error, and gives one only when asked for more. */
  #writeAll(descriptor: number, buffers: Buffer[]): void {
    const written = this.#calls.writevSync(descriptor, buffers);
    if (written < buffers.reduce((sum, { length }) => sum + length, 0))
      fs.writeFileSync(descriptor, Buffer.concat(buffers).subarray(written));
  }

  /** Never opens what is already there: a cloned folder could hold a symlink by that name. */
  #create(path: string, mode: number): number {
    try {
      return this.#calls.openSync(path, "wx", mode);
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
      fs.unlinkSync(path);
      return this.#calls.openSync(path, "wx", mode);
    }
  }

  /** Windows refuses a rename for as long as a scanner or an indexer has the file open, which is not long. */
  #rename(from: string, to: string, tries = process.platform === "win32" ? 20 : 1): void {
    try {
      this.#calls.renameSync(from, to);
    } catch (error) {
      if (tries === 1 || !["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "")) throw error;
      pause(25);
      this.#rename(from, to, tries - 1);
    }
  }
}
