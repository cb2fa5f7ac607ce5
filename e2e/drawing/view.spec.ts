import type { Page } from "@playwright/test";
import { obsidianDrawing, twoFrames } from "../../src/model/drawing/testing/drawings.ts";
import { expect, test } from "../harness/index.ts";

const sheetOf = (page: Page) => page.getByRole("application", { name: "Drawing" });
const rowOf = (page: Page, name: string) =>
  page.getByRole("region", { name: "Frames" }).getByRole("listitem").filter({ hasText: name });
const marked = (page: Page, mark: string) =>
  page
    .locator(`.drawing-mark[data-mark=${mark}]`)
    .evaluateAll((marks) => marks.map((each) => each.getAttribute("data-element-id")));

async function boxOf(page: Page, words: string) {
  const box = await sheetOf(page).getByText(words).boundingBox();
  if (!box) throw new Error(`"${words}" is not drawn`);
  return box;
}

test("P1 each listed frame can be lit, linked, queued and fenced to, and gives only its members", async ({
  desk,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  desk.write("flows.excalidraw", twoFrames());
  await desk.open(page, "flows.excalidraw");
  await rowOf(page, "Login").hover();
  await expect.poll(() => marked(page, "lit")).toEqual(["login", "button"]);

  await rowOf(page, "Login").getByRole("button", { name: "Copy link" }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe("onlythis://project/flows.excalidraw#login");
  await rowOf(page, "Login").getByRole("button", { name: "Add to chat" }).click();
  await expect.poll(() => marked(page, "queued")).toEqual(["login"]);
  const { text } = await desk.call("canvas_pull");
  expect(text).toContain("Sign in");
  expect(text).not.toMatch(/Stray note|Price list|Billing/);

  await rowOf(page, "Billing").getByRole("button", { name: "Only this" }).click();
  await expect.poll(() => marked(page, "fenced")).toEqual(["billing"]);
  expect((await desk.call("link_read", { link: "onlythis://project/flows.excalidraw#button" })).text).toMatch(
    /^OUTSIDE_FENCE/,
  );
  expect(desk.read("flows.excalidraw")).toBe(twoFrames());
});

test("it pans and zooms, a click is the selection, and an agent can show a frame", async ({ desk, page }) => {
  desk.write("flows.excalidraw", twoFrames());
  await desk.open(page, "flows.excalidraw");
  const start = await boxOf(page, "Sign in");
  await page.mouse.move(start.x + 5, start.y + 5);
  await page.mouse.down();
  await page.mouse.move(start.x + 65, start.y + 45, { steps: 4 });
  await page.mouse.up();
  expect((await boxOf(page, "Sign in")).x).toBeCloseTo(start.x + 60, 0);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await boxOf(page, "Sign in")).width).toBeGreaterThan(start.width * 1.1);

  await page.mouse.click(start.x + 65, start.y + 45);
  await expect.poll(async () => (await desk.call("selection_read")).text).toContain("id=button rectangle: Sign in");
  await desk.call("reference_open", { link: "onlythis://project/flows.excalidraw#billing" });
  await expect.poll(() => marked(page, "revealed")).toEqual(["billing"]);
  await expect(sheetOf(page).getByText("Price list")).toBeInViewport();
  expect(await marked(page, "selected")).toEqual(["button"]);
});

test("it follows its file, and keeps the last picture while the file is broken", async ({ desk, page }) => {
  desk.write("flows.excalidraw", twoFrames());
  await desk.open(page, "flows.excalidraw");
  await expect(sheetOf(page).getByText("Sign in")).toBeVisible();
  desk.write("flows.excalidraw", '{"elements":[');
  await expect(page.getByRole("status", { name: "Problem with the drawing" })).toContainText("line 1");
  await expect(sheetOf(page).getByText("Sign in")).toBeVisible();
  desk.write("flows.excalidraw", twoFrames("<img src=x onerror=alert(1)>"));
  await expect(sheetOf(page).getByText("<img src=x onerror=alert(1)>")).toBeVisible();
  await expect(page.getByRole("status", { name: "Problem with the drawing" })).toHaveCount(0);
});

test("Obsidian's compressed drawing opens as a drawing under a plain .md name, and no tool writes it", async ({
  desk,
  page,
}) => {
  const original = obsidianDrawing(twoFrames(), { caption: "登录" });
  desk.write("Sketch.md", original);
  await desk.open(page, "Sketch.md");
  await expect(sheetOf(page).getByText("登录")).toBeVisible();
  expect((await desk.call("link_read", { link: "onlythis://project/Sketch.md#login" })).text).toContain("登录");
  expect((await desk.call("file_patch", { path: "Sketch.md", edits: [{ old: "登录", new: "x" }] })).isError).toBe(true);
  expect(desk.read("Sketch.md")).toBe(original);
});
