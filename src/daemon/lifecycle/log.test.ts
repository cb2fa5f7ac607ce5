import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openLog } from "./log.ts";

test("the log stays bounded, and keeps the latest lines", () => {
  const folder = mkdtempSync(join(tmpdir(), "onlythis-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "daemon.log");
  const log = openLog(file);
  for (let line = 0; line < 1000; line++) log(`line ${line} ${"x".repeat(50_000)}`);

  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  expect(bytes).toBeLessThan(2.1 * 1024 * 1024);
  expect(readFileSync(file, "utf8")).toContain("line 999 ");
});
