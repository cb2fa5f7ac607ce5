import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "../harness/index.ts";

const PLAN = "# Plan\n\n## Budget\n\nThe hall costs 120 a day.\n\n## Risks\n\nRain on Tuesday.\n";
const line = (number) => ({ kind: "passage", path: "plan.md", from: { line: number }, to: { line: number } });
const remark = (desk, number, note) => desk.request("queue.add", { pointers: [line(number)], note, callId: note });
const barOf = (page) => page.getByRole("region", { name: /^Review of/ });
const press = (page, name) => barOf(page).getByRole("button", { name, exact: true }).click();

test("two rounds on a plan, which opens beside the caret and then on what changed", async ({ desk, page }, info) => {
  desk.write("plan.md", PLAN);
  desk.write("diary.md", "Today\n");
  await desk.open(page, "diary.md");
  await page.locator(".cm-line").first().click();
  const agent = await desk.mcp({ name: "planner" });
  const first = agent.call("review_request", { path: "plan.md", message: "Is the **hall** too dear?" });
  await expect(barOf(page)).toContainText("Is the hall too dear?");
  await expect(page).toHaveTitle(/^● Review · /);
  await expect(page.getByText("Rain on Tuesday.")).toBeVisible();
  await page.keyboard.type("!");
  await expect.poll(() => desk.read("diary.md")).toBe("Today!\n");

  const [{ id, version }] = await desk.request("review.list", {});
  const approval = { id, version, decision: "approved", callId: "script" };
  expect((await desk.post("/api/requests/review.decide", approval, "agent")).status).toBe(403);
  await expect(desk.request("review.decide", approval)).rejects.toThrow(/only in the app/);

  await remark(desk, 5, "Too much");
  await page.screenshot({ path: info.outputPath("first.png") });
  await page.getByText("Rain on Tuesday.").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" Hail");
  await press(page, "Request changes");
  expect((await first).text).toMatch(/^Changes requested[\s\S]*Too much[\s\S]*Budget[\s\S]*the person.*Hail/);
  await expect(barOf(page)).toBeHidden();
  await expect(page).not.toHaveTitle(/Review/);

  await agent.call("file_patch", { path: "plan.md", edits: [{ old: "120", new: "90" }] });
  const second = agent.call("review_request", { path: "plan.md", message: "Now 90." });
  await expect(barOf(page)).toContainText("round 2");
  await expect(page.getByRole("button", { name: "Base: Since the last round" })).toBeVisible();
  await expect(page.locator(".changes-list")).toContainText("120");
  await page.screenshot({ path: info.outputPath("second.png") });
  await press(page, "Approve");
  expect((await second).text).toBe("Approved: plan.md.");

  await agent.call("file_write", { path: "booking.md", content: "The hall is booked.\n" });
  await expect(page.getByRole("button", { name: "Base: Not yet seen" })).toBeVisible();
  await expect(page.locator(".changes-list")).toContainText("The hall is booked.");
});

test("a verdict's note outlasts a reload, such as accepting a host brings", async ({ desk, page }) => {
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  const verdict = (await desk.mcp()).call("review_request", { path: "plan.md" });
  await barOf(page).getByRole("textbox").fill("Book it early");
  await page.reload();
  await press(page, "Approve");
  expect((await verdict).text).toContain("Book it early");
});

test("R2: a kill of the daemon at each step of a review loses and doubles nothing", async ({ desk, page }) => {
  test.skip(process.platform === "win32", "It holds a process still with a signal.");
  test.slow();
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  await page.getByText("Rain on Tuesday.").waitFor();
  const agent = await desk.mcp();
  const prompt = async () => (await agent.call("prompt_context", { prompt: "Go on" })).text;
  const awaited = async () => (await desk.request("review.list", {})).map(({ isAwaited }) => isAwaited);
  await agent.call("file_patch", { path: "plan.md", edits: [{ old: "120", new: "90" }] });

  // While the call waits, and after a remark.
  const first = agent.call("review_request", {});
  await expect(page.locator(".changes-list")).toContainText("120");
  await desk.kill();
  await expect.poll(awaited).toEqual([true]);
  await remark(desk, 5, "Too much");
  // The verdict is given while the daemon is down. The waiting call would start it again, so its server is held still.
  process.kill(agent.pid, "SIGSTOP");
  try {
    await desk.kill();
    await press(page, "Request changes");
    await desk.start();
    await expect(page.getByRole("status", { name: "Verdict" })).toContainText("Not delivered yet");
    // Stored, and not yet handed over.
    await desk.kill();
  } finally {
    process.kill(agent.pid, "SIGCONT");
  }
  const { text } = await first;
  expect(text.match(/^Changes requested|Too much/g), text).toEqual(["Changes requested", "Too much"]);
  // Handed over.
  await desk.kill();
  expect(await awaited()).toEqual([]);
  expect(await prompt()).not.toMatch(/Changes requested|Too much/);

  // With the call cancelled and the tab closed.
  await expect(page.getByRole("status", { name: /Verdict|Connection/ })).toHaveCount(0);
  const stop = new AbortController();
  const second = agent.callTool({ name: "review_request", arguments: { path: "plan.md" } }, { signal: stop.signal });
  await expect.poll(awaited).toEqual([true]);
  stop.abort();
  await expect(second).rejects.toThrow();
  await expect.poll(awaited).toEqual([false]);
  await page.goto("about:blank");
  await desk.kill();
  await desk.open(page, "plan.md");
  await remark(desk, 9, "Or snow");
  await press(page, "Approve");
  await expect(page.getByRole("status", { name: "Verdict" })).toContainText("Not delivered yet");
  await desk.kill();
  await desk.start();
  expect((await prompt()).match(/Approved|Or snow|Too much/g)).toEqual(["Approved", "Or snow"]);
  expect(await prompt()).not.toMatch(/Approved|Or snow/);
});

test("R2: a double click answers one review, and a verdict for a conversation that has gone says so", async ({
  desk,
  page,
}, info) => {
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  await page.getByText("Rain on Tuesday.").waitFor();
  const [first, second] = await Promise.all([desk.mcp(), desk.mcp()]);
  const answer = first.call("review_request", { path: "plan.md" });
  await expect(barOf(page)).toHaveCount(1);
  second.call("review_request", { path: "plan.md" }).catch(() => {});
  await expect(barOf(page)).toHaveCount(2);
  await remark(desk, 5, "Too much");
  await desk.request("queue.address", { recipient: (await desk.request("review.list", {}))[0].conversation.id });
  await expect(barOf(page).last()).toContainText("will not go with your verdict");
  await expect(barOf(page).first()).not.toContainText("will not go with your verdict");
  await page.screenshot({ path: info.outputPath("two.png") });
  await barOf(page).first().getByRole("button", { name: "Approve" }).click();
  await answer;
  await expect(barOf(page)).toHaveCount(1);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await second.close();
  await press(page, "Request changes");
  await expect(page.getByRole("status", { name: "Verdict" })).toContainText(/requested changes.*if you resume it/);
});

test("a waiting call ends when the person stops the daemon, and does not start it again", async ({ desk, page }) => {
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  await page.getByText("Rain on Tuesday.").waitFor();
  const answer = (await desk.mcp()).call("review_request", { path: "plan.md" });
  await expect.poll(() => desk.request("review.list", {})).toMatchObject([{ isAwaited: true }]);
  await desk.stop();
  expect((await answer).text).toMatch(/^No verdict yet: the person has stopped onlythis/);
  expect(desk.daemons()).toEqual([]);
  expect(await desk.request("review.list", {})).toMatchObject([{ path: "plan.md", isAwaited: false }]);
});

test("a tab in the background tells of a new document and of an agent that waits", async ({ desk, page }) => {
  const notified = [];
  await page.exposeFunction("notified", (title) => notified.push(title));
  // A headless browser always has the focus, and shows no notification.
  await page.addInitScript(() => {
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = "granted";
      constructor(title) {
        window.notified(title);
      }
    };
  });
  desk.write("diary.md", "Today\n");
  await desk.open(page, "diary.md");
  await page.getByText("Today").waitFor();
  const agent = await desk.mcp({ name: "planner" });
  await agent.call("file_write", { path: "plan.md", content: PLAN });
  await expect(page).toHaveTitle(/^● New document · /);
  const answer = agent.call("review_request", { path: "plan.md" });
  await expect.poll(() => notified).toEqual(["planner made plan", "planner asks you to review plan.md"]);
  await press(page, "Dismiss, with no verdict");
  expect((await answer).text).toMatch(/^No verdict/);
});

test("R1, R2: whenever the daemon is killed around a verdict, its call gets it and its remark, once", async ({
  desk,
  page,
}) => {
  test.slow();
  desk.write("plan.md", PLAN);
  await desk.open(page, "plan.md");
  await page.getByText("Rain on Tuesday.").waitFor();
  const agent = await desk.mcp();
  for (const [round, pause] of [0, 5, 10, 20, 40].entries()) {
    const answer = agent.call("review_request", { path: "plan.md", message: `Look ${round}` });
    await expect(barOf(page)).toContainText(`Look ${round}`);
    await remark(desk, 5, `Note ${round}`);
    await press(page, "Request changes");
    await delay(pause);
    await desk.kill();
    const { text } = await answer;
    expect(text.match(/^Changes requested|Note \d+/g), text).toEqual(["Changes requested", `Note ${round}`]);
    expect((await agent.call("prompt_context", { prompt: "Go on" })).text).not.toMatch(/Changes requested|Note/);
  }
});

test("a review brings forward the one Changes tab, wherever it is", async ({ desk, page }) => {
  const tabs = page.locator("[data-pane] nav").getByRole("listitem").filter({ hasText: "Changes" });
  desk.write("diary.md", "Today\n");
  await desk.open(page, "diary.md");
  const agent = await desk.mcp({ name: "planner" });
  await agent.call("file_write", { path: "plan.md", content: PLAN });
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await expect(tabs).toHaveCount(1);
  await page.keyboard.press("ControlOrMeta+Alt+PageUp");
  await page.locator(".cm-line", { hasText: "Today" }).click();

  const review = agent.call("review_request", { message: "Done." });
  await expect(page.locator("[data-pane]")).toHaveCount(2);
  await expect(tabs).toHaveCount(1);
  await page.keyboard.type("!");
  await expect.poll(() => desk.read("diary.md")).toBe("Today!\n");

  await page.locator(".changes-list").click({ position: { x: 2, y: 2 } });
  await page.getByRole("treeitem", { name: "plan" }).click();
  await page.locator(".cm-line", { hasText: "Today" }).click();
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await expect(page.locator(".changes-list")).toBeVisible();
  await expect(page.locator(".cm-line", { hasText: "Today" })).toBeVisible();
  await expect(tabs).toHaveCount(1);
  await press(page, "Approve");
  await review;
});
