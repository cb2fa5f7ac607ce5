import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

const SHAPES = {
  list: { ending: "md", line: (word) => `- Book the ${word}`, between: "\n" },
  paragraphs: { ending: "md", line: (word) => `We need the ${word} by noon.`, between: "\n\n" },
  sentences: { ending: "md", line: (word) => `The ${word} is ready.`, between: " " },
  code: { ending: "ts", line: (word) => `  book("${word}");`, between: "\n" },
};
const WORDS = ["hall", "van", "crew", "band", "tent", "stage", "cake", "bus"];

/** Each takes the fenced lines, two places among them, and two new lines. */
const EDITS = {
  reverse: (lines) => lines.toReversed(),
  rotate: (lines, i) => [...lines.slice(i), ...lines.slice(0, i)],
  swap: (lines, i, j) => lines.with(i, lines[j]).with(j, lines[i]),
  reword: (lines, i, _, like) => lines.with(i, like),
  rewrite: (lines, i, _, __, unlike) => lines.with(i, unlike),
  remove: (lines, i) => (lines.length > 1 ? lines.toSpliced(i, 1) : lines),
  add: (lines, i, _, like) => lines.toSpliced(i, 0, like),
  append: (lines, _, __, ___, unlike) => [...lines, unlike],
  duplicate: (lines) => [...lines, ...lines],
};

const stories = fc.record({
  shape: fc.constantFrom(...Object.keys(SHAPES)),
  tool: fc.constantFrom("file_patch", "Edit", "Write"),
  ending: fc.constantFrom("\n", "\n", "\r\n"),
  above: fc.nat(2),
  inside: fc.integer({ min: 1, max: 4 }),
  below: fc.nat(2),
  /** Whether the client names the line above and the line below too. */
  withContext: fc.boolean(),
  /** Whether the lines are a section of a page, and that is what is fenced. */
  asSection: fc.constantFrom(false, false, false, true),
  /** One list of changes for each call. */
  calls: fc.array(
    fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(7), fc.nat(7)), { minLength: 1, maxLength: 2 }),
    { minLength: 1, maxLength: 3 },
  ),
});

/**
 * Fences and queues some lines of a file, and has an agent edit them. After each edit, the fence must hold just what was
 * made of them. Gives the receipts, the latest first, each with what was held before and after it.
 */
async function play(desk, name, { shape, tool, ending, above, inside, below, withContext, asSection, calls }) {
  const { line, between } = SHAPES[shape];
  const { fence, queue, remarks, log, anchors } = desk.workspace;
  const path = `${name}.${SHAPES[shape].ending}`;
  const all = WORDS.map(line);
  const [heading, next] = asSection && shape !== "code" ? ["## Mine\n\n", "\n\n## Next\n"] : ["", ""];
  const head = `// Top\n\n${[...all.slice(0, above), ""].join(between)}${heading && `\n\n${heading}`}`;
  const tail = `${next}${["", ...all.slice(6, 6 + below)].join(between)}\n`;
  const page = (words) => (head + words + tail).replaceAll("\n", ending);
  let lines = all.slice(2, 2 + inside);
  const first = page(lines.join(between));
  desk.write(path, first);
  const fenced = heading ? { kind: "section", path, heading: ["Mine"] } : desk.passage(path, lines.join(between));
  fence.set([fenced], { writesOnly: true });
  remarks.withdraw(remarks.all().map(({ id }) => id));
  for (const words of new Set([lines.join(between), lines[0], lines.at(-1)]))
    queue.add([desk.passage(path, words)], { byPerson: true, note: "Look" });
  const held = () =>
    [...anchors.of("fence"), ...remarks.all().map(({ anchor }) => anchor)].map(({ pointer, words, isLost }) =>
      isLost ? "lost" : { words, from: pointer.from, to: pointer.to },
    );

  const { use, call } = desk.client("one");
  const done = [];
  for (const [turn, changes] of calls.entries()) {
    const [old, before] = [lines.join(between), held()];
    for (const [name, i, j] of changes)
      lines = EDITS[name](lines, i % lines.length, j % lines.length, line(`sign${turn}`), `Nothing like it ${turn}!`);
    const words = lines.join(between);
    if (words === old) continue;
    const [old_string, new_string] = [old, words].map((each) => (withContext ? head + each + tail : each));
    const input = tool === "Edit" ? { old_string, new_string } : { content: page(words) };
    const answer =
      tool === "file_patch"
        ? await call(tool, { path, edits: [{ old, new: words }] })
        : await use(tool, { file_path: path, ...input }, () => desk.write(path, page(words)));
    expect(answer.refuse ?? answer.tell ?? answer.code).toBeUndefined();
    const [receipt] = log.receipts.list({ kind: "change", limit: 1 });
    expect(receipt.outsideFence).toBeFalsy();
    expect(held()[0].words).toBe(heading + words);
    done.unshift({ receipt: receipt.id, before, after: held() });
  }
  return { path, held, done, first };
}

/** All the stories share one desk, which is the slow part. */
function forStories(options, check) {
  const desk = openTestDesk({});
  let files = 0;
  return fc.assert(
    fc.asyncProperty(stories, (story) => check(desk, files++, story)),
    options,
  );
}

test("P8: undo and redo give back exactly the fence and the remarks' places that were there", () =>
  forStories({ seed: 1, numRuns: 100 }, async (desk, name, story) => {
    const { held, done } = await play(desk, name, story);
    for (const { receipt, before } of done) {
      desk.undo(receipt);
      expect(held()).toEqual(before);
    }
    for (const { after } of done.slice(-1)) {
      desk.undo({ redo: done.at(-1).receipt });
      expect(held()).toEqual(after);
    }
  }));

test("P8: an undo gives back the fence that was there, also after typing elsewhere in the page", () =>
  forStories({ seed: 2, numRuns: 60 }, async (desk, name, story) => {
    const { path, held, done } = await play(desk, name, story);
    desk.type(path, "Top", "Tip");
    for (const { receipt, before } of done.slice(0, 1)) {
      desk.undo(receipt);
      expect(held()[0]).toEqual(before[0]);
    }
  }));

test("W8: edits that are undone from the last to the first give back the text, also after typing elsewhere", () =>
  forStories({ seed: 3, numRuns: 100 }, async (desk, name, story) => {
    const { path, done, first } = await play(desk, name, story);
    desk.type(path, "Top", "Tip");
    for (const { receipt } of done) expect(desk.undo(receipt).undone).toBe(true);
    expect(desk.read(path)).toBe(first.replace("Top", "Tip"));
  }));

const LIST = "- hall\n- van\n- crew\n- band\n";

test("P4: an undo gives a remark its place back at a version where nobody had looked, and after a restart", async () => {
  const desk = openTestDesk({ "a.md": LIST });
  desk.workspace.queue.add([desk.passage("a.md", "- van\n- crew")], { byPerson: true, note: "Look" });
  const words = () => desk.workspace.remarks.all()[0].anchor.words;
  desk.type("a.md", "van", "big van", "edit");
  const last = desk.type("a.md", "\n- crew", "", "edit");
  expect(words()).not.toContain("crew");
  await desk.restart();
  desk.undo(last);
  expect(words()).toBe("- big van\n- crew");
});

test("P9: a fence does not take in the twin of a line that it has lost, when that is moved to its edge", async () => {
  const desk = openTestDesk({ "a.md": `${LIST}\nLater:\n\n- crew\n` });
  desk.workspace.fence.set([desk.passage("a.md", "- van\n- crew")], { writesOnly: true });
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "\n- crew", new: "" }] });
  desk.outside("a.md", `${LIST}\nLater:\n`);
  expect(desk.workspace.anchors.of("fence")[0].words).toBe("- van");
});
