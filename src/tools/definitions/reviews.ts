import { z } from "zod";
import { defineTool } from "./definition.ts";
import { path } from "./fields.ts";

export const reviewTools = [
  defineTool({
    name: "review_request",
    description: "Show a document, or with no path your changes, and wait for the person's verdict and remarks.",
    input: z.strictObject({ path: path.optional(), message: z.string().max(4000).optional() }),
    effect: "signal",
  }),
] as const;
