import * as fc from "fast-check";
import { expect, test } from "vitest";
import { lineEnd, lineStart, occurrences } from "./text.ts";

const seeded = { seed: 3, numRuns: 100 };

test("a line's ends are found among long lines and short, in whatever order texts and places are asked for", async () => {
  const lengths = fc.array(fc.constantFrom(0, 1, 7, 9000, 10_001, 25_000), { minLength: 1, maxLength: 4 });
  const question = fc.record({ text: fc.nat(), line: fc.nat(), share: fc.constantFrom(0, 0.1, 0.5, 1) });
  const property = fc.property(
    fc.array(lengths, { minLength: 1 }),
    fc.array(question, { minLength: 20 }),
    (all, questions) => {
      const texts = all.map((lines) => lines.map((length) => "a".repeat(length)).join("\n"));
      for (const { text, line, share } of questions) {
        const lines = all[text % all.length];
        const from = lines.slice(0, line % lines.length).reduce((sum, length) => sum + length + 1, 0);
        const length = lines[line % lines.length];
        const ends = [lineStart, lineEnd].map((find) =>
          find(texts[text % all.length], from + Math.floor(length * share)),
        );
        expect(ends).toEqual([from, from + length]);
      }
    },
  );
  await fc.assert(property, seeded);
});

test("occurrences that overlap count once", () => {
  expect(["a", "aa", "aaa", "b", ""].map((part) => occurrences("aaaaa", part))).toEqual([5, 2, 1, 0, 0]);
});
