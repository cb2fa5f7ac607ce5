import { facingSides, OUTWARD, pointOnRoute, routeBounds, routeEdge, SIDES } from "../paint/edge-route.ts";
import type { Draft } from "./draft.ts";
import { bottomOf, contains, inflate, rightOf } from "./geometry.ts";
import type { Card, Edge, Side } from "./types.ts";

type Sides = Required<Pick<Edge, "fromSide" | "toSide">>;

const SAMPLES = 24;
/** A longer edge passes too many cards to steer around them. */
const LONGEST_STEERED = 2500;
const PAIRS = SIDES.flatMap((fromSide) => SIDES.map((toSide): Sides => ({ fromSide, toSide })));

/**
 * The sides that give the shortest curve which passes behind no card. `keep` holds sides that the caller chose, and
 * `taken` says whether an edge already uses a side of a card in the other sense.
 */
export function chooseSides(
  draft: Draft,
  from: Card,
  to: Card,
  keep: Partial<Sides>,
  taken: (card: Card, side: Side, arriving: boolean) => boolean,
): Sides {
  const [fromSide, toSide] = from.id === to.id ? (["right", "top"] as const) : facingSides(from, to);
  const facing = { fromSide: keep.fromSide ?? fromSide, toSide: keep.toSide ?? toSide };
  if (from.id === to.id || Math.hypot(from.x - to.x, from.y - to.y) > LONGEST_STEERED) return facing;
  const area = inflate(routeBounds(routeEdge(facing, from, to)), 200);
  const obstacles = draft.cardsIn(area).filter((card) => card.type !== "group");
  if (obstacles.length > 60) return facing;

  const cost = (sides: Sides, limit: number): number => {
    const route = routeEdge(sides, from, to);
    const { start, end } = route;
    const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
    const heading = (side: Side) =>
      (OUTWARD[side].x * (end.x - start.x) + OUTWARD[side].y * (end.y - start.y)) / length;
    let total = length / 2 + 60 * (2 - heading(sides.fromSide) + heading(sides.toSide));
    if (
      OUTWARD[sides.fromSide].x * OUTWARD[sides.toSide].x + OUTWARD[sides.fromSide].y * OUTWARD[sides.toSide].y !==
      -1
    )
      total += 50;
    if (taken(from, sides.fromSide, true)) total += 150;
    if (taken(to, sides.toSide, false)) total += 150;
    const passed = new Set<Card>();
    for (let step = 1; step < SAMPLES && total < limit; step++) {
      const { x, y } = pointOnRoute(route, step / SAMPLES);
      for (const card of obstacles) {
        const margin = card.id === from.id || card.id === to.id ? 0 : 6;
        if (x <= card.x - margin || y <= card.y - margin || x >= rightOf(card) + margin || y >= bottomOf(card) + margin)
          continue;
        total += passed.has(card) ? 40 : 400;
        passed.add(card);
      }
    }
    return total;
  };
  if (contains(from, to) || contains(to, from)) return facing;
  let best = { sides: facing, cost: cost(facing, Number.POSITIVE_INFINITY) };
  for (const sides of PAIRS) {
    if ((keep.fromSide ?? sides.fromSide) !== sides.fromSide || (keep.toSide ?? sides.toSide) !== sides.toSide)
      continue;
    const total = cost(sides, best.cost);
    if (total < best.cost) best = { sides, cost: total };
  }
  return best.sides;
}

/** Gives these edges their sides, the short ones first so that the long ones go round them. */
export function attachEdges(draft: Draft, edges: ReadonlyMap<string, Partial<Sides>>): void {
  const used = new Set<string>();
  const use = (card: Card, side: Side, arriving: boolean) => `${arriving} ${side} ${card.id}`;
  const jobs = [...edges].flatMap(([id, keep]) => {
    const edge = draft.edge(id);
    const [from, to] = edge ? [draft.card(edge.fromNode), draft.card(edge.toNode)] : [];
    return edge && from && to ? { edge, from, to, keep, length: Math.hypot(from.x - to.x, from.y - to.y) } : [];
  });
  for (const { edge, from, to, keep } of jobs.sort((a, b) => a.length - b.length)) {
    const sides = chooseSides(draft, from, to, keep, (...end) => used.has(use(...end)));
    used.add(use(from, sides.fromSide, false)).add(use(to, sides.toSide, true));
    draft.setEdge(edge.id, { ...edge, ...sides });
  }
}
