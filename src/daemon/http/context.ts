import type { HttpBindings } from "@hono/node-server";
import type { Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { ErrorCode } from "../../model/errors.ts";
import type { Bearer } from "../gate.ts";

export type App = Hono<{ Bindings: HttpBindings; Variables: { bearer: Bearer } }>;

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
