import type { Box } from "../../model/board/geometry.ts";
import type { Card, Edge } from "../../model/board/types.ts";
import type { Drawing } from "../../model/drawing/drawing.ts";
import type { Mark } from "../../model/marks.ts";
import type { ImageBlock } from "../../model/tool.ts";

export interface CardsPicture {
  cards: Card[];
  edges: Edge[];
  /** What each page card shows, by card id. */
  texts: Map<string, string>;
  /** The real path of each image that may be shown, by card id. */
  images: Map<string, string>;
  /** Why a card has nothing to show, where its file or its part of that is gone. */
  losses?: Map<string, string>;
}

/** A box that lies inside the upright picture. `version` names the bytes. */
export interface CropJob {
  bytes: Uint8Array;
  version: string;
  box: Box;
}

export type CropsJob = Omit<CropJob, "box"> & { boxes: Box[] };

/** `image` shows that part of the `region` that the marks were drawn on. */
export interface MarksJob {
  image: ImageBlock;
  shows: Box;
  region: Box;
  marks: Mark[];
}

export type PaintJob =
  | { kind: "bytes"; bytes: Uint8Array }
  | ({ kind: "marks" } & MarksJob)
  | { kind: "image"; real: string }
  | ({ kind: "cards" } & CardsPicture)
  | { kind: "drawing"; drawing: Drawing };

export type MeasureJob = { kind: "diagram"; source: string } | { kind: "maths"; tex: string; isDisplay: boolean };

export type Job = PaintJob | MeasureJob | ({ kind: "crops" } & CropsJob);

/** Models shrink anything larger, and refuse files of more than a few megabytes. */
export const MODEL_LIMITS = { edge: 1568, bytes: 1024 * 1024, sharpBytes: 3 * 1024 * 1024 } as const;

export const blockOf = (bytes: Uint8Array, type: "png" | "jpg"): ImageBlock => ({
  type: "image",
  data: Buffer.from(bytes).toString("base64"),
  mimeType: type === "png" ? "image/png" : "image/jpeg",
});
