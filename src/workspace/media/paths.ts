import { realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { withSlashes } from "../access/real-path.ts";

export { withSlashes as slashed };

/** Undefined for whatever cannot be reached, including names that no file can have. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** With symlinks followed, if the file exists. */
export function realPathOf(path: string): string {
  try {
    return withSlashes(realpathSync.native(path));
  } catch {
    return withSlashes(path);
  }
}

/** The path from the folder down to the file, or undefined if the file is not below it. */
export function pathBelow(folder: string, file: string): string | undefined {
  const path = withSlashes(relative(folder, file));
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

/** A URL's path without its percent escapes. One that has a stray `%` means what it says. */
export function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}
