import type { IncomingMessage } from "node:http";
import { Refusal, toFailure } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";

export const requestTooLarge = (limit: number = LIMITS.requestBytes): Refusal =>
  new Refusal(
    "TOO_LARGE",
    `The request is over the limit of ${limit.toLocaleString("en")} bytes.`,
    "Send it in smaller parts.",
  );

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The request's JSON object; no body counts as an empty one. Only our own processes are taken to send a `T`. */
export async function readBody<T = Record<string, unknown>>(
  request: IncomingMessage,
  limit: number = LIMITS.requestBytes,
): Promise<T> {
  if (Number(request.headers["content-length"]) > limit) throw requestTooLarge(limit);
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop must not destroy the connection, or the refusal would never arrive.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw requestTooLarge(limit);
    chunks.push(chunk);
  }

  let value: unknown;
  try {
    value = size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString());
  } catch (error) {
    throw new Refusal("INVALID", `The request is not JSON: ${toFailure(error).message}.`);
  }
  if (!isObject(value)) throw new Refusal("INVALID", "The request must be a JSON object.");
  return value as T;
}
