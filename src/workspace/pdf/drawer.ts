import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { type Box, boundsOf, inflate, overlapOf } from "../../model/board/geometry.ts";
import type { PageObjects } from "./page-objects.ts";
import { pixelsOf } from "./page-picture.ts";
import type { Pixels } from "./pixels.ts";

/** Pixels to a point, and in all each way. */
export const SCALE = 1.5;
const EDGE = 2400;
/** In points: how far around a word its pixels are looked at. */
const MARGIN = 2;

/** The page with only these pieces of its text. */
export type Draw = (shown: Set<number>) => Pixels;

/** For drawings that are right at these boxes alone. What lies under all text is drawn once for all of them. */
export function drawerAt(objects: PageObjects, words: { box: Box }[], mostScale = SCALE): Draw {
  const { page } = objects;
  const boxes = words.map(({ box }) => inflate(box, MARGIN));
  const index = new RBush<BBox>().load(boxes.map(extentOf));
  const near = objects.all.filter(({ box }) => index.collides(extentOf(box)));
  // PDFium decodes a JPEG 2000 picture at no more than the size of the drawing, however little of it is in there.
  const around = boundsOf([...boxes, ...near.filter(({ hasPicture }) => hasPicture).map(({ box }) => box)]) as Box;
  const area = overlapOf(around, { x: 0, y: 0, width: page.width, height: page.height }) as Box;
  const scale = Math.min(mostScale, EDGE / Math.max(area.width, area.height));

  const firstText = near.findIndex(({ hasText }) => hasText);
  const over = near.splice(Math.max(0, firstText));
  const under = objects.withOnly(near, new Set(), () => pixelsOf(page, area, scale, { annotations: false }));
  return (shown) => objects.withOnly(over, shown, () => pixelsOf(page, area, scale, { onto: under }));
}
