/** A caller's later calls must not overtake an edit of its own that pauses. */
export class EditOrder {
  readonly #last = new Map<string, Promise<unknown>>();

  isWaiting(caller: string): boolean {
    return this.#last.has(caller);
  }

  /** Runs the work once the caller's edits so far have ended, well or badly. With none, it starts at once. */
  after<T>(caller: string, work: () => Promise<T>): Promise<T> {
    return this.#last.get(caller)?.then(work, work) ?? work();
  }

  /** As `after`, for an edit, which the caller's later work then waits for. */
  inTurn<T>(caller: string, edit: () => Promise<T>): Promise<T> {
    const done: Promise<T> = this.after(caller, edit).finally(
      () => this.#last.get(caller) === done && this.#last.delete(caller),
    );
    this.#last.set(caller, done);
    return done;
  }
}
