import { test as base } from "@playwright/test";
import { type Desk, startDesk } from "./desk.ts";

export { expect } from "@playwright/test";
export { Desk, executable, startDesk } from "./desk.ts";
export type { McpClient } from "./mcp.ts";

export const test = base.extend<{ desk: Desk }>({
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
