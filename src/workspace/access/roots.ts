import { statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { fileName, isAtOrUnder, type Root } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { realPathOf, withSlashes } from "../disk/paths.ts";
import type { Records } from "../state/records.ts";

interface StoredRoot {
  name: string;
  writable: boolean;
  worktree?: boolean;
}

const SCOPE = "root";

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The project, and the folders that the person has added to it. */
export class Roots {
  readonly project: Root;
  readonly #records: Records;
  readonly #changed: () => void;
  #all: Root[] = [];

  constructor(projectRoot: string, records: Records, changed: () => void) {
    const folder = withSlashes(projectRoot);
    this.project = { name: fileName(folder) || "root", folder, writable: true, isProject: true };
    this.#records = records;
    this.#changed = changed;
    for (const [stored, { worktree }] of records.list<StoredRoot>(SCOPE))
      if (worktree && !isFolder(stored)) records.delete(SCOPE, stored);
    this.#load();
  }

  all(): Root[] {
    return this.#all;
  }

  /** The innermost root that holds an absolute path. */
  around(absolute: string): Root | undefined {
    let found: Root | undefined;
    for (const root of this.#all)
      if (isAtOrUnder(absolute, root.folder) && root.folder.length > (found?.folder.length ?? 0)) found = root;
    return found;
  }

  add(given: string, options: Omit<StoredRoot, "name">): Root {
    const folder = this.#folderOf(given);
    if (!isFolder(folder))
      throw new Refusal("NOT_FOUND", `${given} is not a folder.`, "Give the path of one that exists.");
    if (folder === this.project.folder) return this.project;
    const known = this.#all.find((root) => root.folder === folder);
    // A worktree joins by itself, which must not overrule what the person chose for that folder.
    if (known && options.worktree) return known;
    const name = known?.name ?? this.#freeName(fileName(folder) || "root");
    this.#records.set(SCOPE, folder, { name, ...options });
    this.#load();
    this.#changed();
    return { name, folder, writable: options.writable, isProject: false };
  }

  remove(given: string): void {
    const folder = this.#folderOf(given);
    if (!this.#records.get(SCOPE, folder)) throw new Refusal("NOT_FOUND", `${given} is not an added root.`);
    this.#records.delete(SCOPE, folder);
    this.#load();
    this.#changed();
  }

  #folderOf(given: string): string {
    return withSlashes(
      realPathOf(
        resolve(
          this.project.folder,
          given.replace(/^~(?=$|[/\\])/, () => homedir()),
        ),
      ),
    );
  }

  /** Links name a root by its folder's name, so two roots cannot share one. */
  #freeName(wanted: string): string {
    let name = wanted;
    for (let n = 2; this.#all.some((root) => root.name === name); n++) name = `${wanted}-${n}`;
    return name;
  }

  #load(): void {
    const added = this.#records.list<StoredRoot>(SCOPE);
    this.#all = [
      this.project,
      ...added.map(([folder, { name, writable }]) => ({ name, folder, writable, isProject: false })),
    ];
  }
}
