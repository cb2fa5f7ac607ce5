import AxeBuilder from "@axe-core/playwright";
import { card, edge, expect, frame, PATH, png, type Spot, test } from "./fixtures.ts";

const grid = (count: number, columns: number) =>
  Array.from({ length: count }, (_, n) => card(`c${n}`, (n % columns) * 200, Math.floor(n / columns) * 120));

test("the wheel, Space and the middle button pan, Ctrl zooms about the pointer, and the view survives a restart", async ({
  board,
  page,
  desk,
}) => {
  await board.start([card("a", 300, 300)]);
  await board.click([600, 600]);
  await page.mouse.wheel(30, 50);
  await expect.poll(() => board.viewport()).toEqual({ x: -30, y: -50, zoom: 1 });
  await board.holding("Space", () => board.drag([300, 280], [310, 300]));
  await board.drag([300, 300], [320, 330], { button: "middle" });
  await expect.poll(() => board.viewport()).toEqual({ x: 0, y: 0, zoom: 1 });

  await board.hover([300, 300]);
  await board.holding("Control", () => page.mouse.wheel(0, -100));
  await expect.poll(async () => (await board.viewport()).zoom).toBeGreaterThan(1.2);
  const zoomed = await board.viewport();
  expect(300 * zoomed.zoom + zoomed.x).toBeCloseTo(300, -0.3);
  await expect.poll(async () => (await desk.request("viewport.get", { path: PATH }))?.zoom).toBeGreaterThan(1.2);
  await desk.stop();
  await board.open();
  expect(await board.viewport()).toEqual(zoomed);
  await board.expectSaved({ a: { x: 300, y: 300 } });
});

test("a large board keeps few cards in the DOM; fit, the minimap and a drag at the rim reach the rest", async ({
  board,
  page,
}) => {
  await board.start(grid(3000, 60));
  await expect(board.card("c0")).toBeVisible();
  await expect(board.card("c2999")).toHaveCount(0);
  await page.getByRole("img", { name: "Minimap" }).click();
  await expect(board.card("c1530")).toBeInViewport();
  await expect(board.card("c0")).toHaveCount(0);

  const before = await board.viewport();
  const pans = () => expect.poll(async () => (await board.viewport()).x).toBeGreaterThan(before.x + 50);
  await board.drag([400, 400], [2, 400], { beforeDrop: pans });
  await board.press("Escape", "Shift+1");
  await expect(board.surface.getByRole("article")).toHaveCount(0);
  await expect(page.getByRole("img", { name: "Minimap" })).toBeHidden();
});

test("the minimap draws edges, up to a frame's border", async ({ board, page }) => {
  await board.start([frame("a", 0, 0, 2000, 3000), frame("b", 3000, 0, 2000, 3000)], [edge("a", "b")]);
  const map = page.getByRole("img", { name: "Minimap" }).locator("canvas");
  const hasLineAt = (share: number) =>
    map.evaluate((canvas: HTMLCanvasElement, share) => {
      const pixels = canvas.getContext("2d")?.getImageData(canvas.width * share, canvas.height / 2 - 6, 1, 12);
      return new Set(pixels && new Uint32Array(pixels.data.buffer)).size > 1;
    }, share);
  await expect.poll(() => hasLineAt(0.5)).toBe(true);
  expect([await hasLineAt(0.33), await hasLineAt(0.67)]).toEqual([false, false]);
});

test("a selection of thousands is dragged without entering the DOM", async ({ board }) => {
  await board.start(grid(3000, 60), [edge("c0", "c1")], { x: 100, y: 200, zoom: 0.05 });
  await board.click([50, 100]);
  await board.press("ControlOrMeta+a");
  await board.drag([304, 302], [324, 332]);
  await board.expectSaved({ c0: { x: 400, y: 600 }, c2999: { x: 12_200, y: 6480 } });
  await expect(board.surface.getByRole("article")).toHaveCount(0);
});

test("the outline finds a far card, and the keyboard goes on from there", async ({ board, page }) => {
  const far = [card("far", 9000, 9000, { text: "The **needle**" }), card("next", 9400, 9000)];
  await board.start([card("a", 100, 200), frame("f", 8900, 8900, 900, 400), ...far]);
  await board.click([600, 600]);
  await board.press("ControlOrMeta+f");
  const options = page.getByRole("listbox", { name: "Cards" }).getByRole("option");
  await expect(options).toHaveText(["Card a", "Frame f", "The needle", "Card next"]);
  await page.keyboard.type("NEEDLE");
  await expect(options).toHaveCount(1);
  await board.press("ArrowDown");
  const { violations } = await new AxeBuilder({ page }).include("[data-document]").analyze();
  expect(violations).toEqual([]);
  await board.press("Enter");
  await expect(board.card("far")).toBeInViewport();
  await board.press("Alt+ArrowRight", "Shift+2");
  await board.expectSelected("next");
  await expect(page.getByLabel("Selected: Card next")).toBeAttached();
  await expect.poll(async () => (await board.viewport()).zoom).toBe(1.25);
  await board.press("Enter");
  await board.type("!");
  await board.expectSaved({ next: { text: "Card next!" } });
});

test("from afar an image is still a picture, and follows its file", async ({ board, desk }) => {
  desk.write("photo.png", png(40, 30, [200, 0, 0]));
  const photo = card("photo", 1000, 2000, { type: "file", file: "photo.png", width: 400, height: 300 });
  await board.start([photo], [], { x: 0, y: 0, zoom: 0.1 });
  await expect.poll(() => board.paintAt([120, 215])).toEqual([200, 0, 0]);
  desk.write("photo.png", png(80, 60, [0, 0, 200]));
  await expect.poll(() => board.paintAt([120, 215])).toEqual([0, 0, 200]);
});

test("what a pan uncovers and a move leaves behind is painted as a fresh load paints it", async ({
  board,
  page,
  desk,
}) => {
  const cards = grid(900, 30).map((each, n) => ({ ...each, color: String(n % 7) }));
  await board.start([frame("f", 2380, 1180, 600, 360), ...cards], [edge("c400", "c465", { label: "label" })], {
    x: 0,
    y: 0,
    zoom: 0.3,
  });
  await board.hover([400, 400]);
  await page.mouse.wheel(500, 390);
  await expect.poll(() => desk.request("viewport.get", { path: PATH })).toMatchObject({ x: -500, y: -390 });
  const cardPaint = await board.paintAt([106, 97]);
  await desk.call("canvas_edit", {
    ops: [
      { op: "update", id: "c400", x: 2050, y: 1900 },
      { op: "remove", id: "f" },
    ],
  });
  await expect.poll(() => board.paintAt([106, 97])).not.toEqual(cardPaint);
  const spots = Array.from({ length: 4000 }, (_, n): Spot => [(n * 13) % 800, (n * 7) % 790]);
  const sample = () => board.paintAtAll(spots);
  const edited = await sample();
  await board.open();
  const fresh = await sample();
  const differing = fresh.filter((pixel, n) => pixel.some((channel, c) => Math.abs(channel - edited[n][c]) > 48));
  expect(new Set(fresh.map(String)).size).toBeGreaterThan(20);
  expect(differing).toEqual([]);
});

test("a card that has no element shows its words as paint, also after it was painted bare", async ({ board, page }) => {
  // More are near than the DOM takes, and it takes those nearest to the middle.
  const crowd = Array.from({ length: 320 }, (_, n) => card(`c${n}`, 340 + (n % 20), 340 + Math.floor(n / 20)));
  const rim = [card("seen", 10, 10, { text: "# WWWW" }), card("beyond", -290, 110, { text: "# WWWW" })];
  await board.start([...crowd, ...rim]);
  const hasInk = async (x: number, y: number) => {
    const spots = Array.from({ length: 80 }, (_, n): Spot => [x + 16 + n, y + 28]);
    return (await board.paintAtAll(spots)).some(([red]) => red < 100);
  };
  await expect(board.surface.locator("[data-card-id]")).toHaveCount(300);
  await expect.poll(() => hasInk(10, 10)).toBe(true);

  await board.hover([600, 600]);
  // The first pan paints a margin, and the second stays within it.
  for (const [by, x] of [
    [20, 20],
    [280, 300],
  ] as const) {
    await page.mouse.wheel(-by, 0);
    await expect.poll(() => board.viewport()).toMatchObject({ x });
  }
  await expect.poll(() => hasInk(10, 110)).toBe(true);
  await expect(board.surface.locator("[data-card-id=seen], [data-card-id=beyond]")).toHaveCount(0);
});

test.describe("on a sharp touch screen", () => {
  test.use({ hasTouch: true, deviceScaleFactor: 2 });

  test("a finger pans, selects and drags, two pinch, and the canvas has a pixel for each of the screen's", async ({
    board,
    page,
  }) => {
    await board.start([card("a", 300, 300)]);
    const canvas = board.surface.locator("> canvas").first();
    expect(await canvas.evaluate((each: HTMLCanvasElement) => each.width / each.getBoundingClientRect().width)).toBe(2);

    const devtools = await page.context().newCDPSession(page);
    async function swipe(...fingers: [Spot, Spot][]) {
      const touch = (type: "touchStart" | "touchMove", share: number) => {
        const touchPoints = fingers.map(([from, to], id) => {
          const [x, y] = board.onPage([from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]);
          return { x, y, id };
        });
        return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
      };
      await touch("touchStart", 0);
      for (const share of [0.5, 1]) await touch("touchMove", share);
      await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await swipe([
      [350, 340],
      [400, 400],
    ]);
    await expect.poll(() => board.viewport()).toEqual({ x: 50, y: 60, zoom: 1 });
    await page.touchscreen.tap(...board.onPage([430, 400]));
    await board.expectSelected("a");
    await swipe([
      [430, 400],
      [430, 500],
    ]);
    await board.expectSaved({ a: { x: 300, y: 400 } });
    await swipe(
      [
        [300, 200],
        [200, 200],
      ],
      [
        [500, 200],
        [600, 200],
      ],
    );
    await expect.poll(async () => (await board.viewport()).zoom).toBeCloseTo(2);
  });
});
