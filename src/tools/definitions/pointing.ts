import { z } from "zod";
import { defineTool } from "./definition.ts";
import { cursor } from "./fields.ts";

export const pointingTools = [
  defineTool({
    name: "canvas_pull",
    description: "Take what the person queued with Add to chat: passages, cards and frames, with their notes.",
    input: z.strictObject({ cursor }),
    effect: "signal",
  }),
  defineTool({
    name: "canvas_peek",
    description: "Read the queue without emptying it.",
    input: z.strictObject({ cursor }),
    effect: "read",
    hidden: true,
  }),
  defineTool({
    name: "canvas_enqueue",
    description: "Add cards to the queue.",
    input: z.strictObject({ nodes: z.array(z.object({ id: z.string() })).min(1), board: z.string().optional() }),
    effect: "signal",
    hidden: true,
  }),
  defineTool({
    name: "link_read",
    description:
      "Read exactly what onlythis:// and mindraw:// links point at: a passage, section, page, cards or a frame. " +
      "Use it instead of opening the file. `link` may be any text that holds links. `image` adds a picture of cards.",
    input: z.strictObject({ link: z.string().min(1), image: z.boolean().optional(), cursor }),
    effect: "read",
  }),
  defineTool({
    name: "current_page_read",
    description: 'Read the page that the person has open ("this page"); for a board, its outline.',
    input: z.strictObject({ cursor }),
    effect: "read",
  }),
  defineTool({
    name: "selection_read",
    description: "Read the text or cards that the person has selected.",
    input: z.strictObject({ cursor }),
    effect: "read",
  }),
  defineTool({
    name: "reference_open",
    description: "Show the person a file by its path, or the place that a link names, highlighted.",
    input: z.strictObject({ link: z.string().min(1) }),
    effect: "signal",
  }),
  defineTool({
    name: "knowledge_query",
    description:
      'Search pages, cards, drawings, then code, by words or "exact phrase", not meaning: try synonyms too. Gives ranked passages ' +
      "with links to cite. `path` keeps to one folder or file.",
    input: z.strictObject({
      query: z.string().min(1),
      limit: z.number().int().min(1).max(100).optional(),
      path: z.string().optional(),
    }),
    effect: "read",
  }),
  defineTool({
    name: "prompt_context",
    description: "What a prompt's links and the queue hold, for a client's prompt hook.",
    input: z.strictObject({ prompt: z.string(), plan: z.string().optional() }),
    effect: "signal",
    hidden: true,
  }),
] as const;
