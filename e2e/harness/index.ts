import { test as base } from "@playwright/test";
import { type Desk, startDesk } from "./desk.ts";

export { expect } from "@playwright/test";
export { Desk, startDesk } from "./desk.ts";
export type { McpClient } from "./mcp.ts";

/** Chrome loads its address bar's pop-ups as two pages for each new window: a quarter or more of a short test's work. */
const ADDRESS_BAR = "WebUIOmniboxPopup,WebUIOmniboxAimPopup";

export const test = base.extend<{ desk: Desk }>({
  browser: [
    async ({ playwright: { chromium }, launchOptions }, use) => {
      // Only the last such switch counts, so ours must repeat Playwright's, which it shows only by launching.
      const probe = await chromium.launchServer({ ...launchOptions, host: "127.0.0.1" });
      const disabled = probe.process().spawnargs.find((arg) => arg.startsWith("--disable-features="));
      await probe.close();
      const browser = await chromium.launch({ args: [...(launchOptions.args ?? []), `${disabled},${ADDRESS_BAR}`] });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  desk: async ({}, use, testInfo) => {
    const desk = startDesk();
    await use(desk);
    try {
      if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("daemon.log", { body: desk.logs() });
    } finally {
      await desk.close();
    }
  },
});
