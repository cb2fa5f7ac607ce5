import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as decoded } from "node:querystring";
import { setImmediate } from "node:timers/promises";
import type { z } from "zod";
import { checked, type ErrorCode } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import type { Bearer } from "../gate.ts";

/** A request that has passed the gate. */
export interface Exchange {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
  url: URL;
  bearer: Bearer;
}

/**
 * By method and path, in which a last `*` stands for one name. What a route gives is sent as JSON; one that gives
 * nothing answers by itself. They use Node's own objects, since loading `Request` and `Response` would add a fifth to
 * the daemon's start.
 */
export type Routes = Record<`${"GET" | "POST"} /${string}`, (exchange: Exchange) => unknown>;

/** What the route's `*` stood for. */
export const nameIn = ({ url }: Exchange): string => decoded(url.pathname.slice(url.pathname.lastIndexOf("/") + 1));

export const queryOf = ({ url }: Exchange, name: string): string | undefined => url.searchParams.get(name) ?? undefined;

export const callIdOf = ({ incoming }: Exchange): string | undefined => incoming.headers["idempotency-key"]?.toString();

/** The request's JSON body, if it fits the schema. */
export const bodyOf = async <T>({ url, incoming }: Exchange, schema: z.ZodType<T>): Promise<T> =>
  checked(url.pathname, schema, await readBody(incoming));

/** Aborted once the client has hung up. */
export function hangUpOf({ incoming: { socket }, outgoing }: Exchange): AbortSignal {
  const hungUp = new AbortController();
  const abort = () => outgoing.writableEnded || hungUp.abort();
  if (socket.readableEnded || socket.destroyed) abort();
  // The request's own signal waits for the socket to close, which is several turns after its end.
  socket.once("end", abort);
  outgoing.once("close", () => {
    socket.off("end", abort);
    abort();
  });
  return hungUp.signal;
}

/** If we were busy, a request's cancellation may be waiting right behind it. That is read in the next turn of the loop. */
export async function readWhatFollows(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Ask for it after reading the body, just before the work. */
export async function cancellationOf(exchange: Exchange): Promise<AbortSignal> {
  const signal = hangUpOf(exchange);
  await readWhatFollows();
  return signal;
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  OUTSIDE_ROOTS: 403,
  OUTSIDE_FENCE: 403,
  READ_ONLY: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  UNREADABLE: 422,
  RATE_LIMITED: 429,
  INTERNAL: 500,
  SAVE_FAILED: 507,
};

export const statusOf = (code: ErrorCode): number => STATUSES[code] ?? 400;
