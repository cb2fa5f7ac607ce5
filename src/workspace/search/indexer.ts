import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isSource } from "../../model/board/card.ts";
import type { DocumentPath } from "../../model/document.ts";
import { isDocument } from "../../model/kinds.ts";
import { isPdf } from "../../model/pdf.ts";
import type { SearchProgress } from "../../model/wire/search.ts";
import type { Access } from "../access/access.ts";
import type { EventBus } from "../events.ts";
import type { Tree } from "../tree/tree.ts";
import { indexPdf } from "./index-pdf.ts";
import { IndexThread } from "./index-thread.ts";

interface Parts {
  access: Access;
  events: EventBus;
  stateFolder: string;
  tree: Tree;
}

/** Indexing waits for a pause in typing. A query does not wait for that: it brings the work forward. */
const QUIET_MS = 700;
const UPDATES_PER_MESSAGE = 200;
const PROGRESS_EVERY_MS = 200;
/** This many of the latest changes go ahead of a build. */
const FEW = 20;
/** A query waits for a build this small rather than give partial results, though not for ever. */
const SMALL_BUILD = 1000;
const PATIENCE_MS = { scan: 1000, watcher: 50, build: 3000 };

/** For a query that has less. */
export interface Patience {
  smallBuild?: number;
  buildMs?: number;
}

/** Each time a document is queued it gets a new ticket, so a change made while it is being read is not lost. */
type Queue = Map<DocumentPath, { force: boolean }>;

async function within(patience: number, work: Promise<void>): Promise<void> {
  const timeout = new AbortController();
  await Promise.race([work, delay(patience, undefined, { signal: timeout.signal })]).finally(() => timeout.abort());
}

/** A document of the first index. */
const isWritten = (path: DocumentPath): boolean => isDocument(path) && !isPdf(path);

/**
 * Code has an index and a thread of its own, so that it changes neither the rank of a page nor how soon one is found.
 * It is read only once a query needs it: most of a repository is code, and agents change it all day.
 * The same holds for PDFs, of which one can take seconds to read.
 */
const INDEXES = {
  documents: { holds: "documents", file: "index.db", takes: isWritten, changes: "documentsChanged", isEager: true },
  code: { holds: "source files", file: "code-index.db", takes: isSource, changes: "othersChanged", isEager: false },
  pdfs: { holds: "PDFs", file: "pdf-index.db", takes: isPdf, changes: "documentsChanged", isEager: false },
} as const;

/** Keeps an index in step with the tree. */
export class Indexer {
  readonly thread: IndexThread;
  readonly #parts: Parts;
  readonly #index: (typeof INDEXES)[keyof typeof INDEXES];
  readonly #recent: Queue = new Map();
  readonly #backlog: Queue = new Map();
  #done = 0;
  #toldAt = 0;
  #hasFiles = false;
  #isStarted = false;
  #isPruned = false;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;
  #building: Promise<void> | undefined;

  constructor(parts: Parts, name: keyof typeof INDEXES) {
    this.#parts = parts;
    this.#index = INDEXES[name];
    this.thread = new IndexThread(join(parts.stateFolder, this.#index.file), () => this.#queueAll());
  }

  /** What its files are called. */
  get holds(): string {
    return this.#index.holds;
  }

  /** Whether the tree has had any file for this index. If not, there is no need to start its thread. */
  get hasFiles(): boolean {
    this.start();
    return this.#hasFiles;
  }

  /** Also called by whatever needs the index: the call that starts a daemon comes before its background work. */
  start(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    const { tree } = this.#parts;
    tree.start();
    const { changes, isEager, takes } = this.#index;
    if (!isEager) this.#queueAll();
    tree[changes].on((changed) => {
      const paths = changed.filter(takes);
      this.#hasFiles ||= paths.length > 0;
      for (const path of paths) (paths.length <= FEW ? this.#recent : this.#backlog).set(path, { force: false });
      this.#defer(FEW);
      if (isEager) this.#schedule();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    await this.thread.close();
  }

  progress(): SearchProgress {
    const left = this.#index.isEager || this.#building ? this.#backlog.size : 0;
    return { done: this.#done, total: this.#done + left };
  }

  /** For documents that turn out to differ from what the index says of them. */
  reread(paths: Iterable<DocumentPath>): Promise<void> {
    return this.#work(new Map(Array.from(paths, (path) => [path, { force: true }])));
  }

  /** Takes in what has just changed. Resolves to whether the index is now whole; if not, it is being built. */
  async freshen({ smallBuild = SMALL_BUILD, buildMs = PATIENCE_MS.build }: Patience = {}): Promise<boolean> {
    this.start();
    const { tree } = this.#parts;
    await within(tree.isScanned ? PATIENCE_MS.watcher : PATIENCE_MS.scan, tree.settled());
    this.thread.checkFile();
    // Even one PDF may be more than a query should wait for.
    if (this.#index === INDEXES.pdfs) this.#defer(0);
    await this.#work(this.#recent);
    if (this.#backlog.size > 0 || !this.#isPruned) {
      const building = this.#build();
      if (tree.isScanned && this.progress().total <= smallBuild) await within(buildMs, building);
    }
    return tree.isScanned && this.#backlog.size === 0;
  }

  /** Resolves when every document is indexed, however long that takes. */
  async complete(): Promise<void> {
    this.start();
    await this.#parts.tree.settled();
    this.thread.checkFile();
    do await this.#build();
    while (this.#backlog.size > 0);
    await this.#work(this.#recent);
  }

  /** Leaves all but the latest changes to a build. */
  #defer(kept: number): void {
    for (const [oldest, ticket] of this.#recent) {
      if (this.#recent.size <= kept) break;
      this.#recent.delete(oldest);
      this.#backlog.set(oldest, ticket);
    }
  }

  #queueAll(): void {
    this.#done = 0;
    for (const path of this.#parts.tree.files()) if (this.#index.takes(path)) this.#backlog.set(path, { force: false });
    this.#hasFiles ||= this.#backlog.size > 0;
  }

  #schedule(): void {
    if (this.#isClosed || (this.#timer && this.#backlog.size > 0)) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      // A failure discards the index, so try once more. If that fails too, the next query reports why.
      this.complete()
        .catch(() => this.complete())
        .catch(() => {});
    }, QUIET_MS).unref();
  }

  #build(): Promise<void> {
    if (this.#building) return this.#building;
    this.#building = this.#clearBacklog().finally(() => {
      this.#building = undefined;
    });
    // Those who wait for it hear of a failure. The others leave it to the next query.
    this.#building.catch(() => {});
    return this.#building;
  }

  async #clearBacklog(): Promise<void> {
    const { tree } = this.#parts;
    await tree.settled();
    if (!this.#isPruned) {
      for (const path of await this.thread.ask("paths")) if (!tree.has(path)) this.#backlog.set(path, { force: false });
      this.#isPruned = true;
    }
    while (this.#backlog.size > 0) await this.#work(this.#backlog);
    this.#done = 0;
  }

  async #work(queue: Queue): Promise<void> {
    const { tree, access, events } = this.#parts;
    const queued = [...queue];
    for (let start = 0; start < queued.length; ) {
      const next = queued.slice(start, start + UPDATES_PER_MESSAGE);
      const updates = next.map(([path, { force }]) => ({
        path,
        force,
        real: tree.has(path) ? access.realOf(path) : undefined,
      }));
      const [first] = updates;
      const count =
        first && isPdf(first.path)
          ? await indexPdf(this.thread, first).then(() => 1)
          : await this.thread.ask("update", { updates, isLast: start + next.length === queued.length });
      for (const [path, ticket] of next.slice(0, count)) if (queue.get(path) === ticket) queue.delete(path);
      start += count;
      if (queue !== this.#backlog) continue;
      this.#done += count;
      if (start < queued.length && performance.now() < this.#toldAt + PROGRESS_EVERY_MS) continue;
      this.#toldAt = performance.now();
      events.emit("search.progress", this.progress());
    }
    // Reading again is part of answering a query, and telling of it would have that query asked again.
    if (queued.some(([, { force }]) => !force)) events.emit("search.changed", {});
  }
}
