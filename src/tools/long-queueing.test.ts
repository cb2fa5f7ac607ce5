import { expect, test } from "vitest";
import { moveEntry } from "../workspace/entries.ts";
import { inSlices } from "../workspace/slices.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";
import { closing, inPause, rowsOf } from "./testing/pauses.ts";

function withRows(count = 20) {
  const desk = openTestDesk({ "a.md": rowsOf(count), "b.md": "Inside.\n" });
  const pointers = closing(count).map(({ old }) => desk.passage("a.md", `${old}.`));
  return Object.assign(desk, {
    pointers,
    adding: (given = pointers, more = {}) => desk.workspace.queue.adding(given, { byPerson: true, ...more }),
    words: () => desk.workspace.queue.waiting().map(({ anchor }) => anchor.words),
    anchorCount: () => desk.workspace.db.get("SELECT count(*) AS count FROM anchors WHERE holder = 'queue'").count,
  });
}

const linesOf = (text) => text.trimEnd().split("\n");

test("P4: passages that are being queued follow a save, whether it comes before or after their turn", async () => {
  const desk = withRows();
  inPause(10, () => desk.type("a.md", /open/g, "done"));
  await inSlices(desk.adding());
  expect(desk.words()).toEqual(linesOf(desk.read("a.md")));
  expect(desk.workspace.queue.state().items.map(({ excerpt }) => excerpt)).toEqual(desk.words());
  expect(desk.read("a.md")).not.toContain("open");
});

test("no passage is in the queue until all are, and one that was queued meanwhile keeps both notes", async () => {
  const desk = withRows();
  const work = desk.adding(desk.pointers, { note: "All" });
  for (const _ of Array(10)) work.next();
  expect(desk.words()).toEqual([]);
  desk.type("a.md", "Row 0", "New.\nRow 0");
  desk.workspace.queue.add([desk.passage("a.md", "Row 2 is open.")], { byPerson: true, note: "One" });
  await inSlices(work);
  expect(desk.workspace.queue.waiting().map(({ note }) => note)).toEqual(Array(20).fill("All").with(2, "One\nAll"));
  expect(desk.anchorCount()).toBe(20);
});

test("a retry that overtakes the call adds the passages once", async () => {
  const desk = withRows();
  const work = desk.adding(desk.pointers, { callId: "once" });
  for (const _ of Array(10)) work.next();
  await inSlices(desk.adding(desk.pointers, { callId: "once" }));
  await desk.call("canvas_pull");
  await inSlices(work);
  expect([desk.words(), desk.anchorCount()]).toEqual([[], 20]);
});

test("a passage that is deleted before its turn refuses them all, and leaves no anchor", async () => {
  const desk = withRows();
  inPause(10, () => desk.type("a.md", "Row 19 is open.\n", ""));
  await expect(inSlices(desk.adding())).rejects.toThrow("a.md");
  expect([desk.words(), desk.anchorCount()]).toEqual([[], 0]);
});

test.each([1, 2, 3])(
  "P9: a large frame whose board gives its name to a twin in pause %i is not queued as the twin's",
  async (nth) => {
    const cards = Array.from({ length: 1001 }, (_, index) => card(`c${index}`, 10, 10));
    const board = { nodes: [frame("f", 0, 0, 400, 300), ...cards], edges: [] };
    const desk = openTestDesk({ "a.canvas": board, "twin.canvas": { ...board, nodes: board.nodes.slice(0, 2) } });
    const work = desk.workspace.queue.adding([{ kind: "cards", path: "a.canvas", ids: ["f"] }], { byPerson: true });
    for (const _ of Array(nth)) work.next();
    await moveEntry(desk.workspace, "a.canvas", "b.canvas", "away");
    await moveEntry(desk.workspace, "twin.canvas", "a.canvas", "in");
    await inSlices(work);
    expect(desk.workspace.queue.state().items.map(({ pointer }) => pointer.path)).toEqual(["b.canvas"]);
  },
);

test("a queue that fills up meanwhile refuses them all", async () => {
  const desk = withRows(510);
  inPause(5, () => desk.workspace.queue.add(desk.pointers.slice(20), { byPerson: true }));
  await expect(inSlices(desk.adding(desk.pointers.slice(0, 20)))).rejects.toThrow("at most 500");
  expect(desk.anchorCount()).toBe(490);
});

test("P8: what an agent is queueing when a fence goes up is not served through it", async () => {
  const desk = withRows();
  inPause(10, () => desk.workspace.fence.set([desk.passage("b.md", "Inside.")]));
  await inSlices(desk.adding(desk.pointers, { byPerson: false }));
  expect(desk.words()).toHaveLength(20);
  expect((await desk.call("canvas_pull")).text).not.toContain("is open");
});

test("the anchors of a call that a crash cut off are gone after the restart", async () => {
  const desk = withRows();
  desk.workspace.queue.add([desk.passage("b.md", "Inside.")], { byPerson: true });
  const work = desk.adding();
  for (const _ of Array(10)) work.next();
  expect(desk.anchorCount()).toBeGreaterThan(1);
  await desk.restart();
  expect([desk.words(), desk.anchorCount()]).toEqual([["Inside."], 1]);
});
