import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { diffText } from "./diff.ts";
import { Trail } from "./follow.ts";
import { composeAll } from "./map.ts";
import { revert } from "./revert.ts";
import { histories, render, SHAPES } from "./testing/look-alikes.ts";
import * as switches from "./testing/switches.ts";
import { applyChange, invertChange } from "./text.ts";

const changesOf = (texts) => texts.slice(1).map((text, index) => diffText(texts[index], text));

/** What the passage between « and » holds once each of the later texts has been saved. */
function followed(marked, ...later) {
  const texts = [marked.replace(/[«»]/g, ""), ...later];
  const found = new Trail(texts[0], changesOf(texts)).follow({
    from: marked.indexOf("«"),
    to: marked.indexOf("»") - 1,
  });
  return "lostAt" in found ? undefined : mark(texts.at(-1), found);
}

const mark = (text, { from, to }) => `${text.slice(0, from)}«${text.slice(from, to)}»${text.slice(to)}`;

test.each([
  ["The launch is in March. «The budget is forty.» The team is small.", "The launch is in March. The team is small."],
  ["会议在三月。«预算在四月。»团队在五月。", "会议在三月。团队在五月。"],
  ["The launch is near.«The budget is near.»The team is near.", "The launch is near.The team is near."],
  ["the red car, «the blue car», the green car\n", "the red car, the green car\n"],
  ["Take the red car, «the blue one.» Go.\n", "Take the red car. Go.\n"],
  ["book(hall, «van);»\n", "book(hall);\n"],
  ["go to the red «to the blue» to the green\n", "go to the red to the green\n"],
  ["- Offline (ios)\n«- Offline (web)»\n- Offline (mac)\n", "- Offline (ios)\n- Offline (tv)\n- Offline (mac)\n"],
  ["- Buy milk\n«- Pay rent»\n- Walk\n", "- Buy milk\n- Call home\n- Walk\n"],
  ["a\n«- [ ] Test»\n- [ ] Test\nb\n", "a\n- [ ] Test\nb\n"],
  ["# A\n- [ ] Test\n# B\n«- [ ] Test»\n", "# A\n- [ ] Test\n"],
  ["one\n«two»\nthree\n", "one\nrewritten\nsecret\nthree\n"],
  ["- d\n«- a\n- c»\n- b\n", "- a\n- b\n- c\n- d\n"],
  ["Aa bb cc. «Aa dd\ncc.» Aa ee cc and\nmore.\n", "Aa bb cc. Aa ee\ncc and more.\n"],
  ["## Ann\n«- [ ] Pay»\n## Bo\n- [x] Pay\n", "## Ann\n- [x] Pay\n## Bo\n- [ ] Pay\n"],
  ["- Ann\n  «- [ ] Pay»\n- Bo\n  - [x] Pay\n", "- Ann\n  - [x] Pay\n- Bo\n  - [ ] Pay\n"],
  ["«## A\nStatus: open»\n\n## B\nStatus: done\n", "## B\nStatus: done\n\n## C\nStatus: open\n"],
  ["«- Offline. Due soon.»\n- Sync. Due later.\n", "- Sync. Due later.\n- Export. Due soon.\n"],
])("P9: %j is gone from %j", (marked, after) => {
  expect(followed(marked, after)).toBeUndefined();
});

test.each([
  ["- c\n«- a»\n- b\n", "«- a»\n- b\n- c\n"],
  ["«- c\n- a\n- b»\nend\n", "«- a\n- b\n- c»\nend\n"],
  ["1. c\n2. b\n3. «a»\n", "1. «a»\n2. b\n3. c\n"],
  ["# A\n«- [ ] Test»\n# B\n- [ ] Test\n", "# B\n- [ ] Test\n# A\n«- [ ] Test»\n"],
  ["# A\n- [ ] Test\n# B\n«- [ ] Test»\n", "# A\n- [ ] Test\n# B\n«- [x] Test»\n"],
  ["«| web | todo |»\n| ios | done |\n", "«| web | done |»\n| ios | done |\n"],
  ["The plan is set. «The sum is forty.»\n", "The plan is set. The sum is low. «The sum is forty.» The sum is high.\n"],
  ["«Buy milk.» Go.\n", "«Buy milk, eggs.» Go.\n"],
  ["«We all go to town.»\n\nOther.\n\nPin 1234.\n", "«We all go to town», pin 1234.\n\nOther.\n"],
  ["«We all go to town.» The pin of the safe is now 1234.\n", "«We all go to town», and 1234.\n"],
  ["«We all go to town.»\n\nOther.\n\nThe end.\n", "«We all go to town, by the old road.»\n\nOther.\n"],
  ["book(«hall»);\n", "book(«hall», van);\n"],
  ["take «the blue car» now\n", "take the pink car and «the blue car» now\n"],
  ["the red car, the blue car, «the green car»\n", "the red car, «the green car»\n"],
  ["One is here. «Two is here.»\n\nThree is here.\n", "One is here.\n\nThree is here. «Two is here.»\n"],
  ["Top\n\n«An old thought. And one more.»\n\nEnd\n", "Top\n\n«Something else entirely.»\n\nEnd\n"],
  ["# Open\n«- Sync web»\n- Sync ios\n# Done\n- Sync mac\n", "# Open\n- Sync ios\n# Done\n«- Sync web»\n- Sync mac\n"],
  ["# Open\n«- Sync web»\n- Sync ios\n", "# Open\n- Sync ios\n# Done\n«- Sync web»\n"],
  ["# Old\n«- Sync web»\n", "# Quite new\n\n«- Sync web»\n"],
])("P9: %j becomes %j", (marked, after) => {
  expect(followed(marked, after.replace(/[«»]/g, ""))).toBe(after);
});

test("P9: text that is cut and pasted is followed, and a look-alike that takes its place later is not", () => {
  expect(followed("«- a one»\n- b\n- c\n", "- b\n- c\n", "- b\n- c\n- a one\n")).toBe("- b\n- c\n«- a one»\n");
  expect(followed("top\n- [«x»] Sync web\n", "top\n", "top\n- [x] Sync ios\n")).toBeUndefined();
});

test("P9: a line is followed when it moves across a long stretch that stays as it was", () => {
  const rows = Array.from({ length: 6000 }, (_, n) => `- Task ${n} is open\n`);
  const text = (...parts) => parts.flat().join("");
  const after = text("new\n", rows.slice(0, 3000), "«- Mine»\n", rows.slice(3000), "end\n");
  const [before, plain] = [text("«- Mine»\n", rows), after.replace(/[«»]/g, "")];
  expect(followed(before, plain)).toBe(after);
  expect(
    diffText(before.replace(/[«»]/g, ""), plain)
      .map(({ remove }) => remove)
      .join(""),
  ).toBe("- Mine");
});

/** Takes back the change from the first text to the second. Undefined when it refuses. */
function undone(...texts) {
  const [change, ...later] = changesOf(texts);
  const result = revert(invertChange(change), { left: texts[1], later, composed: composeAll(later) }, texts.at(-1));
  return result.overlaps.length > 0 ? undefined : applyChange(texts.at(-1), result.change);
}

test.each([
  [
    "a tick, after a sort",
    "- [ ] On (web)\n- [x] On (ios)\n- [x] On (mac)\n",
    "- [x] On (web)\n- [x] On (ios)\n- [x] On (mac)\n",
    "- [x] On (ios)\n- [x] On (mac)\n- [x] On (web)\n",
    "- [x] On (ios)\n- [x] On (mac)\n- [ ] On (web)\n",
  ],
  ["an indent, after a sort", "c\n  d\na\nb\n", "c\nd\na\nb\n", "a\nb\nc\nd\n", "a\nb\nc\n  d\n"],
  ["a new indent, after a sort", "d\na\nb\nc\n", "  d\na\nb\nc\n", "a\nb\nc\n  d\n", "a\nb\nc\nd\n"],
  ["a lost indent, after a sort", "  d\na\nb\nc\n", "d\na\nb\nc\n", "a\nb\nc\nd\n", "a\nb\nc\n  d\n"],
  ["a new line, after a sort", "- c\n- a\n", "- c\n- d\n- a\n", "- a\n- c\n- d\n", "- a\n- c\n"],
  [
    "a deletion, after its section moved",
    "# A\n- a\n- x\n# B\n- b\n",
    "# A\n- a\n# B\n- b\n",
    "# B\n- b\n# A\n- a\n",
    "# B\n- b\n# A\n- a\n- x\n",
  ],
  [
    "a deletion that a checkout brought back",
    "a\nmine\nb\n",
    "a\nb\n",
    "a\nnew\nmine\nnewer\nb\n",
    "a\nnew\nmine\nnewer\nb\n",
  ],
  [
    "a deletion that came back in another section",
    "# A\nmine\n# B\nb\n",
    "# A\n# B\nb\n",
    "# A\n# B\nb\nmine\n",
    undefined,
  ],
  ["two deleted lines of which one came back", "a\none\ntwo\nb\n", "a\nb\n", "a\nnew\ntwo\nnewer\nb\n", undefined],
  ["a sort, after the lines were put back", "- c\n- a\n- b\n", "- a\n- b\n- c\n", "- c\n- a\n- b\n- d\n", undefined],
  ["a sort, after another", "- c\n- a\n- b\n", "- a\n- b\n- c\n", "- c\n- b\n- a\n", undefined],
  ["a sort, after the moved line was deleted", "- c\n- a\n- b\n", "- a\n- b\n- c\n", "- a\n- b\n", undefined],
  ["a sort, after an edit", "- c\n- a\n- b\n", "- a\n- b\n- c\n", "- a done\n- b\n- c\n", "- c\n- a done\n- b\n"],
  ["two new lines that a sort has scattered", "b\nc\nd\n", "b\nc\na\ne\nd\n", "a\nb\nc\nd\ne\n", undefined],
  ["a deletion whose section is gone", "# Z\nq\n# A\nx\ny\n# B\n", "# Z\nq\n# A\nx\n# B\n", "# Z\nq\n# B\n", undefined],
  ["a deletion whose parent is gone", "- Z\n- A\n  - y\n- B\n", "- Z\n- A\n- B\n", "- Z\n- B\n", undefined],
  ["a deletion whose neighbour is gone", "# A\nx\ny\nz\n", "# A\nx\nz\n", "# A\nz\n", "# A\ny\nz\n"],
  [
    "a tick, when only another's is left",
    "# A\n- [ ] Pay\n# B\n- [ ] Pay\n",
    "# A\n- [x] Pay\n# B\n- [ ] Pay\n",
    "# B\n- [x] Pay\n",
    undefined,
  ],
  [
    "a first item's deletion, after a sort",
    "# T\n\n- x\n- b\n- a\n",
    "# T\n\n- b\n- a\n",
    "# T\n\n- a\n- b\n",
    "# T\n\n- a\n- x\n- b\n",
  ],
  ["a deletion, after the line endings changed", "a\nb\nc\n", "a\nc\n", "a\r\nc\r\n", "a\r\nb\r\nc\r\n"],
  ["a new line that was sorted up to the BOM", "\uFEFFb\nc\n", "\uFEFFb\nc\na\n", "\uFEFFa\nb\nc\n", "\uFEFFb\nc\n"],
  ["a new line after the BOM", "\uFEFFc\nb\n", "\uFEFFa\nc\nb\n", "\uFEFFa\nb\nc\n", "\uFEFFb\nc\n"],
])("P9, W8: undoing %s", (_, before, after, today, expected) => {
  expect(undone(before, after, today)).toBe(expected);
});

test.each([
  ["a new line that was indented", ["a\nb\n", "a\nnew\nb\n", "a\n  new\nb\n"], undefined],
  ["a new line that was written before", ["a\nb\n", "a\nget(x)\nb\n", "a\nawait get(x)\nb\n"], undefined],
  ["a new last line that was written after", ["a", "a\n- get the van", "a\n- get the van today"], undefined],
  [
    "a new line that was written after and moved",
    ["a\nb\nc\n", "a\nb\nc\n- the van\n", "a\nb\nc\n- the van today\n", "- the van today\na\nb\nc\n"],
    undefined,
  ],
  ["a deletion, above a new indent", ["a\nb\nc\nd\n", "a\nc\nd\n", "c\nd\n", "  c\nd\n"], "b\n  c\nd\n"],
  ["a new line and an indent, with a line between", ["  a\n", "  x\na\n", "  x\n  mine\na\n"], "  mine\n  a\n"],
  ["a deletion and an indent, after a move", ["x\na\nb\nc\n", "  a\nb\nc\n", "b\nc\n  a\n"], "b\nc\nx\na\n"],
  ["a deletion beside a new indent, after a move", ["x\na\nb\nc", "a\nb\nc", "  a\nb\nc", "b\nc\n  a"], "b\nc\nx\n  a"],
  [
    "spaces at a line's end, after a move",
    ["a  \r\nb\r\nc\r\n", "a\r\nb\r\nc\r\n", "b\r\nc\r\na\r\n"],
    "b\r\nc\r\na  \r\n",
  ],
  [
    "an indent that moved up to the BOM",
    ["\uFEFFb\nc\na\n", "\uFEFFb\nc\n  a\n", "\uFEFF  a\nb\nc\n"],
    "\uFEFFa\nb\nc\n",
  ],
  [
    "a new line that was moved with spaces at its end",
    ["a\nb\nc\n", "x\na\nb\nc\n", "x  \na\nb\nc\n", "a\nb\nc\nx  \n"],
    "a\nb\nc\n",
  ],
  [
    "a deletion below spaces at a line's end, after a move",
    ["a\nx\nb\nc\n", "a\nb\nc\n", "b\nc\na\n", "b\nc\na  \n"],
    "b\nc\na  \nx\n",
  ],
])("W8: undoing %s leaves each line its own start and end, or refuses", (_, texts, expected) => {
  expect(undone(...texts)).toBe(expected);
});

test.each([
  ["spaces, when their line has given way to another", ["a\nb\n", "a  \nb\n", "b\n", "x  \nb\n"], undefined],
  ["an indent, when its line has gone", ["a\nb\nc\n", "  a\nb\nc\n", "  a\n  b\nc\n", "  b\nc\n"], undefined],
  ["a lost indent, below a new line", ["  a b c\n", "a b c\n", "x\na b c\n", "x\nz b c\n"], "x\n  z b c\n"],
  ["a lost indent that is back", ["x\n  a b c\n", "x\na b c\n", "x\nb c\n", "x\n  b c\n"], "x\n  b c\n"],
  ["an indent, on a line with a new first word", ["a b\n", "  a b\n", "  so a b\n"], "so a b\n"],
  ["a deleted line, above a new indent", ["a\n  b\nx\nc\n", "a\n  b\nc\n", "a\nc\n", "a\n  c\n"], "a\nx\n  c\n"],
  ["a deleted sentence, when its line has gone", ["A a. B b.\nz\n", "A a.\nz\n", "A a.\nx\nz\n", "x\nz\n"], undefined],
  [
    "a deleted sentence, when its line has gone and others have moved",
    ["p\nq\nA a. B b.\nz\n", "p\nq\nA a.\nz\n", "q\np\nA a.\nz\n", "q\np\nz\n"],
    undefined,
  ],
  ["a deleted first word, when its sentence has gone", ["A a. So b c. D d.", "A a. b c. D d.", "A a. D d."], undefined],
  [
    "a deleted first sentence, behind a new indent",
    ["x\nA a. B b c.\n", "x\nB b c.\n", "x\n  B b c.\n", "x\n  Z b c.\n"],
    "x\n  A a. Z b c.\n",
  ],
  [
    "a new sentence and the next one's lost first word, with another written between",
    ["So b c d.", "A a a. b c d.", "A a a. X x x. b c d."],
    undefined,
  ],
  [
    "a new sentence and the next one's lost first word, with another written before",
    ["So b c d.", "A a a. b c d.", "X x x. A a a. b c d."],
    "X x x. So b c d.",
  ],
  [
    "a deleted sentence and the next one's first word, when that one has gone",
    ["A a a. So b c d. E e e.", "b c d. E e e.", "E e e."],
    undefined,
  ],
  [
    "a new sentence that was written before, and the next one's new first word",
    ["b c d.", "A a a. So b c d.", "Oh A a a. So b c d."],
    undefined,
  ],
  ["a new sentence that was written before", ["B b.\n", "A a. B b.\n", "So A a. B b.\n"], undefined],
  [
    "a new first sentence, after its indented line moved",
    ["  B b.\nx\ny\n", "  A a. B b.\nx\ny\n", "x\ny\n  A a. B b.\n"],
    "x\ny\n  B b.\n",
  ],
  ["a new sentence that is alone on its line", ["A a.  \nz\n", "A a. B b.  \nz\n", "B b.  \nz\n"], "z\n"],
  [
    "a deleted line and the spaces above it, after a move",
    ["a  \nx\nb\nc\n", "a\nb\nc\n", "b\nc\na\n"],
    "b\nc\na  \nx\n",
  ],
  [
    "a deleted line and an edit below it, after an indent",
    ["a\nx\nb c d\n", "a\nz c d\n", "a\n  z c d\n"],
    "a\nx\n  b c d\n",
  ],
  [
    "a move, with a sentence in its old place",
    ["a\nB b.\nC c.\n", "a\nC c.\nB b.\n", "a\nX x. C c.\nB b.\n", "X x. C c.\nB b.\n"],
    undefined,
  ],
  [
    "a move, when its line has been indented",
    ["A a.\n  b\nh\n", "  b\nK k. A a.\nh\n", "  b\n  K k. A a.\nh\n", "  K k. A a.\nh\n"],
    undefined,
  ],
  [
    "two deletions that have come to one place",
    ["a\nb c\nx\nd\ny", "a\nb c\nd", "a\nb c", "a\n  b c"],
    "a\n  b c\nx\ny",
  ],
  [
    "a row in another's place, when both have an indent",
    ["- a on\n  - b on\n  - c on\nz\n", "- a on\n  - b on\n- x on\nz\n", "- a on\n  - x on\n  - b on\nz\n"],
    undefined,
  ],
  [
    "two rows in others' places, when their margins have changed",
    [
      "  - a on\n- b on\n- c on\nx\ny\n",
      "  - o on\n- p on\n- c on\nx\ny\n",
      "- o on\n- p on\nx\ny\n",
      "- o on\n- p on\ny\nx\n",
      "- o on\n- p on  \ny\nx\n",
    ],
    undefined,
  ],
  [
    "a paragraph in another's place and an indent below it, after a move",
    ["a on\n\nb on\n\nc on\n\nz\n", "x on\n\n  b on\n\nc on\n\nz\n", "  b on\n\nc on\n\nx on\n\nz\n"],
    "b on\n\nc on\n\na on\n\nz\n",
  ],
  [
    "a deleted comment, when its statement has a new argument",
    ["x\n  f(a, true); // note\ny\n", "x\n  f(a, true);\ny\n", "x\n  f(a, true, opts);\ny\n"],
    "x\n  f(a, true, opts); // note\ny\n",
  ],
  ["a last argument, with another before it", ["f(a);", "f(a, c);", "f(a, b, c);"], undefined],
  ["a last argument, with another after it", ["f(a) {", "f(a, b) {", "f(a, b, c) {"], "f(a, c) {"],
  ["a last clause, with another before it", ["Buy milk.", "Buy milk, eggs.", "Buy milk, ham, eggs."], undefined],
  ["a last argument in a comment's place", ["f(a); // so", "f(a, c);", "f(a, b, c);"], undefined],
  ["a deleted argument, with another in its place", ["f(a, b);", "f(a);", "f(a, c);"], undefined],
  ["a deleted argument, when the next has gone", ["f(a, b, c); // so", "f(a, c); // so", "f(a); // so"], undefined],
  ["a lost indent and first word", ["x\n  // await f(a);", "x\n// f(a);", "x\nf(a);"], "x\n  await f(a);"],
  ["a deleted first sentence, when its line has become a quote", ["A b c. D e f.", "D e f.", "> D e f."], undefined],
])("P9, W8: undoing %s writes on no other line", (_, texts, expected) => {
  expect(undone(...texts)).toBe(expected);
});

test.each([
  ["a deleted last key, with another in its place", ["{\n  a: 1,\n  b: 2\n}", "{\n  a: 1\n}", "{\n  a: 1,\n  c: 3\n}"]],
  [
    "a new last key, with another above it",
    ["{\n  a: 1\n}", "{\n  a: 1,\n  c: 3\n}", "{\n  a: 1,\n  b: 2,\n  c: 3\n}"],
  ],
  [
    "a deleted row, after a new column",
    ["| Name |\n| Van |\n| Hall |\n", "| Name |\n| Van |\n", "| Name | Day |\n| Van | 1 |\n"],
  ],
  [
    "a new column, after a new row",
    ["| Name |\n| Van |\n", "| Name | Day |\n| Van | 1 |\n", "| Name | Day |\n| Van | 1 |\n| Hall | 2 |\n"],
  ],
  ["a new condition, with a new line under it", ["go()\n", "if ready:\n  go()\n", "if ready:\n  go()\n  pay()\n"]],
  ["a deleted line, beside a new condition", ["go()\npay()\n", "go()\n", "if ready:\n  go()\n"]],
  [
    "a deleted line, where the loop above has grown",
    ["for a:\n  go()\nend()\nz\n", "for a:\n  go()\nz\n", "for a:\n  go()\n  pay()\nz\n"],
  ],
  ["a deleted item, where the one above has a new child", ["- a\n- b\n- c\n", "- a\n- c\n", "- a\n  - own\n- c\n"]],
  [
    "a deleted section, where the one above has grown",
    ["# A\n\nOne.\n\n# B\n\nTwo.\n", "# A\n\nOne.\n", "# A\n\nOne.\n\nMine.\n"],
  ],
  [
    "a deleted line, with a twin in another function",
    ["f:\n  check()\n  go()\ng:\n  pay()\n", "f:\n  go()\ng:\n  pay()\n", "f:\n  go()\ng:\n  check()\n  pay()\n"],
  ],
  [
    "a new line that went, with a twin in another function",
    ["f:\n  go()\ng:\n  pay()\n", "f:\n  check()\n  go()\ng:\n  pay()\n", "g:\n  pay()\n", "g:\n  check()\n  pay()\n"],
  ],
  [
    "a deleted parameter, with another in its place",
    ["f(a: A, b: B): void {", "f(a: A): void {", "f(a: A, c = {}): void {"],
  ],
  [
    "a deleted clause, where a link now ends",
    ["It is in May, we hope (see it).", "It is in May (see it).", "It is in [May](m.md) (see it)."],
  ],
])("W8: undoing %s asks, and leaves nothing that nobody would have written", (_, texts) => {
  expect(undone(...texts)).toBeUndefined();
});

test.each([
  [
    "a new column, with a new paragraph below the table",
    ["| Name |\n| Van |\n", "| Name | Day |\n| Van | 1 |\n", "| Name | Day |\n| Van | 1 |\n\nThat is all.\n"],
    "| Name |\n| Van |\n\nThat is all.\n",
  ],
  [
    "a deleted item, when the one above has gained a comma",
    ["- a\n  - van\n  - hall\n", "- a\n  - van\n", "- a\n  - van,\n"],
    "- a\n  - van,\n  - hall\n",
  ],
  [
    "a new condition, with a new function below",
    [
      "def f():\n  go()\n",
      "def f():\n  if ready:\n    go()\n",
      "def f():\n  if ready:\n    go()\n\ndef g():\n  pay()\n",
    ],
    "def f():\n  go()\n\ndef g():\n  pay()\n",
  ],
  [
    "a deleted child, with a new item in its place",
    ["- a\n  - b\n- z\n", "- a\n- z\n", "- a\n- c\n- z\n"],
    "- a\n  - b\n- c\n- z\n",
  ],
])("W8: undoing %s does not ask", (_, texts, expected) => {
  expect(undone(...texts)).toBe(expected);
});

test("a link that is taken from a sentence's end leaves its full stop", () => {
  expect(diffText("It is in [May](m.md). Go.", "It is in May. Go.").map(({ remove }) => remove)).toEqual([
    "[",
    "](m.md)",
  ]);
});

test.each(Object.keys(switches.SHAPES))(
  "P9, W8: an undo gives each line of %s its own parts, or refuses",
  async (shape) => {
    const outcomes = { refused: 0, undone: 0 };
    const linesOf = (text) => text.split("\n").sort();
    const law = fc.property(switches.stories(switches.SHAPES[shape]), ({ saves: [first], pages }) => {
      const texts = pages.map(switches.render);
      const result = undone(...texts);
      outcomes[result === undefined ? "refused" : "undone"]++;
      const expected = switches.render(switches.flipped(pages.at(-1), first));
      if (result !== undefined) expect(linesOf(result), JSON.stringify(texts)).toEqual(linesOf(expected));
    });
    await fc.assert(law, { seed: 1, numRuns: 2000 });
    // Saves that flip two switches meet more often in earnest.
    expect(outcomes.undone).toBeGreaterThan({ prose: 2, code: 1.5 }[shape] * outcomes.refused);
  },
);

/** As an editor sends it: `[-…]` is removed and `[+…]` inserted, and nothing is marked as a move. */
function typed(marked) {
  let at = 0;
  return marked.split(/(\[[-+][^\]]*\])/).flatMap((part) => {
    const [, sign, text = part] = /^\[([-+])([^\]]*)\]$/.exec(part) ?? [];
    const hunk = { at, remove: sign === "-" ? text : "", insert: sign === "+" ? text : "" };
    if (sign !== "+") at += text.length;
    return sign ? hunk : [];
  });
}

test.each([
  ["a new line that was moved down", "a\n[+new\n]b\nc\n", ["a\n[+b\n]new[-\nb]\nc\n"], "a\nb\nc\n"],
  ["a new line, when the next was deleted", "a\n[+new\n]b\nc\n", ["a\nnew[-\nb]\nc\n"], "a\nc\n"],
  ["a new line, when the last was deleted", "a\r\n[+new\r\n]b", ["a\r\nnew[-\r\nb]"], "a"],
  [
    "a word, on a line that was cut and pasted",
    "[-await ]a\nb\nc\n",
    ["[-a\n]b\nc\n", "b\nc\n[+a\n]"],
    "b\nc\nawait a\n",
  ],
  ["a last word, on a line that another passed", "a\nb[- too]\nc\n", ["[+b\n]a[-\nb]\nc\n"], "b too\na\nc\n"],
  ["a line, below new words", "a[-\nx]\nb\nc", ["a[-\nb]\nc", "a[+ too]\nc"], "a too\nx\nc"],
])("W8: undoing %s in the editor", (_, change, typing, expected) => {
  const left = change.replace(/\[-[^\]]*\]|\[\+|\]/g, "");
  const later = typing.map(typed);
  const today = later.reduce((text, each) => applyChange(text, each), left);
  const result = revert(invertChange(typed(change)), { left, later, composed: composeAll(later) }, today);
  expect([applyChange(today, result.change), result.overlaps]).toEqual([expected, []]);
});

test("P9, W8: an undo does not act on a look-alike that has taken its item's place", () => {
  expect(undone("a\n- [ ] On (web)\n", "a\n- [x] On (web)\n", "a\n", "a\n- [x] On (ios)\n")).toBeUndefined();
});

const seeded = { seed: 14, numRuns: 150 };

test.each(Object.keys(SHAPES))(
  "P9: among look-alike %s a passage is its own item or none, and is mostly followed",
  async (shape) => {
    const unique = { all: 0, followed: 0 };
    await fc.assert(
      fc.property(histories(shape), (states) => {
        const pages = states.map(render);
        const [first, last] = [pages[0], pages.at(-1)];
        const trail = new Trail(first.text, changesOf(pages.map(({ text }) => text)));
        for (const [id, range] of first.ranges) {
          const found = trail.follow(range);
          const story = [mark(first.text, range), ...pages.slice(1).map(({ text }) => text)];
          const own = last.ranges.get(id);
          if (!("lostAt" in found))
            expect(mark(last.text, found), story.join("\n→\n")).toBe(own && mark(last.text, own));
          if (!own || !pages.every((page) => page.isUnique(id))) continue;
          unique.all++;
          if (!("lostAt" in found)) unique.followed++;
        }
      }),
      seeded,
    );
    expect(unique.all).toBeGreaterThan(200);
    expect(unique.followed / unique.all).toBeGreaterThanOrEqual(0.95);
  },
);

test.each(Object.keys(SHAPES))("P9, W8: among look-alike %s an undo changes its own item or nothing", async (shape) => {
  const outcomes = [];
  await fc.assert(
    fc.property(histories(shape), fc.nat(), (states, pick) => {
      const ids = [...render(states[0]).ranges.keys()].filter((id) => !id.startsWith("heading"));
      const id = ids[pick % ids.length];
      const edited = states.map((state) => render({ ...state, edited: [id] }));
      const texts = [render(states[0]), ...edited].map(({ text }) => text);
      const result = undone(...texts);
      if (result !== undefined) expect(result, texts.join("\n→\n")).toBe(render(states.at(-1)).text);
      if (edited.every((page) => page.isUnique(id))) outcomes.push(result !== undefined);
    }),
    seeded,
  );
  expect(outcomes.filter(Boolean).length / outcomes.length).toBeGreaterThanOrEqual(0.95);
});

test("W8: whatever two saves add, remove and reorder, undoing the first loses, doubles and tears no line", async () => {
  // No two are alike, since a look-alike in a line's place is an edit of it.
  const lines = fc.shuffledSubarray(["Buy milk", "Pay rent", "Call home", "Walk", "Mend the gate", "Sleep"], {
    minLength: 3,
  });
  let taken = 0;
  await fc.assert(
    fc.property(lines, lines, lines, (first, second, third) => {
      const result = undone(...[first, second, third].map((each) => each.map((line) => `- ${line}\n`).join("")));
      if (result === undefined) return;
      taken++;
      const stands = (line) =>
        first.includes(line) === second.includes(line) ? third.includes(line) : first.includes(line);
      const expected = [...new Set([...first, ...third])].filter(stands).map((line) => `- ${line}`);
      expect(result.split("\n").sort()).toEqual(["", ...expected].sort());
    }),
    { seed: 14, numRuns: 1000 },
  );
  expect(taken).toBeGreaterThan(20);
});

const LINE_EDITS = {
  indent: (lines, at) => lines.with(at, `  ${lines[at]}`),
  dedent: (lines, at) => lines.with(at, lines[at].trimStart()),
  reword: (lines, at, nth) => lines.with(at, `  book("sign${nth}");`),
  rewrite: (lines, at, nth) => lines.with(at, `Nothing like it ${nth}!`),
  add: (lines, at, nth) => lines.toSpliced(at, 0, `  book("sign${nth}");`),
  remove: (lines, at) => lines.toSpliced(at, 1),
};

test("W8: after a line has been moved, an undo gives back every line with its indent, or refuses", async () => {
  const first = ["hall", "van", "crew", "band", "tent", "stage"].map((word) => `  book("${word}");`);
  const edits = fc.array(fc.tuple(fc.constantFrom(...Object.values(LINE_EDITS)), fc.nat(3)), {
    minLength: 1,
    maxLength: 2,
  });
  const outcomes = { refused: 0, undone: 0 };
  const law = fc.property(edits, fc.nat(3), fc.nat(5), (some, from, to) => {
    const edited = some.reduce((lines, [edit, at], nth) => edit(lines, at, nth), first);
    const moved = edited.toSpliced(from, 1).toSpliced(to, 0, edited[from]);
    const result = undone(...[first, edited, moved].map((lines) => `${lines.join("\n")}\n`));
    outcomes[result === undefined ? "refused" : "undone"]++;
    if (result !== undefined) expect(result.split("\n").sort()).toEqual(["", ...first].sort());
  });
  await fc.assert(law, { seed: 1, numRuns: 1500 });
  expect(outcomes.undone).toBeGreaterThan(2 * outcomes.refused);
});

test.each(["", "\uFEFF", "\n#tag\n", "\n#include <a.h>\n"])(
  "W8: a line comes back beside a later one, after %j",
  (top) => {
    const texts = ["One a.\nTwo b.\nThree c.\n", "One a.\nThree c.\n", "One a.\nThree c.\nFour d.\n"];
    expect(undone(...texts.map((text) => top + text))).toBe(`${top}One a.\nTwo b.\nThree c.\nFour d.\n`);
  },
);

test("W8: undoing thousands of new lines that have gone since, after a move, does not search the text for each", () => {
  const added = Array.from({ length: 3000 }, (_, row) => `- Row ${row} is new.\n`).join("");
  const [top, moved] = ["Aa bb.\nCc dd.\nEe ff.\nEnd.\n", "Cc dd.\nEe ff.\nAa bb.\nEnd.\n"];
  const searches = vi.spyOn(String.prototype, "indexOf");
  onTestFinished(() => searches.mockRestore());
  expect(undone(top, top + added, moved + added, moved)).toBe(moved);
  expect(searches.mock.calls.filter(([part]) => part.includes("is new")).length).toBeLessThan(100);
});

test("W8: undoing a deletion does not search the text for each of thousands of twins that came and went", () => {
  const twins = "- Twin row\n".repeat(3000);
  const searches = vi.spyOn(String.prototype, "indexOf");
  onTestFinished(() => searches.mockRestore());
  const first = "Top.\n- Twin row\nMiddle.\nEnd.\n";
  expect(undone(first, "Top.\nMiddle.\nEnd.\n", `Top.\nMiddle.\nEnd.\n${twins}`, "Top.\nMiddle.\nEnd.\n")).toBe(first);
  expect(searches.mock.calls.filter(([part]) => part === "- Twin row").length).toBeLessThan(10_000);
});

test("W8: new lines of which one was pasted elsewhere after all had gone are not taken for undone", () => {
  const [top, moved] = ["Aa bb.\nCc dd.\nEe ff.\nEnd.\n", "Cc dd.\nEe ff.\nAa bb.\nEnd.\n"];
  const added = "Buy milk\nPay rent\nWalk home\n";
  expect(undone(top, top + added, moved + added, moved, `Pay rent\n${moved}`)).toBeUndefined();
});
