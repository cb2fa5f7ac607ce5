import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** The packages of a project, and those that `npx` fetches, have a manifest beside their folder. */
const isGlobal = (folder: string) =>
  basename(dirname(folder)) === "node_modules" && !existsSync(join(folder, "../../package.json"));

/** What to type in a shell for a copy in `folder`. Only a global install puts `onlythis` on the path. */
export function commandFor(folder: string, isWindows = process.platform === "win32"): string {
  if (isGlobal(folder)) return "onlythis";
  const file = join(folder, "bin/onlythis.js");
  if (/^[\w./-]+$/.test(file)) return `node ${file}`;
  return isWindows ? `node "${file}"` : `node '${file.replaceAll("'", "'\\''")}'`;
}

/** For all advice that names a command. This file and every bundle in `dist` are two folders below the package's root. */
export const COMMAND = commandFor(join(import.meta.dirname, "../.."));
