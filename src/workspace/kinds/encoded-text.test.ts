import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText } from "../../model/change/diff.ts";
import { versionOf } from "../disk/disk.ts";
import { EncodedText } from "./encoded-text.ts";

const text = fc
  .array(fc.constantFrom("a", "bc", " ", "\n", "é", "计", "😀"), { maxLength: 30 })
  .map((list) => list.join(""));

test("after any changes, the chunks have the text, bytes and version of the whole", async () => {
  await fc.assert(
    fc.property(
      fc.array(text, { minLength: 2, maxLength: 5 }),
      fc.integer({ min: 1, max: 6 }),
      ([first, ...rest], size) => {
        let encoded = EncodedText.of(first, size);
        for (const next of rest) {
          encoded = encoded.with(diffText(String(encoded), next));
          expect([String(encoded), Buffer.concat(encoded.buffers), encoded.version]).toEqual([
            next,
            Buffer.from(next),
            versionOf(next),
          ]);
        }
      },
    ),
    { seed: 9, numRuns: 1000 },
  );
});

test.each([
  [[{ at: 1, remove: "x", insert: "" }]],
  [[{ at: 9, remove: "", insert: "x" }]],
  [[{ at: 3, remove: "", insert: "x" }]],
  [[{ at: 4, remove: "c!", insert: "" }]],
  [
    [
      { at: 5, remove: "", insert: "x" },
      { at: 0, remove: "a", insert: "" },
    ],
  ],
])("%j does not fit, or splits a character", (change) => {
  expect(() => EncodedText.of("ab😀c", 1).with(change)).toThrow(expect.objectContaining({ code: "INVALID" }));
});
