import { setTimeout as delay } from "node:timers/promises";
import type { DocumentPath, Root } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { isDocument, isNative } from "../../model/kinds.ts";
import type { Access } from "../access/access.ts";
import { statAsSpelt, statOf, tickOf } from "../disk/disk.ts";
import { fetchBack, isAsMarked } from "../disk/evicted.ts";
import { markOf, mayBeSameFile } from "../disk/identity.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Background, Notices } from "../events.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { runInSlices, runSlice, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { Baselines } from "./baselines.ts";
import type { BusyFiles } from "./busy.ts";
import type { DocumentCache } from "./cache.ts";
import { FirstCopies } from "./first-copies.ts";
import type { Reader } from "./reader.ts";
import { type Heard, holdsFileOf, isStillSince, type Places, type Whereabouts } from "./whereabouts.ts";

interface Parts {
  access: Access;
  background: Background;
  baselines: Baselines;
  busy: BusyFiles;
  cache: DocumentCache;
  db: Database;
  log: ChangeLog;
  notices: Notices;
  reader: Reader;
  whereabouts: Whereabouts;
}

interface Scan {
  paths: DocumentPath[];
  roots: Root[];
  startedAt: number;
}

/** A busy file is read no more often than this, unless someone asks for it. */
const BUSY_PAUSE_MS = 2000;
/** Programs empty a file and then fill it in whole blocks, so any other size is most likely the final one. */
const BLOCK_BYTES = 4096n;
const LONGEST_FILLING_MS = 10_000;

/** Compares files with history a few milliseconds at a time, so that a large project never stalls a call. */
export class Survey {
  /** Whether an agent's own tool may be writing there at this moment. */
  isBeingWritten: (path: DocumentPath) => boolean = () => false;
  readonly #parts: Parts;
  /** What the watcher reports goes before a full scan. */
  readonly #noticed = new Set<DocumentPath>();
  readonly #scanned = new Set<DocumentPath>();
  /** Listed in a root that is new to history. */
  readonly #uncopied = new Set<DocumentPath>();
  /** Not the file that history has there. Judged late, so that a file that was renamed is met under its new name. */
  readonly #replaced = new Set<DocumentPath>();
  /** Listed, and gone before history met them. */
  readonly #lost = new Set<DocumentPath>();
  readonly #resting = new Set<DocumentPath>();
  /** Taken for a change, a file that is half written would seem to lose its end, and to pass the fence. */
  readonly #filling = new Map<DocumentPath, NodeJS.Timeout>();
  /** Met too fresh for a stamp, without which a later move cannot be proved. Each is looked at once more. */
  readonly #fresh = new Map<DocumentPath, Promise<void>>();
  readonly #ripe = new Set<DocumentPath>();
  /** Evicted by a cloud service. They are fetched one at a time, so that they never hold all of Node's threads. */
  readonly #fetching = new Map<DocumentPath, Promise<void>>();
  #lastFetch: Promise<unknown> = Promise.resolve();
  readonly #fetched = new Set<DocumentPath>();
  /** The paths in `#replaced`, by the inode that is there now. */
  readonly #arrivals = new Map<string, DocumentPath[]>();
  /** The watcher has told us of every move before this time. */
  #heard: Heard = { until: 0, roots: [] };
  readonly #scans: Scan[] = [];
  /** When the scan of each root began, until all that it found has been looked at. */
  readonly #scannedAt = new Map<string, number>();
  #running: Promise<void> | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The watcher's call: these may have been added, changed or removed, and nothing else has up to `heardUntil`. */
  check(paths: DocumentPath[], heardUntil = 0): void {
    for (const path of paths) this.#noticed.add(path);
    this.hear(heardUntil);
    this.#start();
  }

  hear(until: number): void {
    this.#heard = { until, roots: this.#parts.access.roots() };
  }

  /** Every file that a scan of these roots found. Those that history knows, and that are not among them, may be gone. */
  checkAll(paths: DocumentPath[], roots = this.#parts.access.roots(), startedAt = 0): void {
    this.#parts.baselines.begin();
    this.#scans.push({ paths, roots, startedAt });
    this.#start();
  }

  /** Adds each wanted file that the disk does not show to be as history last saw it. It reads none. */
  *findStale(isWanted: (path: DocumentPath) => boolean, stale: Set<DocumentPath>): Work {
    for (const page of this.#parts.log.heads.livePages())
      for (const head of page) {
        if (isWanted(head.path) && this.isStale(head.path, head)) stale.add(head.path);
        yield;
      }
  }

  isStale(
    path: DocumentPath,
    mark: Pick<Head, "stamp" | "mode"> | undefined = this.#parts.log.heads.at(path),
  ): boolean {
    const stats = reachableStats(this.#parts.access.realOf(path));
    return !mark || !stats || !isAsMarked(mark, stats);
  }

  /** Whether history has all that the watcher has told, and the watcher has been telling all. */
  get isUpToDate(): boolean {
    return this.#heard.until > 0 && !this.#running;
  }

  /** Resolves when every path has been looked at. `hurry` waits for no busy or evicted file, and for no second look. */
  async finished({ hurry = false } = {}): Promise<void> {
    if (!hurry) this.#wake();
    const looks = () => (hurry ? [] : [...this.#fresh.values(), ...this.#fetching.values()]);
    while (this.#running || looks().length + this.#filling.size > 0) {
      for (const path of this.#filling.keys()) this.#takeAsFilled(path);
      await Promise.all([this.#running, ...looks()]);
    }
  }

  #start(): void {
    const { background, db } = this.#parts;
    // One transaction for each slice: a commit for each of 50,000 files would take most of the time.
    this.#running ??= runInSlices(this.#work(), background.signal, (work) => db.transaction(() => runSlice(work))).then(
      () => {
        this.#running = undefined;
        // More may have come between the last slice and now.
        if (this.#noticed.size + this.#scans.length + this.#replaced.size > 0) background.run(() => this.#start());
      },
      (error) => {
        this.#running = undefined;
        this.#scannedAt.clear();
        console.error(error);
      },
    );
  }

  *#work(): Work {
    const { access, background, baselines, notices, whereabouts } = this.#parts;
    let copies: FirstCopies | undefined;
    let hasScanned = false;
    for (;;) {
      const scan = this.#scans.shift();
      hasScanned ||= scan !== undefined;
      if (scan) yield* this.#sort(scan);
      else if (this.#noticed.size > 0) yield* this.#drain(this.#noticed);
      else if (this.#scanned.size > 0) yield* this.#drain(this.#scanned);
      else if (this.#replaced.size > 0) yield* this.#judgeReplaced();
      else if (this.#heard.until > 0 && whereabouts.heard !== this.#heard) whereabouts.heard = this.#heard;
      else if (hasScanned) {
        hasScanned = false;
        // Here it can be done in slices. A call that needs it cannot wait.
        yield* whereabouts.read();
      } else if (this.#uncopied.size > 0) {
        copies ??= new FirstCopies(access, this.#parts.log);
        this.#copy(copies);
        yield;
      } else break;
    }
    for (const path of this.#lost) {
      this.#lost.delete(path);
      background.run(() => this.#recordLoss(path));
      yield;
    }
    for (const root of access.roots()) {
      const scannedAt = this.#scannedAt.get(root.folder);
      if (scannedAt !== undefined) baselines.complete(root, scannedAt);
    }
    this.#scannedAt.clear();
    if (copies?.isOutOfRoom)
      notices.raise(
        "copies-full",
        "This project is too large for history to keep a copy of every file. The first change to a file that has none " +
          "is listed, but cannot be undone. Add the folders that you do not need to .gitignore, or open a smaller folder.",
      );
  }

  *#sort({ paths, roots, startedAt }: Scan): Work {
    const { access, baselines, cache, log } = this.#parts;
    const known = new Set<DocumentPath>();
    for (const page of log.heads.livePages()) {
      for (const { path } of page) known.add(path);
      yield;
    }
    const isNew = roots.some((root) => !baselines.of(root).complete);
    const others: DocumentPath[] = [];
    for (const path of paths) {
      if (known.delete(path) || !isNew) this.#scanned.add(path);
      // Documents first, since the room may run out.
      else if (isDocument(path)) this.#uncopied.add(path);
      else others.push(path);
      yield;
    }
    for (const path of others) this.#uncopied.add(path);
    for (const path of known) {
      if (isNative(path) || (access.rootOf(path) && access.isListed(path, false))) this.#scanned.add(path);
      // It has come to be ignored, or its root has gone.
      else if (!cache.get(path)) log.heads.dropIfUnused(path);
      yield;
    }
    for (const { folder } of roots) this.#scannedAt.set(folder, startedAt);
    yield* log.contents.sweepIfNeeded();
  }

  #copy(copies: FirstCopies): void {
    const { access, baselines } = this.#parts;
    const roots = access.roots();
    const earliest = Math.min(...roots.map((root) => baselines.earliest(root)));
    const isFresh = (path: DocumentPath, changedAt: number) => {
      if (changedAt <= earliest) return false;
      const root = access.rootOf(path);
      return !root || changedAt > baselines.of(root, path).since;
    };
    for (const path of copies.takeFrom(this.#uncopied, isFresh)) {
      this.#scanned.add(path);
      this.#lost.add(path);
    }
  }

  *#drain(queue: Set<DocumentPath>): Work {
    for (const path of queue) {
      queue.delete(path);
      let hasChanged = false;
      this.#parts.background.run(() => {
        hasChanged = this.#compare(path, queue === this.#noticed);
      });
      if (hasChanged && !this.#fetchIfEvicted(path)) {
        yield* unlessRefused(() => this.#parts.reader.foreseeMoves(path)) ?? [];
        yield* this.#foresee(path);
        this.#parts.background.run(() => this.#look(path));
      }
      yield;
      if (queue !== this.#noticed && this.#noticed.size > 0) return;
    }
  }

  *#foresee(path: DocumentPath): Work {
    try {
      yield* this.#parts.reader.foresee(path) ?? [];
    } catch {
      // The look that follows meets the same failure.
    }
  }

  /** Gives whether the file is to be read now. */
  #compare(path: DocumentPath, isNoticed: boolean): boolean {
    const { access, busy, cache, log } = this.#parts;
    if (!access.rootOf(path)) return false;
    const head = log.heads.at(path);
    const isOpen = isNoticed && cache.isOpen(path);
    if (this.#uncopied.delete(path)) this.#lost.add(path);
    if (!head && !isOpen && !isNative(path) && !access.isListed(path, false)) return false;
    const stats = statAsSpelt(access.realOf(path));
    if (!stats || (head?.version && !mayBeSameFile(head, stats))) {
      this.#replaced.add(path);
      if (stats) this.#arrivals.set(`${stats.ino}`, [...(this.#arrivals.get(`${stats.ino}`) ?? []), path]);
    } else if (isOpen || !head || !isAsMarked(head, stats)) {
      if (!isOpen && head && busy.has(head.id)) this.#rest(path);
      else if (head?.version && stats.size % BLOCK_BYTES === 0n && this.isBeingWritten(path)) this.#letFill(path);
      else return true;
    } else if (head.mode === null) log.heads.set(head.id, head.version, markOf(stats), head.obstacle);
    return false;
  }

  *#judgeReplaced(): Work {
    const { access, background, log, whereabouts } = this.#parts;
    for (const path of this.#replaced) {
      if (this.#fetchIfEvicted(path)) {
        this.#replaced.delete(path);
        yield;
        continue;
      }
      yield* this.#foresee(path);
      const head = log.heads.at(path);
      const hasLeft = head?.version && !mayBeSameFile(head, reachableStats(access.realOf(path)));
      if (hasLeft && !this.#hasHeardAllOf(path)) yield* whereabouts.prepare(path);
      this.#replaced.delete(path);
      background.run(() => {
        const root = access.rootOf(path);
        // A root that is unplugged or moved has not had its files deleted.
        if (root && statOf(root.folder)) this.#look(path);
      });
      yield;
      if (this.#noticed.size > 0) return;
    }
    this.#arrivals.clear();
  }

  #look(path: DocumentPath): void {
    const { access, background, busy, log, reader } = this.#parts;
    const isSecondLook = this.#ripe.delete(path);
    this.#stopWaitingFor(path);
    reader.look(path, { keep: false, places: this.#places });
    const head = log.heads.at(path);
    if (isSecondLook || !head?.version || head.stamp || this.#fresh.has(path) || busy.has(head.id)) return;
    const lookAgain = () => {
      this.#fresh.delete(path);
      for (const queue of [this.#ripe, this.#replaced]) queue.add(path);
      background.run(() => this.#start());
    };
    this.#fresh.set(path, delay(2 * tickOf(statOf(access.realOf(path))?.mtimeNs ?? 1n)).then(lookAgain));
  }

  /** Gives whether its look is put off. One that cannot be fetched, as when offline, waits for the next recheck. */
  #fetchIfEvicted(path: DocumentPath): boolean {
    const { access, background, reader } = this.#parts;
    if (this.#fetched.delete(path) || !reader.mustFetch(path)) return false;
    if (this.#fetching.has(path)) return true;
    // Its old path may be judged before it is back.
    background.run(() => reader.noticeMoves(path, statAsSpelt(access.realOf(path)), this.#places));
    const fetching = this.#lastFetch.then(async () => {
      const isBack = !background.signal.aborted && (await fetchBack(access.realOf(path)));
      this.#fetching.delete(path);
      if (!isBack) return;
      for (const queue of [this.#fetched, this.#replaced]) queue.add(path);
      background.run(() => this.#start());
    });
    this.#fetching.set(path, fetching);
    this.#lastFetch = fetching;
    return true;
  }

  /** Where the watcher has told all, a file that left can only be at a path that it named, and needs no search. */
  readonly #places: Places = {
    of: (head: Head) =>
      this.#hasHeardAllOf(head.path)
        ? [...new Set(this.#arrivals.get(head.inode ?? ""))].filter((path) =>
            holdsFileOf(this.#parts.access, head, path),
          )
        : this.#parts.whereabouts.of(head),
  };

  #hasHeardAllOf(path: DocumentPath): boolean {
    const waiting = this.#noticed.size + this.#scanned.size + this.#scans.length;
    return waiting === 0 && isStillSince(this.#parts.access, path, this.#heard.until);
  }

  #recordLoss(path: DocumentPath): void {
    const { access, log, reader } = this.#parts;
    const root = access.rootOf(path);
    if (!root || !statOf(root.folder) || log.heads.at(path) || statOf(access.realOf(path))) return;
    if (log.steps.movedTo(path).length === 0) reader.noticeLoss(path);
  }

  #letFill(path: DocumentPath): void {
    if (this.#filling.has(path)) return;
    this.#filling.set(path, setTimeout(() => this.#takeAsFilled(path), LONGEST_FILLING_MS).unref());
  }

  #takeAsFilled(path: DocumentPath): void {
    this.#stopWaitingFor(path);
    this.#replaced.add(path);
    this.#parts.background.run(() => this.#start());
  }

  #stopWaitingFor(path: DocumentPath): void {
    clearTimeout(this.#filling.get(path));
    this.#filling.delete(path);
  }

  #rest(path: DocumentPath): void {
    if (this.#resting.size === 0) setTimeout(() => this.#wake(), BUSY_PAUSE_MS).unref();
    this.#resting.add(path);
  }

  #wake(): void {
    for (const path of this.#resting) this.#replaced.add(path);
    if (this.#resting.size > 0) this.#parts.background.run(() => this.#start());
    this.#resting.clear();
  }
}
