import type { BoardOp } from "../board/ops.ts";
import type { DocumentPath } from "../document.ts";
import type { Saved } from "./documents.ts";

export interface Viewport {
  x: number;
  y: number;
  zoom: number;
}

export interface BoardRequests {
  /** All or none, on the board as it is now. A repeated `callId` gets the first answer (W6). */
  "board.edit"(params: { path: DocumentPath; ops: BoardOp[]; callId: string }): Saved;
  /** The project's default board, imported from AI Canvas if need be. It may not exist yet: the first edit makes it. */
  "board.default"(params: object): { path: DocumentPath };
  "viewport.get"(params: { path: DocumentPath }): Viewport | null;
  "viewport.set"(params: { path: DocumentPath; viewport: Viewport }): void;
}
