import { z } from "zod";
import { defineTool } from "./definition.ts";
import { cursor } from "./fields.ts";

const board = z.string().optional();

export const canvasTools = [
  defineTool({
    name: "canvas_list",
    description: "Outline a board: its frames, each card's id, kind and first line, and its edges.",
    input: z.strictObject({ board, cursor }),
    effect: "read",
  }),
] as const;
