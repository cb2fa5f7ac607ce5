import type { ReceiptId } from "../../model/receipt.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background } from "../events.ts";
import type { Transition } from "../kinds/kind.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { printSides } from "../log/sides.ts";
import type { Step } from "../log/steps.ts";
import { WholeSaves } from "../log/whole-saves.ts";
import type { Fence } from "../pointing/fence.ts";

interface Parts {
  background: Background;
  documents: Documents;
  fence: Fence;
  log: ChangeLog;
}

const MOST_PIECES = 100;
const MANY_CHANGES = 100;
const PAUSE_MS_PER_CHANGE = 0.1;

/** Announces other programs' changes once they are recorded, with a flag if they pass the fence. */
export class OutsideChanges {
  readonly #parts: Parts;
  /** The steps that are yet to be judged. A move has no transition. */
  readonly #news = new Map<ReceiptId, { step: number; transition?: Transition }[]>();
  /** The large receipts that were told of a moment ago, and whether each has grown since. */
  readonly #pausing = new Map<ReceiptId, boolean>();
  readonly #untold = new Set<ReceiptId>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.documents.announcer.recorded.on((receipt, step, transition) => {
      // It is judged once for each burst, after the read that came upon it has finished.
      if (this.#news.size === 0) queueMicrotask(() => parts.background.run(() => this.#judge()));
      const news = this.#news.get(receipt) ?? [];
      this.#news.set(receipt, news);
      if (parts.fence.isUp) news.push({ step, transition });
    });
  }

  anyBeyondFence(steps: Step[]): boolean {
    this.#judge();
    return this.#parts.log.steps.outsideFence(steps, 1).length > 0;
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
  #unflagSaveInside({ path, before, after }: Transition): void {
    const { fence, log } = this.#parts;
    const head = before && after?.text.startsWith(before.text) ? log.heads.at(path) : undefined;
    const first = head && log.steps.firstErasing(head.id, MOST_PIECES);
    if (!first) return;
    const steps = log.steps.recent(head.id, first - 1).reverse();
    const known = steps.slice(steps.findLastIndex(({ patch }) => patch === null) + 1);
    const save = after && leadTo(known, after.version) ? new WholeSaves(known, after).last : undefined;
    if (!save || fence.passedBy([save.transition]).size > 0) return;
    const flagged = log.steps.outsideFence(save.pieces);
    log.steps.flagOutsideFence(flagged.map(({ id }) => [id, null]));
    for (const receipt of new Set(flagged.flatMap((piece) => piece.receipt ?? []))) {
      log.receipts.unflagIfInside(receipt);
      this.#tellSoon(receipt);
    }
  }

  #judge(): void {
    const { fence, log } = this.#parts;
    const news = [...this.#news];
    this.#news.clear();
    for (const [receipt, steps] of news) {
      const passed = steps.length > 0 ? fence.passedBy(steps.map(({ transition }) => transition)) : new Map();
      const beyond = steps.filter(({ transition }) => passed.has(transition));
      if (beyond.length > 0) {
        log.steps.flagOutsideFence(beyond.map(({ step, transition }) => [step, printSides(passed.get(transition))]));
        log.receipts.flagOutsideFence(receipt);
        for (const { transition } of beyond) if (transition) this.#unflagSaveInside(transition);
      }
      this.#tellSoon(receipt);
    }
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
