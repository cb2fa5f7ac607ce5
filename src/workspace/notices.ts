import type { Notice } from "../model/wire/project.ts";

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
