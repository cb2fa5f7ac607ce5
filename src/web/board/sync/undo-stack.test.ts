import { expect, test } from "vitest";
import { Board } from "../../../model/board/board.ts";
import { planOps } from "../../../model/board/engine.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { card } from "../testing/wired-board.ts";
import { UndoStack } from "./undo-stack.ts";

function setUp() {
  const board = new Board({ cards: [card("a")], edges: [] });
  const steps = new UndoStack();
  const edit = (ops: BoardOp[]) => {
    const { change } = planOps(board, ops);
    board.apply(change);
    return change;
  };
  const write = (text: string, run?: object) => steps.record(board, edit([{ op: "update", id: "a", text }]), run);
  return { board, steps, edit, write, text: () => board.cards.get("a")?.text };
}

test("a spell of typing is one step, undone and redone whole", () => {
  const { board, steps, edit, write, text } = setUp();
  const spell = {};
  write("ab", spell);
  write("abc", spell);
  write("abcd", {});
  steps.undo(board, edit);
  expect(text()).toBe("abc");
  steps.undo(board, edit);
  expect([text(), steps.canUndo]).toEqual(["a", false]);
  steps.redo(board, edit);
  expect(text()).toBe("abc");
});

test("a card that was added and left empty leaves no step", () => {
  const { board, steps, edit } = setUp();
  const spell = {};
  steps.record(board, edit([{ op: "add", ...card("new", "") }]), spell);
  steps.record(board, edit([{ op: "remove", id: "new" }]), spell);
  expect(steps.canUndo).toBe(false);
});

test("W5: undo never takes back what someone else wrote, even in the middle of a spell", () => {
  const { board, steps, edit, write, text } = setUp();
  const spell = {};
  write("a mine", spell);
  edit([{ op: "update", id: "a", text: "theirs a mine" }]);
  write("theirs a mine more", spell);
  steps.undo(board, edit);
  expect(text()).toBe("theirs a mine");
  steps.undo(board, edit);
  expect(text()).toBe("theirs a");
});

test("W5: a step whose words someone else has changed is skipped, and says so", () => {
  const { board, steps, edit, write, text } = setUp();
  write("a mine");
  edit([{ op: "update", id: "a", text: "a theirs" }]);
  expect(() => steps.undo(board, edit)).toThrow("changed since");
  expect([text(), steps.canUndo]).toEqual(["a theirs", false]);
});
