import type { Refusal } from "../../model/errors.ts";
import type { ChatSettings } from "../../model/wire/drawer.ts";

/**
 * One chat's messages that are still being prepared. That can take seconds, in which the person may press Stop or change
 * a setting, and the chat may not exist yet.
 */
export class Outbox {
  /** The latest, which a message's own must not overrule. */
  settings: ChatSettings;
  readonly #open = new Set<AbortController>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(settings: ChatSettings) {
    this.settings = settings;
  }

  get isEmpty(): boolean {
    return this.#open.size === 0;
  }

  /** Takes messages one at a time, in the order in which they came. */
  add(take: (withdrawal: AbortSignal) => Promise<void>): Promise<void> {
    const withdrawer = new AbortController();
    this.#open.add(withdrawer);
    const taking = this.#last.then(() => take(withdrawer.signal)).finally(() => this.#open.delete(withdrawer));
    this.#last = taking.catch(() => {});
    return taking;
  }

  withdraw(reason: Refusal): void {
    for (const withdrawer of this.#open) withdrawer.abort(reason);
  }
}
