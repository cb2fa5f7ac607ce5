import { z } from "zod";
import { defineTool } from "./definition.ts";
import { cursor, path, version } from "./fields.ts";

export const fileTools = [
  defineTool({
    name: "roots_describe",
    description: "List the folders that you may use, your rights in them, and any fence that the person has set.",
    input: z.strictObject({}),
    effect: "read",
  }),
  defineTool({
    name: "file_list",
    description: "List the pages, boards, drawings and folders in a folder; the project by default.",
    input: z.strictObject({ path: z.string().optional(), cursor }),
    effect: "read",
  }),
  defineTool({
    name: "file_read",
    description:
      "Read a text file with its version. Paths are relative to the project, or absolute in an allowed root.",
    input: z.strictObject({ path, cursor }),
    effect: "read",
  }),
  defineTool({
    name: "file_write",
    description: "Create a Markdown page. Replacing one needs the `version` that you read; prefer file_patch.",
    input: z.strictObject({ path, content: z.string(), version }),
    effect: "edit",
  }),
  defineTool({
    name: "file_patch",
    description:
      "Edit a Markdown page, or code that the person pointed at, all edits or none. Each `old` must match exactly once; `append` puts `new` after it, or " +
      "at the end. `path` may be a link: matches are then confined to it, and an edit with no `old` replaces it.",
    input: z.strictObject({
      path,
      edits: z
        .array(z.strictObject({ old: z.string().optional(), new: z.string(), append: z.boolean().optional() }))
        .min(1),
      version,
    }),
    effect: "edit",
  }),
] as const;
