import type { Page } from "@playwright/test";
import { expect, test } from "../harness/index.ts";
import { caretAfter, editorOf, expectFile, lineWith, openPage, patch, selectEndOf } from "./editor.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PLAN = "# Plan\n\nintro\n\n## Risks\n\nthe launch may slip\n\n## Costs\n\nmoney\n";

async function copiedLink(page: Page): Promise<string> {
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("onlythis://");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText(""));
  return link;
}

test("P1, P4: a passage just typed is queued with its note, stays marked and follows edits", async ({ desk, page }) => {
  await openPage(desk, page, PLAN);
  await caretAfter(page, "slip");
  await page.keyboard.type(" badly");
  await selectEndOf(page, "slip badly");
  await page.getByRole("button", { name: "Add a note" }).click();
  await page.keyboard.type("soften this\n");
  await expect(page.locator(".page-mark-queued")).toHaveText("slip badly");
  await patch(desk, "the launch", "a new line\n\nour launch");
  await expect(lineWith(page, "our launch")).toBeVisible();
  await page.getByRole("list", { name: "Queue" }).getByRole("listitem").hover();
  await expect(page.locator(".page-mark-lit")).toHaveText("slip badly");

  const { text } = await desk.call("canvas_pull");
  expect(text).toMatch(/slip badly/);
  expect(text).toMatch(/soften this/);
  expect(text).not.toMatch(/launch|money/);
  await expect(page.locator(".page-mark-queued")).toHaveCount(0);
});

test("P1, P8: a heading's menu points at its section, and the bar at the page", async ({ desk, page }) => {
  await openPage(desk, page, PLAN);
  const choose = async (name: string) => {
    await lineWith(page, "Risks").hover();
    await page.getByRole("button", { name: "Point at this section" }).click();
    await page.getByRole("menuitem", { name }).click();
  };
  await choose("Copy link");
  expect(await copiedLink(page)).toBe("onlythis://project/plan.md#heading=Risks");
  await page.getByRole("button", { name: "Copy link: the whole page" }).click();
  expect(await copiedLink(page)).toBe("onlythis://project/plan.md");
  await choose("Only this");
  await expect(page.locator(".page-bar[data-mark=fenced]")).toBeVisible();
  expect((await desk.call("file_read", { path: "plan.md" })).text).not.toContain("money");
});

test("P6: the selection in a code file outlasts the focus, and its link reads the same", async ({ desk, page }) => {
  await openPage(desk, page, "const first = 1;\r\nconst second = 2;\r\n", "a.ts");
  await selectEndOf(page, "second = 2;");
  await page.keyboard.press("ControlOrMeta+Shift+C");
  const link = await copiedLink(page);
  await editorOf(page).blur();
  await expect.poll(async () => (await desk.call("selection_read")).text).toContain("second = 2;");
  const { text } = await desk.call("link_read", { link });
  expect(text).toContain("second = 2;");
  expect(text).not.toContain("const");
  await caretAfter(page, "first");
  await expect.poll(async () => (await desk.call("selection_read")).text).toMatch(/^NOTHING_SELECTED/);
});

test("reference_open shows a place without taking the caret, and a clicked link goes to its place", async ({
  desk,
  page,
}) => {
  const link = "onlythis://project/plan.md#heading=Far";
  const rest = `\n\nSee ${link}.\n\n${"filler\n\n".repeat(300)}## Far\n\naway\n`;
  await openPage(desk, page, `typing${rest}`);
  await caretAfter(page, "typing");
  await desk.call("reference_open", { link });
  await expect(page.locator(".page-mark-revealed", { hasText: "away" })).toBeInViewport();
  await page.keyboard.type(" on");
  await expectFile(desk, `typing on${rest}`);
  await editorOf(page).getByText(link).click();
  await expect(lineWith(page, "away")).toBeInViewport();
});

test("W8: each hunk of an agent's change is kept or undone by itself", async ({ desk, page }) => {
  await openPage(desk, page, PLAN);
  const edits = [
    { old: "intro", new: "summary" },
    { old: "money", new: "time" },
  ];
  await desk.call("file_patch", { path: "plan.md", edits });
  await expect(page.locator(".page-mark-unseen")).toHaveText(["summary", "time"]);
  await caretAfter(page, "slip");
  await page.keyboard.type(" a week");
  await page.getByRole("button", { name: /^Undo: .* replaced “money”/ }).click();
  await expect(page.locator(".page-mark-unseen")).toHaveText(["summary"]);
  await page.getByRole("button", { name: "Keep this change" }).click();
  await expect(page.locator(".page-mark-unseen")).toHaveCount(0);
  await expectFile(desk, PLAN.replace("intro", "summary").replace("slip", "slip a week"));
});
