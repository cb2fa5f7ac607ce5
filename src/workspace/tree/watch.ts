import { watch } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { isAtOrUnder } from "../../model/document.ts";
import { fileStamp } from "../disk/disk.ts";
import { errorCode, reachableStats, withSlashes } from "../disk/paths.ts";

const POLL_MS = 500;

/** `name` is relative to the folder, and null when the system does not say. `rename` also means made or removed. */
export type FolderListener = (event: "rename" | "change", name: string | null) => void;

/** Starts a watch and returns the way to stop it. Throws what the system throws. */
export type WatchFolder = (real: string, recursive: boolean, listener: FolderListener) => () => void;

export const watchFolder: WatchFolder = (real, recursive, listener) => {
  const watcher = watch(real, { recursive, persistent: false }, listener);
  watcher.on("error", () => listener("rename", null));
  return () => watcher.close();
};

export const isOutOfWatches = (error: unknown): boolean =>
  ["ENOSPC", "EMFILE", "ENFILE", "ENOMEM"].includes(errorCode(error) ?? "");

const holds = (folder: string, real: string) => isAtOrUnder(withSlashes(real), withSlashes(folder));

/**
 * Serves a folder from the recursive watch around it, where there is one. On macOS each watch that opens or closes
 * restarts the one stream that all share, which loses events. On Windows a watch keeps the folders above from moving.
 */
export function sharing(start: WatchFolder): WatchFolder {
  const wholes = new Set<{ real: string }>();
  const guests = new Set<{ real: string; listener: FolderListener }>();
  const isCovered = (real: string) => [...wholes].some((whole) => holds(whole.real, real));
  const pass = (event: "rename" | "change", changed: string) => {
    const folder = dirname(changed);
    for (const { real, listener } of [...guests])
      if (real === folder) listener(event, basename(changed));
      else if (event === "rename" && holds(changed, real)) listener(event, null);
  };

  return (real, recursive, listener) => {
    if (!recursive && !isCovered(real)) return start(real, false, listener);
    const watch = { real, listener };
    if (!recursive) {
      guests.add(watch);
      return () => guests.delete(watch);
    }
    const stop = start(real, true, (event, name) => {
      listener(event, name);
      pass(name === null ? "rename" : event, join(real, name ?? ""));
    });
    wholes.add(watch);
    return () => {
      stop();
      wholes.delete(watch);
      for (const guest of [...guests]) if (!isCovered(guest.real)) guest.listener("rename", null);
    };
  };
}

export function stampAt(real: string): string | undefined {
  const stats = reachableStats(real);
  return stats && fileStamp(stats);
}

/**
 * Follows whatever is at one path, which need not exist yet. It watches the nearest folder and not the file, because
 * a save by rename leaves a watch on the file looking at the old one. With no watches left, it polls.
 */
export class FollowedFile {
  readonly #real: string;
  readonly #listener: () => void;
  readonly #start: WatchFolder;
  #seen: string | undefined;
  #stop = () => {};

  constructor(real: string, listener: () => void, start: WatchFolder) {
    [this.#real, this.#listener, this.#start] = [real, listener, start];
    this.#rearm();
    this.#seen = stampAt(real);
  }

  stop(): void {
    this.#stop();
  }

  /** Tells of a change that no event has told of. */
  recheck(): void {
    if (stampAt(this.#real) !== this.#seen) this.#tell();
  }

  #tell(): void {
    this.#seen = stampAt(this.#real);
    this.#listener();
  }

  #rearm(): void {
    const stopOld = this.#stop;
    this.#stop = this.#arm(dirname(this.#real));
    stopOld();
  }

  #arm(folder: string): () => void {
    const next = relative(folder, this.#real).split(sep)[0];
    try {
      return this.#start(folder, false, (event, name) => {
        // A folder reports its own removal under its own name.
        const isOfFolder = name === null || name === basename(folder);
        if (!isOfFolder && name !== next) return;
        if (event === "rename" && (isOfFolder || folder !== dirname(this.#real))) this.#rearm();
        this.#tell();
      });
    } catch (error) {
      if (!isOutOfWatches(error) && dirname(folder) !== folder) return this.#arm(dirname(folder));
      // Not `fs.watchFile`: that takes its first look later, and so misses a change made straight after it is called.
      const timer = setInterval(() => this.recheck(), POLL_MS).unref();
      return () => clearInterval(timer);
    }
  }
}
