import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { echoToolResult, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import { test as base, ChatClient, expect } from "../drawer/fixtures.ts";
import { storedBy } from "./stored.ts";

const test = base.extend({
  stored: [
    async ({ desk }, use) => {
      const stored = storedBy("0.1.0", desk.folder);
      stored.layOut(join(desk.env.ONLYTHIS_HOME, "projects", "0123456789abcdef"));
      await use(stored);
    },
    { auto: true },
  ],
});

test.skip(process.platform === "win32", "The stored paths are spelled with slashes.");

const DELETED_CARD = "tent";

/** 0.1.0 gave a changed card or edge as raw fields, and today it comes in words. */
function itemAsToday({ id, on, before, after }) {
  const wordsOf = (side) => expect.stringContaining(side?.text ?? side?.label ?? "");
  const isGone = !after || id === DELETED_CARD;
  const cards = isGone ? [] : on === "card" ? [id] : [after.fromNode, after.toNode];
  return { cards, before: wordsOf(before), after: wordsOf(after) };
}

/** An answer of 0.1.0 in today's shape. The words of a change's summary are compared as the command prints them. */
function asToday(_key, value) {
  if (value?.kind === "page" && "path" in value) return { ...value, kind: "whole" };
  const part = /^Undid part of receipt (\d+)/.exec(value?.note);
  if (part)
    return {
      ...Object.fromEntries(Object.entries(value).filter(([key]) => !/^(note|undoes)$/.test(key))),
      undoesParts: [Number(part[1])],
    };
  if (value?.path === undefined) return value;
  const { summary: _, board, ...rest } = value;
  return board ? { ...rest, items: board.map(itemAsToday) } : rest;
}

const withoutTimes = (history) => history.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g, "");
const undo = (desk, receipt) => desk.request("history.undo", { target: { receipt }, callId: randomUUID() });

test("it gives the answers that 0.1.0 gave, at the first start and at the next", async ({ desk, stored }) => {
  for (const start of ["first", "next"]) {
    for (const { method, params, answer } of JSON.parse(stored.read("answers.json"), asToday))
      expect
        .soft({ answer: await desk.request(method, params) }, `${method} ${JSON.stringify(params)}, ${start} start`)
        .toMatchObject({ answer });
    const { stdout } = await desk.cli("history", "--limit", "200");
    expect(withoutTimes(stdout)).toBe(withoutTimes(stored.read("history.txt")));
    await desk.stop();
  }
});

test("P8: its fence still binds an agent, around a passage that has since moved and grown", async ({ desk }) => {
  const agent = await desk.mcp();
  const patch = (path, old, to) => agent.call("file_patch", { path, edits: [{ old, new: to }] });
  const update = (id) => agent.call("canvas_edit", { board: "map.canvas", ops: [{ op: "update", id, color: "red" }] });

  const [, passage, section] = (await desk.request("fence.get", {})).pointers;
  const { text } = await agent.call("link_read", { link: `${passage.link} ${section.link}` });
  expect(text).toContain("The van is far too small.");
  expect(text).toContain("The hall costs 400.");
  expect(text).not.toMatch(/printer|Tuesday|spring fair/);
  for (const path of ["plan.md", "stock.md"])
    expect((await agent.call("file_read", { path })).text).toContain("OUTSIDE_FENCE");
  expect((await patch("plan.md", "slow", "quick")).isError).toBe(true);
  expect((await update("bar")).isError).toBe(true);
  expect(desk.read("plan.md")).toContain("The printer is slow.");

  expect(await patch("plan.md", "far too", "rather")).toMatchObject({ isError: false });
  expect(await patch("menu.md", "# Menu", "# Supper")).toMatchObject({ isError: false });
  expect(await update("door")).toMatchObject({ isError: false });
});

test("its queue is pulled with its notes, and what was pulled can be sent again", async ({ desk }) => {
  await desk.request("fence.lift", {});
  const agent = await desk.mcp();
  const { text } = await agent.call("canvas_pull");
  const notes = ["Add a pudding", "Check the sums", "How small?", "Where do coats go?"];
  for (const words of [...notes, "apple pie", "The hall costs 400.", "van is far too small", "Stage"])
    expect(text).toContain(words);
  expect(text).not.toMatch(/Too short|printer|Tea bar/);

  expect((await agent.call("remark_list")).text).not.toContain("Too short?");
  await desk.request("remark.reopen", { id: 1 });
  expect(await agent.call("remark_reply", { replies: [{ id: 1, text: "No" }] })).toMatchObject({ isError: false });

  await desk.request("queue.resend", { id: 1 });
  const again = (await agent.call("canvas_pull")).text;
  expect(again).toContain("Too short?");
  expect(again).toContain("Thank you all for coming.");
});

test("its changes can be undone, with later work kept, and its trash restored", async ({ desk }) => {
  for (const receipt of [5, 10, 11, 17, 20, 22, 23]) expect(await undo(desk, receipt)).toMatchObject({ undone: true });
  expect(desk.read("plan.md")).toMatch(/spring fair.*on Monday.*cost 90.*far too small.*the choir/s);
  expect(desk.read("stock.md")).toMatch(/Crate 7 holds twelve.*One crate is empty/s);
  expect(desk.read("../library/venues.md")).toContain("eighty");
  expect(desk.read("map.canvas")).toMatch(/Tent/);
  expect(desk.read("menu.md")).toBe("# Menu\n\nSoup, then apple pie. See [[draft]].\n");
  expect(desk.read("draft.md")).toContain("Thank you all for coming.");
  expect(desk.read("scrap.md")).toBe("# Scrap\n\nNothing to keep.\n");

  const [{ id }] = (await desk.request("trash.list", {})).filter(({ path }) => path === "old.md");
  await desk.request("trash.restore", { id, callId: randomUUID() });
  expect(desk.read("old.md")).toContain("Hire a balloon.");
});

test("what the person allowed is still allowed, and no more", async ({ desk }) => {
  await desk.request("fence.lift", {});
  const targets = [join(desk.folder, "pictures/logo.svg"), desk.write("../pictures/other.svg", "<svg/>")];
  const references = await desk.request("media.resolve", { from: "map.canvas", targets, as: "card" });
  expect(references.map(({ state }) => state)).toEqual(["ready", "needs-grant"]);

  const line = (n) => desk.call("link_read", { link: `onlythis://project/.private/pay.md#L${n}-L${n}` });
  expect((await line(3)).text).toContain("The band gets 300.");
  expect(await line(5)).toMatchObject({ isError: true, text: expect.not.stringContaining("cook") });

  expect((await desk.request("extensions.get", {})).commands).toMatchObject([{ name: "greet" }]);
});

test("its chat goes on, with its memory and inside its own fence", async ({ desk, model }) => {
  await desk.request("fence.lift", {});
  const [{ id, settings }] = await desk.request("drawer.list", {});
  const chat = Object.assign(new ChatClient(desk), { id });
  const before = await chat.entries();
  model.play(
    { call: ["file_read", { path: "stock.md" }] },
    { call: ["file_patch", { path: "menu.md", edits: [{ old: "apple", new: "plum" }] }] },
    echoToolResult,
  );
  const after = await chat.ask("Make it plum", settings);

  expect(textsOf(model.requests[0], "assistant")).toContain("The pie is now an apple pie.");
  expect(textsOf(model.requests[1], "tool").at(-1)).toContain("OUTSIDE_FENCE");
  expect(desk.read("menu.md")).toContain("plum pie");
  expect(after.slice(0, before.length)).toEqual(before);
  expect(after.at(-1)).toMatchObject({ kind: "changes", files: [{ path: "menu.md" }] });
});

test("a message that was being written in a tab is still there after the reload", async ({ desk, page, drawer }) => {
  await desk.open(page, "menu.md");
  await page.evaluate(() => sessionStorage.setItem("onlythis.drawer.draft", "Make it pear"));
  await page.reload();
  await drawer.show();
  await expect(drawer.composer).toHaveValue("Make it pear");
});
