import { expect, test } from "../harness/index.ts";
import { app } from "../shell/app.ts";
import { caretAfter, editorOf, expectFile, lineWith, openPage, selectEndOf } from "./editor.ts";

const WORDS = " and more".repeat(16);

test("a letter touches nothing but its own words, whatever is styled below it", async ({ desk, page }) => {
  await openPage(
    desk,
    page,
    `Status\n\n${"Some *aside*, some `code` and a [link](https://example.com).\n\n".repeat(40)}`,
  );
  await caretAfter(page, "Status");
  await page.keyboard.type(" is");
  const touched = await editorOf(page).evaluateHandle((content) => {
    const kinds = new Set<string>();
    new MutationObserver((records) => {
      for (const { type, target } of records) kinds.add(`${type} of ${target.nodeName}`);
    }).observe(content, { subtree: true, childList: true, attributes: true, characterData: true });
    return kinds;
  });
  await page.keyboard.type("land");
  expect(await touched.evaluate((kinds) => [...kinds])).toEqual(["characterData of #text"]);
});

for (const [length, lines] of Object.entries({ short: 1, long: 200 }))
  test(`line numbers follow a line that wraps as it is typed, in a ${length} file`, async ({ desk, page }) => {
    await openPage(desk, page, `first\nsecond\n${"later\n".repeat(lines)}`, "notes.txt");
    const topOfLine = async () => (await lineWith(page, "second").boundingBox())?.y ?? Number.NaN;
    const before = await topOfLine();
    await caretAfter(page, "first");
    await page.keyboard.type(WORDS);
    const after = await topOfLine();
    expect(after).toBeGreaterThan(before);
    const number = page.locator(".cm-gutterElement", { hasText: /^2$/ });
    await expect.poll(async () => (await number.boundingBox())?.y).toBeCloseTo(after, 0);
  });

test("typing scrolls only once it nears the foot of the pane", async ({ desk, page }) => {
  await openPage(desk, page, `Start\n\n${"Later.\n\n".repeat(60)}`);
  const scroller = page.locator(".cm-scroller");
  await caretAfter(page, "Start");
  await page.keyboard.type(WORDS);
  expect(await scroller.evaluate(({ scrollTop }) => scrollTop)).toBe(0);
  await page.keyboard.type(`${"\n".repeat(40)}The last${WORDS}`);
  const room = async () => {
    const [pane, line] = [await scroller.boundingBox(), await lineWith(page, "The last").boundingBox()];
    return pane && line && pane.y + pane.height - line.y - line.height;
  };
  await expect.poll(room).toBeGreaterThan(40);
});

test("the words of a deep list stay in a narrow pane", async ({ desk, page }) => {
  await page.setViewportSize({ width: 400, height: 900 });
  const items = Array.from({ length: 16 }, (_, depth) => `${"  ".repeat(depth)}- item`);
  await openPage(desk, page, items.join("\n"));
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type(" and *more*");
  await expect(page.getByText("more")).toBeInViewport({ ratio: 1 });
  expect(await page.locator(".cm-scroller").evaluate(({ scrollLeft }) => scrollLeft)).toBe(0);
});

test("with Caps Lock, which turns the letter's case round, a shortcut is still the same one", async ({
  desk,
  page,
}) => {
  await openPage(desk, page, "Status\n");
  await caretAfter(page, "Status");
  await page.keyboard.type("!");
  await page.keyboard.press("Home");
  await page.keyboard.type("A ");
  await expectFile(desk, "A Status!\n");
  await page.keyboard.press("ControlOrMeta+Z");
  await expectFile(desk, "Status!\n");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expectFile(desk, "A Status!\n");

  await selectEndOf(page, "Status!");
  await page.keyboard.press("ControlOrMeta+Shift+m");
  await expect(app(page).banner("Fence")).toContainText("Only change this");
  await app(page).showHistory();
  await editorOf(page).press("ControlOrMeta+Shift+y");
  await expect(page.getByRole("tabpanel", { name: "Queue" })).toBeVisible();
  await editorOf(page).press("ControlOrMeta+Shift+f");
  await expect(page.locator("[data-side-panel=left] input")).toBeFocused();
});
