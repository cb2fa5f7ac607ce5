import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{src,scripts,bench}/**/*.test.{ts,tsx}"],
    exclude: ["**/node_modules/**"],
    execArgv: ["--disable-warning=ExperimentalWarning"],
    expect: { poll: { timeout: 15_000 } },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
