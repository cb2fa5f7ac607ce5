import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffText } from "./diff.ts";
import { Trail } from "./follow.ts";

const NAMES = ["hall", "crew", "band", "tent"];

/** Blocks that share most of their lines. `extra` is one more that each may have. */
const BLOCKS = {
  functions: (name, extra) => `«function ${name}(x) {\n${extra("  ")}  return ${name}Of(x);\n}»\n\n`,
  tests: (name, extra) => `«test("${name}", () => {\n  open();\n${extra("  ")}  expect(book()).toBe(true);\n});»\n\n`,
  methods: (name, extra) => `    «def ${name}(self):\n${extra("        ")}        return self.value»\n\n`,
  cases: (name, extra) => `  «case "${name}":\n${extra("    ")}    run(x);\n    break;»\n`,
  guards: (name, extra) =>
    `function ${name}(x) {\n  «if (!x) {\n${extra("    ")}    return null;\n  }»\n  go(x);\n}\n\n`,
};

const plain = (text) => text.replace(/[«»]/g, "");
const rangeIn = (marked) => ({ from: marked.indexOf("«"), to: marked.indexOf("»") - 1 });

/** The first switches say which blocks there are, and the others which have the extra line. One block is marked. */
function render(shape, on, own) {
  const blocks = NAMES.map((name, nth) => {
    const block = on[nth]
      ? BLOCKS[shape](name, (indent) => (on[NAMES.length + nth] ? `${indent}check(x);\n` : ""))
      : "";
    return nth === own ? block : plain(block);
  });
  return `start:\n${blocks.join("")}finish();\n`;
}

const stories = fc.tuple(
  fc.array(fc.boolean(), { minLength: 2 * NAMES.length, maxLength: 2 * NAMES.length }),
  fc.nat(NAMES.length - 1),
  fc.uniqueArray(fc.nat(2 * NAMES.length - 1), { minLength: 1, maxLength: 2 }),
);

test.each(Object.keys(BLOCKS))("P9: among look-alike %s a passage is its own block or none", async (shape) => {
  const law = fc.property(stories, ([given, own, flips]) => {
    const first = given.with(own, true);
    // A block that takes the place of one with the same lines has been renamed.
    fc.pre(!(flips.length > 1 && flips.every((nth) => nth < NAMES.length) && first[flips[0]] !== first[flips[1]]));
    const [before, after] = [first, first.map((on, nth) => on !== flips.includes(nth))].map((on) =>
      render(shape, on, own),
    );
    const found = new Trail(plain(before), [diffText(plain(before), plain(after))]).follow(rangeIn(before));
    const story = `${before}→\n${after}`;
    if ("lostAt" in found) expect(flips.length > 1 || !after.includes("«"), story).toBe(true);
    else expect(found, story).toMatchObject(rangeIn(after));
  });
  await fc.assert(law, { seed: 1, numRuns: 600 });
});

test.each([
  [
    "its first line gives way to others",
    "«- Buy milk\n- Pay rent»\n- Walk\n",
    "- Call home\n- Mend the gate\n«- Pay rent»\n- Walk\n",
  ],
  [
    "it is wrapped in a condition",
    "f() {\n  «book(x);\n  pay(x);»\n}\n",
    "f() {\n  if (ready) {\n    «book(x);\n    pay(x);»\n  }\n}\n",
  ],
  [
    "its lines go to a new function",
    "f() {\n  «book(x);\n  pay(x);»\n  end();\n}\n",
    "g() {\n  «book(x);\n  pay(x);»\n}\nf() {\n  g();\n  end();\n}\n",
  ],
  [
    "its head is edited, and a twin comes below",
    "«f(hall) {\n  book(hall);\n  end();\n}»\n",
    "«f(hall, day) {\n  book(hall);\n  end();\n}»\ng(van) {\n  end();\n}\n",
  ],
])("P9: a passage is itself and no more when %s", (_, before, after) => {
  const found = new Trail(plain(before), [diffText(plain(before), plain(after))]).follow(rangeIn(before));
  expect(plain(after).slice(found.from, found.to).trim()).toBe(/«(.*)»/s.exec(after)[1]);
});

test.each([
  [
    "below",
    "f() {\n  go();\n  book(x);\n  pay(x);\n}\n",
    "f() {\n  go();\n  g();\n}\ng() {\n  book(x);\n  pay(x);\n}\n",
  ],
  [
    "above",
    "f(box) {\n  go();\n  book(x);\n  pay(x);\n}\n",
    "g() {\n  book(x);\n  pay(x);\n}\n\n// So.\nf(box) {\n  go();\n  g();\n}\n",
  ],
  [
    "below, with a block",
    "f(a) {\n  go();\n  pay(x);\n  if (a, b) {\n    book(a);\n  }\n  end();\n}\n",
    "f(a) {\n  go();\n}\ng(b) {\n  if (a, b) {\n    book(a);\n  }\n  end();\n}\n",
  ],
  [
    "above, with a new comment",
    "// Cuts.\nf(box) {\n  book(x);\n  pay(x);\n  go();\n}\n",
    "g() {\n  book(x);\n  pay(x);\n}\n\n// Trims it.\nf(box) {\n  g();\n  go();\n}\n",
  ],
  [
    "above, with a new head",
    "async crop(bytes, box) {\n  go();\n  book(x);\n  pay(x);\n}\n",
    "g() {\n  book(x);\n  pay(x);\n}\n\n// So.\nasync crop(bytes, boxes) {\n  go();\n  g();\n}\n",
  ],
])("P9: a function does not take in the new one %s that its lines have gone to", (_, before, after) => {
  const found = new Trail(before, [diffText(before, after)]).follow({ from: 0, to: before.length - 1 });
  expect("lostAt" in found ? "" : after.slice(found.from, found.to)).not.toContain("book");
});
