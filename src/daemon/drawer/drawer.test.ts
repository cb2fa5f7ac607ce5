import { randomUUID } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { heldText, startScriptedProvider } from "../../agent/testing/scripted-provider.ts";
import type { ChatSettings } from "../../model/wire/drawer.ts";
import { openTestWorkspace } from "../../workspace/testing/workspace.ts";
import { Drawer } from "./drawer.ts";
import { DRAWER_LIMITS, RateLimit } from "./limits.ts";

const settings: ChatSettings = {
  mode: "build",
  model: null,
  agent: null,
  budget: { dollars: 1, turns: 9 },
  fence: null,
};
const write = { name: "file_write", args: { path: "late.md", content: "Too late" } };

function openDrawer(files: Record<string, string> = {}) {
  const { workspace, folder } = openTestWorkspace(files);
  vi.stubEnv("HOME", folder);
  vi.stubEnv("PI_CODING_AGENT_DIR", folder);
  const drawer = new Drawer({ workspace, host: { plainUrl: () => "" } });
  onTestFinished(async () => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    await drawer.close();
  });
  const send = (chat: string, text: string) =>
    drawer.send({ chat, text, chips: [], settings, page: null, selection: null, callId: randomUUID() }, "tab");
  const create = () => {
    const chat = drawer.chats.create({ id: randomUUID(), settings, startedAt: 0 });
    chat.accept("call", "Title");
    return chat;
  };
  return { workspace, drawer, send, create };
}

/** A real run that is held in mid-answer, with the id under which its child calls tools. */
async function startRun() {
  const opened = openDrawer();
  const provider = await startScriptedProvider();
  onTestFinished(provider.close);
  await opened.drawer.modelSetup.addEndpoint(provider.endpoint);
  provider.play(heldText("Working"));
  const calls = vi.spyOn(opened.drawer.agent, "call");
  const chat = randomUUID();
  await opened.send(chat, "Go");
  await expect.poll(() => provider.requests).toHaveLength(1);
  const { run } = Object(calls.mock.calls.find(([method]) => method === "run")?.[1]);
  return { ...opened, chat, run };
}

test("tool calls are capped, and one from a stopped or deleted chat is refused with a receipt", async () => {
  const { workspace, drawer, chat, run } = await startRun();
  vi.useFakeTimers({ toFake: ["performance"] });
  const call = () => drawer.callTool({ chat, run, name: "roots_describe", args: {} });
  for (let calls = 0; calls < DRAWER_LIMITS.toolCallsPerMinute; calls++) await call();
  expect(await call()).toMatchObject({ isError: true, content: [{ text: expect.stringMatching(/^RATE_LIMITED/) }] });
  vi.advanceTimersByTime(60_000);
  expect((await call()).isError).toBeUndefined();

  const refused = { isError: true, content: [{ text: expect.stringContaining("stopped or has expired") }] };
  drawer.chats.find(chat)?.stop();
  const late = await drawer.callTool({ chat, run, ...write });
  expect(late).toMatchObject(refused);
  expect(workspace.history.receipt(Object(late).details.receipt)).toMatchObject({
    kind: "refusal",
    conversation: { id: chat },
  });
  await drawer.chats.delete(chat);
  expect(await drawer.callTool({ chat, run, ...write })).toMatchObject(refused);
  expect(workspace.documents.exists("late.md")).toBe(false);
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
  const limit = new RateLimit("things", 2);
  vi.advanceTimersByTime(600_000);
  limit.take();
  limit.take();
  expect(() => limit.take()).toThrow("2 things a minute");
  vi.advanceTimersByTime(30_000);
  limit.take();
  expect(() => limit.take()).toThrow("2 things a minute");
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
