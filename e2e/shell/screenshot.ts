// Takes the README's screenshot from the built product and `example/`:  node e2e/shell/screenshot.ts
// Given a folder, it saves every view there instead, light and dark, wide and narrow.
import { statSync } from "node:fs";
import { join } from "node:path";
import { type BrowserContextOptions, chromium, type Page } from "@playwright/test";
import { launchOptions } from "../../scripts/chromium.ts";
import { type Desk, expect, startDesk } from "../harness/index.ts";
import { app } from "./app.ts";
import { copyExample, tour } from "./tour.ts";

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

const SPEC = "notes/spec.md";
/** The person's remarks, each with what the agent changes and answers. */
const ROUND = [
  {
    line: 7,
    note: "“Somewhat longer” is vague.",
    edit: { old: "is somewhat longer", new: "at least doubles, as the table says" },
    reply: "It now points to the table.",
  },
  {
    line: 21,
    note: "Which time? Mornings, I think.",
    edit: { old: "a sensible time", new: "8 in the morning, local time" },
    reply: "Set to 8. Shall weekends be later?",
  },
];

/** The second round of a review. */
async function takeReadmePicture(desk: Desk, page: Page): Promise<void> {
  const ui = app(page);
  copyExample(desk);
  await desk.open(page, SPEC);
  const agent = await desk.mcp({ name: "my-agent" });
  const verdict = agent.call("review_request", { path: SPEC });
  for (const { line, note } of ROUND) {
    const pointers = [{ kind: "passage" as const, path: SPEC, from: { line }, to: { line } }];
    await desk.request("queue.add", { pointers, note, callId: `${line}` });
  }
  await ui.button("Request changes").click();
  const remarks = [...(await verdict).text.matchAll(/remark=(\d+)/g)].map(([, id]) => Number(id));
  for (const [place, { edit, reply }] of ROUND.entries()) {
    await agent.call("file_patch", { path: SPEC, edits: [edit] });
    const answer = await agent.call("remark_reply", { replies: [{ id: remarks[place], text: reply }] });
    expect(answer.isError, answer.text).toBe(false);
  }
  agent.call("review_request", { path: SPEC, message: "I have answered both remarks." }).catch(() => {});
  await expect(page.locator(".changes-list")).toContainText("at least doubles");
  await expect(page.getByText(ROUND[1].reply)).toBeVisible();
  await desk.request("viewport.set", { path: "board.canvas", viewport: { x: 32, y: 90, zoom: 0.7 } });
  await ui.row("board").click({ modifiers: ["ControlOrMeta"] });
  await page.keyboard.press("ControlOrMeta+;");
  await expect(ui.tree).toBeHidden();
  await expect(ui.card("schedule").getByRole("table")).toBeVisible();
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
else await onFreshDesk({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 }, takeReadmePicture);
