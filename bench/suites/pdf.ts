// A PDF of 500 full pages: in the viewer, for an agent with no tab open, and in search.
import { chromium } from "@playwright/test";
import { startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { makePdf, pageSaying } from "../../src/workspace/pdf/testing/pdfs.ts";
import type { Row } from "../row.ts";
import { median, timed } from "../timing.ts";

const PAGES = 500;
const ROUNDS = 5;
const TARGET_MS = 1000;

const linesOf = (page: number) =>
  Array.from(
    { length: 46 },
    (_, line) => `Line ${line} of sheet${page} says what the quarterly figures came to in each region.`,
  );

export default async function measure(): Promise<Row[]> {
  const desk = startDesk();
  const browser = await chromium.launch(launchOptions());
  try {
    desk.write("report.pdf", makePdf(Array.from({ length: PAGES }, (_, at) => pageSaying(...linesOf(at + 1)))));
    desk.write("notes.md", "# Notes\n");
    await desk.start();
    async function answering(wanted: string, tool: string, args: object): Promise<void> {
      for (;;) {
        const { text } = await desk.call(tool, args);
        if (text.includes(wanted)) return;
        if (!text.includes("partial")) throw new Error(`${tool} did not give ${wanted}: ${text}`);
      }
    }
    const read = (page: number) =>
      timed(() => answering(`sheet${page} `, "link_read", { link: `onlythis://project/report.pdf#page=${page}` }));
    const search = (page: number) =>
      timed(() => answering(`#page=${page}`, "knowledge_query", { query: `sheet${page}` }));

    const shown = [];
    for (let round = 0; round < ROUNDS; round++) {
      // A new profile each time, so that pdf.js is fetched and compiled as on a first use.
      const page = await browser.newPage();
      await desk.open(page, "notes.md");
      await page.locator(".cm-line").first().waitFor();
      const row = page.getByRole("treeitem", { name: "report" });
      shown.push(
        await row.evaluate(async (element: HTMLElement) => {
          const started = performance.now();
          element.click();
          // Its text is laid over a page once the page is drawn.
          while (!document.querySelector('[data-page-number="1"] .textLayer span'))
            await new Promise(requestAnimationFrame);
          return performance.now() - started;
        }),
      );
      await page.close();
    }
    const first = median(shown);
    const row = (measure: string, ours: number): Row => ({ measure, unit: "ms", ours });
    return [
      { ...row(`First page of ${PAGES}, from the click`, first), target: "under 1 s", met: first < TARGET_MS },
      row("A page's text and picture for an agent, with no worker running", await read(250)),
      row("Another page", median([await read(100), await read(300), await read(500)])),
      row("The first search, which reads all pages", await search(400)),
      row("Another search", median([await search(10), await search(200), await search(499)])),
    ];
  } finally {
    await browser.close();
    await desk.close();
  }
}
