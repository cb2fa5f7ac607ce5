/** A list of listeners to one kind of news. */
export class Signal<Arguments extends unknown[]> {
  readonly #listeners = new Set<(...values: Arguments) => void>();

  readonly #report: (error: unknown) => void;

  constructor(report = (error: unknown) => console.error(error)) {
    this.#report = report;
  }

  readonly on = (listener: (...values: Arguments) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** A listener that fails must neither keep the news from the others, nor fail the write that it was told about. */
  emit(...values: Arguments): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(...values);
      } catch (error) {
        this.#report(error);
      }
    }
  }
}

/** For the browser, which can treat a listener's fault as an uncaught one, and still carry on. */
export const browserSignal = <Arguments extends unknown[] = []>() =>
  new Signal<Arguments>((error) => reportError(error));
