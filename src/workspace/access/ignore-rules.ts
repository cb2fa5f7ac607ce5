import { lstatSync } from "node:fs";
import { join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { fileName, folderOf, joinPath } from "../../model/document.ts";
import { ifReachable, withSlashes } from "../disk/paths.ts";
import { checkoutAround, gitFolderOf, Repository, stampsOf, textOf } from "./repository.ts";

/** Each `skip` is the length of the path of the folder where that thing begins. */
interface FolderRules {
  /** A pattern matches it, or a folder above it. */
  excluded: boolean;
  /** Deepest first. */
  files: { rules: Ignore; skip: number }[];
  ignoreCase: boolean;
  checkout?: { repository: Repository; skip: number; tracked?: Set<string> };
}

const NO_RULES: FolderRules = { excluded: false, files: [], ignoreCase: process.platform !== "linux" };

const rulesFrom = (ignoreCase: boolean) => ignore({ ignoreCase, allowRelativePaths: true });

/** What git ignores in one root, with `node_modules` among it. Paths are relative to that root. */
export class IgnoreRules {
  readonly #root: string;
  readonly #looksAbove: boolean;
  readonly #repositories = new Map<string, Repository>();
  /** By their paths from the top. */
  readonly #folders = new Map<string, FolderRules>();
  /** The files that the rules came from and that no watcher sees, with their stamps. */
  readonly #unwatched = new Map<string, string>();
  /** Where the checkout begins, which may be above the root, and the root's path from there. */
  #top = "";
  #prefix = "";
  #isChecked = false;

  constructor(root: string, { looksAbove = true } = {}) {
    this.#root = root;
    this.#looksAbove = looksAbove;
    this.forget();
  }

  ignores(given: string, isFolder: boolean): boolean {
    if (given === "") return false;
    const path = joinPath(this.#prefix, given);
    if (!this.#excludes(path, isFolder)) return false;
    const { checkout } = this.#rulesOf(folderOf(path));
    if (!checkout) return true;
    checkout.tracked ??= checkout.repository.tracked();
    return (
      !checkout.tracked.has(path.slice(checkout.skip).normalize()) && !checkout.tracked.has(path.slice(checkout.skip))
    );
  }

  /** Whether the root lies in a folder that a checkout above it ignores. */
  get excludesRoot(): boolean {
    return this.#rulesOf(this.#prefix).excluded;
  }

  forget(): void {
    this.#folders.clear();
    this.#unwatched.clear();
    this.#top = (this.#looksAbove && checkoutAround(this.#root)) || this.#root;
    this.#prefix = withSlashes(relative(this.#top, this.#root));
    this.#note([join(this.#root, ".git", "HEAD")]);
  }

  /** Takes in changes to git's own files. It looks once in each run of synchronous code. */
  refresh(): void {
    if (this.#isChecked) return;
    this.#isChecked = true;
    queueMicrotask(() => {
      this.#isChecked = false;
    });
    if ([...this.#unwatched].some(([file, stamp]) => stampsOf([file]) !== stamp)) this.forget();
  }

  #excludes(path: string, isFolder: boolean): boolean {
    const { excluded, files } = this.#rulesOf(folderOf(path));
    if (excluded || fileName(path) === "node_modules") return true;
    for (const { rules, skip } of files) {
      const verdict = rules.test(path.slice(skip) + (isFolder ? "/" : ""));
      if (verdict.ignored || verdict.unignored) return verdict.ignored;
    }
    return false;
  }

  #rulesOf(folder: string): FolderRules {
    const found = this.#folders.get(folder) ?? this.#read(folder);
    this.#folders.set(folder, found);
    return found;
  }

  #read(folder: string): FolderRules {
    const outer = folder === "" ? NO_RULES : this.#rulesOf(folderOf(folder));
    if (folder !== "" && this.#excludes(folder, true)) return { ...outer, excluded: true };
    const real = join(this.#top, folder);
    const skip = folder === "" ? 0 : folder.length + 1;
    const own = join(real, ".gitignore");
    if (folder.length < this.#prefix.length) this.#note([own]);
    // Git does not follow a symlink of this name.
    const sources = ifReachable(() => lstatSync(own, { throwIfNoEntry: false }))?.isFile() ? [own] : [];
    const repository = this.#repositoryAt(real);
    let found: FolderRules;
    if (repository) {
      const { excludeFiles, ignoreCase } = repository.settings();
      this.#note([...repository.files, ...excludeFiles]);
      sources.unshift(...excludeFiles);
      found = { excluded: false, files: [], ignoreCase, checkout: { repository, skip } };
    } else found = { ...outer, files: outer.files.map((file) => letIn(folder, file, outer.ignoreCase)) };
    const text = sources.map(textOf).join("\n");
    if (text.trim()) found.files.unshift({ rules: rulesFrom(found.ignoreCase).add(text), skip });
    return found;
  }

  #repositoryAt(real: string): Repository | undefined {
    const gitFolder = gitFolderOf(real);
    if (gitFolder && !this.#repositories.has(gitFolder))
      this.#repositories.set(gitFolder, new Repository(real, gitFolder));
    return this.#repositories.get(gitFolder ?? "");
  }

  #note(files: string[]): void {
    for (const file of files) if (!this.#unwatched.has(file)) this.#unwatched.set(file, stampsOf([file]));
  }
}

/** A deeper file has brought back a folder that this one ignores, which must not go on to ignore all that is in it. */
function letIn(folder: string, file: FolderRules["files"][number], ignoreCase: boolean): typeof file {
  const inside = folder.slice(file.skip);
  if (!file.rules.test(`${inside}/`).ignored) return file;
  const exception = `!/${inside.replace(/[\\*?[\]]/g, "\\$&")}/`;
  return { ...file, rules: rulesFrom(ignoreCase).add(file.rules).add(exception) };
}
