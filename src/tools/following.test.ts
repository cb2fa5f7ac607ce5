import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { personAct } from "../workspace/log/act.ts";
import { openTestDesk } from "./testing/desk.ts";

/** What a link to these words gives once another program has saved the page. */
async function followed(before, words, after) {
  const desk = openTestDesk({ "a.md": before });
  const link = desk.link(desk.passage("a.md", words));
  desk.outside("a.md", after);
  const { code, text } = await desk.call("link_read", { link });
  return code ?? text.split("\n").slice(1, -1).join("\n");
}

test.each([
  [
    "a list item above it",
    "- buy some milk\n",
    "- buy some milk",
    "- secret\n- buy some oat milk\n",
    "- buy some oat milk",
  ],
  [
    "a paragraph above it",
    "Top\n\nThe plan is to ship in May.\n\nMiddle\n\nEnd\n",
    "The plan is to ship in May.",
    "Top\n\nThe salary is secret.\n\nThe plan is to ship in June.\n\nMiddle\n\nFinish\n",
    "The plan is to ship in June.",
  ],
  [
    "its own deletion",
    "The plan is good.\n\nThe secret salary of the boss is 100.\n",
    "The plan is good.",
    "The secret salary of the boss is 200.\n",
    "POINTER_GONE",
  ],
  ["a whole new page", "One\n\nTwo\n\nThree\n", "Two", "Red\n\nSecret\n\nGreen\n\nBlue\n", "POINTER_GONE"],
  ["new line breaks", "aa bb cc dd\nee ff gg hh\n", "dd\nee", "aa bb cc\ndd ee ff\ngg hh\n", "dd ee"],
])("P1: a passage is not mistaken for its neighbour when one save brings an edit and %s", async (_, ...story) => {
  const [before, words, after, expected] = story;
  expect(await followed(before, words, after)).toBe(expected);
});

const longPage = Array.from({ length: 4000 }, (_, n) => `Line ${n} is ${n % 2 ? "odd" : "even"} here.\n`).join("");

test.each([
  ["every second line", (text) => `New\n${text.replaceAll("even", "level")}`, "\n"],
  ["every line", (text) => text.replaceAll("here", "there"), "\n"],
  ["every line ending", (text) => `New\n${text}`.replaceAll("\n", "\r\n"), "\r\n"],
])("P4, W8: a passage and an undo outlive a program that changes %s of a long page", async (_, rewrite, ending) => {
  const desk = openTestDesk({ "a.md": longPage });
  const link = desk.link(desk.passage("a.md", "Line 2001 is odd"));
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits: [{ old: "Line 3001 ", new: "Row 3001 " }] });
  desk.outside("a.md", rewrite(desk.read("a.md")));
  expect((await desk.call("link_read", { link })).text).toContain("\nLine 2001 is odd\n");
  expect(desk.undo(receipt).undone).toBe(true);
  expect(desk.read("a.md").split(ending)).toEqual(rewrite(longPage).split(ending));
});

test("P4: a link follows its file when a folder above it is renamed", async () => {
  const desk = openTestDesk({ "notes/may/a.md": "one two\n" });
  const link = desk.link(desk.passage("notes/may/a.md", "two"));
  const move = (from, to) => desk.workspace.documents.write(personAct("move"), [], [{ from, to }]);
  move("notes", "docs");
  move("docs/may", "docs/june");
  expect((await desk.call("link_read", { link })).text).toMatch(/docs\/june\/a\.md.*\ntwo\n/);
});

test("P4: following a passage costs the steps made since it was last followed", async () => {
  const desk = openTestDesk({ "a.md": "one two three\nend\n" });
  const pointer = desk.passage("a.md", "two");
  const { log, resolver } = desk.workspace;
  const gone = desk.passage("a.md", "one");
  desk.type("a.md", "one ", "");
  const after = vi.spyOn(log.steps, "after");
  for (let n = 0; n < 40; n++) {
    desk.type("a.md", "end", `${n} end`);
    expect(resolver.describe(pointer).excerpt).toBe("two");
    expect(resolver.describe(gone).failure.code).toBe("POINTER_GONE");
  }
  expect(after.mock.results.flatMap(({ value }) => value).length).toBeLessThan(3 * 40);
  desk.type("a.md", "two", "one two");
  expect(resolver.describe(gone).excerpt).toBe("one");
});

test("P4: a passage that is appended to is not traced from its start each time, and an undo still restores it", async () => {
  const desk = openTestDesk({ "a.md": "one two\n\nend\n" });
  const pointer = desk.passage("a.md", "one two");
  const { log, resolver } = desk.workspace;
  const past = vi.spyOn(log, "past");
  for (let n = 0; n < 10; n++)
    await desk.call("file_patch", { path: desk.link(pointer), edits: [{ new: `${n}`, append: true }] });
  const words = () => resolver.resolve(pointer).parts[1];
  expect(words()).toBe("one two\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9");
  expect(past.mock.calls.length).toBeLessThan(3);
  const cut = desk.type("a.md", "one ", "", "edit");
  expect(words()).toMatch(/^two/);
  desk.undo(cut);
  expect(words()).toMatch(/^one two/);
});

test("W5: lines that have moved since they were read are not replaced by their numbers", async () => {
  const desk = openTestDesk({ "a.md": "one\ntwo\nthree\n" });
  const link = "onlythis://project/a.md#L2";
  const replace = () => desk.call("file_patch", { path: link, edits: [{ new: "TWO" }] });
  await desk.call("link_read", { link });
  desk.type("a.md", "one", "zero\none");
  expect((await replace()).code).toBe("CONFLICT");
  await desk.call("link_read", { link });
  desk.type("a.md", "three", "three\nfour");
  await replace();
  expect(desk.read("a.md")).toBe("zero\nTWO\ntwo\nthree\nfour\n");
});

test.each([
  ["the end of a passage", (desk) => desk.passage("a.md", "one two"), " two", "CONFLICT"],
  ["the end of a section", () => ({ kind: "section", path: "a.md", heading: ["B"] }), "four\n", "CONFLICT"],
  ["what follows a passage", (desk) => desk.passage("a.md", "one"), " two", undefined],
  ["the next section", () => ({ kind: "section", path: "a.md", heading: ["A"] }), "# B\nthree\nfour\n", undefined],
])("W5: an agent replaces what it read, after the person has deleted %s", async (_, pointerIn, deleted, code) => {
  const desk = openTestDesk({ "a.md": "# A\none two\n# B\nthree\nfour\n" });
  const link = desk.link(pointerIn(desk));
  await desk.call("link_read", { link });
  desk.type("a.md", deleted, "");
  expect((await desk.call("file_patch", { path: link, edits: [{ new: "new" }] })).code).toBe(code);
});

test("a patch that renames its section answers with a link that still works", async () => {
  const desk = openTestDesk({ "a.md": "# A\none\n# B\ntwo\n" });
  const edits = [{ new: "# Renamed\nfirst" }];
  const { text } = await desk.call("file_patch", { path: "onlythis://project/a.md#heading=A", edits });
  expect((await desk.call("link_read", { link: text })).text).toContain("\n# Renamed\nfirst\n\nAudit");
});

test("W7: files with the same content keep their own history when a shell renames their folder", async () => {
  const desk = openTestDesk({ "old/a.md": "same\n", "old/b.md": "same\n" });
  const { documents, log } = desk.workspace;
  // The disk proves nothing of a file that is seen only within the tick of its birth.
  await sleep(15);
  for (const name of ["a", "b"]) documents.read(`old/${name}.md`);
  expect(documents.find("new/b.md")).toBeUndefined();
  renameSync(join(desk.projectRoot, "old"), join(desk.projectRoot, "new"));
  documents.read("new/b.md");
  expect(log.steps.movedTo("old/b.md")).toEqual(["new/b.md"]);
});

const documented = (name) => `/**\n * About ${name}.\n */\nfunction ${name}() {\n}`;

test.each([
  ["added above", ["mine"], ["secret", "mine"]],
  ["added below", ["mine"], ["mine", "secret"]],
  ["removed above", ["secret", "mine"], ["mine"]],
])("P1: a passage stays whole when a block that starts and ends like it is %s", async (_, before, after) => {
  const file = (names) => `Top\n\n${names.map(documented).join("\n\n")}\n`;
  expect(await followed(file(before), documented("mine"), file(after))).toBe(documented("mine"));
});
