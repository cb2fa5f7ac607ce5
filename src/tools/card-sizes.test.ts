import { expect, test } from "vitest";
import { card, frame, openTestDesk } from "./testing/desk.ts";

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

test("P5 an agent is told when a fence keeps its card from growing, and of nothing beyond the fence", async () => {
  const nodes = [card("a", 0, 0, { width: 200 }), card("secret", 0, 80, { width: 900 })];
  const desk = openTestDesk({ "b.canvas": { nodes, edges: [] } });
  const update = async (more: object) =>
    (await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "a", ...more }] })).text;
  const saved = () => JSON.parse(desk.read("b.canvas")).nodes;
  desk.workspace.fence.set([{ kind: "cards", path: "b.canvas", ids: ["a"] }]);
  expect(await update({ text: "Short" })).not.toContain("Too small");

  const text = "- item\n".repeat(10);
  const answer = await update({ text });
  expect(answer).toContain("Too small, with no room to grow: id=a is 200×60 and needs 200×250.");
  expect(answer).not.toContain("secret");
  expect(await update({ text: `${text}- more`, height: 300 })).toContain("id=a is 200×60 and needs 200×300.");
  expect(saved()).toEqual([{ ...nodes[0], text: `${text}- more` }, nodes[1]]);

  desk.workspace.fence.lift();
  expect(await update({ text, height: 250 })).not.toContain("Too small");
  expect(saved()[0].height).toBe(250);
});
