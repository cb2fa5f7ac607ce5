// From the press of a verdict's button in a browser to the answer of the call that waits for it.
import { chromium } from "@playwright/test";
import { startDesk } from "../../e2e/harness/desk.ts";
import { launchOptions } from "../../scripts/chromium.ts";
import type { Row } from "../row.ts";
import { median } from "../timing.ts";
import { pageOf } from "../tools/inputs.ts";

const ROUNDS = 15;
const REMARKS = 5;
const TARGET_MS = 50;

export default async function measure(): Promise<Row[]> {
  const desk = startDesk();
  const browser = await chromium.launch(launchOptions());
  try {
    const text = pageOf(20_000);
    desk.write("plan.md", text);
    const lines = text.split("\n").flatMap((line, index) => (line ? index + 1 : []));
    const page = await browser.newPage();
    await desk.open(page, "plan.md");
    await page.locator(".cm-line").first().waitFor();
    const agent = await desk.mcp();
    const button = page.getByRole("button", { name: "Request changes", disabled: false });
    const samples = [];
    for (let round = 0; round < ROUNDS; round++) {
      const answered = agent.call("review_request", { path: "plan.md" }).then(({ text }) => ({ text, at: Date.now() }));
      for (const line of lines.slice(0, REMARKS)) {
        const pointers = [{ kind: "passage" as const, path: "plan.md", from: { line }, to: { line } }];
        await desk.request("queue.add", { pointers, note: "Say more", callId: crypto.randomUUID() });
      }
      const pressedAt = await button.evaluate(async (element: HTMLElement) => {
        // A person reads before they press, so the tab is at rest.
        await new Promise((resolve) => setTimeout(resolve, 300));
        const now = Date.now();
        element.click();
        return now;
      });
      const { text, at } = await answered;
      if (text.match(/Say more/g)?.length !== REMARKS) throw new Error(`The verdict came without its remarks: ${text}`);
      samples.push(at - pressedAt);
      await page.getByRole("region", { name: /^Review of/ }).waitFor({ state: "detached" });
    }
    const ours = median(samples);
    const measure = `A verdict with ${REMARKS} remarks, from the press to the waiting call`;
    return [{ measure, unit: "ms", ours, target: `under ${TARGET_MS} ms`, met: ours < TARGET_MS }];
  } finally {
    await browser.close();
    await desk.close();
  }
}
