import type { Hunk } from "../text.ts";

/** What an undo would put back, beside what is there now. */
export interface Overlap {
  older: string;
  current: string;
}

/** What becomes of one hunk of an undo. With nothing set, later work has already done what it would. */
export interface Placement {
  /** Its place has not moved, so it merges word by word. */
  inPlace?: Hunk;
  /** Its place is gone. */
  lost?: Hunk;
  /** It has been put into today's text. */
  placed?: Hunk;
  overlap?: Overlap;
  /** An overlap that the merge may find too, and then tells better. */
  doubt?: Overlap;
}

export const GONE = "(That text is no longer there.)";
