import type { Box, Point } from "../board/geometry.ts";
import type { Font } from "../board/text-layout.ts";

interface Paint {
  fill?: string;
  stroke?: string;
  strokeWidth?: number;
  dash?: number[];
  opacity?: number;
  /** Radians, about a point. */
  rotate?: { angle: number; x: number; y: number };
  /** Nothing of the shape shows beyond it. */
  clip?: Box;
}

/** What every painter draws, in board coordinates. Boards and drawings both become lists of these. */
export type Shape = Paint &
  (
    | ({ type: "box"; radius?: number } & Box)
    | ({ type: "ellipse" } & Box)
    /** `d` is SVG path data. */
    | { type: "path"; d: string }
    /** A cubic Bézier curve. Boards have thousands, and this spares printing and parsing a path for each. */
    | { type: "curve"; start: Point; startControl: Point; endControl: Point; end: Point }
    /** One line, already wrapped; `y` is its baseline. A viewer with other fonts keeps it to its `length`. */
    | ({ type: "text"; text: string; align?: "start" | "middle" | "end"; length?: number; family?: string } & Point &
        Font)
    /** `source` is a key that the painter's caller turns into pixels. One that `repeats` tiles its `clip`. */
    | ({ type: "image"; source: string; isThemed?: boolean; repeats?: boolean } & Box)
  );
