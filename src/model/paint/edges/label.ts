import {
  lengthOf,
  passesThrough,
  placeAlong,
  pointsAlong,
  type Route,
  routeBounds,
  stepOut,
} from "../../board/edge-route.ts";
import { type Box, boxAt, contains, inflate, overlaps, type Point, type Size } from "../../board/geometry.ts";
import { textWidth, wrapText } from "../../board/text-layout.ts";

export const LABEL_TEXT = { size: 13, lineHeight: 17, padding: 4 };
const MOST_LINES = 6;
/** A label is as wide as the first, unless a narrower one fits where that does not. */
const WIDTHS = [208, 130, 90, 60];
/** How far off its line a label may stand. All but the first need a leader. */
const DISTANCES = [3, 20, 40, 65, 95, 130, 170, 220];
const STEP = 10;
const MOST_STEPS = 16;
const GROWTHS = [1.15, 1.3, 1.5, 1.75, 2, 2.4];

/** In units of about one pixel away from the middle of the line. */
const COST = { narrower: 45, beside: 70, leader: 200, onLine: 260, onArrow: 240, onBorder: 40, nearTitle: 120 };

export interface Label {
  lines: string[];
  box: Box;
  /** The point of the box that stays put while the label grows. */
  pin: Point;
  /** For a label that stands off, the point on its edge that a thin line leads to. */
  leader?: Point;
}

export interface LabelSurroundings {
  /** The label stays inside it. */
  area: Box;
  /** Cards, and the labels that are placed already. */
  taken: Box[];
  frames: Box[];
  /** Where the names of frames reach from afar. */
  titles: Box[];
  /** The other edges. */
  routes: Route[];
}

type Block = Size & { lines: string[] };

/** Measured by estimate, so that a label has the same place and lines in a browser and in the daemon. */
function blockOf(text: string, width: number): Block {
  const lines = wrapText(text.slice(0, 1000), width, LABEL_TEXT);
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, lines.length, "…");
  const widest = Math.max(...lines.map((line) => textWidth(line, LABEL_TEXT)));
  return { lines, width: widest + 2 * LABEL_TEXT.padding, height: lines.length * LABEL_TEXT.lineHeight };
}

/** Widest first. A narrower one breaks no word and loses none. */
function blocksOf(text: string): Block[] {
  const blocks = WIDTHS.map((width) => blockOf(text, width));
  const wordsOf = (block?: Block) => block?.lines.join(" ").replace(/\s*([^\0-\u2e7f])\s*/g, "$1");
  return blocks.filter(
    (block, at) => at === 0 || (block.width !== blocks[at - 1]?.width && wordsOf(block) === wordsOf(blocks[0])),
  );
}

/** `way` is the direction in which the box lies from its pin; with none it is centred there. */
function pinned({ lines, width, height }: Block, { x, y }: Point, way: Point = { x: 0, y: 0 }): Label {
  const box = { x: x + ((way.x - 1) * width) / 2, y: y + ((way.y - 1) * height) / 2, width, height };
  return { lines, box, pin: { x, y } };
}

export function middleOf(route: Route): Point {
  const points = pointsAlong(route);
  return placeAlong(points, lengthOf(points) / 2);
}

/** The label where it would be with nothing in its way. */
export const plainLabel = (text: string, route: Route): Label => pinned(blockOf(text, WIDTHS[0] ?? 0), middleOf(route));

const arrowsOf = ({ start, end, fromSide, toSide }: Route): Box[] => [
  inflate(boxAt(stepOut(start, fromSide, 2)), 3),
  inflate(boxAt(stepOut(end, toSide, 6)), 6),
];

/** On its line and near the middle if it can be, or else narrower, beside the line, or at the end of a leader. */
export function placeLabel(text: string, route: Route, around: LabelSurroundings): Label {
  const points = pointsAlong(route);
  const length = lengthOf(points);
  const others = around.routes.map((other) => ({ bounds: inflate(routeBounds(other), 1), points: pointsAlong(other) }));
  const arrows = arrowsOf(route);
  const count = (boxes: Box[], box: Box) => boxes.filter((each) => overlaps(each, box)).length;
  let [best, least] = [plainLabel(text, route), Number.POSITIVE_INFINITY];

  function offer(label: Label, ownCost: number, isBeside: boolean): void {
    const { box, pin, leader } = label;
    const room = inflate(box, 2);
    if (!contains(around.area, box) || around.taken.some((each) => overlaps(each, room))) return;
    const covered = others.filter((other) => overlaps(other.bounds, room) && passesThrough(other.points, room)).length;
    const isLeaderHidden = leader && around.taken.some((each) => passesThrough([leader, pin], each));
    const cost =
      ownCost +
      COST.onLine * (covered + (isLeaderHidden ? 4 : 0)) +
      (isBeside && passesThrough(points, box) ? COST.beside : 0) +
      COST.onArrow * count(arrows, box) +
      COST.nearTitle * count(around.titles, box) +
      COST.onBorder * around.frames.filter((frame) => overlaps(frame, box) && !contains(frame, box)).length;
    if (cost < least) [best, least] = [label, cost];
  }

  const blocks = blocksOf(text);
  const step = Math.max(STEP, length / 2 / MOST_STEPS);
  for (let slide = 0; slide <= length / 2; slide = slide > 0 ? -slide : step - slide) {
    // Along a long line, a label may stray further for the same cost.
    const slideCost = Math.abs(slide) * Math.min(1, 300 / length);
    if (slideCost >= least) break;
    const { isLevel, ...point } = placeAlong(points, length / 2 - slide);
    for (const [narrowing, block] of blocks.entries()) {
      const cost = slideCost + narrowing * COST.narrower;
      if (cost < least) offer(pinned(block, point), cost, false);
      for (const [far, distance] of DISTANCES.entries()) {
        const offCost = cost + COST.beside + (far ? COST.leader + distance : 0);
        if (offCost >= least) break;
        for (const sign of [-1, 1]) {
          const way = isLevel ? { x: 0, y: sign } : { x: -sign, y: 0 };
          const label = pinned(block, { x: point.x + way.x * distance, y: point.y + way.y * distance }, way);
          offer(far ? { ...label, leader: point } : label, offCost, true);
        }
      }
    }
  }
  return best;
}

export const grownBox = ({ box, pin }: Label, growth: number): Box => ({
  x: pin.x + (box.x - pin.x) * growth,
  y: pin.y + (box.y - pin.y) * growth,
  width: box.width * growth,
  height: box.height * growth,
});

/** How many times its size a label may be drawn from afar, while the labels around it grow too. */
export function growthOf(label: Label, route: Route, area: Box, taken: Box[], labels: Label[]): number {
  const fixed = [...taken, ...arrowsOf(route)];
  const fits = (growth: number) => {
    const box = grownBox(label, growth);
    const isClear = (other: Box) => !overlaps(other, box);
    return contains(area, box) && fixed.every(isClear) && labels.every((other) => isClear(grownBox(other, growth)));
  };
  return GROWTHS.findLast(fits) ?? 1;
}
