import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plainText, toPlainChange, toRawChange } from "../page/endings.ts";
import { finish } from "../work.ts";
import { diffing, diffRoughly, diffText } from "./diff.ts";
import { closestTo } from "./dropped.ts";
import { followRange } from "./follow.ts";
import { tallyLines } from "./lines.ts";
import { composeChanges, mapOffset, mapRange } from "./map.ts";
import { mergeChanges } from "./merge.ts";
import { applyChange, fits, invertChange } from "./text.ts";
import { diffSpacing, trimHunk } from "./words.ts";

const seeded = { seed: 7, numRuns: 1500 };
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 24 }).map((list) => list.join(""));
const plain = textOf("a", "bc", " ", "\n", "\n", "计划", "😀", "😁", ".");
const raw = fc
  .tuple(fc.constantFrom("", "\uFEFF"), textOf("a", "bc", " ", "\n", "\r\n", "\r\n", "\r", "😀"))
  .map((parts) => parts.join(""));

test("a diff leads from one text to the other, and its inverse leads back", async () => {
  await fc.assert(
    fc.property(fc.oneof(plain, raw), fc.oneof(plain, raw), (a, b) => {
      const change = diffText(a, b);
      expect(fits(a, change)).toBe(true);
      expect(applyChange(a, change)).toBe(b);
      expect(applyChange(b, invertChange(change))).toBe(a);
      expect(change.every((hunk) => hunk.insert.isWellFormed() && hunk.remove.isWellFormed())).toBe(true);
    }),
    seeded,
  );
});

test("a composed change does both, and a change composed with its inverse is nothing", async () => {
  await fc.assert(
    fc.property(plain, plain, plain, (a, b, c) => {
      const both = composeChanges(diffText(a, b), diffText(b, c));
      expect(fits(a, both)).toBe(true);
      expect(applyChange(a, both)).toBe(c);
      expect(composeChanges(diffText(a, b), invertChange(diffText(a, b)))).toEqual([]);
    }),
    seeded,
  );
});

test("W3: a change to the plain text is the same change on disk, and back", async () => {
  await fc.assert(
    fc.property(raw, plain, raw, (before, wanted, other) => {
      const change = toRawChange(before, diffText(plainText(before), wanted));
      expect(fits(before, change)).toBe(true);
      expect(plainText(applyChange(before, change))).toBe(wanted);
      expect(applyChange(plainText(before), toPlainChange(before, diffText(before, other)))).toBe(plainText(other));
    }),
    seeded,
  );
});

const quickly = { seed: 7, numRuns: 300 };

test("a change of spacing alone is each run of white space that differs", async () => {
  const spaces = fc.constantFrom("", " ", " ", "\n", "\r\n", "\u00A0 ", "\n\n");
  const gaps = fc.array(fc.tuple(spaces, spaces, fc.constantFrom("a", "😀", "b".repeat(1500))), { maxLength: 5 });
  const property = fc.property(gaps, fc.boolean(), (list, endsInSpace) => {
    const [remove, insert] = [0, 1].map((side) =>
      list.map((gap) => (endsInSpace ? gap[2] + gap[side] : gap[side] + gap[2])).join(""),
    );
    const later = insert.match(/\s+/g);
    const expected =
      remove.replace(/\s+/g, " ") === insert.replace(/\s+/g, " ")
        ? [...remove.matchAll(/\s+/g)].flatMap(({ 0: space, index }, nth) =>
            space === later[nth] ? [] : trimHunk({ at: index, remove: space, insert: later[nth] }),
          )
        : undefined;
    expect(finish(diffSpacing({ at: 0, remove, insert }))).toEqual(expected);
  });
  await fc.assert(property, quickly);
});

test("a place in a long change is mapped as by its own hunk alone, and moved by those before it", async () => {
  const hunks = fc.array(fc.tuple(fc.constantFrom("", "a", "ab"), fc.constantFrom("", "x", "x\ny")), { minLength: 40 });
  const property = fc.property(hunks, fc.nat(39), fc.nat(4), fc.nat(4), (sides, nth, from, length) => {
    const change = sides.map(([remove, insert], index) => ({ at: 10 * index + 2, remove, insert }));
    const shift = sides.slice(0, nth).reduce((sum, [remove, insert]) => sum + insert.length - remove.length, 0);
    const range = { from: 10 * nth + from, to: 10 * nth + from + length + 1 };
    const alone = mapRange(range, [change[nth]]);
    expect(mapRange(range, change)).toEqual(alone && { from: alone.from + shift, to: alone.to + shift });
    expect(mapOffset(range.from, change)).toBe(mapOffset(range.from, [change[nth]]) + shift);
  });
  await fc.assert(property, quickly);
});

test("W5: the older copy that is closest to a save is the one that diffing them all finds", async () => {
  const property = fc.property(plain, plain, fc.array(plain, { minLength: 1, maxLength: 4 }), (text, saved, older) => {
    const sizes = older.map((base) =>
      diffText(base, saved).reduce((sum, hunk) => sum + (hunk.remove + hunk.insert).length, 0),
    );
    const closest = closestTo(
      text,
      older.map((base) => diffText(text, base)),
      diffText(text, saved),
    );
    expect(closest.index).toBe(sizes.indexOf(Math.min(...sizes)));
  });
  await fc.assert(property, quickly);
});

const rows = Array.from({ length: 5000 }, (_, index) => `Row ${index} is open.\n`).join("");

test("an operator of two bars is no pair of cells, so a condition that is added is one insertion", () => {
  expect(diffText("return a || f(b);\n", "return a || f(b) || g(c);\n")).toMatchObject([{ remove: "" }]);
});

test.each([
  [[{ at: 1, remove: "\nb", insert: "" }], 0, 1],
  [[{ at: 1, remove: "", insert: "\nx" }], 1, 0],
  [[{ at: 2, remove: "b", insert: "x\ny" }], 2, 1],
  [
    [
      { at: 0, remove: "", insert: "x\n" },
      { at: 2, remove: "b", insert: "y" },
    ],
    2,
    1,
  ],
])("a tally counts no line that stays as it was: %j", (change, added, removed) => {
  expect(tallyLines("a\nb\nc\n", change)).toMatchObject({ added, removed });
});

test("diffs that take turns give what each gives alone", () => {
  const texts = [rows.replaceAll("00 is open", "00 is done"), `${rows.replaceAll("50 is", "50, too, is")}End.`];
  const works = texts.map((text) => diffing(rows, text));
  const results = [];
  while (!results[0] || !results[1]) for (const index of [0, 1]) results[index] ??= works[index].next().value;
  expect(results).toEqual(texts.map((text) => diffText(rows, text)));
});

test("a rough diff leaves out what stays between distant edits", () => {
  const after = rows.replace("Row 7 ", "Seven ").replace("Row 4990 ", "");
  const change = diffRoughly(rows, after);
  expect(applyChange(rows, change)).toBe(after);
  expect(JSON.stringify(change).length).toBeLessThan(200);
});

function merge(base, mine, theirs) {
  const { change, clashes } = mergeChanges(base, diffText(base, mine), diffText(base, theirs));
  expect(fits(theirs, change)).toBe(true);
  const text = applyChange(theirs, change);
  for (const clash of clashes) expect(text.slice(clash.at, clash.at + clash.theirs.length)).toBe(clash.theirs);
  return { text, clashes: clashes.map((clash) => [clash.mine, clash.theirs]) };
}

test.each([
  ["one two three", "ONE two three", "one two THREE", "ONE two THREE", []],
  ["due Monday.", "due Tuesday.", "due Friday.", "due Friday.", [["Tuesday", "Friday"]]],
  ["会议在星期一举行", "会议在星期二举行", "会议在星期五举行", "会议在星期五举行", [["星期二举行", "星期五举行"]]],
  ["a\n", "a\ntyped", "a\nappended\n", "a\nappended\ntyped", []],
  ["a b", "a c", "a c", "a c", []],
])("W5: %j with %j here and %j there", (base, mine, theirs, text, clashes) => {
  expect(merge(base, mine, theirs)).toEqual({ text, clashes });
});

test("W5: keystrokes inside one word clash, and are never blended", () => {
  const { change, clashes } = mergeChanges(
    "a cat b",
    [{ at: 2, remove: "c", insert: "b" }],
    [{ at: 5, remove: "", insert: "s" }],
  );
  expect([change, clashes]).toEqual([[], [{ at: 2, base: "cat", mine: "bat", theirs: "cats" }]]);
});

test("W5: every word that either side adds ends in the merged text or in a clash", async () => {
  const edited = (tag) =>
    fc
      .array(fc.constantFrom("keep", "keep", "keep", "drop", "swap", "add", "line"), { minLength: 8, maxLength: 8 })
      .map((steps) =>
        steps
          .map(
            (step, i) =>
              ({
                keep: `w${i} `,
                drop: "",
                swap: `${tag}${i} `,
                add: `w${i} ${tag}${i} `,
                line: `w${i} \n${tag}${i} `,
              })[step],
          )
          .join(""),
      );
  await fc.assert(
    fc.property(edited("m"), edited("t"), (mine, theirs) => {
      const { text, clashes } = merge("w0 w1 w2 w3 w4 w5 w6 w7 ", mine, theirs);
      const kept = [text, ...clashes.flat()].join(" ").split(/\s+/);
      for (const word of `${mine} ${theirs}`.match(/[mt]\d/g) ?? []) expect(kept).toContain(word);
    }),
    seeded,
  );
});

test.each([
  ["a «b c» d", "x a b c d", "b c"],
  ["a «b c e» d", "a b NEW e d", "b NEW e"],
  ["a «b c» d", "a before b c after d", "b c"],
  ["one\n«two words»\nthree\n", "one\nthree\n", undefined],
  ["«keep this word»\n", "keep this term\n\nsecret\n", "keep this term"],
])("P4: %j becomes %j", (marked, after, expected) => {
  const before = marked.replace(/[«»]/g, "");
  const range = mapRange({ from: marked.indexOf("«"), to: marked.indexOf("»") - 1 }, diffText(before, after));
  expect(range && after.slice(range.from, range.to)).toBe(expected);
});

test.each([
  ["a line is split before a new word", "aa bb cc dd\n", "aa bb cc\nnew dd\n"],
  ["a line is split after its first word", "aa bb cc dd\n", "aa\nnew bb cc dd\n"],
  ["a paragraph is split and edited", "aa bb old cc. dd ee ff.\n\nend\n", "aa bb new cc.\n\ndd ee ff.\n\nend\n"],
  ["two lines are joined and edited", "aa bb old cc\ndd ee\n", "aa bb new cc dd ee\n"],
  [
    "an edited paragraph is wrapped anew",
    "aa old bb cc\ndd ee ff gg\nhh ii\n",
    "aa new new bb\ncc dd ee ff\ngg hh ii\n",
  ],
])("W5: a diff leaves alone the words that only change lines when %s", (_, before, after) => {
  const removed = diffText(before, after).map(({ remove }) => remove);
  expect(removed.join(" ")).not.toMatch(/([a-i])\1/);
});

test("W5: removing a space and writing a word after it clash, since together they would make one word of two", () => {
  const [removal, addition] = [[{ at: 3, remove: " ", insert: "" }], [{ at: 4, remove: "", insert: "two" }]];
  expect(mergeChanges("one \n", removal, addition)).toMatchObject({ change: [], clashes: [{ theirs: " two" }] });
  expect(mergeChanges("one \n", addition, removal)).toMatchObject({ change: [], clashes: [{ mine: " two" }] });
});

test("P9: one change that is made to two texts is followed in each by its own words", () => {
  const change = [{ at: 0, remove: "a", insert: "" }];
  const followed = (text) => followRange({ from: 0, to: 2 }, change, () => text);
  expect([followed("a b"), followed("ab"), followed("a c")]).toEqual([undefined, { from: 0, to: 1 }, undefined]);
});
