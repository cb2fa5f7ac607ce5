import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { indentUnitOf } from "../model/page/indentation.ts";
import { frame, openTestDesk } from "./testing/desk.ts";

const fn = (name) => `def ${name}(card):\n\t# ${name} it\n\treturn card.fee`;
const SOURCE = `${fn("refund")}\n\n${fn("charge")}\n\n${fn("settle")}\n`;
const FRAME = { kind: "cards", path: "b.canvas", ids: ["f"] };

function open(path = "pay.py", source = SOURCE) {
  const desk = openTestDesk({ [path]: source, "b.canvas": { nodes: [frame("f", 0, 0, 3000, 3000)], edges: [] } });
  const rename = (name, call = desk.call, target = path) =>
    call("file_patch", { path: target, edits: [{ old: `def ${name}`, new: `def ${name}_card` }] });
  const addCard = (file, more = { in: "f" }) =>
    desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "add", file, ...more }] });
  const queue = (pointer) => desk.workspace.queue.add([pointer], { byPerson: true });
  return Object.assign(desk, { rename, addCard, queue, charge: desk.passage(path, fn("charge")) });
}

test("A2: a queued passage can be patched by the caller that was given it, there and nowhere else", async () => {
  const desk = open();
  desk.queue(desk.charge);
  await desk.call("canvas_peek");
  expect((await desk.rename("charge")).text).toMatch(/^READ_ONLY.*client's own editor/);
  await desk.call("canvas_pull");
  await desk.restart();
  expect((await desk.rename("charge", desk.agent("second"))).code).toBe("READ_ONLY");
  expect((await desk.rename("refund")).text).toMatch(/^READ_ONLY.*#L5-L7.*client's own editor/);
  const { version } = desk.workspace.documents.read("pay.py");
  expect((await desk.call("file_write", { path: "pay.py", content: "", version })).code).toBe("READ_ONLY");
  expect((await desk.call("file_write", { path: "new.py", content: "" })).code).toBe("READ_ONLY");
  expect(desk.read("pay.py")).toBe(SOURCE);

  // The same words stand in all three functions.
  const { receipt } = await desk.call("file_patch", { path: "pay.py", edits: [{ old: "card.fee", new: "0" }] });
  expect(desk.read("pay.py")).toBe(SOURCE.replace("charge it\n\treturn card.fee", "charge it\n\treturn 0"));
  expect((await desk.call("receipt_undo", { receipt })).code).toBeUndefined();
  expect(desk.read("pay.py")).toBe(SOURCE);
});

test.each([
  ["a chip or a link", (pointer) => ({ sent: [pointer] })],
  ["the selection", (pointer) => ({ page: "pay.py", selection: pointer })],
  ["the chat's fence", (pointer) => ({ fence: [pointer] })],
])("A2: %s lets the drawer's agent patch those lines", async (_, callerOf) => {
  const desk = open();
  const drawer = desk.agent("chat", { ...callerOf(desk.charge), conversation: { kind: "drawer" } });
  expect((await desk.rename("settle", drawer)).code).toMatch(/READ_ONLY|OUTSIDE_FENCE/);
  expect((await desk.rename("charge", drawer)).code).toBeUndefined();
  expect(desk.read("pay.py")).toBe(SOURCE.replace("def charge", "def charge_card"));
});

test("A2: nothing that an agent does by itself lets it patch code", async () => {
  const desk = open();
  const link = desk.link(desk.charge);
  desk.workspace.attention.report("tab", "a", "pay.py", desk.charge, true);
  await desk.addCard("pay.py#L5-L7", { id: "own", x: 4000, y: 0 });
  desk.queue(FRAME);
  for (const [tool, args] of [
    ["link_read", { link }],
    ["prompt_context", { prompt: `Fix ${link}` }],
    ["current_page_read", {}],
    ["selection_read", {}],
    ["reference_open", { link }],
    ["canvas_edit", { board: "b.canvas", ops: [{ op: "add", file: "pay.py", in: "f" }] }],
    ["canvas_enqueue", { board: "b.canvas", nodes: [{ id: "own" }] }],
    ["canvas_pull", {}],
    ["canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "own", x: 2000, y: 2000 }] }],
  ]) {
    expect((await desk.call(tool, args)).code, tool).toBeUndefined();
    for (const target of ["pay.py", link])
      expect((await desk.rename("charge", desk.call, target)).code, tool).toBe("READ_ONLY");
  }
});

test.each(["queue", "fence"])("A2: a frame in the %s gives its code cards' lines, as they were chosen", async (how) => {
  const desk = open();
  await desk.addCard("pay.py#L5-L7", { id: "c", in: "f" });
  if (how === "fence") desk.workspace.fence.set([FRAME]);
  else desk.queue(FRAME);
  await desk.call("canvas_pull");
  expect((await desk.rename("charge")).code).toBeUndefined();
  const append = { path: "onlythis://project/pay.py#L5-L7", edits: [{ new: "\tlog(card)", append: true }] };
  expect((await desk.call("file_patch", append)).code).toBeUndefined();
  expect((await desk.call("link_read", { link: desk.link(FRAME) })).text).toContain("card.fee\n\tlog(card)\nAudit");
  await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "c", file: "pay.py#L1-L3" }] });
  expect((await desk.rename("refund")).code).toMatch(/READ_ONLY|OUTSIDE_FENCE/);
});

test("W3: a patch keeps line endings and the mode, and adds none of Markdown's blank lines", async () => {
  const desk = open("pay.py", SOURCE.replaceAll("\n", "\r\n"));
  const real = join(desk.projectRoot, "pay.py");
  chmodSync(real, 0o750);
  const drawer = desk.agent("chat", { sent: [{ kind: "whole", path: "pay.py" }] });
  await drawer("file_patch", { path: "pay.py", edits: [{ new: "---\n```", append: true }] });
  expect(desk.read("pay.py")).toBe(`${SOURCE}---\n\`\`\`\n`.replaceAll("\n", "\r\n"));
  expect(statSync(real).mode & 0o777).toBe(0o750);
});

test.each([".pi/extensions/a.py", ".github/workflows/a.yml", "mcp.json"])(
  "A2: %s also needs the person's yes",
  async (path) => {
    const desk = open(path);
    const asking = (answer) =>
      desk.agent("chat", { sent: [desk.charge], confirm: answer === undefined ? undefined : async () => answer });
    for (const answer of [undefined, false])
      expect((await desk.rename("charge", asking(answer))).text).toContain("not agreed");
    expect(desk.read(path)).toBe(SOURCE);
    expect((await desk.rename("charge", asking(true))).code).toBeUndefined();
  },
);

test.each(
  [
    [".env", "", "may hold keys"],
    [".git/hooks/pre-commit", "", "git's own"],
    ["big.py", "# filler\n".repeat(250_000), "too large for history"],
  ].map(([path, more, cause]) => ({ path, more, cause })),
)("A2, W9: $path is never patched", async ({ path, more, cause }) => {
  const desk = openTestDesk({ [path]: SOURCE + more });
  const drawer = desk.agent("chat", { sent: [{ kind: "whole", path }], confirm: async () => true });
  expect((await drawer("file_patch", { path, edits: [{ old: "def charge", new: "" }] })).text).toContain(cause);
});

test.each([
  ["a.py", "def a():\n    if b:\n        c\n", "    "],
  ["a.ts", "/**\n * Doc\n */\nif (a) {\n  b(\n      c);\n}\nif (d) {\n  e;\n}", "  "],
  ["a.c", "int a() {\n\tb(1,\n\t  2);\n}", "\t"],
  ["Makefile", "all: a \\\n  b\n", "\t"],
])("%s is indented as it was", (path, text, unit) => expect(indentUnitOf(path, text)).toBe(unit));
