import { beforeAll, expect, test } from "vitest";
import { Board } from "../../board/board.ts";
import { distanceToRoute, legsOf, pointsAlong, type Route } from "../../board/edge-route.ts";
import { type Box, boundsOf, boxAt, distanceBetween, inflate, overlaps, type Point } from "../../board/geometry.ts";
import { loadLayout } from "../../board/layout/flow.ts";
import { card, edited, frame } from "../../board/testing/boards.ts";
import { architectureMap, diagram } from "../../board/testing/diagrams.ts";
import type { Card, Edge } from "../../board/types.ts";
import { boardShapes } from "../board-shapes.ts";
import { labelLayout } from "../card-shapes.ts";
import { PALETTES } from "../palette.ts";
import { type RoutedEdge, Router } from "./router.ts";
import { edgeLabelBox } from "./shapes.ts";

beforeAll(loadLayout);

/** `"a>b"`, from the right of one to the left of the other unless told otherwise. */
function edge(ends: string, more: Partial<Edge> = {}): Edge {
  const [fromNode = "", toNode = ""] = ends.split(">");
  return { id: ends, fromNode, fromSide: "right", toNode, toSide: "left", ...more };
}

function routesOn(board: Board, ids = [...board.edges.keys()]): RoutedEdge[] {
  const router = new Router(board);
  return ids.flatMap((id) => router.routed(id) ?? []);
}

/** A point every few pixels, so that the checks share no geometry with the router's own. */
const trail = (route: Route): Point[] =>
  legsOf(pointsAlong(route)).flatMap(([a, b]) => {
    const steps = Math.ceil(distanceBetween(a, b) / 6);
    const points = [];
    for (let n = 0; n < steps; n++)
      points.push({ x: a.x + ((b.x - a.x) * n) / steps, y: a.y + ((b.y - a.y) * n) / steps });
    return points;
  });

/** Every edge that runs under a card, its own included, and every label that is missing or covered at some zoom. */
function faultsOf(board: Board, routes = routesOn(board)): string[] {
  const all = [...board.cards.values()];
  const cards = all.filter(({ type }) => type !== "group");
  const faults = routes.flatMap(({ edge, route }) => {
    const points = trail(route).map(boxAt);
    const bounds = inflate(boundsOf(points) ?? boxAt(route.start), 5);
    const isOver = (each: Card) => {
      const room = inflate(each, [edge.fromNode, edge.toNode].includes(each.id) ? -1 : 4);
      return overlaps(room, bounds) && points.some((point) => overlaps(room, point));
    };
    return cards.filter(isOver).map(({ id }) => `${edge.id} runs under ${id}`);
  });
  for (const zoom of [1, 0.6, 0.45, 0.33, 0.25]) {
    const titles = all.map((each) => [
      `the name of ${each.id}`,
      labelLayout(each, { zoom, palette: PALETTES.light })?.box,
    ]);
    const taken = [...cards.map((each) => [each.id, each]), ...titles] as [string, Box | undefined][];
    for (const routed of routes.filter(({ edge }) => edge.label)) {
      const [name, box] = [`the label of ${routed.edge.id}`, edgeLabelBox(routed, zoom)];
      if (!box && zoom >= 0.45) faults.push(`${name} is missing at ${zoom}`);
      for (const [other, room] of taken)
        if (box && room && overlaps(box, room)) faults.push(`${name} meets ${other} at ${zoom}`);
      if (routed.label?.lines.join(" ") !== routed.edge.label) faults.push(`${name} lost words`);
      taken.push([name, box]);
    }
  }
  return faults;
}

test("on 50 generated flows and maps, no edge runs under a card and no label is covered", {
  tags: "slow",
  timeout: 120_000,
}, () => {
  let detours = 0;
  for (let seed = 0; seed < 50; seed++) {
    const board = edited(new Board(), diagram(seed));
    const routes = routesOn(board);
    expect(faultsOf(board, routes), `seed ${seed}`).toEqual([]);
    if (seed < 10) detours += routes.filter(({ route }) => "bends" in route).length;
  }
  expect(detours).toBeGreaterThan(30);
});

test("a map of 16 cards in five frames is routed the same whichever edge is asked for first", () => {
  const board = edited(new Board(), architectureMap());
  expect(faultsOf(board)).toEqual([]);
  const { cards, edges } = board.toData();
  const reversed = new Board({ cards: cards.toReversed(), edges: edges.toReversed() });
  expect(routesOn(reversed).toReversed()).toEqual(routesOn(board));
});

test.for<[string, Card[], Edge[]]>([
  ["a loop with no sides", [card("a", 0, 0)], [{ id: "e", fromNode: "a", toNode: "a", label: "again" }]],
  ["a loop across its card", [card("a", 0, 0)], [edge("a>a", { label: "again" })]],
  ["a loop on one side", [card("a", 0, 0)], [edge("a>a", { toSide: "right", label: "again" })]],
  ["sides that face away", [card("a", 300, 0), card("b", 0, 0)], [edge("a>b")]],
  ["a tall card between", [card("a", 0, 0), card("x", 250, -450, 400, 1000), card("b", 700, 0)], [edge("a>b")]],
  ["a label wider than its gap", [card("a", 0, 0), card("b", 230, 0)], [edge("a>b", { label: "authenticates" })]],
])("%s is drawn in the open", ([, cards, edges]) => {
  expect(faultsOf(new Board({ cards, edges }))).toEqual([]);
});

test.for([0, 300])("edges between two cards run side by side, either way, past a card at %d", (y) => {
  const back = edge("b>a", { fromSide: "left", toSide: "right", label: "answers" });
  const edges = [edge("a>b", { label: "asks" }), back, edge("a>b", { id: "twin", label: "asks again" })];
  const board = new Board({ cards: [card("a", 0, 0), card("x", 400, y), card("b", 800, 0)], edges });
  const routes = routesOn(board).map(({ route }) => route);
  expect(faultsOf(board)).toEqual([]);
  for (const [at, route] of routes.entries()) {
    for (const other of routes.slice(0, at)) {
      // One may cross another, but not run along it.
      expect(trail(route).filter((point) => distanceToRoute(other, point) < 5).length).toBeLessThanOrEqual(4);
    }
  }
});

test("of two curves that would merge into one line, the longer takes a way of its own", () => {
  const cards = [card("a", 0, -60), card("b", 1200, -60), card("c", 300, 100), card("d", 800, 100)];
  const edges = [edge("a>b"), edge("c>d", { fromSide: "top", toSide: "top" })];
  const [long, short] = routesOn(new Board({ cards, edges })).map(({ route }) => route);
  expect([long && "bends" in long, short && "bends" in short]).toEqual([true, false]);
});

test("an edge with nothing in its way is a plain curve between the middles of its sides, through frames too", () => {
  const cards = [card("a", 0, 0), frame("f", 300, -100, 200, 400), card("b", 600, 80)];
  const route = routesOn(new Board({ cards, edges: [edge("a>b")] }))[0]?.route;
  expect(route).toMatchObject({ start: { x: 200, y: 50 }, end: { x: 600, y: 130 }, startControl: { y: 50 } });
});

test("P1: a picture's routes tell nothing of the cards and edges that it leaves out", () => {
  const cards = [card("a", 0, 0), card("b", 800, 0)];
  const edges = [edge("a>b", { label: "asks" })];
  const wider = { cards: [...cards, card("out", 400, 0)], edges: [...edges, edge("a>out")] };
  expect(routesOn(new Board(wider))[0]?.route).toHaveProperty("bends");
  const picture = boardShapes({ cards, edges: wider.edges }, { theme: "light" });
  expect(picture).toEqual(boardShapes({ cards, edges }, { theme: "light" }));
  expect(picture.shapes[0]).toMatchObject({ type: "curve", start: { x: 200, y: 50 } });
});

test("routing one edge of a large board looks only near it", () => {
  const cards = Array.from({ length: 4900 }, (_, n) => card(`c${n}`, (n % 70) * 300, Math.floor(n / 70) * 200));
  const edges = cards.flatMap((_, n) => (n % 70 < 68 && n % 3 === 0 ? edge(`c${n}>c${n + 2}`) : []));
  const board = new Board({ cards, edges });
  const seen = new Set<Card>();
  const cardsIn = board.cardsIn.bind(board);
  board.cardsIn = (box) => cardsIn(box).filter((each) => seen.add(each));
  expect(routesOn(board, ["c2484>c2486"])[0]?.route).toHaveProperty("bends");
  expect(seen.size).toBeLessThan(400);
});
