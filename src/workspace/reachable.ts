import { realpathSync, type Stats, statSync } from "node:fs";
import { withSlashes } from "./access/real-path.ts";

/** Files come and go while we look, some cannot be read, and some names no file can have. Each gives undefined. */
export function ifReachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export const reachableStats = (path: string): Stats | undefined =>
  ifReachable(() => statSync(path, { throwIfNoEntry: false }));

/** With symlinks followed if the file can be reached, and otherwise as it is. The path gate uses `realPathOf`. */
export const realPathOrSame = (path: string): string =>
  withSlashes(ifReachable(() => realpathSync.native(path)) ?? path);
