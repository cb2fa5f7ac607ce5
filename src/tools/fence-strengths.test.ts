import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const PLAN = "# Plan\n\nKeep the first.\n\nRewrite the second.\n";
const patch = (old, path = "plan.md") => ({ path, edits: [{ old, new: "done" }] });

function fenced(terms) {
  const desk = openTestDesk({ "plan.md": PLAN, "other.md": "Elsewhere.\n", ".hidden/a.md": "Closed.\n" });
  desk.workspace.fence.set([desk.passage("plan.md", "Rewrite the second.")], terms);
  return desk;
}
const chat = (id, client) => ({ id, kind: "mcp", client, startedAt: 1 });
const mayRead = async (desk, conversation) =>
  !(await desk.agent(conversation.id, { conversation })("file_read", { path: "other.md" })).code;

test("P10: Only change this leaves every read free, and bounds writes, also after a restart", async () => {
  const desk = fenced({ writesOnly: true });
  await desk.restart();
  const { call } = desk;
  expect((await call("file_read", { path: "plan.md" })).text).toContain("Keep the first.");
  expect((await call("file_list")).text).toContain("other.md");
  expect((await call("knowledge_query", { query: "Elsewhere" })).text).toContain("other.md");
  expect((await call("file_read", { path: ".hidden/a.md" })).text).not.toMatch(/Closed\.|read anything/);

  const refused = await call("file_patch", patch("first"));
  expect(refused.code).toBe("OUTSIDE_FENCE");
  expect(refused.text).toMatch(/read anything, but change only: onlythis:\/\/project\/plan.md\S+#L5/);
  expect((await call("file_patch", patch("Elsewhere", "other.md"))).code).toBe("OUTSIDE_FENCE");
  expect((await call("file_write", { path: "new.md", content: "x" })).code).toBe("OUTSIDE_FENCE");
  expect((await call("canvas_add_text", { content: "x" })).code).toBe("OUTSIDE_FENCE");
  await call("file_patch", patch("second"));
  expect(desk.read("plan.md")).toBe(PLAN.replace("second", "done"));
});

test("P10: under Only change this, a board is read whole and changed only inside its frame", async () => {
  const nodes = [frame("f", 0, 0, 900, 900), card("in", 20, 20), card("out", 2000, 0)];
  const { call, workspace } = openTestDesk({ "b.canvas": { nodes, edges: [] }, "other.md": "x" });
  workspace.fence.set([{ kind: "cards", path: "b.canvas", ids: ["f"] }], { writesOnly: true });
  const edit = async (op) => (await call("canvas_edit", { ops: [op] })).code;
  expect((await call("canvas_list")).text).toContain("outword");
  expect(await edit({ op: "update", id: "in", text: "new" })).toBeUndefined();
  expect(await edit({ op: "update", id: "out", text: "new" })).toBe("OUTSIDE_FENCE");
  // The card would bring its page inside.
  expect(await edit({ op: "add", file: "other.md" })).toBe("OUTSIDE_FENCE");
});

test("P8: the strength is switched in place, and the stronger of two fences decides what is read", async () => {
  const desk = fenced({ writesOnly: true });
  const read = async (caller) => (await desk.agent("a", caller)("file_read", { path: "other.md" })).code;
  const fence = [{ kind: "whole", path: "plan.md" }];
  expect(await read({ fence, writesOnly: true })).toBeUndefined();
  expect(await read({ fence })).toBe("OUTSIDE_FENCE");
  desk.workspace.fence.switch({ writesOnly: false });
  expect(await read({ fence, writesOnly: true })).toBe("OUTSIDE_FENCE");
  desk.workspace.fence.lift();
  expect(() => desk.workspace.fence.switch({ writesOnly: true })).toThrow("no fence");
});

test("P8: a narrowed fence frees the others, but not a chat that may be the same one cleared, nor the shell", async () => {
  const desk = fenced();
  const [chosen, twin] = [chat("chosen", "claude-code"), chat("twin", "claude-code")];
  expect(() => desk.workspace.fence.narrow("gone", [chosen])).toThrow("no longer connected");
  desk.workspace.fence.narrow("chosen", [chosen, twin]);
  await desk.restart();
  const shell = { ...chat("shell", "shell"), kind: "shell" };
  const all = [chosen, chat("cleared", "claude-code"), shell, twin, chat("later", "codex")];
  const whoMayRead = () => Promise.all(all.map((each) => mayRead(desk, each)));
  expect(await whoMayRead()).toEqual([false, false, false, true, true]);
  expect((await desk.agent("codex")("file_patch", patch("first"))).code).toBeUndefined();

  desk.workspace.fence.set([{ kind: "whole", path: "plan.md" }]);
  expect(await whoMayRead()).not.toContain(true);
});

test("P8: a database that lacks the fence's latest terms holds every agent, whatever the older terms were", async () => {
  const desk = fenced({ writesOnly: true });
  desk.workspace.fence.narrow("a", [chat("a", "claude-code")]);
  const [db, copy] = [join(desk.stateFolder, "state.db"), join(desk.folder, "old.db")];
  await desk.restart(() => copyFileSync(db, copy));
  desk.workspace.fence.switch({ writesOnly: false });
  await desk.restart(() => copyFileSync(copy, db));
  expect(await mayRead(desk, chat("b", "codex"))).toBe(false);
  await desk.restart(() => rmSync(db));
  expect(await mayRead(desk, chat("b", "codex"))).toBe(false);
  expect(desk.workspace.fence.state()).toEqual({ pointers: [], lost: true });
});
