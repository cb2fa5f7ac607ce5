import { areaOf, contains, inflate, type Point } from "../../model/board/geometry.ts";
import { type Drawing, type DrawingElement, drawingScope } from "../../model/drawing/drawing.ts";
import { elementBox, isFrame } from "../../model/drawing/element.ts";
import { unlessRefused } from "../../model/errors.ts";

/** Room above a frame for its name, which counts as part of it. */
const FRAME_NAME_HEIGHT = 24;

/** The id of the smallest thing at a point. A shape and the text bound to it are one thing. */
export function idAt({ elements }: Drawing, point: Point, slack: number): string | undefined {
  const spot = { ...point, width: 0, height: 0 };
  const hits = elements
    .map((element) => ({ element, box: inflate(elementBox(element), isFrame(element) ? FRAME_NAME_HEIGHT : slack) }))
    .filter(({ box }) => contains(box, spot));
  const smallest = hits.sort((a, b) => areaOf(a.box) - areaOf(b.box))[0]?.element;
  return smallest?.containerId ?? smallest?.id;
}

/** Exactly what a pointer with these ids holds; nothing if it no longer resolves. */
export const heldBy = (drawing: Drawing, ids: readonly string[]): DrawingElement[] =>
  ids.length === 0 ? [] : (unlessRefused(() => drawingScope(drawing, ids).elements) ?? []);
