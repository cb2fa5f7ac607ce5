import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** The real place that one of git's small pointer files names. */
function follow(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > 8192) throw new Error(`${file} is not a pointer file.`);
  const target = readFileSync(file, "utf8").replace(/^gitdir: /, "");
  return realpathSync.native(resolve(dirname(file), target.trim()));
}

/**
 * The main checkout of a linked git worktree. Anyone can write a `.git` file that names another repository, so that
 * repository must name this folder in return (A4).
 */
export function mainCheckoutOf(folder: string): string | undefined {
  try {
    const entry = follow(join(folder, ".git"));
    const repository = dirname(dirname(entry));
    if (basename(dirname(entry)) !== "worktrees" || basename(repository) !== ".git") return undefined;
    return follow(join(entry, "gitdir")) === join(folder, ".git") ? dirname(repository) : undefined;
  } catch {
    return undefined;
  }
}
