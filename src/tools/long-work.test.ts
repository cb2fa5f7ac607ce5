import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { stampOf, statOf } from "../workspace/disk/disk.ts";
import { planAndWrite } from "../workspace/documents/planning.ts";
import { moveEntry } from "../workspace/entries.ts";
import { personAct } from "../workspace/log/act.ts";
import { card, openTestDesk } from "./testing/desk.ts";
import { closing, inFirstPause, inPause, inPauses, rowsOf } from "./testing/pauses.ts";

// Work that pauses for other calls must give what it would have given in one piece.

test("W5: typing during a long patch stays, and so does the patch", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(40) });
  let typed = Number.NaN;
  inFirstPause(() => (typed = desk.type("a.md", "Row 0", "New.\nRow 0")));
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits: closing(40) });
  expect(typed).toBeLessThan(receipt);
  expect(desk.read("a.md")).toBe(`New.\n${rowsOf(40).replaceAll("open", "done")}`);
});

test("P8: a fence that goes up during a long patch binds it", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(40) });
  inFirstPause(() => desk.workspace.fence.set([desk.passage("a.md", "Row 3 is open.")]));
  expect((await desk.call("file_patch", { path: "a.md", edits: closing(40) })).code).toBe("OUTSIDE_FENCE");
  expect(desk.read("a.md")).toBe(rowsOf(40));
});

test.each([
  ["is read", "Row 9 is done"],
  ["is saved again", "Row 9 is gone"],
])("W7: a large page that %s while it is compared is recorded as it is on disk", async (_, words) => {
  const text = rowsOf(4000);
  const desk = openTestDesk({ "a.md": text });
  const link = desk.link(desk.passage("a.md", "Row 9 is open."));
  desk.write("a.md", text.replace("Row 9 is open", "Row 9 is done"));
  let receipt = 0;
  inFirstPause(() => (receipt = desk.outside("a.md", text.replace("Row 9 is open", words))));
  expect((await desk.call("link_read", { link })).text).toContain(`\n${words}.\n`);
  desk.undo(receipt);
  expect(desk.read("a.md")).toBe(text);
});

test("P4: every passage of a long queue follows a change", async () => {
  const desk = withLongQueue();
  await desk.call("file_patch", { path: "a.md", edits: closing(60) });
  await desk.workspace.anchors.foreseeQueue();
  const words = desk.workspace.remarks.lastSeen().map(({ anchor }) => anchor.words);
  expect(words).toEqual(closing(60).map((edit) => `${edit.new}.`));
});

test.each([1, 50, 1000])("P4: a queued section follows a save in pause %i of reading its long page", async (nth) => {
  const desk = openTestDesk({ "a.md": `${rowsOf(6000).replaceAll("Row", "- Row")}\n## End\n\nPlan A\n` });
  desk.workspace.queue.add([{ kind: "section", path: "a.md", heading: ["End"] }], { byPerson: true });
  // The queue's announcement would read the page.
  await new Promise(setImmediate);
  desk.type("a.md", "Row 5999 is open", `Row 5999 is done ${nth}`);
  inPause(nth, () => desk.type("a.md", "End\n\nPlan A", "Last\n\nPlan B"));
  expect((await desk.call("canvas_pull")).text).toContain("## Last\n\nPlan B");
});

test.each([
  ["another frame", JSON.stringify({ elements: [{ id: "f", type: "frame", name: "Later" }] }), "Later"],
  ["no JSON", "{".repeat(600_000), "The drawing"],
])("a large drawing that is saved with %s while it is parsed is read as it is on disk", async (_, text, words) => {
  const elements = Array.from({ length: 600 }, (_, id) => ({ id: `e${id}`, type: "text", text: "x".repeat(1000) }));
  const desk = openTestDesk({ "a.excalidraw": JSON.stringify({ elements }) });
  inPause(2, () => desk.outside("a.excalidraw", text));
  expect((await desk.call("file_read", { path: "a.excalidraw" })).text).toContain(words);
  expect((await desk.call("file_read", { path: "a.excalidraw" })).text).toContain(words);
});

const linksTo = (desk, count) => closing(count).map(({ old }) => desk.link(desk.passage("a.md", `${old}.`)));

test("many links that are read while one save changes them all show all of that save", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(20) });
  const link = linksTo(desk, 20).join("\n");
  inPause(5, () => desk.type("a.md", /open/g, "done"));
  const { text } = await desk.call("link_read", { link });
  expect(text.match(/(?<=Row \d+ is )\w+/g)).toEqual(Array(20).fill("done"));
});

test("P8: a fence that goes up while many links are read binds them all", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(20) });
  const link = linksTo(desk, 20).join("\n");
  inPause(5, () => desk.workspace.fence.set([desk.passage("a.md", "Row 19 is open.")]));
  expect((await desk.call("link_read", { link })).text.match(/Row \d+/g)).toEqual(["Row 19"]);
});

test("typing that never stops keeps out neither a long read nor a long patch", async () => {
  const desk = openTestDesk({ "a.md": `${rowsOf(40)}\nEnd` });
  const link = linksTo(desk, 40).join("\n");
  let typed = "";
  inPauses(() => {
    desk.type("a.md", /$/, "!");
    typed += "!";
  });
  expect((await desk.call("link_read", { link })).text.match(/is open/g)).toHaveLength(40);
  await desk.call("file_patch", { path: "a.md", edits: [...closing(40), { old: "End", new: "The End" }] });
  expect(desk.read("a.md")).toBe(`${rowsOf(40).replaceAll("open", "done")}\nThe End${typed}`);
});

function withLongQueue(files = {}, first = []) {
  const desk = openTestDesk({ "a.md": rowsOf(60), ...files });
  const pointers = closing(60).map(({ old }) => desk.passage("a.md", `${old}.`));
  desk.workspace.queue.add([...first, ...pointers], { byPerson: true });
  return desk;
}

test("R1: two agents that pull a long queue at once get each item once between them", async () => {
  const desk = withLongQueue();
  inPauses(() => false);
  const pulls = await Promise.all([desk.call("canvas_pull"), desk.agent("second")("canvas_pull")]);
  expect(pulls.map(({ text }) => text.match(/is open/g)?.length ?? 0).sort()).toEqual([0, 60]);
});

test("P4: a long queue shows a card's page as it is once the queue has been read", async () => {
  const nodes = [card("shown", 0, 0, { type: "file", file: "b.md", text: undefined })];
  const files = { "b.md": "Plan A\n", "c.canvas": JSON.stringify({ nodes }) };
  const desk = withLongQueue(files, [{ kind: "cards", path: "c.canvas", ids: ["shown"] }]);
  inPause(5, () => desk.type("b.md", "Plan A", "Plan B"));
  expect((await desk.call("canvas_pull")).text.match(/Plan \w/g)).toEqual(["Plan B"]);
});

test("P8: a fence that goes up while a long queue is read closes what an agent had queued", async () => {
  const desk = withLongQueue({ "b.md": "Inside.\n\nSecret.\n" });
  desk.workspace.queue.add([desk.passage("b.md", "Secret.")], { byPerson: false });
  inPause(5, () => desk.workspace.fence.set([desk.passage("b.md", "Inside.")]));
  const { text } = await desk.call("canvas_pull");
  expect(text.match(/is open/g)).toHaveLength(60);
  expect(text).not.toContain("Secret");
});

test("P8: a fence that goes up while many receipts are listed binds the list", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(30), "b.md": "Inside.\n" });
  for (const edit of closing(30)) await desk.call("file_patch", { path: "a.md", edits: [edit] });
  inFirstPause(() => desk.workspace.fence.set([{ kind: "whole", path: "b.md" }]));
  expect((await desk.call("receipt_list", { since: 0 })).text).toBe("Nothing has changed since then.");
});

const cardsOf = (count) => Array.from({ length: count }, (_, index) => card(`c${index}`, index * 200, 0));

test.each([1, 3, 5, 7])("W5: a card edited in pause %i of a long edit of its board keeps both edits", async (nth) => {
  const nodes = cardsOf(210);
  const desk = openTestDesk({ "b.canvas": JSON.stringify({ nodes }) });
  let edited = Number.NaN;
  inPause(nth, () => (edited = desk.edit("b.canvas", { op: "update", id: "c0", text: "Longer words" })));
  const ops = nodes.map(({ id }) => ({ op: "update", id, color: "2" }));
  const { receipt } = await desk.call("canvas_edit", { board: "b.canvas", ops });
  expect(edited).toBeLessThan(receipt);
  const expected = nodes.map((node) => ({ ...node, color: "2", ...(node.id === "c0" && { text: "Longer words" }) }));
  expect(JSON.parse(desk.read("b.canvas")).nodes).toEqual(expected);
  expect(desk.workspace.documents.readBoard("b.canvas").board.toData().cards).toEqual(expected);
});

test.each([
  [2, false],
  [3, false],
  [5, false],
  [3, true],
  [5, true],
])("W5: a drag keeps a removal made in pause %i of its printing (undone: %s)", async (nth, isUndone) => {
  const nodes = cardsOf(600).with(0, card("c0", 0, 0, { text: "long ".repeat(9000) }));
  const desk = openTestDesk({ "b.canvas": JSON.stringify({ nodes }) });
  let removal = Number.NaN;
  inPause(nth + 1, () => {
    removal = desk.edit("b.canvas", { op: "remove", id: "c0" });
    if (isUndone) desk.undo(removal);
  });
  const ops = [{ op: "move", ids: nodes.slice(1).map(({ id }) => id), dx: 0, dy: 10 }];
  const { receipt } = await planAndWrite(
    () => desk.workspace.documents.editingBoard(personAct("edit"), "b.canvas", ops),
    true,
  );
  expect(removal).toBeLessThan(receipt);
  const expected = [...(isUndone ? [nodes[0]] : []), ...nodes.slice(1).map((node) => ({ ...node, y: node.y + 10 }))];
  expect(JSON.parse(desk.read("b.canvas")).nodes).toEqual(expected);
  expect(desk.workspace.documents.readBoard("b.canvas").board.toData().cards).toEqual(expected);
});

test("P4: a link across a thousand saves follows one more, in whichever pause of its reading that comes", async () => {
  const desk = openTestDesk({ "a.md": `Count 0.\n\n${rowsOf(5)}` });
  const links = [0, 1, 2, 3, 4].map((row) => desk.link(desk.passage("a.md", `Row ${row} is open.`)));
  for (let count = 1; count <= 1001; count++) desk.type("a.md", /\d+/, String(count));
  for (const [row, link] of links.entries()) {
    // The way that the last link took is remembered until the next save.
    desk.type("a.md", "Count", "Count!");
    inPause(row + 1, () => desk.type("a.md", `Row ${row} is open`, `New.\nRow ${row} is half open`));
    expect((await desk.call("link_read", { link })).text).toContain(`\nRow ${row} is half open.\nAudit`);
  }
});

test("A2: a link with a version does not bring a file that is closed to the agent into history", async () => {
  const desk = openTestDesk({ ".private/notes.txt": "Closed.\n" });
  const link = `${desk.link({ kind: "whole", path: ".private/notes.txt" })}?v=0123456789ab#L1`;
  expect((await desk.call("link_read", { link })).text).toContain("hidden");
  expect(desk.workspace.log.heads.at(".private/notes.txt")).toBeUndefined();
});

test.each([1, 2, 3, 4, 5, 6])(
  "W5: a save that no watcher has told of, in pause %i of a long write, stays",
  async (nth) => {
    const nodes = cardsOf(210);
    const desk = openTestDesk({ "b.canvas": JSON.stringify({ nodes }) });
    desk.workspace.documents.find("b.canvas");
    inPause(nth, () => desk.write("b.canvas", JSON.stringify({ nodes: [card("new", 0, 900), ...nodes] })));
    await desk.call("canvas_edit", {
      board: "b.canvas",
      ops: nodes.map(({ id }) => ({ op: "update", id, color: "2" })),
    });
    const colors = JSON.parse(desk.read("b.canvas")).nodes.map(({ color }) => color);
    expect(colors).toEqual([undefined, ...nodes.map(() => "2")]);
  },
);

test.each([
  ["a link is typed in a page that moves", "old/0.md", "[x](../top.md)", "to/new/0.md", "[x](../../top.md)"],
  ["a link to it is typed elsewhere", "top.md", "[x](old/1.md)", "top.md", "[x](to/new/1.md)"],
  ["the target of a broken link is made", "late.md", "", "to/new/0.md", "[x](../../late.md)"],
])("a large folder's move mends links, though %s while it is planned", async (_, path, typed, mended, link) => {
  const pages = Array.from({ length: 60 }, (_, index) => [`old/${index}.md`, "Words. [x](../late.md)\n"]);
  const desk = openTestDesk({ ...Object.fromEntries(pages), "top.md": "Words.\n" });
  const { workspace } = desk;
  workspace.start();
  await workspace.search.planLinkUpdates("top.md", "other.md");
  const read = new Set();
  workspace.documents.found.on((each) => read.add(each));
  inPauses(() => {
    if (!read.has("old/0.md")) return false;
    if (typed) desk.type(path, "Words.", typed);
    else workspace.documents.write(personAct("create"), [{ path, text: [{ at: 0, remove: "", insert: "Late" }] }]);
    return true;
  });
  await moveEntry(workspace, "old", "to/new", "move");
  expect(desk.read(mended)).toContain(link);
});

test("P9: a moved page is followed, though it moves again while the first call after a start looks for it", async () => {
  const desk = openTestDesk({ "one/a.md": "Mine.\n", "two/b.md": "Other.\n", "three/c.md": "Other.\n" });
  const at = (path) => join(desk.projectRoot, path);
  await vi.waitUntil(() => stampOf(statOf(at("one/a.md"))));
  const link = desk.link(desk.passage("one/a.md", "Mine."));
  await desk.restart(() => renameSync(at("one/a.md"), at("two/a.md")));
  inPause(3, () => renameSync(at("two/a.md"), at("a.md")));
  await desk.call("file_read", { path: "one/a.md" });
  expect(desk.workspace.log.steps.movedTo("one/a.md")).toEqual(["a.md"]);
  expect((await desk.call("link_read", { link })).text).toContain("Mine.");
});

test("an agent's edit of a board does not overtake the arrangement that it asked for first", async () => {
  const nodes = ["a", "b", "c"].map((id, index) => card(id, index * 500, index * 500));
  const desk = openTestDesk({ "b.canvas": { nodes, edges: [] } });
  const edit = (op) => desk.call("canvas_edit", { board: "b.canvas", ops: [op] });
  await Promise.all([
    edit({ op: "arrange", cards: ["a", "b", "c"] }),
    edit({ op: "update", id: "c", x: 3000, y: 3000 }),
  ]);
  const [, b, c] = JSON.parse(desk.read("b.canvas")).nodes;
  expect([b.x, b.y]).not.toEqual([500, 500]);
  expect([c.x, c.y]).toEqual([3000, 3000]);
});

test("an agent's read sees the arrangement that it asked for first, and another agent's does not wait", async () => {
  const nodes = ["a", "b", "c"].map((id, index) => card(id, index * 500, index * 500));
  const desk = openTestDesk({ "b.canvas": { nodes, edges: [] } });
  const board = "b.canvas";
  const { version } = desk.workspace.documents.read(board);
  const [, own, other] = await Promise.all([
    desk.call("canvas_edit", { board, ops: [{ op: "arrange", cards: ["a", "b", "c"] }] }),
    desk.call("canvas_list", { board }),
    desk.agent("second")("canvas_list", { board }),
  ]);
  const now = desk.workspace.documents.read(board).version;
  expect(now).not.toBe(version);
  expect([own.details.version, other.details.version]).toEqual([now, version]);
});

test("an agent's calls that are sent together see its long patch, and outlast one that fails", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(100) });
  inPauses(() => false);
  const [, failed, next, read] = await Promise.all([
    desk.call("file_patch", { path: "a.md", edits: closing(100) }),
    desk.call("file_patch", { path: "a.md", edits: [{ old: "Nowhere", new: "" }] }),
    desk.call("file_patch", { path: "a.md", edits: [{ old: "Row 99 is done", new: "Row 99 is gone" }] }),
    desk.call("file_read", { path: "a.md" }),
  ]);
  expect([failed.code, next.code]).toEqual(["NO_MATCH", undefined]);
  expect(read.text).toContain("Row 98 is done.\nRow 99 is gone.");
});
