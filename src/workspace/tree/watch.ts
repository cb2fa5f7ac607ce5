import { watch } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { fileStamp } from "../disk/disk.ts";
import { errorCode, reachableStats } from "../disk/paths.ts";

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

/** Not `fs.watchFile`: that takes its first look later, and so misses a change made straight after it is called. */
function poll(real: string, listener: () => void): () => void {
  const look = () => {
    const stats = reachableStats(real);
    return stats && fileStamp(stats);
  };
  let seen = look();
  const timer = setInterval(() => {
    const before = seen;
    seen = look();
    if (seen !== before) listener();
  }, POLL_MS).unref();
  return () => clearInterval(timer);
}

/**
 * Follows whatever is at one path, which need not exist yet. It watches the nearest folder and not the file, because
 * a save by rename leaves a watch on the file looking at the old one. With no watches left, it polls.
 */
export function followFile(real: string, listener: () => void, start: WatchFolder): () => void {
  let stop = () => {};

  const arm = (folder: string): (() => void) => {
    const next = relative(folder, real).split(sep)[0];
    try {
      return start(folder, false, (event, name) => {
        // A folder reports its own removal under its own name.
        if (name !== null && name !== next && name !== basename(folder)) return;
        if (event === "rename") rearm();
        listener();
      });
    } catch (error) {
      if (!isOutOfWatches(error) && dirname(folder) !== folder) return arm(dirname(folder));
      return poll(real, listener);
    }
  };

  const rearm = () => {
    const stopOld = stop;
    stop = arm(dirname(real));
    stopOld();
  };

  rearm();
  return () => stop();
}
