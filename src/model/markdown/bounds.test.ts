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

const namesIn = (text) => {
  const names = [];
  pageParser.parse(text).iterate({ enter: ({ name }) => void names.push(name) });
  return names;
};

test("a paragraph of thousands of marks is read whole, line by line", () => {
  const names = namesIn("**a** and [b](c.md) or `d`  \n".repeat(3000));
  for (const name of ["StrongEmphasis", "Link", "InlineCode"])
    expect(names.filter((each) => each === name)).toHaveLength(3000);
});

test("a bracket that stays open for many lines starts a paragraph, which can still be a heading", () => {
  expect(namesIn(`[\n${"1,\n".repeat(300)}`)).toEqual(["Document", "Paragraph"]);
  expect(namesIn(`[\n${"1,\n".repeat(300)}===`)).toContain("SetextHeading1");
  expect(namesIn(`[a]:\n  data:${"x".repeat(50_000)}\n[b]: c`).filter((name) => name === "URL")).toHaveLength(2);
});
