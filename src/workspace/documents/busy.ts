import type { ReceiptId } from "../../model/receipt.ts";
import type { EventBus } from "../events.ts";
import { BUSY_ACT, OUTSIDE } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Database } from "../state/database.ts";

interface Parts {
  db: Database;
  events: EventBus;
  log: ChangeLog;
}

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** A file is busy once other programs, and nobody else, have changed it this often and by this much. */
const PACES = [
  { steps: 20, within: MINUTE_MS, characters: 0 },
  { steps: 60, within: 2 * HOUR_MS, characters: 0 },
  { steps: 200, within: 24 * HOUR_MS, characters: 0 },
  { steps: 4, within: HOUR_MS, characters: 4 * 2 ** 20 },
];
const MOST_STEPS = Math.max(...PACES.map(({ steps }) => steps));
const RECEIPT_LASTS_MS = HOUR_MS;

const RECENT = `SELECT s.at, s.receipt, s.typed + s.erased AS characters, r.conversation
  FROM changes s LEFT JOIN receipts r ON r.id = s.receipt WHERE document = ? ORDER BY s.id DESC LIMIT ?`;

interface Recent {
  at: number;
  receipt: ReceiptId | null;
  characters: number;
  conversation: string | null;
}

/** Logs and generated files. Their changes are all kept, but in one receipt an hour, so that they bury nothing. */
export class BusyFiles {
  readonly #parts: Parts;
  #open: { receipt: ReceiptId; since: number; documents: Set<number> } | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    const close = () => {
      this.#open = undefined;
    };
    // What is flagged under a fence, and undone from its banner, must not reach back to before it.
    parts.events.on("fence.changed", close);
    parts.db.replaced.on(close);
  }

  /** Whether its changes have been going to the receipt that is open. */
  has(document: number): boolean {
    return this.#open?.documents.has(document) === true;
  }

  /** The receipt for a document's next outside change, if it is busy. */
  receiptFor(document: number): ReceiptId | undefined {
    const { db, log } = this.#parts;
    const recent = db.all<Recent>(RECENT, document, MOST_STEPS);
    const isBusy = PACES.some(({ steps, within, characters }) => {
      const last = recent.slice(0, steps);
      return (
        last.length === steps &&
        last.every(({ at, conversation }) => conversation === OUTSIDE.id && Date.now() - at < within) &&
        last.reduce((sum, step) => sum + step.characters, 0) >= characters
      );
    });
    if (!isBusy) {
      // A document's steps in one receipt must follow each other.
      if (this.has(document)) this.#open = undefined;
      return undefined;
    }
    let open = this.#open;
    const isInterrupted = this.has(document) && recent[0]?.receipt !== open?.receipt;
    if (!open || isInterrupted || Date.now() - open.since > RECEIPT_LASTS_MS || !log.receipts.isOpen(open.receipt))
      open = { receipt: log.receipts.add(BUSY_ACT, "change"), since: Date.now(), documents: new Set() };
    open.documents.add(document);
    this.#open = open;
    return open.receipt;
  }
}
