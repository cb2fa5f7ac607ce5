import type { Point } from "../../../model/board/geometry.ts";

export type Keys = Pick<MouseEvent, "shiftKey" | "altKey" | "ctrlKey" | "metaKey">;

/** A drag under way. It shows itself through the editor's preview, and edits the board only when it ends. */
export interface Gesture {
  /** `to` is on the board. */
  move(to: Point, keys: Keys): void;
  finish?(): void;
}

export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
