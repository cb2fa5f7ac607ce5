import { StateEffect, type Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

const answered = StateEffect.define<null>();

export const bringsAnswer = ({ effects }: Transaction): boolean => effects.some((effect) => effect.is(answered));

/** Answers that take time, about what is on screen, such as whether a link's file exists. */
export class Watched<Answer> {
  readonly #view: Pick<EditorView, "dispatch">;
  readonly #entries = new Map<string, { stop?(): void; answer?: Answer }>();
  readonly #asked = new Set<string>();
  #isDue = false;

  constructor(view: Pick<EditorView, "dispatch">) {
    this.#view = view;
  }

  /** The latest answer. `watch` runs if the question is new, and a later answer updates the editor. */
  ask(key: string, watch: (listener: (answer?: Answer) => void) => () => void): Answer | undefined {
    this.#asked.add(key);
    if (!this.#entries.has(key)) {
      const entry: { stop?(): void; answer?: Answer } = {};
      this.#entries.set(key, entry);
      entry.stop = watch((answer) => {
        // An answer that is known already comes at once, in the middle of an update.
        if (entry.stop && answer !== entry.answer) this.#announce();
        entry.answer = answer;
      });
    }
    return this.known(key);
  }

  known(key: string): Answer | undefined {
    return this.#entries.get(key)?.answer;
  }

  /** Stops watching all that was not asked since the last sweep. */
  sweep(): void {
    for (const [key, { stop }] of this.#entries) {
      if (this.#asked.has(key)) continue;
      stop?.();
      this.#entries.delete(key);
    }
    this.#asked.clear();
  }

  stop(): void {
    this.#asked.clear();
    this.sweep();
  }

  /** Answers come in batches, and one update does for all. */
  #announce(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#view.dispatch({ effects: answered.of(null) });
    });
  }
}
