import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/chromium.ts";

export default defineConfig({
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // One more than the cores fills the time that tests wait for saves and children.
  workers: Math.min(availableParallelism() + 1, 4),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "e2e", testDir: "e2e", testMatch: "**/*.spec.ts", testIgnore: "**/e2e/{corpus,platforms,services}/**" },
    {
      name: "services",
      testDir: "e2e/services",
      testMatch: "**/*.spec.ts",
      timeout: 900_000,
      use: { actionTimeout: 30_000 },
    },
    {
      name: "platforms",
      testDir: "e2e/platforms",
      testMatch: "**/*.spec.ts",
      timeout: 300_000,
      expect: { timeout: 45_000 },
    },
    { name: "corpus", testDir: "e2e/corpus", testMatch: "**/*.spec.ts" },
  ],
});
