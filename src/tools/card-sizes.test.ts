import { expect, test } from "vitest";
import { frame, openTestDesk } from "./testing/desk.ts";

const TALL = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="700"/>';

function openDesk() {
  const board = { nodes: [frame("f", 0, 0, 5000, 5000)], edges: [] };
  const pages = { "short.md": "- item\n".repeat(20), "long.md": "- item\n".repeat(200) };
  const desk = openTestDesk({ "b.canvas": board, "tall.svg": TALL, "../outside.svg": TALL, ...pages });
  async function heightAfter(op: object): Promise<number> {
    expect((await desk.call("canvas_edit", { board: "b.canvas", ops: [op] })).code).toBeUndefined();
    return JSON.parse(desk.read("b.canvas")).nodes.at(-1).height;
  }
  return Object.assign(desk, { heightAfter });
}

test("a card has room for its picture, also when an update brings the picture or a title", async () => {
  const { heightAfter } = openDesk();
  expect(await heightAfter({ op: "add", id: "a", text: "Soon", width: 400, in: "f" })).toBe(50);
  expect(await heightAfter({ op: "update", id: "a", text: "![](tall.svg)" })).toBe(730);
  expect(await heightAfter({ op: "update", id: "a", title: "Screen" })).toBe(760);
});

test("the card of a short page shows all of it, and that of a long one is a window", async () => {
  const { heightAfter } = openDesk();
  expect(await heightAfter({ op: "add", file: "short.md" })).toBe(510);
  expect(await heightAfter({ op: "add", file: "long.md" })).toBe(400);
});

test("A3, P8: a card's size tells nothing of a file that its agent may not read", async () => {
  const desk = openDesk();
  const showing = (target: string) => desk.heightAfter({ op: "add", text: `![](${target})`, width: 400, in: "f" });
  const withNothing = await showing("none.svg");
  expect(await showing("../outside.svg")).toBe(withNothing);
  expect(await showing("short.md")).toBeGreaterThan(500);
  desk.workspace.fence.set([{ kind: "cards", path: "b.canvas", ids: ["f"] }]);
  expect([await showing("tall.svg"), await showing("short.md")]).toEqual([withNothing, withNothing]);
});
