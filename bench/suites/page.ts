import { setTimeout as delay } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { type Desk, startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import { servePeerPages } from "../peers.ts";
import type { Row } from "../row.ts";
import { median } from "../timing.ts";

const MB = 1024 * 1024;
const VIEWPORT = { width: 1440, height: 900 };
const OPENS = 3;
const PATCHES = 15;
const THREADS = 500;
const ROUNDS = 3;
const TYPED = "the quick brown fox jumps over the lazy dog and runs on home";
/** The pace of a fast typist, so that what runs between keys is counted too. */
const KEY_GAP_MS = 80;

const section = (number: number) => `## Section ${number}

The plan for step ${number} has **one firm date**, a [reference](https://example.com/${number}) and a link to [[notes]]. The rest of this paragraph is ordinary prose, long enough to wrap as real notes do, with \`code\` and an *aside* on the way to its end.

- [ ] Check the figures for step ${number}
- A point with a detail below it
    - The detail

> What somebody said about it, quoted at about the usual length.

${number % 5 === 0 ? "| Item | Cost |\n| --- | --- |\n| Design | 3 |\n| Build | 8 |" : "```js\nconst total = items.length * 2;\n```"}

`;

function pageOf(bytes: number, title: string): string {
  let text = `# ${title}\n\nStatus: round0\n\n`;
  for (let number = 1; text.length < bytes; number++) text += section(number);
  return `${text}The end`;
}

/** Gives a function that tells how much CPU time the page's main thread spends on some work, in milliseconds. */
async function cpuMeter(page: Page): Promise<(work: () => Promise<unknown>) => Promise<number>> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
  };
  return async (work) => {
    const before = await read();
    await work();
    return (await read()) - before;
  };
}

async function keystrokeAfter(page: Page, cpu: Awaited<ReturnType<typeof cpuMeter>>, words: string): Promise<number> {
  await page.locator(".cm-line", { hasText: words }).click();
  await page.keyboard.press("End");
  await delay(2000);
  return (await cpu(() => page.keyboard.type(` ${TYPED}`, { delay: KEY_GAP_MS }))) / (TYPED.length + 1);
}

/** From the call's start to the frame that holds the new word. */
async function patchToScreen(desk: Desk, page: Page, path: string, round: number): Promise<number> {
  const word = `round${round + 1}`;
  const watch = await page.evaluateHandle((word) => {
    const shown = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(".cm-content")?.textContent?.includes(word)) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(Date.now()));
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { shown };
  }, word);
  const started = Date.now();
  const result = await desk.call("file_patch", {
    path,
    edits: [{ old: `Status: round${round}`, new: `Status: ${word}` }],
  });
  if (result.isError) throw new Error(result.text);
  return (await watch.evaluate(({ shown }) => shown)) - started;
}

async function measure(browser: Browser, megabytes: number): Promise<Row[]> {
  const desk = startDesk();
  const page = await browser.newPage({ viewport: VIEWPORT });
  try {
    const titles = Array.from({ length: OPENS }, (_, index) => `large${index}`);
    for (const title of titles) desk.write(`${title}.md`, pageOf(megabytes * MB, title));
    desk.write("notes.md", "# Notes\n");
    await desk.open(page, "notes.md");
    await page.locator(".cm-content").waitFor();
    const cpu = await cpuMeter(page);

    const opens: number[] = [];
    for (const title of titles) {
      const open = async () => {
        await page.getByRole("treeitem", { name: title }).click();
        await page.locator(".cm-line", { hasText: title }).waitFor();
        // What runs just after the first paint is part of opening.
        await delay(1000);
      };
      opens.push(await cpu(open));
    }

    const patches: number[] = [];
    for (let round = 0; round < PATCHES; round++) {
      patches.push(await patchToScreen(desk, page, `${titles.at(-1)}.md`, round));
      await delay(300);
    }

    const atTop = await keystrokeAfter(page, cpu, "Status:");
    await page.keyboard.press("ControlOrMeta+End");
    // Until the parser has caught up, typing at the end would be cheaper than it really is.
    await page
      .locator(".page-heading", { hasText: /Section \d{4}/ })
      .last()
      .waitFor({ timeout: 60_000 });
    const atEnd = await keystrokeAfter(page, cpu, "The end");

    const row = (what: string, ours: number, limit: number): Row => ({
      measure: `${megabytes} MB page: ${what}`,
      unit: "ms",
      ours,
      ...(megabytes === 1 && { target: `under ${limit} ms`, met: ours < limit }),
    });
    return [
      row("open, main-thread CPU", median(opens), 300),
      row("keystroke at the top, main-thread CPU with saving", atTop, 4),
      row("keystroke at the end, main-thread CPU with saving", atEnd, 4),
      row("from a patch's call to the screen", median(patches), 50),
    ];
  } finally {
    await page.close();
    await desk.close();
  }
}

async function openWithThreads(desk: Desk, page: Page, count: number): Promise<void> {
  const text = pageOf(MB / 3, "plan");
  desk.write("plan.md", text);
  const lines = text.split("\n").flatMap((words, index) => (words.startsWith("The plan for") ? index + 1 : []));
  const pointers = lines.slice(0, count).map((line) => ({
    kind: "passage" as const,
    path: "plan.md",
    from: { line, column: 5 },
    to: { line, column: 20 },
  }));
  if (count > 0) await desk.request("queue.add", { pointers, note: "Is this **firm**?", callId: "threads" });
  let cursor: unknown;
  do cursor = /cursor=(\S+)$/.exec((await desk.call("canvas_pull", { cursor })).text)?.[1];
  while (cursor);
  await desk.open(page, "plan.md");
  if (count > 0) await page.getByText(`${count} of ${count} open`).waitFor();
  if (count > 0) await page.locator("[data-pin]").first().waitFor();
  await page.locator(".cm-line", { hasText: "Status:" }).click();
  await page.keyboard.press("End");
}

/** Two projects, so that the panel's list counts too. They get each key by turns, so a busy moment falls on both. */
async function measureThreads(browser: Browser): Promise<Row> {
  const newSide = async () => ({ desk: startDesk(), page: await browser.newPage({ viewport: VIEWPORT }) });
  const [bare, remarked] = [await newSide(), await newSide()];
  try {
    await openWithThreads(bare.desk, bare.page, 0);
    await openWithThreads(remarked.desk, remarked.page, THREADS);
    const [bareCpu, remarkedCpu] = [await cpuMeter(bare.page), await cpuMeter(remarked.page)];
    await delay(2000);
    const keys = ` ${TYPED}`.repeat(ROUNDS);
    const type = async () => {
      for (const key of keys)
        for (const { page } of [bare, remarked]) await page.keyboard.type(key, { delay: KEY_GAP_MS / 2 });
    };
    let without = 0;
    const withThreads = await remarkedCpu(async () => {
      without = await bareCpu(type);
    });
    const ours = (withThreads - without) / keys.length;
    const measure = `${THREADS} open threads on the page: added to a keystroke, main-thread CPU`;
    return { measure, unit: "ms", ours, target: "under 1 ms", met: ours < 1 };
  } finally {
    for (const { desk, page } of [bare, remarked]) await page.close().then(() => desk.close());
  }
}

/** What a key costs with less and less of an editor around it. Each takes its turn in every round. */
async function measureFloors(browser: Browser): Promise<Row[]> {
  const text = pageOf(MB, "plan");
  const desk = startDesk();
  const peers = await servePeerPages("page", ["codemirror.html"]);
  const context = await browser.newContext({ viewport: VIEWPORT });
  const codeMirror = (isMarkdown: boolean) => async (page: Page) => {
    await page.goto(`${peers.origin}codemirror.html`);
    await page.evaluate(`show(${JSON.stringify(text)}, ${isMarkdown})`);
  };
  const editors: Record<string, (page: Page) => Promise<void>> = {
    onlythis: (page) => desk.open(page, "plan.md"),
    "CodeMirror with its stock Markdown": codeMirror(true),
    "CodeMirror with no language": codeMirror(false),
    "a contenteditable of one line": (page) => page.setContent("<p contenteditable class=cm-line>Status: round0</p>"),
  };
  try {
    desk.write("plan.md", text);
    const sides = [];
    for (const [name, open] of Object.entries(editors)) {
      const page = await context.newPage();
      await open(page);
      sides.push({ name, page, cpu: await cpuMeter(page), keys: [] as number[] });
    }
    for (let round = 0; round < ROUNDS; round++)
      for (const { page, cpu, keys } of sides) keys.push(await keystrokeAfter(page, cpu, "Status:"));
    const [ours, ...floors] = sides.map(({ name, keys }) => ({ name, value: median(keys) }));
    const measure = "1 MB page: keystroke in turns with barer editors, main-thread CPU";
    return floors.map((peer) => ({ measure, unit: "ms", ours: ours.value, peer }));
  } finally {
    await context.close();
    await Promise.all([desk.close(), peers.close()]);
  }
}

const CASES: Record<string, (browser: Browser) => Promise<Row[]>> = {
  1: (browser) => measure(browser, 1),
  5: (browser) => measure(browser, 5),
  floors: measureFloors,
  threads: async (browser) => [await measureThreads(browser)],
};

export default async function* (cases = Object.keys(CASES)): AsyncGenerator<Row> {
  const unknown = cases.find((name) => !Object.hasOwn(CASES, name));
  if (unknown) throw new Error(`There is no case "${unknown}". The cases are: ${Object.keys(CASES).join(", ")}.`);
  const browser = await chromium.launch(launchOptions());
  try {
    for (const name of cases) yield* await CASES[name](browser);
  } finally {
    await browser.close();
  }
}
