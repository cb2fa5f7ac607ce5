import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { storeData } from "./claude.ts";

test("Claude Desktop's Store build is found by its private folder, and no other package is taken for it", () => {
  const local = mkdtempSync(join(tmpdir(), "onlythis-"));
  onTestFinished(() => rmSync(local, { recursive: true }));
  expect(storeData(local)).toBeUndefined();
  for (const folder of [
    "Other_a/LocalCache/Roaming/Claude",
    "Claude_a/LocalCache",
    "Claude_b/LocalCache/Roaming/Claude",
  ])
    mkdirSync(join(local, "Packages", folder), { recursive: true });
  expect(storeData(local)).toBe(join(local, "Packages/Claude_b/LocalCache/Roaming"));
});
