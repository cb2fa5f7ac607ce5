import { setImmediate } from "node:timers/promises";
import type { HttpBindings } from "@hono/node-server";
import type { Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { z } from "zod";
import { checked, type ErrorCode } from "../../model/errors.ts";
import { readBody } from "../body.ts";
import type { Bearer } from "../gate.ts";

type Environment = { Bindings: HttpBindings; Variables: { bearer: Bearer } };
export type App = Hono<Environment>;

/** The request's JSON body, if it fits the schema. */
export const bodyOf = async <T>(c: Context<Environment>, schema: z.ZodType<T>): Promise<T> =>
  checked(c.req.path, schema, await readBody(c.env.incoming));

/** Aborted once the client has hung up. Ask for it after reading the body, just before the work. */
export async function cancellationOf({ incoming: { socket }, outgoing }: HttpBindings): Promise<AbortSignal> {
  const hungUp = new AbortController();
  const abort = () => outgoing.writableEnded || hungUp.abort();
  if (socket.readableEnded || socket.destroyed) abort();
  // The request's own signal waits for the socket to close, which is several turns after its end.
  socket.once("end", abort);
  outgoing.once("close", () => {
    socket.off("end", abort);
    abort();
  });
  // If we were busy, the hang-up may be waiting right behind the request. It is read in the next turn of the loop.
  await setImmediate();
  await setImmediate();
  return hungUp.signal;
}

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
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

export const statusOf = (code: ErrorCode): ContentfulStatusCode => STATUSES[code] ?? 400;
