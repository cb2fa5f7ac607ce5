import { parse, resolve, sep } from "node:path";
import { type DocumentPath, folderOf, isAbsolutePath, isAtOrUnder, type Root } from "../../model/document.ts";
import { Refusal, systemReason } from "../../model/errors.ts";
import { isNative } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { COMMAND } from "../command.ts";
import { realPathOf, withSlashes } from "../disk/paths.ts";
import type { Records } from "../state/records.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { isKeyFile } from "./key-files.ts";
import { Roots } from "./roots.ts";
import { refuseWindowsName } from "./windows-names.ts";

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
  readonly #rules = new Map<string, { git: IgnoreRules; own: IgnoreRules }>();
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
        `The person can allow its folder in Settings, or with \`${COMMAND} allow\`.`,
      );
    if (write && process.platform === "win32")
      for (const name of asked.slice(parse(asked).root.length).split(sep)) refuseWindowsName(name);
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
    if (write && /(^|\/)\.git(\/|$)/i.test(withSlashes(real).slice(root.folder.length)))
      throw new Refusal("READ_ONLY", `${given} is git's own, so onlythis never writes it.`);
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

  /** Closed to agents, unless the person points at it. */
  isClosed(path: DocumentPath): boolean {
    if (this.isHidden(path)) return true;
    const found = isNative(path) ? undefined : this.#inRoot(path);
    if (!found) return false;
    const { git } = this.#rulesOf(found.root);
    git.refresh();
    return git.ignores(found.inside, false);
  }

  /** Whether it belongs in the tree and in search. */
  isListed(path: DocumentPath, isFolder: boolean): boolean {
    if ((isFolder ? this.#knownFolders : this.#known).has(path)) return true;
    if (this.isHidden(path) || this.#isLeftOut(path, isFolder)) return false;
    return isFolder ? !this.isOwnState(this.realOf(path)) : !isKeyFile(path);
  }

  knownPaths(): DocumentPath[] {
    return [...this.#known];
  }

  /** A hidden or ignored page or board joins the tree once it has been opened or made here. */
  remember(path: DocumentPath): void {
    if (!isNative(path) || this.isListed(path, false)) return;
    this.#records.set(KNOWN, path, true);
    this.#know(path);
  }

  forgetIgnoreRules(): void {
    for (const { git, own } of this.#rules.values()) for (const rules of [git, own]) rules.forget();
  }

  #isLeftOut(path: DocumentPath, isFolder: boolean): boolean {
    const found = this.#inRoot(path);
    if (!found) return false;
    const { git, own } = this.#rulesOf(found.root);
    // The person has opened this root on purpose, and would otherwise see an empty tree.
    return (git.excludesRoot ? own : git).ignores(found.inside, isFolder);
  }

  #rulesOf({ folder }: Root) {
    const rules = this.#rules.get(folder) ?? {
      git: new IgnoreRules(folder),
      own: new IgnoreRules(folder, { looksAbove: false }),
    };
    this.#rules.set(folder, rules);
    return rules;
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
