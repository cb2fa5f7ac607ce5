import { readFileSync, statSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { fileName, folderOf } from "../../model/document.ts";

interface FolderRules {
  ignored: boolean;
  /** Deepest first, each with the length of its folder's path. */
  files: { rules: Ignore; skip: number }[];
}

function readRules(file: string): string {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? new TextDecoder().decode(readFileSync(file)) : "";
  } catch {
    // Git also goes on without a rules file that it cannot read.
    return "";
  }
}

/** What git ignores in one root, with `node_modules` always among it. Paths are relative to that root. */
export class IgnoreRules {
  readonly #root: string;
  readonly #folders = new Map<string, FolderRules>();

  constructor(root: string) {
    this.#root = root;
  }

  ignores(path: string, isFolder: boolean): boolean {
    if (path === "") return false;
    const { ignored, files } = this.#rulesOf(folderOf(path));
    if (ignored || fileName(path) === "node_modules") return true;
    for (const { rules, skip } of files) {
      const verdict = rules.test(path.slice(skip) + (isFolder ? "/" : ""));
      if (verdict.ignored || verdict.unignored) return verdict.ignored;
    }
    return false;
  }

  #rulesOf(folder: string): FolderRules {
    let found = this.#folders.get(folder);
    if (found) return found;
    found = { ignored: this.ignores(folder, true), files: folder === "" ? [] : this.#rulesOf(folderOf(folder)).files };
    const names = found.ignored ? [] : folder === "" ? [".git/info/exclude", ".gitignore"] : [`${folder}/.gitignore`];
    const text = names.map((name) => readRules(`${this.#root}/${name}`)).join("\n");
    if (text.trim()) {
      const rules = ignore({ ignoreCase: process.platform !== "linux", allowRelativePaths: true }).add(text);
      found.files = [{ rules, skip: folder === "" ? 0 : folder.length + 1 }, ...found.files];
    }
    this.#folders.set(folder, found);
    return found;
  }
}
