import { Refusal } from "../../model/errors.ts";

export const DRAWER_LIMITS = {
  chats: 500,
  loadedChats: 16,
  runsAtOnce: 4,
  waitingMessages: 20,
  messageCharacters: 200_000,
  idleMs: 10 * 60_000,
  startsPerMinute: 30,
  sendsPerMinute: 60,
  toolCallsPerMinute: 600,
} as const;

/** A token bucket: two numbers, however many calls it has seen. */
export class RateLimit {
  readonly #what: string;
  readonly #perMinute: number;
  #tokens: number;
  #filledAt = performance.now();

  constructor(what: string, perMinute: number) {
    this.#what = what;
    this.#perMinute = perMinute;
    this.#tokens = perMinute;
  }

  take(): void {
    const now = performance.now();
    this.#tokens = Math.min(this.#perMinute, this.#tokens + ((now - this.#filledAt) * this.#perMinute) / 60_000);
    this.#filledAt = now;
    if (this.#tokens < 1) {
      throw new Refusal(
        "RATE_LIMITED",
        `The drawer allows ${this.#perMinute} ${this.#what} a minute.`,
        "Wait a moment.",
      );
    }
    this.#tokens--;
  }
}
