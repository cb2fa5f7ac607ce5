import * as fc from "fast-check";
import { expect, test } from "vitest";
import { holds } from "../../model/text.ts";
import { Extent } from "./extent.ts";

const range = fc.tuple(fc.nat(40), fc.nat(5)).map(([from, length]) => ({ from, to: from + length }));

test("P8: an extent has a range exactly if one of its own holds it", async () => {
  const property = fc.property(fc.array(range), range, (ranges, asked) => {
    const extent = new Extent(ranges);
    expect(extent.hasRange(asked)).toBe(extent.ranges.some((own) => holds(own, asked)));
  });
  await fc.assert(property, { seed: 3, numRuns: 2000 });
});
