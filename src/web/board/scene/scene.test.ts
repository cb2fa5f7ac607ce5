import * as fc from "fast-check";
import { expect, test } from "vitest";
import { planOps } from "../../../model/board/engine.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { unlessRefused } from "../../../model/errors.ts";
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
