import { unlessRefused } from "../../model/errors.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import type { Transition } from "../kinds/kind.ts";
import { type Act, OUTSIDE } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Fence } from "../pointing/fence.ts";

interface Parts {
  access: Access;
  background: Background;
  documents: Documents;
  events: EventBus;
  fence: Fence;
  log: ChangeLog;
}

/** A client's hook runs straight after its own edit, so an older outside change is somebody else's. */
const CREDIT_WINDOW_MS = 30_000;

/** What becomes of other programs' changes once they are recorded: a flag if they pass the fence, and credit. */
export class OutsideChanges {
  readonly #parts: Parts;
  readonly #news = new Map<ReceiptId, (Transition | undefined)[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.documents.announcer.recorded.on((receipt, transition) => {
      // The views are told once for each burst, after the read that came upon it has finished.
      if (this.#news.size === 0) queueMicrotask(() => parts.background.run(() => this.#announce()));
      const news = this.#news.get(receipt) ?? [];
      this.#news.set(receipt, news);
      if (parts.fence.isUp) news.push(transition);
    });
  }

  /** An outside agent says that its own tool has just written this file. */
  credit(conversation: Conversation, tool: string, real: string): void {
    const { access, documents, events, log } = this.#parts;
    const path = unlessRefused(() => access.locate(real, { agent: false }).path);
    if (path === undefined) return;
    documents.catchUp(path, { wasSaved: true });
    // Its flag goes with it to the new receipt.
    this.#announce();
    const [step] = log.steps.recent(log.heads.at(path)?.id ?? 0, 0, 1);
    const outside = step?.conversation === OUTSIDE.id ? log.receipts.get(step.receipt ?? 0) : undefined;
    if (!step || !outside || Date.now() - outside.at > CREDIT_WINDOW_MS) return;
    const act: Act = { conversation, tool, pointers: [{ kind: "whole", path }] };
    const receipt = log.receipts.reassign(step.id, outside.id, act);
    events.emit("history.cleared", {});
    events.emit("history.unseen", { path });
    log.receipts.announce(receipt);
  }

  #announce(): void {
    const { fence, log } = this.#parts;
    const news = [...this.#news];
    this.#news.clear();
    for (const [receipt, transitions] of news) {
      if (transitions.length > 0 && !fence.holdsAll(transitions)) log.receipts.flagOutsideFence(receipt);
      log.receipts.announce(receipt);
    }
  }
}
