import { Signal } from "../model/signal.ts";
import type { Notice } from "../model/wire/files.ts";
import type { EventMessage, EventName, Events } from "../model/wire/index.ts";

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

/** What the person must be told about the project. Each stays until it is dismissed. */
export class Notices {
  readonly #messages = new Map<string, string>();
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  list(): Notice[] {
    return Array.from(this.#messages, ([id, message]) => ({ id, message }));
  }

  raise(id: string, message: string): void {
    if (this.#messages.get(id) === message) return;
    this.#messages.set(id, message);
    this.#changed();
  }

  dismiss(id: string): void {
    if (this.#messages.delete(id)) this.#changed();
  }
}

/** Work that has no caller to hear of its failure. None starts once the workspace is closing. */
export class Background {
  readonly #closing = new AbortController();
  readonly signal = this.#closing.signal;

  run(work: () => void): void {
    try {
      if (!this.signal.aborted) work();
    } catch (error) {
      console.error(error);
    }
  }

  /** For work that the answer which is about to go out need not wait for. */
  afterAnswer(work: () => void): void {
    setImmediate(() => this.run(work));
  }

  stop(): void {
    this.#closing.abort();
  }
}
