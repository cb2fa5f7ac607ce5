import { expect, test } from "vitest";
import { findLinks } from "../model/link.ts";
import { textOf } from "../model/tool.ts";
import { messageContext } from "./context.ts";
import { card, frame, openTestDesk } from "./testing/desk.ts";

const PLAN = "# Plan\n\nKeep the aardvark.\n\nRewrite the badger.\n";
const HINDI = "यह पंक्ति परीक्षण के लिए लिखी गई है और इसमें कई शब्द हैं।";
const hindiPage = (lines) => Array.from({ length: lines }, (_, index) => `${index} ${HINDI}\n`).join("");
const chat = (id) => ({ id, kind: "mcp", client: id, startedAt: Date.now() });

function open(files = {}) {
  const desk = openTestDesk({ "plan.md": PLAN, "other.md": "A cheetah.\n", ...files });
  return Object.assign(desk, {
    prompt: async (prompt = "go on", call = desk.call) => (await call("prompt_context", { prompt })).text,
    fence: (terms) => desk.workspace.fence.set([desk.passage("plan.md", "Rewrite the badger.")], terms),
    patch: (path, old) => desk.call("file_patch", { path, edits: [{ old, new: "dingo" }] }),
  });
}

test("P10: a prompt and a drawer's message carry the fence, its strength and its content, once", async () => {
  const desk = open();
  expect(await desk.prompt()).toBe("");
  desk.fence();
  expect(await desk.prompt()).toMatch(/\(Only this\).*Rewrite the badger\./s);
  expect(await desk.prompt()).not.toContain("aardvark");
  desk.workspace.fence.switch({ writesOnly: true });
  const caller = { conversation: { ...chat("drawer"), kind: "drawer" }, page: null };
  const message = await messageContext(desk.workspace, caller, { text: "go on", pointers: [] });
  expect(textOf(message)).toMatch(/\(Only change this\).*Rewrite the badger\./s);

  desk.workspace.queue.add([desk.passage("plan.md", "Rewrite the badger.")], { byPerson: true });
  expect((await desk.prompt()).match(/badger/g)).toHaveLength(1);
  desk.type("plan.md", "\nRewrite the badger.\n", "");
  expect(await desk.prompt()).toContain("what it held is gone");
  desk.workspace.fence.narrow("else", [chat("else")]);
  expect(await desk.prompt()).not.toContain("fence");
});

test("a prompt says once what the person edited or undid, in documents that the conversation knows", async () => {
  const desk = open({ "read.md": "An emu.\n" });
  await desk.call("file_read", { path: "read.md" });
  const { receipt } = await desk.patch("plan.md", "badger");
  await desk.prompt();
  desk.undo(receipt);
  desk.type("other.md", "cheetah", "ferret");
  desk.type("read.md", "emu", "gecko");
  const told = await desk.prompt();
  expect(told).toContain(`undid receipt ${receipt} (yours): plan.md`);
  expect(told).toContain("gecko");
  expect(told).not.toContain("other.md");
  expect(await desk.prompt()).toBe("");
  desk.type("read.md", "gecko", "heron");
  expect(await desk.prompt()).toContain("heron");
  expect(await desk.prompt("go on", desk.agent("second"))).toBe("");
});

test("a prompt leaves out what git took and put back, unless the agent looked meanwhile", async () => {
  const desk = open();
  const { receipt } = await desk.patch("plan.md", "badger");
  await desk.prompt();
  desk.undo(receipt);
  for (let trip = 0; trip < 7; trip++) for (const text of ["# Another branch\n", PLAN]) desk.outside("plan.md", text);
  const told = await desk.prompt();
  expect(told).toContain(`undid receipt ${receipt} (yours)`);
  expect(told).not.toContain("outside program");

  desk.outside("plan.md", "# Another branch\n");
  await desk.call("file_read", { path: "plan.md" });
  desk.outside("plan.md", PLAN);
  expect((await desk.prompt()).match(/outside program/g)).toHaveLength(2);

  const saved = PLAN.replace("aardvark", "emu");
  for (const text of [saved, PLAN, saved]) desk.outside("plan.md", text);
  desk.outside("other.md", "A ferret.\n");
  const lines = (await desk.prompt()).match(/outside program.*/g);
  expect(lines).toEqual([expect.stringContaining('+"emu"')]);
});

test("P8: under a fence, no hint names a call that is then refused, and an error says which part is inside", async () => {
  const desk = open({ "b.canvas": { nodes: [frame("f", 0, 0, 900, 900), card("in", 20, 20), card("out", 2000, 0)] } });
  desk.workspace.attention.report("tab", "main", "plan.md", null, true);
  expect(await desk.prompt()).toContain("current_page_read");
  desk.fence();
  expect(await desk.prompt()).not.toContain("current_page_read");
  const whole = { path: "plan.md", link: "onlythis://project/plan.md" };
  for (const [tool, args] of [
    ["file_read", { path: whole.path }],
    ["file_list", { path: whole.path }],
    ["link_read", { link: whole.link }],
    ["current_page_read"],
  ]) {
    const { code, text } = await desk.call(tool, args);
    expect([code, text]).toEqual(["OUTSIDE_FENCE", expect.stringContaining("only part of plan.md. Call link_read")]);
    expect((await desk.call("link_read", { link: findLinks(text)[0] })).text).toContain("badger");
  }
  const { text } = await desk.call("file_write", { path: "plan.md", content: "x" });
  expect((await desk.patch(findLinks(text)[0], "badger")).code).toBeUndefined();

  desk.workspace.fence.set([{ kind: "cards", path: "b.canvas", ids: ["f"] }], { writesOnly: true });
  const joined = await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "connect", from: "in", to: "out" }] });
  expect(joined.code).toBe("OUTSIDE_FENCE");
});

test("P8: text beside a link is said to be there, unless that would tell what is outside the fence", async () => {
  const desk = open();
  const link = desk.link(desk.passage("plan.md", "Rewrite the badger."));
  const answer = async (old, path = link) => (await desk.patch(path, old)).text;
  expect(await answer("aardvark")).toContain("on line 3, is not within the passage");
  expect(await answer("zebra")).toContain("matches nothing in that passage");
  desk.fence({ writesOnly: true });
  expect(await answer("aardvark")).toContain("on line 3, is outside the fence");
  expect(await answer("zebra", "plan.md")).toMatch(/^NO_MATCH/);
  desk.fence();
  expect(await answer("aardvark")).toBe(await answer("zzzzzzzz"));
  expect(await answer("aardvark", "plan.md")).toBe(await answer("zzzzzzzz", "plan.md"));
});

test("P5: results and a hook's text are measured in bytes, so a Hindi page is cut by us or not at all", async () => {
  const page = hindiPage(320);
  const desk = open({ "hindi.md": page, "short.md": hindiPage(80) });
  let [text, cursor] = ["", undefined];
  do {
    const result = await desk.call("file_read", { path: "hindi.md", cursor });
    expect(Buffer.byteLength(result.text)).toBeLessThan(40_000);
    text += result.text.replace(/\n\[Cut here.*$/, "");
    cursor = result.details.cursor;
  } while (cursor);
  expect(text).toContain(page);
  expect(await desk.prompt("onlythis://project/short.md")).toContain("Too big to include");

  const names = Array.from({ length: 16 }, (_, index) => `${"पंक्ति".repeat(12)}${index}.md`);
  for (const [index, name] of names.entries()) desk.write(name, hindiPage(index === 8 ? 35 : 80));
  const pointers = names.map((path) => ({ kind: "whole", path }));
  desk.workspace.fence.set(pointers);
  const told = await desk.prompt(pointers.slice(8).map(desk.link).join(" "));
  expect(Buffer.byteLength(told)).toBeLessThan(10_000);
  expect(told).toContain("[Cut here");
});

test("W5: a fence that went only as an outline does not count as read", async () => {
  const desk = open({ "long.md": `# Long\n\n${hindiPage(80)}` });
  const pointer = { kind: "section", path: "long.md", heading: ["Long"] };
  await desk.call("link_read", { link: desk.link(pointer) });
  desk.type("long.md", "40 ", "forty ");
  desk.workspace.fence.set([pointer]);
  await desk.prompt();
  expect((await desk.call("file_patch", { path: desk.link(pointer), edits: [{ new: "x" }] })).code).toBe("CONFLICT");
});

test("the queue's recipient holds when it leaves and over a restart, until the person changes it", async () => {
  const desk = open();
  const leave = desk.workspace.queue.connect(chat("codex"));
  desk.workspace.queue.address("codex");
  desk.workspace.queue.add([desk.passage("plan.md", "badger")], { byPerson: true });
  leave();
  expect(await desk.prompt()).toBe("");
  await desk.restart();
  expect((await desk.call("canvas_pull")).text).toContain("another conversation");
  expect(desk.workspace.queue.state()).toMatchObject({ recipient: "codex", absent: { client: "codex" } });
  expect((await desk.agent("codex")("canvas_peek")).text).toContain("badger");
  desk.workspace.queue.address(null);
  expect(await desk.prompt()).toContain("badger");
});

test("reference_open takes a plain path, within the fence", async () => {
  const desk = open();
  const shown = [];
  desk.workspace.events.on("reference.open", ({ pointer }) => shown.push(pointer));
  desk.workspace.attention.report("tab", "main", "plan.md", null, true);
  await desk.call("reference_open", { link: "other.md" });
  expect((await desk.call("reference_open", { link: "missing.md" })).isError).toBe(true);
  desk.fence();
  expect((await desk.call("reference_open", { link: "other.md" })).code).toBe("OUTSIDE_FENCE");
  expect(shown).toEqual([{ kind: "whole", path: "other.md" }]);
});
