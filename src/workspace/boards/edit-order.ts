/** A caller's later edits must not overtake one that is long, or that waits for the engine to load. */
export class EditOrder {
  readonly #last = new Map<string, Promise<unknown>>();

  isWaiting(caller: string): boolean {
    return this.#last.has(caller);
  }

  /** Makes the edit once the caller's earlier ones have ended, well or badly. */
  inTurn<T>(caller: string, edit: () => Promise<T>): Promise<T> {
    const done: Promise<T> = Promise.allSettled([this.#last.get(caller)])
      .then(edit)
      .finally(() => this.#last.get(caller) === done && this.#last.delete(caller));
    this.#last.set(caller, done);
    return done;
  }
}
