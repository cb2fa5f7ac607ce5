import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing, Refusal } from "../../model/errors.ts";
import { COMMAND } from "../installation.ts";
import { type KnownProject, knownProjects, type Project, projectAt, recognise } from "./registry.ts";

export interface FoundProject extends Project {
  /** Where the caller's relative paths start: the project, or a linked worktree of it. */
  checkout: string;
}

interface Hints {
  /** From `--project`. */
  named?: string | undefined;
  workingFolder?: string | undefined;
}

function realFolder(folder: string): string {
  if (!existsSync(folder)) {
    throw new Refusal(
      "NOT_FOUND",
      `The folder ${folder} does not exist.`,
      "If it has moved, start from where it is now.",
    );
  }
  // The native call gives the case that a case-blind disk stores, so that two spellings are one project.
  const real = realpathSync.native(folder);
  if (!statSync(real).isDirectory()) throw new Refusal("INVALID", `${folder} is not a folder.`);
  return real;
}

export const isFileSystemRoot = (folder: string): boolean => dirname(folder) === folder;

export const namedFolder = (named?: string): string | undefined =>
  named || process.env.CANVAS_PROJECT_DIR?.trim() || undefined;

/** Works out the project as every command does, and writes nothing. */
export function findProject({ named, workingFolder = "." }: Hints = {}): FoundProject {
  let all: KnownProject[] | undefined;
  const known = () => (all ??= knownProjects());
  const found = (checkout: string) => ({ ...projectAt(mainCheckoutOf(checkout) ?? checkout, known), checkout });

  const outright = namedFolder(named);
  if (outright) return found(realFolder(outright));

  const start = realFolder(workingFolder);
  const home = orNothing(() => realpathSync.native(homedir()));
  const isTooWide = (folder: string) => isFileSystemRoot(folder) || folder === home;
  if (isTooWide(start)) {
    throw new Refusal(
      "INVALID",
      `${start} is too wide to be a project by default.`,
      "Start in a project's folder, or name one with --project or CANVAS_PROJECT_DIR.",
    );
  }
  for (let folder = start; !isTooWide(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git")) || recognise(folder, known)) return found(folder);
  }
  return found(start);
}

/** For a desktop client, which has no working folder. */
export function lastOpenedProject(): FoundProject {
  const [last] = knownProjects()
    .filter(({ root, openedAt }) => openedAt !== undefined && existsSync(root))
    .sort((a, b) => (b.openedAt ?? 0) - (a.openedAt ?? 0));
  if (last) return findProject({ named: last.root });
  throw new Refusal(
    "NOTHING_OPEN",
    "This client has no working folder, and no project has been opened yet.",
    `Ask the person to run \`${COMMAND} <folder>\`, or to add --project <folder> to this server's arguments.`,
  );
}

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
  return orNothing(() => {
    const entry = follow(join(folder, ".git"));
    const repository = dirname(dirname(entry));
    if (basename(dirname(entry)) !== "worktrees" || basename(repository) !== ".git") return undefined;
    return follow(join(entry, "gitdir")) === join(folder, ".git") ? dirname(repository) : undefined;
  });
}
