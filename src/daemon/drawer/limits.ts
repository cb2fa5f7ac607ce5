import { Refusal } from "../../model/errors.ts";

export const DRAWER_LIMITS = {
  chats: 500,
  loadedChats: 16,
  runsAtOnce: 4,
  waitingMessages: 20,
  messageCharacters: 200_000,
  idleMs: 10 * 60_000,
  longSilenceMs: 15_000,
  /** Short of the five minutes after which Pi would quietly try twice more. A local model on a CPU can need most of it. */
  longestSilenceMs: 4 * 60_000,
  startsPerMinute: 30,
  sendsPerMinute: 60,
  toolCallsPerMinute: 600,
} as const;

/** A token bucket: two numbers, however many calls it has seen. Each call of the result takes one token, or is refused. */
export function rateLimit(what: string, perMinute: number): () => void {
  let tokens = perMinute;
  let filledAt = performance.now();
  return () => {
    const now = performance.now();
    tokens = Math.min(perMinute, tokens + ((now - filledAt) * perMinute) / 60_000);
    filledAt = now;
    if (tokens < 1)
      throw new Refusal("RATE_LIMITED", `The drawer allows ${perMinute} ${what} a minute.`, "Wait a moment.");
    tokens--;
  };
}
