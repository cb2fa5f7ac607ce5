import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { shell, startWith } from "../changes/view.ts";
import { expect, type McpClient, test } from "../harness/index.ts";
import { app, boardOf } from "../shell/app.ts";

const FILLER = "filler\n\n".repeat(4);
const PLAN = `# Plan\n\nShip on Monday.\n\n${FILLER}The budget is small.\n\n${FILLER}The end\n`;

const button = (within: Locator, name: string) => within.getByRole("button", { name, exact: true });

async function patch(agent: McpClient, ...edits: [string, string][]) {
  const result = await agent.call("file_patch", {
    path: "plan.md",
    edits: edits.map(([old, text]) => ({ old, new: text })),
  });
  expect(result.isError, result.text).toBe(false);
}

test.beforeEach(({ desk }) => void desk.write("plan.md", PLAN));

test("W8: undoing an agent's patch after a restart keeps the person's typing and an outside edit", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  await desk.open(page, "plan.md");
  await patch(await desk.mcp({ name: "writer" }), ["small", "generous"]);
  await page.getByText("The end").click();
  await page.keyboard.press("End");
  await page.keyboard.type(", typed below");
  await expect.poll(() => desk.read("plan.md")).toContain("typed below");
  // As `sed -i` does it: a new file, renamed over the old.
  renameSync(desk.write("sedAb12Cd", desk.read("plan.md").replace("Monday", "Friday")), join(desk.project, "plan.md"));
  await expect(ui.editor("plan.md")).toContainText("Friday");
  await desk.stop();
  await desk.start();

  const history = await ui.showHistory();
  await expect(history.getByRole("heading")).toHaveText(["Other programs", "You", "writer"]);
  await button(history.getByRole("region", { name: "writer" }), "Undo").click();
  await expect(ui.editor("plan.md")).toContainText("The budget is small.");
  expect(desk.read("plan.md")).toBe(PLAN.replace("Monday", "Friday").replace("The end", "The end, typed below"));
});

test("W9: a shell's changes to source are undone from History, which names the file that it had to leave", async ({
  desk,
  page,
}) => {
  const files = { "src/a.ts": "const a = 1;\n", "src/b.ts": "const b = 2;\n", "data.bin": "\0one" };
  for (const [path, text] of Object.entries(files)) desk.write(path, text);
  await desk.open(page, "plan.md");
  for (const path of Object.keys(files)) await desk.call("file_read", { path });
  await desk.stop();
  desk.write("src/a.ts", "const a = 100;\n");
  desk.write("data.bin", "\0two");
  rmSync(join(desk.project, "src/b.ts"));
  await desk.start();
  await expect.poll(async () => (await desk.cli("history")).stdout).toContain("src/b.ts: deleted");
  expect((await desk.cli("history")).stdout).toContain("data.bin: changed; cannot be undone: not a text file");

  const others = (await app(page).showHistory()).getByRole("region", { name: "Other programs" });
  await others.getByRole("button", { name: "3 documents" }).click();
  await expect(others).toContainText("This cannot be undone: not a text file.");
  await button(others, "Undo").click();
  await expect(page.getByText("but data.bin (not a text file) cannot be undone")).toBeVisible();
  expect(Object.keys(files).map((path) => desk.read(path))).toEqual([files["src/a.ts"], files["src/b.ts"], "\0two"]);
});

test("a read opens to exactly what the agent saw, and filters narrow the timeline", async ({ desk, page }) => {
  desk.write("other.md", "other\n");
  const agent = await desk.mcp({ name: "reader" });
  const { text } = await agent.call("file_read", { path: "plan.md" });
  await patch(agent, ["Monday", "Tuesday"]);
  await agent.call("file_read", { path: "../outside.md" });
  await desk.call("file_read", { path: "other.md" });
  await desk.open(page, "plan.md");
  const history = await app(page).showHistory();
  const rows = history.getByRole("listitem");
  const filter = (name: string, label: string) => history.getByRole("combobox", { name }).selectOption({ label });
  await expect(rows).toHaveCount(2);
  await history.getByRole("button", { name: "1 read plan.md" }).click();
  await expect(rows).toHaveCount(3);

  await filter("Kind", "Refusals");
  await expect(rows).toHaveText([/OUTSIDE_ROOTS/]);
  await filter("Kind", "Reads");
  await expect(rows).toHaveText([/other\.md/, /plan\.md/]);
  await filter("Author", "Command line");
  await expect(rows).toHaveText([/other\.md/]);
  await filter("Author", "Anyone");
  await filter("Document", "plan.md");
  await expect(rows).toHaveText([/plan\.md/]);

  await rows.getByRole("button").click();
  expect(await history.getByRole("region", { name: "What the agent saw" }).textContent()).toBe(text);
});

test("W8: a change opens to a word-level diff, and one hunk can be undone and redone", async ({ desk, page }) => {
  await patch(await desk.mcp({ name: "writer" }), ["Ship on Monday.", "Ship on Tuesday."], ["small", "generous"]);
  const patched = desk.read("plan.md");
  await desk.open(page, "plan.md");
  const history = await app(page).showHistory();
  await history.getByRole("button", { name: /plan\.md/ }).click();
  await expect(history.getByRole("deletion")).toHaveText(["Monday", "small"]);
  await expect(history.getByRole("insertion")).toHaveText(["Tuesday", "generous"]);

  await button(history, "Undo this part").last().click();
  await expect.poll(() => desk.read("plan.md")).toBe(PLAN.replace("Monday", "Tuesday"));
  await button(history.getByRole("region", { name: "You" }), "Redo").click();
  await expect.poll(() => desk.read("plan.md")).toBe(patched);
});

test("W8: a board change lights up its cards, and a conversation is undone across documents", async ({
  desk,
  page,
}) => {
  const board = boardOf({ a: "apricot", b: "banana" });
  desk.write("board.canvas", board);
  const agent = await desk.mcp({ name: "writer" });
  await patch(agent, ["Monday", "Tuesday"]);
  await agent.call("canvas_edit", { ops: [{ op: "update", id: "b", text: "plantain" }] });
  await desk.call("file_patch", { path: "plan.md", edits: [{ old: "small", new: "fixed" }] });
  await desk.open(page, "board.canvas");
  const writer = (await app(page).showHistory()).getByRole("region", { name: "writer" });

  await writer.getByRole("button", { name: /board\.canvas/ }).click();
  await app(page).tree.hover();
  await expect(page.locator("[data-mark=lit]")).toHaveAttribute("data-card-id", "b");

  await button(writer, "Undo all").click();
  await expect(page.getByText("Undone in 2 documents")).toBeVisible();
  expect([desk.read("board.canvas"), desk.read("plan.md")]).toEqual([board, PLAN.replace("small", "fixed")]);
  await expect(writer.getByRole("listitem")).toHaveText([/undone/, /undone/]);
});

test("W8: an overlap is shown and changes nothing, until the person restores the older text", async ({
  desk,
  page,
}) => {
  await patch(await desk.mcp({ name: "early" }), ["Monday", "Tuesday"]);
  await patch(await desk.mcp({ name: "late" }), ["Tuesday", "Friday"]);
  const ui = app(page);
  await desk.open(page, "plan.md");
  const undoEarly = button((await ui.showHistory()).getByRole("region", { name: "early" }), "Undo");
  const dialog = ui.dialog("Later work overlaps this change");

  await undoEarly.click();
  await expect(dialog.getByRole("region", { name: "There now" })).toContainText("Friday");
  await expect(dialog.getByRole("region", { name: "The older text" })).toContainText("Monday");
  await button(dialog, "Keep what is there").click();
  expect(desk.read("plan.md")).toContain("Friday");

  await undoEarly.click();
  await button(dialog, "Restore the older text").click();
  await expect.poll(() => desk.read("plan.md")).toBe(PLAN);
});

test("P8: an outside write beyond the fence is flagged on screen, until undone or dismissed", async ({
  desk,
  page,
}) => {
  desk.write("fenced.md", "inside\n");
  const ui = app(page);
  const flag = ui.banner("Changed outside the fence");
  await desk.open(page, "plan.md");
  await expect(ui.editor("plan.md")).toContainText("Monday");
  await ui.choose(ui.row("fenced"), "Only this");
  await expect(ui.banner("Fence")).toContainText("fenced");

  desk.write("plan.md", PLAN.replace("Monday", "Sunday"));
  await expect(flag).toContainText("plan.md");
  await page.reload();
  await button(flag, "Undo").click();
  await expect(flag).toBeHidden();
  expect(desk.read("plan.md")).toBe(PLAN);

  desk.write("plan.md", PLAN.replace("small", "tiny"));
  await button(flag, "Review").click();
  await expect(page.getByRole("region", { name: "Other programs" })).toContainText("outside the fence");
  await button(flag, "Dismiss").click();
  await expect(flag).toBeHidden();
});

test("a refusal shows what was asked for, as text, in the app and in the shell", async ({ desk, page }) => {
  await desk.open(page, "plan.md");
  const agent = await desk.mcp({ name: "writer" });
  await agent.call("file_patch", { path: "plan.md", edits: [{ old: "<b>Tuesday</b>", new: "Friday" }] });
  const history = await app(page).showHistory();
  await history.getByRole("region", { name: "writer" }).getByRole("button", { expanded: false }).click();
  await expect(history.getByRole("region", { name: "What was asked for" })).toHaveText(
    'path: plan.mdedits: [{"old":"<b>Tuesday</b>","new":"Friday"}]',
  );
  expect((await desk.cli("history", "--path", "plan.md")).stdout).toMatch(/NO_MATCH; asked path="plan.md" .*Tuesday/);
});

test("W8: a double click undoes once, an undone part shows as undone, and Redo brings back one row", async ({
  desk,
  page,
}) => {
  const agent = await desk.mcp({ name: "writer" });
  await patch(agent, ["Monday", "Tuesday"], ["small", "generous"]);
  await patch(agent, ["The end", "The close"]);
  await desk.open(page, "plan.md");
  const history = await app(page).showHistory();
  const writer = history.getByRole("region", { name: "writer" });
  const [later, earlier] = [writer.getByRole("listitem").first(), writer.getByRole("listitem").last()];
  const undos = async () => (await desk.request("history.list", { author: "person" })).length;

  await button(later, "Undo").dblclick({ delay: 150 });
  await expect(later).toContainText("undone");
  await earlier.getByRole("button", { expanded: false }).click();
  await button(earlier, "Undo this part").first().click();
  await expect(earlier).toContainText("Line 3 · undone");
  expect([desk.read("plan.md"), await undos()]).toEqual([PLAN.replace("small", "generous"), 2]);
  await button(earlier, "Redo this part").click();
  await button(later, "Redo").click();
  await expect.poll(() => desk.read("plan.md")).toMatch(/Tuesday.*generous.*The close/s);

  await button(writer, "Undo all").click();
  await expect.poll(() => desk.read("plan.md")).toBe(PLAN);
  await button(later, "Redo").click();
  await expect(later).not.toContainText("undone");
  await expect(earlier).toContainText("undone");
  expect(desk.read("plan.md")).toBe(PLAN.replace("The end", "The close"));
});

test("undoing a stash with its return leaves the editor no marks of either", async ({ desk, page }) => {
  const [before, after] = ["# Plan\n\nOne.\n", "# Plan\n\nTwo.\n"];
  desk.write("fenced.md", "Here.\n");
  desk.write("plan.md", before);
  await desk.open(page, "plan.md");
  const marks = page.getByRole("button", { name: "Keep this change" });
  const save = async (text: string) => {
    desk.write("plan.md", text);
    await expect(page.locator(".cm-content")).toContainText(text.slice(-5, -1));
  };
  await expect(page.locator(".cm-content")).toContainText("One.");
  await desk.call("file_patch", { path: "plan.md", edits: [{ old: "One", new: "Two" }] });
  await desk.cli("fence", "onlythis://project/fenced.md");
  await save(before);
  await save(after);
  desk.write("other.md", "Stray.\n");
  await expect(page.getByText("Changed outside the fence: other.md, by")).toBeVisible();
  await expect(marks).toHaveCount(1);
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.getByText("Changed outside the fence")).toBeHidden();
  const { hunks } = await desk.request("history.unseen", { path: "plan.md" });
  expect(hunks.map(({ client }) => client)).not.toContain("Another program");
  await expect(page.getByRole("button", { name: /^Undo: Another program/ })).toHaveCount(0);
  expect(desk.read("plan.md")).toBe(after);
});

test("P8: the banner leaves out the files that git put back as they were", async ({ desk, page }) => {
  const names = Array.from({ length: 25 }, (_, number) => `part-${number}.md`);
  await startWith(desk, Object.fromEntries(["fenced.md", ...names].map((name) => [name, "One.\n"])));
  shell(desk, "git init -q; git add -A; git commit -qm First");
  await startWith(desk, Object.fromEntries(["new.md", ...names].map((name) => [name, "Two.\n"])));
  await desk.open(page, "fenced.md");
  await desk.cli("fence", "onlythis://project/fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  shell(desk, "git stash -uq");
  await expect(flag).toContainText(/other documents|and more/);
  shell(desk, "git stash pop -q");
  await expect(flag).toBeHidden();

  desk.write("stray.md", "Stray.\n");
  await expect(flag).toContainText("Changed outside the fence: stray.md, by a shell");
  await button(flag, "Undo").click();
  await expect(flag).toBeHidden();
  expect(["new.md", ...names].map((name) => desk.read(name))).toEqual(Array(26).fill("Two.\n"));
});

test("P8: the banner names only what is outside, and goes however that is put back", async ({ desk, page }) => {
  await startWith(desk, { "a-fenced.md": "In.\n", "stray.md": "Mine.\n" });
  await desk.open(page, "a-fenced.md");
  await desk.cli("fence", "onlythis://project/a-fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  shell(desk, "echo Still in. > a-fenced.md; echo Stray. > stray.md");
  await expect(flag).toContainText("Changed outside the fence: stray.md, by a shell");
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await button(page.getByRole("group", { name: "stray.md" }), "Undo").click();
  await expect(flag).toBeHidden();
  expect(desk.read("a-fenced.md")).toBe("Still in.\n");

  shell(desk, "echo Yet in. > a-fenced.md; echo Stray. > stray.md");
  await button(flag, "Undo").click();
  await button(page.getByRole("dialog"), "Undo only the outside").dblclick();
  await expect(flag).toBeHidden();
  expect([desk.read("a-fenced.md"), desk.read("stray.md")]).toEqual(["Yet in.\n", "Mine.\n"]);

  desk.write("stray.md", "Mine.\n!");
  await expect(flag).toBeVisible();
  await app(page).row("stray").click();
  await app(page).editor("stray.md").press("ControlOrMeta+End");
  await page.keyboard.press("Backspace");
  await expect(flag).toBeHidden();

  desk.write("stray.md", "Stray again.\n");
  await expect(flag).toBeVisible();
  await desk.cli("fence", "--lift");
  desk.write("stray.md", "Mine.\n");
  await expect(flag).toBeHidden();
});

test("P8: lifting the fence in the app ends the banner in every tab, and a shell's lift does not", async ({
  desk,
  page,
}) => {
  await startWith(desk, { "fenced.md": "In.\n", "stray.md": "Mine.\n" });
  await desk.open(page, "fenced.md");
  const fence = () => desk.cli("fence", "onlythis://project/fenced.md");
  const ui = app(page);
  const flag = ui.banner("Changed outside the fence");
  await fence();
  desk.write("stray.md", "Stray.\n");
  await expect(flag).toBeVisible();
  await desk.cli("fence", "--lift");
  await expect(ui.banner("Fence")).toBeHidden();
  await expect(flag).toBeVisible();

  await fence();
  const other = await page.context().newPage();
  await desk.open(other, "fenced.md");
  await expect(app(other).banner("Changed outside the fence")).toBeVisible();
  await button(ui.banner("Fence"), "Lift the fence").click();
  for (const tab of [page, other]) await expect(app(tab).banner("Changed outside the fence")).toBeHidden();
  expect(await desk.request("history.list", { outsideFence: true })).toMatchObject([
    { changes: [{ path: "stray.md" }] },
  ]);

  await fence();
  desk.write("new.md", "Stray.\n");
  await expect(flag).toContainText("Changed outside the fence: new.md, by");
});

test("P9: the banner's Undo asks before it takes away text that may have been moved out", async ({
  desk,
  page,
}, info) => {
  await startWith(desk, { "fenced.md": "In.\n\nShip on Monday.\n", "stray.md": "Mine.\n" });
  await desk.open(page, "fenced.md");
  await desk.cli("fence", "onlythis://project/fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  const question = page.getByRole("dialog", { name: "Was text moved out of the fence?" });
  const texts = () => [desk.read("fenced.md"), desk.read("stray.md")];
  shell(desk, "echo In. > fenced.md; echo We leave as the week starts. >> stray.md");
  // The second half of a double click comes once the dialog is up. It is dated, since a busy machine takes longer.
  const { x = 0, y = 0 } = (await button(flag, "Undo").boundingBox()) ?? {};
  const [browser, start] = [await page.context().newCDPSession(page), Date.now() / 1000];
  for (const clickCount of [1, 2]) {
    const click = { x: x + 9, y: y + 9, button: "left", clickCount, timestamp: start + clickCount / 5 } as const;
    for (const type of ["mousePressed", "mouseReleased"] as const)
      await browser.send("Input.dispatchMouseEvent", { type, ...click });
    await expect(question).toBeVisible();
  }
  await expect(question).toContainText(/fenced\.md.*Ship on Monday\..*stray\.md.*We leave as the week starts\./s);
  await page.screenshot({ path: info.outputPath("question.png") });
  await button(question, "Cancel").click();
  expect(texts()).toEqual(["In.\n", "Mine.\nWe leave as the week starts.\n"]);
  await button(flag, "Undo").click();
  await button(question, "Undo both").click();
  await expect(flag).toBeHidden();
  expect(texts()).toEqual(["In.\n\nShip on Monday.\n", "Mine.\n"]);
});

test("W10: the banner's Undo of an agent's stray leaves what another program changed outside", async ({
  desk,
  page,
}) => {
  await startWith(desk, { "fenced.md": "In.\n", "mine.md": "One.\n", "stray.md": "One.\n" });
  await desk.open(page, "fenced.md");
  await desk.cli("fence", "onlythis://project/fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  desk.write("mine.md", "One.\nMine.\n");
  await expect(flag).toContainText("mine.md");
  const agent = await desk.mcp({ name: "claude-code" });
  const command = { session: "one", tool: "Bash", input: { command: "format" }, call: "1" };
  await agent.call("before_tool", command);
  desk.write("stray.md", "One.\nTwo.\n");
  await agent.call("after_tool", command);
  await expect(flag).toContainText(/stray\.md, while a tool ran for .*1 more document outside/);
  await button(flag, "Undo").dblclick();
  await expect(flag).toContainText("mine.md, by a shell");
  expect([desk.read("mine.md"), desk.read("stray.md")]).toEqual(["One.\nMine.\n", "One.\n"]);
});

test("P8: the banner's Review opens on the stray change, and undoing that file ends it", async ({
  desk,
  page,
}, info) => {
  await startWith(desk, { "a-fenced.md": "In.\n", "stray.md": "Mine.\n\nThe end\n" });
  await desk.open(page, "stray.md");
  await desk.cli("fence", "onlythis://project/a-fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  shell(desk, "echo Still in. > a-fenced.md; printf 'Stray.\\n\\nThe end\\n' > stray.md");
  await expect(app(page).editor("stray.md")).toContainText("Stray.");
  await desk.call("file_patch", { path: "a-fenced.md", edits: [{ old: "Still", new: "Yet" }] });
  await app(page).editor("stray.md").press("ControlOrMeta+End");
  await page.keyboard.type("Typed.");
  await expect.poll(() => desk.read("stray.md")).toContain("Typed.");

  await button(flag, "Review").click();
  const history = page.getByRole("tabpanel", { name: "History" });
  await expect(history.getByRole("button", { expanded: true })).toContainText("outside the fence");
  await expect(history.locator("[data-receipt]")).toHaveCount(1);
  await expect(history).toContainText(/stray\.md.*outside the fence.*Stray\..*a-fenced\.md/s);
  await page.screenshot({ path: info.outputPath("stray.png") });
  await button(history, "Undo here").first().click();
  await expect(flag).toBeHidden();
  expect([desk.read("stray.md"), desk.read("a-fenced.md")]).toEqual(["Mine.\n\nThe end\nTyped.", "Yet in.\n"]);
  await history.getByRole("combobox", { name: "Kind" }).selectOption("All kinds");
  await expect(history).toContainText("file_patch");
});

test("P8: the banner goes when a last line that git took comes back after a restart", async ({ desk, page }) => {
  await startWith(desk, { "fenced.md": "In.\n", "list.md": "One.\nTwo.\n" });
  await desk.open(page, "fenced.md");
  await desk.cli("fence", "onlythis://project/fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  desk.write("list.md", "One.\n");
  await expect(flag).toContainText("list.md");
  await desk.stop();
  desk.write("list.md", "One.\nTwo.\n");
  await desk.start();
  await expect(flag).toBeHidden();
});

test("P8: a stray change stays in the banner, however many files are put back after it", async ({ desk, page }) => {
  await startWith(desk, { "fenced.md": "In.\n", "stray.md": "Mine.\n", "other.md": "One.\n" });
  await desk.cli("fence", "onlythis://project/fenced.md");
  await startWith(desk, { "stray.md": "Stray.\n" });
  for (let save = 0; save < 120; save++) await startWith(desk, { "other.md": save % 2 ? "One.\n" : "Two.\n" });
  await desk.open(page, "fenced.md");
  const flag = app(page).banner("Changed outside the fence");
  await expect(flag).toContainText("Changed outside the fence: stray.md, by a shell");
  await button(flag, "Undo").click();
  await expect(flag).toBeHidden();
  expect(["stray.md", "other.md"].map((name) => desk.read(name))).toEqual(["Mine.\n", "One.\n"]);
});

test("P9: the banner goes once a half-written save turns out to have stayed inside", async ({ desk, page }) => {
  const [start, rest] = ["# Plan\n\nShip on Monday.\n\n", "# Notes\n\nBook the hall.\n\nTell the crew.\n"];
  await startWith(desk, { "plan.md": start + rest });
  await desk.open(page, "plan.md");
  await desk.cli("fence", "onlythis://project/plan.md#heading=Plan");
  const flag = app(page).banner("Changed outside the fence");
  desk.write("plan.md", start.replace("Monday", "Friday"));
  await expect(flag).toBeVisible();
  desk.write("plan.md", start.replace("Monday", "Friday") + rest);
  await expect.poll(() => desk.request("history.list", { outsideFence: true })).toEqual([]);
  await expect(flag).toBeHidden();
});
