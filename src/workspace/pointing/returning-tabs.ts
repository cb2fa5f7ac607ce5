import type { Background } from "../events.ts";
import type { Records } from "../state/records.ts";

/** Longer than the app ever waits between two tries to connect. */
const LONGEST_WAIT_MS = 3000;

/**
 * A tab keeps what the person did while the daemon was down, and sends it when it is back. An agent's call may be what
 * starts the daemon, so the queue is not handed out before the tabs that were open have returned, or have had time to.
 */
export class ReturningTabs {
  readonly #records: Records;
  readonly #background: Background;
  readonly #back = Promise.withResolvers<void>();
  readonly #present = new Set<string>();
  #missing: number;

  constructor({ records, background }: { records: Records; background: Background }) {
    this.#records = records;
    this.#background = background;
    this.#missing = records.get<number>("queue", "tabs") ?? 0;
    if (this.#missing === 0) this.#back.resolve();
    else setTimeout(() => this.#expect(0), LONGEST_WAIT_MS).unref();
  }

  get back(): Promise<void> {
    return this.#back.promise;
  }

  get isAnyOpen(): boolean {
    return this.#present.size > 0;
  }

  /** Call it once the tab has sent all that it kept. Gives what to call when it leaves. */
  arrive(tab: string): () => void {
    const isNew = !this.#present.has(tab);
    this.#present.add(tab);
    if (isNew) this.#expect(Math.max(0, this.#missing - 1));
    return () => this.#present.delete(tab) && this.#expect(this.#missing);
  }

  #expect(missing: number): void {
    this.#missing = missing;
    if (missing === 0) this.#back.resolve();
    this.#background.run(() => this.#records.set("queue", "tabs", missing + this.#present.size));
  }
}
