import { renameSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { card, frame, openTestDesk } from "./testing/desk.ts";
import {
  pageOf,
  randomBlocks,
  randomBoard,
  randomDrawing,
  wordsIn,
  wordsOfFrame,
  wordsOfSection,
} from "./testing/random-documents.ts";

const seeded = { seed: 11, numRuns: 60 };

async function read(desk, link, scope) {
  const { text, details } = await desk.call("link_read", { link: `请看${link}。` });
  expect(details).toMatchObject({
    readScope: scope,
    scopeAudit: { outsideTextIncluded: false, fallbackToDocumentRead: false },
  });
  expect(text).toMatch(/\nAudit: .*$/);
  expect(text).not.toMatch(/127\.0\.0\.1|localhost/);
  expect(text).not.toContain(desk.stateFolder);
  return wordsIn(text);
}

test("P1, P3: a frame's text holds each of its members' words and no other", async () => {
  const desk = openTestDesk();
  await fc.assert(
    fc.asyncProperty(randomBoard, async (board) => {
      desk.write("b.canvas", board);
      for (const node of board.nodes.filter(({ type }) => type === "group"))
        expect(await read(desk, `onlythis://project/b.canvas#${node.id}`, "frame-only")).toEqual(
          wordsOfFrame(board, node),
        );
      const among = board.edges.filter((edge) =>
        [edge.fromNode, edge.toNode].every((id) => id === "c0" || id === "c2"),
      );
      const words = new Set(["wc0x", "wc2x", ...among.map(({ label }) => label)]);
      expect(await read(desk, "onlythis://project/b.canvas#c0,c2", "cards-only")).toEqual(words);
    }),
    seeded,
  );
});

test("P1, P3: a drawing's frame holds the live elements that name it, and no other", async () => {
  const desk = openTestDesk({ ".onlythis/config.json": { documents: { abc: "d.excalidraw" } } });
  await fc.assert(
    fc.asyncProperty(randomDrawing, async (drawing) => {
      desk.write("d.excalidraw", drawing);
      const members = drawing.elements.filter(
        ({ id, frameId, isDeleted }) => id === "f0" || (frameId === "f0" && !isDeleted),
      );
      expect(await read(desk, "mindraw://localhost?documentId=abc&amp;x=1&amp;elementId=f0", "frame-only")).toEqual(
        wordsIn(JSON.stringify(members)),
      );
    }),
    seeded,
  );
});

test("P1, P4: a section and a passage hold their own words, also after edits around them", async () => {
  const desk = openTestDesk();
  await fc.assert(
    fc.asyncProperty(randomBlocks, fc.constantFrom("\n", "\r\n"), async (blocks, ending) => {
      desk.write("a.md", pageOf(blocks, ending));
      const links = blocks.map(({ text }) => desk.link(desk.passage("a.md", text)));
      for (const heading of blocks.filter(({ level }) => level))
        expect(await read(desk, `onlythis://project/a.md#heading=${heading.word}`, "section-only")).toEqual(
          wordsOfSection(blocks, heading),
        );
      desk.write(
        "a.md",
        pageOf(
          blocks.flatMap((block, index) => [{ text: `wn${index}x` }, block]),
          ending,
        ),
      );
      for (const [index, link] of links.entries())
        expect(await read(desk, link, "passage-only")).toEqual(new Set([blocks[index].word]));
    }),
    { ...seeded, numRuns: 30 },
  );
});

test("P2: a missing target is an error that holds nothing of the document", async () => {
  const drawing = {
    type: "excalidraw",
    elements: [{ id: "t", type: "text", text: "SECRET", x: 0, y: 0, width: 9, height: 9 }],
  };
  const desk = openTestDesk({
    "a.md": "# SECRET\ndoomed words\nSECRET\n",
    "b.canvas": { nodes: [card("SECRET", 0, 0)] },
    "d.excalidraw": drawing,
  });
  const passage = desk.link(desk.passage("a.md", "doomed words"));
  desk.type("a.md", "doomed words\n", "");
  for (const [link, code] of [
    [passage, "POINTER_GONE"],
    ["onlythis://project/a.md?v=000000000000#L1", "POINTER_GONE"],
    ["onlythis://project/a.md#L9-L12", "POINTER_GONE"],
    ["onlythis://project/a.md#heading=Nope", "POINTER_GONE"],
    ["onlythis://project/a.md#nope", "POINTER_GONE"],
    ["onlythis://project/b.canvas", "FRAME_SCOPE_UNAVAILABLE"],
    ["onlythis://project/b.canvas#nope", "FRAME_SCOPE_UNAVAILABLE"],
    ["mindraw://localhost?documentId=d.excalidraw", "FRAME_SCOPE_UNAVAILABLE"],
    ["mindraw://localhost?documentId=d.excalidraw&elementId=nope", "FRAME_SCOPE_UNAVAILABLE"],
    ["onlythis://elsewhere/a.md", "OUTSIDE_ROOTS"],
  ]) {
    const result = await desk.call("link_read", { link });
    expect([link, result.code, result.text.includes("SECRET")]).toEqual([link, code, false]);
  }
  const unknown = await desk.call("link_read", { link: "mindraw://localhost?documentId=abc&elementId=f" });
  expect(unknown.text).toContain('.onlythis/config.json: {"documents": {"abc": ');
});

test("P4: a passage outlives an undo, an emptied file, a rename, a restart and cleared history", async () => {
  const desk = openTestDesk({ "a.md": "one\nthe passage\nthree\n", "code.ts": "a();\nb();\n" });
  const pointer = desk.passage("a.md", "the passage");
  const inCode = desk.link(desk.passage("code.ts", "b();"));
  const textOf = async (link = desk.link(pointer)) => (await desk.call("link_read", { link })).text.split("\n")[1];
  desk.workspace.queue.add([pointer], { byPerson: true });
  desk.undo(desk.type("a.md", "the passage\n", ""));
  expect(await textOf()).toBe("the passage");
  desk.outside("a.md", "");
  desk.outside("a.md", "zero\none\nthe passage\nthree\n");
  expect(await textOf()).toBe("the passage");
  await desk.call("file_patch", { path: desk.link(pointer), edits: [{ new: ", longer", append: true }] });
  await desk.restart(() => {
    renameSync(join(desk.projectRoot, "a.md"), join(desk.projectRoot, "b.md"));
    desk.write("code.ts", "// new\na();\nb();\n");
  });
  desk.workspace.documents.survey.checkAll(["b.md"]);
  await desk.workspace.documents.survey.finished();
  expect([await textOf(), await textOf(inCode)]).toEqual(["the passage, longer", "b();"]);
  await desk.workspace.retention.clear();
  expect((await desk.call("canvas_pull")).text).toContain("\nthe passage, longer\nAudit");
});

test("P3: a page card gives the part that it shows, and no embed is followed", async () => {
  const nodes = [frame("f", 0, 0, 500, 500), card("p", 10, 10, { type: "file", file: "a.md", subpath: "#Shown" })];
  const desk = openTestDesk({
    "b.canvas": { nodes },
    "a.md": "# Shown\nvisible ![[other]]\n# Next\nSECRET\n",
    "other.md": "SECRET",
  });
  const { text } = await desk.call("link_read", { link: "onlythis://project/b.canvas#f" });
  expect(text).toContain("visible ![[other]]");
  expect(text).not.toContain("SECRET");
});

test("a 10-card frame on a 1,000-card board costs at most 1.3 times its text and 400 bytes", async () => {
  const id = (index) => index.toString(16).padStart(16, "0");
  const nodes = Array.from({ length: 1000 }, (_, index) =>
    card(id(index), (index % 10) * 120, Math.floor(index / 10) * 100, {
      text: `Card ${index} ${"some words ".repeat(10)}end`,
    }),
  );
  const edges = nodes.slice(1).map((node, index) => ({ id: `e${index}`, fromNode: id(index), toNode: node.id }));
  const desk = openTestDesk({
    "b.canvas": {
      nodes: [frame(id(5000), -10, -10, 1300, 90), ...nodes],
      edges: edges.filter((_, index) => index % 2),
    },
  });
  const { text, details } = await desk.call("link_read", { link: `onlythis://project/b.canvas#${id(5000)}` });
  expect(details.scopeAudit).toMatchObject({
    served: { cards: 10, edges: 4 },
    leftOut: { cards: 990, crossingEdges: 1 },
  });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(
    1.3 * nodes.slice(0, 10).reduce((sum, node) => sum + node.text.length, 0) + 400,
  );
});

test("P6: this page and this selection come from the pane last used, and are never guessed", async () => {
  const desk = openTestDesk({ "a.md": "# First\nalpha beta\n", "b.md": "# Second\n" });
  const { attention } = desk.workspace;
  expect([(await desk.call("current_page_read")).code, (await desk.call("selection_read")).code]).toEqual([
    "NOTHING_OPEN",
    "NOTHING_OPEN",
  ]);
  attention.report("tab1", "a", "a.md", desk.passage("a.md", "beta"), true);
  attention.report("tab2", "a", "b.md", null, false);
  expect((await desk.call("current_page_read")).text).toMatch(/^path=a\.md title="First" version=\w+\n# First/);
  expect((await desk.call("selection_read")).text).toMatch(
    /^Selected \d+ seconds? ago\.\nLine 2 onlythis:\S+#L2C7-L2C11\nbeta\n/,
  );
  attention.dropTab("tab1");
  expect((await desk.call("selection_read")).code).toBe("NOTHING_SELECTED");
});

test("P5: a pull takes an item only once all of it has been served", async () => {
  const desk = openTestDesk({ "a.md": "short\n", "b.md": "long line\n".repeat(3000), "c.md": "last\n" });
  desk.workspace.queue.add(
    ["a.md", "b.md", "c.md"].map((path) => ({ kind: "whole", path })),
    { byPerson: true, note: "shorten this" },
  );
  const first = await desk.call("canvas_pull", {}, "pull");
  expect(first.text).toMatch(/^Item 1, remark=1\. The person's note: shorten this\n/);
  expect((await desk.call("canvas_pull", {}, "pull")).text).toBe(first.text);
  expect(desk.workspace.queue.waiting()).toHaveLength(2);
  await desk.restart();
  expect((await desk.call("canvas_pull", { cursor: first.details.cursor })).text).toContain("\nlast\n");
  expect((await desk.call("canvas_pull")).text).toMatch(/^The queue is empty/);
});

test("the prompt hook sends links and a fresh queue, and only mentions what is big or undecided", async () => {
  const desk = openTestDesk({ "a.md": "# A\nlinked\n# B\nqueued\n", "big.md": `# Top\n${"words\n".repeat(3000)}` });
  const { queue } = desk.workspace;
  const hook = async (prompt = "hello") => (await desk.call("prompt_context", { prompt })).text;
  expect(await hook()).toBe("");
  expect(await hook("fix onlythis://project/a.md#heading=A please")).toMatch(/linked(?![\s\S]*queued)/);
  queue.add([desk.passage("a.md", "queued"), { kind: "whole", path: "big.md" }], { byPerson: true });
  const leave = ["first", "second"].map((id) => queue.connect({ id, kind: "mcp", client: id, startedAt: 0 }));
  expect(await hook()).toMatch(/^The onlythis queue holds 2 items/);
  queue.address("second");
  expect([await hook(), (await desk.call("canvas_pull")).text]).toEqual([
    "",
    expect.stringContaining("another conversation"),
  ]);
  leave[1]();
  queue.address(null);
  expect(await hook()).toMatch(/\nqueued\n[\s\S]*# Top\nToo big .*canvas_pull/);
  expect(queue.waiting().map(({ anchor }) => anchor.pointer.path)).toEqual(["big.md"]);
});
