import { setImmediate } from "node:timers/promises";
import type { DocumentPath } from "../../model/document.ts";
import { isEditable } from "../../model/kinds.ts";
import type { Workspace } from "../workspace.ts";
import { stampOf, statOf } from "./disk.ts";
import type { OutsideRecorder } from "./outside.ts";

const SLICE_MS = 6;

/** Compares files with history a few milliseconds at a time, so that a large project never stalls a call. */
export class Survey {
  readonly #workspace: Workspace;
  readonly #outside: OutsideRecorder;
  readonly #look: (path: DocumentPath) => void;
  /** What the watcher reports goes before a full scan. */
  readonly #noticed = new Set<DocumentPath>();
  readonly #scanned = new Set<DocumentPath>();
  /** Judged last, so that a file that was renamed is first met under its new name. */
  readonly #missing = new Set<DocumentPath>();
  #scannedRoots: string[] = [];
  #running: Promise<void> | undefined;
  #stopped = false;

  constructor(workspace: Workspace, outside: OutsideRecorder, look: (path: DocumentPath) => void) {
    this.#workspace = workspace;
    this.#outside = outside;
    this.#look = look;
  }

  check(paths: DocumentPath[]): void {
    for (const path of paths) this.#noticed.add(path);
    this.#start();
  }

  checkAll(paths: DocumentPath[]): void {
    const { access, history } = this.#workspace;
    for (const root of access.roots()) this.#outside.baselineOf(root);
    for (const path of paths) this.#scanned.add(path);
    for (const path of history.heads.livePaths()) if (isEditable(path)) this.#scanned.add(path);
    this.#scannedRoots = access.roots().map((root) => root.folder);
    this.#start();
  }

  async finished(): Promise<void> {
    while (this.#running) await this.#running;
  }

  stop(): void {
    this.#stopped = true;
  }

  #start(): void {
    this.#running ??= this.#run().then(
      () => {
        this.#running = undefined;
        // More may have come between the last slice and now.
        if (!this.#stopped && this.#noticed.size + this.#scanned.size > 0) this.#start();
      },
      (error) => {
        this.#running = undefined;
        console.error(error);
      },
    );
  }

  async #run(): Promise<void> {
    const { access, db } = this.#workspace;
    // One transaction for each slice: a commit for each of 50,000 files would take most of the time.
    while (!this.#stopped && db.transaction(() => this.#slice())) await setImmediate();
    if (this.#stopped) return;
    for (const root of access.roots())
      if (this.#scannedRoots.includes(root.folder)) this.#outside.completeBaseline(root);
    this.#scannedRoots = [];
  }

  /** True while there is more to do. */
  #slice(): boolean {
    const until = performance.now() + SLICE_MS;
    for (const queue of [this.#noticed, this.#scanned, this.#missing]) {
      for (const path of queue) {
        if (performance.now() > until) return true;
        queue.delete(path);
        try {
          this.#compare(path, queue);
        } catch (error) {
          console.error(error);
        }
      }
    }
    return false;
  }

  #compare(path: DocumentPath, queue: Set<DocumentPath>): void {
    const { access, documents, history } = this.#workspace;
    const root = access.rootOf(path);
    if (!root) return;
    const head = history.heads.at(path);
    const isOpen = queue !== this.#scanned && documents.openPaths().includes(path);
    if (!head && !isOpen && !isEditable(path)) return;
    const stats = statOf(access.realOf(path));
    if (!stats && queue !== this.#missing) this.#missing.add(path);
    // A root that is unplugged or moved has not had its documents deleted.
    else if (stats ? isOpen || !head?.stamp || head.stamp !== stampOf(stats) : statOf(root.folder)) this.#look(path);
  }
}
