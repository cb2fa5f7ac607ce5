import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import type { ToolResult } from "../../src/model/tool.ts";

export const frameOf = (within: Page | Locator): FrameLocator => within.frameLocator("iframe").frameLocator("iframe");

/** Each reload makes a new frame, and Playwright gives up on a check whose frame goes while it waits. */
export const afterReload = (check: () => Promise<unknown>): Promise<void> => expect(check).toPass({ timeout: 30_000 });

/** With the real mouse, which lands on what lies over the frame. */
export async function pick(page: Page, element: Locator): Promise<void> {
  await expect(page.getByRole("application")).toHaveAttribute("aria-busy", "false");
  const inner = await element.evaluate((each) => ({ ...each.getBoundingClientRect().toJSON(), room: innerWidth }));
  const outer = await page.locator("iframe").boundingBox();
  if (!outer) throw new Error("The mock-up is not on show.");
  const scale = outer.width / inner.room;
  await page.mouse.click(outer.x + (inner.x + inner.width / 2) * scale, outer.y + (inner.y + inner.height / 2) * scale);
}

/** Of the first picture in a tool's result. */
export function coloursIn(page: Page, content: ToolResult["content"]) {
  const urls = content.flatMap((block) =>
    block.type === "image" ? `data:${block.mimeType};base64,${block.data}` : [],
  );
  return page.evaluate(async (src = "") => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const { width, height } = image;
    const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const has = (test: (red: number, green: number, blue: number) => boolean) =>
      data.some((red, at) => at % 4 === 0 && test(red, data[at + 1], data[at + 2]));
    return {
      width,
      height,
      hasBlue: has((red, _, blue) => red < 20 && blue > 235),
      hasWhite: has((...all) => Math.min(...all) > 200),
      hasRed: has((red, green, blue) => red > green + 100 && blue < 200),
    };
  }, urls[0]);
}
