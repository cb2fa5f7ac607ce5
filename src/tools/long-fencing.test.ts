import { expect, test } from "vitest";
import { moveEntry } from "../workspace/entries.ts";
import { inSlices } from "../workspace/slices.ts";
import { frame, openTestDesk } from "./testing/desk.ts";

const FRAME = { kind: "cards", path: "a.canvas", ids: ["f"] };

/** A fence around a frame of many file cards, in its first pause. */
function rising() {
  const cards = Array.from({ length: 60 }, (_, index) => ({
    ...{ id: `c${index}`, type: "file", file: "a.md" },
    ...{ x: 10, y: 10, width: 100, height: 100 },
  }));
  const board = { nodes: [frame("f", 0, 0, 400, 300), ...cards], edges: [] };
  const desk = openTestDesk({ "a.canvas": board, "twin.canvas": board, "a.md": "One.\n", "b.md": "Two.\n" });
  const { fence } = desk.workspace;
  const work = fence.setting([FRAME], {});
  expect(work.next().done).toBe(false);
  return Object.assign(desk, { fence, work, fenced: () => fence.held().map(({ path }) => path) });
}

test("P8: a fence that is lifted while it goes up stays down", async () => {
  const { fence, work } = rising();
  expect([fence.isUp, fence.isRising]).toEqual([false, true]);
  fence.lift();
  await inSlices(work);
  expect([fence.isUp, fence.isRising]).toEqual([false, false]);
});

test("P8: of two fences the later one stands, though the first takes longer to go up", async () => {
  const { fence, fenced, work } = rising();
  await inSlices(fence.setting([{ kind: "whole", path: "b.md" }], {}));
  await inSlices(work);
  expect(fenced()).toEqual(["b.md"]);
});

test("P8: a fence that is switched while it goes up has the new terms", async () => {
  const { fence, fenced, work } = rising();
  fence.switch({ writesOnly: true });
  await inSlices(work);
  expect([fenced(), fence.writesOnly]).toEqual([["a.canvas"], true]);
});

test("P9: a frame whose board gives its name to a twin while it is being fenced is not the twin's", async () => {
  const { fenced, work, workspace } = rising();
  await moveEntry(workspace, "a.canvas", "b.canvas", "away");
  await moveEntry(workspace, "twin.canvas", "a.canvas", "in");
  await inSlices(work);
  expect(fenced()).toEqual(["b.canvas"]);
});

test("a fence whose frame has gone is refused to its own caller, and the next one goes up", async () => {
  const desk = rising();
  desk.write("a.canvas", JSON.stringify({ nodes: [] }));
  desk.fence.set([{ kind: "whole", path: "b.md" }]);
  await expect(inSlices(desk.work)).rejects.toThrow("a.canvas");
  expect(desk.fenced()).toEqual(["b.md"]);
});
