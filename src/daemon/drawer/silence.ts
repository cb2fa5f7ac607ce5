import { DRAWER_LIMITS } from "./limits.ts";

/** Times how long a provider has sent nothing. */
export class SilenceTimer {
  readonly #onLong: () => void;
  readonly #onTooLong: () => void;
  #timers: NodeJS.Timeout[] = [];

  constructor(onLong: () => void, onTooLong: () => void) {
    this.#onLong = onLong;
    this.#onTooLong = onTooLong;
  }

  restart(): void {
    this.stop();
    this.#timers = [
      setTimeout(this.#onLong, DRAWER_LIMITS.longSilenceMs).unref(),
      setTimeout(this.#onTooLong, DRAWER_LIMITS.longestSilenceMs).unref(),
    ];
  }

  stop(): void {
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
  }
}
