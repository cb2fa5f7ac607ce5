import { expect, test } from "vitest";
import { planOps } from "../../../model/board/engine.ts";
import { boardOf, card } from "../../../model/board/testing/boards.ts";
import { setTransport, type Transport } from "../../connection/transport.ts";
import { keepUndo, takeUndo } from "./kept-undo.ts";

test("P9: a board's steps follow its file, go to one view, and are kept for the last 20 boards", () => {
  const listeners: ((event: object) => void)[] = [];
  setTransport({ on: (_: string, listener: () => void) => listeners.push(listener) } as unknown as Transport);
  const board = boardOf(card("a", 0, 0));
  for (let count = 0; count <= 20; count++) {
    const steps = takeUndo(`old/${count}.canvas`);
    steps.record(board, planOps(board, [{ op: "remove", id: "a" }]).change);
    keepUndo(`old/${count}.canvas`, steps);
  }
  for (const listener of listeners) listener({ from: "old", to: "new" });
  const paths = ["old/1.canvas", "new/0.canvas", "new/1.canvas", "new/1.canvas"];
  expect(paths.map((path) => takeUndo(path).canUndo)).toEqual([false, false, true, false]);
});
