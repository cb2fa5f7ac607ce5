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

for (const [path, text, most] of [
  ["board.canvas", boardOf({ a: "# A title\n\nwith **Markdown**" }), 295],
  ["page.md", "# A title\n\nwith **Markdown**\n", 300],
] as const) {
  test(`the first load, with ${path} on screen, is under ${most} kB gzipped`, async ({ desk, page }) => {
    desk.write(path, text);
    // More is fetched once the tab has stood for some seconds, which a slow machine must not count.
    await page.addInitScript(() => {
      const real = window.setTimeout;
      const short = (run: () => void, ms = 0) => (ms < 5000 ? real(run, ms) : 0);
      Object.assign(window, { setTimeout: short });
    });
    const responses: Response[] = [];
    page.on("response", (response) => response.url().includes("/api/") || responses.push(response));
    await desk.open(page, path);
    await expect(app(page).view(path).locator("h1, .page-heading").first()).toContainText("A title");
    const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body()).length));
    const total = sizes.reduce((sum, size) => sum + size, 0);
    console.log(`First load of ${path}: ${total} bytes gzipped, in ${sizes.length} files`);
    expect(total).toBeLessThan(most * 1000);
  });
}

test("a fence shows before any document, and clicks and keys wait for code on its way", async ({ desk, page }) => {
  const ui = app(page);
  desk.write("plan.md", "# Plan\n\n## Steps\n\n");
  desk.write("notes.md", "# Notes\n");
  await desk.request("fence.set", { pointers: [{ kind: "whole", path: "notes.md" }] });
  const [gate, late] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await page.route(/\/assets\/(?!index-|rolldown-runtime).*\.js$/, (route) =>
    gate.promise.then(() => route.continue()),
  );
  await desk.open(page, "plan.md");
  await expect(ui.banner("Fence")).toContainText("notes.md");
  await expect(ui.editor("plan.md")).toBeHidden();
  await page.route(/\/assets\/(Outline|completion-list)-/, (route) => late.promise.then(() => route.continue()));
  gate.resolve();

  await expect(ui.editor("plan.md")).toBeFocused();
  await ui.button("Outline").click();
  await ui.editor("plan.md").press("ControlOrMeta+End");
  await page.keyboard.type("[[not");
  late.resolve();
  await expect(page.getByRole("option", { name: "notes" })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Outline" })).toContainText("Steps");
});
