import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Desk, expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

const exists = (desk: Desk, path: string) => existsSync(join(desk.project, path));

test("the person makes a folder, a page in it and a board, and can type at once", async ({ desk, page }) => {
  desk.write("taken.md", "kept\n");
  const ui = app(page);
  await page.clock.install();
  await desk.open(page);
  const create = async (kind: string, name: string) => {
    await ui.button("New").click();
    await page.getByRole("menuitem", { name: `New ${kind}` }).click();
    await expect(page.getByRole("textbox", { name: `Name of the ${kind}` })).toBeFocused();
    await page.keyboard.type(`${name}\n`);
  };

  await create("page", "taken");
  await expect(ui.tree.getByRole("alert")).toContainText("taken.md");
  await page.keyboard.press("Escape");
  expect(desk.read("taken.md")).toBe("kept\n");

  await create("folder", "notes");
  await expect(ui.row("notes")).toBeVisible();
  await create("page", "发布 #1 50%");
  await expect(ui.editor("notes/发布 #1 50%.md")).toBeFocused();
  await page.keyboard.type("first words");
  await expect.poll(() => desk.read("notes/发布 #1 50%.md")).toBe("first words");
  await page.reload();
  await expect(ui.editor("notes/发布 #1 50%.md")).toContainText("first words");

  await expect(ui.row("发布 #1 50%")).toBeVisible();
  const { pid } = await desk.start();
  process.kill(pid, "SIGSTOP");
  try {
    await create("page", "slow\nBefore the answer.");
    await page.clock.fastForward(60_000);
    await page.keyboard.type("And more");
  } finally {
    process.kill(pid, "SIGCONT");
  }
  await expect(ui.editor("notes/slow.md")).toBeFocused();
  await expect.poll(() => desk.read("notes/slow.md")).toBe("Before the answer.\nAnd more");

  await create("board", "flow");
  await expect(ui.view("notes/flow.canvas")).toBeVisible();
  expect(exists(desk, "notes/flow.canvas")).toBe(true);
});

test("keys typed after a page's name is refused go to the page that is made next, or can be copied", async ({
  desk,
  page,
}, info) => {
  desk.write("taken.md", "kept\n");
  const ui = app(page);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await desk.open(page);
  const { pid } = await desk.start();
  const name = page.getByRole("textbox", { name: "Name of the page" });
  const begin = async () => {
    await ui.button("New").click();
    await page.getByRole("menuitem", { name: "New page" }).click();
    await expect(name).toBeFocused();
  };
  const typeTaken = async (words: string) => {
    process.kill(pid, "SIGSTOP");
    await page.keyboard.type(`taken\n${words}`).finally(() => process.kill(pid, "SIGCONT"));
    await expect(ui.tree.getByRole("alert")).toContainText("taken.md");
    await expect(name).toBeFocused();
  };

  await begin();
  await typeTaken("First line.\nSecond");
  await expect(ui.tree).toContainText("Kept for the page: First line.");
  await page.screenshot({ path: info.outputPath("kept.png") });
  await typeTaken(" line.");
  await page.mouse.click(700, 700);
  await name.fill("free");
  await page.keyboard.type("\n More.");
  await expect.poll(() => exists(desk, "free.md") && desk.read("free.md")).toBe("First line.\nSecond line. More.");

  await begin();
  await typeTaken("Not lost.");
  await page.keyboard.press("Escape");
  await ui.button("Copy it").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("Not lost.");
  expect(desk.read("taken.md")).toBe("kept\n");
});

test("the tree works from the keyboard", async ({ desk, page }) => {
  for (const path of ["docs/guide.md", "alpha.md", "omega.md"]) desk.write(path, `# ${path}\n`);
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await expect(ui.editor("alpha.md")).toBeVisible();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focusTree = async () => {
    await press("ControlOrMeta+Shift+E");
    await expect(ui.tree).toBeFocused();
  };

  await focusTree();
  await press("Home", "ArrowRight");
  await expect(ui.row("guide")).toHaveAttribute("aria-level", "2");
  await press("ArrowDown", "Enter");
  await expect(ui.editor("docs/guide.md")).toBeFocused();

  await focusTree();
  await press("ArrowLeft", "ArrowLeft");
  await expect(ui.row("guide")).toBeHidden();
  await press("o", "F2");
  await page.keyboard.type("CI/CD pipeline\n");
  await expect(ui.tree.getByRole("alert")).toContainText("A name cannot hold “/”");
  await press("ControlOrMeta+a");
  await page.keyboard.type("zeta\n");
  await expect(ui.row("zeta")).toBeVisible();
  expect(desk.read("zeta.md")).toBe("# omega.md\n");

  await expect(ui.tree).toBeFocused();
  await press("Delete");
  await expect(ui.row("zeta")).toBeHidden();
  expect(exists(desk, "zeta.md")).toBe(false);
});

test("an entry moves by drag or by dialog, and its tab and the links to it follow", async ({ desk, page }) => {
  desk.write("plan.md", "# Plan\n");
  desk.write("archive/index.md", "See [the plan](../plan.md).\n");
  const ui = app(page);
  await desk.open(page, "plan.md");

  await ui.row("plan").dragTo(ui.row("archive"));
  await expect(ui.editor("archive/plan.md")).toContainText("Plan");
  await expect(page).toHaveURL(/doc=archive\/plan\.md$/);
  expect(desk.read("archive/index.md")).toMatch(/\((\.\/)?plan\.md\)/);

  await ui.choose(ui.row("archive"), "Move to…");
  await expect(ui.dialog("Move archive")).toBeVisible();
  await page.keyboard.type("old\\2026\n");
  await expect(ui.editor("old/2026/archive/plan.md")).toBeVisible();

  await ui.runCommand("Move this document to a folder");
  await expect(ui.dialog("Move plan.md").getByRole("option")).toHaveText([/the top of the project/, "old", "old/2026"]);
  await page.keyboard.type("26\n");
  await expect(ui.editor("old/2026/plan.md")).toBeVisible();
  await expect(ui.tabs).toHaveText(["plan"]);
});

test("a deleted folder waits in the trash until the person restores or empties it", async ({ desk, page }) => {
  desk.write("notes/a.md", "# A\n");
  desk.write("notes/data.bin", "not a document");
  desk.write("junk.md", "junk\n");
  const ui = app(page);
  await desk.open(page, "notes/a.md");
  for (const name of ["notes", "junk"]) {
    await ui.choose(ui.row(name), "Move to the trash");
    await expect(ui.row(name)).toBeHidden();
  }
  await expect(ui.tabs).toHaveText(["board"]);

  await ui.button("Open the trash").click();
  const entries = ui.dialog("Trash").getByRole("listitem");
  await entries.filter({ hasText: "notes" }).getByRole("button", { name: "Restore" }).click();
  await expect(entries).toHaveText([/junk\.md/]);
  expect(desk.read("notes/data.bin")).toBe("not a document");

  await ui.button("Empty the trash…").click();
  await ui.dialog("Delete 1 item for good?").getByRole("button", { name: "Empty the trash" }).click();
  await expect(ui.dialog("Trash")).toContainText("The trash is empty");
});

test("A2: hidden and ignored files stay out of the tree, and open by name", async ({ desk, page }) => {
  desk.write(".gitignore", "build/\n");
  for (const path of ["build/out.md", "node_modules/x/readme.md", ".notes/private.md", "seen.md"])
    desk.write(path, path);
  const ui = app(page);
  await desk.open(page);
  await expect(ui.tree.getByRole("treeitem")).toHaveText(["seen"]);

  await page.keyboard.press("ControlOrMeta+p");
  await page.keyboard.type('".notes\\private.md"\n');
  await expect(ui.editor(".notes/private.md")).toHaveText(".notes/private.md");
});

test("a large folder draws only the rows in view, and shows new files live", async ({ desk, page }) => {
  for (let number = 1000; number < 3000; number++) desk.write(`page-${number}.md`, "");
  const ui = app(page);
  await desk.open(page);
  await expect(ui.row("page-1000")).toHaveAttribute("aria-setsize", "2000");
  await ui.tree.press("End");
  await expect(ui.row("page-2999")).toBeInViewport();
  expect(await ui.tree.getByRole("treeitem").count()).toBeLessThan(80);

  desk.write("zebra.md", "");
  await expect(ui.row("zebra")).toBeVisible();
});

test("A5: a file's name is text wherever it is shown", async ({ desk, page }) => {
  test.skip(process.platform === "win32", "Windows forbids these characters in a name.");
  const name = `<img src=x onerror="document.title='run'">`;
  desk.write(`${name}.md`, "words\n");
  const ui = app(page);
  await desk.open(page);
  await ui.choose(ui.row(name), "Add to chat");
  await ui.row(name).click();
  await expect(ui.queue).toContainText([name]);
  await expect(ui.tabs.last()).toHaveText(name);
  await expect(page).toHaveTitle(`${name} · project`);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});
