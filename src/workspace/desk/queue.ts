import type { DocumentPath } from "../../model/document.ts";
import { type Failure, Refusal, toFailure } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import { refusalOf } from "../pointing/descriptions.ts";
import type { Queued } from "../pointing/queue.ts";
import type { Resolved } from "../pointing/resolver.ts";
import type { Call } from "./call.ts";
import { admit, readPointer } from "./reading.ts";

export interface Delivery extends Pick<Queued, "note" | "addedAt" | "byPerson"> {
  /** Reading counts as having been shown it, so do it only for what will be sent. */
  read(): Resolved | Failure;
  /** Which part of it is gone, when the rest can still be read. */
  loss?: string;
  /** Takes it off the queue, unless none of it could be read. Run it once all of it has been served. */
  take(): void;
}

/** The queue as one tool call sees it. */
export class DeskQueue {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** Whom it is for: the caller, another conversation, or whichever of several asks first. */
  get audience(): "me" | "other" | "undecided" {
    const { parts, caller } = this.#call;
    const { recipient, connectedCount } = parts.queue;
    if (recipient !== null) return recipient === caller.conversation.id ? "me" : "other";
    return connectedCount > 1 ? "undecided" : "me";
  }

  /** What is waiting, with what an earlier page of the same pull (`batch`) has taken. */
  deliveries(batch = Date.now()): Delivery[] {
    const { queue } = this.#call.parts;
    const reach = this.#call.reach();
    return queue
      .all()
      .filter(({ pulledAt = batch }) => pulledAt === batch)
      .filter(({ anchor, byPerson }) => byPerson || !reach.readable(anchor.pointer.path).isNone)
      .map(({ id, anchor, disclosed, note, addedAt, byPerson }) => {
        let wasRead = false;
        return {
          note,
          addedAt,
          byPerson,
          loss: anchor.loss?.what,
          take: () => {
            if (wasRead) queue.markPulled([id], this.#call.caller.conversation.id, batch);
          },
          read: () => {
            try {
              if (anchor.isLost) throw refusalOf(anchor);
              // The person's own item says why it cannot be read, where a fence would only say that it is not inside.
              if (byPerson && reach.boundsReads) this.#call.parts.resolver.resolve(anchor.pointer);
              const resolved = readPointer(this.#call, anchor.pointer, { disclosed }, reach);
              wasRead = true;
              return resolved;
            } catch (error) {
              if (error instanceof Refusal) return toFailure(error);
              throw error;
            }
          },
        };
      });
  }

  /** As an agent: it can queue only what it may read, and that opens nothing (P8). */
  add(path: DocumentPath, ids: string[]): void {
    const pointer: Pointer = { kind: "cards", path, ids };
    this.#call.about(pointer);
    this.#call.parts.queue.add([admit(this.#call, pointer).pointer], {
      byPerson: false,
      callId: this.#call.act.callId,
    });
  }

  /** For what the person is sending at this moment, with any closed files that its cards show them (A3). */
  readSent(pointer: Pointer): Resolved {
    const target = admit(this.#call, pointer);
    const disclosed = this.#call.parts.cardFiles.closedFilesOf(target);
    return readPointer(this.#call, pointer, { disclosed });
  }
}
