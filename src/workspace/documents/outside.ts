import type { BigIntStats } from "node:fs";
import { diffText } from "../../model/change/diff.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { type DocumentPath, foldersAround, type Version } from "../../model/document.ts";
import { isNative } from "../../model/kinds.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { finish } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Mark, markOf } from "../disk/identity.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Transition } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { type Move, OUTSIDE_ACT } from "../log/act.ts";
import { cacheTextBefore } from "../log/earlier-texts.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { cachePatch, UNKNOWN } from "../log/steps.ts";
import type { Database } from "../state/database.ts";
import { keyOf } from "../state/packing.ts";
import type { Baselines } from "./baselines.ts";
import type { BusyFiles } from "./busy.ts";
import type { Found } from "./cache.ts";
import { Comparison } from "./comparisons.ts";
import { isTooLarge, type Opaque, tooLarge } from "./opaque.ts";

interface Parts {
  access: Access;
  baselines: Baselines;
  busy: BusyFiles;
  db: Database;
  log: ChangeLog;
}

/** Outside changes that follow each other this closely, as in a branch switch, are one receipt. */
const BURST_GAP_MS = 300;
/** After a longer pause the daemon was not merely late, whatever the files' times say. */
const LONGEST_STALL_MS = 5000;
/** An edit that the person declines is never taken off the list. */
const MOST_EXPECTED = 50;

/** A file, with its own time of change. */
interface Dated {
  path: DocumentPath;
  changedAt: number;
}

interface Burst {
  receipt: ReceiptId;
  /** When its last change was recorded. A busy daemon comes to each late, so the disk's times count too. */
  recordedAt: number;
  last?: Dated;
  /** A second save of one of these is another change. */
  saved: Set<number>;
}

/** What is at a path: a text, something else, or neither, which is no file. */
export interface FileState {
  snapshot?: Snapshot;
  opaque?: Opaque;
  stats?: BigIntStats;
  mark: Mark;
}

const GONE: FileState = { mark: markOf(undefined) };

const versionIn = ({ snapshot, opaque }: FileState) => (opaque ?? snapshot)?.version ?? null;

export interface OutsideChange {
  receipt: ReceiptId | null;
  step: number;
  transition?: Transition;
  move?: Move;
}

/** Brings history into step with what other programs did to the files (W7, W9). */
export class OutsideRecorder {
  readonly #parts: Parts;
  readonly #expected = new Map<DocumentPath, { version: Version; change(): TextChange | undefined }>();
  #burst: Burst | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The next outside change starts a receipt of its own. */
  endBurst(): void {
    this.#burst = undefined;
  }

  expect({ path, version }: Snapshot, change: () => TextChange | undefined): void {
    this.#expected.delete(path);
    this.#expected.set(path, { version, change });
    for (const oldest of this.#expected.keys()) if (this.#expected.size > MOST_EXPECTED) this.#expected.delete(oldest);
  }

  /** `last` is what was found there before, if that is still in memory. */
  record(path: DocumentPath, last: Found | undefined, now: FileState, ahead?: Comparison): OutsideChange | undefined {
    const { db, log } = this.#parts;
    const { mark, stats } = now;
    const head = log.heads.at(path);
    const version = versionIn(now);
    if (!head) return stats && db.transaction(() => this.#recordArrival(path, now, stats, last));
    // A large file that is read for the first time gets its true version, without having changed.
    const isSame = head.version === version || (stats !== undefined && head.version === tooLarge(stats).version);
    const hasOtherMode = head.mode !== null && head.mode !== mark.mode && !head.obstacle;
    if (!isSame || (hasOtherMode && version))
      return db.transaction(() => this.#recordStep(head, now, last?.snapshot, ahead));
    if (!version) return undefined;
    if (head.version !== version) log.heads.dropCopy(head.id);
    if (head.version !== version || Object.entries(mark).some(([key, value]) => head[key as keyof Mark] !== value))
      log.heads.set(head.id, version, mark, now.opaque?.obstacle);
    if (head.version !== version || !log.heads.hasCopy(head) || this.#hasGrownLarge(head, now))
      this.#keep(head.id, now);
    return undefined;
  }

  /** For a file that the tree showed, and that went before history met it. */
  recordLoss(path: DocumentPath): OutsideChange {
    return this.#parts.db.transaction(() => this.#recordStep(this.#addUnknown(path), GONE));
  }

  /** In the order given. A file that one lands on has been deleted. */
  recordMoves(moves: Move[]): OutsideChange[] {
    const { heads, steps } = this.#parts.log;
    let receipt: ReceiptId | undefined;
    return this.#parts.db.transaction(() =>
      moves.flatMap((move) => {
        const [moved, replaced] = [heads.at(move.from), heads.at(move.to)];
        if (!moved?.version) return [];
        const changes: OutsideChange[] = [];
        if (replaced?.version) changes.push(this.#recordStep(replaced, GONE));
        receipt ??= this.#receiptFor(moved.id);
        const step = steps.addMove({ act: OUTSIDE_ACT, receipt, pending: null }, move, moved.version);
        heads.move(move);
        return [...changes, { receipt, step, move }];
      }),
    );
  }

  #recordArrival(path: DocumentPath, now: FileState, stats: BigIntStats, last?: Found): OutsideChange | undefined {
    const { access, baselines, log } = this.#parts;
    const root = access.rootOf(path);
    const baseline = root && baselines.of(root, path);
    const wasAbsent = last !== undefined && !last.snapshot && !last.failure;
    const isFresh = baseline && Number(stats.ctimeMs) > baseline.since && access.isListed(path, false);
    if (!wasAbsent && !isFresh) {
      const obstacle = now.opaque?.obstacle ?? null;
      this.#keep(log.heads.add({ path, version: versionIn(now), obstacle, copy: null, ...now.mark }), now);
      return undefined;
    }
    // Calling an old file new would let an undo delete it.
    const bornAt = Number(stats.birthtimeMs || stats.ctimeMs);
    const isNew = wasAbsent || (baseline?.complete === true && bornAt >= baseline.since);
    return this.#recordStep(isNew ? (log.heads.byId(log.heads.addAbsent(path)) as Head) : this.#addUnknown(path), now);
  }

  #addUnknown(path: DocumentPath): Head {
    const { heads } = this.#parts.log;
    return heads.byId(heads.add({ path, version: UNKNOWN, obstacle: null, copy: null, ...GONE.mark })) as Head;
  }

  /**
   * While a file is not text, history's text stays the last that it had. So a file that is spoilt and then mended, or
   * is met half written, keeps its past.
   */
  #recordStep(head: Head, now: FileState, inMemory?: Snapshot, ahead?: Comparison): OutsideChange {
    const { access, busy, log } = this.#parts;
    const { heads, steps } = log;
    const { id, path } = head;
    const { snapshot: after, opaque, mark } = now;
    const isNew = head.version === null;
    const remembered = [inMemory, ahead?.before].find((each) => each?.version === head.version);
    const before = isNew ? undefined : head.obstacle ? heads.lastText(head) : (remembered ?? heads.rebuild(head));
    const isKnown = before !== undefined || (isNew && !opaque);
    const isAhead = ahead && ahead.before.version === before?.version && ahead.after === after;
    const expected = before && after && this.#takeExpected(before, after);
    const difference =
      before && after && !expected ? finish((isAhead ? ahead : new Comparison(before, after)).working()) : undefined;
    const text = !isKnown
      ? undefined
      : opaque
        ? []
        : (expected ?? difference?.text ?? diffText(before?.text ?? "", after?.text ?? ""));
    const isMended = after !== undefined && text !== undefined && text.length > 0;
    const transition: Transition = {
      path,
      before,
      after,
      text,
      board: difference?.board,
      changedAt: now.stats && Number(now.stats.ctimeMs),
      modes: { before: head.mode, after: mark.mode },
      obstacle: opaque?.obstacle ?? (isMended ? undefined : (head.obstacle ?? (text ? undefined : "no-copy"))),
      versions: { before: head.version ?? undefined, after: opaque?.version },
    };
    const isShown = isNative(path) || access.isListed(path, false);
    const receipt = isShown ? (!isNative(path) && busy.receiptFor(id)) || this.#receiptFor(id, { ...now, path }) : null;
    const step = steps.add({ act: OUTSIDE_ACT, receipt, pending: null }, id, transition, difference?.digest);
    // The fence judges the step before anything else may happen, so it must not have to read it back.
    if (before && after && difference) {
      cachePatch({ id: step, patch: difference.digest.patch }, difference.text);
      cacheTextBefore(before, after);
    }
    heads.set(id, versionIn(now), mark, opaque?.obstacle);
    if (!isKnown) heads.dropCopy(id);
    if (!isKnown || opaque || !heads.hasCopy(head) || heads.isBehind(head) || this.#hasGrownLarge(head, now))
      this.#keep(id, now);
    return { receipt, step, transition };
  }

  #takeExpected(before: Snapshot, after: Snapshot): TextChange | undefined {
    const expected = this.#expected.get(after.path);
    this.#expected.delete(after.path);
    const change = expected?.version === before.version ? expected.change() : undefined;
    return change && applyChange(before.text, change) === after.text ? change : undefined;
  }

  /** A large file that someone has read is followed from then on, and its large copy is what says so. */
  #hasGrownLarge(head: Head, { snapshot, stats }: FileState): boolean {
    return Boolean(snapshot && stats && isTooLarge(head.path, stats) && !this.isFollowed(head));
  }

  /** Whether it is read even though it is too large for history. */
  isFollowed(head: Head | undefined): boolean {
    return head?.obstacle === null && isTooLarge(head.path, { size: this.#parts.log.heads.copySize(head) });
  }

  #keep(id: number, { snapshot, opaque }: FileState): void {
    const { busy, log } = this.#parts;
    if (!opaque) log.heads.copy(id, snapshot?.text ?? "");
    else if (opaque.bytes && !busy.has(id) && log.contents.hasRoomFor("resting"))
      log.contents.add(keyOf(opaque.bytes), opaque.bytes);
  }

  /** `now` is absent for a move. */
  #receiptFor(document: number, now?: FileState & { path: DocumentPath }): ReceiptId {
    const { receipts } = this.#parts.log;
    const file = now?.stats && { path: now.path, changedAt: Number(now.stats.ctimeMs) };
    let burst = this.#burst;
    const pause = Math.abs(Date.now() - (burst?.recordedAt ?? 0));
    const follows = pause < BURST_GAP_MS || (pause < LONGEST_STALL_MS && this.#cameWith(burst, file));
    if (!burst || !follows || receipts.lastId() !== burst.receipt || burst.saved.has(document))
      burst = { receipt: receipts.add(OUTSIDE_ACT, "change"), recordedAt: 0, saved: new Set() };
    burst.recordedAt = Date.now();
    burst.last = file ?? burst.last;
    // Git removes a file, makes an empty one and fills it. Among other changes, what comes next belongs to this one.
    const mayBeHalfDone = now && !now.stats?.size && burst.saved.size > 0;
    if (!mayBeHalfDone) burst.saved.add(document);
    this.#burst = burst;
    return burst.receipt;
  }

  #cameWith(burst?: Burst, file?: Dated): boolean {
    if (!burst?.last || !file) return false;
    return Math.abs(this.#arrivalOf(file) - this.#arrivalOf(burst.last, burst.recordedAt)) < BURST_GAP_MS;
  }

  /** A folder's move sets its own time of change, and leaves its time of writing and its files' times as they were. */
  #arrivalOf({ path, changedAt }: Dated, seenAt = Infinity): number {
    const moves = [...foldersAround(path)].flatMap((folder) => {
      const stats = reachableStats(this.#parts.access.realOf(folder));
      return stats && stats.ctimeNs > stats.mtimeNs && stats.ctimeMs <= seenAt ? Number(stats.ctimeMs) : [];
    });
    return Math.max(changedAt, ...moves);
  }
}
