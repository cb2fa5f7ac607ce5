import { expect, test } from "vitest";
import { finish } from "../model/work.ts";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";
import { card } from "./testing/desk.ts";
import { inPause, inPauses, rowsOf } from "./testing/pauses.ts";

const LARGE = rowsOf(6000);
const done = (...rows) => rows.reduce((all, row) => all.replace(`Row ${row} is open`, `Row ${row} is done`), LARGE);
const hunk = (row) => `Row ${row} is open. → Row ${row} is done.`;

function committed(files) {
  const desk = openTestChanges(files);
  for (const command of ["init -q", "add -A", "commit -qm First"]) desk.git(...command.split(" "));
  return Object.assign(desk, { head: { kind: "git", root: desk.projectRoot } });
}

test.each([1, 2, 3, 4])("a large page that is saved in pause %i of Changes is shown at one version", async (nth) => {
  const desk = openTestChanges({ "a.md": LARGE });
  desk.shell("a.md", done(5, 50));
  inPause(nth, () => desk.shell("a.md", `New.\n${done(5, 50)}`));
  expect(await desk.shown()).toEqual({ "a.md": [hunk(5), hunk(50)] });
  expect(await desk.shown()).toEqual({ "a.md": ["→ New.", hunk(5), hunk(50)] });
});

test.each([1, 2, 3])("a large board that is edited in pause %i of Changes is shown at one version", async (nth) => {
  const nodes = Array.from({ length: 2000 }, (_, index) => card(`c${index}`, index * 200, 0));
  const desk = openTestChanges({ "b.canvas": JSON.stringify({ nodes }) });
  await desk.call("canvas_edit", { board: "b.canvas", ops: [{ op: "update", id: "c1", color: "2" }] });
  const before = await desk.list();
  inPause(nth, () => desk.edit("b.canvas", { op: "update", id: "c1", color: "3" }));
  expect(await desk.list()).toEqual(before);
  expect(await desk.list()).not.toEqual(before);
});

test("two hunks of a large page that are kept at once are both seen in the editor", async () => {
  const desk = openTestChanges({ "a.md": LARGE });
  desk.shell("a.md", done(5, 50, 500));
  const choices = [await desk.choose(UNSEEN, "a.md", 0), await desk.choose(UNSEEN, "a.md", 1)];
  inPauses(() => false);
  expect(await Promise.all(choices.map((each) => desk.changes().keep(UNSEEN, each)))).toEqual([[], []]);
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toHaveLength(1);
});

test("what is saved in a large page while it is being kept stays unseen", async () => {
  const desk = committed({ "a.md": LARGE });
  desk.shell("a.md", done(5));
  const choices = await desk.choose(desk.head);
  inPause(1, () => desk.write("a.md", done(5, 50)));
  expect(await desk.changes().keep(desk.head, choices)).toEqual(["a.md"]);
  expect(await desk.shown()).toEqual({ "a.md": [hunk(5), hunk(50)] });
});

test.each([1, 2, 3])("W5: typing in pause %i of a large page's undo in Changes stays", async (nth) => {
  const desk = openTestChanges({ "a.md": LARGE });
  desk.shell("a.md", done(5));
  const choices = await desk.choose(UNSEEN);
  inPause(nth, () => desk.type("a.md", "Row 0", "New.\nRow 0"));
  await expect(desk.changes().undo(personAct("undo"), UNSEEN, choices)).rejects.toThrow("changed since it was shown");
  expect(desk.read("a.md")).toBe(`New.\n${done(5)}`);
});

test.each([1, 15, 30, 45])(
  "a commit in pause %i of a comparison with HEAD leaves no wrong list behind",
  async (nth) => {
    const desk = committed(Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`${index}.md`, "One.\n"])));
    const paths = async (only) => (await desk.list(desk.head, only)).map(({ path }) => path);
    desk.shell("0.md", "Two.\n");
    let meanwhile = Promise.resolve([]);
    inPause(nth, () => {
      desk.git("commit", "-qam", "Second");
      desk.shell("1.md", "Two.\n");
      meanwhile = paths();
    });
    await paths();
    expect([await meanwhile, await paths(["0.md", "1.md"]), await paths()]).toEqual(Array(3).fill(["1.md"]));
  },
);

test("one of thousands of marks is kept, and no other, though the page is saved in the pause", async () => {
  const desk = openTestChanges({ "a.md": LARGE });
  const { review } = desk.workspace;
  const edited = LARGE.replace(/(?<=[05] is )open/g, "done");
  for (const text of [edited, LARGE, edited]) desk.shell("a.md", text);
  const before = finish(review.findingUnseen("a.md")).hunks;
  const work = review.keepingMark("a.md", before[1].receipt, before[1].hunk);
  expect(work.next().done).toBe(false);
  desk.type("a.md", "Row 3 ", "A new line.\nRow 3 ");
  finish(work);
  const rowOf = ({ from }) => desk.read("a.md").slice(0, from).split("\n").at(-1);
  const after = finish(review.findingUnseen("a.md")).hunks;
  expect(after.slice(0, 2).map(rowOf)).toEqual(["Row 0 is ", "Row 10 is "]);
  expect(after).toHaveLength(before.length - 1);
});

test.each([1, 2, 3, 4])("thousands of marks are today's, though the page is typed in during pause %i", (nth) => {
  const desk = openTestChanges({ "a.md": LARGE });
  const edited = LARGE.replace(/(?<=[05] is )open/g, "done");
  for (const text of [edited, LARGE, edited]) desk.shell("a.md", text);
  const work = desk.workspace.review.findingUnseen("a.md");
  for (const _ of Array(nth)) expect(work.next().done).toBe(false);
  desk.type("a.md", "Row 3 ", "A new line.\nRow 3 ");
  const text = desk.read("a.md");
  const marked = finish(work).hunks.map(({ from, to }) => text.slice(from, to));
  expect(marked).toEqual(Array(1200).fill("done"));
});

test("one of thousands of hunks that is kept stays when the rest is undone, and History calls that an undo in part", async () => {
  const desk = openTestChanges({ "a.md": LARGE });
  desk.shell("a.md", LARGE.replace(/(?<=[05] is )open/g, "done"));
  const [{ id }] = desk.workspace.log.receipts.list({ kind: "change" });
  await desk.keep(UNSEEN, "a.md", 1);
  expect((await desk.list())[0].hunks).toHaveLength(1199);
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toHaveLength(1199);
  await desk.take(UNSEEN, "a.md");
  expect(desk.read("a.md")).toBe(done(5));
  expect(await desk.list()).toEqual([]);
  expect(desk.workspace.log.receipts.get(id).undoneBy).toBeUndefined();
});
