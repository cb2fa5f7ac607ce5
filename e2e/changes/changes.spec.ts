import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { CHANGES } from "../../src/model/document.ts";
import { type Desk, expect, test } from "../harness/index.ts";
import { caretAfter, openPage, patch } from "../page/editor.ts";
import { app } from "../shell/app.ts";
import { changesView, shell, startWith } from "./view.ts";

const rows = (count: number, name = "step") =>
  Array.from({ length: count }, (_, row) => `const ${name}${row + 1} = "open";\n`).join("");
const done = (text: string, ...numbers: number[]) =>
  numbers.reduce((all, number) => all.replace(`step${number} = "open"`, `step${number} = "done"`), text);

test("W8, W9: a shell's work on source files is undone after a restart, and the person's edit and .git stay", async ({
  desk,
  page,
}) => {
  const files = { "a.ts": rows(30), "b.ts": rows(5, "b"), "old.ts": rows(5, "old"), "run.sh": "echo run\n" };
  for (const [path, text] of Object.entries(files)) desk.write(path, text);
  shell(desk, "chmod 755 run.sh; git init -q; git add -A; git commit -qm First");
  const at = (path: string) => join(desk.project, path);
  const gitFolder = () =>
    readdirSync(at(".git"), { recursive: true, encoding: "utf8" }).map((name) => {
      const [file, stats] = [at(`.git/${name}`), statSync(at(`.git/${name}`))];
      return [name, stats.mtimeMs, stats.isFile() && createHash("sha1").update(readFileSync(file)).digest("hex")];
    });
  const gitBefore = gitFolder();
  for (const path of Object.keys(files)) await desk.request("document.open", { path });
  await desk.open(page, "a.ts");

  await caretAfter(page, "step10 =");
  await page.keyboard.type(" // mine");
  await expect.poll(() => desk.read("a.ts")).toContain("// mine");
  shell(
    desk,
    `sed -e '2s/open/done/' -e '20s/open/done/' a.ts > a.new; mv a.new a.ts
    echo 'const more = 1;' >> b.ts; echo 'export {};' > new.ts; mv old.ts moved.ts; rm run.sh`,
  );
  await page.keyboard.type(", too");
  const mine = files["a.ts"].replace('step10 = "open";', 'step10 = "open"; // mine, too');
  await expect.poll(() => desk.read("a.ts")).toBe(done(mine, 2, 20));

  await desk.stop();
  await desk.open(page, CHANGES);
  const view = changesView(page);
  await view.compareWith("Git's HEAD");
  await expect(view.line("// mine, too")).toHaveAttribute("data-change", "+");
  await view.compareWith("Not yet seen");
  await expect(page.getByRole("button", { name: /^5 files/ })).toBeVisible();
  await expect(view.line("// mine")).toHaveCount(0);

  await view.hunk(20).getByRole("button", { name: "Undo this change" }).click();
  await expect.poll(() => desk.read("a.ts")).toBe(done(mine, 2));
  await expect(view.hunk(20)).toHaveCount(0);
  await expect(view.header("moved.ts")).toContainText("Moved from old.ts");
  await app(page).button("Undo all").click();
  await app(page).dialog("Undo the changes to 5 files?").getByRole("button", { name: "Undo all" }).click();
  await expect(page.getByText("You have seen every change")).toBeVisible();

  expect(Object.keys(files).map((path) => desk.read(path))).toEqual(Object.values({ ...files, "a.ts": mine }));
  expect(["new.ts", "moved.ts"].map(at).filter(existsSync)).toEqual([]);
  expect(statSync(at("run.sh")).mode & 0o777).toBe(0o755);
  expect(gitFolder()).toEqual(gitBefore);
});

test("a menu stays open as changes come, and a double click on Undo or Keep spares the next file", async ({
  desk,
  page,
}) => {
  const names = ["a.ts", "b.ts", "c.ts", "d.ts"];
  await startWith(desk, Object.fromEntries(names.map((name) => [name, "old\n"])));
  await desk.open(page, CHANGES);
  const view = changesView(page);
  await page.getByRole("button", { name: /^Base/ }).click();
  for (const name of names) desk.write(name, "new\n");
  await expect(page.getByRole("button", { name: /^4 files/ })).toBeVisible();
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("Escape");
  for (const [path, name] of Object.entries({ "a.ts": "Undo", "b.ts": "Keep" })) {
    await view.header(path).getByRole("button", { name, exact: true }).click();
    await expect(view.header(path)).toHaveCount(0);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await view.header("d.ts").getByRole("button", { name: "Keep", exact: true }).click();
  await expect(view.header("d.ts")).toHaveCount(0);
  await expect(view.header("c.ts")).toBeVisible();
  expect(names.map((name) => desk.read(name))).toEqual(["old\n", "new\n", "new\n", "new\n"]);
});

test("a review is done from the keyboard, and its marks last until the file changes again", async ({ desk, page }) => {
  await startWith(desk, { "a.ts": rows(60), "b.ts": rows(3), "yarn.lock": "one\n" });
  for (const [path, text] of Object.entries({
    "a.ts": done(rows(60), 2, 40, 50),
    "b.ts": done(rows(3), 1),
    "yarn.lock": "two\n",
  }))
    desk.write(path, text);
  await desk.open(page, CHANGES);
  const view = changesView(page);
  await expect(view.header("yarn.lock")).toContainText("Lock file");
  await expect(view.line("two")).toHaveCount(0);
  await expect(view.line('step40 = "done"').locator(".changes-word")).toHaveText("done");
  await expect(view.line('step40 = "done"').locator(".tok-keyword")).toHaveText("const");
  expect((await new AxeBuilder({ page }).include("main").analyze()).violations).toEqual([]);
  await view.list.getByRole("button", { name: "Show 31 unchanged lines" }).click();
  await expect(view.line("step20 =")).toBeVisible();

  for (const key of "jy") await page.keyboard.press(key);
  await expect(view.hunk(2)).toHaveCount(0);
  await page.keyboard.press("u");
  await expect.poll(() => desk.read("a.ts")).toBe(done(rows(60), 2, 50));
  await expect(view.hunk(40)).toHaveCount(0);
  await page.keyboard.press("s");
  await expect(view.line('step50 = "open"')).toHaveAttribute("data-column", "before");
  await page.keyboard.press("Shift+Y");
  await expect(view.header("a.ts")).toHaveCount(0);
  await app(page).runCommand("Keep all that is listed");
  await expect(page.getByText("You have seen every change")).toBeVisible();

  await desk.stop();
  desk.write("b.ts", done(rows(3), 1, 3));
  await desk.open(page, CHANGES);
  await expect(view.list.locator("ins")).toHaveText(['const step3 = "done";']);
  await view.compareWith(/Since the last review/);
  await expect(view.list.locator("ins")).toHaveText(['const step3 = "done";']);
});

test("it follows the disk without losing its place, or a note that is half written", async ({ desk, page }) => {
  const even = Array.from({ length: 40 }, (_, row) => 4 * row + 4);
  await startWith(desk, { "a.ts": rows(200, "a"), "b.ts": rows(200) });
  desk.write("b.ts", done(rows(200), ...even));
  await desk.open(page, CHANGES);
  const view = changesView(page);
  await expect(view.hunk(4)).toBeVisible();
  await view.list.evaluate((list) => list.scrollTo(0, 2200));
  const [removed, added] = [view.line('step100 = "open"'), view.line('step100 = "done"')];
  await removed.locator(".changes-numbers").click();
  await added.locator(".changes-numbers").click({ modifiers: ["Shift"] });
  await page.keyboard.press("n");
  await page.keyboard.type("Why");
  const before = await added.boundingBox();

  desk.write("a.ts", rows(200, "a").replaceAll("open", `a line long enough to wrap ${"in this pane ".repeat(12)}`));
  desk.write("b.ts", rows(50, "top") + done(rows(200), ...even));
  await expect(added).toHaveAttribute("data-line", "150");
  await expect(page.getByRole("button", { name: /^2 files/ })).toBeVisible();
  await expect.poll(() => added.boundingBox()).toEqual(before);
  await expect(added).toHaveAttribute("data-picked");

  await page.keyboard.type(" this?");
  await page.keyboard.press("Enter");
  await expect(app(page).queue).toHaveCount(2);
  const { text } = await desk.call("canvas_pull");
  expect(text.match(/const .*/g)).toEqual(['const step100 = "open";', 'const step100 = "done";']);
  expect(text).toMatch(/Former line 100, now removed[\s\S]*Line 150/);
  expect(text).toContain("Why this?");
});

test("onlythis review in a worktree compares that checkout with its HEAD, and follows a commit", async ({
  desk,
  page,
}) => {
  desk.write("a.ts", rows(3));
  shell(desk, "git init -q; git add -A; git commit -qm First; git worktree add -q ../feature");
  desk.write("a.ts", done(rows(3), 1));
  desk.write("../feature/a.ts", done(rows(3), 3));
  const { stdout } = await desk.run(["review", "--no-open"], { cwd: join(desk.folder, "feature") });
  await page.goto(/http:\S+/.exec(stdout)?.[0] ?? "");
  await app(page).button("Compare with git's HEAD in feature").click();
  const view = changesView(page);
  await expect(view.header("feature/a.ts")).toBeVisible();
  await expect(view.list.locator("ins")).toHaveText(['const step3 = "done";']);
  shell(desk, "git -C ../feature commit -qam Second");
  await expect(page.getByText("The files are as in git's HEAD")).toBeVisible();
});

test("in the editor, an unseen change shows the removed words in place until it is kept", async ({ desk, page }) => {
  await openPage(desk, page, "We ship on Friday.\n\nNobody tests it.\n\nThe end.\n");
  await patch(desk, "Friday.\n\nNobody tests it.", "Monday.");
  const removed = page.locator(".cm-content del.page-removed");
  const words = () =>
    removed.evaluateAll((all) => all.map((each) => getComputedStyle(each, "::before").content).join());
  await expect.poll(words).toMatch(/Friday.*Nobody tests it/);
  await expect(page.locator(".cm-line").first().locator("del").first()).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await changesView(page).header("plan.md").getByRole("button", { name: "Keep" }).click();
  await expect(page.getByText("You have seen every change")).toBeVisible();
  await app(page).tabs.getByRole("button", { name: "plan", exact: true }).click();
  await expect(page.locator(".cm-line").first()).toHaveText("We ship on Monday.");
  await expect(removed).toHaveCount(0);
});

test("the π button leaves the column of Keep and Undo while there is one", async ({ desk, page }) => {
  const topOfButton = async () => (await page.getByRole("button", { name: "Ask the built-in agent" }).boundingBox())?.y;
  await startWith(desk, { "a.ts": "one;\n" });
  await desk.open(page, "a.ts");
  await expect.poll(topOfButton).toBeGreaterThan(700);
  await expect(page.getByText("one;")).toBeVisible();
  desk.write("a.ts", "two;\n");
  await expect.poll(topOfButton).toBeLessThan(40);
  await page.getByRole("button", { name: "Keep this change" }).click();
  await expect.poll(topOfButton).toBeGreaterThan(700);
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await expect.poll(topOfButton).toBeLessThan(40);
});

test("at 360 pixels, a page with unseen changes has all of its buttons in view", async ({ desk, page }) => {
  await page.setViewportSize({ width: 360, height: 600 });
  await startWith(desk, { "a.md": "One.\n" });
  await desk.open(page, "a.md");
  await expect(page.getByText("One.")).toBeVisible();
  desk.write("a.md", "Two.\n");
  for (const name of ["1 unseen change", /^Undo:/, /^Only change this/])
    await expect(page.getByRole("button", { name })).toBeInViewport({ ratio: 1 });
});

test("a card is named by its words, not its Markdown, in Changes and in the queue", async ({ desk, page }) => {
  await openPage(desk, page, "# Plan\n");
  const { text } = await desk.call("canvas_add_text", { content: "**CLI** and [its docs](a.md)\n\nParses flags." });
  await desk.call("canvas_enqueue", { nodes: [{ id: /id=(\w+)/.exec(text)?.[1] }] });
  await page.keyboard.press("ControlOrMeta+Alt+r");
  await expect(changesView(page).list).toContainText("Card “CLI and its docs” added");
  const { items } = await desk.request("queue.get", {});
  expect(items.map(({ excerpt }) => excerpt)).toEqual(["CLI and its docs"]);
});

for (const [name, source, old, now] of [
  ["a table's cell", "| Step | Due |\n| - | - |\n| Ship | Monday |", "Monday", "Friday"],
  ["a table's last word", "Step | Due\n-|-\nShip | next Monday", " Monday", ""],
  ["a diagram", "```mermaid\ngraph LR\nShip --> Monday\n```", "Monday", "Friday"],
  ["a formula", "$$\nx + Monday\n$$", "Monday", "Friday"],
  ["a folded callout", "> [!note]- Dates\n> Ship on Monday.", "Monday", "Friday"],
  ["a link's address", "See [the day](Monday.md) here.", "Monday", "Friday"],
  ["a formula in a line", "See $x + Monday + y$ here.", "Monday", "Friday"],
] as const)
  test(`an unseen change in ${name} shows in its source until it is kept`, async ({ desk, page }) => {
    await openPage(desk, page, `# Plan\n\n${source}\n\nThe end.\n`);
    const content = page.locator(".cm-content");
    const sourceLines = content.locator(".cm-line", { hasText: /[|$[]|Ship/ });
    await expect(content).toContainText("The end.");
    await expect(sourceLines).toHaveCount(0);
    await patch(desk, old, now);
    await expect(content.locator("del.page-removed")).toHaveAttribute("data-words", /Monday/);
    await expect(sourceLines.first()).toBeVisible();
    if (now) await expect(content.locator(".page-mark-unseen").first()).toContainText(now);
    await page.getByRole("button", { name: "Keep this change" }).click();
    await expect(sourceLines).toHaveCount(0);
  });

for (const [name, source, old, now] of [
  ["an emoji", "We are :smile: today.", "smile", "cry"],
  ["an entity", "It is &lt; ten.", "lt", "gt"],
  ["a callout's kind", "> [!note] Dates\n> Ship it.", "note", "danger"],
] as const)
  test(`an unseen change in ${name} shows as it is written until it is kept`, async ({ desk, page }) => {
    await openPage(desk, page, `# Plan\n\n${source}\n\nThe end.\n`);
    const content = page.locator(".cm-content");
    await patch(desk, old, now);
    await expect(content).toContainText(now);
    await expect(content.locator("del.page-removed")).toHaveAttribute("data-words", old);
    await page.getByRole("button", { name: "Keep this change" }).click();
    await expect(content).not.toContainText(now);
  });

/** Opens Changes on many files whose lines wrap, at its end. Gives the list. */
async function atEndOfWrappedFiles(desk: Desk, page: Page) {
  const text = rows(30).replaceAll("\n", ` // ${"Long words here. ".repeat(12)}\n`);
  const paths = Array.from({ length: 80 }, (_, index) => `${index + 10}.ts`);
  await startWith(desk, Object.fromEntries(paths.map((path) => [path, text])));
  for (const path of paths) desk.write(path, done(text, 5, 20));
  await desk.open(page, CHANGES);
  await expect(page.getByRole("button", { name: /^80 files/ })).toBeVisible();
  const { list } = changesView(page);
  await list.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(list.locator('[data-path="89.ts"]').getByText("Long words").first()).toBeAttached();
  return list;
}

test("no line jumps while the list scrolls up past headers, and the wrapped lines of files above arrive", async ({
  desk,
  page,
}) => {
  const list = await atEndOfWrappedFiles(desk, page);
  const moves = await list.evaluate(async (list) => {
    const [step, edge] = [40, list.getBoundingClientRect().top];
    const topOf = (element: Element) => element.getBoundingClientRect().top - edge;
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const moves: number[] = [];
    for (let frame = 0; frame < 200; frame++) {
      const line = [...list.querySelectorAll(".changes-line")].find((each) => topOf(each) > step);
      const top = line && topOf(line);
      list.scrollTop -= step;
      await painted();
      if (top && line.isConnected && line.textContent.includes("Long")) moves.push(Math.round(topOf(line) - top));
    }
    return moves;
  });
  expect(moves.filter((move) => move === 40).length).toBeGreaterThan(100);
  // The list holds its place for the one frame in which a file's text comes.
  expect(moves.filter((move) => move !== 40 && move !== 0)).toEqual([]);
});

test("going back file by file keeps the cursor in view, though the lines above it wrap", async ({ desk, page }) => {
  const list = await atEndOfWrappedFiles(desk, page);
  const cursor = list.locator("[data-current]");
  for (let press = 0; press < 25; press++) {
    await list.press("Shift+K");
    await expect(cursor).toContainText("Long words");
    // Blocks are measured over several frames, so the cursor must stay, and not just pass.
    const highest = await cursor.evaluate(async (block) => {
      const tops: number[] = [];
      while (tops.length < 12) {
        await new Promise(requestAnimationFrame);
        tops.push(block.getBoundingClientRect().top);
      }
      return Math.min(...tops.slice(6));
    });
    expect(highest).toBeGreaterThan((await list.boundingBox())?.y ?? Infinity);
    await expect(cursor).toBeInViewport({ ratio: 0.9 });
  }
});
