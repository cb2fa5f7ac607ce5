import type { SessionSetup } from "../../protocol.ts";

/** The tools and instructions alone take about 3,000 tokens. */
export const LEAST_CONTEXT = 8_192;

/** Kept free for the answer. */
const LEAST_ANSWER = 512;
/** By bytes, since a Chinese character is nearer to one token than to a quarter. */
const BYTES_PER_TOKEN = 3.5;
const PICTURE_TOKENS = 1_200;
/** Not sent, or not counted. */
const UNCOUNTED = /^(usage|timestamp|api|provider|model|stopReason|responseId|\w*[sS]ignature)$/;

export const amount = (tokens: number): string => tokens.toLocaleString("en");

/** An estimate, for messages, tools or any part of them. */
export function tokensIn(value: unknown): number {
  let pictures = 0;
  const json = JSON.stringify(value, (key, part) => {
    if (part?.type === "image" && part.data) pictures++;
    else if (!UNCOUNTED.test(key)) return part;
    return undefined;
  });
  return Math.ceil(Buffer.byteLength(json) / BYTES_PER_TOKEN) + pictures * PICTURE_TOKENS;
}

export const fits = (tokens: number, contextWindow: number): boolean => tokens + LEAST_ANSWER <= contextWindow;

/** Says by how much `content` would not fit even in a new chat, or nothing if it would. */
export function excessOf(what: string, content: unknown, setup: SessionSetup, window: number): string | undefined {
  const tokens = tokensIn(content);
  const room = Math.max(0, window - LEAST_ANSWER - tokensIn([setup.instructions, setup.tools]));
  if (tokens <= room) return undefined;
  return `${what} is about ${amount(tokens)} tokens, and this model has room for about ${amount(room)}.`;
}
