import * as fc from "fast-check";
import { expect, test } from "vitest";
import { leavesOf, levelOf, pageParser, readingTree, treeOf } from "../markdown/structure.ts";
import { finish } from "../work.ts";
import { headingsOf, readingHeadings } from "./outline.ts";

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

const longList = (heading) => `${"- An item of the list.\n".repeat(1000)}- # ${heading}\n`.repeat(2);

test("readings of long pages that take turns in any order each give their own page's headings", async () => {
  let pages = 0;
  const turn = fc.record({ reader: fc.nat(3), steps: fc.nat(1500) });
  const property = fc.property(fc.array(turn, { minLength: 8, maxLength: 8 }), (turns) => {
    const names = [pages, pages, pages + 1, pages + 2].map((page) => `Page ${page}`);
    pages += 3;
    const found = [];
    const readers = names.map(function* (name) {
      found.push([name, (yield* readingHeadings(longList(name))).map(({ text }) => text)]);
    });
    for (const { reader, steps } of turns) for (let step = 0; step < steps; step++) readers[reader].next();
    readers.forEach(finish);
    expect(found.sort()).toEqual(names.map((name) => [name, [name, name]]).sort());
  });
  await fc.assert(property, { seed: 14, numRuns: 6 });
});

test("a long page that is asked for while it is being read is read once", () => {
  const paused = readingTree(longList("Shared"));
  expect(paused.next().done).toBe(false);
  const tree = treeOf(longList("Shared"));
  expect(finish(paused)).toBe(tree);
});
