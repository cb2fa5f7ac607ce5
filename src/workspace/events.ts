import type { EventMessage, EventName, Events } from "../model/wire/index.ts";

/** A list of listeners to one kind of news. */
export class Signal<Arguments extends unknown[]> {
  readonly #listeners = new Set<(...values: Arguments) => void>();

  readonly on = (listener: (...values: Arguments) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** A listener that fails must not fail the write that it was told about, which is already on disk. */
  emit(...values: Arguments): void {
    for (const listener of this.#listeners) {
      try {
        listener(...values);
      } catch (error) {
        console.error(error);
      }
    }
  }
}

/** What the workspace tells the views, through whoever carries it to them. */
export class EventBus {
  readonly #signal = new Signal<[message: EventMessage, toTab?: string]>();
  readonly onAny = this.#signal.on;

  emit<E extends EventName>(event: E, data: Events[E], toTab?: string): void {
    this.#signal.emit({ event, data } as EventMessage, toTab);
  }

  on<E extends EventName>(event: E, listener: (data: Events[E]) => void): () => void {
    return this.onAny((message) => message.event === event && listener(message.data as Events[E]));
  }
}
