import type { z } from "zod";
import { Refusal } from "./errors.ts";

const describe = ({ path, message }: z.core.$ZodIssue) => (path.length > 0 ? `${path.join(".")}: ${message}` : message);

/** `value` as the schema reads it. If it does not fit, the refusal names `what` was asked and the fields at fault. */
export function checked<T>(what: string, schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new Refusal("INVALID", `${what}: ${parsed.error.issues.slice(0, 5).map(describe).join("; ")}.`);
}
