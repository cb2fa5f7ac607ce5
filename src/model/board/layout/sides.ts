import type { Draft } from "../draft.ts";
import {
  type Curve,
  facingSides,
  OUTWARD,
  passesThrough,
  plainCurve,
  pointsAlong,
  routeBounds,
  SIDES,
  sidesOf,
  turn,
} from "../edge-route.ts";
import { type Box, contains, distanceBetween, inflate, join, overlaps, type Point } from "../geometry.ts";
import type { Card, Edge, Side } from "../types.ts";

type Sides = Required<Pick<Edge, "fromSide" | "toSide">>;

export const PAIRS = SIDES.flatMap((fromSide) => SIDES.map((toSide): Sides => ({ fromSide, toSide })));
/** Past these, an edge simply takes the sides that face each other: no choice would read well, and choosing is slow. */
const MOST_STEERED = 250;
const MOST_OBSTACLES = 60;
const LONGEST_STEERED = 4000;

/** In units of about one pixel of detour. */
const COST = { turn: 70, corner: 60, detour: 800, crossing: 170, oneSideBothWays: 220, labelsMeet: 200, fan: -20 };

type Space = Pick<Draft, "card" | "cardsIn">;

/** A curve as points, without its very ends. */
interface Trace {
  points: Point[];
  bounds: Box;
}

interface Line {
  edge: Edge;
  from: Card;
  to: Card;
  keep: Partial<Sides>;
  sides: Sides;
  trace: Trace;
  /** Holds the curve whichever sides it takes. */
  area: Box;
}

const traceOf = (curve: Curve): Trace => ({
  points: pointsAlong(curve).slice(1, -1),
  bounds: inflate(routeBounds(curve), 1),
});

/** The room that an edge between these two cards must keep out of. */
const obstaclesAmong = (cards: Card[], from: Card, to: Card): Box[] =>
  cards
    .filter(({ type }) => type !== "group")
    .map((card) => inflate(card, card.id === from.id || card.id === to.id ? 0 : 8));

const isBlocked = ({ points, bounds }: Trace, obstacles: Box[]): boolean =>
  obstacles.some((box) => overlaps(box, bounds) && passesThrough(points, box));

/** Whether an edge between these cards, on some pair of sides, can pass behind none of `cards`. */
export function isClearBetween(from: Card, to: Card, cards: Card[], pairs: readonly Sides[]): boolean {
  const area = inflate(join(from, to), 150);
  const near = cards.filter((card) => overlaps(card, area));
  const obstacles = obstaclesAmong(near, from, to);
  const isClear = (sides: Sides) => !isBlocked(traceOf(plainCurve(sides, from, to)), obstacles);
  // The sides that face each other nearly always do.
  const [fromSide, toSide] = facingSides(from, to);
  const likeliest = pairs.filter((sides) => sides.fromSide === fromSide && sides.toSide === toSide);
  return likeliest.some(isClear) || pairs.some(isClear);
}

/** The edges among these cards that must pass behind one of them, whichever of `pairs` they take. */
export function hiddenEdges(cards: Card[], edges: Edge[], pairs: readonly Sides[]): Edge[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  return edges.filter((edge) => {
    const [from, to] = [byId.get(edge.fromNode), byId.get(edge.toNode)];
    return from && to && !isClearBetween(from, to, cards, pairs);
  });
}

function cross({ points: first, bounds }: Trace, { points: second, bounds: otherBounds }: Trace): boolean {
  if (!overlaps(bounds, otherBounds)) return false;
  for (let i = 2; i < first.length; i += 2) {
    const a = first[i - 2];
    const b = first[i];
    for (let j = 2; a && b && j < second.length; j += 2) {
      const c = second[j - 2];
      const d = second[j];
      if (c && d && turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0) return true;
    }
  }
  return false;
}

/** How far the curve strays from a straight run out of one side and into the opposite one. */
function ownCost({ start, end, fromSide, toSide }: Curve): number {
  const length = distanceBetween(end, start) || 1;
  const [out, into] = [OUTWARD[fromSide], OUTWARD[toSide]];
  const heading = (way: Point) => (way.x * (end.x - start.x) + way.y * (end.y - start.y)) / length;
  const backwards = Math.max(0, -heading(out)) + Math.max(0, heading(into));
  const isStraight = out.x * into.x + out.y * into.y === -1;
  return length / 5 + COST.turn * (2 - heading(out) + heading(into) + 2 * backwards) + (isStraight ? 0 : COST.corner);
}

const middleOf = ({ points }: Trace) => points[points.length >> 1];

function costBeside(line: Line, sides: Sides, trace: Trace, other: Line): number {
  const meets = (card: Card, side: Side, otherCard: Card, otherSide: Side) =>
    card.id === otherCard.id && side === otherSide;
  const { from, to } = line;
  const isReturn =
    meets(from, sides.fromSide, other.to, other.sides.toSide) &&
    meets(to, sides.toSide, other.from, other.sides.fromSide);
  // The way back is drawn beside the way there.
  if (isReturn && from !== to) return COST.fan;
  const fans =
    meets(from, sides.fromSide, other.from, other.sides.fromSide) ||
    meets(to, sides.toSide, other.to, other.sides.toSide);
  const clashes =
    meets(from, sides.fromSide, other.to, other.sides.toSide) ||
    meets(to, sides.toSide, other.from, other.sides.fromSide);
  const [middle, otherMiddle] = [middleOf(trace), middleOf(other.trace)];
  const labelsMeet =
    line.edge.label &&
    other.edge.label &&
    middle &&
    otherMiddle &&
    Math.abs(middle.x - otherMiddle.x) < 80 &&
    Math.abs(middle.y - otherMiddle.y) < 28;
  const meeting = clashes ? COST.oneSideBothWays : fans ? COST.fan : cross(trace, other.trace) ? COST.crossing : 0;
  return meeting + (labelsMeet ? COST.labelsMeet : 0);
}

function steer(space: Space, line: Line, others: Line[]): void {
  const { from, to, keep, area } = line;
  if (contains(from, to) || contains(to, from) || area.width + area.height > LONGEST_STEERED) return;
  const near = space.cardsIn(area);
  const neighbours = others.filter((other) => other !== line && overlaps(other.area, area));
  if (near.length > MOST_OBSTACLES || neighbours.length > 2 * MOST_OBSTACLES) return;
  const obstacles = obstaclesAmong(near, from, to);
  let least = Number.POSITIVE_INFINITY;
  for (const sides of PAIRS) {
    if ((keep.fromSide ?? sides.fromSide) !== sides.fromSide || (keep.toSide ?? sides.toSide) !== sides.toSide)
      continue;
    const curve = plainCurve(sides, from, to);
    let cost = ownCost(curve);
    const isHopeless = () => cost + 4 * COST.fan > least;
    if (isHopeless()) continue;
    const trace = traceOf(curve);
    if (isBlocked(trace, obstacles)) cost += COST.detour;
    if (isHopeless()) continue;
    for (const other of neighbours) cost += costBeside(line, sides, trace, other);
    if (cost >= least) continue;
    least = cost;
    Object.assign(line, { sides, trace });
  }
}

function steeredLines(space: Space, edges: { edge: Edge; keep: Partial<Sides> }[]): Line[] {
  const lines = edges.flatMap(({ edge, keep }): Line[] => {
    const [from, to] = [space.card(edge.fromNode), space.card(edge.toNode)];
    if (!from || !to) return [];
    const [fromSide, toSide] = sidesOf(keep, from, to);
    const sides = { fromSide, toSide };
    const area = inflate(join(from, to), 100);
    return [{ edge, from, to, keep, sides, trace: { points: [], bounds: area }, area }];
  });
  if (lines.length <= MOST_STEERED) {
    // Short edges first, so that long ones go round them. Then once more, now that each can see all the others.
    lines.sort((a, b) => a.area.width + a.area.height - b.area.width - b.area.height);
    for (const [at, line] of lines.entries()) steer(space, line, lines.slice(0, at));
    if (lines.length > 1) for (const line of lines.toReversed()) steer(space, line, lines);
  }
  return lines;
}

/** How many pairs of these edges would cross, or use one side of a card both ways, even on their best sides. */
export function tanglesAmong(cards: Card[], edges: Edge[]): number {
  const space: Space = {
    card: (id) => cards.find((card) => card.id === id),
    cardsIn: (box) => cards.filter((card) => overlaps(card, box)),
  };
  const lines = steeredLines(
    space,
    edges.map((edge) => ({ edge, keep: {} })),
  );
  const isTangled = (line: Line, other: Line) => costBeside(line, line.sides, line.trace, other) > 0;
  return lines.flatMap((line, at) => lines.slice(0, at).filter((other) => isTangled(line, other))).length;
}

/** Gives each edge the sides on which it reads best, apart from any that the caller chose. */
export function attachEdges(draft: Draft, edges: ReadonlyMap<string, Partial<Sides>>): void {
  const standing = [...edges].flatMap(([id, keep]) => {
    const edge = draft.edge(id);
    return edge ? { edge, keep } : [];
  });
  for (const { edge, sides } of steeredLines(draft, standing)) draft.setEdge(edge.id, { ...edge, ...sides });
}
