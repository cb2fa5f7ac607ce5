import { readFileSync } from "node:fs";
import { BLUE, decodeImage, makeImage, RED } from "../../src/workspace/pictures/testing/images.ts";
import { expect, frame, PATH, type Spot, test } from "./fixtures.ts";

const STYLES = [undefined, "ratio", "repeat"];
/** Four in each frame. The picture is twice as wide as tall, red and then blue. */
const SPOTS = STYLES.flatMap((_, at) =>
  [
    [10, 10],
    [10, 100],
    [30, 100],
    [150, 100],
  ].map(([x, y]): Spot => [at * 220 + x, y]),
);
const EXPECTED = "rrrb" + "-rrb" + "rrbb";

const named = (colors: number[][]) =>
  colors.map(([red, green, blue]) => (green > 80 ? "-" : red > blue ? "r" : "b")).join("");

test("P1 a frame's background covers, fits or repeats, on screen, in an export and for a model", async ({
  board,
  desk,
  page,
}) => {
  desk.write(
    "flag.png",
    makeImage(40, 20, (x) => (x < 20 ? RED : BLUE)),
  );
  const frames = STYLES.map((backgroundStyle, at) => ({
    ...frame(`f${at}`, at * 220, 0, 200, 200),
    label: undefined,
    background: "flag.png",
    backgroundStyle,
  }));
  await board.start(frames, [], { x: 40, y: 200, zoom: 1 });
  await expect.poll(async () => named(await board.paintAtAll(SPOTS.map(([x, y]) => [x + 40, y + 200])))).toBe(EXPECTED);
  expect(named([await board.paintAt([250, 300])])).toBe("-");

  await board.click([400, 600], "right");
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: /^Export .* SVG/ }).click();
  const exported = await page.evaluate(
    async ({ svg, spots }) => {
      const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, -24, -24);
      return spots.map(([x, y]) => [...(context?.getImageData(x, y, 1, 1).data ?? [])]);
    },
    { svg: readFileSync(await (await download).path(), "utf8"), spots: SPOTS },
  );
  expect(named(exported)).toBe(EXPECTED);

  const redForModel = async () => {
    const { content } = await desk.call("link_read", { link: `onlythis://project/${PATH}#f2`, image: true });
    return content.flatMap((block) => (block.type === "image" ? decodeImage(block).count(RED) : []));
  };
  expect((await redForModel())[0]).toBeGreaterThan(30_000);
  await board.click([40 + 440, 300]);
  await board.selectionBar.getByRole("button", { name: "Only this" }).click();
  await expect.poll(redForModel).toEqual([0]);
});
