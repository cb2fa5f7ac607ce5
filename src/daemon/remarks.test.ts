import { expect, test, vi } from "vitest";
import { answerHook } from "../tools/own/hooks.ts";
import { card, frame, openTestDesk } from "../tools/testing/desk.ts";
import { requests } from "./requests/index.ts";

const PLAN = "# Plan\n\n## Budget\n\nThe hall costs 120 a day.\n\nThe van is small.\n\n## Risks\n\nRain on Tuesday.\n";

function open(files = { "plan.md": PLAN }) {
  const desk = openTestDesk(files);
  const ask = (method, params = {}, tab = {}) => requests[method](params, { workspace: desk.workspace, tab });
  const all = () => Object.values(ask("queue.get")).slice(0, 2).flat();
  return Object.assign(desk, {
    ask,
    item: (id) => all().find((each) => each.id === id),
    remark(place, note, more = {}) {
      const pointers = [typeof place === "string" ? desk.passage("plan.md", place) : place];
      ask("queue.add", { pointers, note, callId: crypto.randomUUID(), ...more });
      return ask("queue.get").items.at(-1).id;
    },
    reply: (id, text, call = desk.call) => call("remark_reply", { replies: [{ id, text, done: true }] }),
  });
}

test("R1: a thread goes from queued to waiting, answered and closed, and outlives a restart and history", async () => {
  const desk = open();
  const id = desk.remark("120", "Too much");
  const plain = desk.remark("Rain");
  await desk.call("canvas_peek");
  expect(desk.item(id).state).toBe("queued");
  expect((await desk.call("canvas_pull")).text).toContain(`remark=${id}. The person's note: Too much`);
  expect([desk.item(id), desk.item(plain)]).toMatchObject([{ state: "waiting", handedTo: "first" }, { state: "done" }]);

  desk.type("plan.md", "120", "90");
  await desk.reply(id, "Now 90");
  await desk.workspace.retention.clear();
  await desk.restart();
  expect(desk.item(id)).toMatchObject({ state: "answered", hasChanged: true, replies: [{ text: "Now 90" }] });
  expect(desk.ask("remark.change", { id }).before).toBe("120");

  for (const _ of ["first try", "retry"]) desk.ask("remark.reply", { id, text: "Lower", callId: "once" });
  expect(desk.item(id)).toMatchObject({ state: "queued", replies: { length: 2 } });
  expect((await desk.call("remark_list")).text).toMatch(/Too much\nAgent \(first, done\): Now 90\n.*reply: Lower$/);
  expect(desk.item(id)).toMatchObject({ state: "waiting", isUntouched: false });

  desk.ask("remark.close", { ids: [id] });
  expect((await desk.call("remark_list")).text).toBe("No open remarks.");
  expect((await desk.reply(id, "Late")).code).toBe("NOT_FOUND");
  desk.ask("remark.reopen", { id });
  expect(desk.item(id).state).toBe("waiting");
});

test("R1: an open thread outlasts any number of items that are done", async () => {
  const desk = open();
  const id = desk.remark("120", "Too much");
  const rain = desk.passage("plan.md", "Rain");
  const { queue, remarks } = desk.workspace;
  for (let at = 1; at < 210; at++) {
    queue.add([rain], { byPerson: true });
    remarks.markHanded(queue.waiting(), { id: "a", client: "a" }, at);
  }
  expect(remarks.all()).toHaveLength(202);
  expect(desk.item(id).state).toBe("waiting");
});

test("a remark counts as passed over only once its own agent has ended a turn or asked for a review", async () => {
  const desk = open();
  const first = desk.remark("120", "Why?");
  await desk.call("canvas_pull");
  const conversation = desk.workspace.log.receipts.list({ limit: 1 })[0].conversation;
  const stop = (id) => answerHook(desk.workspace, { ...conversation, id }, { hook: "stop" });
  await stop("another");
  expect(desk.item(first).isUntouched).toBe(false);
  await stop(conversation.id);
  const second = desk.remark("small", "Why?");
  await desk.call("canvas_pull");
  expect([first, second].map((id) => desk.item(id).isUntouched)).toEqual([true, false]);
  desk.workspace.reviews.ask({ conversation, path: "plan.md", call: { until: 0 } });
  await desk.restart();
  expect(desk.item(second).isUntouched).toBe(true);
});

test("a draft of a remark is queued on its own file, though that has been renamed since", async () => {
  const desk = open();
  const pointer = desk.passage("plan.md", "120");
  await desk.ask("file.move", { from: "plan.md", to: "fair.md", callId: "move" });
  desk.write("plan.md", PLAN.replace("120", "999"));
  expect(desk.item(desk.remark(pointer, "Why?"))).toMatchObject({ pointer: { path: "fair.md" }, excerpt: "120" });
});

test("the one that got neither reply nor change stands out, and the agent is told of it", async () => {
  const desk = open();
  const [changed, answered, skipped] = ["small", "120", "Tuesday"].map((words) => desk.remark(words, "Why?"));
  await desk.call("canvas_pull");
  await desk.call("file_patch", { path: "plan.md", edits: [{ old: "The van is small.", new: "Hire a lorry!" }] });
  const { text } = await desk.reply(answered, "It is the rate");
  expect(text).toBe(`Answered 1 remark. Not yet answered: remark=${changed} remark=${skipped}`);
  expect([changed, answered, skipped].map((id) => desk.item(id).isUntouched)).toEqual([false, false, true]);
  expect(desk.item(answered).hasChanged).toBe(false);
  expect(desk.ask("remark.change", { id: changed })).toEqual({ before: "small", after: "Hire a lorry!" });

  desk.ask("remark.reply", { id: changed, text: "Bring it back", callId: "back" });
  expect((await desk.call("canvas_pull")).text).toMatch(/Bring it back\nPOINTER_GONE/);
  expect((await desk.reply(changed, "Will do")).code).toBeUndefined();
});

test.for(["\n", "\r\n"])(
  "a thread stays with the item that is written in its place, in lines that end in %j",
  async (end) => {
    const list = (...items) => ["# Plan", "", ...items.map((item) => `- ${item}`), "- Walk", ""].join(end);
    const desk = open({ "plan.md": list("Use Redis", "Add a flag", "Pay rent", "Buy milk") });
    const threads = ["- Use Redis", "- Add a flag"].map((words) => desk.remark(words, "No"));
    const plain = desk.remark("- Pay rent");
    await desk.call("canvas_pull");
    const unsent = desk.remark("- Buy milk", "No");
    const link = desk.link(desk.passage("plan.md", "- Use Redis"));
    const places = () => [...threads, plain, unsent].map((id) => desk.workspace.remarks.get(id).anchor);
    const words = () => places().map(({ isLost, words }) => !isLost && words);
    await desk.restart();

    const content = list("Keep Postgres", "Ship at once", "Call home", "Sleep");
    await desk.client("first").use("Write", { file_path: "plan.md", content }, () => desk.write("plan.md", content));
    expect(words()).toEqual(["- Keep Postgres", "- Ship at once", false, false]);
    expect(desk.ask("remark.change", { id: threads[1] })).toEqual({ before: "- Add a flag", after: "- Ship at once" });
    expect((await desk.call("link_read", { link })).code).toBe("POINTER_GONE");

    desk.outside("plan.md", `Top${end}${content}`);
    desk.outside("plan.md", list("Stay on files", "Ship at once", "Call home", "Sleep"));
    desk.type("plan.md", "files", "disk");
    expect(words()).toEqual(["- Stay on disk", "- Ship at once", false, false]);

    desk.outside("plan.md", list("Stay on disk", "Call home", "Sleep"));
    desk.outside("plan.md", list("Stay on disk", "Something else", "Call home", "Sleep"));
    expect(words()).toEqual(["- Stay on disk", false, false, false]);

    desk.outside("plan.md", list("Use Redis", "Add a flag", "Pay rent", "Buy milk"));
    expect(words()).toEqual(["- Use Redis", "- Add a flag", "- Pay rent", "- Buy milk"]);
  },
);

test.for([
  ["outside the fence", "plan.md"],
  ["in a hidden file", ".notes/plan.md"],
])("P9: a thread %s opens what takes its place only once the person has replied to that", async ([, path]) => {
  const list = (item) => `- Walk\n- ${item}\n- Sleep\n`;
  const desk = open({ [path]: list("Use Redis"), "in.md": "In.\n" });
  if (path === "plan.md") desk.workspace.fence.set([{ kind: "whole", path: "in.md" }]);
  const id = desk.remark(desk.passage(path, "- Use Redis"), "No");
  expect((await desk.call("canvas_pull")).text).toContain("Use Redis");
  async function told() {
    const link = desk.link(desk.item(id).pointer);
    const calls = [["canvas_peek"], ["remark_list"], ["link_read", { link }], ["file_read", { path }]];
    return (await Promise.all(calls.map((call) => desk.call(...call)))).map(({ text }) => text).join("\n");
  }
  const reply = ({ rewording }) =>
    desk.ask("remark.reply", { id, text: "So?", rewording, callId: crypto.randomUUID() });

  desk.outside(path, list("Salary cuts"));
  const shown = desk.item(id);
  expect([shown.excerpt, await told()]).toEqual(["- Salary cuts", expect.not.stringContaining("Salary")]);
  expect(await told()).toContain("has been replaced");
  desk.type(path, "cuts", "cuts in May");
  await desk.restart();
  expect(await told()).not.toContain("Salary");
  desk.outside(path, list("Use Redis"));
  expect(await told()).toContain("Use Redis");
  desk.outside(path, list("Salary cuts"));
  expect(await told()).not.toContain("Salary");

  desk.outside(path, list("Fire the cook"));
  reply(shown);
  expect(await told()).not.toContain("cook");
  reply(desk.item(id));
  expect(await told()).toContain("Fire the cook");
  // A return to an earlier version brings back a rewording that they never replied to.
  desk.outside(path, list("Salary cuts in May"));
  expect([desk.item(id).excerpt, await told()]).toEqual([
    "- Salary cuts in May",
    expect.not.stringContaining("Salary"),
  ]);
});

test("a reply that crosses the person's own does not answer it", async () => {
  const desk = open();
  const id = desk.remark("120", "Too much");
  await desk.call("canvas_pull");
  desk.ask("remark.reply", { id, text: "Under 100", callId: "more" });
  await desk.reply(id, "Now 110");
  expect(desk.item(id).state).toBe("queued");
  await desk.call("canvas_pull");
  expect(desk.item(id).state).toBe("waiting");
});

test("a change to a card in a frame counts, and one beside the frame does not", async () => {
  const desk = open({ "b.canvas": { nodes: [frame("f", 0, 0, 300, 300), card("a", 10, 10), card("z", 900, 0)] } });
  const id = desk.remark({ kind: "cards", path: "b.canvas", ids: ["f"] }, "Tidy");
  desk.edit("b.canvas", { op: "update", id: "z", text: "other" });
  expect(desk.item(id).hasChanged).toBe(false);
  desk.edit("b.canvas", { op: "update", id: "a", text: "tidied" });
  expect(desk.item(id).hasChanged).toBe(true);
  expect(desk.ask("remark.change", { id }).after).toContain("tidied");
});

test("a remark is named by its headings only with no fence up, as its preview shows, and has no other text", async () => {
  for (const isFenced of [false, true]) {
    const desk = open();
    const id = desk.remark("120", "Too much");
    if (isFenced) desk.workspace.fence.set([desk.passage("plan.md", "Rain")]);
    const preview = (await desk.ask("pointer.preview", { pointer: desk.item(id).pointer, remark: id })).text;
    const { text } = await desk.call("canvas_pull");
    expect(text).toContain(preview);
    expect(text.includes("Line 5 under “Plan” › “Budget”")).toBe(!isFenced);
    expect(text).not.toMatch(isFenced ? /hall|Budget/ : /hall|Risks/);
  }
});

test("a replacement is applied once, by the person or the agent, and never to words that have changed", async () => {
  const desk = open({ "plan.md": PLAN.replaceAll("\n", "\r\n"), "a.ts": "const a = 1;\nconst b = 1;\n" });
  const mine = desk.remark("120", "", { replacement: "90\nor so" });
  const stale = desk.remark("Rain on Tuesday", "", { replacement: "Sun" });
  const code = desk.remark(desk.passage("a.ts", "b = 1"), "", { replacement: "b = 2" });
  for (const _ of ["first try", "retry"]) desk.ask("remark.apply", { id: mine, callId: "once" });
  expect(desk.read("plan.md")).toContain("costs 90\r\nor so a day");
  expect(desk.item(mine)).toMatchObject({ state: "closed", isApplied: true });

  expect((await desk.call("remark_apply", { id: code })).code).toBe("NOT_FOUND");
  expect((await desk.call("canvas_pull")).text).toContain("The person's replacement: b = 2");
  desk.type("plan.md", " on ", " by ");
  expect((await desk.call("remark_apply", { id: stale })).code).toBe("CONFLICT");
  const { receipt } = await desk.call("remark_apply", { id: code });
  expect(desk.read("a.ts")).toBe("const a = 1;\nconst b = 2;\n");
  expect(desk.item(code)).toMatchObject({ state: "answered", isApplied: true });
  desk.undo(receipt);
  expect(desk.read("a.ts")).toBe("const a = 1;\nconst b = 1;\n");
});

test("P8: threads obey the fence, and an agent's own opens nothing", async () => {
  const desk = open();
  const outside = desk.remark("120", "Too much");
  await desk.call("canvas_pull");
  const added = await desk.call("remark_add", { link: "plan.md#L7", text: "Which van?" }, "call");
  expect((await desk.call("remark_add", { link: "plan.md#L7", text: "Which van?" }, "call")).text).toBe(added.text);
  const own = Number(added.text.replace("remark=", ""));
  expect(desk.item(own)).toMatchObject({ state: "answered", agent: "first", excerpt: "The van is small." });
  expect(desk.workspace.log.receipts.get(added.receipt).pointers).toMatchObject([{ path: "plan.md" }]);

  await new Promise((resolve) => setTimeout(resolve, 2));
  desk.workspace.fence.set([{ kind: "section", path: "plan.md", heading: ["Risks"] }]);
  expect((await desk.call("remark_list")).text).toBe("No open remarks.");
  expect((await desk.reply(outside, "Hm")).text).toBe((await desk.reply(99, "Hm")).text.replace("99", outside));
  expect((await desk.call("remark_add", { link: "plan.md#Budget", text: "?" })).code).toBe("OUTSIDE_FENCE");
  expect((await desk.call("remark_add", { link: "plan.md#Risks", text: "?" })).code).toBeUndefined();

  desk.ask("remark.reply", { id: own, text: "The red one", callId: "red" });
  const { text } = await desk.call("canvas_pull");
  expect(text).toMatch(/The red one\nOUTSIDE_FENCE/);
  expect(text).not.toContain("small");
});

test("a place is taken as agents are told to cite it, by every tool that takes one", async () => {
  const desk = open();
  desk.write("C#/rate #1.md", "# Rate\n");
  desk.write("rate.ts", "const a = 1;\nconst b = 2;\nconst c = 3;\n");
  const excerptAt = async (link) =>
    desk.item(Number((await desk.call("remark_add", { link, text: "?" })).text.replace("remark=", ""))).excerpt;
  expect(await excerptAt("rate.ts:2")).toBe("const b = 2;");
  expect(await excerptAt("C#/rate #1.md")).toContain("Rate");
  desk.workspace.attention.lastUsed = () => ({ tab: "tab" });
  for (const link of ["rate.ts:2-3", "rate.ts#L2-L3"])
    expect((await desk.call("reference_open", { link })).text).toMatch(/rate\.ts\S*#L2-L3$/);
  await desk.call("canvas_add_file", { path: "rate.ts:2-3", board: "b.canvas" });
  expect(desk.read("b.canvas")).toContain("#L2-L3");
});

test("threads obey the recipient, and replies are all or none", async () => {
  const desk = open();
  const first = desk.remark("120", "For the first");
  await desk.call("canvas_pull");
  desk.workspace.queue.connect({ id: "second", kind: "mcp", client: "second", startedAt: 0 });
  desk.workspace.queue.address("second");
  const second = desk.remark("small", "For the second");
  expect((await desk.call("remark_list")).text).not.toContain("For the second");
  expect((await desk.agent("third")("remark_list")).text).toBe("No open remarks.");
  expect((await desk.agent("second")("remark_list", { path: "plan.md" })).text).toContain("> small");
  const replies = [first, second].map((id) => ({ id, text: "Mine" }));
  expect((await desk.call("remark_reply", { replies })).code).toBe("NOT_FOUND");
  expect(desk.item(first).replies).toEqual([]);
});

test("R1: a note that comes after the pull is sent after it, and a removal takes back only what was not sent", async () => {
  const desk = open();
  const id = desk.remark("120", "Too");
  await desk.call("canvas_pull");
  desk.ask("queue.note", { id, note: "Too much" });
  expect((await desk.call("canvas_pull")).text).toContain("Too much");
  desk.ask("remark.reply", { id, text: "Never mind", callId: "reply" });
  desk.ask("queue.remove", { ids: [id] });
  expect(desk.item(id)).toMatchObject({ state: "waiting", note: "Too much", replies: [] });
});

test("a pull that starts the daemon waits for the tab that was open, and what it kept", async () => {
  const desk = open();
  const tab = (id) => ({ id, isInBrowser: true, onClose() {} });
  const [removed, noted] = ["120", "small"].map((words) => desk.remark(words));
  desk.ask("queue.get", {}, tab("before"));
  await desk.restart();
  const pull = desk.call("canvas_pull");
  await new Promise((resolve) => setTimeout(resolve, 20));
  desk.ask("queue.remove", { ids: [removed] });
  desk.ask("queue.note", { id: noted, note: "How small?" });
  desk.ask("queue.get", {}, tab("after"));
  const { text } = await pull;
  expect(text).toContain("How small?");
  expect(text).not.toContain("\n120\n");
});

test("views are told only of the remarks that changed", async () => {
  const desk = open();
  const [, van, day] = ["120", "The van is small", "Tuesday"].map((words) => desk.remark(words, "Why?"));
  await desk.call("canvas_pull");
  const told = vi.fn();
  desk.workspace.events.on("queue.changed", ({ changed, moved }) =>
    told(
      changed.map(({ id }) => id),
      moved.map(([id, { from }]) => [id, from.line]),
    ),
  );
  for (const [old, words] of [
    ["hall", "big hall"],
    [" is ", " is very "],
    ["## Risks", "\n## Risks"],
  ]) {
    desk.type("plan.md", old, words);
    desk.workspace.anchors.catchUp();
  }
  expect(told.mock.calls).toEqual([
    [[van], []],
    [[], [[day, 12]]],
  ]);
});

test("threads are copied as text with their places, which delivers nothing", () => {
  const desk = open();
  const id = desk.remark("120", "Too much\nby far");
  expect(desk.ask("remark.text", { ids: [id] })).toBe(
    "1. plan.md: Line 5 under “Plan” › “Budget”\n> 120\nThe person's note: Too much\n  by far",
  );
  expect(desk.item(id).state).toBe("queued");
});
