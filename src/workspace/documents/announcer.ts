import { afterMove, type DocumentPath, isAtOrUnder } from "../../model/document.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { Signal } from "../../model/signal.ts";
import type { Conflict } from "../../model/wire/documents.ts";
import type { Access } from "../access/access.ts";
import { isInTrash } from "../disk/trash.ts";
import type { EventBus } from "../events.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import { type Act, type Move, OUTSIDE_ACT } from "../log/act.ts";
import type { DocumentCache } from "./cache.ts";

interface Parts {
  access: Access;
  cache: DocumentCache;
  events: EventBus;
}

/** Undefined when a view must open the document again instead. */
function changeForViews({ before, after, text, board, versions: ends }: Transition, act: Act) {
  if ((ends?.before ?? before?.version) !== before?.version) return undefined;
  if (!before || !after || before.kind !== after.kind) return undefined;
  const versions = { before: before.version, after: after.version };
  if (HANDLERS[after.kind].editing?.by !== "items") return text && { ...versions, text };
  // Another program may have added or mended an item that cannot be used, which a list of items does not show.
  const sameProblems = () => before.boardFile.problems.join() === after.boardFile.problems.join();
  return board && (act !== OUTSIDE_ACT || sameProblems()) ? { ...versions, board } : undefined;
}

/** Tells the views, and the floors above, what has happened to documents. */
export class Announcer {
  /** Any write, creation, deletion or move. */
  readonly changed = new Signal<[path: DocumentPath]>();
  readonly opened = new Signal<[path: DocumentPath]>();
  /** A step by another program has been recorded. A move has no transition. */
  readonly recorded = new Signal<[receipt: ReceiptId, step: number, transition?: Transition]>();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** For when a view cannot get from what it has to what is there by a change. */
  reset(path: DocumentPath): void {
    this.#parts.events.emit("document.reset", { path });
    this.changed.emit(path);
  }

  /** For when what the views may read or write has changed. */
  resetOpen(): void {
    for (const path of this.#parts.cache.openPaths()) this.#parts.events.emit("document.reset", { path });
  }

  step(transition: Transition, act: Act, receipt?: ReceiptId, dropped: Conflict[] = []): void {
    const { path } = transition;
    const change = changeForViews(transition, act);
    const by = { by: act.conversation, callId: act.callId, receipt, ...(dropped.length > 0 && { dropped }) };
    if (change) this.#parts.events.emit("document.changed", { path, ...change, ...by });
    else this.#parts.events.emit("document.reset", { path });
    this.changed.emit(path);
  }

  move({ from, to }: Move): void {
    const { access, cache, events } = this.#parts;
    const affected = cache.paths().filter((path) => isAtOrUnder(path, from) || isAtOrUnder(path, to));
    for (const path of affected) cache.drop(path);
    if (isInTrash(from) || isInTrash(to)) events.emit("trash.changed", {});
    else {
      for (const path of access.knownPaths()) access.remember(afterMove(path, from, to));
      events.emit("document.moved", { from, to });
    }
    for (const path of cache.openPaths())
      if (isAtOrUnder(path, to) || (isAtOrUnder(path, from) && isInTrash(to))) events.emit("document.reset", { path });
    for (const path of [from, to]) if (!isInTrash(path)) this.changed.emit(path);
  }
}
