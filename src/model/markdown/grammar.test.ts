import { expect, test } from "vitest";
import { pageParser } from "./structure.ts";

test.each([
  ["quotes", "> ", ""],
  ["lists", "- ", ""],
  ["numbered lists", "1. ", ""],
  ["emphasis", "*a ", " b*"],
  ["strikes", "~~a ", " b~~"],
  ["pictures", "![", "](a.png)"],
  ["notes", "^[", "]"],
])("thousands of nested %s give a shallow tree, and what follows is read as usual", (_, open, close) => {
  const tree = pageParser.parse(`${open.repeat(3000)}x${close.repeat(3000)}\n\n# Next\n`);
  let [depth, deepest] = [0, 0];
  tree.iterate({
    enter() {
      deepest = Math.max(deepest, ++depth);
    },
    leave: () => depth--,
  });
  expect(deepest).toBeLessThan(110);
  expect(tree.topNode.lastChild.name).toBe("ATXHeading1");
});
