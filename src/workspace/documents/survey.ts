import type { DocumentPath } from "../../model/document.ts";
import { isEditable } from "../../model/kinds.ts";
import type { Access } from "../access/access.ts";
import { stampOf, statAsSpelt, statOf } from "../disk/disk.ts";
import { markOf } from "../disk/identity.ts";
import type { Background } from "../events.ts";
import type { ChangeLog } from "../log/log.ts";
import { runInSlices, runSlice, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { DocumentCache } from "./cache.ts";
import type { OutsideRecorder } from "./outside.ts";
import type { Reader } from "./reader.ts";

interface Parts {
  access: Access;
  background: Background;
  cache: DocumentCache;
  db: Database;
  log: ChangeLog;
  outside: OutsideRecorder;
  reader: Reader;
}

/** Compares files with history a few milliseconds at a time, so that a large project never stalls a call. */
export class Survey {
  readonly #parts: Parts;
  /** What the watcher reports goes before a full scan. */
  readonly #noticed = new Set<DocumentPath>();
  readonly #scanned = new Set<DocumentPath>();
  /** Judged last, so that a file that was renamed is met under its new name, and need not be searched for. */
  readonly #missing = new Set<DocumentPath>();
  #scannedRoots: string[] = [];
  #running: Promise<void> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The watcher's call: these may have been added, changed or removed. */
  check(paths: DocumentPath[]): void {
    for (const path of paths) this.#noticed.add(path);
    this.#start();
  }

  /** Every page and board that a scan found. Those that history knows, and that are not among them, may be gone. */
  checkAll(paths: DocumentPath[]): void {
    const { access, log, outside } = this.#parts;
    for (const root of access.roots()) outside.baselineOf(root);
    for (const path of paths) this.#scanned.add(path);
    for (const path of log.heads.livePaths()) if (isEditable(path)) this.#scanned.add(path);
    this.#scannedRoots = access.roots().map((root) => root.folder);
    this.#start();
  }

  /** Resolves when every path has been looked at. */
  async finished(): Promise<void> {
    while (this.#running) await this.#running;
  }

  #start(): void {
    const { background, db } = this.#parts;
    // One transaction for each slice: a commit for each of 50,000 files would take most of the time.
    this.#running ??= runInSlices(this.#work(), background.signal, (work) => db.transaction(() => runSlice(work))).then(
      () => {
        this.#running = undefined;
        // More may have come between the last slice and now.
        if (this.#noticed.size + this.#scanned.size > 0) background.run(() => this.#start());
      },
      (error) => {
        this.#running = undefined;
        console.error(error);
      },
    );
  }

  *#work(): Work {
    const { access, background, outside } = this.#parts;
    const queues = [this.#noticed, this.#scanned, this.#missing];
    const next = () => queues.find(({ size }) => size > 0);
    for (let queue = next(); queue; queue = next()) {
      for (const path of queue) {
        queue.delete(path);
        background.run(() => this.#compare(path, queue));
        yield;
        if (queue !== next()) break;
      }
    }
    for (const root of access.roots()) if (this.#scannedRoots.includes(root.folder)) outside.completeBaseline(root);
    this.#scannedRoots = [];
  }

  #compare(path: DocumentPath, queue: Set<DocumentPath>): void {
    const { access, cache, log, reader } = this.#parts;
    const root = access.rootOf(path);
    if (!root) return;
    const head = log.heads.at(path);
    const isOpen = queue !== this.#scanned && cache.openPaths().includes(path);
    if (!head && !isOpen && !isEditable(path)) return;
    const stats = statAsSpelt(access.realOf(path));
    if (!stats && queue !== this.#missing) this.#missing.add(path);
    else if (!stats) {
      // A root that is unplugged or moved has not had its documents deleted.
      if (statOf(root.folder)) reader.look(path, { keep: false });
    } else if (isOpen || !head?.stamp || head.stamp !== stampOf(stats)) reader.look(path, { keep: false });
    else if (head.birth !== markOf(stats).birth) log.heads.set(head.id, head.version, markOf(stats));
  }
}
