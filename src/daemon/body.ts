import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { Refusal, toFailure } from "../model/errors.ts";
import { isRecord } from "../model/json/parse.ts";
import { LIMITS } from "../model/limits.ts";

export const requestTooLarge = (limit: number = LIMITS.requestBytes): Refusal =>
  new Refusal(
    "TOO_LARGE",
    `The request is over the limit of ${limit.toLocaleString("en")} bytes.`,
    "Send it in smaller parts.",
  );

/** The request's JSON object; no body counts as an empty one. */
export async function readBody(
  request: IncomingMessage,
  limit: number = LIMITS.requestBytes,
): Promise<Record<string, unknown>> {
  if (Number(request.headers["content-length"]) > limit) throw requestTooLarge(limit);
  const chunks: Buffer[] = [];
  let size = 0;
  // Leaving the loop must not destroy the connection, or the refusal would never arrive.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw requestTooLarge(limit);
    chunks.push(chunk);
  }
  return size === 0 ? {} : parseObject(Buffer.concat(chunks).toString());
}

/** Calls back with each line of a body that goes on and on. One that is over the limit ends the connection. */
export function onLines(body: Readable, listener: (line: string) => void, limit = Infinity): void {
  let begun = "";
  // Whoever holds the connection hears of its end.
  body.on("error", () => {});
  body.setEncoding("utf8").on("data", (chunk: string) => {
    const [first = "", ...others] = chunk.split("\n");
    begun += first;
    if (begun.length > limit) return void body.destroy();
    for (const next of others) {
      listener(begun);
      begun = next;
    }
  });
}

export function parseObject(json: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new Refusal("INVALID", `The request is not JSON: ${toFailure(error).message}.`);
  }
  if (isRecord(value)) return value;
  throw new Refusal("INVALID", "The request must be a JSON object.");
}
