import { z } from "zod";
import type { Pointer } from "../pointer.ts";

/** One request: the schema of its parameters, and the type of its result. */
export interface Request<Params = unknown, Result = unknown> {
  /** Built on first use, since most daemons are asked only a few kinds of request. */
  schema(): z.ZodType<Params>;
  /** The same request, typed as answering a `T`. */
  gives<T>(): Request<Params, T>;
  /** Never set: it only carries the type. */
  result?: [Result];
}

export type ParamsOf<R> = R extends Request<infer Params> ? Params : never;
export type ResultOf<R> = R extends Request<unknown, infer Result> ? Result : never;

/** A request with these fields, or with parameters of this schema. */
export function takes(): Request<object, void>;
export function takes<Params>(schema: z.ZodType<Params>): Request<Params, void>;
export function takes<Fields extends z.ZodRawShape>(fields: Fields): Request<z.infer<z.ZodObject<Fields>>, void>;
export function takes(params: z.ZodType | z.ZodRawShape = {}): Request {
  let schema: z.ZodType | undefined;
  const request: Request<unknown, never> = {
    schema: () => (schema ??= params instanceof z.ZodType ? params : z.object(params)),
    gives: () => request,
  };
  return request;
}

export const text = z.string();
export const flag = z.boolean();
export const count = z.int().min(0);
/** No file system takes a NUL in a name. */
export const path = text.regex(/^[^\0]*$/, "That is not a path");
/** A repeated one gets the first answer (W6). */
export const callId = text;

const position = z.object({ line: count, column: count.optional() });

const box = z.object({ x: count, y: count, width: count.min(1), height: count.min(1) });

export const pointer = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("whole"), path }),
  z.object({ kind: z.literal("section"), path, heading: z.array(text) }),
  z.object({ kind: z.literal("passage"), path, version: text.optional(), from: position, to: position }),
  z.object({ kind: z.literal("cards"), path, ids: z.array(text) }),
  z.object({
    kind: z.literal("region"),
    path,
    version: text.optional(),
    page: count.min(1).optional(),
    box: box.optional(),
  }),
  z.object({ kind: z.literal("removed"), path, id: text }),
]) satisfies z.ZodType<Pointer>;
