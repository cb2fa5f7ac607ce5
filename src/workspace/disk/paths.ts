import { type BigIntStats, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";

export const withSlashes = (path: string): string => (sep === "/" ? path : path.replaceAll(sep, "/"));

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const isAbsent = (error: unknown): boolean => errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";

/** The name on disk that differs from this one only in Unicode normalisation, if there is one. */
function twinOf(folder: string, name: string): string | undefined {
  if (name.normalize("NFC") === name.normalize("NFD")) return undefined;
  return readdirSync(folder).find((entry) => entry.normalize() === name.normalize());
}

/** Follows every symlink, dangling ones too, in a path whose last parts may not exist yet. */
export function realPathOf(absolute: string): string {
  try {
    return realpathSync.native(absolute);
  } catch (error) {
    if (!isAbsent(error) || dirname(absolute) === absolute) throw error;
  }
  const folder = realPathOf(dirname(absolute));
  const path = join(folder, basename(absolute));
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry) return realPathOf(entry.isSymbolicLink() ? resolve(folder, readlinkSync(path)) : path);
    const twin = twinOf(folder, basename(absolute));
    return twin ? realPathOf(join(folder, twin)) : path;
  } catch (error) {
    if (isAbsent(error)) return path;
    throw error;
  }
}

/** Files come and go while we look, some cannot be read, and some names no file can have. Each gives undefined. */
export function ifReachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export const reachableStats = (path: string): BigIntStats | undefined =>
  ifReachable(() => statSync(path, { bigint: true, throwIfNoEntry: false }));

/** With symlinks followed if the file can be reached, and otherwise as it is. The path gate uses `realPathOf`. */
export const realPathOrSame = (path: string): string =>
  withSlashes(ifReachable(() => realpathSync.native(path)) ?? path);
