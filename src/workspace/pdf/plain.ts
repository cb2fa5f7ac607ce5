// Nearly all text is darker than everything under it and has nothing over it. That can be told without drawing it.
import RBush, { type BBox } from "rbush";
import { extentOf } from "../../model/board/board.ts";
import { type Box, boundsOf, inflate, overlapOf } from "../../model/board/geometry.ts";
import { annotationBoxes } from "./annotations.ts";
import { type Colour, fillOf, PATH, type PageObjects, type Placed, strokeWidthOf, TEXT } from "./page-objects.ts";
import { pixelsOf } from "./page-picture.ts";
import { floatOut, intOut, OUT, pdfium, textFrom } from "./pdfium.ts";
import { FAINTEST } from "./pixels.ts";

const FILLED = 0;
/** A line that is wider than this, in points, could blot out a letter. */
const THIN = 2;
/** The width, in points, that the thinnest line is drawn with. */
const HAIRLINE = 0.25;
/** Thin lines could blot it out too, once their widths add up to this share of its height. */
const MOST_LINED = 1 / 3;
/** Of 255: by how much text must be darker than its ground, in one and the same of red, green and blue. */
const PLAINLY = 2 * FAINTEST;
const WHITE: Colour = [255, 255, 255, 255];
/** The grey that stands for a pattern of tiles. */
const TILES = 191;
/** Pixels each way in a drawing that only tells white from a gradient. */
const GLANCE = 200;

interface Ink extends BBox {
  object: number;
  order: number;
  colour: Colour;
  /** Red, green and blue, less those in which some ground is as dark. */
  channels: number[];
  /** In points: how much more of thin lines may touch it. */
  room: number;
}

const isGrey = (colour: Colour, level: number) => colour[0] === level && colour[1] === level && colour[2] === level;

function solidFillOf(object: number): Colour | undefined {
  const fill = fillOf(object);
  return fill && !isGrey(fill, TILES) && !pdfium.FPDFPageObj_HasTransparency(object) ? fill : undefined;
}

function isInLayer(object: number): boolean {
  return Array.from({ length: pdfium.FPDFPageObj_CountMarks(object) }).some((_, index) => {
    const mark = pdfium.FPDFPageObj_GetMark(object, index);
    pdfium.FPDFPageObjMark_GetName(mark, 0, 0, OUT);
    const bytes = intOut(0);
    return textFrom(bytes, (buffer) => pdfium.FPDFPageObjMark_GetName(mark, buffer, bytes, OUT)) === "OC";
  });
}

/** PDFium drops a clip that is a rectangle around all of the object. */
const isSimplyFilled = (text: number) =>
  pdfium.FPDFTextObj_GetTextRenderMode(text) === FILLED &&
  pdfium.FPDFClipPath_CountPaths(pdfium.FPDFPageObj_GetClipPath(text)) <= 0 &&
  !isInLayer(text);

/** What it makes of the ground: its colour, one that is not known, or only its width if it is too thin to hide a letter. */
function groundOf({ object, type, box }: Placed): Colour | "unknown" | number {
  if (type !== PATH) return "unknown";
  if (Math.min(box.width, box.height) <= THIN) return Math.min(box.width, box.height);
  pdfium.FPDFPath_GetDrawMode(object, OUT, OUT + 4);
  const [isFilled, isStroked] = [intOut(0) !== 0, intOut(1) !== 0];
  if (isStroked) {
    const width = strokeWidthOf(object);
    pdfium.FPDFPageObj_GetMatrix(object, OUT);
    const scale = Math.max(Math.hypot(floatOut(0), floatOut(1)), Math.hypot(floatOut(2), floatOut(3)));
    if (width * scale > THIN) return "unknown";
    // Many thin strokes make a scribble.
    if (!isFilled) return pdfium.FPDFPath_CountSegments(object) > 5 ? "unknown" : width * scale;
  }
  return isFilled ? (solidFillOf(object) ?? "unknown") : 0;
}

function cross(ink: Ink, width: number): void {
  ink.room -= Math.max(width, HAIRLINE);
  if (ink.room < 0) ink.channels = [];
}

function layOn(ink: Ink, ground: Colour): void {
  const isDarker = (channel: number) => (ink.colour[channel] ?? 0) + PLAINLY <= (ground[channel] ?? 0);
  if (!ink.channels.every(isDarker)) ink.channels = ink.channels.filter(isDarker);
}

/** A gradient passes for white until it is drawn. */
function areWhite(objects: PageObjects, shapes: Placed[]): boolean {
  const { page } = objects;
  const around = boundsOf(shapes.map(({ box }) => box));
  const area = around && overlapOf(around, { x: 0, y: 0, width: page.width, height: page.height });
  if (!area) return true;
  const draw = () => pixelsOf(page, area, GLANCE / Math.max(area.width, area.height), { annotations: false });
  return objects.withOnly(shapes, new Set(), draw).isAll(area, WHITE, FAINTEST);
}

/** The pieces of text that no shape, picture or annotation can hide. */
export function plainAmong(objects: PageObjects): Set<number> {
  const inks = objects.all.flatMap(({ object, type, box }, order): Ink | [] => {
    const colour = type === TEXT && isSimplyFilled(object) && solidFillOf(object);
    if (!colour) return [];
    const { minX, minY, maxX, maxY } = extentOf(inflate(box, -0.01));
    const room = MOST_LINED * Math.min(box.width, box.height);
    return { minX, minY, maxX, maxY, object, order, colour, channels: [0, 1, 2], room };
  });
  for (const ink of inks) layOn(ink, WHITE);
  const index = new RBush<Ink>().load(inks);
  const doubt = (box: Box) => {
    for (const ink of index.search(extentOf(box))) ink.channels = [];
  };
  const white: Placed[] = [];
  for (const [order, placed] of objects.all.entries()) {
    const touched = placed.type === TEXT ? [] : index.search(extentOf(placed.box));
    if (!touched.some(({ channels }) => channels.length > 0)) continue;
    const ground = groundOf(placed);
    if (typeof ground === "number") {
      for (const ink of touched) cross(ink, ground);
      continue;
    }
    if (ground !== "unknown" && isGrey(ground, 255)) white.push(placed);
    for (const ink of touched)
      if (ground === "unknown" || ink.order < order) ink.channels = [];
      else layOn(ink, ground);
  }
  if (!areWhite(objects, white)) for (const { box } of white) doubt(box);
  for (const box of annotationBoxes(objects.page)) doubt(box);
  return new Set(inks.filter(({ channels }) => channels.length > 0).map(({ object }) => object));
}
