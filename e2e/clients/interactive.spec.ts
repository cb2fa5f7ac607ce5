// The clients as a person runs them, on a terminal, beside the app in a browser.

import { globSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Desk, expect } from "../harness/index.ts";
import { app } from "../shell/app.ts";
import { OWN_TOOLS } from "./agents.ts";
import { installPlugin, onlythis, test } from "./fixture.ts";
import { isTurn, type Script } from "./scripted-model.ts";
import type { Terminal } from "./terminal.ts";

const PLAN = "# Plan\n\n## Budget\n\nThe hall costs 120 a day.\n\nRain on Tuesday.\n";
const NOTES = "packages/app/notes.md";

const barOf = (page: Page) => page.getByRole("region", { name: "Review of its plan" });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const deliveryOf = (page: Page) => page.getByRole("status", { name: "Delivery" });
/** A client may run a side errand, such as naming the session, after the turn's own last request. */
const lastOf = (requests: string[]) => requests.findLast((request) => isTurn(request)) ?? "";
const timesIn = (requests: string[], words: string) => lastOf(requests).split(words).length - 1;

function remark(desk: Desk, path: string, line: number, note: string) {
  const pointers = [{ kind: "passage" as const, path, from: { line }, to: { line } }];
  return desk.request("queue.add", { pointers, note, callId: note });
}

/** The path of the plan's copy, once its client waits for the answer. */
async function awaitedPlan(desk: Desk): Promise<string> {
  await expect.poll(() => desk.request("review.list", {})).toMatchObject([{ isAwaited: true }]);
  return (await desk.request("review.list", {}))[0]?.path ?? "";
}

async function append(page: Page, line: string, words: string) {
  await page.locator(".cm-line", { hasText: line }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(words);
}

const own = (tool: string, args = {}) => ({ tool, args, builtIn: true });
const findPlanTool = own("ToolSearch", { query: "select:ExitPlanMode" });
const present = own("ExitPlanMode");
const write = (content: string) => (request: string) =>
  own("Write", { file_path: /\/[^\s"`]+\/plans\/[\w-]+\.md/.exec(request)?.[0], content });

/** Answers Claude Code's own question about a plan, which ignores keys for a moment after it shows. */
async function answer(terminal: Terminal, page: Page, keys: string) {
  await terminal.shows("Would you like to proceed?");
  await expect(async () => {
    if (terminal.text().includes("Would you like to proceed?")) terminal.press(keys);
    await expect(barOf(page)).toBeHidden({ timeout: 1000 });
  }).toPass();
}

for (const way of ["install", "plugin"] as const) {
  test(`R1, R2: Claude Code by ${way} is woken, and its plan is answered on the desk or in the terminal`, async ({
    desk,
    page,
    shell,
  }, info) => {
    if (way === "install") await onlythis(shell, "install", "claude");
    else await installPlugin(shell, "claude", desk.home);
    await desk.open(page, NOTES);
    const terminal = shell.interactive("claude");
    await app(page)
      .agents.filter({ hasText: /claude-code/ })
      .waitFor();
    await expect.poll(() => globSync(".onlythis/bells/*/*", { cwd: desk.home })).toHaveLength(1);
    shell.play([{ says: "Ready." }]);
    await terminal.enter("Hello there");
    await terminal.shows("Ready.");

    const woken = shell.play([{ says: "Awake." }]);
    await remark(desk, NOTES, 1, "Make it second");
    await press(page, "Send");
    await expect(deliveryOf(page)).toContainText("Not delivered yet: waking claude-code");
    // Between the bell and the turn. The turn's own hook starts the daemon again.
    await desk.kill();
    await terminal.shows("Awake.");
    expect(timesIn(woken, "Make it second")).toBe(1);
    await expect(deliveryOf(page)).toHaveText("Delivered to claude-code.");

    const planning = shell.play([
      findPlanTool,
      write(PLAN),
      present,
      write(`${PLAN}\nBring tents.\n`),
      present,
      { says: "Building." },
    ]);
    await terminal.enter("/plan Plan the fair");
    const path = await awaitedPlan(desk);
    await append(page, "Rain on Tuesday.", " Hail too.");
    await remark(desk, path, 5, "Too much");
    await expect.poll(() => desk.read(path)).toContain("Hail too.");
    // While the hook waits. It asks again, and the edit stays.
    await desk.kill();
    await awaitedPlan(desk);
    await page.screenshot({ path: info.outputPath("plan.png") });
    await press(page, "Request changes");

    await expect(barOf(page)).toContainText("round 2");
    await expect(page.locator(".changes-list")).toContainText("Bring tents.");
    for (const words of ["Too much", "+ Rain on Tuesday. Hail too."]) expect(timesIn(planning, words)).toBe(1);
    await press(page, "Show the document");
    await append(page, "Bring tents.", " And pegs.");
    await barOf(page).getByRole("textbox").fill("Mind the rain");
    await press(page, "Approve");
    await terminal.shows("Building.");
    await terminal.shows("manual mode on");
    expect(lastOf(planning)).toMatch(/approved your plan.*And pegs\..*Mind the rain/);
    await expect(barOf(page)).toBeHidden();
    expect(await shell.run("git", "status", "--porcelain", "--untracked-files=all", desk.project)).not.toMatch(/plans/);

    expect(terminal.text()).not.toContain("hook failed");
    // The rest is the same by either way.
    if (way === "plugin") return;

    // Esc, and then the plain yes. The edit goes with the next prompt, and then with the answer.
    let answered: string[] = [];
    for (const [index, keys] of ["\x1b", "2"].entries()) {
      answered = shell.play([present, { says: "Under way." }]);
      await terminal.enter(index === 0 ? "/plan Once more" : "And again");
      const copy = await awaitedPlan(desk);
      const show = page.getByRole("button", { name: "Show the document" });
      await expect(barOf(page)).toBeVisible();
      if (await show.isVisible()) await show.click();
      await append(page, "The hall costs", ` Edit ${index}.`);
      await expect.poll(() => desk.read(copy)).toContain(`Edit ${index}.`);
      await answer(terminal, page, keys);
    }
    expect(await desk.request("review.list", {})).toEqual([]);
    await terminal.shows("Under way.");
    for (const words of ["Edit 0.", "Edit 1."]) expect(timesIn(answered, words)).toBe(1);

    const recipient = app(page).agents.filter({ hasText: /Hello there/ });
    await terminal.enter("/clear");
    await expect(recipient).toBeHidden();
    const read = own("Read", { file_path: join(desk.project, NOTES) });
    const cleared = shell.play([read, { says: "Afresh." }]);
    await remark(desk, NOTES, 1, "Make it third");
    await expect.poll(() => globSync(".onlythis/bells/*/*", { cwd: desk.home })).toHaveLength(1);
    await press(page, "Send");
    await terminal.shows("Afresh.");
    expect(timesIn(cleared, "Make it third")).toBe(1);
    expect(terminal.text()).not.toMatch(/hook (failed|error)/);

    // P10: the server runs on, and nothing but the settings says that its hooks will not.
    await desk.request("fence.set", { pointers: [{ kind: "whole", path: NOTES }] });
    await expect(page.getByText("All hooks live")).toBeVisible();
    await shell.run("claude", "plugin", "disable", "onlythis-hooks@skills-dir");
    await expect(page.getByRole("status", { name: "Fence" })).toContainText("may bind only the onlythis tools");
    await page.screenshot({ path: info.outputPath("unheld.png") });
  });

  test(`P10: Claude Code by ${way} follows the switch under /mcp at once, off and on again`, async ({
    desk,
    shell,
  }) => {
    if (way === "install") await onlythis(shell, "install", "claude");
    else await installPlugin(shell, "claude", desk.home);
    const server = way === "install" ? "onlythis" : "plugin:onlythis:onlythis";
    const theirs = { type: "command", command: process.execPath, args: ["-p", "'Their own hook.'"] };
    desk.write(
      "packages/app/.claude/settings.json",
      JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [theirs] }] } }),
    );
    await desk.request("fence.set", { pointers: [{ kind: "whole", path: "board.canvas" }] });
    const terminal = shell.interactive("claude");
    const reloaded = (times: number) => expect.poll(() => terminal.text().split("Reloaded:").length - 1).toBe(times);
    async function read(says: string) {
      const requests = shell.play([OWN_TOOLS.claude.read(join(desk.project, NOTES)), { says }]);
      await terminal.enter(`Read, then say ${says.toLowerCase()}`);
      await terminal.shows(says);
      return ["First draft.", "OUTSIDE_FENCE:", "Their own hook."].map((words) => timesIn(requests, words));
    }

    await terminal.shows("mode on");
    await terminal.enter(`/mcp disable ${server}`);
    await reloaded(1);
    expect(await read("Unfenced.")).toEqual([1, 0, 1]);
    const later = await shell.run(
      "claude",
      "-p",
      "Hello.",
      "--output-format=stream-json",
      "--verbose",
      "--include-hook-events",
    );
    expect(later).not.toMatch(/"outcome":"error"|onlythis__link_read/);
    expect(terminal.text()).not.toMatch(/hook failed|not connected/);

    // The plugin's server has gone with its hooks, so the plugin comes back first.
    if (way === "plugin") {
      await shell.run("claude", "plugin", "enable", "onlythis@onlythis", "--scope", "local");
      await terminal.enter("/reload-plugins --force ");
      await reloaded(2);
    }
    await terminal.enter(`/mcp enable ${server}`);
    await reloaded(way === "plugin" ? 3 : 2);
    await expect.poll(async () => (await desk.request("queue.get", {})).conversations).toHaveLength(1);
    expect(await read("Fenced.")).toEqual([1, 1, 2]);

    const woken = shell.play([{ says: "Awake." }]);
    await remark(desk, NOTES, 1, "Make it second");
    await desk.request("queue.send", {});
    await desk.request("queue.wake", {});
    await terminal.shows("Awake.");
    expect(timesIn(woken, "Make it second")).toBe(1);
    expect(terminal.text()).not.toMatch(/hook failed|not connected/);
  });
}

test("R1: a plan's edits and remarks follow Claude Code's “Yes, clear context”", async ({ desk, page, shell }) => {
  await onlythis(shell, "install", "claude");
  await desk.open(page, NOTES);
  const terminal = shell.interactive("claude", "--settings", '{"showClearContextOnPlanAccept":true}');
  await app(page)
    .agents.filter({ hasText: /claude-code/ })
    .waitFor();
  const requests = shell.play([findPlanTool, write(PLAN), present, { says: "Building." }]);
  await terminal.shows("mode on");
  await terminal.enter("/plan Plan the fair");
  const path = await awaitedPlan(desk);
  await append(page, "Rain on Tuesday.", " Hail too.");
  await remark(desk, path, 5, "Too much");
  await expect.poll(() => desk.read(path)).toContain("Hail too.");
  await terminal.shows("1. Yes, clear context");
  await answer(terminal, page, "1");
  await terminal.shows("Building.");
  expect(["Plan the fair", "Hail too.", "Too much"].map((words) => timesIn(requests, words))).toEqual([0, 1, 1]);
});

test("R2: after a stop, a plan's bar sends the person to the terminal", async ({ desk, page, shell }) => {
  await onlythis(shell, "install", "claude");
  await desk.open(page, NOTES);
  const terminal = shell.interactive("claude");
  await app(page)
    .agents.filter({ hasText: /claude-code/ })
    .waitFor();
  const requests = shell.play([findPlanTool, write(PLAN), present, { says: "Building." }]);
  await terminal.shows("mode on");
  await terminal.enter("/plan Plan the fair");
  await remark(desk, await awaitedPlan(desk), 5, "Too much");
  await expect(barOf(page)).toContainText("Approving ends plan mode");
  await desk.stop();
  await desk.start();
  await expect(barOf(page)).toContainText("It no longer waits here");
  await answer(terminal, page, "2");
  await terminal.shows("Building.");
  expect(timesIn(requests, "Too much")).toBe(1);
});

test("R2: Codex's plan comes to the desk, its yes stays in the terminal, and it is woken only if allowed", async ({
  desk,
  page,
  shell,
}, info) => {
  await onlythis(shell, "install", "codex");
  await desk.open(page, NOTES);
  const terminal = shell.interactive("codex", "--dangerously-bypass-hook-trust");
  const propose = (plan: string): Script[number] => ({ says: `<proposed_plan>\n${plan}</proposed_plan>` });
  const planning = shell.play([propose(PLAN), propose(`${PLAN}\nBring tents.\n`), { says: "Building." }]);
  await app(page).agents.filter({ hasText: /codex/ }).waitFor();
  await terminal.enter("/plan Plan the fair");

  await remark(desk, await awaitedPlan(desk), 5, "Too much");
  await terminal.shows("a plan waits for your answer in the browser");
  await desk.kill();
  await awaitedPlan(desk);
  await press(page, "Request changes");
  await expect(barOf(page)).toContainText("round 2");
  expect(timesIn(planning, "Too much")).toBe(1);
  await barOf(page).getByRole("textbox").fill("Mind the rain");
  await page.screenshot({ path: info.outputPath("plan.png") });
  await press(page, "Go on in the terminal");
  await terminal.shows("Implement this plan?");
  await desk.kill();
  expect(terminal.text()).not.toContain("Building.");
  terminal.press("\r");
  await terminal.shows("Building.");
  expect(timesIn(planning, "Mind the rain")).toBe(1);

  const woken = shell.play([{ says: "Awake." }]);
  await remark(desk, NOTES, 1, "Make it second");
  await press(page, "Send");
  await expect(deliveryOf(page)).toContainText(/^Not delivered: .*let Send wake Codex/);
  await page.screenshot({ path: info.outputPath("off.png") });
  await press(page, "Settings");
  await page.getByRole("combobox", { name: "Waking Codex" }).selectOption("On");
  await page.screenshot({ path: info.outputPath("settings.png") });
  await page.keyboard.press("Escape");
  expect(woken).toEqual([]);
  await press(page, "Send");
  await terminal.shows("Awake.");
  expect(timesIn(woken, "Make it second")).toBe(1);
  await expect(deliveryOf(page)).toContainText("Delivered to codex");

  // "Clear context and implement" begins another conversation.
  const afresh = shell.play([propose("# Band\n\nHire a trio.\n"), { says: "Hiring." }]);
  await terminal.enter("/plan Plan the music");
  await append(page, "Hire a trio.", " With drums.");
  const [band] = await desk.request("review.list", {});
  await expect.poll(() => desk.read(band?.path ?? "")).toContain("With drums.");
  await terminal.shows("clear context");
  terminal.press("2");
  await terminal.shows("Hiring.");
  expect(["Plan the music", "With drums."].map((words) => timesIn(afresh, words))).toEqual([0, 1]);
});
