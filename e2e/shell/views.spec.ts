import { gzipSync } from "node:zlib";
import { AxeBuilder } from "@axe-core/playwright";
import type { Response } from "@playwright/test";
import { expect, test } from "../harness/index.ts";
import { app, boardOf } from "./app.ts";
import { tour } from "./tour.ts";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 800],
] as const) {
  test(`every view fits and axe finds nothing serious: ${colorScheme}, ${width} px`, async ({ desk, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    page.on("pageerror", (error) => expect.soft(error).toBeUndefined());
    await tour(desk, page, async (view) => {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ["violations"] })
        .analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const findings = serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect.soft(findings, view).toEqual([]);
      expect.soft(await page.evaluate(() => document.body.scrollWidth), view).toBe(width);
    });
  });
}

test("the first load, with a board on screen, is under 350 kB gzipped", async ({ desk, page }) => {
  desk.write("board.canvas", boardOf({ a: "# A card\n\nwith **Markdown**" }));
  const responses: Response[] = [];
  page.on("response", (response) => response.url().includes("/api/") || responses.push(response));
  await desk.open(page);
  await expect(app(page).card("a").getByRole("heading")).toHaveText("A card");
  const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body()).length));
  const total = sizes.reduce((sum, size) => sum + size, 0);
  console.log(`First load: ${total} bytes gzipped, in ${sizes.length} files`);
  expect(total).toBeLessThan(350_000);
});
