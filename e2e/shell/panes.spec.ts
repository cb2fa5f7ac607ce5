import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { app } from "./app.ts";

test.beforeEach(({ desk }) => {
  desk.write("alpha.md", "# Alpha\n\nfirst page\n");
  desk.write("notes/beta.md", "# Beta\n\nsecond page\n");
});

test("the default board opens when nothing else is open, without being written", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await ui.button("Close alpha").click();
  await expect(ui.view("board.canvas").getByRole("application")).toBeVisible();
  expect(() => desk.read("board.canvas")).toThrow(/ENOENT/);
});

test("each document has a URL, and Back finds one that was renamed since", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "./alpha.md");
  await expect(ui.editor("alpha.md")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+p");
  await page.keyboard.type("beta\n");
  await expect(ui.editor("notes/beta.md")).toBeFocused();
  await expect(page).toHaveURL(/\?doc=notes\/beta\.md$/);

  await desk.request("file.move", { from: "alpha.md", to: "first.md", callId: "move" });
  await expect(ui.tabs).toHaveText(["first", "beta"]);
  await page.goBack();
  await expect(ui.editor("first.md")).toContainText("first page");
  await page.goForward();
  await expect(ui.editor("notes/beta.md")).toBeVisible();
  await expect(ui.tabs).toHaveText(["first", "beta"]);
});

test("a typed address through a symlink, or in another Unicode form, leads to the document's one tab", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  desk.write("notes/caf\u00e9.md", "third page\n");
  symlinkSync(join(desk.project, "notes"), join(desk.project, "shortcut"), "junction");
  await desk.open(page, "notes/caf\u00e9.md");
  await expect(ui.editor("notes/caf\u00e9.md")).toBeVisible();
  for (const typed of ["shortcut/caf\u00e9.md", "notes/cafe\u0301.md"]) {
    await page.goto(new URL(`/?doc=${encodeURIComponent(typed)}`, page.url()).href);
    await expect(page).toHaveURL(/\?doc=notes\/caf%C3%A9\.md$/);
    await expect(ui.tabs).toHaveText(["caf\u00e9"]);
    await expect(ui.editor("notes/caf\u00e9.md")).toContainText("third page");
  }
});

test("W5: no keystroke is lost when the page is renamed under the caret", async ({ desk, page }) => {
  await desk.open(page, "alpha.md");
  await page.getByText("first page").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" before");
  await desk.request("file.move", { from: "alpha.md", to: "first.md", callId: "move" });
  await page.keyboard.type(" and after");
  await expect.poll(() => desk.read("first.md")).toContain("first page before and after");
});

test("two panes show the same page live, and tabs and panes survive a reload", async ({ desk, page }) => {
  const ui = app(page);
  const [left, right] = [
    page.getByRole("region", { name: "Left pane" }),
    page.getByRole("region", { name: "Right pane" }),
  ];
  await desk.open(page, "alpha.md");
  await ui.button("Open in a second pane").click();
  await right.getByText("first page").click();
  await page.keyboard.press("End");
  await page.keyboard.type(", twice");
  await expect(left).toContainText("first page, twice");
  await expect.poll(() => desk.read("alpha.md")).toContain("first page, twice");

  await ui.row("notes").click();
  await ui.row("beta").click();
  await page.reload();
  await expect(left.getByRole("navigation").getByRole("listitem")).toHaveText(["alpha"]);
  await expect(right.getByRole("navigation").getByRole("listitem")).toHaveText(["alpha", "beta"]);
  await expect(right).toContainText("second page");

  await ui.tabs.first().dragTo(ui.tabs.last());
  await expect(left).toBeHidden();
  await expect(ui.tabs).toHaveText(["alpha", "beta"]);
});

test("an image opens in the viewer, and a file with no preview offers its download", async ({ desk, page }) => {
  desk.write("a 100% logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>');
  desk.write("bundle.zip", "PK");
  const ui = app(page);
  await desk.open(page, "a 100% logo.svg");
  await expect(page.getByRole("img", { name: "a 100% logo.svg" })).toHaveJSProperty("naturalWidth", 40);

  await ui.row("bundle.zip").click();
  await expect(ui.view("bundle.zip")).toContainText("no preview");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe("bundle.zip");
});

test("both sides fold away and stay so; at 800 px they take turns", async ({ desk, page }) => {
  const ui = app(page);
  const sides = page.getByRole("complementary");
  await desk.open(page, "alpha.md");
  await expect(sides).toHaveCount(2);
  for (const side of ["left", "right"]) await ui.button(`Fold or unfold the ${side} side`).click();
  await page.reload();
  await expect(ui.editor("alpha.md")).toBeVisible();
  await expect(sides).toHaveCount(0);

  await page.setViewportSize({ width: 800, height: 700 });
  for (const side of ["left", "right"]) await ui.button(`Fold or unfold the ${side} side`).click();
  await expect(sides).toHaveAccessibleName("Agents");
  expect((await ui.view("alpha.md").boundingBox())?.width).toBeGreaterThan(400);
});

test("the π button opens the drawer, and the shortcut opens search ready to type", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await ui.button("Ask the built-in agent").click();
  await expect(page.getByRole("tabpanel", { name: "Agent" })).toBeVisible();

  await ui.runCommand("Search all documents");
  const search = page.getByRole("tabpanel", { name: "Search" });
  await expect(search.locator("input").first()).toBeFocused();
  await page.keyboard.type("second");
  await expect(search).toContainText("second page");
});

test("with ONLYTHIS_AGENT=0 there is no drawer", async ({ desk, page }) => {
  desk.env.ONLYTHIS_AGENT = "0";
  await desk.open(page, "alpha.md");
  await expect(page.getByRole("tablist", { name: "Agents" }).getByRole("tab")).toHaveText(["Queue", "History"]);
  await expect(app(page).button("Ask the built-in agent")).toHaveCount(0);
});

test("two panes with the outline leave room to read at 800 px", async ({ desk, page }) => {
  const ui = app(page);
  await page.setViewportSize({ width: 800, height: 700 });
  await desk.open(page, "alpha.md");
  await ui.button("Outline").click();
  await ui.button("Open in a second pane").click();
  await expect(page.getByRole("navigation", { name: "Outline" })).toHaveText(["Alpha", "Alpha"]);
  for (const editor of await ui.editor("alpha.md").all())
    expect((await editor.boundingBox())?.width).toBeGreaterThan(200);
});

test("at 360 pixels the current tab is whole, and so is each side when it is unfolded", async ({ desk, page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await desk.request("queue.add", { pointers: [{ kind: "whole", path: "alpha.md" }], callId: "add" });
  await desk.open(page, "alpha.md");
  await expect(page.getByRole("button", { name: "Close alpha" })).toBeInViewport({ ratio: 1 });
  for (const side of ["left", "right"]) {
    const fold = page.getByRole("button", { name: `Fold or unfold the ${side} side` });
    await fold.click();
    await expect(page.getByRole("tab").last()).toBeInViewport({ ratio: 1 });
    await expect(fold).toBeInViewport({ ratio: 1 });
    await fold.click();
    await expect(page.getByRole("complementary")).toBeHidden();
  }
});
