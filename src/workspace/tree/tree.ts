import { setTimeout as delay } from "node:timers/promises";
import { type DocumentPath, fileName, folderOf, isAbsolutePath, joinPath, type Root } from "../../model/document.ts";
import { isDocument, kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { Signal } from "../../model/signal.ts";
import { byNaturalOrder } from "../../model/text.ts";
import type { TreeEntry } from "../../model/wire/files.ts";
import type { Access } from "../access/access.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus, Notices } from "../events.ts";
import { runInSlices, type Work } from "../slices.ts";
import { Batch } from "./batch.ts";
import { findPaths } from "./find.ts";
import { Findings, RULES_FILE, Scanner, type ScanOptions } from "./scanner.ts";
import { FollowedFile, sharing, watchFolder } from "./watch.ts";

interface Parts {
  access: Access;
  documents: Documents;
  events: EventBus;
  notices: Notices;
}

/** Linux drops events, unannounced, when about twice this many wait to be read. */
const EVENTS_THAT_MAY_OVERFLOW = 8000;
const MANY_FILES = 1000;
const FEW_PATHS = 100;
const ENTRIES_AT_ONCE = 1000;
const DEFAULT_FIND_LIMIT = 50;
/** However often they are asked for, rechecks take at most a quarter of the time. */
const REST_PER_RECHECK = 3;

const DEFAULTS: ScanOptions = {
  watch: watchFolder,
  // On Linux, Node imitates a recursive watch with one watch for each file, the ignored ones included.
  recursive: process.platform === "darwin" || process.platform === "win32",
  documentLimit: LIMITS.documents,
};

const fileEntry = (path: DocumentPath): TreeEntry => ({ path, name: fileName(path), kind: kindOfPath(path) });

/** The files of every root, kept up to date. It tells `documents` of what changes around us. */
export class Tree {
  readonly #parts: Parts;
  readonly #options: ScanOptions;
  readonly #scanner: Scanner;
  readonly #closing = new AbortController();
  readonly #batch = new Batch<DocumentPath>((paths) => this.#enqueue(this.#catchUp(paths, Date.now())));
  /** Documents that may have been added to the listing, changed or taken out of it. */
  readonly documentsChanged = new Signal<[paths: DocumentPath[]]>();
  /** The same for all other files. */
  readonly othersChanged = new Signal<[paths: DocumentPath[]]>();
  /** Files that changed at some earlier time with no event, and are about to be taken in. */
  readonly missed = new Signal<[paths: DocumentPath[]]>();
  /** The system has just told that this name came or went. It is taken in later. */
  readonly renamed = new Signal<[path: DocumentPath]>();
  readonly #followed = new Set<FollowedFile>();
  readonly #openWatches = new Map<DocumentPath, () => void>();
  #eventCount = 0;
  #isStarted = false;
  #isScanned = false;
  #work: Promise<void> = Promise.resolve();
  #nextRecheck: Promise<void> | undefined;
  #rested: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts, options: Partial<ScanOptions> = {}) {
    this.#parts = parts;
    this.#options = { ...DEFAULTS, ...options, watch: sharing(options.watch ?? DEFAULTS.watch) };
    this.#scanner = new Scanner(parts, this.#options, (path, event) => this.#hear(path, event));
  }

  /** Does nothing a second time. */
  start(): void {
    if (this.#isStarted || this.#closing.signal.aborted) return;
    this.#isStarted = true;
    const { documents, events } = this.#parts;
    events.on("project.changed", () => this.#enqueue(this.#followRoots()));
    documents.announcer.changed.on((path) => this.refresh(path));
    documents.announcer.opened.on((path) => {
      if (!this.has(path)) this.refresh(path);
      this.#watchOpen([path, ...documents.openPaths()]);
    });
    this.#watchOpen([...documents.openPaths()]);
    this.#enqueue(this.#followRoots());
  }

  close(): void {
    this.#closing.abort();
    this.#batch.cancel();
    for (const file of this.#followed) file.stop();
    this.#scanner.close();
  }

  /** Whether the first scan has ended. */
  get isScanned(): boolean {
    return this.#isScanned;
  }

  /** Resolves once the listing holds the first scan and every change heard of so far. `hurry` waits for no more. */
  async settled({ hurry = false } = {}): Promise<void> {
    if (hurry) this.#batch.flush();
    await this.#batch.delivered();
    await this.#work;
  }

  /**
   * Finds what the system has not told of: some disks send no events, and any may drop them. It reads no content, and
   * nothing waits for it. Never rejects.
   */
  recheck(): Promise<void> {
    if (this.#nextRecheck) return this.#nextRecheck;
    const done = this.#rested.then(async () => {
      await this.#takeInHeard();
      this.#nextRecheck = undefined;
      const startedAt = performance.now();
      await this.#findMissed().catch((error) => this.#fail(error));
      return performance.now() - startedAt;
    });
    this.#rested = done.then((took) => delay(took * REST_PER_RECHECK, undefined, { ref: false }));
    this.#nextRecheck = done.then(() => {});
    return this.#nextRecheck;
  }

  list(folder: DocumentPath): TreeEntry[] {
    const folders: TreeEntry[] = [];
    const files: TreeEntry[] = [];
    for (const [name, type] of this.#scanner.entries(folder)) {
      const path = joinPath(folder, name);
      if (type === "folder") folders.push({ path, name, kind: "folder" });
      else if (type) files.push(fileEntry(path));
    }
    return [folders, files].flatMap((entries) => entries.sort((a, b) => byNaturalOrder(a.name, b.name)));
  }

  find(query: string, { limit, documentsOnly }: { limit?: number; documentsOnly?: boolean } = {}): TreeEntry[] {
    const files = this.#scanner.listing.files({ links: true });
    const paths = documentsOnly ? [...files].filter(isDocument) : files;
    return findPaths(paths, query, limit ?? DEFAULT_FIND_LIMIT).map(fileEntry);
  }

  /** With no query, the top of the project and the shortest paths. */
  findFolders(query: string, limit = DEFAULT_FIND_LIMIT): DocumentPath[] {
    return findPaths(this.#scanner.listing.folders(), query, limit);
  }

  /** Files of this name in any folder, whatever its case, shortest path first. A document's ending may be left off. */
  byName(name: string): DocumentPath[] {
    return this.#scanner.listing.byName(name);
  }

  /** Whether this is a listed file. A symlink is not: its content belongs to its target. */
  has(path: DocumentPath): boolean {
    return this.#scanner.typeOf(path) === "file";
  }

  files(): Iterable<DocumentPath> {
    return this.#scanner.listing.files({ links: false });
  }

  /** Calls back soon after the file is written, replaced, made or removed. It need not be listed, or exist. */
  watchFile(real: string, listener: () => void): () => void {
    const batch = new Batch<string>(listener);
    const stop = this.#follow(real, () => batch.add(real));
    return () => {
      stop();
      batch.cancel();
    };
  }

  /** Takes in a file or folder that we changed ourselves without waiting for the watcher: at once, unless it is huge. */
  refresh(path: DocumentPath): void {
    if (this.#closing.signal.aborted) return;
    let highest = path;
    while (folderOf(highest) !== "" && !this.#scanner.typeOf(folderOf(highest))) highest = folderOf(highest);
    // Before the first scan has reached it, that folder may hold most of the project.
    if (highest !== path && !this.#isScanned) {
      this.#batch.add(highest);
      return;
    }
    const work = this.#refresh(highest);
    for (let entries = 0; entries < ENTRIES_AT_ONCE; entries++) if (work.next().done) return;
    this.#enqueue(work);
  }

  *#refresh(path: DocumentPath): Work {
    const findings = new Findings();
    yield* this.#scanner.refresh(path, findings);
    this.#announce(findings);
  }

  #follow(real: string, listener: () => void): () => void {
    const file = new FollowedFile(real, listener, this.#options.watch);
    this.#followed.add(file);
    return () => {
      this.#followed.delete(file);
      file.stop();
    };
  }

  async #takeInHeard(): Promise<void> {
    await this.settled();
    await this.#parts.documents.survey.finished({ hurry: true });
  }

  async #findMissed(): Promise<void> {
    if (!this.#isScanned) return;
    const startedAt = Date.now();
    const differing = new Set<DocumentPath>();
    await runInSlices(this.#compare(differing), this.#closing.signal);
    if (differing.size > 0) {
      // Their events may only have been on their way.
      await this.#takeInHeard();
      this.#enqueue(this.#takeInMissed(differing, startedAt));
    }
    // Last, so that an open file's move is known before it is found gone.
    this.#enqueue(this.#recheckFollowed());
    await this.#work;
  }

  *#compare(differing: Set<DocumentPath>): Work {
    yield* this.#scanner.compare(differing);
    yield* this.#parts.documents.survey.findStale((path) => this.has(path), differing);
  }

  *#takeInMissed(differing: Set<DocumentPath>, since: number): Work {
    const { survey } = this.#parts.documents;
    const paths: DocumentPath[] = [];
    for (const path of differing) {
      if (this.#scanner.differs(path) || (this.has(path) && survey.isStale(path))) paths.push(path);
      yield;
    }
    if (paths.length > 0) yield* this.#catchUp(paths, since, { isLate: true });
  }

  *#recheckFollowed(): Work {
    for (const file of this.#followed) {
      file.recheck();
      yield;
    }
  }

  #hear(path: DocumentPath, event: "rename" | "change"): void {
    this.#eventCount++;
    const type = this.#scanner.typeOf(path);
    if (!type && !this.#scanner.typeOf(folderOf(path))) return;
    if (event === "rename") this.renamed.emit(path);
    if (event === "rename" || type === "file" || isDocument(path) || fileName(path) === RULES_FILE)
      this.#batch.add(path);
  }

  #enqueue(work: Work): void {
    this.#work = this.#work.then(() => runInSlices(work, this.#closing.signal)).catch((error) => this.#fail(error));
  }

  #fail(error: unknown): void {
    this.#parts.notices.raise("watcher", `Following the project's files failed: ${error}`);
  }

  *#followRoots(): Work {
    const { tops } = this.#scanner;
    const { access } = this.#parts;
    const outside = [...new Set(["", ...access.roots().map((root) => this.#topOf(root))])];
    for (const top of [...tops].filter((top) => !outside.includes(top))) {
      const findings = new Findings();
      tops.delete(top);
      if (!this.#scanner.typeOf(top)) yield* this.#scanner.drop(top, findings);
      this.#announce(findings);
    }
    for (const top of outside.filter((top) => !tops.has(top))) {
      tops.add(top);
      yield* this.#survey(top);
    }
    this.#isScanned = true;
  }

  /** A root inside the project is listed with it, unless no scan leads there, as to Claude Code's own worktrees. */
  #topOf({ folder }: Root): DocumentPath {
    const { access } = this.#parts;
    const path = access.pathOf(folder);
    return isAbsolutePath(path) || access.isHidden(folderOf(path)) ? path : "";
  }

  *#survey(folder: DocumentPath): Work {
    const startedAt = Date.now();
    const findings = new Findings();
    yield* this.#scanner.refresh(folder, findings);
    this.#announce(findings);
    const found: DocumentPath[] = [];
    for (const path of findings.files) {
      yield;
      if (this.has(path)) found.push(path);
    }
    const { access, documents } = this.#parts;
    const roots = access.roots().filter((root) => this.#topOf(root) === folder);
    documents.survey.checkAll(found, roots, startedAt);
    // What was moved while nobody watched has been found by this scan, and need not be searched for.
    if (this.#scanner.isSure && roots.length === access.roots().length) documents.survey.hear(startedAt);
  }

  *#catchUp(paths: DocumentPath[], heardUntil: number, { isLate = false } = {}): Work {
    const mayHaveMissed = this.#eventCount >= EVENTS_THAT_MAY_OVERFLOW;
    this.#eventCount = 0;
    const newRules = paths.some((path) => fileName(path) === RULES_FILE);
    const { access, documents } = this.#parts;
    // A folder that has just come may have brought rules of its own.
    const isFolder = (path: DocumentPath) => !isDocument(path) && reachableStats(access.realOf(path))?.isDirectory();
    if (newRules || mayHaveMissed || paths.length > FEW_PATHS || paths.some(isFolder)) access.forgetIgnoreRules();
    const findings = new Findings();
    for (const path of paths) yield* this.#scanner.refresh(path, findings);
    const changed = new Set([...findings.files, ...paths.filter((path) => this.#openWatches.has(path))]);
    const hasHeardAll = this.#isScanned && this.#scanner.isSure && !mayHaveMissed && !newRules;
    if (isLate) this.missed.emit([...changed]);
    if (changed.size > 0) documents.survey.check([...changed], hasHeardAll ? heardUntil : 0);
    if (changed.size > MANY_FILES) yield;
    this.#announce(findings);
    if (newRules || mayHaveMissed) for (const top of this.#scanner.tops) yield* this.#survey(top);
  }

  /** What is open has a watch of its own, since it may be hidden, ignored or in a folder that we could not watch. */
  #watchOpen(paths: DocumentPath[]): void {
    if (this.#closing.signal.aborted) return;
    for (const [path, stop] of this.#openWatches) {
      if (paths.includes(path)) continue;
      stop();
      this.#openWatches.delete(path);
    }
    for (const path of paths) {
      if (this.#openWatches.has(path)) continue;
      const real = this.#parts.access.realOf(path);
      this.#openWatches.set(
        path,
        this.#follow(real, () => this.#batch.add(path)),
      );
    }
  }

  #announce({ folders, files }: Findings): void {
    if (folders.size > 0) this.#parts.events.emit("tree.changed", { folders: [...folders] });
    const { documents, others } = Object.groupBy(files, (path) => (isDocument(path) ? "documents" : "others"));
    if (documents) this.documentsChanged.emit(documents);
    if (others) this.othersChanged.emit(others);
  }
}
