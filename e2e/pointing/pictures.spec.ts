import type { Locator, Page } from "@playwright/test";
import { BLUE, decodeImage, makeImage, RED, withOrientation } from "../../src/workspace/pictures/testing/images.ts";
import { expect, test } from "../harness/index.ts";

const GREEN = [0, 255, 0, 255];
const PINK = [255, 31, 90, 255];

/** Red, with a button from 96, 48 to 208, 112. */
const shotWith = (color) => makeImage(400, 200, (x, y) => (x >= 96 && x < 208 && y >= 48 && y < 112 ? color : RED));

const imagesOf = ({ content }) => content.filter(({ type }) => type === "image").map(decodeImage);

/** Between two places in a picture that is `width` pixels wide. */
async function drag(page: Page, layer: Locator, width: number, ...places: number[][]) {
  const shown = await layer.boundingBox();
  for (const [index, [x, y]] of places.entries()) {
    await page.mouse.move(shown.x + (x * shown.width) / width, shown.y + (y * shown.width) / width, { steps: 3 });
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

const layerOf = (page: Page) => page.getByRole("img", { name: "Drag to point at a region" });

test("a region with an arrow and a pasted picture reaches the agent, and then shows beside its replacement", async ({
  desk,
  page,
  context,
}) => {
  desk.write("shot.png", shotWith(BLUE));
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await desk.open(page, "shot.png");
  const layer = layerOf(page);
  await layer.hover();
  await page.keyboard.press("=");
  await expect(page.getByRole("toolbar", { name: "Picture" })).toContainText("140%");
  await drag(page, layer, 400, [198, 102], [106, 58]);
  await page.keyboard.press("a");
  await drag(page, layer, 400, [125, 80], [175, 80]);

  await page.getByRole("button", { name: "Add a note" }).click();
  await page.keyboard.type("Make it green");
  await page.evaluate(
    (bytes) =>
      navigator.clipboard.write([
        new ClipboardItem({ "image/png": new Blob([new Uint8Array(bytes)], { type: "image/png" }) }),
      ]),
    [...makeImage(30, 20, () => GREEN)],
  );
  await page.keyboard.press("ControlOrMeta+V");
  await expect(page.getByRole("img", { name: "Pasted picture" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(layer.locator("..").locator("[data-pin=queued]")).toBeVisible();

  const agent = await desk.mcp();
  const pulled = await agent.call("canvas_pull");
  expect(pulled.text).toMatch(/Make it green\nRegion 9\d × 4\d at 10\d, 5\d .*\n.*400 × 200 pixels/);
  const [crop, pasted] = imagesOf(pulled);
  expect([crop.count(RED), crop.isColorAt(2, 2, BLUE), crop.count(PINK) > 80]).toEqual([0, true, true]);
  expect(pasted.count(GREEN)).toBe(600);

  await layer.locator("..").locator("[data-pin]").click();
  desk.write("shot.png", shotWith(GREEN));
  const shown = async (name: string) =>
    decodeImage({ data: (await page.getByRole("img", { name }).getAttribute("src")).split(",")[1] });
  expect((await shown("As it is now")).count(GREEN)).toBe(crop.width * crop.height);
  expect((await shown("As it was")).count(BLUE)).toBe(crop.count(BLUE));
  await expect(page.locator(".region-box")).toHaveCount(0);
});

test("P1: the viewer shows a picture the way up that an agent gets it, whatever its name", async ({ desk, page }) => {
  const stored = makeImage(400, 200, (x, y) => (y >= 96 ? RED : x < 208 ? BLUE : GREEN), "jpeg");
  const cornersOf = ({ width, height, isColorAt }) =>
    [0.25, 0.75].flatMap((y) =>
      [0.25, 0.75].map((x) =>
        [RED, GREEN, BLUE].findIndex((color) => isColorAt((x * width) | 0, (y * height) | 0, color)),
      ),
    );
  desk.write("photo.png", stored);
  await desk.open(page, "photo.png");
  for (const orientation of [2, 3, 4, 5, 6, 7, 8]) {
    desk.write("photo.png", withOrientation(stored, orientation));
    const [given] = imagesOf(await desk.call("link_read", { link: "onlythis://project/photo.png" }));
    const shown = async () => decodeImage({ data: (await layerOf(page).screenshot()).toString("base64") });
    await expect.poll(async () => cornersOf(await shown())).toEqual(cornersOf(given));
  }
});

test("a box dragged on the card of a turned photo fences the agent to those pixels", async ({ desk, page }) => {
  // Upright it is 200 × 400, with the button from 88, 96 to 152, 208.
  const stored = makeImage(400, 200, (x, y) => (x >= 96 && x < 208 && y >= 48 && y < 112 ? BLUE : RED), "jpeg");
  desk.write("photo.jpg", withOrientation(stored, 6));
  const nodes = [{ id: "photo", type: "file", file: "photo.jpg", x: 0, y: 0, width: 400, height: 400 }];
  desk.write("b.canvas", JSON.stringify({ nodes, edges: [] }));
  await desk.open(page, "b.canvas");
  const card = page.locator("[data-card-id=photo]");
  await card.click();
  await page.keyboard.press("r");
  const layer = layerOf(page);
  await layer.hover();
  await drag(page, layer, 200, [92, 100], [148, 204]);
  await page.keyboard.press("d");
  await drag(page, layer, 200, [110, 120], [130, 150], [110, 180]);
  // It takes back the mark, and not the card.
  await page.keyboard.press("Backspace");
  await expect(layer.locator("path")).toHaveCount(0);
  // What the browser shows inside the box is what the agent gets.
  const seen = decodeImage({ data: (await page.locator(".region-box").screenshot()).toString("base64") });
  expect([seen.count(RED), seen.isColorAt(10, 10, BLUE)]).toEqual([0, true]);
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await expect(page.locator(".region-box[data-mark=fenced]")).toBeVisible();

  const [{ link }] = (await desk.request("fence.get", {})).pointers;
  const [crop] = imagesOf(await desk.call("link_read", { link }));
  expect([crop.count(BLUE), crop.height > 100]).toEqual([crop.width * crop.height, true]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Point at a part" })).toBeVisible();
  expect(JSON.parse(desk.read("b.canvas")).nodes).toEqual(nodes);

  // A frame on the photo shows over it, is picked by its border, and gives the part that it encloses.
  await desk.request("fence.lift", {});
  // The board moves up as the banner goes, and the drag measures it first.
  await expect(page.getByRole("button", { name: "Lift the fence" })).toBeHidden();
  await page.keyboard.press("f");
  await drag(page, card, 400, [194, 104], [246, 200]);
  await page.keyboard.type("Pay");
  await page.keyboard.press("Enter");
  await card.click({ position: { x: 150, y: 350 } });
  await expect(card.locator(".frame-over-picture")).toHaveText("Pay");
  await card.click({ position: { x: 195, y: 170 } });
  await page.getByRole("button", { name: "Add to chat" }).click();
  await expect(page.getByRole("button", { name: /^Frame “Pay”/ })).toBeVisible();
  const [framed, ...more] = imagesOf(await desk.call("canvas_pull"));
  expect([framed.count(BLUE), framed.height > 80, more]).toEqual([framed.width * framed.height, true, []]);
});
