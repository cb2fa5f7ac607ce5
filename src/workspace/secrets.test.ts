import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange } from "../model/change/text.ts";
import { Secrets } from "./secrets.ts";

const isRefused = (check) => {
  try {
    check();
    return false;
  } catch {
    return true;
  }
};

test("a change is refused for the marker exactly when its result is", async () => {
  const secrets = new Secrets("/state", "/home");
  secrets.add("token");
  const piece = fc.constantFrom("[", "with", "held]", "[with", "]", "held", "token", "[withheld]", "plain words ", "");
  const stretches = fc.array(fc.record({ kept: piece, remove: piece, insert: piece }), { maxLength: 4 });
  const verdicts = new Set();
  await fc.assert(
    fc.property(stretches, piece, (list, last) => {
      let before = "";
      const change = list.map(({ kept, remove, insert }) => {
        before += kept + remove;
        return { at: before.length - remove.length, remove, insert };
      });
      before += last;
      const verdict = isRefused(() => secrets.refuseMarker(before, applyChange(before, change)));
      verdicts.add(verdict);
      expect(isRefused(() => secrets.refuseMarkerIn(before, change))).toBe(verdict);
    }),
    { seed: 13, numRuns: 3000 },
  );
  expect(verdicts.size).toBe(2);
});
