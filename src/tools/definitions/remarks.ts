import { z } from "zod";
import { defineTool } from "./definition.ts";
import { cursor, path } from "./fields.ts";

const id = z.number();
const text = z.string().trim().min(1).max(20_000);

export const remarkTools = [
  defineTool({
    name: "remark_list",
    description: "List the open threads of remarks, with their places.",
    input: z.strictObject({ path: path.optional(), cursor }),
    effect: "signal",
  }),
  defineTool({
    name: "remark_reply",
    description: "Answer remarks, in Markdown. Answer every one; `done` says that it is handled.",
    input: z.strictObject({ replies: z.array(z.strictObject({ id, text, done: z.boolean().optional() })).min(1) }),
    effect: "signal",
  }),
  defineTool({
    name: "remark_add",
    description: "Ask the person, or report a finding, at a link, `a.ts#L3-L9` or `a.md#Heading`.",
    input: z.strictObject({ link: z.string().min(1), text }),
    effect: "signal",
  }),
  defineTool({
    name: "remark_apply",
    description: "Put in the replacement that a remark carries.",
    input: z.strictObject({ id }),
    effect: "edit",
  }),
] as const;
