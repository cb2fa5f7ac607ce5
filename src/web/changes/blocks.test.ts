import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blocksOf } from "./blocks.ts";
import { pointedBy, rowsOf, selectedRows } from "./selection.ts";

const upTo = (max) => fc.integer({ min: 0, max });
const files = fc
  .tuple(fc.array(fc.tuple(upTo(12), upTo(40), upTo(40)), { minLength: 1, maxLength: 4 }), upTo(12))
  .map(([sizes, tail]) => {
    let line = 0;
    const hunks = sizes.map(([same, removed, added], id) => {
      line += same + 1;
      const hunk = { id: `${id}`, line, removed: removed || Number(added === 0), added };
      line += added;
      return hunk;
    });
    return { path: "a.ts", status: "changed", hunks, lines: line - 1 + tail };
  });
const numbers = ({ from, count }) => Array.from({ length: count }, (_, row) => from + row);

test("every line is in one block or one gap, in order, and no changed line is in a gap", async () => {
  const shown = fc.array(fc.record({ from: fc.integer({ min: -20, max: 120 }), count: upTo(30) }), { maxLength: 3 });
  await fc.assert(
    fc.property(files, shown, fc.boolean(), (file, shown, isSplit) => {
      const blocks = blocksOf(file, { shown }, isSplit).slice(1);
      const rows = rowsOf(file);
      const linesOf = (side, isChanged) =>
        rows.flatMap((row) => (row.side === side && (row.hunk || !isChanged) ? row.line : []));
      expect(blocks.flatMap((block) => numbers(block.after ?? { from: block.line, count: block.count }))).toEqual(
        linesOf("after"),
      );
      for (const side of ["before", "after"])
        expect(blocks.flatMap((block) => (block.hunk ? numbers(block[side]) : []))).toEqual(linesOf(side, true));
      expect(new Set(blocks.map(({ key }) => key)).size).toBe(blocks.length);
    }),
    { seed: 15, numRuns: 200 },
  );
});

test("P1: picked lines point at themselves alone, the removed ones by their words", () => {
  const file = {
    path: "a.ts",
    version: "v",
    lines: 4,
    hunks: [{ line: 2, removed: 2, added: 2 }],
    content: { before: "a\nb\nc\nd\n", after: "a\nB\nC\nd\n" },
  };
  const pick = (anchor, head, only) => pointedBy(file, selectedRows({ file, anchor, head, only }));
  const passage = (from, to) => ({
    kind: "passage",
    path: "a.ts",
    version: "v",
    from: { line: from },
    to: { line: to },
  });
  const [before, after] = ["before", "after"].map((side) => (line) => ({ side, line }));
  expect(pick(before(3), after(2))).toEqual([{ kind: "words", path: "a.ts", text: "c", line: 3 }, passage(2, 2)]);
  expect(pick(after(4), after(1), "after")).toEqual([passage(1, 4)]);
  expect(pick(before(2), after(4), "before")).toEqual([
    { kind: "words", path: "a.ts", text: "b\nc", line: 2 },
    passage(4, 4),
  ]);
});
