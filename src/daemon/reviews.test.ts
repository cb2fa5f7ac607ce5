import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { bellOf } from "../model/bell.ts";
import { WAKE_MESSAGE } from "../model/own-tools.ts";
import { finish } from "../model/work.ts";
import { openTestDesk } from "../tools/testing/desk.ts";
import { inPause } from "../tools/testing/pauses.ts";
import { makePdf } from "../workspace/pdf/testing/pdfs.ts";
import { requests } from "./requests/index.ts";

const PLAN = "# Plan\n\n## Budget\n\nThe hall costs 120 a day.\n\n## Risks\n\nRain on Tuesday.\n";

function open() {
  const desk = openTestDesk({ "plan.md": PLAN, "menu.md": "Soup\n" });
  const shown = [];
  const host = { showInBrowser: async (path) => ({ opened: shown.push(path) > 0, url: "" }) };
  const ask = (method, params = {}, tab = { isInBrowser: true }) =>
    requests[method]({ callId: crypto.randomUUID(), ...params }, { workspace: desk.workspace, tab });
  return Object.assign(desk, {
    ask,
    shown,
    /** Resolves once the call waits. */
    async request(args = { path: "plan.md" }, name = "first", caller = {}) {
      const answer = desk.agent(name, { host, ...caller })("review_request", args);
      const isOurs = ({ conversation, isAwaited }) => isAwaited && conversation.id === name;
      const review = await vi.waitUntil(() => ask("review.list").find(isOurs), { interval: 1 });
      return { review, text: answer.then(({ text }) => text) };
    },
    decide: ({ id, version }, decision, more = {}) => ask("review.decide", { id, version, decision, ...more }),
    remark: (path, words, note) => ask("queue.add", { pointers: [desk.passage(path, words)], note }),
    patch: (path, old, text, call = desk.call) => call("file_patch", { path, edits: [{ old, new: text }] }),
    prompt: async (name = "first") => (await desk.agent(name)("prompt_context", { prompt: "Go on" })).text,
    /** A hook of plan mode. Resolves once it waits. */
    async plan(text = PLAN, { client = "claude-code", key = crypto.randomUUID() } = {}) {
      const conversation = { id: "first", kind: "mcp", client, startedAt: Date.now() };
      desk.workspace.queue.tabs.arrive("tab");
      const answer = desk.workspace.plans.review(conversation, { key, text }, { show: (path) => shown.push(path) });
      const review = await vi.waitUntil(() => ask("review.list").find(({ isAwaited }) => isAwaited), { interval: 1 });
      return { review, answer };
    },
    /** A connected Claude Code that watches its bell. Gives whether that has rung since it was last asked. */
    listener(id) {
      const bell = bellOf(desk.workspace.home, id);
      mkdirSync(dirname(bell), { recursive: true });
      writeFileSync(bell, "");
      desk.workspace.waking.hear(id, { session: id });
      desk.workspace.queue.connect({ id, kind: "mcp", client: id, startedAt: 0 });
      return () => {
        const hasRung = readFileSync(bell, "utf8") !== "";
        writeFileSync(bell, "");
        return hasRung;
      };
    },
    woken: async (name = "first") => (await desk.agent(name)("prompt_context", { prompt: WAKE_MESSAGE })).text,
    async abandoned() {
      const stop = new AbortController();
      const { review, text } = await this.request(undefined, "first", { signal: stop.signal });
      stop.abort();
      expect(await text).toMatch(/^CANCELLED/);
      return review;
    },
  });
}

test("the answer holds the verdict, each remark with its place, and the person's edits and undos", async () => {
  const desk = open();
  const { receipt } = await desk.patch("menu.md", "Soup", "Stew");
  const { review, text } = await desk.request({ path: "plan.md", message: "Is it too dear?" });
  expect(review).toMatchObject({ path: "plan.md", message: "Is it too dear?", round: 1, base: undefined });
  desk.remark("plan.md", "120", "Too much");
  desk.type("plan.md", "Tuesday", "Friday");
  desk.undo(receipt);
  desk.decide(review, "changes", { note: "Nearly" });
  expect(await text).toMatch(/^Changes requested: plan.md.*\nThe person says: Nearly\n/);
  expect(await text).toMatch(/remark=1.*Too much\n.*Budget[\s\S]*120/);
  expect(await text).toMatch(/the person.*plan.md.*Friday[\s\S]*the person undid receipt \d+ \(yours\): menu.md/);
  expect(desk.ask("review.list")).toEqual([]);
  expect(await desk.prompt()).toBe("");
});

test("a second round on a PDF opens the PDF, since no comparison of two can be shown", async () => {
  const desk = open();
  desk.write("a.pdf", makePdf([{}]));
  const first = await desk.request({ path: "a.pdf" });
  desk.decide(first.review, "changes", { note: "Longer" });
  await first.text;
  desk.outside("a.pdf", makePdf([{}, {}]));
  const { review, text } = await desk.request({ path: "a.pdf" });
  expect([review.round, desk.shown]).toEqual([2, ["a.pdf", "a.pdf"]]);
  desk.decide(review, "approved");
  expect(await text).toMatch(/^Approved/);
});

test("a second round on a mock-up opens the mock-up, and still offers what changed", async () => {
  const desk = open();
  desk.write("a.html", "<p>One</p>");
  const first = await desk.request({ path: "a.html" });
  desk.decide(first.review, "changes");
  await first.text;
  desk.outside("a.html", "<p>Two</p>");
  const { review, text } = await desk.request({ path: "a.html" });
  expect([review.base?.kind, desk.shown]).toEqual(["round", ["a.html", "a.html"]]);
  desk.decide(review, "approved");
  expect(await text).toMatch(/^Approved/);
});

test("a second round opens on what changed since the first, in that document alone", async () => {
  const desk = open();
  await desk.patch("plan.md", "Rain", "Snow");
  const first = await desk.request();
  desk.decide(first.review, "changes");
  await first.text;
  await desk.patch("plan.md", "120", "90");
  await desk.patch("menu.md", "Soup", "Stew");
  const { review, text } = await desk.request();
  expect([review.round, desk.shown.length, desk.shown[0] === desk.shown[1]]).toEqual([2, 2, false]);
  const { files } = await desk.ask("changes.list", { base: review.base });
  expect(files).toMatchObject([{ path: "plan.md", content: { before: PLAN.replace("Rain", "Snow") } }]);
  desk.decide(review, "approved");
  expect(await text).toBe("Approved: plan.md.");
});

test("R2: only a browser tab gives a verdict, and only on the version that it showed", async () => {
  const desk = open();
  const { review, text } = await desk.request();
  const approval = { id: review.id, version: review.version, decision: "approved" };
  expect(() => desk.ask("review.decide", approval, { isInBrowser: false })).toThrow(/only in the app/);
  expect(() => desk.decide({ id: review.id }, "approved")).toThrow(/changed since you saw it/);
  desk.write("plan.md", `${PLAN}\nAnd fireworks.\n`);
  expect(() => desk.decide(review, "approved")).toThrow(/changed since you saw it/);
  const [seen] = desk.ask("review.list");
  desk.type("plan.md", "120", "90");
  for (const _ of ["first try", "retry"]) desk.decide(seen, "approved", { callId: "once" });
  expect(() => desk.decide(seen, "changes")).toThrow(/answered already/);
  expect(await text).toMatch(/^Approved/);
});

test("R2: a conversation's changes are judged as they were listed, whatever happens to other files", async () => {
  const desk = open();
  await desk.patch("plan.md", "120", "90");
  const { review, text } = await desk.request({}, "first", { conversation: { heard: ["after"] } });
  const list = () => desk.ask("changes.list", { base: review.base });
  const { through, files } = await list();
  expect(files.map(({ path }) => path)).toEqual(["plan.md"]);
  await desk.patch("plan.md", "Rain", "Snow");
  expect(() => desk.decide(review, "approved", { through })).toThrow(/changed since you saw it/);
  const seen = await list();
  desk.outside("menu.md", "Stew\n");
  desk.decide(review, "approved", { through: seen.through });
  expect(await text).toMatch(/^Approved: your changes/);
});

test("R2: without hooks, a review of a conversation's changes also shows those that nobody is credited with", async () => {
  const desk = open();
  await desk.patch("plan.md", "120", "90");
  desk.workspace.documents.read("menu.md");
  desk.outside("menu.md", "Stew\n");
  const { review } = await desk.request({});
  const { files, through } = await desk.ask("changes.list", { base: review.base });
  expect(files.map(({ path }) => path)).toEqual(["menu.md", "plan.md"]);
  desk.outside("menu.md", "Pie\n");
  expect(() => desk.decide(review, "approved", { through })).toThrow(/changed since you saw it/);
});

test("R2: silence, a dismissal and the approval of an earlier version are not approval", async () => {
  const desk = open();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  for (const [client, timeout] of Object.entries({ "some-client": 60_000, "codex-mcp-client": 300_000 })) {
    const { review, text } = await desk.request(undefined, client);
    await vi.advanceTimersByTimeAsync(timeout - 5000);
    expect(await text).toMatch(/^Still waiting/);
    const again = await desk.request(undefined, client);
    expect(again.review.id).toBe(review.id);
    desk.decide(review, "dismissed");
    expect(await again.text).toMatch(/^No verdict/);
  }
  expect(desk.shown).toEqual(["plan.md", "plan.md"]);

  desk.decide(await desk.abandoned(), "approved");
  await desk.patch("plan.md", "120", "9000");
  expect((await desk.call("review_request", { path: "plan.md" })).text).toMatch(/^No verdict on plan.md now/);
});

test("a verdict that finds no one waiting outlives a restart, and goes once, with that conversation's next prompt", async () => {
  const desk = open();
  const review = await desk.abandoned();
  await desk.restart();
  desk.decide(review, "changes");
  desk.remark("plan.md", "120", "Too much");
  await desk.restart();
  expect(desk.ask("review.list")).toMatchObject([{ decision: "changes", isAwaited: false }]);
  expect((await desk.prompt()).match(/Changes requested|Too much/g)).toEqual(["Changes requested", "Too much"]);
  expect(await desk.prompt()).toBe("");

  const second = await desk.abandoned();
  desk.remark("plan.md", "Rain", "Or snow");
  desk.decide(second, "approved");
  expect(await desk.prompt("other")).not.toContain("Approved");
  expect(await desk.prompt()).toContain("Approved: plan.md");
});

test("several wait at once, and each gets its own verdict and the remarks on its own document", async () => {
  const desk = open();
  const plan = await desk.request();
  const menu = await desk.request({ path: "menu.md" }, "second");
  desk.remark("plan.md", "120", "Too much");
  desk.remark("menu.md", "Soup", "Cold");
  desk.decide(menu.review, "approved");
  expect((await menu.text).match(/^Approved|Cold|Too much/g)).toEqual(["Approved", "Cold"]);
  desk.decide(plan.review, "changes");
  expect((await plan.text).match(/^Changes|Cold|Too much/g)).toEqual(["Changes", "Too much"]);
});

test("a later call takes over from an earlier one, and remarks that do not fit stay queued", async () => {
  const desk = open();
  const earlier = await desk.request();
  const { review, text } = await desk.request();
  expect(await earlier.text).toMatch(/^Still waiting. Your later call/);
  for (const words of ["120", "Rain", "hall"]) desk.remark("plan.md", words, "é".repeat(4000));
  desk.decide(review, "changes", { note: "語".repeat(2000) });
  expect(await text).toContain("2 items did not fit: call canvas_pull");
  expect(await text).not.toContain("cursor=");
  expect(desk.workspace.queue.waiting()).toHaveLength(2);
});

test("Send hands the queue to a waiting call, and the review goes on", async () => {
  const desk = open();
  desk.remark("plan.md", "120", "Too much");
  expect(desk.ask("queue.send")).toEqual({ isAwaited: false });
  const { review, text } = await desk.request();
  expect(desk.ask("queue.send")).toEqual({ isAwaited: true });
  expect(await text).toMatch(/^Still waiting[\s\S]*Too much/);
  expect(desk.workspace.queue.waiting()).toEqual([]);
  expect((await desk.request()).review.id).toBe(review.id);
});

test("a call that still waits answers before the workspace closes", async () => {
  const desk = open();
  const { text } = await desk.request();
  await desk.restart();
  expect(await text).toMatch(/^Still waiting/);
});

test("R1: Send wakes the one conversation that the queue is for, and only that turn's hook delivers, once", async () => {
  const desk = open();
  desk.remark("plan.md", "120", "Too much");
  expect(await desk.ask("queue.wake")).toEqual({});
  const [first, second] = [desk.listener("first"), desk.listener("second")];
  expect([await desk.ask("queue.wake"), first(), second()]).toEqual([{ lacks: "recipient" }, false, false]);
  desk.ask("queue.address", { recipient: "second" });
  expect([await desk.ask("queue.wake"), first(), second()]).toEqual([{ woken: "second" }, false, true]);
  expect(desk.workspace.queue.waiting()).toHaveLength(1);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3600_000 });
  onTestFinished(() => vi.useRealTimers());
  await desk.restart();
  expect(await desk.woken("first")).toBe("");
  expect(await desk.woken("second")).toContain("Too much");
  expect(await desk.woken("second")).toBe("");
});

test("a client that watches no bell is not said to be woken, and a failure to reach Codex is told", async () => {
  const desk = open();
  const { queue, waking, home } = desk.workspace;
  queue.connect({ id: "first", kind: "mcp", client: "any", startedAt: 0 });
  waking.hear("first", { session: "unattended" });
  expect(await desk.ask("queue.wake")).toEqual({});
  mkdirSync(home, { recursive: true });
  waking.hear("first", { session: "thread", codex: { home, path: home } });
  expect(await desk.ask("queue.wake")).toEqual({ lacks: "setting" });
  desk.ask("waking.set", { wakesCodex: true });
  await expect(desk.ask("queue.wake")).rejects.toThrow(/could not wake Codex.*ENOENT/);
});

test("a verdict wakes its conversation only if no call waits for it, and a dismissal never", async () => {
  const desk = open();
  const hasRung = desk.listener("first");
  const { review, text } = await desk.request();
  desk.decide(review, "changes");
  await text;
  expect(hasRung()).toBe(false);
  desk.decide(await desk.abandoned(), "approved");
  expect(hasRung()).toBe(true);
  expect(await desk.woken()).toContain("Approved: plan.md");
  desk.decide(await desk.abandoned(), "dismissed");
  expect(hasRung()).toBe(false);
});

test("with no tab open, a plan stays in the terminal and nothing is written", async () => {
  const { workspace } = open();
  const conversation = { id: "first", kind: "mcp", client: "claude-code", startedAt: 0 };
  expect(await workspace.plans.review(conversation, { key: "a", text: PLAN }, {})).toEqual({ outcome: "none" });
  expect([workspace.reviews.list(), workspace.log.receipts.list({})]).toEqual([[], []]);
});

test("a plan's remarks and edits go back once, also under a fence, and its copy is none of the agent's changes", async () => {
  const desk = open();
  const first = await desk.plan(PLAN, { key: "same" });
  const { path } = first.review;
  expect(path).toMatch(/^\.onlythis\/plans\/plan-[\w-]+\.md$/);
  desk.type(path, "Tuesday", "Friday");
  desk.remark(path, "120", "Too much");
  await desk.restart();
  expect(await first.answer).toEqual({ outcome: "again" });
  const { review, answer } = await desk.plan(PLAN, { key: "same" });
  desk.decide(review, "changes");
  expect(await answer).toEqual({ outcome: "revise", sent: [] });
  expect((await desk.call("plan_answer")).text).toMatch(
    /requests changes[\s\S]*- Rain on Tuesday.\n\+ Rain on Friday.[\s\S]*Too much\n.*Budget[\s\S]*only after plan mode/,
  );
  expect([(await desk.call("plan_answer")).text, await desk.prompt()]).toEqual(["", ""]);

  desk.ask("fence.set", { pointers: [desk.passage("menu.md", "Soup")] });
  const second = await desk.plan(PLAN.replace("120", "90"));
  expect(second.review).toMatchObject({ round: 2, base: { kind: "round", path } });
  desk.remark(path, "Rain", "Or snow");
  desk.ask("queue.send");
  const { sent } = await second.answer;
  expect((await desk.call("plan_answer", { sent })).text).toMatch(/no verdict[\s\S]*Or snow[\s\S]*Rain/);
  expect(desk.ask("review.list")).toEqual([]);
  expect(desk.workspace.reviews.subjectOf({ conversation: review.conversation }).paths()).toEqual([]);
});

test("a remark stays with the step that a plan's next round rewords", async () => {
  const desk = open();
  const { review, answer } = await desk.plan("# Plan\n\n1. Use Redis.\n2. Add a flag.\n3. Test it.\n");
  desk.remark(review.path, "2. Add a flag.", "No flags");
  desk.decide(review, "changes");
  await answer;
  await desk.call("plan_answer");
  await desk.plan("# Plan\n\n1. Keep Postgres.\n2. Ship at once.\n3. Test it.\n");
  expect(desk.ask("remark.change", { id: 1 })).toEqual({ before: "2. Add a flag.", after: "2. Ship at once." });
  expect(desk.workspace.remarks.get(1).anchor.pointer).toMatchObject({ from: { line: 4 }, to: { line: 4 } });
});

test("R2: a plan is approved only by the person's press, and no words of ours say that it is", async () => {
  const desk = open();
  const dismissed = await desk.plan();
  desk.decide(dismissed.review, "dismissed");
  expect(await dismissed.answer).toEqual({ outcome: "none" });

  const answeredInTerminal = await desk.plan();
  desk.remark(answeredInTerminal.review.path, "120", "Too much");
  desk.type(answeredInTerminal.review.path, "Rain", "Snow");
  expect(await desk.prompt()).toMatch(/\+ Snow on Tuesday[\s\S]*Too much/);
  expect(await answeredInTerminal.answer).toEqual({ outcome: "none" });
  expect(() => desk.decide(answeredInTerminal.review, "approved")).toThrow(/answered already/);

  const { review, answer } = await desk.plan(PLAN, { client: "codex" });
  expect(review).toMatchObject({ round: 1, plan: { isApprovedHere: false } });
  desk.type(review.path, "120", "90");
  desk.decide(review, "approved", { note: "Mind the rain" });
  expect(await answer).toEqual({ outcome: "approved", edited: PLAN.replace("120", "90") });
  const said = await desk.prompt();
  expect(said).toMatch(/Mind the rain[\s\S]*\+ The hall costs 90/);
  expect(said).not.toMatch(/approv/i);
  expect((await desk.plan("# Hire a band!\n")).review).toMatchObject({
    round: 1,
    path: expect.stringContaining("/hire-a-band-"),
  });
});

test("R1: edits and remarks on a plan that is answered in the terminal go with that answer, or the next prompt", async () => {
  const desk = open();
  desk.remark("menu.md", "Soup", "Cold");
  for (const closeOnly of [false, true]) {
    const { review, answer } = await desk.plan();
    desk.type(review.path, "Tuesday", "Friday");
    desk.remark(review.path, "120", "Too much");
    const { text } = await desk.call("plan_answer", { closeOnly });
    expect([await answer, desk.ask("review.list")]).toEqual([{ outcome: "none" }, []]);
    await desk.restart();
    desk.workspace.queue.tabs.arrive("tab");
    expect([text, await desk.prompt()].map((said) => said.match(/Friday|Too much|Cold|approv/gi))).toEqual(
      closeOnly ? [null, ["Friday", "Too much"]] : [["Friday", "Too much"], ["Cold"]],
    );
  }
});

test("a plan's edits follow that very plan into a cleared context", async () => {
  const desk = open();
  const begin = async (name, plan) => (await desk.agent(name)("prompt_context", { prompt: "Do it", plan })).text;
  const { review, answer } = await desk.plan(PLAN, { client: "codex" });
  desk.type(review.path, "Tuesday", "Friday");
  desk.decide(review, "approved", { note: "Mind the rain" });
  await answer;
  expect(await begin("near", `${PLAN}And more.\n`)).toBe("");
  expect(await begin("fresh", PLAN.trim())).toMatch(/Mind the rain[\s\S]*Friday/);
  expect([await desk.prompt(), desk.ask("review.list")]).toEqual(["", []]);
});

test("a plan is not copied through a link that the project has put in its folder's place", async () => {
  const { workspace, projectRoot, write } = open();
  write("src/a.ts", "");
  mkdirSync(join(projectRoot, ".onlythis"));
  symlinkSync(join(projectRoot, "src"), join(projectRoot, ".onlythis/plans"), "junction");
  workspace.queue.tabs.arrive("tab");
  await expect(workspace.plans.review({ id: "first" }, { key: "a", text: PLAN }, {})).rejects.toThrow(/is a link/);
  expect(readdirSync(join(projectRoot, "src"))).toEqual(["a.ts"]);
});

test("what is approved counts as seen, and nothing else does", async () => {
  const desk = open();
  const unseen = () =>
    ["plan.md", "menu.md"].map((path) => finish(desk.workspace.review.findingUnseen(path)).hunks.length);
  const judge = async (args, decision, caller) => {
    const { review, text } = await desk.request(args, "first", caller);
    desk.decide(review, decision, { through: desk.workspace.log.steps.latestId() });
    await text;
    return unseen();
  };
  await desk.patch("plan.md", "120", "90");
  await desk.patch("menu.md", "Soup", "Stew", desk.agent("second"));
  expect(await judge({ path: "plan.md" }, "changes")).toEqual([1, 1]);
  expect(await judge({ path: "plan.md" }, "dismissed")).toEqual([1, 1]);
  expect(await judge({ path: "plan.md" }, "approved")).toEqual([0, 1]);

  // With hooks its changes are its own. Without, the review lists all that is unseen.
  await desk.patch("plan.md", "Rain", "Snow");
  const conversation = { id: "first", kind: "mcp", client: "first", startedAt: 0, heard: ["after"] };
  expect(await judge({}, "approved", { conversation })).toEqual([0, 1]);
  expect(await judge({}, "approved")).toEqual([0, 0]);
});

/** An approval waits for its agent, behind so much news that telling it takes pauses. */
async function approvedAmidNews() {
  const desk = open();
  const review = await desk.abandoned();
  for (let count = 0; count < 30; count++) desk.type("menu.md", "Soup", "Soups", "edit");
  desk.decide(review, "approved");
  return Object.assign(desk, {
    review,
    again: async () => (await desk.call("review_request", { path: "plan.md" })).text,
  });
}

test("a verdict is handed over once, though two calls gather their news at the same time", async () => {
  const desk = await approvedAmidNews();
  const second = Promise.withResolvers();
  inPause(2, () => second.resolve(desk.prompt()));
  const texts = await Promise.all([desk.again(), second.promise]);
  expect(texts.filter((text) => text.includes("Approved: plan.md"))).toHaveLength(1);
});

test("R2: an approval that is taken back while its news are gathered is not handed over", async () => {
  const desk = await approvedAmidNews();
  inPause(2, () => desk.decide(desk.review, "dismissed"));
  expect(await desk.again()).toMatch(/^No verdict: the person dismissed/);
});
