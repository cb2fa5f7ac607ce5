/** @module-tag slow */
import { randomUUID } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { heldText, type Step, startScriptedProvider, textsOf } from "../../agent/testing/scripted-provider.ts";
import type { EndpointDraft, OutgoingMessage } from "../../model/wire/drawer.ts";
import { moveEntry } from "../../workspace/entries.ts";
import { Chats } from "./chats.ts";
import { DRAWER_LIMITS } from "./limits.ts";
import { openDrawer, settings } from "./testing/drawer.ts";

const PAGES = { "plan.md": "We ship on Monday.\n", "pay.md": "Salaries\n", "long.md": "A long line.\n".repeat(2_500) };
const refused: Step = { error: [401, "Bad key"] };
const readPage: Step = { call: ["current_page_read", {}] };
const patch: Step = { call: ["file_patch", { path: "plan.md", edits: [{ old: "Monday", new: "Friday" }] }] };
const containing = (text: string) => expect.stringContaining(text);
const tab = { id: "tab", onClose() {} };

async function openChat(endpoint: Partial<EndpointDraft> = {}) {
  const opened = openDrawer(PAGES);
  const { drawer } = opened;
  const provider = await startScriptedProvider();
  onTestFinished(provider.close);
  await drawer.modelSetup.addEndpoint({ ...provider.endpoint, models: ["scripted"], ...endpoint });
  const chat = randomUUID();
  const entries = () => drawer.chats.watch(tab, chat);
  const send = (text: string, rest: Partial<OutgoingMessage> = {}) =>
    drawer.send(
      { chat, text, chips: [], settings, page: "plan.md", selection: null, callId: randomUUID(), ...rest },
      tab.id,
    );
  /** Gives the entries that `action` adds. */
  async function settled(action: () => unknown) {
    const before = entries().length;
    await action();
    await expect.poll(() => drawer.isBusy(), { interval: 10 }).toBe(false);
    return entries().slice(before);
  }
  return {
    ...opened,
    provider,
    chat,
    entries,
    send,
    settled,
    ask: (...message: Parameters<typeof send>) => settled(() => send(...message)),
    retry: (...ids: number[]) => drawer.retry({ chat, ids, callId: randomUUID() }, tab.id),
    shown: (text: string) => expect.poll(entries).toContainEqual(expect.objectContaining({ text })),
    /** What the last request held in one role. */
    sent: (role: string) => textsOf(provider.requests.at(-1) ?? { messages: [] }, role),
    rename(from: string, to: string) {
      opened.workspace.documents.find(from);
      renameSync(join(opened.projectRoot, from), join(opened.projectRoot, to));
      opened.write(from, "Another file.\n");
      opened.workspace.documents.find(from);
    },
  };
}

test("P6: a message from a view that has not heard of a rename has its page and chips by their new names", async () => {
  const { provider, ask, sent, workspace } = await openChat();
  for (const [from, to] of Object.entries({ "plan.md": "launch.md", "pay.md": "wages.md" }))
    await moveEntry(workspace, from, to, from);
  provider.play(readPage, { text: "Done." });
  const [message] = await ask("Read it", { chips: [{ pointer: { kind: "whole", path: "pay.md" }, label: "pay.md" }] });
  expect(message).toMatchObject({ page: "launch.md", chips: [{ pointer: { path: "wages.md" } }] });
  expect(sent("tool")).toEqual([containing("Monday")]);
});

test("P6: a retry is the same messages, once, each with its own page and chips, through a rename", async () => {
  const { provider, send, settled, entries, retry, sent, rename } = await openChat();
  const failure = Promise.withResolvers<Step & object>();
  provider.play(() => failure.promise);
  await send("Add a checklist", { chips: [{ pointer: { kind: "whole", path: "pay.md" }, label: "pay.md" }] });
  await send("And a title", { page: "pay.md" });
  await settled(() => failure.resolve(refused));
  expect(entries()).toMatchObject([{ state: "unanswered" }, { state: "unsent" }, { level: "error", retry: [0, 1] }]);

  rename("plan.md", "launch.md");
  provider.play(readPage, { text: "One." }, readPage, { text: "Two." });
  await settled(() => Promise.all([retry(0, 1), retry(0, 1)]));
  expect(provider.requests).toHaveLength(4);
  expect(sent("user")).toEqual([
    expect.stringMatching(/launch\.md.*Salaries.*Add a checklist$/s),
    expect.stringMatching(/pay\.md.*And a title$/s),
  ]);
  expect(sent("tool")).toEqual([containing("Monday"), containing("Salaries")]);
  expect(entries().filter(({ kind }) => kind === "message")).toMatchObject([{ state: "sent" }, { state: "sent" }]);
});

test("P8: a retry carries no chip past a fence that has gone up since", async () => {
  const { drawer, provider, chat, ask, settled, retry, sent, rename } = await openChat();
  const pay = { pointer: { kind: "whole", path: "pay.md" } as const, label: "pay.md" };
  const at = (line: number) => ({ from: { line }, to: { line } });
  const line = { pointer: { kind: "passage" as const, path: "long.md", ...at(1) }, label: "Line 1" };
  provider.play(refused);
  await ask("Compare these", { chips: [pay, line] });
  provider.play(refused, refused, { text: "Alike." });
  for (const fence of [[line], [pay, { ...line, pointer: { ...line.pointer, ...at(2) } }]]) {
    drawer.configure(chat, { ...settings, fence });
    await expect(retry(0)).rejects.toThrow("outside Only this");
  }
  expect(provider.requests).toEqual([]);

  drawer.configure(chat, { ...settings, fence: [line], writesOnly: true });
  await settled(() => retry(0));
  drawer.configure(chat, { ...settings, fence: [pay, line] });
  rename("long.md", "longer.md");
  await settled(() => retry(0));
  await settled(() => retry(0));
  expect(provider.requests).toHaveLength(3);
  expect(sent("user")).toEqual([expect.stringMatching(/Salaries.*longer\.md.*Compare these$/s)]);
});

test("a retry after some work goes on from there, and one whose page is gone is refused", async () => {
  const { provider, ask, settled, retry, sent, entries, projectRoot } = await openChat();
  provider.play(patch, refused, readPage, { text: "Done." }, refused);
  expect((await ask("Ship on Friday"))[0]).toMatchObject({ state: "unfinished" });
  await settled(() => retry(0));
  expect(sent("user")).toEqual([containing("Ship on Friday"), containing("Go on with my last request")]);
  expect(sent("tool").at(-1)).toContain("We ship on Friday");

  const id = entries().length;
  await ask("Tidy up", { page: "pay.md" });
  rmSync(join(projectRoot, "pay.md"));
  await expect(retry(id)).rejects.toThrow("pay.md has been deleted");
});

test("P6: a follow-up from another page waits for the run, whose page stays its own", async () => {
  const { provider, send, settled, entries, sent, shown } = await openChat();
  const first = heldText("Looking");
  provider.play({ ...first, call: ["file_list", {}] }, readPage, { text: "One." }, readPage, { text: "Two." });
  await send("Check this page");
  await shown("Looking");
  await send("And this one", { page: "pay.md" });
  expect(entries().at(-1)).toMatchObject({ state: "waiting", waitsForRun: true });
  await settled(first.release);
  expect(sent("tool").slice(1)).toEqual([containing("Monday"), containing("Salaries")]);
});

test("after Stop the model sees no open request, and still hears the news that it missed", async () => {
  const { drawer, provider, chat, send, ask, settled, sent, shown, entries, write, workspace } = await openChat();
  provider.play(readPage, heldText("I will now"), () => new Promise(() => {}), refused, { text: "Hello." });
  await send("Delete everything");
  await shown("I will now");
  await settled(() => drawer.stop(chat));
  write("plan.md", "We ship on Sunday.\n");
  workspace.documents.find("plan.md");
  await send("Burn it all");
  await expect.poll(() => provider.requests).toHaveLength(3);
  await settled(() => drawer.stop(chat));
  expect(entries().at(-2)).toMatchObject({ text: "Burn it all", state: "unanswered" });

  const id = entries().length;
  expect((await ask("Hello?")).at(-1), "Send again leaves out what was stopped").toMatchObject({ retry: [id] });
  await ask("Hi");
  expect(sent("user")).toEqual([containing("Delete everything"), expect.stringMatching(/Changed since.*Hi$/s)]);
  expect(sent("assistant").slice(1)).toEqual([expect.stringMatching(/^I will now\s+\[I was stopped/)]);
});

test("a verdict and its remarks are not lost with a message that failed", async () => {
  const { drawer, provider, chat, send, ask, settled, sent, workspace } = await openChat();
  const { reviews, queue } = workspace;
  provider.play({ call: ["review_request", { path: "plan.md" }] }, refused, { text: "I see." });
  await send("Show me");
  await expect.poll(() => reviews.open()).toHaveLength(1);
  await settled(() => drawer.stop(chat));
  queue.add([{ kind: "whole", path: "plan.md" }], { note: "Why Monday?", byPerson: true, callId: "remark" });
  const [review] = reviews.open();
  reviews.decide(
    review.id,
    { decision: "changes", note: "Too soon", callId: "verdict" },
    reviews.subjectOf(review).now(),
  );
  await ask("Well?");
  await ask("And now?");
  expect(sent("user").at(-1)).toMatch(/Changes requested.*Too soon.*Why Monday/s);
});

test("what is too large for the model goes back to the composer, and spoils nothing after it", async () => {
  const { provider, ask, sent, workspace, chat } = await openChat({ contextTokens: 8_192 });
  const returned = vi.fn();
  workspace.events.on("drawer.returned", returned);
  const text = "预算".repeat(4_000);
  expect(await ask(text)).toMatchObject([{ state: "unanswered" }, { text: containing("has room for about") }]);
  expect(provider.requests).toEqual([]);
  expect(returned.mock.calls[0]?.[0]).toEqual({ chat, text, chips: [] });

  // This server holds less than it was said to.
  const strict: Step = (request) =>
    JSON.stringify(request.messages).includes("quince")
      ? { error: [400, "This model's maximum context length is 4096 tokens"] }
      : { text: "Fine." };
  provider.play(...Array(6).fill(strict));
  expect((await ask("quince ".repeat(900))).at(-1)).toMatchObject({ text: containing("more than the model can hold") });
  expect(returned).toHaveBeenCalledTimes(2);
  expect((await ask("Hi")).at(-1)).toMatchObject({ text: "Fine." });

  provider.play({ call: ["file_read", { path: "long.md" }], inputTokens: 4_500 }, { text: "Too long." });
  expect((await ask("Read it")).at(-1)).toMatchObject({ text: "Too long." });
  expect(sent("tool")).toEqual([expect.stringMatching(/^TOO_LARGE.*smaller part/)]);
  expect(provider.requests[1]?.max_completion_tokens, "a half-full context leaves room to answer").toBe(2_048);
});

test("Ollama's own context size counts, and one that is too small is refused with the way to raise it", async () => {
  const { provider, ask } = await openChat({ contextTokens: 32_768 });
  const serve = (tokens: number) => {
    provider.routes["/api/ps"] = { models: [{ name: "scripted:latest", context_length: tokens }] };
  };
  serve(4_096);
  expect((await ask("Hi")).at(-1)).toMatchObject({
    text: expect.stringMatching(/4,096.*OLLAMA_CONTEXT_LENGTH.*another model/),
  });
  serve(8_192);
  expect((await ask("word ".repeat(5_000))).at(-1)).toMatchObject({ text: containing("has room for about") });
  expect(provider.requests).toEqual([]);

  // Each fits alone. Together they would be cut without a word, so the first is summarised.
  provider.play(...Array<Step>(5).fill(({ tools }) => ({ text: tools?.length ? "Noted." : "THE SUMMARY" })));
  await ask("apple ".repeat(1_800));
  expect((await ask("pear ".repeat(2_000))).at(-1)).toMatchObject({ text: "Noted." });
  expect(JSON.stringify(provider.requests.at(-1))).toContain("THE SUMMARY");
  expect(JSON.stringify(provider.requests.at(-1))).not.toContain("apple");
  expect(provider.requests[0]?.max_tokens).toBeGreaterThan(500);

  provider.play({ text: "Sum.", inputTokens: 8_192 });
  expect(await ask("1234567890")).toContainEqual(expect.objectContaining({ text: containing("left part of it out") }));
});

test("an Ollama that does not tell its context size is used, and the chat says once what is assumed", async () => {
  const { provider, ask } = await openChat({ contextTokens: 32_768 });
  Object.assign(provider.routes, { "/api/ps": { models: [{ name: "scripted:latest" }] }, "/api/generate": {} });
  provider.play({ text: "One." }, { text: "Two." });
  const warning = { level: "warning", text: expect.stringMatching(/32,768 tokens are assumed.*LENGTH=32768/) };
  expect(await ask("Hi")).toMatchObject([{ state: "sent" }, warning, { text: "One." }]);
  expect(await ask("Again")).toMatchObject([{ state: "sent" }, { text: "Two." }]);
  expect(provider.requests[0]?.max_tokens).toBeGreaterThan(500);
});

test("a silent provider is shown as such, and then given up on", async () => {
  const { drawer, provider, send, ask, entries, chat } = await openChat();
  const asked = Promise.withResolvers<void>();
  provider.play(() => new Promise(() => asked.resolve()), { text: "Here." });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await send("Hi");
  await asked.promise;
  // Answered after the events that came before the request.
  await drawer.diagnostics(chat);
  vi.advanceTimersByTime(DRAWER_LIMITS.longSilenceMs);
  expect(drawer.chats.list()).toMatchObject([{ status: "silent" }]);
  vi.advanceTimersByTime(DRAWER_LIMITS.longestSilenceMs - DRAWER_LIMITS.longSilenceMs);
  vi.useRealTimers();
  expect(entries()).toMatchObject([{ state: "unanswered" }, { text: containing("sent nothing for 4 minutes") }]);
  expect((await ask("Again")).at(-1)).toMatchObject({ text: "Here." });
});

test("an empty reply, a cut stream and a failed summary each say so, and lose nothing", async () => {
  const { provider, ask, sent } = await openChat({ contextTokens: 16_000 });
  provider.play({ text: "" }, readPage, { text: " " });
  expect(await ask("One")).toMatchObject([{ state: "unanswered" }, { text: containing("empty reply") }]);
  expect((await ask("Two")).at(-1)).toMatchObject({ text: "The model ended without an answer." });

  const cut: Step = { text: "Half", isCut: true };
  provider.play(cut, cut, { text: "Whole." });
  const oneTurn = { settings: { ...settings, budget: { dollars: 1, turns: 1 } } };
  expect(await ask("Three", oneTurn)).toMatchObject([{}, { state: "cut" }, { text: containing("broke off") }]);
  expect(provider.requests).toHaveLength(1);
  expect(await ask("apple ".repeat(2_000))).toMatchObject([{}, { state: "discarded" }, { text: "Whole." }]);

  provider.play({ text: "Noted.", inputTokens: 13_000 }, refused, { text: "" }, { text: "" }, { text: "Kept." });
  expect((await ask("pear ".repeat(2_000))).at(-1)).toMatchObject({
    level: "warning",
    text: expect.stringMatching(/^Earlier messages could not be summarised.*Bad key/),
  });
  expect((await ask("/compact")).at(-1)).toMatchObject({ text: containing("The summary was empty") });
  await ask("Still there?");
  expect(sent("user").join()).toContain("apple");
});

test("a run that its daemon did not live to close keeps its Undo, and its files follow a rename", async () => {
  const { provider, send, shown, chat, workspace, rename } = await openChat();
  provider.play({ call: ["knowledge_query", { query: "Monday" }] }, patch, heldText("Halfway"));
  workspace.search.start();
  await expect.poll(async () => (await workspace.search.query({ query: "Monday" })).hits).toHaveLength(1);
  await send("Ship on Friday");
  await shown("Halfway");
  await send("And a title");

  // It has only what is stored.
  const next = new Chats(workspace, async () => {});
  onTestFinished(() => next.close());
  const [change] = workspace.log.receipts.list({ conversation: chat, kind: "change" });
  expect(next.watch(tab, chat)).toMatchObject([
    { state: "unfinished" },
    { citations: [{ path: "plan.md" }] },
    {},
    { text: "Halfway", state: "stopped" },
    { text: "And a title", state: "unsent" },
    { level: "error", retry: [0, 4] },
    { files: [{ path: "plan.md" }], receipts: [change?.id] },
  ]);
  rename("plan.md", "launch.md");
  const entries = next.watch(tab, chat);
  expect(entries[1]).toMatchObject({ citations: [{ path: "launch.md" }] });
  expect(entries.slice(6)).toMatchObject([{ files: [{ path: "launch.md" }] }]);
});

test("a sentence that starts with a path is a message, and a refusal is shown in a person's words", async () => {
  const { provider, ask, drawer, chat } = await openChat();
  const fence = [{ pointer: { kind: "whole", path: "plan.md" } as const, label: "plan.md" }];
  provider.play({ call: ["file_read", { path: "pay.md" }] }, { text: "No." }, { text: "Yes." });
  const [, row] = await ask("/api is the route", { settings: { ...settings, fence } });
  expect(row).toMatchObject({ output: containing("OUTSIDE_FENCE"), summary: containing("fence") });
  expect(row).toMatchObject({ summary: expect.not.stringMatching(/_|the person/) });
  await ask("Thanks");
  expect(drawer.chats.list()).toMatchObject([{ title: "/api is the route" }]);
  expect(() => drawer.chats.get(chat).rename(" ")).toThrow("needs a name");
});

test("A6: an edited connection keeps its key, but only for the same server", async () => {
  const { drawer, provider, ask } = await openChat({ key: "first-secret", price: { input: 3, output: 4 } });
  const other = await startScriptedProvider();
  onTestFinished(other.close);
  const saved = async () => (await drawer.agent.call("models", {})).providers.flatMap(({ endpoint }) => endpoint ?? []);
  const [endpoint] = await saved();
  expect(endpoint).toMatchObject({ key: "", hasKey: true, price: { input: 3 } });
  await drawer.modelSetup.addEndpoint({ ...endpoint, contextTokens: 50_000 });
  await ask("Hi");
  expect(provider.requests[0]?.authorization).toBe("Bearer first-secret");
  await drawer.modelSetup.addEndpoint({ ...endpoint, url: other.url });
  expect(await saved()).toMatchObject([{ url: other.url, hasKey: false, price: { input: 3 } }]);

  await drawer.modelSetup.addEndpoint({ ...provider.endpoint, key: "second-secret" });
  const both = await saved();
  await expect(drawer.modelSetup.addEndpoint({ ...both[0], url: provider.url })).rejects.toThrow("connected already");
  expect(await saved()).toEqual(both);
});
