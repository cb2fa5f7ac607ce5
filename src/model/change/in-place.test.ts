import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText } from "./diff.ts";
import { Trail } from "./follow.ts";
import { writtenInPlace } from "./in-place.ts";
import { histories, render, SHAPES } from "./testing/look-alikes.ts";

const plain = (marked) => marked.replace(/[«»]/g, "");

/** The later text, with « and » around what stands in the passage's place, if anything does. */
function answered(marked, later) {
  const [before, after] = [plain(marked), plain(later)];
  const passage = { from: marked.indexOf("«"), to: marked.indexOf("»") - 1 };
  const found = writtenInPlace(before, after, diffText(before, after), passage);
  return found ? `${after.slice(0, found.from)}«${after.slice(found.from, found.to)}»${after.slice(found.to)}` : after;
}

test.each([
  ["- Buy milk\n«- Pay rent»\n- Walk\n", "- Buy milk\n«- Ask for time»\n- Walk\n"],
  ["- Buy milk\n- «Pay rent»\n- Walk\n", "# New\n\n- Buy milk\n«- Ask for time»\n- Walk\n"],
  ["1. Use Redis.\n«2. Add a flag.\n»3. Walk\n", "1. Keep Postgres. Expire rows.\n«2. Ship at once.»\n3. Walk\n"],
  ["«- Use Redis\n- Add a flag»\n- Walk\n", "«- Keep Postgres\n- Ship at once»\n- Walk\n"],
  ["- Walk\n«- Use Redis»\n- Sleep\n", "- Walk\n«- Keep Postgres,\n  and expire rows»\n- Sleep\n"],
  ["- Walk\n  «- Use Redis»\n- Sleep", "- Walk\n  «- Keep Postgres»\n- Sleep"],
  ["«- Test the cache»\n- Test the store\n", "«- Test the expiry»\n- Test the store\n"],
  ["| a | b |\n«| Redis | fast |»\n| c | d |\n", "| a | b |\n«| Postgres | safe |»\n| c | d |\n"],
  [
    "<ul>\n<li>Tea <b>Buy</b></li>\n<li>Jam «<b>Buy</b>»</li>\n</ul>\n",
    "<ul>\n<li>Ham <b>Buy</b></li>\n<li>Tea <b>Buy</b></li>\n<li>Jam «<b class=x>Order</b>»</li>\n</ul>\n",
  ],
])("%j is reworded as %j", (marked, later) => {
  expect(answered(marked, later)).toBe(later);
});

test.each([
  ["it is deleted", "- Walk\n«- Pay rent»\n- Sleep\n", "- Walk\n- Sleep\n"],
  ["two take its place", "- Walk\n«- Pay rent»\n- Sleep\n", "- Walk\n- Call home\n- Read\n- Sleep\n"],
  ["one takes the place of two", "- Walk\n«- Pay rent»\n- Read\n- Sleep\n", "- Walk\n- Call home\n- Sleep\n"],
  ["a heading takes its place", "- Walk\n«- Pay rent»\n- Sleep\n", "- Walk\n# Later\n- Sleep\n"],
  ["another moves there", "- Walk\n«- Pay rent»\n- Sleep\n- Eat\n- Read\n", "- Walk\n- Read\n- Sleep\n- Eat\n"],
  ["it is moved and edited", "«- Pay rent»\n- Walk\n- Sleep\n", "- Call home\n- Walk\n- Sleep\n- Pay rent today\n"],
  [
    "the next one is reworded into its place",
    "- Walk\n«- Pay rent»\n- Store sessions in Redis\n- Sleep\n",
    "- Walk\n- Keep all sessions for one hour\n- Call home\n- Sleep\n",
  ],
])("P9: nothing stands in an item's place when %s", (_, marked, later) => {
  expect(answered(marked, later)).toBe(later);
});

test.each(Object.keys(SHAPES))(
  "P9: among look-alike %s that only move, come or go, none is another reworded",
  async (shape) => {
    let lost = 0;
    const law = fc.property(histories(shape), (states) => {
      const [before, after] = states.map(render);
      const change = diffText(before.text, after.text);
      const trail = new Trail(before.text, [change]);
      for (const [id, range] of before.ranges) {
        if (!("lostAt" in trail.follow(range))) continue;
        lost++;
        // A change to a file with CRLF reaches its passages without the marks of its moves.
        const found = [change, change.map(({ move: _, ...hunk }) => hunk)]
          .map((each) => writtenInPlace(before.text, after.text, each, range))
          .find(Boolean);
        if (found) expect(found, `${id} of\n${before.text}→\n${after.text}`).toEqual(after.ranges.get(id));
      }
    });
    await fc.assert(law, { seed: 14, numRuns: 1500 });
    expect(lost).toBeGreaterThan(50);
  },
);
