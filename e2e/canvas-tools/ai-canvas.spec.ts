import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { card } from "../../src/model/board/testing/boards.ts";
import { type Desk, expect, test } from "../harness/index.ts";
import { referenceTo, savedBoard } from "./saved.ts";

const ORIGINAL = ".aicanvas/canvas.json";
const viewport = { x: 12, y: 34, zoom: 0.8 };

function writeOriginal(desk: Desk): string {
  const layout = { position: { x: 10.4, y: -20.6 }, size: { width: 300, height: 200 } };
  const nodes = [
    { id: "note", kind: "text", title: "Note", content: "*plain*", createdAt: 17, meta: { by: "agent" }, layout },
    { id: "doc", kind: "markdown", content: "# Heading" },
    { id: "inside", kind: "image", sourcePath: desk.write("art/a.png", "a"), content: "A caption", mime: "image/png" },
    { id: "outside", kind: "file", sourcePath: desk.write("../elsewhere/report.pdf", "b") },
    { id: "lost", kind: "audio", sourcePath: "sounds/gone.mp3" },
    { id: "remote", kind: "video", sourcePath: "https://videos.invalid/watch" },
    { id: "inline", kind: "image", sourcePath: "data:image/svg+xml,%3Csvg%2F%3E" },
  ];
  const edges = [{ id: "e", source: "note", target: "doc" }];
  desk.write(ORIGINAL, JSON.stringify({ version: 1, updatedAt: 18, viewport, nodes, edges }));
  return desk.read(ORIGINAL);
}

test("an AI Canvas board is imported when it is first needed, whole, and the original is left alone", async ({
  desk,
}) => {
  const original = writeOriginal(desk);
  await desk.start();
  expect(existsSync(join(desk.project, "board.canvas"))).toBe(false);
  expect((await desk.call("canvas_list")).text).toContain("7 cards, 0 frames, 1 edge");

  const { nodes, edges } = savedBoard(desk);
  expect(nodes).toMatchObject([
    {
      id: "note",
      text: "*plain*",
      plain: true,
      title: "Note",
      x: 10,
      y: -21,
      width: 300,
      height: 200,
      aiCanvas: { createdAt: 17, meta: { by: "agent" } },
    },
    { id: "doc", text: "# Heading" },
    { id: "inside", file: "art/a.png", aiCanvas: { content: "A caption", mime: "image/png" } },
    { id: "outside", file: join(desk.folder, "elsewhere/report.pdf") },
    { id: "lost", file: "sounds/gone.mp3" },
    { id: "remote", url: "https://videos.invalid/watch", media: "video" },
    { id: "inline", type: "file" },
  ]);
  expect(desk.read(nodes[6]?.file ?? "")).toBe("<svg/>");
  expect(edges).toEqual([{ id: "e", fromNode: "note", fromSide: "right", toNode: "doc", toSide: "left" }]);
  expect(await desk.request("viewport.get", { path: "board.canvas" })).toEqual(viewport);
  expect(await referenceTo(desk, nodes[3]?.file)).toMatchObject({ state: "needs-grant" });
  expect(desk.read(ORIGINAL)).toBe(original);
});

test("it joins a board that exists, and is never imported again, even by a fresh clone", async ({ desk }) => {
  writeOriginal(desk);
  desk.write("board.canvas", JSON.stringify({ nodes: [card("mine", 0, 0)] }));
  await desk.call("canvas_edit", { ops: [{ op: "remove", id: "doc" }] });
  const imported = desk.read("board.canvas");
  expect(savedBoard(desk).nodes.slice(0, 2)).toMatchObject([card("mine", 0, 0), { id: "note", x: 400 }]);
  await desk.stop();
  rmSync(join(desk.home, ".onlythis"), { recursive: true });
  expect((await desk.call("canvas_list")).text).toContain("7 cards");
  expect(desk.read("board.canvas")).toBe(imported);
});

test("one that cannot be read is reported, and imported once it is mended", async ({ desk }) => {
  desk.write(ORIGINAL, '{"nodes": [,]}');
  expect((await desk.call("canvas_list")).text).toContain("The board is empty.");
  expect(JSON.stringify(await desk.request("project.info", {}))).toMatch(/not imported.*line 1, column 12/);
  writeOriginal(desk);
  expect((await desk.call("canvas_list")).text).toContain("7 cards");
});
