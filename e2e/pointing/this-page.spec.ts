import { type Desk, expect, test } from "../harness/index.ts";
import { app } from "../shell/app.ts";

const answerTo = (desk: Desk, tool: string) => expect.poll(async () => (await desk.call(tool)).text);

test.beforeEach(({ desk }) => {
  desk.write("alpha.md", "# Alpha\n\naardvark\n");
  desk.write("beta.md", `# Beta\n\nbadger\n\n${"filler\n\n".repeat(200)}## Far\n\nfaraway\n`);
});

test("P6: with two tabs on two pages, this page is the one last used, also after a restart", async ({
  desk,
  context,
}) => {
  const [one, two] = [await context.newPage(), await context.newPage()];
  await desk.open(one, "alpha.md");
  await expect(app(one).editor("alpha.md")).toBeVisible();
  await desk.open(two, "beta.md");
  await answerTo(desk, "current_page_read").toMatch(/beta\.md.*badger/s);

  await one.getByText("aardvark").click();
  await answerTo(desk, "current_page_read").toMatch(/alpha\.md.*aardvark/s);

  await desk.kill();
  for (const tab of [one, two]) await expect(app(tab).banner("Connection")).toBeVisible();
  await desk.start();
  for (const tab of [one, two]) await expect(app(tab).banner("Connection")).toBeHidden();
  await answerTo(desk, "current_page_read").toMatch(/aardvark/);

  for (const tab of [one, two]) await tab.close();
  await answerTo(desk, "current_page_read").toMatch(/^NOTHING_OPEN/);
});

test("P6: with two panes, this page and this selection are those of the pane last used", async ({ desk, page }) => {
  const ui = app(page);
  await desk.open(page, "alpha.md");
  await ui.choose(ui.row("beta"), "Open in the other pane");
  await answerTo(desk, "current_page_read").toMatch(/badger/);

  await page.getByText("aardvark").dblclick({ position: { x: 10, y: 10 } });
  await answerTo(desk, "selection_read").toMatch(/aardvark/);
  await page.getByRole("tab", { name: "History" }).click();
  await answerTo(desk, "selection_read").toMatch(/aardvark/);

  await ui.button("Close alpha").click();
  await answerTo(desk, "selection_read").toMatch(/^NOTHING_SELECTED/);
  await answerTo(desk, "current_page_read").toMatch(/badger/);
});

test("reference_open shows a place beside the page that the person is typing in", async ({ desk, page }) => {
  await desk.open(page, "alpha.md");
  await page.getByText("aardvark").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" before");

  await desk.call("reference_open", { link: "onlythis://project/beta.md#heading=Far" });
  await expect(page.getByRole("region", { name: "Right pane" }).getByText("faraway")).toBeInViewport();
  await page.keyboard.type(" after");
  await expect.poll(() => desk.read("alpha.md")).toContain("aardvark before after");
  await answerTo(desk, "current_page_read").toMatch(/aardvark/);
});

test("a copied link, pasted into the app, goes to its place; a foreign one is refused", async ({
  desk,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const ui = app(page);
  const paste = async (text: string) => {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await ui.tree.press("ControlOrMeta+v");
  };
  await desk.open(page, "alpha.md");
  await ui.choose(ui.row("beta"), "Copy link");
  await expect(page.getByText("Link copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe("onlythis://project/beta.md");

  await paste("onlythis://elsewhere/beta.md");
  await expect(page.getByRole("alert")).toContainText("elsewhere");
  await expect(ui.tabs).toHaveText(["alpha"]);
  await paste(`请看（${link}#heading=Far）。`);
  await expect(page.getByText("faraway")).toBeInViewport();
});
