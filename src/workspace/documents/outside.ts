import type { BigIntStats } from "node:fs";
import { diffText } from "../../model/change/diff.ts";
import { type DocumentPath, fileName, type Root } from "../../model/document.ts";
import { KINDS } from "../../model/kinds.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Head } from "../history/heads.ts";
import type { Transition } from "../history/steps.ts";
import type { Workspace } from "../workspace.ts";
import { type Act, type Move, OUTSIDE } from "./act.ts";
import { statOf } from "./disk.ts";
import type { Found } from "./shelf.ts";
import { boardChangeBetween, type Snapshot } from "./snapshot.ts";

/** When we first saw a root, and whether every document that it had then has a head. */
interface Baseline {
  since: number;
  complete: boolean;
}

const BASELINE = "baseline";
/** Outside changes that follow each other this closely, as in a branch switch, are one receipt. */
const BURST_GAP_MS = 300;

export const OUTSIDE_ACT: Act = { conversation: OUTSIDE, tool: "outside" };

export interface OutsideChange {
  receipt: ReceiptId | null;
  transition?: Transition;
  move?: Move;
}

/** Brings history into step with what other programs did to the files (W7). */
export class OutsideRecorder {
  readonly #workspace: Workspace;
  #burst: { receipt: ReceiptId; at: number; documents: Set<number> } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  baselineOf(root: Root): Baseline {
    const { records } = this.#workspace;
    const key = root.isProject ? "" : root.folder;
    const stored = records.get<Baseline>(BASELINE, key);
    if (stored) return stored;
    const baseline = { since: Date.now(), complete: false };
    records.set(BASELINE, key, baseline);
    return baseline;
  }

  completeBaseline(root: Root): void {
    this.#workspace.records.set(BASELINE, root.isProject ? "" : root.folder, {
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
    const { db, history } = this.#workspace;
    const after = now.snapshot;
    const head = history.heads.at(path);
    if ((head?.version ?? undefined) === after?.version) {
      if (head && after && head.stamp !== now.stamp) history.heads.set(head.id, after.version, now.stamp);
      if (head && after && !history.heads.hasCopy(head.id)) history.heads.copy(head.id, after.text);
      return undefined;
    }
    return db.transaction(() => {
      if (!head?.version && after && stats) return this.#recordArrival(after, now.stamp, stats, head, last);
      if (!head) return undefined;
      const before = last?.snapshot?.version === head.version ? last.snapshot : history.heads.rebuild(head);
      return this.#recordStep(head.id, { path, before, after }, now.stamp, before !== undefined);
    });
  }

  #recordArrival(after: Snapshot, stamp: string | null, stats: BigIntStats, head?: Head, last?: Found) {
    const { access, history } = this.#workspace;
    const { path } = after;
    const root = access.rootOf(path);
    const baseline = root && this.baselineOf(root);
    const wasAbsent = head !== undefined || (last !== undefined && !last.snapshot && !last.failure);
    const isFresh =
      baseline && Number(stats.ctimeMs) > baseline.since && KINDS[after.kind].editable && access.isListed(path, false);
    if (!wasAbsent && !isFresh) {
      history.heads.copy(history.heads.addExisting(after, stamp), after.text);
      return undefined;
    }
    const isGone = (other: Head) => access.rootOf(other.path) && !statOf(access.realOf(other.path));
    const twins = history.heads.withVersion(after.version);
    const origin =
      twins.find((other) => fileName(other.path) === fileName(path) && isGone(other)) ?? twins.find(isGone);
    if (origin) return this.#recordMove(origin, after, stamp);
    // Calling an old file new would let an undo delete it.
    const bornAt = Number(stats.birthtimeMs || stats.ctimeMs);
    const isNew = wasAbsent || (baseline?.complete === true && bornAt >= baseline.since);
    const id = head?.id ?? (isNew ? history.heads.addAbsent(path) : history.heads.addExisting(after, stamp));
    return this.#recordStep(id, { path, before: undefined, after }, stamp, isNew);
  }

  #recordMove(origin: Head, after: Snapshot, stamp: string | null): OutsideChange {
    const { heads, steps } = this.#workspace.history;
    const move = { from: origin.path, to: after.path };
    const receipt = this.#receiptFor(origin.id);
    steps.addMove({ act: OUTSIDE_ACT, receipt, pending: false }, move, after.version);
    heads.move(move);
    heads.set(origin.id, after.version, stamp);
    return { receipt, move };
  }

  #recordStep(id: number, transition: Transition, stamp: string | null, beforeIsKnown: boolean): OutsideChange {
    const { heads, steps } = this.#workspace.history;
    const { before, after } = transition;
    if (beforeIsKnown) transition.text = diffText(before?.text ?? "", after?.text ?? "");
    if (before && after) transition.board = boardChangeBetween(before, after);
    const receipt = KINDS[(after ?? before)?.kind ?? "page"].editable ? this.#receiptFor(id) : null;
    steps.add({ act: OUTSIDE_ACT, receipt, pending: false }, id, transition);
    heads.set(id, after?.version ?? null, stamp);
    if (!beforeIsKnown) heads.copy(id, after?.text ?? "");
    return { receipt, transition };
  }

  #receiptFor(document: number): ReceiptId {
    const { receipts } = this.#workspace.history;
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
