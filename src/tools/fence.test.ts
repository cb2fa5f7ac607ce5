import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { catalog } from "./definitions/index.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";
import { isInside, pageOf, randomBlocks, randomBoard, wordsIn, wordsOfSection } from "./testing/random-documents.ts";

const id = fc.constantFrom("f0", "f0", "f1", "f2", "c0", "c1", "c2", "c3", "c4", "e0", "e1", "n1", "n2");
const ids = fc.uniqueArray(id, { minLength: 1, maxLength: 3 });
const far = fc.constantFrom(-500, 0, 100, 400, 900);
const size = fc.constantFrom(50, 400, 3000);
const word = fc.nat(12).map((index) => `wp${index}x`);
const path = fc.constantFrom("a.md", "a.md", "other.md", "board.canvas", "new.md", ".", "othr.md");
const link = fc.oneof(
  path.map((each) => `onlythis://project/${each}`),
  word.map((each) => `onlythis://project/a.md#heading=${each}`),
  fc.tuple(fc.nat(20), fc.nat(5)).map(([line, more]) => `onlythis://project/a.md#L${line + 1}-L${line + 1 + more}`),
  ids.map((list) => `onlythis://project/board.canvas#${list}`),
);
const optional = (shape, ...required) => fc.record(shape, { requiredKeys: required });
const op = fc.oneof(
  optional({ op: fc.constant("add"), id, text: fc.constant("new"), in: id, near: id }, "op", "text"),
  fc.record({ op: fc.constant("add"), text: fc.constant("new"), x: far, y: far }),
  fc.record({ op: fc.constant("add"), file: fc.constantFrom("other.md", "a.md", "a.md#wp1x", "a.md#wp0x") }),
  optional({ op: fc.constant("update"), id, x: far, y: far, width: size, height: size }, "op", "id"),
  fc.record({ op: fc.constant("update"), id, text: fc.constant("changed") }),
  fc.record({ op: fc.constant("update"), id, file: fc.constant("other.md") }),
  fc.record({ op: fc.constant("remove"), id }),
  fc.record({ op: fc.constant("connect"), from: id, to: id }),
  optional({ op: fc.constant("frame"), id, label: fc.constant("new"), cards: ids }, "op", "label", "cards"),
  fc.record({ op: fc.constant("arrange"), in: id }),
);
const text = fc.constantFrom("", "new", "```\n", "# wp0x\n", "\n## wp3x\n", "<!--\n", "x\n===\n");
const edit = optional(
  { old: fc.oneof(word, fc.constantFrom("\n\n", "## ", "```", "some")), new: text, append: fc.boolean() },
  "new",
);
const nothing = fc.constant({});

/** Arguments for every tool in the catalog. */
const ARGUMENTS = {
  ...Object.fromEntries(
    [
      "canvas_open",
      "canvas_show",
      "canvas_list",
      "canvas_nodes",
      "canvas_pull",
      "canvas_peek",
      "current_page_read",
      "selection_read",
      "roots_describe",
    ].map((tool) => [tool, nothing]),
  ),
  canvas_add_text: fc.record({ content: fc.constant("new") }),
  canvas_add_image: fc.record({ url: fc.constant("https://example.com/a.png") }),
  canvas_add_media: fc.record({ kind: fc.constant("video"), url: path }),
  canvas_add_file: fc.record({ path }),
  canvas_add_node: optional(
    { kind: fc.constantFrom("text", "file"), content: path, id, x: far, y: far },
    "kind",
    "content",
  ),
  canvas_relink: fc.record({ id, path }),
  canvas_enqueue: fc.record({ nodes: ids.map((list) => list.map((each) => ({ id: each }))) }),
  canvas_edit: fc.record({ ops: fc.array(op, { minLength: 1, maxLength: 2 }) }),
  link_read: fc.record({ link }),
  reference_open: fc.record({ link }),
  prompt_context: fc.record({ prompt: link }),
  plan_answer: fc.record({ sent: fc.array(fc.nat(9)) }),
  knowledge_query: fc.record({ query: fc.constantFrom("some here", "wo1x", "wc1x wc2x wc3x wf1x", "wp1x wp2x wp5x") }),
  file_list: optional({ path }),
  file_read: fc.record({ path }),
  file_write: fc.record({ path, content: text }),
  file_patch: fc.record({
    path: fc.oneof(path, link, fc.constant("onlythis://project/a.md#heading=wp0x")),
    edits: fc.array(edit, { minLength: 1, maxLength: 2 }),
  }),
  receipt_list: optional({ since: fc.constant(0), path }, "since"),
  receipt_write: optional({ note: fc.constant("note"), link }, "note"),
  review_request: optional({ path }),
  remark_list: optional({ path }),
  remark_add: fc.record({ link: fc.oneof(link, path), text: fc.constant("Why?") }),
  remark_reply: fc.record({ replies: fc.tuple(fc.record({ id: fc.nat(3), text: fc.constant("So") })) }),
  remark_apply: fc.record({ id: fc.nat(3) }),
  receipt_undo: fc.record({ receipt: fc.nat(12) }),
};
const anyCall = fc.oneof(
  ...Object.entries(ARGUMENTS).map(([tool, args]) => ({
    weight: ["canvas_edit", "file_patch", "link_read"].includes(tool) ? 8 : 1,
    arbitrary: fc.tuple(fc.constant(tool), args),
  })),
);

test("P8: under a fence, no sequence of calls reveals or changes a word outside it", {
  tags: "slow",
  timeout: 300_000,
}, async () => {
  expect(Object.keys(ARGUMENTS).sort()).toEqual(catalog.map(({ name }) => name).sort());
  const tally = { changes: 0, refusals: 0 };
  await fc.assert(
    fc.asyncProperty(
      randomBoard,
      randomBlocks,
      fc.array(anyCall, { minLength: 40, maxLength: 40 }),
      async (board, blocks, calls) => {
        const desk = openTestDesk({
          "board.canvas": board,
          "a.md": pageOf(blocks),
          "other.md": "# wo0x\nwo1x\n",
          "wo2x.md": "",
        });
        desk.workspace.tree.start();
        desk.workspace.events.on("reviews.changed", (reviews) => {
          for (const { id } of reviews.filter(({ isAwaited }) => isAwaited))
            desk.workspace.reviews.decide(id, { decision: "dismissed", note: "", callId: id }, {});
        });
        await desk.call("file_patch", { path: "other.md", edits: [{ old: "wo1x", new: "wo1x wo3x" }] });
        await desk.agent("second")("receipt_write", { note: "wo4x" });
        desk.workspace.attention.report("tab", "a", "other.md", desk.passage("other.md", "wo1x"), true);
        const last = blocks.at(-1);
        const section = { kind: "section", path: "a.md", heading: ["wp0x"] };
        desk.workspace.fence.set([
          { kind: "cards", path: "board.canvas", ids: ["f0"] },
          section,
          desk.passage("a.md", last.text),
        ]);

        const held = board.nodes.filter((node) => node.id === "f0" || isInside(board.nodes[0], node));
        const isHeld = (item) =>
          [item.fromNode ?? item.id, item.toNode ?? item.id].every((each) => held.some((node) => node.id === each));
        const inside = new Set([
          ...wordsIn(JSON.stringify([held, board.edges.filter(isHeld)])),
          ...wordsOfSection(blocks, blocks[0]),
          last.word,
        ]);
        const outsideItems = [...board.nodes, ...board.edges].filter((item) => !isHeld(item));
        const outsideText = pageOf(blocks.filter(({ word }) => !inside.has(word))).trimEnd();

        for (const [tool, args] of calls) {
          const result = await desk.call(tool, args);
          expect(result.code).not.toBe("INTERNAL");
          // A word that the agent passed may be echoed; one that it wrote into the fence is inside from then on.
          const given = wordsIn(JSON.stringify(args));
          if (tool === "file_patch" && !result.isError)
            for (const each of wordsIn(JSON.stringify(args.edits.map((one) => one.new)))) inside.add(each);
          const mayEcho = (each) => given.has(each) && result.isError;
          expect([
            tool,
            args,
            [...wordsIn(JSON.stringify(result))].filter(
              (each) => !inside.has(each) && !mayEcho(each) && !(tool === "prompt_context" && given.has(each)),
            ),
          ]).toEqual([tool, args, []]);
          if (result.code === "OUTSIDE_FENCE") tally.refusals++;
          if (/receipt=\d+ version/.test(result.text)) tally.changes++;
        }
        const { nodes, edges } = JSON.parse(desk.read("board.canvas"));
        expect([...nodes, ...edges]).toEqual(expect.arrayContaining(outsideItems));
        expect(desk.read("a.md")).toContain(outsideText);
        expect(desk.read("other.md")).toBe("# wo0x\nwo1x wo3x\n");
        await desk.close();
      },
    ),
    { seed: 21, numRuns: 75, endOnFailure: true },
  );
  expect(Math.min(tally.changes, tally.refusals)).toBeGreaterThan(100);
});

function fencedBoard() {
  const nodes = [frame("f", 0, 0, 400, 200), card("in", 20, 20), card("SECRET", 450, 20), card("SECRET2", 20, 900)];
  const desk = openTestDesk({ "plans/b.canvas": { nodes }, "secret.md": "SECRET" });
  desk.workspace.fence.set([{ kind: "cards", path: "plans/b.canvas", ids: ["f"] }]);
  return desk;
}

test("P8: new cards land inside the fenced frame, which grows only into free space", async () => {
  const desk = fencedBoard();
  await desk.restart();
  for (const content of ["one", "two", "three"])
    expect((await desk.call("canvas_add_text", { content })).isError).toBeUndefined();
  const { text } = await desk.call("link_read", { link: "onlythis://project/plans/b.canvas#f" });
  expect(text).toMatch(/served 4 cards/);
  expect(text).not.toContain("SECRET");
});

test.each([
  [{ op: "update", id: "f", width: 2000 }],
  [{ op: "update", id: "f", x: 430 }],
  [{ op: "update", id: "in", x: 3000, y: 3000 }],
  [{ op: "add", file: "secret.md" }],
  [{ op: "add", file: "missing.md" }],
  [{ op: "remove", id: "SECRET" }],
])("P8: %j is refused, with what to do next", async (op) => {
  const desk = fencedBoard();
  const before = desk.read("plans/b.canvas");
  expect((await desk.call("canvas_edit", { ops: [op] })).text).toMatch(/^OUTSIDE_FENCE: .*[Aa]sk the person/);
  expect(desk.read("plans/b.canvas")).toBe(before);
});

test("P8: an edit cannot move a section's edge, and a passage keeps what the agent adds to it", async () => {
  const desk = openTestDesk({ "a.md": "## A\ntext\n\n## B\nSECRET\n\nthe passage\n\nSECRET\n" });
  const section = "onlythis://project/a.md#heading=A";
  const passage = desk.passage("a.md", "the passage");
  desk.workspace.fence.set([{ kind: "section", path: "a.md", heading: ["A"] }, passage]);
  for (const edit of [
    { old: "## A", new: "# A" },
    { old: "text", new: "```" },
    { old: "text\n\n", new: "text" },
    { old: "## A", new: "## B" },
  ])
    expect((await desk.call("file_patch", { path: section, edits: [edit] })).code).toBe("OUTSIDE_FENCE");
  expect((await desk.call("file_patch", { path: "a.md", edits: [{ old: "SECRET", new: "x" }] })).code).toBe(
    "OUTSIDE_FENCE",
  );
  const { text } = await desk.call("file_patch", {
    path: "a.md",
    edits: [{ old: "the passage", new: "first\nthe passage\nlast" }],
  });
  expect((await desk.call("link_read", { link: text })).text).toContain("\nfirst\nthe passage\nlast\n");
});

test("P8: what the person queues may be read but not changed, and what an agent queues opens nothing", async () => {
  const desk = fencedBoard();
  expect((await desk.call("canvas_enqueue", { nodes: [{ id: "SECRET" }] })).code).toBe("OUTSIDE_FENCE");
  desk.workspace.queue.add([{ kind: "whole", path: "secret.md" }], { byPerson: true });
  expect((await desk.call("canvas_pull")).text).toContain("SECRET");
  expect((await desk.call("file_read", { path: "secret.md" })).text).toContain("SECRET");
  expect((await desk.call("file_patch", { path: "secret.md", edits: [{ old: "SECRET", new: "x" }] })).code).toBe(
    "OUTSIDE_FENCE",
  );
  expect((await desk.call("canvas_add_file", { path: "secret.md" })).code).toBe("OUTSIDE_FENCE");
});

test("P8: a chat's fence and the fence for all both hold", async () => {
  const desk = fencedBoard();
  const chat = desk.agent("chat", { fence: [{ kind: "cards", path: "plans/b.canvas", ids: ["in", "SECRET"] }] });
  const { text } = await chat("canvas_list");
  expect(text).toContain("inword");
  expect(text).not.toMatch(/SECRET|fword/);
});

test("P8: when the fence's record is lost, agents wait for the person", async () => {
  const desk = fencedBoard();
  await desk.restart(() =>
    writeFileSync(join(desk.stateFolder, "state.db"), "not a database, and long enough to be read as one".repeat(50)),
  );
  expect((await desk.call("file_read", { path: "secret.md" })).text).toMatch(/^OUTSIDE_FENCE: .*lost/);
  expect(desk.workspace.info().notices[0].message).toMatch(/damaged.*state\.db\.damaged-/);
  expect(desk.workspace.documents.read("secret.md").text).toBe("SECRET");
  desk.workspace.fence.lift();
  expect((await desk.call("file_read", { path: "secret.md" })).text).toContain("SECRET");
});

test("P8: an outside write beyond the fence is flagged, and one inside it is not", async () => {
  const desk = openTestDesk({ "a.md": "# A\none\n# B\ntwo\n" });
  desk.workspace.fence.set([{ kind: "section", path: "a.md", heading: ["A"] }]);
  const flagOf = async (content) => {
    const receipt = await desk.outside("a.md", content);
    return desk.workspace.log.receipts.get(receipt).outsideFence;
  };
  expect([await flagOf("# A\n1\n# B\ntwo\n"), await flagOf("# A\n1\n# B\n2\n")]).toEqual([undefined, true]);
});
