import type { BigIntStats } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { diffText } from "../../model/change/diff.ts";
import type { DocumentPath, Root } from "../../model/document.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Access } from "../access/access.ts";
import { type Mark, markOf } from "../disk/identity.ts";
import { compareItems } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { type Move, OUTSIDE_ACT } from "../log/act.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import type { Found } from "./cache.ts";

interface Parts {
  access: Access;
  db: Database;
  log: ChangeLog;
  records: Records;
}

/** When we first saw a root, and whether every document that it had then has a head. */
interface Baseline {
  since: number;
  complete: boolean;
}

const BASELINE = "baseline";
/** Outside changes that follow each other this closely, as in a branch switch, are one receipt. */
const BURST_GAP_MS = 300;

export interface OutsideChange {
  receipt: ReceiptId | null;
  transition?: Transition;
  move?: Move;
}

/** Brings history into step with what other programs did to the files (W7). */
export class OutsideRecorder {
  readonly #parts: Parts;
  #burst: { receipt: ReceiptId; at: number; documents: Set<number> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  baselineOf(root: Root): Baseline {
    const { records } = this.#parts;
    const key = root.isProject ? "" : root.folder;
    const stored = records.get<Baseline>(BASELINE, key);
    if (stored) return stored;
    const baseline = { since: Date.now(), complete: false };
    records.set(BASELINE, key, baseline);
    return baseline;
  }

  completeBaseline(root: Root): void {
    this.#parts.records.set(BASELINE, root.isProject ? "" : root.folder, {
      ...this.baselineOf(root),
      complete: true,
    });
  }

  /** The next outside change starts a receipt of its own. */
  endBurst(): void {
    this.#burst = undefined;
  }

  /** `last` is what was found there before, if that is still in memory. */
  record(path: DocumentPath, last: Found | undefined, now: Found, stats?: BigIntStats): OutsideChange | undefined {
    const { db, log } = this.#parts;
    const after = now.snapshot;
    const head = log.heads.at(path);
    const mark = markOf(stats, now.stamp);
    if ((head?.version ?? undefined) === after?.version) {
      if (head && after && !isDeepStrictEqual({ ...head, ...mark }, { ...head }))
        log.heads.set(head.id, after.version, mark);
      if (head && after && !log.heads.hasCopy(head.id)) log.heads.copy(head.id, after.text);
      return undefined;
    }
    return db.transaction(() => {
      if (!head?.version && after && stats) return this.#recordArrival(after, mark, stats, head, last);
      if (!head) return undefined;
      const before = last?.snapshot?.version === head.version ? last.snapshot : log.heads.rebuild(head);
      return this.#recordStep(head.id, { path, before, after }, mark, before !== undefined);
    });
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
        if (replaced?.version) {
          const deletion = { path: move.to, before: heads.rebuild(replaced), after: undefined };
          changes.push(this.#recordStep(replaced.id, deletion, markOf(undefined), deletion.before !== undefined));
        }
        receipt ??= this.#receiptFor(moved.id);
        steps.addMove({ act: OUTSIDE_ACT, receipt, pending: false }, move, moved.version);
        heads.move(move);
        return [...changes, { receipt, move }];
      }),
    );
  }

  #recordArrival(after: Snapshot, mark: Mark, stats: BigIntStats, head?: Head, last?: Found) {
    const { access, log } = this.#parts;
    const { path } = after;
    const root = access.rootOf(path);
    const baseline = root && this.baselineOf(root);
    const wasAbsent = head !== undefined || (last !== undefined && !last.snapshot && !last.failure);
    const isFresh =
      baseline && Number(stats.ctimeMs) > baseline.since && KINDS[after.kind].editable && access.isListed(path, false);
    if (!wasAbsent && !isFresh) {
      log.heads.copy(log.heads.addExisting(after, mark), after.text);
      return undefined;
    }
    // Calling an old file new would let an undo delete it.
    const bornAt = Number(stats.birthtimeMs || stats.ctimeMs);
    const isNew = wasAbsent || (baseline?.complete === true && bornAt >= baseline.since);
    const id = head?.id ?? (isNew ? log.heads.addAbsent(path) : log.heads.addExisting(after, mark));
    return this.#recordStep(id, { path, before: undefined, after }, mark, isNew);
  }

  #recordStep(id: number, transition: Transition, mark: Mark, beforeIsKnown: boolean): OutsideChange {
    const { heads, steps } = this.#parts.log;
    const { before, after } = transition;
    if (beforeIsKnown) transition.text = diffText(before?.text ?? "", after?.text ?? "");
    if (before && after) transition.board = compareItems(before, after);
    const receipt = KINDS[(after ?? before)?.kind ?? kindOfPath(transition.path)].editable
      ? this.#receiptFor(id)
      : null;
    steps.add({ act: OUTSIDE_ACT, receipt, pending: false }, id, transition);
    heads.set(id, after?.version ?? null, mark);
    if (!beforeIsKnown) heads.copy(id, after?.text ?? "");
    return { receipt, transition };
  }

  #receiptFor(document: number): ReceiptId {
    const { receipts } = this.#parts.log;
    let burst = this.#burst;
    const goesOn = burst && Date.now() - burst.at < BURST_GAP_MS && receipts.lastId() === burst.receipt;
    if (!burst || !goesOn || burst.documents.has(document))
      burst = { receipt: receipts.add(OUTSIDE_ACT, "change"), at: 0, documents: new Set() };
    burst.at = Date.now();
    burst.documents.add(document);
    this.#burst = burst;
    return burst.receipt;
  }
}
