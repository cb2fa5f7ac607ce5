import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { chromium, type Page } from "@playwright/test";
import { type Desk, startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { Probe } from "../board/probe.ts";
import { servePeerPages } from "../peers.ts";
import type { Row } from "../row.ts";
import { median, percentile } from "../timing.ts";

const FILES = 300;
const ROUNDS = 3;
const STEPS = 40;
const STEP_PIXELS = 400;
const EDITS = 15;
const WINDOW = { width: 1440, height: 900 };
const PEER = "@pierre/diffs CodeView";

const pathOf = (file: number) => `src/area${Math.floor(file / 20)}/orders${file}.ts`;

/** Twelve functions. The change rewrites four lines in every other one and adds three, which makes 66 lines a file. */
function sourceOf(file: number, isChanged: boolean): string {
  const functions = Array.from({ length: 12 }, (_, number) => {
    const [name, isEdited] = [`order${file}x${number}`, isChanged && number % 2 === 0];
    const guard = `  if (lines.length > MOST_LINES) {\n    throw new Error("${name} has too many lines");\n  }\n`;
    return `/** What ${name} costs, with its tax. */
export async function ${name}(store: Store, id: string): Promise<Total> {
  const order = await store.orders.find({ id, kind: "${name}" });
  const lines = order.${isEdited ? "items" : "lines"}.filter((line) => line.${name} > 0);
  const sum = lines.reduce((all, line) => all + line.${isEdited ? "cents" : "price"} * line.${name}, 0);
  const tax = Math.${isEdited ? "round" : "floor"}(sum * rates.${name});
  store.log(\`${name}: \${sum} ${isEdited ? "cents" : "euros"}\`);
${isEdited ? guard : ""}  store.touch("${name}");
  return { id, sum, tax };
}
`;
  });
  const end = file % 3 === 0 && isChanged ? `\nexport const revision = ${file};\n` : "";
  return `import type { Store, Total } from "../store.ts";\n\n${functions.join("\n")}${end}`;
}

/** Commits the files, lets history meet them, and changes them all. Gives git's patch. */
async function prepare(desk: Desk): Promise<string> {
  const git = (...command: string[]) =>
    execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...command], {
      cwd: desk.project,
      env: desk.env,
      encoding: "utf8",
      maxBuffer: 2 ** 26,
    });
  const writeAll = (isChanged: boolean) => {
    for (let file = 0; file < FILES; file++) desk.write(pathOf(file), sourceOf(file, isChanged));
  };
  writeAll(false);
  desk.write("notes.md", "# Notes\n");
  for (const command of ["init -q", "add -A", "commit -qm First"]) git(...command.split(" "));
  for (let file = 0; file < FILES; file++) await desk.request("document.open", { path: pathOf(file) });
  writeAll(true);
  while ((await desk.request("changes.list", { base: { kind: "unseen" } })).files.length < FILES) await delay(200);
  return git("diff");
}

/** The main thread's CPU to open the changes and come to rest, and then for one real turn of the wheel. */
async function measureView(page: Page, open: () => Promise<unknown>, scroller: string, coloured: string) {
  const probe = await Probe.attach(page);
  await probe.settle();
  const start = await probe.cpu();
  await open();
  await probe.settle();
  const opened = await probe.cpu();
  // Looking costs CPU too, so it comes after the figure.
  const isColoured = async () => (await page.locator(coloured).count()) > 0;
  if (!(await isColoured())) throw new Error(`${page.url()} shows no coloured code.`);
  await page.mouse.move(WINDOW.width / 2, WINDOW.height / 2);
  await probe.settle();
  const rested = await probe.cpu();
  for (let step = 0; step < STEPS; step++) {
    await page.mouse.wheel(0, STEP_PIXELS);
    await delay(100);
  }
  await probe.settle();
  const step = ((await probe.cpu()) - rested) / STEPS;
  const scrolled = await page.locator(scroller).evaluate((element) => element.scrollTop);
  if (scrolled < 0.9 * STEPS * STEP_PIXELS || !(await isColoured()))
    throw new Error(`${page.url()} scrolled ${scrolled} pixels, or lost its colours.`);
  return { open: opened - start, step };
}

/** From the write to the frame that shows it. */
async function diskToScreen(desk: Desk, page: Page, round: number): Promise<number> {
  const word = `edit${round}done`;
  const watch = await page.evaluateHandle((word) => {
    const list = document.querySelector(".changes-list") as Element;
    const shown = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!list.textContent.includes(word)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      });
      observer.observe(list, { subtree: true, childList: true, characterData: true });
    });
    return { shown };
  }, word);
  const started = Date.now();
  desk.write(pathOf(0), sourceOf(0, true).replace("order.items", `order.${word}`));
  return (await watch.evaluate(({ shown }) => shown)) - started;
}

export default async function measure(): Promise<Row[]> {
  const desk = startDesk();
  const peers = await servePeerPages("changes", ["code-view.html"]);
  const browser = await chromium.launch(launchOptions());
  try {
    const patch = await prepare(desk);
    const lines = patch.match(/^[-+](?![-+]{2} )/gm)?.length ?? 0;
    writeFileSync(join(peers.served, "changes.patch"), patch);
    const samples: Record<"ours" | "peer", { open: number; step: number }[]> = { ours: [], peer: [] };
    const edits: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // A new context each time, so that neither has its code compiled already.
      const theirs = await browser.newPage({ viewport: WINDOW });
      await theirs.goto(`${peers.origin}code-view.html`);
      const openTheirs = () => theirs.evaluate("openChanges()");
      samples.peer.push(await measureView(theirs, openTheirs, "#root", "diffs-container [data-line] span[style]"));
      await theirs.close();

      const page = await browser.newPage({ viewport: WINDOW });
      await desk.open(page, "notes.md");
      await page.locator(".cm-content").waitFor();
      const open = async () => {
        await page.keyboard.press("ControlOrMeta+Alt+r");
        await page.waitForFunction(() => document.querySelector(".changes-line .tok-keyword"), null, { polling: 200 });
      };
      samples.ours.push(await measureView(page, open, ".changes-list", ".changes-line .tok-keyword"));
      if (round === ROUNDS - 1) {
        await page.locator(".changes-list").evaluate((list) => list.scrollTo(0, 0));
        for (let edit = 0; edit < EDITS; edit++) {
          await delay(500);
          edits.push(await diskToScreen(desk, page, edit));
        }
      }
      await page.close();
    }
    const against = (measure: string, part: "open" | "step"): Row => {
      const [ours = 0, value = 0] = [samples.ours, samples.peer].map((all) => median(all.map((each) => each[part])));
      return { measure, unit: "ms CPU", ours, peer: { name: PEER, value }, target: "half", met: ours <= value / 2 };
    };
    return [
      against(`Open ${FILES} changed files and ${lines.toLocaleString("en")} lines`, "open"),
      against(`A wheel step of ${STEP_PIXELS} px`, "step"),
      {
        measure: "An edit on disk to the view",
        unit: "ms",
        ours: median(edits),
        target: "under 100",
        met: median(edits) < 100,
      },
      { measure: "The same, 90th percentile", unit: "ms", ours: percentile(edits, 90) },
    ];
  } finally {
    await Promise.all([browser.close(), peers.close(), desk.close()]);
  }
}
