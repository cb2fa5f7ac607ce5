import { type Detour, type Ends, legsOf, OUTWARD, pointsAlong, type Route, stepOut } from "../../board/edge-route.ts";
import { type Axis, type Box, boxAt, boxBetween, inflate, LENGTH, overlaps, type Point } from "../../board/geometry.ts";
import type { Side } from "../../board/types.ts";
import { ACROSS, AXES, Grid } from "./grid.ts";

/** How near a card a detour may come, and how near it likes to. */
const LEAST_CLEARANCE = 8;
const CLEARANCE = 24;
/** Between lines that run side by side. */
const LANE = 12;
const FRAME_CLEARANCE = 18;

/** What a pixel of line costs, beyond its length. */
const RATE = { nearCard: 0.5, besideCard: 1, onLine: 5, onBorder: 3, inFrame: 0.5, onWords: 5 };
const CROSSING_COST = 40;
const FLAT = 0.08;

export interface Surroundings {
  /** The detour stays inside it. */
  area: Box;
  /** What it must not pass under. */
  cards: Box[];
  /** It does not run along their borders, and would rather keep out of those that hold neither of its ends. */
  frames: Box[];
  /** Where there are labels, or will be. */
  words: Box[];
  /** The other edges. */
  routes: Route[];
  /** Where edges that are yet to be routed leave their cards. */
  ends: Ends[];
}

const endOf = (box: Box, axis: Axis) => box[axis] + box[LENGTH[axis]];

/** Where the line is first free to turn: clear of its card, or half way to a card that stands close in front. */
function firstStop(port: Point, side: Side, cards: Box[]): Point {
  const axis = OUTWARD[side].x ? "x" : "y";
  const ahead = inflate(boxBetween(stepOut(port, side, LANE), stepOut(port, side, 2 * CLEARANCE)), LEAST_CLEARANCE);
  const gaps = cards
    .filter((card) => overlaps(card, ahead))
    .map((card) => Math.max(card[axis] - port[axis], port[axis] - endOf(card, axis)));
  return stepOut(port, side, Math.max(LEAST_CLEARANCE, Math.min(CLEARANCE, ...gaps.map((gap) => gap / 2))));
}

/** The places on one axis that are worth running along. */
function linesOn(axis: Axis, stops: Point[], { area, cards, frames, words }: Surroundings, legs: Point[][]): number[] {
  const other = ACROSS[axis];
  const beside = (boxes: Box[], by: number) => boxes.flatMap((box) => [box[axis] - by, endOf(box, axis) + by]);
  const lines = [...beside(cards, CLEARANCE), ...beside(frames, FRAME_CLEARANCE), ...beside(words, LEAST_CLEARANCE)];
  for (const a of cards) {
    for (const b of cards) {
      const gap = b[axis] - endOf(a, axis);
      const isFacing = a[other] < endOf(b, other) + 2 * CLEARANCE && b[other] < endOf(a, other) + 2 * CLEARANCE;
      if (isFacing && gap >= 2 * LEAST_CLEARANCE && gap < 2 * CLEARANCE) lines.push(b[axis] - gap / 2);
    }
  }
  for (const [a, b] of legs) if (a && a[axis] === b?.[axis]) lines.push(a[axis] - LANE, a[axis] + LANE);
  for (const stop of stops) lines.push(stop[axis] - LANE, stop[axis] + LANE);

  const exact = stops.map((stop) => stop[axis]);
  const kept: number[] = [];
  for (const line of lines.sort((a, b) => a - b)) {
    const isApart = (each: number | undefined) => each === undefined || Math.abs(line - each) >= 2;
    if (line > area[axis] && line < endOf(area, axis) && isApart(kept.at(-1)) && exact.every(isApart)) kept.push(line);
  }
  return [...new Set([...kept, ...exact])].sort((a, b) => a - b);
}

const OPPOSITE = { top: "bottom", right: "left", bottom: "top", left: "right" } as const;

/** A short way with few bends that keeps clear of cards and off other lines, if there is one. */
export function findDetour({ start, end, fromSide, toSide }: Ends, around: Surroundings): Detour | undefined {
  const { area, cards, frames, words, routes, ends } = around;
  const [from, to] = [firstStop(start, fromSide, cards), firstStop(end, toSide, cards)];
  const stubs = ends.flatMap((each) => [
    [each.start, stepOut(each.start, each.fromSide, CLEARANCE + 1)],
    [each.end, stepOut(each.end, each.toSide, CLEARANCE + 1)],
  ]);
  const legs = [...routes.map(pointsAlong), ...stubs]
    .flatMap(legsOf)
    .filter(([a, b]) => overlaps(area, boxBetween(a, b)));
  const grid = new Grid({ x: linesOn("x", [from, to], around, legs), y: linesOn("y", [from, to], around, legs) });

  for (const card of cards) {
    grid.charge(inflate(card, LEAST_CLEARANCE), Number.POSITIVE_INFINITY);
    grid.charge(inflate(card, LANE), RATE.besideCard);
    grid.charge(inflate(card, CLEARANCE - 3), RATE.nearCard);
  }
  for (const box of words) grid.charge(inflate(box, 3), RATE.onWords);
  for (const frame of frames) {
    if (![start, end].some((port) => overlaps(frame, boxAt(port)))) grid.charge(frame, RATE.inFrame);
    for (const axis of AXES) {
      for (const at of [frame[axis], endOf(frame, axis)]) {
        grid.charge(inflate({ ...frame, [axis]: at, [LENGTH[axis]]: 0 }, LANE), RATE.onBorder, [ACROSS[axis]]);
      }
    }
  }
  for (const [a, b] of legs) {
    const box = boxBetween(a, b);
    grid.chargeCrossing(a, b, CROSSING_COST);
    const axis = box.width > box.height ? "x" : "y";
    // A line that slopes is soon crossed and left behind.
    if (box[LENGTH[ACROSS[axis]]] < box[LENGTH[axis]] * FLAT) grid.charge(inflate(box, LANE - 3), RATE.onLine, [axis]);
  }
  const bends = grid.bendsBetween(from, fromSide, to, OPPOSITE[toSide]);
  return bends && { start, end, fromSide, toSide, bends };
}
