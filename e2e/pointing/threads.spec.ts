import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { CHANGES } from "../../src/model/document.ts";
import { expect, test } from "../harness/index.ts";
import { caretAfter, editorOf, openPage, patch, selectEndOf } from "../page/editor.ts";
import { app, boardOf } from "../shell/app.ts";

const PLAN = "# Plan\n\n## Budget\n\nThe hall costs 120\n\nThe van is small\n\n## Risks\n\nRain on Tuesday\n";

const threadsOf = (page: Page) => page.getByRole("list", { name: "Threads" }).locator("> li");
const line = (path: string, at: number) => ({ kind: "passage" as const, path, from: { line: at }, to: { line: at } });

async function remark(page: Page, words: string, note: string): Promise<void> {
  await selectEndOf(page, words);
  await expect(page.getByRole("toolbar", { name: "Selected passage" })).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Alt+m");
  await page.keyboard.type(`${note}\n`);
  await expect(app(page).queue.getByRole("textbox").last()).toHaveValue(note);
}

test("R1: remarks stay through a round, and the one that was skipped stands out", async ({ desk, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const [ui, threads, agent] = [app(page), threadsOf(page), await desk.mcp()];
  await openPage(desk, page, PLAN);
  await remark(page, "120", "Too **much**");
  await remark(page, "small", "How small?");
  await remark(page, "Tuesday", "Which week?");
  await expect(page.locator("[data-pin=queued]")).toHaveCount(3);

  expect((await agent.call("canvas_pull")).text).toContain("Line 5 under “Plan” › “Budget”");
  await expect(page.locator(".page-mark-remark")).toHaveText(["120", "small", "Tuesday"]);
  await patch(desk, "120", "90");
  const replies = [
    { id: 1, text: "Down to `90`", done: true },
    { id: 2, text: "Made it bigger", done: true },
  ];
  await agent.call("remark_reply", { replies });
  await agent.call("remark_add", { link: "plan.md#Risks", text: "Is there a tent?" });
  const [price, van, skipped] = ["much", "How small", "Which week"].map((hasText) => threads.filter({ hasText }));
  await expect(price.locator("strong")).toHaveText("much");
  await expect(price.locator("del")).toHaveText("120");
  await expect(price.locator("ins")).toHaveText("90");
  await expect(price.getByText("90", { exact: true }).and(page.locator(":not(code)"))).toHaveCount(1);
  await expect(van).toContainText("Nothing has changed here");
  await patch(desk, "## Risks", "One more line\n\n## Risks");
  await expect(skipped).toContainText("Line 13");
  await expect(threads.filter({ hasText: "No reply, no change" })).toHaveText([/Which week/]);
  await expect(threads.filter({ hasText: "Asks you" })).toHaveText([/tent/]);
  expect((await new AxeBuilder({ page }).include("[data-panel=queue]").analyze()).violations).toEqual([]);

  await price.getByRole("button", { name: "Close this thread" }).click();
  await expect(page.getByText("3 of 4 open")).toBeVisible();
  await page.getByRole("button", { name: "No reply, no change: Which week?" }).click();
  await expect(skipped.getByRole("textbox")).toBeFocused();
  for (const _ of ["the question", "the van"]) await page.keyboard.press("ControlOrMeta+Alt+j");
  await page.keyboard.type("It is not");
  await page.reload();
  await van.getByRole("textbox").press("Enter");
  await expect(ui.queue).toContainText(["It is not"]);
  expect((await agent.call("canvas_pull")).text).toContain("The person's reply: It is not");

  await ui.button("1 closed").click();
  await ui.button("Reopen").click();
  await expect(page.getByText("4 of 4 open")).toBeVisible();
  await ui.button("Copy the open remarks as text").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/> Tuesday\n.*Which week/);
});

test("a queued thread shows its words once: in what changed, or in its preview", async ({ desk, page }) => {
  await openPage(desk, page, PLAN);
  await remark(page, "120", "Too much");
  await desk.call("canvas_pull");
  await patch(desk, "120", "ninety");
  await desk.call("remark_reply", { replies: [{ id: 1, text: "Lowered" }] });
  await desk.request("remark.reply", { id: 1, text: "Lower still", callId: "again" });
  const item = app(page).queue;
  await expect(item.locator("ins")).toHaveText("ninety");
  await item.getByTitle("Show exactly what the agent will get").click();
  await expect(item.getByRole("region", { name: "What the agent will get" })).toContainText("ninety");
  expect((await item.innerText()).match(/ninety/g)).toHaveLength(1);
  await item.getByRole("button", { expanded: true }).click();
  await expect(item.locator("ins")).toHaveText("ninety");
});

test("a draft of several lines survives its tab, and its replacement is applied in one step", async ({
  desk,
  page: closed,
  context,
}) => {
  await openPage(desk, closed, PLAN);
  await selectEndOf(closed, "small");
  await app(closed).button("Add a note").click();
  await closed.keyboard.type("One");
  await closed.keyboard.press("Shift+Enter");
  await closed.keyboard.type("Two");
  await app(closed).button("Suggest a replacement").click();
  await expect(closed.getByLabel("Replacement", { exact: true })).toHaveValue("small");
  await closed.getByLabel("Replacement", { exact: true }).fill("roomy");

  await closed.close();
  const page = await context.newPage();
  await desk.open(page, "plan.md");
  await patch(desk, "# Plan\n", "# Plan\n\nA small start.\n");
  const drafts = page.getByRole("list", { name: "Drafts" });
  await expect(drafts.getByLabel("Note for the agent")).toHaveValue("One\nTwo");
  await drafts.getByRole("button", { name: "Add to chat" }).click();
  await expect(drafts).toHaveCount(0);
  await app(page).button("Apply").click();
  await expect(editorOf(page)).toContainText("The van is roomy");
  expect(desk.read("plan.md")).toContain("A small start.");

  await caretAfter(page, "Risks");
  await page.keyboard.press("ControlOrMeta+Alt+m");
  await expect(drafts.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("Add more\n");
  await expect(app(page).queue.last()).toContainText("Section “Risks”");
});

test("threads are pinned on cards, source files and both sides of a diff, and one queue sends them all", async ({
  desk,
  page,
}) => {
  desk.write("board.canvas", boardOf({ a: "apricot", b: "banana" }));
  desk.write("a.ts", "const a = 1;\nconst b = 2;\n");
  await desk.open(page, "board.canvas");
  await app(page).card("b").click();
  await page.keyboard.press("ControlOrMeta+Alt+m");
  await page.keyboard.type("Is it ripe?\n");
  await expect(page.getByRole("button", { name: "To send: Is it ripe?" })).toBeVisible();

  await app(page).row("a.ts").click();
  await expect(editorOf(page)).toContainText("const b");
  desk.write("a.ts", "const a = 1;\nconst b = 3;\n");
  await expect(editorOf(page)).toContainText("b = 3");
  await remark(page, "3;", "Why three?");
  await expect(page.getByRole("button", { name: "To send: Why three?" })).toBeVisible();

  await desk.open(page, CHANGES);
  await page.locator("[data-change='−'] .changes-numbers").click();
  await page.keyboard.press("ControlOrMeta+Alt+m");
  await page.keyboard.type("Two was right\n");
  await expect(app(page).queue).toHaveCount(3);
  const { text } = await desk.call("canvas_pull");
  for (const note of ["Is it ripe?", "Why three?", "Two was right"]) expect(text).toContain(note);
  await expect(page.locator("[data-change='−'] [data-pin=waiting]")).toHaveAccessibleName(/Two was right/);
  await expect(page.locator("[data-change='+'] [data-pin=waiting]")).toHaveAccessibleName(/Why three/);

  await desk.request("history.clear", {});
  expect((await desk.call("remark_list")).text).toMatch(/Former line 2.*\n.*Two was right/);
});

test("R1: what the person does while the daemon is down reaches the pull that starts it", async ({ desk, page }) => {
  const ui = app(page);
  desk.write("plan.md", PLAN);
  await desk.request("queue.add", { pointers: [line("plan.md", 5), line("plan.md", 7)], callId: "both" });
  await desk.open(page, "plan.md");
  await expect(ui.queue).toHaveCount(2);
  await desk.stop();
  await expect(ui.banner("Connection")).toBeVisible();
  await ui.queue.first().getByRole("button", { name: "Remove from the queue" }).click();
  await ui.queue.last().getByRole("textbox").fill("How small?");
  await expect(threadsOf(page)).toHaveCount(0);

  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("How small?");
  expect(text).not.toContain("hall");
  await expect(threadsOf(page)).toContainText(["How small?"]);
});

test("the threads of the document last remarked on come first, from its top", async ({ desk, page }) => {
  for (const path of ["a.md", "b.md"]) desk.write(path, "One\n\nTwo\n");
  await desk.open(page, "a.md");
  for (const link of ["a.md:1", "b.md:3", "b.md:1"]) await desk.call("remark_add", { link, text: `About ${link}` });
  await expect(page.getByRole("list", { name: "Threads" })).toContainText(/About b.md:1.*About b.md:3.*About a.md:1/s);
});

test("a reply that is being typed keeps the keys when the first item is queued above it", async ({ desk, page }) => {
  await openPage(desk, page, PLAN);
  await desk.call("remark_add", { link: "plan.md#Risks", text: "Is there a tent?" });
  const reply = threadsOf(page).getByRole("textbox");
  await reply.click();
  await page.keyboard.type("There is");
  await desk.request("queue.add", { pointers: [line("plan.md", 5)], callId: "first" });
  await expect(app(page).queue).toHaveCount(1);
  await page.keyboard.type(" none");
  await expect(reply).toHaveValue("There is none");
});

test("a thread does not say that nothing has changed of an element that was restyled", async ({ desk, page }) => {
  const mockUp = (colour) => `<style>button { color: ${colour} }</style>\n<button>Pay</button>\n`;
  desk.write("pay.html", mockUp("red"));
  await desk.open(page, "pay.html");
  const pointers = [{ kind: "passage", path: "pay.html", from: { line: 2 }, to: { line: 2 } }];
  await desk.request("queue.add", { pointers, note: "Make it green", callId: "green" });
  const agent = await desk.mcp();
  await agent.call("canvas_pull");
  desk.write("pay.html", mockUp("green"));
  await agent.call("remark_reply", { replies: [{ id: 1, text: "It is green", done: true }] });
  await expect(threadsOf(page)).toContainText("Its markup has not changed. Styles and scripts are not compared.");
});

test("a thread says in full that its passage is gone, however long the path", async ({ desk, page }, info) => {
  const path = "notes/the-summer-fair/second-draft/what-the-hall-and-the-van-will-cost.md";
  await openPage(desk, page, PLAN, path);
  await desk.request("queue.add", { pointers: [line(path, 7)], note: "Drop it", callId: "drop" });
  await (await desk.mcp()).call("canvas_pull");
  await patch(desk, "The van is small\n\n", "", path);
  const loss = threadsOf(page).getByText("The passage has been deleted or replaced.");
  await loss.waitFor();
  await page.screenshot({ path: info.outputPath("gone.png") });
  expect(await loss.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});
