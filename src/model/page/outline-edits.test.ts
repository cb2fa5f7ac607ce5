import * as fc from "fast-check";
import { expect, test } from "vitest";
import { leavesOf, levelOf, pageParser, treeOf } from "../markdown/structure.ts";
import { headingsOf } from "./outline.ts";

const LINES = ["# A", "- ## B", "> ## C", "text", "", "---", "===", "```", "$$", "%%", "key: 1", "<div>", "  more"];

test("after any edits to a long page, its blocks and headings are those of a fresh reading", async () => {
  const edit = fc.record({ at: fc.constantFrom(0, 4, 2990, 3000, 20_000, 1e6), line: fc.constantFrom(...LINES) });
  const named = (leaves) => leaves.map(({ name, from, to }) => `${name} ${from}-${to}`).join();
  const property = fc.property(fc.array(edit, { minLength: 6, maxLength: 6 }), (edits) => {
    let text = `## Task\n\n${"Some words. ".repeat(40)}\n\n- a\n\n`.repeat(70);
    for (const { at, line } of edits) {
      text = `${text.slice(0, at)}${line}\n${text.slice(at)}`;
      const fresh = leavesOf(pageParser.parse(text));
      expect(named(leavesOf(treeOf(text)))).toBe(named(fresh));
      expect(headingsOf(text).map(({ bodyFrom }) => bodyFrom - 1)).toEqual(fresh.filter(levelOf).map(({ to }) => to));
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 25 });
});
