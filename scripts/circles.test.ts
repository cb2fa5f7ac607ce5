import { expect, test } from "vitest";
import { findCircles, readSources } from "./circles.ts";
import { root } from "./root.ts";

test("no files or folders of the source import each other in a circle", () => {
  const sources = readSources(root);
  expect(Object.keys(sources)).toContain("src/workspace/workspace.ts");
  expect(findCircles(sources)).toEqual([]);
});

test.each([
  ["files, by a type", { "a/x.ts": 'import type { Y } from "./y.ts";', "a/y.ts": 'export * from "./x.ts";' }, 1],
  ["files, by a late import", { "a/x.ts": 'import("./y.ts")', "a/y.ts": 'import "./x.ts";' }, 1],
  ["folders whose files make none", { "a/b/x.ts": 'import "../c/y.ts";', "a/c/z.ts": 'import "../b/w.ts";' }, 1],
  ["a folder and a file beside it", { "a/b/x.ts": 'import "../y.ts";', "a/y.ts": 'import "./b/z.ts";' }, 1],
  ["none: two ways down", { "a/x.ts": 'import "./y.ts"; import "./b/z.ts";', "a/y.ts": 'import "./b/z.ts";' }, 0],
])("circles of %s", (_, sources, count) => {
  expect(findCircles(sources)).toHaveLength(count);
});
