const OPEN = "<think>";
const CLOSE = "</think>";

type Emit = (kind: "answer" | "thinking", text: string) => void;

/** Local models often open their reply with `<think>…</think>`. This keeps it out of the answer, as it streams. */
export class InlineThinking {
  readonly #emit: Emit;
  #state: "start" | "thinking" | "answer" = "start";
  /** May be the beginning of a tag. */
  #held = "";

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  write(text: string): void {
    this.#held += text;
    if (this.#state === "start") {
      const start = this.#held.trimStart();
      if (start.length < OPEN.length && OPEN.startsWith(start)) return;
      this.#state = start.startsWith(OPEN) ? "thinking" : "answer";
      if (this.#state === "thinking") this.#held = start.slice(OPEN.length);
    }
    if (this.#state === "thinking") {
      const close = this.#held.indexOf(CLOSE);
      this.#release(close < 0 ? Math.max(0, this.#held.length - CLOSE.length) : close);
      if (close < 0) return;
      this.#held = this.#held.slice(CLOSE.length);
      this.#state = "answer";
    }
    this.#release(this.#held.length);
  }

  /** Ends one reply. */
  end(): void {
    this.#release(this.#held.length);
    this.#state = "start";
  }

  #release(length: number): void {
    if (length > 0) this.#emit(this.#state === "thinking" ? "thinking" : "answer", this.#held.slice(0, length));
    this.#held = this.#held.slice(length);
  }
}
