import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { echoToolResult, heldText, type Step, textsOf } from "../../src/agent/testing/scripted-provider.ts";
import { catalog } from "../../src/tools/definitions/index.ts";
import { ChatClient, expect, PLAN, SETTINGS, test } from "./fixtures.ts";

const read: Step = { call: ["file_read", { path: "plan.md" }] };
const patch: Step = { call: ["file_patch", { path: "plan.md", edits: [{ old: "Monday", new: "Friday" }] }] };
const containing = (text: string) => expect.stringContaining(text);

test("the model is offered the catalog and nothing else, and cannot call a hidden tool", async ({ chat, model }) => {
  model.play({ call: ["canvas_peek", {}] }, { call: ["file_read", { path: { not: "text" } }] }, { text: "Done." });
  expect((await chat.ask("Go")).slice(1)).toMatchObject([
    { name: "canvas_peek", state: "refused", summary: containing("no tool named") },
    { name: "file_read", state: "refused", output: expect.stringMatching(/^INVALID.*path/s) },
    { text: "Done." },
  ]);
  const offered = model.requests[0]?.tools?.map((tool) => tool.function.name);
  expect(offered?.sort()).toEqual(catalog.flatMap(({ name, hidden }) => (hidden ? [] : name)).sort());
});

test("a message carries its links resolved, and what changed since the last turn", async ({ desk, chat, model }) => {
  desk.write("venue.md", "# Venue\n\n## Hall\n\nSeats ninety.\n\n## Garden\n\nMuddy.\n");
  model.play(read, { text: "Read." }, { text: "Seen." });
  await chat.ask("Read the plan");
  desk.write("plan.md", PLAN.replace("Monday", "Sunday"));
  await expect.poll(() => desk.request("history.list", { author: "outside", path: "plan.md" })).not.toEqual([]);
  await chat.ask("And onlythis://project/venue.md#heading=Hall too");
  const sent = textsOf(model.requests[2] ?? { messages: [] }, "user").at(-1);
  expect(sent).toContain("Seats ninety.");
  expect(sent).not.toContain("Muddy");
  expect(sent).toMatch(/changed.*plan\.md/is);
});

test("the budget stops a run by turns and by cost", async ({ desk, chat, model }) => {
  await desk.request("models.addEndpoint", { ...model.endpoint, price: { input: 10, output: 0 } });
  model.play(...Array(9).fill(read));
  expect((await chat.ask("Loop", { budget: { dollars: 5, turns: 3 } })).at(-1)).toMatchObject({
    text: containing("budget of 3 turns"),
  });
  expect(model.requests).toHaveLength(3);

  model.play(...Array(9).fill({ ...read, inputTokens: 30_000 }));
  expect((await chat.ask("Again", { budget: { dollars: 0.5, turns: 25 } })).at(-1)).toMatchObject({
    text: containing("budget of $0.5"),
  });
  expect(model.requests).toHaveLength(2);
  await expect(chat.send("Free", { budget: { dollars: 1, turns: 0 } })).rejects.toThrow("budget.turns");
});

test("Plan mode binds a run that is already under way", async ({ desk, chat, model }) => {
  model.play(async () => {
    await desk.request("drawer.configure", { chat: chat.id, settings: { ...SETTINGS, mode: "plan" } });
    return patch;
  }, echoToolResult);
  expect((await chat.ask("Change it")).at(-1)).toMatchObject({ text: containing("READ_ONLY") });
  expect(desk.read("plan.md")).toBe(PLAN);
});

test("A2: writing AGENTS.md needs a yes, and Stop with the card open writes nothing", async ({ desk, chat, model }) => {
  const write: Step = { call: ["file_write", { path: "AGENTS.md", content: "Be brief.\n" }] };
  model.play(write, write, { text: "Written." });
  await chat.send("Write it");
  await chat.settled("asking");
  await desk.request("drawer.stop", { chat: chat.id });
  expect((await chat.settled()).slice(1)).toMatchObject([
    { state: "stopped" },
    { state: "cancelled" },
    { text: "Stopped" },
  ]);
  await desk.request("drawer.answer", { chat: chat.id, id: 2, answer: true });

  await chat.send("Try again");
  const id = (await chat.settled("asking")).length - 1;
  expect(existsSync(join(desk.project, "AGENTS.md"))).toBe(false);
  await desk.request("drawer.answer", { chat: chat.id, id, answer: true });
  await chat.settled();
  expect(desk.read("AGENTS.md")).toBe("Be brief.\n");
});

test("a crashed child is reported and restarted, and the transcript stays", async ({ chat, model }) => {
  model.play(patch, heldText("Halfway"), { text: "Back." });
  await chat.send("Remember the word quince");
  await expect.poll(chat.entries.bind(chat)).toContainEqual(expect.objectContaining({ text: "Halfway" }));
  process.kill(await chat.agentPid(), "SIGKILL");
  expect((await chat.settled()).slice(2)).toMatchObject([
    { text: "Halfway", state: "stopped" },
    { level: "error", text: containing("crashed (SIGKILL)") },
    { kind: "changes", files: [{ path: "plan.md" }] },
  ]);
  expect((await chat.ask("Still there?")).at(-1)).toMatchObject({ text: "Back." });
  expect(JSON.stringify(model.requests[2])).toContain("quince");
});

test("a small model's chat compacts by itself, /compact does so on request, and deleting leaves nothing", async ({
  desk,
  chat,
  model,
}) => {
  await desk.request("models.addEndpoint", { ...model.endpoint, contextTokens: 16_000 });
  const long = (word: string) => `${word} `.repeat(2_000);
  // Only the requests for a summary come with no tools.
  const replies = (inputTokens: number) =>
    Array<Step>(4).fill(({ tools }) => (tools?.length ? { text: "Noted.", inputTokens } : { text: "THE SUMMARY" }));
  model.play(...replies(10));
  await chat.ask(long("apple"));
  model.play(...replies(13_000));
  expect((await chat.ask(long("pear"))).at(-1)).toMatchObject({ text: containing("summarised") });
  model.play(...replies(10));
  await chat.ask(long("plum"));
  expect(JSON.stringify(model.requests[0])).toContain("THE SUMMARY");
  expect(JSON.stringify(model.requests[0])).not.toContain("apple");
  expect((await chat.ask("/compact")).slice(-2)).toMatchObject([
    { text: "Noted." },
    { text: containing("summarised") },
  ]);

  const folder = join((await desk.start()).stateFolder, "chats", chat.id);
  for (const file of ["session.jsonl", "timeline.jsonl"]) expect(statSync(join(folder, file)).mode & 0o777).toBe(0o600);
  await desk.request("drawer.delete", { chat: chat.id });
  expect(existsSync(folder)).toBe(false);
});

test("W6: a message sent twice runs once; bad messages are refused and leave no chat", async ({
  desk,
  chat,
  model,
}) => {
  await expect(chat.send("/typo")).rejects.toThrow("no command /typo");
  await expect(chat.send("Hi", {}, { chat: "../escape" })).rejects.toThrow("A chat's id");
  await expect(chat.send("Hi", { fence: [] })).rejects.toThrow("at least one chip");
  const chips = [{ pointer: { kind: "whole" as const, path: "gone.md" }, label: "gone.md" }];
  await expect(chat.send("Hi", {}, { chips })).rejects.toThrow("gone.md");
  expect(await desk.request("drawer.list", {})).toEqual([]);

  model.play({ text: "Once." });
  await Promise.all([chat.send("Hi", {}, { callId: "same" }), chat.send("Hi", {}, { callId: "same" })]);
  expect(await chat.settled()).toMatchObject([{ text: "Hi" }, { text: "Once." }]);
});

test("a Stop that comes before Pi has begun sends nothing, and the chat goes on", async ({ desk, chat, model }) => {
  model.play({ text: "Second." });
  const pid = await chat.agentPid();
  process.kill(pid, "SIGSTOP");
  try {
    await chat.send("First");
    await desk.request("drawer.stop", { chat: chat.id });
  } finally {
    process.kill(pid, "SIGCONT");
  }
  expect(await chat.ask("Again")).toMatchObject([
    { text: "First" },
    { text: "Stopped" },
    { text: "Again" },
    { text: "Second." },
  ]);
});

test("a passing fault of the provider is retried", async ({ chat, model }) => {
  model.play({ error: [503, "Overloaded"] }, { text: "Recovered." });
  expect(await chat.ask("Hi")).toMatchObject([{ text: "Hi" }, { text: "Recovered." }]);
});

test("only so many chats work at once", async ({ desk, chat, model }) => {
  const others = Array.from({ length: 4 }, () => new ChatClient(desk));
  model.play(...others.map(() => heldText("Busy")));
  for (const other of others) await other.send("Work");
  await expect(chat.send("Me too")).rejects.toMatchObject({ code: "RATE_LIMITED" });
});
