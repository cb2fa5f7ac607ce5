import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { root, sharedCompileCache } from "./scripts/root.ts";

const files = globSync("{src,scripts,bench}/**/*.test.{ts,tsx}", { cwd: root, exclude: ["**/node_modules"] });
const paths = files.map((file) => file.replaceAll("\\", "/"));

/** A process for each file costs half a second. It is needed where modules are mocked, or hold state as the app's do. */
const needsOwnProcess = (path: string) =>
  path.startsWith("src/web/") || /vi\.(mock|doMock)\(/.test(readFileSync(join(root, path), "utf8"));

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: "shared", isolate: false, include: paths.filter((path) => !needsOwnProcess(path)) },
      },
      { extends: true, test: { name: "isolated", include: paths.filter(needsOwnProcess) } },
    ],
    tags: [{ name: "slow", description: "Starts Pi, or takes seconds. `npm run check` leaves it to `npm test`." }],
    setupFiles: "scripts/unit-setup.ts",
    // The default keeps a core free. One more than the cores fills the time that tests wait for disks and children.
    maxWorkers: availableParallelism() + 1,
    env: sharedCompileCache,
    execArgv: ["--disable-warning=ExperimentalWarning"],
    expect: { poll: { timeout: 15_000 } },
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
