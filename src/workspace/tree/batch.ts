const QUIET_MS = 20;
const LONGEST_WAIT_MS = 1000;

/** Gathers keys until no new one has come for a moment, so that a rename's halves or a branch switch arrive as one. */
export class Batch<Key> {
  readonly #deliver: (keys: Key[]) => void;
  readonly #waiters: (() => void)[] = [];
  #keys = new Set<Key>();
  #timer: NodeJS.Timeout | undefined;
  #startedAt = 0;
  #lastAddedAt = 0;

  constructor(deliver: (keys: Key[]) => void) {
    this.#deliver = deliver;
  }

  /** A key that is already waiting does not prolong the wait, or one busy log file would hold up every save. */
  add(key: Key): void {
    if (this.#keys.has(key)) return;
    this.#keys.add(key);
    this.#lastAddedAt = performance.now();
    if (this.#keys.size > 1) return;
    this.#startedAt = this.#lastAddedAt;
    this.#wait(QUIET_MS);
  }

  /** Resolves once what is waiting now has been delivered. */
  async delivered(): Promise<void> {
    if (this.#keys.size > 0) await new Promise<void>((resolve) => this.#waiters.push(resolve));
  }

  /** Delivers what is waiting now. */
  flush(): void {
    clearTimeout(this.#timer);
    if (this.#keys.size > 0) this.#deliver(this.#take());
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#take();
  }

  #take(): Key[] {
    const keys = [...this.#keys];
    this.#keys = new Set();
    for (const resolve of this.#waiters.splice(0)) resolve();
    return keys;
  }

  #wait(delay: number): void {
    // Timers run before I/O: after a busy stretch, let the events that queued up meanwhile in first.
    this.#timer = setTimeout(() => setImmediate(() => this.#deliverIfQuiet()), delay);
  }

  #deliverIfQuiet(): void {
    if (this.#keys.size === 0) return;
    const left = Math.min(this.#lastAddedAt + QUIET_MS, this.#startedAt + LONGEST_WAIT_MS) - performance.now();
    if (left > 0) this.#wait(left);
    else this.#deliver(this.#take());
  }
}
