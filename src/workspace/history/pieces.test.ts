import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText } from "../../model/change/diff.ts";
import { applyChange, fits } from "../../model/change/text.ts";
import { plainText } from "../../model/page/endings.ts";
import { finish } from "../../model/work.ts";
import { carryPieces, findingLineHunks, refiningPieces, splitLines } from "./pieces.ts";

const RUNS = { seed: 15, numRuns: 300 };
const texts = (ending) =>
  fc
    .array(fc.constantFrom("a", "b b", "  a;", "}", " ", ending, ending), { maxLength: 16 })
    .map((parts) => parts.join(""));

/** Each version after the first is marked `+` if the change to it is followed. */
const follow = (first, ...later) =>
  later.reduce(
    ({ text, pieces }, next) => ({
      text: next.slice(1),
      pieces: carryPieces(pieces, diffText(text, next.slice(1)), () => (next[0] === "+" ? next : undefined)),
    }),
    { text: first, pieces: [] },
  );

test("the pieces of every change lead back to the first text", async () => {
  await fc.assert(
    fc.property(texts("\n"), fc.array(texts("\n"), { maxLength: 4 }), (first, later) => {
      const { text, pieces } = follow(first, ...later.map((each) => `+${each}`));
      expect(applyChange(text, finish(refiningPieces(pieces)))).toBe(first);
    }),
    RUNS,
  );
});

test("pieces fit the latest text, whichever changes they are of", async () => {
  const marked = fc.tuple(fc.constantFrom("+", " "), texts("\n")).map((parts) => parts.join(""));
  await fc.assert(
    fc.property(texts("\n"), fc.array(marked, { maxLength: 5 }), (first, later) => {
      const { text, pieces } = follow(first, ...later);
      expect(fits(text, pieces)).toBe(true);
    }),
    RUNS,
  );
});

test.each([
  ["other words stay", ["one two three", "+one 2 three", " one 2 three four"], "one two three four", false],
  ["the same words overlap", ["one two three", "+one 2 three", " one II three"], "one two three", true],
  ["a word that is typed on to overlaps", ["a foo z", "+a bar z", " a barn z"], "a foo z", true],
  ["a deletion that is put back is gone", ["a\nb\nc\n", "+a\nc\n", " a\nb\nc\n"], "a\nb\nc\n", false],
])("%s", (_, versions, older, isOverlapped) => {
  const { text, pieces } = follow(...versions);
  expect(applyChange(text, pieces)).toBe(older);
  expect(pieces.some((piece) => piece.isOverlapped)).toBe(isOverlapped);
});

test.each(["\n", "\r\n"])(
  "a hunk's removed lines, put in place of its added ones, give the older text: %j",
  async (ending) => {
    await fc.assert(
      fc.property(texts(ending), texts(ending), (older, today) => {
        const lines = splitLines(plainText(today));
        for (const { line, added, removed } of finish(findingLineHunks(today, diffText(today, older))).reverse())
          expect(lines.splice(line - 1, added.length, ...removed)).toEqual(added);
        expect(lines).toEqual(splitLines(plainText(older)));
      }),
      RUNS,
    );
  },
);
