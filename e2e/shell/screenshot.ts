// Takes the README's screenshot from the built product and `example/`:  node e2e/shell/screenshot.ts
// Given a folder, it saves every view there instead, light and dark, wide and narrow.
import { statSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContextOptions, chromium, type Page } from "@playwright/test";
import { launchOptions } from "../../scripts/chromium.ts";
import { type Desk, expect, startDesk } from "../harness/index.ts";
import { app } from "./app.ts";
import { tour, workOnExample } from "./tour.ts";

const README_PICTURE = join(import.meta.dirname, "../../docs/screenshot.png");
const LARGEST_BYTES = 400_000;

async function onFreshDesk(options: BrowserContextOptions, work: (desk: Desk, page: Page) => Promise<void>) {
  const desk = startDesk({ name: "example" });
  const browser = await chromium.launch(launchOptions());
  try {
    await work(desk, await browser.newPage(options));
  } finally {
    await browser.close();
    await desk.close();
  }
}

async function takeReadmePicture(desk: Desk, page: Page): Promise<void> {
  const ui = app(page);
  await workOnExample(desk);
  await desk.open(page, "notes/spec.md");
  await expect(ui.editor("notes/spec.md")).toBeVisible();
  await ui.row("board").click();
  await expect(ui.card("schedule").getByRole("table")).toBeVisible();
  await ui.queue.first().getByRole("button", { expanded: false }).click();
  await expect(ui.queue.first()).toContainText("The agent gets exactly this");
  await page.screenshot({ path: README_PICTURE, animations: "disabled" });
  const { size } = statSync(README_PICTURE);
  if (size > LARGEST_BYTES) throw new Error(`The picture is ${size} bytes, over the limit of ${LARGEST_BYTES}.`);
  console.log(`Saved ${README_PICTURE} (${size} bytes)`);
}

async function takeEveryView(folder: string): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    for (const width of [1440, 800]) {
      await onFreshDesk({ colorScheme, viewport: { width, height: 800 } }, (desk, page) =>
        tour(desk, page, async (view) => {
          await page.screenshot({ path: join(folder, `${view}-${colorScheme}-${width}.png`) });
        }),
      );
    }
  }
}

const [folder] = process.argv.slice(2);
if (folder) await takeEveryView(folder);
else await onFreshDesk({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1.5 }, takeReadmePicture);
