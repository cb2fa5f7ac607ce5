import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange } from "../change/text.ts";
import { NEEDLE_REACH } from "../needles.ts";
import { finish } from "../work.ts";
import { PatchedText } from "./patched-text.ts";

const textOf = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom("a", "a", "b", "b", "c", "计"), minLength, maxLength, size: "max" });

test("P9: among edits, a string has a place exactly when a search of the whole text finds it once", async () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(20), textOf(0, 9)), { minLength: 8 });
  const sought = fc.array(textOf(2, 7), { minLength: 20 });
  const property = fc.property(
    textOf(0, 400),
    sought,
    edits,
    fc.integer({ min: 1, max: 9 }),
    (start, short, steps, size) => {
      const parts = [...short, `${start.slice(0, NEEDLE_REACH + 9)}a`, `${start.slice(0, NEEDLE_REACH + 9)}b`];
      const patched = finish(PatchedText.of(start, parts, size));
      let text = start;
      for (const [place, length, insert] of steps) {
        const only = (part) =>
          text.includes(part) && text.indexOf(part) === text.lastIndexOf(part) ? text.indexOf(part) : undefined;
        expect(parts.map((part) => patched.onlyPlaceOf(part))).toEqual(parts.map(only));
        const at = place % (text.length + 1);
        const change = [{ at, remove: text.slice(at, at + length), insert }];
        patched.apply(change);
        text = applyChange(text, change);
      }
      expect(String(patched)).toBe(text);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
});
