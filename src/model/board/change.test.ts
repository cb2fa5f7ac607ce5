import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { unlessRefused } from "../errors.ts";
import { Board } from "./board.ts";
import { describeBoardChange, diffBoards, invertBoardChange, opsOf, undoBoardChange } from "./change.ts";
import { planOps, prepareEngine } from "./engine.ts";
import type { BoardOp } from "./ops.ts";
import { anyBoardData, anyOp, boardOf, card, cardOn, contentOf, copyOf, edited, opsFor } from "./testing/boards.ts";

beforeAll(() => prepareEngine([{ op: "arrange" }]));

test("W8 a change is taken back by its inverse, by undo and by its inverse's operations, and matches the diff", async () => {
  await fc.assert(
    fc.property(anyBoardData, fc.array(anyOp, { maxLength: 6 }), (data, makers) => {
      const before = new Board(data);
      const change = unlessRefused(() => planOps(before, opsFor(before, makers)).change) ?? [];
      expect(before.toData()).toEqual(data);
      const after = copyOf(before);
      after.apply(change);
      const undo = undoBoardChange(after, change);
      expect(undo.overlaps).toEqual([]);
      for (const back of [invertBoardChange(change), undo.change, diffBoards(after, before)]) {
        const restored = copyOf(after);
        restored.apply(back);
        expect(contentOf(restored)).toEqual(contentOf(before));
      }
      const replayed = edited(after, opsOf(invertBoardChange(change)));
      expect(contentOf(replayed).cards).toEqual(contentOf(before).cards);
      expect(contentOf(replayed).edges).toMatchObject(contentOf(before).edges);
      expect(replayed.edges.size).toBe(before.edges.size);
    }),
    { seed: 3, numRuns: 300 },
  );
});

describe("W8 undo keeps later work", () => {
  const start = edited(boardOf(card("a", 0, 0), card("b", 400, 0)), [{ op: "connect", id: "e", from: "a", to: "b" }]);

  function undoAfter(first: BoardOp, later: BoardOp) {
    const board = edited(edited(start, [first]), [later]);
    const { change, overlaps } = undoBoardChange(board, planOps(start, [first]).change);
    board.apply(change);
    return { board, overlaps };
  }

  test("another key of the same card stands", () => {
    const { board, overlaps } = undoAfter(
      { op: "update", id: "a", text: "new" },
      { op: "move", ids: ["a"], dx: 9, dy: 0 },
    );
    expect(overlaps).toEqual([]);
    expect(cardOn(board, "a")).toEqual(card("a", 9, 0));
  });

  test("other words of the same text stand", () => {
    const { board, overlaps } = undoAfter(
      { op: "update", id: "a", text: "words of a" },
      { op: "update", id: "a", text: "words of a\n\nand a later line" },
    );
    expect(overlaps).toEqual([]);
    expect(cardOn(board, "a").text).toBe("text of a\n\nand a later line");
  });

  test("the same words overlap, and both sides are shown", () => {
    const { overlaps } = undoAfter(
      { op: "update", id: "a", text: "Monday" },
      { op: "update", id: "a", text: "Friday" },
    );
    expect(overlaps).toEqual([{ older: "text of a", current: "Friday" }]);
  });

  test.each<[string, BoardOp, BoardOp]>([
    ["an added card was edited", { op: "add", id: "c", text: "new" }, { op: "update", id: "c", text: "mine" }],
    ["an added card gained an edge", { op: "add", id: "c", text: "new" }, { op: "connect", from: "a", to: "c" }],
    ["an edited card was removed", { op: "update", id: "a", text: "new" }, { op: "remove", id: "a" }],
    ["a removed edge lost its card", { op: "remove", id: "e" }, { op: "remove", id: "b" }],
  ])("it overlaps when %s, and forcing it leaves no edge without its cards", (_, first, later) => {
    const { board, overlaps } = undoAfter(first, later);
    expect(overlaps).toHaveLength(1);
    for (const { fromNode, toNode } of board.edges.values())
      expect([...board.cards.keys()]).toEqual(expect.arrayContaining([fromNode, toNode]));
  });
});

test("a change is described by what it does", () => {
  const { change } = planOps(boardOf(card("a", 0, 0)), [
    { op: "move", ids: ["a"], dx: 1, dy: 1 },
    { op: "add", id: "b", text: "b" },
    { op: "add", id: "c", text: "c" },
    { op: "frame", label: "Both", cards: ["b", "c"] },
    { op: "connect", from: "b", to: "c" },
  ]);
  expect(describeBoardChange(change)).toBe("1 card moved, 2 cards added, 1 frame added, 1 edge added");
});
