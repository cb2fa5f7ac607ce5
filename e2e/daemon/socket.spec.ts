import { once } from "node:events";
import { WebSocket } from "ws";
import { LIMITS } from "../../src/model/limits.ts";
import { expect, test } from "../harness/index.ts";
import { openSocket } from "./probes.ts";

test("A1: the socket takes only the person's token", async ({ desk }) => {
  const { port, tokens } = await desk.start();
  for (const [protocols, status] of [
    [[], 401],
    [["onlythis", "wrong"], 401],
    [["onlythis", tokens.agent], 403],
  ] as const) {
    const [error] = await once(new WebSocket(`ws://127.0.0.1:${port}/api/socket`, [...protocols]), "error");
    expect(error.message).toContain(String(status));
  }
});

test("a document's changes go only to tabs that opened it, before the answer that they belong to", async ({ desk }) => {
  await desk.call("canvas_add_text", { content: "one" });
  const [watching, other] = [await openSocket(desk), await openSocket(desk)];
  await watching.ask("document.open", { path: "board.canvas" });
  const answer = await watching.ask("board.edit", {
    path: "board.canvas",
    ops: [{ op: "add", text: "two" }],
    callId: "a",
  });
  await other.ask("project.info", {});

  const before = watching.messages.slice(0, watching.messages.indexOf(answer));
  expect(before.map(({ event }) => event)).toContain("document.changed");
  expect(other.messages.map(({ event }) => event)).not.toContain("document.changed");
});

test("a bad request gets its cause, and the socket goes on", async ({ desk }) => {
  const { ask, socket } = await openSocket(desk);
  expect((await ask("constructor", {})).error?.code).toBe("NOT_FOUND");
  expect((await ask("project.info", null)).error?.code).toBe("INVALID");
  expect((await ask("pointer.parse", { text: "x".repeat(LIMITS.requestBytes) })).error?.code).toBe("TOO_LARGE");
  expect((await ask("project.info", {})).error).toBeUndefined();
  socket.send("not JSON");
  expect((await once(socket, "close"))[0]).toBe(1007);
});

test("a tab that stops reading is dropped, and holds nobody up", async ({ desk }) => {
  await desk.call("canvas_edit", { ops: [{ op: "add", id: "a", text: "small" }] });
  const frozen = await openSocket(desk);
  await frozen.ask("document.open", { path: "board.canvas" });
  frozen.socket.pause();

  for (let round = 0; round < 40 && !desk.logs().includes("stopped reading"); round++) {
    const ops = [{ op: "update", id: "a", text: String(round % 10).repeat(2_000_000) }];
    await desk.request("board.edit", { path: "board.canvas", ops: ops as never, callId: `edit ${round}` });
  }
  expect(desk.logs()).toContain("stopped reading");
  frozen.socket.resume();
  await once(frozen.socket, "close");
});

test("a tab that asks without reading waits for its answers, and then gets them all", async ({ desk }) => {
  desk.write("big.md", "word ".repeat(400_000));
  const { socket, ask } = await openSocket(desk);
  socket.pause();
  const opens = Array.from({ length: 30 }, () => ask("document.open", { path: "big.md" }));
  const create = ask("file.create", { path: "last.md", kind: "page", callId: "last" });

  await desk.call("roots_describe");
  expect((await desk.call("file_read", { path: "last.md" })).text).toMatch(/^NOT_FOUND/);
  socket.resume();
  expect((await Promise.all([...opens, create])).filter(({ error }) => error)).toEqual([]);
  expect(desk.read("last.md")).toBe("");
});
