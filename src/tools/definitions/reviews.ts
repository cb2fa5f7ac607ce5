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
  defineTool({
    name: "plan_answer",
    description: "Ends the review of a plan and gives what the person said of it, for a client's plan hooks.",
    input: z.strictObject({
      sent: z.array(z.number()).optional(),
      closeOnly: z.boolean().optional(),
      inherited: z.string().optional(),
    }),
    effect: "signal",
    hidden: true,
  }),
] as const;
