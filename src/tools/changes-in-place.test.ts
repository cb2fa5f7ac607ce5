import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const FIRST = { kind: "conversation", conversation: "first" };
const ROWS = Array.from({ length: 9 }, (_, row) => `- task ${row + 1} is open\n`).join("");
const done = (text, ...rows) => rows.reduce((all, row) => all.replace(`${row} is open`, `${row} is done`), text);

/** An agent has written each of the later texts. `marks` gives each of the editor's as `who: ~removed~added`. */
async function openEdited(first, ...later) {
  const desk = openTestChanges({ "a.md": first });
  const receipts = [];
  for (const content of later) {
    const { version } = desk.workspace.documents.read("a.md");
    receipts.push((await desk.call("file_write", { path: "a.md", content, version })).receipt);
  }
  const hunks = () => finish(desk.workspace.review.findingUnseen("a.md")).hunks;
  const told = ({ client, removed, from, to }) => `${client}: ~${removed}~${desk.read("a.md").slice(from, to)}`;
  return Object.assign(desk, { receipts, hunks, marks: () => hunks().map(told) });
}

test.for([
  ["words before a line, with a new line above", "a\nawait b\n", "a\nb\n", "a\nmine\nb\n", "a\nmine\nawait b\n"],
  ["words before a line, behind a new indent", "a\n  await b\n", "a\n  b\n", "a\n    b\n", "a\n    await b\n"],
  ["an indent, on a line that moved", "  a\nb\nc\n", "a\nb\nc\n", "b\nc\na\n", "b\nc\n  a\n"],
  ["a last line, below new words", "- a\n- b", "- a", "- a too", "- a too\n- b"],
  [
    "a word, on a line that moved",
    "the red car\nb\nc\n",
    "the blue car\nb\nc\n",
    "b\nc\nthe blue car\n",
    "b\nc\nthe red car\n",
  ],
  ["a new line that moved", "a\nb\nc\n", "new\na\nb\nc\n", "a\nb\nc\nnew\n", "a\nb\nc\n"],
])("P9, W8: Changes undoes %s", async ([, first, edited, today, expected]) => {
  for (const base of [UNSEEN, FIRST]) {
    const desk = await openEdited(first, edited);
    desk.type("a.md", edited, today);
    expect(desk.hunks()).toMatchObject([{ client: "first" }]);
    expect(await desk.take(base)).toMatchObject({ undone: true });
    expect(desk.read("a.md")).toBe(expected);
  }
});

test.for([
  ["a last comma", "{\n  a: 1,\n  b: 2\n}\n", "{\n  a: 1\n}\n", "{\n  a: 1,\n  c: 3\n}\n"],
  ["a sure place in its line", "f(a, b);\n", "f(a);\n", "f(a, c);\n"],
  ["a column", "| Name |\n| Van |\n| Hall |\n", "| Name |\n| Van |\n", "| Name | Day |\n| Van | 1 |\n"],
  ["an indent", "if ready:\n  go()\n  pay()\n  end()\n", "if ready:\n  go()\n  end()\n", "go()\nend()\n"],
])(
  "W8: Changes asks before it brings text back that would lack %s, unless that comes back too",
  async ([, ...texts]) => {
    const [first, edited, today] = texts;
    const desk = await openEdited(first, edited);
    desk.shell("a.md", today);
    expect(await desk.take(FIRST)).toMatchObject({ undone: false, overlaps: [{ path: "a.md" }] });
    expect(desk.read("a.md")).toBe(today);
    const both = await openEdited(...texts);
    expect(await both.take(FIRST)).toMatchObject({ undone: true });
    expect(both.read("a.md")).toBe(first);
  },
);

test("W8: Changes asks before it takes a new line from under the indent that the person gave it", async () => {
  const desk = await openEdited("a\nb\n", "a\nnew\nb\n");
  desk.type("a.md", "new", "  new");
  expect(await desk.take(FIRST)).toMatchObject({ undone: false });
  await desk.take(FIRST, "a.md", undefined, true);
  expect(desk.read("a.md")).toBe("a\nb\n");
});

const PULLED = `# Tasks\n${ROWS}`;
const popped = (text) => `# Tasks\n${text}`;

test.for([
  ["one by one", [ROWS, PULLED]],
  ["with the stash and the pull as one", [PULLED]],
  ["with the pull and the return as one", [ROWS]],
])("W10: after a stash, a pull and the stash's return, seen %s, an edit is its agent's", async ([, between]) => {
  const edited = done(ROWS, 3).replace("- task 7 is open\n", "");
  const desk = await openEdited(ROWS, edited);
  const [marks, shown] = [desk.marks(), await desk.shown(FIRST)];
  for (const text of [...between, popped(edited)]) desk.shell("a.md", text);
  await desk.restart();
  expect(desk.marks()).toEqual(["Another program: ~~# Tasks\n", ...marks]);
  expect(await desk.shown(FIRST)).toEqual(shown);
  desk.undo(desk.receipts[0]);
  expect([desk.read("a.md"), desk.marks()]).toEqual([PULLED, ["Another program: ~~# Tasks\n"]]);
});

test.for([[[6]], [[6, 8]]])(
  "W10: an edit beside deleted rows %j is all its agent's after a stash and a pull that are seen as one",
  async ([rows]) => {
    const edited = rows.reduce((text, row) => text.replace(`- task ${row} is open\n`, ""), done(ROWS, 7));
    const desk = await openEdited(ROWS, edited);
    for (const text of [ROWS, edited]) desk.shell("a.md", done(text, 2));
    expect(await desk.take(FIRST)).toMatchObject({ undone: true });
    expect(desk.read("a.md")).toBe(done(ROWS, 2));
    expect(await desk.shown()).toEqual({ "a.md": ["- task 2 is open → - task 2 is done"] });
  },
);

test("W10: a line that a patch added is its agent's after a pull, though a diff puts its line break elsewhere", async () => {
  const desk = await openEdited(ROWS);
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "5 is open", new: "5 is open\n- More" }] });
  const edited = desk.read("a.md");
  for (const text of [ROWS, PULLED, popped(edited)]) desk.shell("a.md", text);
  expect(desk.hunks().map(({ client }) => client)).toEqual(["Another program", "first"]);
});

test("W10: a program's line is not an agent's for being like the agent's own, which still stands", async () => {
  const desk = await openEdited("log\n", "log\nping\n");
  for (const line of ["pong\n", "ping\n"]) desk.shell("a.md", desk.read("a.md") + line);
  await desk.take(FIRST);
  expect(desk.read("a.md")).toBe("log\npong\nping\n");
});

test("W10: the same words in another place, or from another agent's hand, are not the first agent's", async () => {
  const desk = await openEdited(ROWS, done(ROWS, 3));
  for (const text of [ROWS, PULLED, done(PULLED, 5)]) desk.shell("a.md", text);
  await desk.agent("second")("file_patch", { path: "a.md", edits: [{ old: "3 is open", new: "3 is done" }] });
  expect(desk.marks().slice(1)).toEqual(["second: ~open~done", "Another program: ~open~done"]);
  expect(await desk.shown(FIRST)).toEqual({});
});

test("an edit that is undone after a stash and its return leaves nothing to review", async () => {
  const desk = await openEdited(ROWS, done(ROWS, 3));
  for (const text of [ROWS, done(ROWS, 3)]) desk.shell("a.md", text);
  desk.undo(desk.receipts[0]);
  expect([desk.read("a.md"), desk.marks(), await desk.shown()]).toEqual([ROWS, [], {}]);
});

test("a hunk that is kept stays away when others have blended with it, also after a restart and a later change", async () => {
  const desk = await openEdited(ROWS, done(ROWS, 3));
  desk.shell("a.md", ROWS.replace(/- task [14] is open\n/g, ""));
  const lines = async () => (await desk.list())[0].hunks.map(({ line }) => line);
  expect(await lines()).toEqual([1, 3]);
  await desk.keep(UNSEEN, "a.md", 1);
  await desk.restart();
  desk.shell("a.md", done(desk.read("a.md"), 9));
  expect(await lines()).toEqual([1, 7]);
  expect(desk.marks()).toEqual(["Another program: ~- task 1 is open\n~", "Another program: ~open~done"]);
});

test("a hunk that is kept among a thousand is seen under another base too, after a later change", async () => {
  const rows = Array.from({ length: 2400 }, (_, row) => `- task ${row} is open\n`);
  const edited = rows.map((row, index) => (index % 2 ? row : row.replace("open", "done"))).join("");
  const desk = await openEdited(rows.join(""), edited);
  await desk.keep(UNSEEN, "a.md", 1);
  desk.shell("a.md", `# Tasks\n\n${edited}`);
  const [{ hunks }] = await desk.list(FIRST);
  expect(hunks.filter(({ isSeen }) => isSeen).map(({ line }) => line)).toEqual([5]);
});

const EDITS = [
  (lines, at, nth) => lines.with(at, lines[at].replace(/\w+$/, ["done", "open", `w${nth}`][nth % 3])),
  (lines, at, nth) => lines.toSpliced(at, 0, `- Quite new ${nth}`),
  (lines, at) => (lines.length > 3 ? lines.toSpliced(at, 1) : lines),
  (lines, at, nth) => lines.toSpliced(at, 1).toSpliced(nth % lines.length, 0, lines[at]),
];

test("however saves and checkouts have blended, Keep takes one change off the list and leaves the others", async () => {
  const desk = openTestChanges({});
  const { review } = desk.workspace;
  const first = ROWS.split("\n").slice(0, 6);
  const edit = fc.tuple(fc.constantFrom(...EDITS), fc.nat(99), fc.nat(99));
  const saves = fc.array(fc.tuple(fc.nat(5), fc.array(edit, { maxLength: 2 })), { minLength: 3, maxLength: 5 });
  let made = 0;
  const law = fc.asyncProperty(saves, fc.boolean(), fc.nat(), async (story, isInEditor, pick) => {
    const [path, versions] = [`${made++}.md`, [first]];
    const save = () => desk.shell(path, `${versions.at(-1).join("\n")}\n`);
    save();
    review.keep(path);
    for (const [from, edits] of story) {
      const start = versions[from] ?? versions.at(-1);
      versions.push(edits.reduce((lines, [one, at, nth]) => one(lines, at % lines.length, nth), start));
      save();
    }
    const listed = async () =>
      isInEditor
        ? finish(review.findingUnseen(path)).hunks
        : (await desk.list(UNSEEN, [path])).flatMap(({ hunks }) => hunks);
    for (let left = await listed(); left.length > 0; ) {
      const one = left[pick % left.length];
      if (isInEditor) finish(review.keepingMark(path, one.receipt, one.hunk));
      else await desk.changes().keep(UNSEEN, [{ path, id: "", hunk: one.id }]);
      left = left.filter((each) =>
        isInEditor ? each.receipt !== one.receipt || each.hunk !== one.hunk : each !== one,
      );
      expect(await listed()).toEqual(left);
    }
    expect([finish(review.findingUnseen(path)).hunks, await desk.list(UNSEEN, [path])]).toEqual([[], []]);
  });
  await fc.assert(law, { seed: 1, numRuns: 60 });
});
