import { z } from "zod";
import type { BoardOp } from "../board/ops.ts";
import type { DocumentPath } from "../document.ts";
import type { Saved } from "./documents.ts";
import { callId, path, takes } from "./request.ts";

export type Viewport = z.infer<typeof viewport>;
const viewport = z.object({ x: z.number(), y: z.number(), zoom: z.number().positive() });

/** The engine checks each operation as it runs it. */
const ops = z.custom<BoardOp[]>(Array.isArray, "must be a list");

export const BOARD_REQUESTS = {
  /** All or none, on the board as it is now. */
  "board.edit": takes({ path, ops, callId }).gives<Saved>(),
  /** The project's default board, imported from AI Canvas if need be. It may not exist yet: the first edit makes it. */
  "board.default": takes().gives<{ path: DocumentPath }>(),
  "viewport.get": takes({ path }).gives<Viewport | null>(),
  "viewport.set": takes({ path, viewport }),
};
