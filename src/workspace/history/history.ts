import { groupByLines } from "../../model/change/lines.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import type { UndoOutcome, UndoTarget } from "../../model/wire/history.ts";
import { type Act, OUTSIDE } from "../documents/act.ts";
import { retryIfOvertaken } from "../documents/documents.ts";
import type { Snapshot } from "../documents/snapshot.ts";
import type { Workspace } from "../workspace.ts";
import { Heads } from "./heads.ts";
import { Passages } from "./passages.ts";
import { Receipts } from "./receipts.ts";
import { Retention } from "./retention.ts";
import { Review } from "./review.ts";
import { Sightings } from "./sightings.ts";
import { patchOf, Steps, type Transition } from "./steps.ts";
import { planUndo } from "./undo.ts";
import { type Past, pastOf } from "./versions.ts";

/** A client's hook runs straight after its own edit, so an older outside change is somebody else's. */
const CREDIT_WINDOW_MS = 30_000;

/** Every receipt and change of one project. */
export class History {
  readonly steps: Steps;
  readonly heads: Heads;
  readonly passages: Passages;
  readonly receipts: Receipts;
  readonly sightings: Sightings;
  readonly review: Review;
  readonly retention: Retention;
  readonly #workspace: Workspace;
  readonly #outsideNews = new Map<ReceiptId, Transition[]>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.steps = new Steps(workspace.db);
    this.heads = new Heads(workspace.db, this.steps);
    this.passages = new Passages(this.heads, this.steps);
    workspace.db.replaced.on(() => this.passages.forget());
    this.receipts = new Receipts(workspace.db, workspace.events);
    this.sightings = new Sightings(workspace);
    this.review = new Review(workspace);
    this.retention = new Retention(workspace);
    workspace.events.on("history.receipt", () => this.retention.count());
    workspace.events.on("document.changed", ({ path, by, text }) => {
      if (text && by.kind !== "person") workspace.events.emit("history.unseen", { path });
    });
  }

  receipt(id: ReceiptId): Receipt | undefined {
    return this.receipts.get(id);
  }

  past(now: Snapshot, version: Version): Past | undefined {
    return pastOf(this.heads, this.steps, now, version);
  }

  /** As the person. With `restore`, the older text replaces what overlaps it. */
  undo(act: Act, target: UndoTarget, restore = false): UndoOutcome {
    const { documents, events } = this.#workspace;
    const done = (receipt: ReceiptId): UndoOutcome => {
      const paths = this.receipts.summaries(receipt, act.tool).changes.map(({ path }) => path);
      for (const path of paths) events.emit("history.unseen", { path });
      return { undone: true, receipt, paths };
    };
    const earlier = documents.savedBy(act.callId)?.receipt;
    if (earlier) return done(earlier);
    return retryIfOvertaken(() => {
      const { edits, moves, overlaps, undoes, note } = planUndo(this.#workspace, target);
      if (overlaps.length > 0 && !restore) return { undone: false, overlaps };
      const { receipt } = documents.write({ ...act, undoes, note }, edits, moves);
      if ("receipt" in target && note)
        for (const { path } of edits) this.review.keep(path, target.receipt, target.hunk);
      return receipt ? done(receipt) : { undone: false, overlaps };
    });
  }

  /** Tells the views once for each burst, after the read that came upon it has finished. */
  announceOutside(receipt: ReceiptId, transition: Transition | undefined): void {
    if (this.#outsideNews.size === 0) queueMicrotask(() => this.#sendOutsideNews());
    const news = this.#outsideNews.get(receipt) ?? [];
    this.#outsideNews.set(receipt, news);
    if (this.#workspace.fence.isUp) news.push(transition ?? { path: "", before: undefined, after: undefined });
  }

  credit(act: Act, path: DocumentPath): void {
    const { db, documents, events } = this.#workspace;
    const [step] = this.steps.recent(this.heads.at(path)?.id ?? 0, 0, 1);
    const outside = step?.conversation === OUTSIDE.id && step.receipt !== null ? this.receipt(step.receipt) : undefined;
    if (!step || !outside || Date.now() - outside.at > CREDIT_WINDOW_MS) return;
    const receipt = this.receipts.reassign(step.id, outside.id, act);
    const today = unlessRefused(() => documents.find(path));
    const before = today?.kind === "page" && step.before ? this.past(today, step.before)?.snapshot : undefined;
    const sizes = before && groupByLines(before.text, patchOf(step)).map((group) => group.length);
    if (sizes) db.run("UPDATE changes SET unseen = ? WHERE id = ?", JSON.stringify(sizes), step.id);
    events.emit("history.cleared", {});
    events.emit("history.unseen", { path });
    this.receipts.announce(receipt);
  }

  #sendOutsideNews(): void {
    const news = [...this.#outsideNews];
    this.#outsideNews.clear();
    try {
      for (const [receipt, transitions] of news) {
        if (transitions.length > 0 && !this.#workspace.fence.holdsAll(transitions))
          this.receipts.flagOutsideFence(receipt);
        this.receipts.announce(receipt);
      }
    } catch (error) {
      console.error(error);
    }
  }
}
