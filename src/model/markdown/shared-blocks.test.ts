import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blockParser, pageParser, treeOf } from "./structure.ts";

const ITEMS = [
  "- one\n",
  "- one more\n",
  "  - below\n",
  "  ## Title\n",
  "- > said\n  > twice\n",
  "- [ ] task\n\n",
  "  ```\n  a\n  ```\n",
];

function blocksOf(tree) {
  const blocks = [];
  tree.iterate({
    enter({ type, name, from, to }) {
      if (type.is("Block") && !type.isTop) blocks.push(`${name} ${from}-${to}`);
      return !type.is("LeafBlock");
    },
  });
  return blocks.join("\n");
}

test("a long list has the blocks that the editor draws, also after an edit", async () => {
  const lines = fc.array(fc.constantFrom(...ITEMS), { minLength: 5, maxLength: 12 });
  const law = fc.property(lines, fc.nat(), fc.constantFrom(...ITEMS, "\nWords\n"), (some, place, line) => {
    const round = `- first\n${some.join("")}`;
    const text = round.repeat(Math.ceil(110_000 / round.length));
    const at = text.indexOf("\n", place % text.length) + 1;
    for (const each of [text, text.slice(0, at) + line + text.slice(at)])
      expect(blocksOf(treeOf(each)) === blocksOf(pageParser.parse(each))).toBe(true);
  });
  await fc.assert(law, { seed: 1, numRuns: 6 });
});

test("a list of thousands of like items is held in few objects", () => {
  const objects = new Set();
  const gather = (tree) => objects.add(tree) && tree.children?.forEach(gather);
  gather(blockParser.parse("- one\n- one more\n".repeat(10_000)));
  expect(objects.size).toBeLessThan(200);
});
