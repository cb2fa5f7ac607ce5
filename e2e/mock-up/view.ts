import type { FrameLocator, Locator, Page } from "@playwright/test";

export const frameOf = (within: Page | Locator): FrameLocator => within.frameLocator("iframe").frameLocator("iframe");

/** With the real mouse, which lands on what lies over the frame. */
export async function pick(page: Page, element: Locator): Promise<void> {
  await element.waitFor();
  const inner = await element.evaluate((each) => ({ ...each.getBoundingClientRect().toJSON(), room: innerWidth }));
  const outer = await page.locator("iframe").boundingBox();
  if (!outer) throw new Error("The mock-up is not on show.");
  const scale = outer.width / inner.room;
  await page.mouse.click(outer.x + (inner.x + inner.width / 2) * scale, outer.y + (inner.y + inner.height / 2) * scale);
}
