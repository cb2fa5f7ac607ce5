import type { Card, Edge } from "../../model/board/types.ts";
import type { Drawing } from "../../model/drawing/drawing.ts";
import type { Failure } from "../../model/errors.ts";
import type { ImageBlock } from "../../model/tool.ts";

export interface CardsPicture {
  cards: Card[];
  edges: Edge[];
  /** What each page card shows, by card id. */
  texts: Map<string, string>;
  /** The real path of each image that may be shown, by card id. */
  images: Map<string, string>;
}

export type Job =
  { kind: "image"; real: string } | ({ kind: "cards" } & CardsPicture) | { kind: "drawing"; drawing: Drawing };

export type Outcome = { image: ImageBlock } | { failure: Failure };

/** Models shrink anything larger, and refuse files of more than a few megabytes. */
export const MODEL_LIMITS = { edge: 1568, bytes: 1024 * 1024 } as const;
