import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const FIRST = { kind: "conversation", conversation: "first" };
const OLD = ["- Buy milk", "- Pay rent", "- Walk home"];
const NEW = ["- Call the bank today", "- Mend a gate today", "- Feed our hens today"];
const textOf = (lines) => lines.map((line) => `${line}\n`).join("");

/** An agent adds lines to a new page of the desk, and the person then works on it. */
async function addedTo(desk, path, at, added) {
  desk.shell(path, textOf(OLD));
  desk.workspace.review.keep(path);
  const { documents } = desk.workspace;
  await desk.call("file_write", {
    path,
    content: textOf(OLD.toSpliced(at, 0, ...added)),
    version: documents.read(path).version,
  });
  const lines = () => desk.read(path).split("\n").slice(0, -1);
  const start = (line) => textOf(lines().slice(0, line)).length;
  const type = (...text) => documents.write(personAct("edit"), [{ path, text }]);
  return {
    lines,
    edit: (line) => desk.type(path, lines()[line], lines()[line].replace("today", "soon")),
    move: (from, to) =>
      desk.type(path, desk.read(path), textOf(lines().toSpliced(from, 1).toSpliced(to, 0, lines()[from]))),
    /** As the editor moves a line down: the next one is taken away and written above it. */
    swap(line) {
      const next = lines()[line + 1];
      type(
        { at: start(line), remove: "", insert: `${next}\n` },
        { at: start(line + 1) - 1, remove: `\n${next}`, insert: "" },
      );
    },
    cutAndPaste(from, to) {
      const line = `${lines()[from]}\n`;
      type({ at: start(from), remove: line, insert: "" });
      type({ at: start(to), remove: "", insert: line });
    },
    async listed(base) {
      const hunks = (await desk.list(base, [path])).flatMap((file) => file.hunks);
      return hunks.flatMap(({ line, added }) => lines().slice(line - 1, line - 1 + added)).sort();
    },
  };
}

test.for(["move", "cutAndPaste"])("W8: a new line that the person edits stays its agent's after a %s", async (how) => {
  const desk = openTestChanges({});
  const page = await addedTo(desk, "a.md", 1, NEW.slice(0, 1));
  page.edit(1);
  page[how](1, 3);
  expect(await desk.list(FIRST)).toMatchObject([{ hunks: [{ line: 4, added: 1, removed: 0, isOverlapped: true }] }]);
  expect(await desk.take(FIRST)).toMatchObject({ undone: false });
  await desk.take(FIRST, "a.md", undefined, true);
  expect(page.lines()).toEqual(OLD);
});

test("W8: new lines that the person has parted are still unseen, and are undone without a question", async () => {
  const desk = openTestChanges({});
  const page = await addedTo(desk, "a.md", 1, NEW.slice(0, 2));
  page.move(2, 4);
  expect(await page.listed(UNSEEN)).toEqual(NEW.slice(0, 2));
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toHaveLength(2);
  expect(await desk.take(UNSEEN)).toMatchObject({ undone: true });
  expect(page.lines()).toEqual(OLD);
});

test("to delete one of two new lines is not to see the other", async () => {
  const desk = openTestChanges({});
  const page = await addedTo(desk, "a.md", 1, NEW.slice(0, 2));
  desk.type("a.md", `${NEW[0]}\n`, "");
  expect(await page.listed(UNSEEN)).toEqual([NEW[1]]);
});

test("however the person edits and moves lines, Changes lists those that the agent added, and no others", async () => {
  const desk = openTestChanges({});
  const acts = fc.array(fc.tuple(fc.constantFrom("edit", "move", "swap", "cutAndPaste"), fc.nat(59), fc.nat(59)), {
    minLength: 1,
    maxLength: 4,
  });
  let made = 0;
  const law = fc.asyncProperty(fc.nat(3), fc.integer({ min: 1, max: 3 }), acts, async (at, count, story) => {
    const path = `${made++}.md`;
    const page = await addedTo(desk, path, at, NEW.slice(0, count));
    const size = OLD.length + count;
    for (const [act, from, to] of story) page[act](from % (act === "swap" ? size - 1 : size), to % size);
    const added = page.lines().filter((line) => !OLD.includes(line));
    expect(await page.listed(FIRST)).toEqual(added.toSorted());
    expect(await page.listed(UNSEEN)).toEqual(expect.arrayContaining(added.filter((line) => NEW.includes(line))));
    const others = page.lines().filter((line) => OLD.includes(line));
    await desk.take(FIRST, path, undefined, true);
    expect(page.lines()).toEqual(others);
  });
  await fc.assert(law, { seed: 2, numRuns: 100 });
});

test.each([
  ["its sentence has gone", ["A a a. So b c d. E e e.", "A a a. b c d. E e e.", "A a a. E e e."], undefined],
  [
    "another has come before it",
    ["A a a. So b c d.", "A a a. b c d.", "A a a. X x x. b c d."],
    "A a a. X x x. So b c d.",
  ],
  ["a new sentence is parted from it", ["So b c d.", "A a a. b c d.", "A a a. X x x. b c d."], undefined],
  ["the sentence in its place has grown", ["So b c d.", "A a a. b c d.", "Oh A a a. b c d."], undefined],
])("P9, W8: Changes gives a first word to no other sentence when %s", async (_, [first, second, third], expected) => {
  const desk = openTestChanges({ "a.md": first });
  const { version } = desk.workspace.documents.read("a.md");
  await desk.call("file_write", { path: "a.md", content: second, version });
  desk.shell("a.md", third);
  expect(await desk.take(FIRST)).toMatchObject({ undone: expected !== undefined });
  expect(desk.read("a.md")).toBe(expected ?? third);
});
