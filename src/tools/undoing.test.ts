import * as fc from "fast-check";
import { expect, test } from "vitest";
import { histories, render, SHAPES } from "../model/change/testing/look-alikes.ts";
import { unlessRefused } from "../model/errors.ts";
import { finish } from "../model/work.ts";
import { detailing } from "../workspace/history/details.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const patch = async (desk, path, ...pairs) =>
  (await desk.call("file_patch", { path, edits: pairs.map(([old, replacement]) => ({ old, new: replacement })) }))
    .receipt;
const undoneBy = (desk, receipt) => desk.workspace.log.receipts.get(receipt).undoneBy;
const hunksUndoneBy = (desk, receipt) =>
  finish(detailing(desk.workspace, receipt)).changes[0].hunks.map((hunk) => hunk.undoneBy);

const THREE = "The launch is in March. The budget is forty. The team is small.\n";

test.each([
  ["another program", (desk) => desk.outside("a.md", THREE.replace("The budget is forty. ", ""))],
  ["a patch that spans it", (desk) => patch(desk, "a.md", ["March. The budget is forty. The team", "March. The team"])],
  [
    "a whole new text",
    async (desk) =>
      desk.call("file_write", {
        path: "a.md",
        content: THREE.replace("The budget is forty. ", ""),
        version: desk.workspace.documents.read("a.md").version,
      }),
  ],
])("P9: a sentence that %s deletes is gone, and a patch through its link changes nothing", async (_, remove) => {
  const desk = openTestDesk({ "a.md": THREE });
  const link = desk.link(desk.passage("a.md", "The budget is forty."));
  await remove(desk);
  expect((await desk.call("link_read", { link })).code).toBe("POINTER_GONE");
  expect((await desk.call("file_patch", { path: link, edits: [{ new: "Cut." }] })).code).toBe("POINTER_GONE");
  expect(desk.read("a.md")).toBe("The launch is in March. The team is small.\n");
});

test("P9: a fenced agent may rewrite, reorder and add to its passage, and the fence holds just that", async () => {
  const desk = openTestDesk({ "a.md": "- secret one\n- task web\n- task ios\n- secret two\n" });
  desk.workspace.fence.set([desk.passage("a.md", "- task web\n- task ios")]);
  for (const text of ["- task ios\n- task mac\n- task web", "- task tv", "All new.\n\nAnd more."]) {
    const [{ link }] = desk.workspace.fence.state().pointers;
    expect((await desk.call("file_patch", { path: link, edits: [{ new: text }] })).code).toBeUndefined();
    const [now] = desk.workspace.fence.state().pointers;
    expect((await desk.call("link_read", { link: now.link })).text.split("\n").slice(1, -1).join("\n")).toBe(text);
  }
});

test("W8: an undone hunk is remembered, so undoing the rest does not bring its text twice", async () => {
  const desk = openTestDesk({ "a.md": "one\n\nThe old paragraph.\n\ntwo\n\nthree\n" });
  const receipt = await patch(desk, "a.md", ["The old paragraph.\n\n", ""], ["three", "3"]);
  const part = desk.undo({ receipt, path: "a.md", hunk: 0 }).receipt;
  expect(hunksUndoneBy(desk, receipt)).toEqual([part, undefined]);
  expect(() => desk.undo({ receipt, path: "a.md", hunk: 0 })).toThrow("nothing to undo");
  desk.type("a.md", "The old paragraph.", "Quite other words now.");
  await desk.restart();

  const whole = desk.undo(receipt).receipt;
  expect(desk.read("a.md")).toBe("one\n\nQuite other words now.\n\ntwo\n\nthree\n");
  expect(() => desk.undo(part)).toThrow("Redo that first");
  desk.undo({ redo: receipt });
  expect(desk.read("a.md")).toBe("one\n\nQuite other words now.\n\ntwo\n\n3\n");
  expect([undoneBy(desk, receipt), undoneBy(desk, whole) > whole, hunksUndoneBy(desk, receipt)]).toEqual([
    undefined,
    true,
    [part, undefined],
  ]);
});

test("W8: a change whose hunks have all been undone is undone, and a redone hunk stands again", async () => {
  const desk = openTestDesk({ "a.md": "one\n\ntwo\n" });
  const receipt = await patch(desk, "a.md", ["one", "1"], ["two", "2"]);
  desk.undo(desk.undo({ receipt, path: "a.md", hunk: 1 }).receipt);
  expect([desk.read("a.md"), hunksUndoneBy(desk, receipt)]).toEqual(["1\n\n2\n", [undefined, undefined]]);
  desk.undo({ receipt, path: "a.md", hunk: 0 });
  const last = desk.undo({ receipt, path: "a.md", hunk: 1 }).receipt;
  expect([desk.read("a.md"), undoneBy(desk, receipt)]).toEqual(["one\n\ntwo\n", last]);
});

test("W8: the two ends of a move are undone together", async () => {
  const lines = ["Moved line", "b", "c", "d", "e", "end"];
  const desk = openTestDesk({ "a.md": `${lines.join("\n")}\n\nlast\n` });
  desk.workspace.documents.read("a.md");
  const receipt = desk.outside("a.md", "b\nc\nd\ne\nMoved line\nend\n\nLAST\n");
  desk.undo({ receipt, path: "a.md", hunk: 1 });
  expect(desk.read("a.md")).toBe(`${lines.join("\n")}\n\nLAST\n`);
});

test("W8: after Undo all, Redo brings back one change, and then the rest", async () => {
  const desk = openTestDesk({ "a.md": "one\n\ntwo\n", "b.canvas": { nodes: [card("c", 0, 0)] } });
  const first = await patch(desk, "a.md", ["one", "one\n\nAdded here."]);
  const second = await patch(desk, "a.md", ["two", "2"]);
  const needsFirst = await patch(desk, "a.md", ["here", "there"]);
  const made = (await desk.call("file_write", { path: "new.md", content: "new\n" })).receipt;
  const carded = (await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "add", id: "d", text: "x" }] }))
    .receipt;
  const all = desk.undo({ conversation: "first" }).receipt;
  const standing = () => [first, second, needsFirst, made, carded].map((id) => undoneBy(desk, id) === undefined);

  const redone = desk.undo({ redo: second }).receipt;
  expect([desk.read("a.md"), standing()]).toEqual(["one\n\n2\n", [false, true, false, false, false]]);
  expect(desk.undo({ redo: needsFirst }).undone).toBe(false);
  desk.undo(redone);
  expect([desk.read("a.md"), undoneBy(desk, second) > redone]).toEqual(["one\n\ntwo\n", true]);
  for (const redo of [second, carded]) desk.undo({ redo });
  expect(JSON.parse(desk.read("b.canvas")).nodes.map(({ id }) => id)).toEqual(["c", "d"]);

  desk.undo(all);
  expect([desk.read("a.md"), desk.read("new.md")]).toEqual(["one\n\nAdded there.\n\n2\n", "new\n"]);
  expect(standing()).toEqual([true, true, true, true, true]);
  expect(JSON.parse(desk.read("b.canvas")).nodes).toHaveLength(2);
});

test.each(Object.keys(SHAPES))(
  "P9: among look-alike %s, links, the fence and partial undos keep to their own items through other programs' saves",
  { tags: "slow" },
  async (shape) => {
    const desk = openTestDesk();
    const outcomes = [];
    let run = 0;
    await fc.assert(
      fc.asyncProperty(histories(shape), fc.nat(2), fc.nat(1), async (states, pick, hunk) => {
        const path = `p${run++}.md`;
        const ids = [0, 2].map((section) => `item ${states[0].sections[section].items[pick]}`);
        const page = (state, ...edited) => render({ ...state, edited });
        desk.outside(path, page(states[0]).text);
        const { version } = desk.workspace.documents.read(path);
        const content = page(states[0], ...ids).text;
        const { receipt } = await desk.call("file_write", { path, content, version });
        const pointer = desk.passageAt(path, page(states[0], ...ids).ranges.get(ids[hunk]));
        desk.workspace.fence.set([pointer]);
        for (const state of states.slice(1)) desk.outside(path, page(state, ...ids).text);

        const last = page(states.at(-1), ...ids);
        const own = last.ranges.get(ids[hunk]);
        const [fenced] = desk.workspace.fence.state().pointers;
        if (!fenced.failure) expect(fenced.pointer).toEqual(own && desk.passageAt(path, own));
        const read = await desk.call("link_read", { link: desk.link(pointer) });
        if (!read.code) expect(read.text).toContain(desk.link(desk.passageAt(path, own)));
        desk.workspace.fence.lift();

        const undoes = (target, ...left) => {
          const before = desk.read(path);
          const isUndone = unlessRefused(() => desk.undo(target))?.undone === true;
          expect(desk.read(path)).toBe(isUndone ? page(states.at(-1), ...left).text : before);
          return isUndone;
        };
        const isPartUndone = undoes({ receipt, path, hunk }, ids[1 - hunk]);
        undoes(receipt);
        if (own) outcomes.push(isPartUndone && !read.code);
      }),
      { seed: 9, numRuns: 25 },
    );
    expect(outcomes.filter(Boolean).length / outcomes.length).toBeGreaterThanOrEqual(0.95);
  },
);

test("W8: a part that was undone between two rounds of undo and redo stays undone", async () => {
  const desk = openTestDesk({ "a.md": "one\n\ntwo\n\nthree\n" });
  const receipt = await patch(desk, "a.md", ["one", "1"], ["three", "3"]);
  const whole = desk.undo(receipt).receipt;
  desk.undo(whole);
  const part = desk.undo({ receipt, path: "a.md", hunk: 0 }).receipt;
  desk.undo({ redo: whole });
  desk.undo(whole);
  expect(desk.read("a.md")).toBe("one\n\ntwo\n\n3\n");
  expect(hunksUndoneBy(desk, receipt)).toEqual([part, undefined]);
});

test("P11: an agent swaps two frames with their cards, and the undo takes along a card that was added since", async () => {
  const nodes = [frame("f", 0, 0, 600, 400), card("a", 20, 20), frame("g", 1000, 0, 600, 400), card("b", 1020, 20)];
  const desk = openTestDesk({ "b.canvas": { nodes } });
  const edit = (...ops) => desk.call("canvas_edit", { board: "b.canvas", ops });
  const places = () => JSON.parse(desk.read("b.canvas")).nodes.map(({ x }) => x);
  const { receipt } = await edit({ op: "update", id: "f", x: 1000 }, { op: "update", id: "g", x: 0 });
  await edit({ op: "add", text: "Later", x: 1300, y: 200 });
  expect(places()).toEqual([1000, 1020, 0, 20, 1300]);
  await desk.call("receipt_undo", { receipt });
  expect(places()).toEqual([0, 20, 1000, 1020, 300]);
});

test("P11: an undo lets go of a card that another program's move of a frame had covered, and asks before it covers one", () => {
  const board = (x) => ({ nodes: [frame("f", x, 0, 600, 400), card("loose", 1020, 20)] });
  const desk = openTestDesk({ "b.canvas": board(0) });
  desk.workspace.documents.read("b.canvas");
  desk.undo(desk.outside("b.canvas", board(1000)));
  expect(JSON.parse(desk.read("b.canvas"))).toEqual(board(0));

  const moved = desk.edit("b.canvas", { op: "move", ids: ["f"], dx: 0, dy: 900, fit: true });
  desk.edit("b.canvas", { op: "move", ids: ["loose"], dx: -1000, dy: 0 });
  expect(desk.undo(moved)).toMatchObject({
    undone: false,
    overlaps: [{ older: expect.stringContaining("into the frame") }],
  });
});
