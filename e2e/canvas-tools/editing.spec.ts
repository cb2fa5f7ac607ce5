import { join } from "node:path";
import { card, frame } from "../../src/model/board/testing/boards.ts";
import { flowChart, flowStages } from "../../src/model/board/testing/flow-chart.ts";
import { expect, test } from "../harness/index.ts";
import { addCard, savedBoard } from "./saved.ts";

test("an MCP client makes a framed flow chart in one edit, lists it and takes it back as one receipt", async ({
  desk,
}) => {
  const agent = await desk.mcp();
  const { text } = await agent.call("canvas_edit", { ops: [...flowChart(), ...flowStages()] });
  expect(text).toMatch(/^board\.canvas: 30 cards added, 3 frames added, 36 edges added\.\nid=visit id=signedIn /);
  const [, receipt] = /\nreceipt=(\d+) version=\S+ link=\S+$/.exec(text) ?? [];

  const outline = (await agent.call("canvas_list")).text;
  expect(outline).toMatch(/Frames:\n(- id=\w+ frame: .*\n){3}Cards in /);
  expect(outline).toContain("- id=payment frame: Payment (10 cards)");
  expect(outline).toContain("- paid -> retry: no");

  await agent.call("receipt_undo", { receipt });
  expect((await agent.call("canvas_list")).text).toContain("The board is empty.");
});

test("an edit is all or none, and its refusal names the operation", async ({ desk }) => {
  await addCard(desk, "canvas_add_text", { content: "First" });
  const before = desk.read("board.canvas");
  const refusal = async (...ops: object[]) =>
    (await desk.call("canvas_edit", { ops: [{ op: "add", text: "Fine" }, ...ops] })).text;
  expect(await refusal({ op: "remove", id: "nowhere" })).toMatch(
    /^NOT_FOUND.*ops\[1\]: The board has no card "nowhere"/,
  );
  expect(await refusal({ op: "add", text: "t", color: "mauve" })).toMatch(/^INVALID.*"mauve" is not a color/);
  expect(await refusal({ op: "add", id: "a\nreceipt=1", text: "t" })).toMatch(/^INVALID.*one line/);
  expect(await refusal({ op: "add", url: "javascript:alert(1)" })).toMatch(/^INVALID/);
  expect(await refusal({ op: "add", file: "gone.png" })).toMatch(/^NOT_FOUND.*gone\.png/);
  expect(await refusal(...Array(5000).fill({ op: "add", text: "" }))).toMatch(/^TOO_LARGE.*5000/);
  expect(desk.read("board.canvas")).toBe(before);
});

test("text is plain unless it is called Markdown, and an update sets and clears what it names", async ({ desk }) => {
  expect(await addCard(desk, "canvas_add_text", { content: "*a*", markdown: false })).toMatchObject({
    text: "*a*",
    plain: true,
  });
  const { id, plain } = await addCard(desk, "canvas_add_text", { content: "# B", title: "Title" });
  expect(plain).toBeUndefined();
  await desk.call("canvas_edit", { ops: [{ op: "update", id, color: "green", title: "" }] });
  const updated = savedBoard(desk).nodes[1];
  expect([updated?.color, updated?.title, updated?.text]).toEqual(["4", undefined, "# B"]);
});

test("W4 a stray comma stops an add, names its line and leaves the file alone until it is mended", async ({ desk }) => {
  const lines = Array.from({ length: 100 }, (_, at) => JSON.stringify(card(`c${at}`, at * 250, 0)));
  const sound = `{"nodes":[\n${lines.join(",\n")}\n]}`;
  const broken = sound.replace('"c60",', '"c60",,');
  desk.write("board.canvas", broken);
  expect((await desk.call("canvas_add_text", { content: "New" })).text).toMatch(/^UNREADABLE.*line 62,/);
  expect(desk.read("board.canvas")).toBe(broken);
  desk.write("board.canvas", sound);
  await addCard(desk, "canvas_add_text", { content: "New" });
  expect(savedBoard(desk).nodes).toHaveLength(101);
});

test("W4 empty files are boards, and bad items are reported and kept", async ({ desk }) => {
  for (const [board, text] of Object.entries({ "blank.canvas": "", "braces.canvas": "{}" })) {
    desk.write(board, text);
    expect((await desk.call("canvas_list", { board })).text).toContain("The board is empty.");
    await addCard(desk, "canvas_add_text", { content: "First", board });
  }
  const flat = { id: "flat", type: "text", text: "No size", x: 0, y: 0 };
  const stray = { id: "stray", fromNode: "a", toNode: "gone" };
  desk.write("flawed.canvas", JSON.stringify({ nodes: [card("a", 0, 0), flat], edges: [stray] }));
  await addCard(desk, "canvas_add_text", { content: "More", board: "flawed.canvas" });
  expect(savedBoard(desk, "flawed.canvas")).toMatchObject({
    nodes: [{ id: "a" }, flat, { text: "More" }],
    edges: [stray],
  });
  expect((await desk.call("canvas_list")).text).toMatch(/"flat".* has no "width"/);
});

test("P3 an edge that leaves a frame brings in neither its label nor its far card", async ({ desk }) => {
  const edges = [{ id: "e", fromNode: "inside", toNode: "outside", label: "depends on" }];
  desk.write(
    "plan.canvas",
    JSON.stringify({ nodes: [frame("f", 0, 0, 300, 200), card("inside", 20, 20), card("outside", 400, 0)], edges }),
  );
  const { text, content } = await desk.call("link_read", { link: "onlythis://project/plan.canvas#f", image: true });
  expect(text).toContain("text of inside");
  expect(text).not.toMatch(/depends on|text of outside/);
  expect(content.filter(({ type }) => type === "image")).toHaveLength(1);
});

test("a viewport survives a restart and follows its board to a new name", async ({ desk }) => {
  desk.write("a.canvas", "{}");
  const viewport = { x: 10.5, y: -20, zoom: 0.5 };
  await desk.request("viewport.set", { path: "a.canvas", viewport });
  await expect(desk.request("viewport.set", { path: "a.canvas", viewport: { ...viewport, zoom: 0 } })).rejects.toThrow(
    /zoom/,
  );
  await desk.stop();
  await desk.request("file.move", { from: "a.canvas", to: "b.canvas", callId: "move" });
  expect(await desk.request("viewport.get", { path: "b.canvas" })).toEqual(viewport);
});

test("W3 the built daemon keeps a file's extended attributes", async ({ desk }) => {
  test.skip(process.platform === "win32", "Windows has none.");
  const { getAttributeSync, setAttributeSync } = await import("@napi-rs/xattr");
  desk.write("tagged.md", "One.\n");
  const real = join(desk.project, "tagged.md");
  setAttributeSync(real, "user.xdg.tags", "red");
  await desk.call("file_patch", { path: "tagged.md", edits: [{ old: "One", new: "Two" }] });
  expect([desk.read("tagged.md"), String(getAttributeSync(real, "user.xdg.tags"))]).toEqual(["Two.\n", "red"]);
});
