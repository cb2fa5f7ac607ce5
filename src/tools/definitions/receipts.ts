import { z } from "zod";
import { defineTool } from "./definition.ts";
import { cursor } from "./fields.ts";

const receipt = z.union([z.string(), z.number()]);

export const receiptTools = [
  defineTool({
    name: "receipt_list",
    description:
      "What changed or was undone since you last looked, and by whom. Do not put back what the person undid. " +
      "`since` is a receipt id (0 for all) or an ISO time.",
    input: z.strictObject({ since: receipt.optional(), path: z.string().optional(), cursor }),
    effect: "read",
  }),
  defineTool({
    name: "receipt_write",
    description: "Add a note of your own to the history that the person sees, such as why you made a change.",
    input: z.strictObject({ note: z.string().min(1).max(10_000), link: z.string().optional() }),
    effect: "signal",
  }),
  defineTool({
    name: "receipt_undo",
    description:
      "Undo one of your own changes by its receipt id, keeping all later work. " +
      "`outside_only` keeps what it changed inside the fence. Give `nothing_moved` only when a refusal asks for it.",
    input: z.strictObject({ receipt, outside_only: z.boolean().optional(), nothing_moved: z.boolean().optional() }),
    effect: "edit",
  }),
] as const;
