import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { planOps } from "../../../model/board/engine.ts";
import { type Box, contains } from "../../../model/board/geometry.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { isSameValue } from "../../../model/board/types.ts";
import { unlessRefused } from "../../../model/errors.ts";
import { paintedBoundsOf } from "../../../model/paint/edges/shapes.ts";
import { card } from "../testing/wired-board.ts";
import { Scene } from "./scene.ts";

test("after any edits, the edge index answers as one built afresh", async () => {
  const id = fc.nat(7).map(String);
  const offset = fc.integer({ min: -3000, max: 3000 });
  const op = fc.oneof(
    fc.record({ op: fc.constant("move"), ids: fc.array(id, { minLength: 1 }), dx: offset, dy: offset }),
    fc.record({ op: fc.constant("connect"), id: id.map((n) => `e${n}`), from: id, to: id }),
    fc.record({ op: fc.constant("update"), id: id.map((n) => `e${n}`), to: id, label: fc.constantFrom("x", null) }),
    fc.record({
      op: fc.constant("remove"),
      id: fc.oneof(
        id,
        id.map((n) => `e${n}`),
      ),
    }),
  ) as fc.Arbitrary<BoardOp>;
  const property = fc.property(fc.array(fc.tuple(op, offset, offset), { maxLength: 40, size: "max" }), (script) => {
    const scene = new Scene();
    scene.reset({ cards: Array.from({ length: 8 }, (_, n) => card(String(n), "", n * 700)), edges: [] });
    for (const [each, x, y] of script) {
      scene.apply(unlessRefused(() => planOps(scene.board, [each]).change) ?? []);
      const fresh = new Scene();
      fresh.reset(scene.board.toData());
      const area = { x, y, width: 2500, height: 2500 };
      const routesIn = (from: Scene) =>
        Object.fromEntries(from.edgesIn(area, 1).map((routed) => [routed.edge.id, routed]));
      expect(routesIn(scene)).toEqual(routesIn(fresh));
    }
  });
  await fc.assert(property, { seed: 2 });
});

const drawn = (scene: Scene) => new Map([...scene.board.edges.keys()].map((id) => [id, scene.routed(id)]));

test("as cards move among detours and labels, each route is as on a fresh board, and what changed is repainted", async () => {
  const cards = Array.from({ length: 24 }, (_, n) => ({
    ...card(String(n), "", (n % 12) * 330),
    y: Math.floor(n / 12) * 170,
  }));
  const edges = cards.slice(0, -3).map((_, n) => ({
    id: `e${n}`,
    fromNode: String(n),
    toNode: String(n % 12 < 9 ? n + 1 + (n % 3) : n - 2),
    label: n % 2 ? "asks for it" : undefined,
  }));
  const scene = new Scene();
  scene.reset({ cards, edges });
  let repainted: Box | undefined;
  scene.onChange((area) => {
    repainted = area;
  });
  const shift = fc.integer({ min: -200, max: 200 });
  let bystanders = 0;
  const property = fc.property(fc.nat(23), shift, shift, (n, dx, dy) => {
    const before = drawn(scene);
    scene.apply(planOps(scene.board, [{ op: "move", ids: [String(n)], dx, dy }]).change);
    const fresh = new Scene();
    fresh.reset(scene.board.toData());
    expect(drawn(scene)).toEqual(drawn(fresh));
    for (const [id, now] of drawn(scene)) {
      const old = before.get(id);
      if (!now || !old || isSameValue(old, now)) continue;
      expect([old, now].every((each) => repainted && contains(repainted, paintedBoundsOf(each)))).toBe(true);
      if (![now.edge.fromNode, now.edge.toNode].includes(String(n))) bystanders++;
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 25, endOnFailure: true });
  expect(bystanders).toBeGreaterThan(10);
});

test("a large board sketches the edges that it has no time for, and asks to be painted until all are routed", () => {
  const cards = Array.from({ length: 960 }, (_, n) => card(String(n), "", n * 400));
  const edges = cards.flatMap((_, n) => (n % 3 ? [] : { id: `e${n}`, fromNode: String(n), toNode: String(n + 2) }));
  const scene = new Scene();
  scene.reset({ cards, edges });
  const all = { x: 0, y: 0, width: 400_000, height: 500 };
  const detours = (zoom: number) => scene.edgesIn(all, zoom).filter(({ route }) => "bends" in route).length;
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 0.05));
  onTestFinished(() => clock.mockRestore());
  expect(detours(0.05)).toBe(0);
  const counts = [detours(0.2)];
  scene.onSketch(() => counts.push(detours(0.2)));
  vi.runAllTimers();
  expect([counts.length > 1, counts.at(-1)]).toEqual([true, 320]);
});
