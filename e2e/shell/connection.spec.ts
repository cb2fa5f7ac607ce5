import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, startDesk, test } from "../harness/index.ts";
import { app, boardOf } from "./app.ts";

test("A1: a tab that is not signed in says how to, and carries on once another tab has", async ({ desk, context }) => {
  desk.write("secret-plan.md", "# Plan\n");
  const [stranger, invited] = [await context.newPage(), await context.newPage()];
  await stranger.goto((await desk.start()).url);
  await expect(stranger.getByRole("main")).toContainText(/not signed in.*canvas_open.*onlythis.*npm start/);
  await expect(stranger.getByText("secret-plan")).toHaveCount(0);

  await desk.open(invited);
  await expect(app(stranger).row("secret-plan")).toBeVisible();
});

test("A1: a ticket leaves the address bar, and works once", async ({ desk, page, browser }) => {
  const url = await desk.signInUrl();
  await page.goto(url);
  await expect(page).toHaveURL(/\/\?doc=board\.canvas$/);
  await page.goto("about:blank");
  await page.goto(url);
  await expect(app(page).view("board.canvas")).toBeVisible();

  const other = await browser.newPage();
  await other.goto(url);
  await expect(other.getByRole("heading", { name: "This browser is not signed in" })).toBeVisible();
  await other.goto(await desk.signInUrl());
  await expect(app(other).view("board.canvas")).toBeVisible();
  await other.close();
});

test("a tab that loses the daemon says so, warns before closing, and sends its edits on return", async ({
  desk,
  page,
}) => {
  desk.write("old.md", "# Old\n");
  const ui = app(page);
  await desk.open(page);
  await expect(ui.row("old")).toBeVisible();
  await desk.kill();
  await expect(ui.banner("Connection")).toContainText("not answering");

  await ui.choose(ui.row("old"), "Move to the trash");
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(warning.type()).toBe("beforeunload");
  await warning.dismiss();

  desk.write("meanwhile.md", "# Meanwhile\n");
  await desk.start();
  await expect(ui.banner("Connection")).toBeHidden();
  await expect(ui.tree.getByRole("treeitem")).toHaveText(["meanwhile"]);
  expect(await desk.request("trash.list", {})).toMatchObject([{ path: "old.md" }]);
});

test("edits that wait in a tab never reach another project that takes the port", async ({ desk, page, context }) => {
  desk.write("plan.md", "mine\n");
  const ui = app(page);
  await desk.open(page);
  await expect(ui.row("plan")).toBeVisible();
  const { port } = await desk.start();
  await desk.kill();
  await ui.choose(ui.row("plan"), "Move to the trash");

  const other = startDesk({ env: { CANVAS_PORT: `${port}` } });
  try {
    other.write("plan.md", "theirs\n");
    expect((await other.start()).port).toBe(port);
    await other.open(await context.newPage());
    for (let attempt = 0; attempt < 2; attempt++) await page.waitForResponse("**/api/health");
    await expect(ui.banner("Connection")).toBeVisible();
    expect(existsSync(join(other.project, "plan.md"))).toBe(true);
  } finally {
    await other.close();
  }
});

test("what cannot be shown without the daemon says so, and shows by itself on its return", async ({ desk, page }) => {
  for (const path of ["a.md", "b.md", "c.svg"]) desk.write(path, `words of ${path}`);
  const ui = app(page);
  await desk.open(page, "a.md");
  await expect(ui.editor("a.md")).toBeVisible();
  await expect(ui.row("b")).toBeVisible();
  await desk.kill();
  await expect(ui.banner("Connection")).toBeVisible();

  await ui.row("c.svg").click();
  await expect(ui.view("c.svg")).toContainText("Waiting for the daemon");
  await ui.row("b").click();
  await expect(ui.view("b.md")).toContainText("Waiting for the daemon");
  const history = await ui.showHistory();
  await expect(history).toContainText("Waiting for the daemon");
  await ui.button("Settings").click();
  await expect(ui.dialog("Waiting for the daemon")).toBeVisible();
  // No shortcut reaches what lies behind it.
  await page.keyboard.press("ControlOrMeta+Alt+x");
  await expect(page.locator("[data-pane] nav li")).toHaveCount(3);

  await desk.start();
  await ui.dialog("Settings").getByRole("button", { name: "Close" }).click();
  await expect(ui.editor("b.md")).toHaveText("words of b.md");
  await expect(history.getByRole("combobox").first()).toBeVisible();
});

test("code that was on its way when the daemon ended is fetched again on its return", async ({ desk, page }) => {
  desk.write("a.md", "Words");
  desk.write("b.canvas", boardOf({ x: "A card" }));
  const ui = app(page);
  await desk.open(page, "a.md");
  await expect(ui.editor("a.md")).toBeVisible();
  const asked = Promise.withResolvers<void>();
  const ended = asked.promise.then(() => desk.kill());
  await page.route("**/assets/*", async (route) => {
    if (route.request().url().includes("BoardView")) asked.resolve();
    await ended;
    await route.abort();
  });
  await ui.row("b").click();
  await ended;
  await expect(ui.view("b.canvas")).toContainText("Waiting for the daemon");
  await page.unrouteAll({ behavior: "wait" });
  await desk.start();
  await expect(ui.card("x")).toHaveText("A card");
});
