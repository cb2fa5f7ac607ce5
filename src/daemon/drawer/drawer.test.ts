/** @module-tag slow */
import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { heldText, startScriptedProvider } from "../../agent/testing/scripted-provider.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { ChatSettings } from "../../model/wire/drawer.ts";
import { DRAWER_LIMITS, rateLimit } from "./limits.ts";
import { openDrawer, settings } from "./testing/drawer.ts";

const write = { name: "file_write", args: { path: "late.md", content: "Too late" } };
const PAGES = { "plan.md": "We ship on Monday.\n", "pay.md": "Salaries\n" };
const planPage = { kind: "whole", path: "plan.md" } as const;
const fenced: ChatSettings = { ...settings, fence: [{ pointer: planPage, label: "plan.md" }] };
const PAY_LINK = "onlythis://project/pay.md";

/** A real run that is held in mid-answer, with the id under which its child calls tools. */
async function startRun(text = "Go", fence?: Pointer[]) {
  const opened = openDrawer(PAGES);
  if (fence) opened.workspace.fence.set(fence);
  const provider = await startScriptedProvider();
  onTestFinished(provider.close);
  await opened.drawer.modelSetup.addEndpoint(provider.endpoint);
  const answer = heldText("Working");
  provider.play(answer, { text: "Next." });
  const calls = vi.spyOn(opened.drawer.agent, "call");
  const chat = randomUUID();
  await opened.send(chat, text);
  await expect.poll(() => provider.requests).toHaveLength(1);
  const { run } = Object(calls.mock.calls.find(([method]) => method === "run")?.[1]);
  return { ...opened, chat, run, provider, answer };
}

test("a row blames Plan mode only for what that refused, whatever the refusal's words", async () => {
  const { drawer, chat, run } = await startRun();
  const summaryOf = async (call) => {
    await drawer.callTool({ chat, run, ...call });
    return drawer.chats
      .get(chat)
      .timeline.snapshot()
      .findLast(({ kind }) => kind === "tool").summary;
  };
  expect(await summaryOf({ name: "file_read", args: { path: "Plan mode.md" } })).toContain("Plan mode.md");
  expect(await summaryOf({ name: "file_read", args: { path: "1. Goals.md" } })).toMatch(/1\. Goals\.md[^.]*\.$/);
  drawer.configure(chat, { ...settings, mode: "plan" });
  expect(await summaryOf(write)).toBe("Refused in Plan mode.");
});

test("tool calls are capped, and one from a stopped or deleted chat is refused with a receipt", async () => {
  const { workspace, drawer, chat, run } = await startRun();
  vi.useFakeTimers({ toFake: ["performance"] });
  const call = () => drawer.callTool({ chat, run, name: "roots_describe", args: {} });
  for (let calls = 0; calls < DRAWER_LIMITS.toolCallsPerMinute; calls++) await call();
  expect(await call()).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/^RATE_LIMITED/) }] });
  vi.advanceTimersByTime(60_000);
  expect((await call()).isError).toBeUndefined();

  const refused = { isError: true, content: [{ text: expect.stringContaining("stopped or has expired") }] };
  drawer.stop(chat);
  const late = await drawer.callTool({ chat, run, ...write });
  expect(late).toMatchObject(refused);
  expect(workspace.log.receipts.get(Object(late).details.receipt)).toMatchObject({
    kind: "refusal",
    conversation: { id: chat },
  });
  await drawer.chats.delete(chat);
  expect(await drawer.callTool({ chat, run, ...write })).toMatchObject(refused);
  expect(workspace.documents.exists("late.md")).toBe(false);
});

test.each(["the chat's", "every agent's"])(
  "P8: once %s fence is up, neither a waiting message nor an earlier link reaches past it",
  async (whose) => {
    const { workspace, drawer, send, chat, run, provider, answer } = await startRun(`Read ${PAY_LINK}`);
    await send(chat, `Waiting with ${PAY_LINK}`);
    if (whose === "the chat's") drawer.configure(chat, fenced);
    else workspace.fence.set([planPage]);
    expect(await drawer.callTool({ chat, run, name: "file_read", args: { path: "pay.md" } })).toMatchObject({
      content: [{ text: expect.stringMatching(/^OUTSIDE_FENCE/) }],
    });
    answer.release();
    await expect.poll(() => drawer.isBusy()).toBe(false);
    expect(provider.requests).toHaveLength(1);
    const messages = drawer.chats
      .find(chat)
      ?.timeline.snapshot()
      .filter(({ kind }) => kind === "message");
    expect(messages).toMatchObject([{ state: "sent" }, { state: "unsent" }]);
  },
);

test("P8: a link sent under a fence stays readable after the fenced page is edited", async () => {
  const { workspace, drawer, chat, run } = await startRun(`Use ${PAY_LINK}`, [planPage]);
  const announced = vi.fn();
  workspace.events.on("fence.changed", announced);
  const edits = [{ old: "Monday", new: "Friday" }];
  await drawer.callTool({ chat, run, name: "file_patch", args: { path: "plan.md", edits } });
  await expect.poll(() => announced.mock.calls).not.toEqual([]);
  expect(await drawer.callTool({ chat, run, name: "file_read", args: { path: "pay.md" } })).toMatchObject({
    content: [{ text: expect.stringContaining("Salaries") }],
  });
});

test("P9: a chat's fence and what it was sent follow a rename, and do not open a new file of the old name", async () => {
  const { workspace, drawer, chat, run, provider, answer, projectRoot, write } = await startRun();
  drawer.configure(chat, fenced);
  const message = { chat, page: null, selection: null, settings: fenced };
  const next = heldText("Reading");
  provider.play(next, { text: "Done." });
  await drawer.send({ ...message, text: PAY_LINK, chips: [], callId: randomUUID() }, "tab");
  answer.release();
  await expect.poll(() => provider.requests).toHaveLength(1);

  for (const name of ["plan.md", "pay.md"]) {
    renameSync(join(projectRoot, name), join(projectRoot, `old-${name}`));
    write(name, "SECRET\n");
  }
  const read = async (path: string) =>
    JSON.stringify(await drawer.callTool({ chat, run, name: "file_read", args: { path } }));
  expect(await read("plan.md")).toContain("OUTSIDE_FENCE");
  expect(await read("pay.md")).toContain("OUTSIDE_FENCE");
  expect(await read("old-plan.md")).toContain("Monday");
  expect(await read("old-pay.md")).toContain("Salaries");
  expect(drawer.chats.list()[0]?.settings.fence).toMatchObject([{ pointer: { path: "old-plan.md" } }]);

  // A view that has not heard of the rename still sends the chip that it gave.
  await drawer.send({ ...message, text: "Again", chips: fenced.fence ?? [], callId: randomUUID() }, "tab");
  next.release();
  await expect.poll(() => drawer.isBusy()).toBe(false);
  expect(JSON.stringify(provider.requests.at(-1))).toContain("Monday");
  expect(JSON.stringify(provider.requests)).not.toContain("SECRET");
  await drawer.chats.delete(chat);
  expect(workspace.db.all("SELECT * FROM anchors")).toEqual([]);
});

test("P8: narrowing a chat that has read something says that the model still has it", async () => {
  const { drawer, chat, create } = await startRun();
  const notices = (id: string) =>
    drawer.chats
      .find(id)
      ?.timeline.snapshot()
      .filter(({ kind }) => kind === "notice");
  const wider = [...(fenced.fence ?? []), { pointer: { ...planPage, path: "pay.md" }, label: "pay.md" }];
  drawer.configure(chat, fenced);
  drawer.configure(chat, { ...fenced, fence: wider });
  expect(notices(chat)).toMatchObject([{ text: expect.stringContaining("still has what this chat read earlier") }]);
  drawer.configure(chat, fenced);
  expect(notices(chat)).toHaveLength(2);

  const empty = create().record.id;
  drawer.configure(empty, fenced);
  expect(notices(empty)).toEqual([]);
});

test("Stop, a fence and Plan mode bind a first message that is still being prepared", async () => {
  const { drawer, send } = openDrawer(PAGES);
  const chat = randomUUID();
  const stopped = send(chat, "Go");
  drawer.stop(chat);
  await expect(stopped).rejects.toThrow("You stopped the chat");
  const overtaken = send(chat, `Read ${PAY_LINK}`);
  drawer.configure(chat, fenced);
  await expect(overtaken).rejects.toThrow("A fence went up");
  expect(drawer.chats.list()).toEqual([]);

  const sent = [send(chat, "One"), send(chat, "Two")];
  drawer.configure(chat, { ...settings, mode: "plan" });
  await Promise.all(sent);
  expect(drawer.chats.list()).toMatchObject([{ settings: { mode: "plan" } }]);
});

test("A6: a token of ours in a message reaches neither the model nor the timeline", async () => {
  const { workspace, drawer, send, chat, provider, answer } = await startRun();
  workspace.secrets.add("our-own-token");
  await send(chat, "Why does Bearer our-own-token fail?");
  answer.release();
  await expect.poll(() => provider.requests).toHaveLength(2);
  for (const kept of [provider.requests, drawer.chats.find(chat)?.timeline.snapshot()]) {
    expect(JSON.stringify(kept)).toContain("Bearer [withheld] fail");
    expect(JSON.stringify(kept)).not.toContain("our-own-token");
  }
});

test("messages and new chats are capped by the minute", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const { drawer, send } = openDrawer({
    ".pi/extensions/a.ts": `export default (api) => api.registerCommand("nothing", { handler: async () => {} });`,
  });
  await drawer.extensions.setTrust(true);
  const chats = Array.from({ length: DRAWER_LIMITS.startsPerMinute - 1 }, () => randomUUID());
  for (const chat of chats) await send(chat, "/nothing");
  // The extensions' process was the other start.
  await expect(send(randomUUID(), "/nothing")).rejects.toThrow("30 starts a minute");
  for (const chat of [...chats, ...chats.slice(0, 1)]) await send(chat, "/nothing");
  await expect(send(chats[0] ?? "", "/nothing")).rejects.toThrow("60 messages a minute");
  expect(drawer.agent.pid, "commands need no Pi").toBeUndefined();
});

test("a rate limit refills evenly, and saves up no more than a minute", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const limit = rateLimit("things", 2);
  vi.advanceTimersByTime(600_000);
  limit();
  limit();
  expect(() => limit()).toThrow("2 things a minute");
  vi.advanceTimersByTime(30_000);
  limit();
  expect(() => limit()).toThrow("2 things a minute");
});

test("an idle chat unloads and comes back whole, and a busy one stays", () => {
  const { drawer, create } = openDrawer();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const [idle, busy] = [create(), create()];
  idle.notify({ level: "info", text: "Kept" });
  busy.track({ status: "working", stop() {} });
  vi.advanceTimersByTime(DRAWER_LIMITS.idleMs);
  expect(drawer.chats.find(busy.record.id)).toBe(busy);
  expect(drawer.chats.find(idle.record.id)).not.toBe(idle);
  expect(drawer.chats.find(idle.record.id)?.timeline.snapshot()).toMatchObject([{ text: "Kept" }]);
});

test("the number of chats is capped, in memory and on disk", () => {
  const { drawer, create } = openDrawer();
  const chats = Array.from({ length: DRAWER_LIMITS.chats }, create);
  expect(create).toThrow("at most 500 chats");
  const stillLoaded = chats.reverse().findIndex((chat) => drawer.chats.find(chat.record.id) !== chat);
  expect(stillLoaded).toBe(DRAWER_LIMITS.loadedChats);
});
