import type { Page } from "@playwright/test";
import { makePdf, pageSaying } from "../../src/workspace/pdf/testing/pdfs.ts";
import { expect, test } from "../harness/index.ts";
import { app, boardOf } from "../shell/app.ts";

/** Between two places on a page of 612 points across. */
async function drag(page: Page, number: number, ...ends: [number, number][]): Promise<void> {
  const sheet = await page.locator(`[data-sheet="${number}"]`).boundingBox();
  if (!sheet) throw new Error(`Page ${number} is not in sight.`);
  for (const [index, [x, y]] of ends.entries()) {
    await page.mouse.move(sheet.x + (x * sheet.width) / 612, sheet.y + (y * sheet.width) / 612, { steps: 3 });
    await (index === 0 ? page.mouse.down() : page.mouse.up());
  }
}

test("P1: a person finds a word in a PDF, and points at text, a box and a page of it", async ({ desk, page }) => {
  const turned = { ...pageSaying("above words", "chosen line", "below words", "boxed figure"), rotate: 90, margin: 20 };
  const pages = [pageSaying("cover"), {}, ...Array(9).fill(pageSaying("filler")), turned];
  desk.write("report.pdf", makePdf(pages));
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  desk.write("notes.md", "# Notes\n\nSee [[report.pdf#page=1|the cover]].\n");
  await desk.open(page, "notes.md");
  const { button, queue, view } = app(page);
  await page.locator("[data-link]", { hasText: "the cover" }).click();
  const selection = page.getByRole("toolbar", { name: "Selection" });
  await expect(page.locator(".textLayer").getByText("cover")).toBeVisible();
  await expect(selection).toContainText("Page 1");

  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).fill("chosen");
  await expect(view("report.pdf").getByRole("status").filter({ hasText: "1 of 1" })).toBeVisible();
  await expect(page.locator(".textLayer .highlight")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(page.locator(".textLayer .highlight")).toHaveCount(0);

  await drag(page, 12, [73, 83], [137, 83]);
  expect(await page.evaluate(() => String(getSelection()))).toBe("chosen line");
  await selection.getByRole("button", { name: "Add to chat" }).click();
  await expect(queue).toHaveCount(1);
  await button("Drag a box").click();
  await drag(page, 12, [60, 104], [200, 130]);
  await page.keyboard.press("ControlOrMeta+Shift+L");
  await expect(queue).toHaveCount(2);
  await page.getByRole("textbox", { name: "Page" }).fill("2");
  await page.keyboard.press("Enter");
  await expect(page.locator('[data-sheet="2"]')).toContainText("No text");
  await button("Page 2").first().click();
  await selection.getByRole("button", { name: "Add to chat" }).click();
  await expect(queue).toHaveCount(3);

  // A new version is shown at the same place, and a locked one says why it is not.
  const { text, content } = await desk.call("canvas_pull");
  desk.write("report.pdf", makePdf(pages.with(1, pageSaying("rewritten"))));
  await expect(page.locator(".textLayer").getByText("rewritten")).toBeInViewport();
  desk.write("report.pdf", makePdf(pages, { isLocked: true }));
  await expect(view("report.pdf")).toContainText("locked with a password");

  expect(text).toMatch(/on page 12.*\nchosen line\n.*on page 12.*\nboxed figure\n.*Page 2 .*has no text/s);
  expect(text).not.toMatch(/above|below|filler|cover/);
  expect(content.filter(({ type }) => type === "image")).toHaveLength(3);
  expect(errors).toEqual([]);
});

test("P1: a page that the daemon would turn otherwise than the pane has no regions", async ({ desk, page }) => {
  const short = { ...pageSaying("first line", "second line"), height: 150 };
  desk.write(
    "odd.pdf",
    makePdf([
      { ...short, turned: 135 },
      { ...short, turned: 200 },
      { ...short, rotate: 270, margin: 9 },
    ]),
  );
  await desk.open(page, "odd.pdf");
  for (const number of [1, 2]) await expect(page.locator(`[data-sheet="${number}"]`)).toContainText("no regions");
  await expect(page.locator(".textLayer").getByText("second line")).toHaveCount(3);
  const selection = page.getByRole("toolbar", { name: "Selection" });
  await drag(page, 3, [73, 83], [137, 83]);
  await expect(selection).toContainText("Region");
  await drag(page, 1, [73, 83], [137, 83]);
  expect(await page.evaluate(() => String(getSelection()))).toBe("second line");
  await expect(selection).toBeHidden();
  await expect(page.locator('[data-sheet="3"]')).not.toContainText("no regions");
});

test("a page that search finds is dragged to a board, whose card shows it and leads back to it", async ({
  desk,
  page,
}) => {
  desk.write("report.pdf", makePdf([pageSaying("cover"), pageSaying("filler"), pageSaying("quokka habitat")]));
  desk.write("board.canvas", boardOf({}));
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await desk.open(page, "board.canvas");
  const { view } = app(page);
  await view("board.canvas").getByRole("application").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await page.getByRole("combobox", { name: /Search/ }).fill("quokka");
  await page.getByRole("option", { name: /Page 3/ }).dragTo(view("board.canvas"));
  const card = page.locator("[data-card-id]");
  await expect(card).toContainText("report.pdf › page 3");
  await expect.poll(() => card.locator("img").evaluate((image: HTMLImageElement) => image.naturalHeight)).toBe(1400);
  await expect.poll(() => desk.read("board.canvas")).toContain('"#page=3"');
  expect(fetched.filter((url) => /assets.*pdf/i.test(url))).toEqual([]);

  await card.dblclick();
  await expect(page.locator(".textLayer").getByText("quokka habitat")).toBeInViewport();
  await expect(view("report.pdf").getByRole("toolbar", { name: "Selection" })).toContainText("Page 3");
});
