import { readFileSync } from "node:fs";
import { card, edge, expect, type Spot, test } from "./fixtures.ts";

test("an edge goes around a card on screen, under the mouse and in an export, and holds still during a drag", async ({
  board,
  page,
}) => {
  const cards = [card("a", 60, 300), card("x", 340, 270, { height: 240 }), card("b", 620, 300)];
  await board.start(cards, [edge("a", "b", { color: "1" })]);
  const over: Spot = [480, 246];
  const straight: Spot = [420, 340];
  const isLine = async (spot: Spot) => (await board.paintAt(spot))[1] < 150;
  await expect.poll(() => isLine(over)).toBe(true);

  await board.click([400, 620], "right");
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /^Export .* SVG/ }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/d="M220 340L[^"]* 246L[^"]* 246/);

  await board.doubleClick(over);
  await page.getByRole("textbox", { name: "Edge label" }).fill("calls");
  await board.press("Enter");
  await expect.poll(() => board.saved().edges[0].label).toBe("calls");
  await board.press("Escape");

  await board.drag([420, 480], [420, 640], { beforeDrop: async () => expect(await isLine(over)).toBe(true) });
  await expect.poll(() => isLine([straight[0] + 80, straight[1]])).toBe(true);
  expect(await isLine(over)).toBe(false);
});

test("C joins two cards once, and the way back is an edge of its own that can be picked", async ({ board }) => {
  await board.start([card("a", 100, 300), card("b", 500, 300)]);
  const connect = async (first: Spot, second: Spot) => {
    await board.press("Escape");
    await board.click(first);
    await board.holding("Shift", () => board.click(second));
    await board.press("c", "c");
  };
  const sources = () => board.saved().edges.map(({ fromNode }) => fromNode);
  await connect([150, 340], [550, 340]);
  await connect([550, 340], [150, 340]);
  await expect.poll(sources).toEqual(["a", "b"]);
  for (const [y, left] of [
    [330, 1],
    [340, 0],
  ]) {
    await board.click([380, y]);
    await board.press("Delete");
    await expect.poll(() => sources().length).toBe(left);
  }
});
