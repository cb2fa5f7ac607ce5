import type { DocumentPath } from "../../model/document.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background } from "../events.ts";
import type { Transition } from "../kinds/kind.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import type { Step } from "../log/steps.ts";
import { WholeSaves } from "../log/whole-saves.ts";
import type { Fence } from "../pointing/fence.ts";

interface Parts {
  background: Background;
  documents: Documents;
  fence: Fence;
  log: ChangeLog;
}

/** Stands for all the moves of a receipt, which are never inside a fence. */
const MOVES = "";
const MOST_REMEMBERED = 1000;
const MOST_PIECES = 100;
const MANY_CHANGES = 100;
const PAUSE_MS_PER_CHANGE = 0.1;

type RecordedStep = Step & { receipt: ReceiptId };

const keyOf = (step: Step) => (step.moved_from === null ? step.path : MOVES);

/** Announces other programs' changes once they are recorded, with a flag if they pass the fence. */
export class OutsideChanges {
  readonly #parts: Parts;
  readonly #news = new Map<ReceiptId, (Transition | undefined)[]>();
  /** Which files got each of the latest receipts its flag. */
  readonly #beyond = new Map<ReceiptId, Set<DocumentPath>>();
  /** The large receipts that were told of a moment ago, and whether each has grown since. */
  readonly #pausing = new Map<ReceiptId, boolean>();
  readonly #untold = new Set<ReceiptId>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.documents.announcer.recorded.on((receipt, transition) => {
      // It is judged once for each burst, after the read that came upon it has finished.
      if (this.#news.size === 0) queueMicrotask(() => parts.background.run(() => this.#judge()));
      const news = this.#news.get(receipt) ?? [];
      this.#news.set(receipt, news);
      if (parts.fence.isUp) news.push(transition);
    });
  }

  /** Which of these steps passed the fence. */
  beyondFence<Each extends RecordedStep>(steps: Each[]): Each[] {
    this.#judge();
    return steps.filter((step) => this.#beyond.get(step.receipt)?.has(keyOf(step)));
  }

  /** For steps that are about to leave their receipts: which of them passed the fence. The flag goes with them. */
  handOver(steps: RecordedStep[]): Set<Step> {
    const beyond = this.beyondFence(steps);
    for (const step of beyond) this.#unflag(step);
    return new Set(beyond);
  }

  /** Summing up a receipt costs as much as it has changes, so one that grows to thousands is told of less often. */
  #tell(receipt: ReceiptId): void {
    const { background, log } = this.#parts;
    if (this.#pausing.has(receipt)) return void this.#pausing.set(receipt, true);
    const changes = log.receipts.announce(receipt)?.changeCount ?? 0;
    if (changes < MANY_CHANGES) return;
    this.#pausing.set(receipt, false);
    const goOn = () => {
      const hasGrown = this.#pausing.get(receipt);
      this.#pausing.delete(receipt);
      if (hasGrown) background.run(() => this.#tell(receipt));
    };
    setTimeout(goOn, changes * PAUSE_MS_PER_CHANGE).unref();
  }

  /** A save that was met half written seemed to pass the fence. If as a whole it does not, its pieces lose their flag. */
  #endsSaveInside({ path, before, after }: Transition): boolean {
    const { fence, log } = this.#parts;
    const head = before && after?.text.startsWith(before.text) ? log.heads.at(path) : undefined;
    const steps = head ? log.steps.recent(head.id, 0, MOST_PIECES).reverse() : [];
    const known = steps.slice(steps.findLastIndex(({ patch }) => patch === null) + 1);
    const save = after && leadTo(known, after.version) ? new WholeSaves(known, after).last : undefined;
    if (!save || fence.passedBy([save.transition]).length > 0) return false;
    for (const piece of save.pieces) if (this.#unflag(piece)) this.#tellSoon(piece.receipt ?? 0);
    return true;
  }

  /** Gives whether that was the last of its receipt to have the flag. */
  #unflag(step: Step): boolean {
    const paths = this.#beyond.get(step.receipt ?? 0);
    if (!paths?.delete(keyOf(step)) || paths.size > 0) return false;
    this.#parts.log.receipts.flagOutsideFence(step.receipt ?? 0, false);
    return true;
  }

  #judge(): void {
    const { fence, log } = this.#parts;
    const news = [...this.#news];
    this.#news.clear();
    for (const [receipt, transitions] of news) {
      const passed = transitions.length > 0 ? fence.passedBy(transitions) : [];
      const beyond = passed.filter((each) => !each || !this.#endsSaveInside(each)).map((each) => each?.path ?? MOVES);
      if (beyond.length > 0) {
        this.#beyond.set(receipt, new Set([...(this.#beyond.get(receipt) ?? []), ...beyond]));
        log.receipts.flagOutsideFence(receipt, true);
      }
      this.#tellSoon(receipt);
    }
    for (const [oldest] of this.#beyond) if (this.#beyond.size > MOST_REMEMBERED) this.#beyond.delete(oldest);
  }

  /** A hook may be waiting for the judgement alone, and is about to give the steps to another receipt. */
  #tellSoon(receipt: ReceiptId): void {
    if (this.#untold.size === 0) setImmediate(() => this.#parts.background.run(() => this.#announce()));
    this.#untold.add(receipt);
  }

  #announce(): void {
    const receipts = [...this.#untold];
    this.#untold.clear();
    for (const receipt of receipts) this.#tell(receipt);
    // Moved on now, its anchors make the next judgement a quick one.
    this.#parts.fence.held();
  }
}
