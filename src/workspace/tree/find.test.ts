import { expect, test } from "vitest";
import { findPaths } from "./find.ts";

const PATHS = ["p/l/a/n.md", "plans/x.md", "my-plan.md", "planet.md", "plan.ts", "deep/er/Plan.md", "Café.md"];

test("a name beats its start, a part of it, a folder and scattered letters, and documents beat other files", () => {
  expect(findPaths(PATHS, "plan", 9)).toEqual([
    "deep/er/Plan.md",
    "planet.md",
    "plan.ts",
    "my-plan.md",
    "plans/x.md",
    "p/l/a/n.md",
  ]);
  expect(findPaths(PATHS, "plan", 2)).toEqual(["deep/er/Plan.md", "planet.md"]);
});

test("every word must match, whatever its case or accents", () => {
  expect(findPaths(PATHS, "PLAN deep", 9)).toEqual(["deep/er/Plan.md"]);
  expect(findPaths(PATHS, "er\\plan", 9)).toEqual(["deep/er/Plan.md"]);
  expect(findPaths(PATHS, "cafe", 9)).toEqual(["Café.md"]);
});
