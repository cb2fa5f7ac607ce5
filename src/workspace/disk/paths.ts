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

/** Whether the disk takes the last name in a path in another letter case too. */
function isCaseBlind(real: string): boolean {
  const name = basename(real);
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  if (other === name) return dirname(real) !== real && isCaseBlind(dirname(real));
  return ifReachable(() => lstatSync(join(dirname(real), other), { throwIfNoEntry: false })) !== undefined;
}

/** In the letter case that its folders list it. The system's `realpath` sees to that, except on Linux. */
function asListed(real: string): string {
  if (process.platform !== "linux" || !isCaseBlind(real)) return real;
  const [folder, name] = [asListed(dirname(real)), basename(real)];
  const names = ifReachable(() => readdirSync(folder))?.filter((each) => each.toLowerCase() === name.toLowerCase());
  return join(folder, names?.includes(name) ? name : (names?.[0] ?? name));
}

/** On a case-blind disk, a file still answers to the name that it had before a rename changed only letter case. */
export function isInOtherCase(absolute: string): boolean {
  const listed = isCaseBlind(absolute) && ifReachable(() => realPathOf(absolute).normalize());
  const given = resolve(absolute).normalize();
  return Boolean(listed && listed !== given && listed.toLowerCase() === given.toLowerCase());
}

/** Follows every symlink, dangling ones too, in a path whose last parts may not exist yet. */
export function realPathOf(absolute: string): string {
  try {
    return asListed(realpathSync.native(absolute));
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
