import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange, invertChange } from "../../model/change/text.ts";
import { holds, inked, meets } from "../../model/text.ts";
import { Extent } from "../kinds/extent.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import { BOTH, INSIDE, OUTSIDE } from "../log/sides.ts";
import { sidesOfText } from "./sides.ts";

const TEXT = "ab  cd\n\n".repeat(6);

const ranges = fc.array(
  fc.tuple(fc.nat(30), fc.nat(12)).map(([from, length]) => ({ from, to: from + length })),
  { maxLength: 5 },
);
/** No two of its hunks touch, so each is judged alone. */
const change = fc
  .array(fc.tuple(fc.nat(3), fc.nat(4), fc.constantFrom("", " ", "x", " x y\n")), { minLength: 1, maxLength: 5 })
  .map((hunks) =>
    hunks.map(([skip, length, insert], index) => {
      const at = 8 * index + skip;
      return { at, remove: TEXT.slice(at, at + length), insert };
    }),
  );

function judged({ content: { plain }, held }, { at, remove }) {
  const all = { from: at, to: at + remove.length };
  const range = inked(plain, all) ?? all;
  const words = held.ranges.flatMap((own) => inked(plain, own) ?? []);
  return { isInside: held.ranges.some((own) => holds(own, range)), meetsWords: words.some((own) => meets(own, range)) };
}

test("P8: each edit is on the side that a look at every fenced range gives", async () => {
  const fenced = (text, held) => ({
    content: new Snapshot("a.md", text),
    held: new Extent(held.filter(({ to }) => to <= text.length)),
  });
  const property = fc.property(change, ranges, ranges, (change, then, now) => {
    const [before, after] = [fenced(TEXT, then), fenced(applyChange(TEXT, change), now)];
    const sides = invertChange(change).map((back, index) => {
      const ends = [judged(before, change[index]), ...(back.remove.trim() ? [judged(after, back)] : [])];
      if (ends.every(({ isInside }) => isInside)) return INSIDE;
      return ends.some(({ meetsWords }) => meetsWords) ? BOTH : OUTSIDE;
    });
    expect(sidesOfText(change, before, after)).toEqual(sides.every((side) => side === INSIDE) ? [INSIDE] : sides);
  });
  await fc.assert(property, { seed: 3, numRuns: 1500 });
});
