import { resolve } from "node:path";
import { type DocumentPath, folderOf, isAbsolutePath, isAtOrUnder, type Root } from "../../model/document.ts";
import { Refusal, systemReason } from "../../model/errors.ts";
import { isEditable } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { realPathOf, withSlashes } from "../disk/paths.ts";
import type { Records } from "../state/records.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { isKeyFile } from "./key-files.ts";
import { Roots } from "./roots.ts";

/** A path that has passed the gate. The file need not exist. */
export interface Place {
  path: DocumentPath;
  real: string;
  root: Root;
}

export interface GateOptions {
  agent: boolean;
  write?: boolean;
  /** The root that a relative path starts from; the project by default. */
  folder?: string;
}

const KNOWN = "known";

export const closedToAgents = (path: string): Refusal =>
  new Refusal(
    "OUTSIDE_ROOTS",
    `${path} is hidden or ignored by git, so it is closed to agents.`,
    "Ask the person to open it and use Add to chat.",
  );

/** The one path gate (A2). It judges real paths, so no spelling or symlink gets round it. */
export class Access {
  readonly isKeyFile = isKeyFile;
  readonly #roots: Roots;
  readonly #records: Records;
  readonly #home: string;
  readonly #rules = new Map<string, IgnoreRules>();
  readonly #known = new Set<DocumentPath>();
  readonly #knownFolders = new Set<DocumentPath>();

  constructor(projectRoot: string, home: string, records: Records, rootsChanged: () => void) {
    this.#roots = new Roots(projectRoot, records, rootsChanged);
    this.#records = records;
    this.#home = withSlashes(realPathOf(home));
    for (const [path] of records.list(KNOWN)) this.#know(path);
  }

  roots(): Root[] {
    return this.#roots.all();
  }

  allow(folder: string, writable: boolean): Root {
    return this.#roots.add(folder, { writable });
  }

  disallow(folder: string): void {
    this.#roots.remove(folder);
  }

  addWorktree(folder: string): Root {
    return this.#roots.add(folder, { writable: true, worktree: true });
  }

  locate(given: string, { agent, write, folder }: GateOptions): Place {
    if (
      typeof given !== "string" ||
      given.includes("\0") ||
      given.length > LIMITS.pathCharacters ||
      !given.isWellFormed()
    )
      throw new Refusal("INVALID", "That is not a file's path.");
    const start = this.roots().find((root) => folder && root.folder === withSlashes(folder)) ?? this.#roots.project;
    const asked = resolve(start.folder, given);
    const outside = () =>
      new Refusal(
        "OUTSIDE_ROOTS",
        `${given} is outside the project and its allowed roots.`,
        "The person can allow its folder in Settings, or with `onlythis allow`.",
      );
    let real: string;
    try {
      real = realPathOf(asked);
    } catch (error) {
      if (!this.#roots.around(withSlashes(asked))) throw outside();
      throw new Refusal("INVALID", `${given} cannot be followed (${systemReason(error)}).`);
    }
    const root = this.#roots.around(withSlashes(real));
    if (!root || this.isOwnState(real)) throw outside();
    if (isKeyFile(asked) || isKeyFile(real))
      throw new Refusal("OUTSIDE_ROOTS", `${given} may hold keys, so onlythis never opens it.`);
    const path = this.pathOf(real);
    if (agent && this.isClosed(path)) throw closedToAgents(given);
    if (write && !root.writable)
      throw new Refusal(
        "READ_ONLY",
        `The root “${root.name}” is read-only.`,
        "The person can allow writing in Settings.",
      );
    return { path, real, root };
  }

  /** Tokens, keys and history live there, and it may lie inside a root. A project kept there is still a project. */
  isOwnState(real: string): boolean {
    const path = withSlashes(real);
    const { folder } = this.#roots.project;
    const projectIsThere = folder !== this.#home && isAtOrUnder(folder, this.#home);
    return isAtOrUnder(path, this.#home) && !(projectIsThere && isAtOrUnder(path, folder));
  }

  realOf(path: DocumentPath): string {
    return resolve(this.#roots.project.folder, path);
  }

  pathOf(real: string): DocumentPath {
    const path = withSlashes(real);
    const { folder } = this.#roots.project;
    return isAtOrUnder(path, folder) ? path.slice(folder.length).replace(/^\//, "") : path;
  }

  rootOf(path: DocumentPath): Root | undefined {
    return this.#roots.around(isAbsolutePath(path) ? path : `${this.#roots.project.folder.replace(/\/$/, "")}/${path}`);
  }

  isHidden(path: DocumentPath): boolean {
    return /(^|\/)\./.test(this.#inRoot(path)?.inside ?? "");
  }

  isIgnored(path: DocumentPath, isFolder: boolean): boolean {
    const found = this.#inRoot(path);
    if (!found) return false;
    const rules = this.#rules.get(found.root.folder) ?? new IgnoreRules(found.root.folder);
    this.#rules.set(found.root.folder, rules);
    return rules.ignores(found.inside, isFolder);
  }

  /** Closed to agents, unless the person points at it. */
  isClosed(path: DocumentPath): boolean {
    return this.isHidden(path) || (!isEditable(path) && this.isIgnored(path, false));
  }

  /** Whether it belongs in the tree and in search. */
  isListed(path: DocumentPath, isFolder: boolean): boolean {
    if ((isFolder ? this.#knownFolders : this.#known).has(path)) return true;
    if (this.isHidden(path) || this.isIgnored(path, isFolder)) return false;
    return isFolder ? !this.isOwnState(this.realOf(path)) : !isKeyFile(path);
  }

  knownPaths(): DocumentPath[] {
    return [...this.#known];
  }

  /** A hidden or ignored page or board joins the tree once it has been opened or made here. */
  remember(path: DocumentPath): void {
    if (!isEditable(path) || this.isListed(path, false)) return;
    this.#records.set(KNOWN, path, true);
    this.#know(path);
  }

  forgetIgnoreRules(): void {
    this.#rules.clear();
  }

  #know(path: DocumentPath): void {
    this.#known.add(path);
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) this.#knownFolders.add(folder);
  }

  #inRoot(path: DocumentPath): { root: Root; inside: string } | undefined {
    const root = this.rootOf(path);
    if (!root) return undefined;
    const top = this.pathOf(root.folder);
    return { root, inside: path.slice(top.length).replace(/^\//, "") };
  }
}
