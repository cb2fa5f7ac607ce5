import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { gateRequests } from "../page/editor.ts";
import { app } from "./app.ts";

test.beforeEach(({ desk }) => {
  desk.write("alpha.md", "# Alpha\n\nfirst page\n");
  desk.write("beta.md", "# Beta\n\nsecond page\n");
});

test("the Enter and the Escape that end an input method's word do nothing else", async ({ desk, page }) => {
  const ui = app(page);
  const input = await page.context().newCDPSession(page);
  // As Safari sends them: after the composition has ended.
  const endWord = async (text: string) => {
    await page.keyboard.insertText(text);
    for (const key of ["Enter", "Escape"])
      await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key, windowsVirtualKeyCode: 229 });
  };
  await desk.open(page, "alpha.md");
  await ui.choose(ui.row("beta"), "Rename");
  await expect(page.getByRole("textbox", { name: "New name" })).toBeFocused();
  await endWord("发布");
  await page.keyboard.type("计划\n");
  await expect(ui.row("发布计划")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+p");
  await endWord("发布");
  await expect(ui.dialog("Open a document").getByRole("option")).toHaveText(["发布计划"]);
  await page.keyboard.press("Enter");
  await expect(ui.editor("发布计划.md")).toBeFocused();
});

test("after a click in the tree the keys are the tree's, and after a double click the page's", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await expect(ui.editor("alpha.md")).toBeFocused();
  await ui.row("beta").click();
  await expect(ui.editor("beta.md")).toBeVisible();
  await page.keyboard.press("Delete");
  await expect(ui.row("beta")).toBeHidden();
  expect(existsSync(join(desk.project, "beta.md"))).toBe(false);
  await ui.button("Restore").click();
  await ui.row("beta").dblclick();
  await page.keyboard.type("typed");
  await expect.poll(() => desk.read("beta.md")).toBe("# Beta\ntyped\nsecond page\n");
});

test("what is typed while a panel or dialog loads goes to it, and never to the page", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  for (const [part, shortcut, field] of [
    ["SearchPanel", "Shift+F", page.getByRole("combobox", { name: "Search" })],
    ["DrawerPanel", "j", page.getByRole("textbox", { name: "Message" })],
    ["SettingsDialog", ",", undefined],
  ] as const) {
    const typed = Promise.withResolvers<void>();
    await page.route(`**/${part}-*.js`, (route) => typed.promise.then(() => route.continue()));
    await ui.editor("alpha.md").getByText("first page").click({ clickCount: 3 });
    await page.keyboard.press(`ControlOrMeta+${shortcut}`);
    await page.keyboard.type("second");
    typed.resolve();
    if (field) await expect(field).toHaveValue("second");
  }
  await expect(ui.dialog("Settings")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(ui.editor("alpha.md")).toBeFocused();
  await expect(ui.editor("alpha.md")).toContainText("first page");
});

test("a document that comes late does not take the keys from a search begun meanwhile", async ({ desk, page }) => {
  const ui = app(page);
  const [search, asked] = [page.getByRole("combobox", { name: "Search" }), Promise.withResolvers<void>()];
  await page.route("**/PageView-*.js", (route) => asked.promise.then(() => route.continue()));
  await desk.open(page);
  await page.getByRole("tab", { name: "Search" }).click();
  await search.fill("second");
  await page.getByRole("option", { name: /second page/ }).click();
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.keyboard.type("fir");
  asked.resolve();
  await expect(ui.editor("beta.md").locator(".page-mark-revealed")).toBeVisible();
  await page.keyboard.type("st");
  await expect(search).toHaveValue("first");
  await expect(page.getByRole("option", { name: /first page/ })).toBeVisible();
});

test("P6: the caret goes with the active pane, on a split and on Back", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await expect(ui.editor("alpha.md")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+\\");
  await expect(ui.editor("alpha.md").nth(1)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+p");
  await page.keyboard.type("beta\n");
  await expect(ui.editor("beta.md")).toBeFocused();

  await page.goBack();
  await page.keyboard.type("typed");
  await expect.poll(() => desk.read("alpha.md")).toContain("typed");
  await ui.runCommand("Move this document to the trash");
  await expect(ui.row("alpha")).toBeHidden();
  expect(desk.read("beta.md")).toBe("# Beta\n\nsecond page\n");
});

test("Enter and Escape wait with the text for a picker or Find that is still loading", async ({ desk, page }) => {
  const ui = app(page);
  const [picker, find] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await page.route("**/pickers-*.js", (route) => picker.promise.then(() => route.continue()));
  await page.route("**/find-panel-*.js", (route) => find.promise.then(() => route.continue()));
  await desk.open(page, "alpha.md");
  await expect(ui.editor("alpha.md")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+p");
  await page.keyboard.type("beta\n");
  picker.resolve();
  await expect(ui.editor("beta.md")).toBeFocused();

  await page.keyboard.press("ControlOrMeta+f");
  await page.keyboard.type("second\n");
  await page.keyboard.press("Escape");
  await page.keyboard.type("other");
  find.resolve();
  await expect.poll(() => desk.read("beta.md")).toBe("# Beta\n\nother page\n");
  expect(desk.read("alpha.md")).toBe("# Alpha\n\nfirst page\n");
});

test("menus, tooltips and the sides' tabs work from the keyboard", async ({ desk, page }) => {
  const ui = app(page);
  const [menu, items] = [page.getByRole("menu", { name: "New" }), page.getByRole("menuitem")];
  await desk.open(page, "alpha.md");
  await expect(ui.editor("alpha.md")).toBeFocused();
  await page.getByRole("tab", { name: "Files" }).focus();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tab", { name: "Search" })).toBeFocused();
  await expect(page.getByRole("tooltip")).toContainText("Shift");
  await expect(page.getByRole("tabpanel", { name: "Files" })).toBeVisible();

  await ui.button("New").focus();
  // Held down, the key repeats.
  for (const act of ["down", "down", "up"] as const) await page.keyboard[act]("Enter");
  await expect(items.first()).toBeFocused();
  await expect(page.getByRole("tooltip")).toBeHidden();
  await page.keyboard.press("End");
  await expect(items.last()).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(menu).toBeHidden();
  await expect(ui.button("New")).toBeFocused();

  await ui.button("New").click();
  await expect(menu).toBeFocused();
  await ui.editor("alpha.md").click();
  await expect(menu).toBeHidden();
  await expect(ui.editor("alpha.md")).toBeFocused();

  await ui.row("beta").click({ button: "right" });
  await page.keyboard.type("ren\n");
  await expect(page.getByRole("textbox", { name: "New name" })).toBeFocused();
});

test("names typed into a picker are not spell-checked", async ({ desk, page }) => {
  await desk.open(page, "alpha.md");
  await app(page).button("Open a document").click();
  await expect(page.getByRole("combobox", { name: "Open a document" })).toHaveJSProperty("spellcheck", false);
});

test("what is fenced lights up when the keyboard comes to its name, which has a tooltip too", async ({
  desk,
  page,
}) => {
  await desk.open(page, "alpha.md");
  await expect(app(page).editor("alpha.md")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Shift+o");
  await app(page).button("Switch to Only change this").press("Shift+Tab");
  await expect(page.getByRole("tooltip")).toHaveText("Show it in alpha.md");
  await expect(page.locator("[data-mark=lit]").first()).toBeAttached();
});

test("a rename that takes a while leaves the keys where the person has taken them, and its failure is shown", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  const field = page.getByRole("textbox", { name: "New name" });
  const gate = await gateRequests(page, "file.move");
  await desk.open(page, "alpha.md");
  const beginRename = async (name: string, typed: string) => {
    gate.shut();
    await ui.choose(ui.row(name), "Rename");
    await expect(field).toBeFocused();
    await page.keyboard.type(`${typed}\n`);
  };
  desk.write("links.md", "[[beta]]\n");
  await expect(ui.row("links")).toBeVisible();
  await beginRename("beta", "gamma");
  await page.getByText("first page").click();
  gate.open();
  await expect(page.getByText("Mended the links")).toBeVisible();
  await expect(ui.editor("alpha.md")).toBeFocused();

  await beginRename("gamma", "alpha");
  await ui.choose(ui.row("links"), "Rename");
  await expect(field).toHaveValue("links");
  gate.open();
  await expect(page.getByText("alpha.md already exists")).toBeVisible();
  await expect(field).toBeFocused();
});

test("a move that takes a while is made once for a double click, and its failure outlasts the dialog", async ({
  desk,
  page,
}) => {
  const ui = app(page);
  desk.write("kept/beta.md", "In the way.\n");
  const gate = await gateRequests(page, "file.move");
  await desk.open(page, "alpha.md");
  const beginMove = async (name: string) => {
    gate.shut();
    await ui.choose(ui.row(name), "Move to…");
    await ui.dialog(`Move ${name}.md`).getByRole("option", { name: "kept" }).dblclick();
    await page.keyboard.press("Escape");
    await expect(ui.dialog(`Move ${name}.md`)).toBeHidden();
    gate.open();
  };
  await beginMove("alpha");
  await expect(ui.editor("kept/alpha.md")).toBeVisible();
  await ui.row("kept").click();
  await expect(ui.row("beta")).toHaveCount(1);
  await beginMove("beta");
  await expect(page.getByText("kept/beta.md already exists")).toBeVisible();
  expect(await page.getByText("does not exist").count()).toBe(0);
});
