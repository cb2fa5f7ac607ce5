import { chmodSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { finish } from "../model/work.ts";
import { detailing } from "../workspace/history/details.ts";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";
import { card } from "./testing/desk.ts";

const ROWS = Array.from({ length: 9 }, (_, row) => `- task ${row + 1} is open\n`).join("");
const done = (text, ...rows) => rows.reduce((all, row) => all.replace(`${row} is open`, `${row} is done`), text);
const hunk = (row) => `- task ${row} is open → - task ${row} is done`;
const patch = (call, row, path = "a.md") =>
  call("file_patch", { path, edits: [{ old: `${row} is open`, new: `${row} is done` }] });
const of = (conversation) => ({ kind: "conversation", conversation });

test("what agents and other programs changed is unseen, and what the person typed is not", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  await patch(desk.call, 1);
  desk.type("a.md", "5 is open", "5 is mine");
  desk.shell("a.md", done(desk.read("a.md"), 9));
  expect(await desk.shown()).toEqual({ "a.md": [hunk(1), hunk(9)] });
  const [{ content }] = await desk.list();
  expect(content.words.after.map(({ from, to }) => content.after.slice(from, to))).toEqual(["done", "done"]);
});

test("a seen mark is the editor's too, outlives a restart, and lasts until the file changes again", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  desk.shell("a.md", done(ROWS, 1, 5, 9));
  await desk.keep(UNSEEN, "a.md", 0);
  const { hunks } = finish(desk.workspace.review.findingUnseen("a.md"));
  expect(hunks.map(({ deletions }) => deletions)).toEqual([5, 9].map((row) => [{ at: 17 * row - 5, text: "open" }]));
  desk.workspace.review.keep("a.md", hunks[0].receipt, hunks[0].hunk);
  await desk.restart();
  expect(await desk.shown()).toEqual({ "a.md": [hunk(9)] });
  await desk.keep(UNSEEN, "a.md");
  await desk.restart();
  expect(await desk.list()).toEqual([]);
  expect(await desk.list({ kind: "review" })).toMatchObject([{ isSeen: true }]);
  desk.shell("a.md", done(desk.read("a.md"), 3));
  expect(await desk.shown()).toEqual({ "a.md": [hunk(3)] });
  expect(await desk.list({ kind: "review" })).toMatchObject([{ isSeen: false }]);
});

test.for([
  [["a red car", "a green car", "a blue car"], "a ~red~blue car"],
  [["a red big car", "a big car", "a car"], "a ~red big ~car"],
  [["it is red.", "it is .", "it is green.", "it is blue."], "it is ~red~blue."],
  [["a red car 1", "a green car 1", "a blue car 1\n\nx", "a green car 1\n\nx"], "a ~red~green car 1\n\nx"],
  [["a dark-red car", "a pale green car", "a pale blue car"], "a ~dark-red~pale blue car"],
])(
  "unseen edits of the same words, %j, strike out only what the person last saw",
  async ([[first, ...later], shown]) => {
    const desk = openTestChanges({ "a.md": `${first}\n` });
    for (const text of later) desk.shell("a.md", `${text}\n`);
    const deletions = finish(desk.workspace.review.findingUnseen("a.md")).hunks.flatMap(({ deletions }) => deletions);
    const struck = (text, { at, text: words }) => `${text.slice(0, at)}~${words}~${text.slice(at)}`;
    expect(deletions.reduceRight(struck, later.at(-1))).toBe(shown);
  },
);

test("an edit to a page that is itself new marks its own words, not the whole page", () => {
  const desk = openTestChanges({});
  desk.shell("a.md", "# Plan\n\na red car\n\nEnd.\n");
  desk.shell("a.md", "# Plan\n\na green car\n\nEnd.\n");
  desk.shell("a.md", "# Plan\n\na blue car\n\nEnd.\n");
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toMatchObject([
    { from: 10, to: 14, deletions: [{ at: 10, text: "red" }] },
  ]);
});

test("a mark does not put an agent's edit down to the program that edited it again", async () => {
  const desk = openTestChanges({ "a.md": "Start at a sensible time.\n" });
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "a sensible time", new: "eight" }] });
  desk.shell("a.md", "Start at nine.\n");
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toMatchObject([
    { client: "Another program", removed: "a sensible time", isOfSeveral: true },
  ]);
});

test("keeping a mark keeps the earlier edits that it shows, and no others", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  desk.shell("a.md", `${done(ROWS, 1)}\nA new paragraph.\n\nOne with a typo.\n`);
  desk.shell("a.md", desk.read("a.md").replace("typo", "fix"));
  const { review } = desk.workspace;
  const last = finish(review.findingUnseen("a.md")).hunks.at(-1);
  expect(desk.read("a.md").slice(last.from, last.to)).toContain("A new paragraph.");
  finish(review.keepingMark("a.md", last.receipt, last.hunk));
  expect(await desk.shown()).toEqual({ "a.md": [hunk(1)] });
});

test("words that the person typed between two unseen edits are the ones struck out", async () => {
  const desk = openTestChanges({ "a.md": "a red car\n" });
  desk.shell("a.md", "a green car\n");
  desk.type("a.md", "green", "teal");
  desk.shell("a.md", "a blue car\n");
  expect(finish(desk.workspace.review.findingUnseen("a.md")).hunks).toMatchObject([
    { deletions: [{ at: 2, text: "teal" }] },
  ]);
});

test("changes that took each other back, as a stash and its return do, leave no marks in the editor", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  const marks = () =>
    finish(desk.workspace.review.findingUnseen("a.md")).hunks.map(({ from, to, removed }) => [to - from, removed]);
  const edited = `Intro\n${done(ROWS, 5)}`;
  desk.shell("a.md", edited);
  const once = marks();
  expect(once).toHaveLength(2);
  for (const _ of ["stash", "checkout"]) {
    desk.shell("a.md", ROWS);
    expect(marks()).toEqual([]);
    desk.shell("a.md", edited);
    expect(marks()).toEqual(once);
  }
  await desk.keep(UNSEEN, "a.md", 0);
  expect(marks()).toEqual(once.slice(1));
  await desk.keep(UNSEEN, "a.md");
  desk.shell("a.md", ROWS);
  expect(marks()).toHaveLength(2);
});

/** An agent has edited rows 2 and 7. `marks` gives who each of the editor's marks is credited to, and its words. */
async function openEdited() {
  const desk = openTestChanges({ "a.md": ROWS });
  const edits = [2, 7].map((row) => ({ old: `${row} is open`, new: `${row} is done` }));
  await desk.call("file_patch", { path: "a.md", edits });
  const { review } = desk.workspace;
  const hunks = () => finish(review.findingUnseen("a.md")).hunks;
  return Object.assign(desk, {
    edited: desk.read("a.md"),
    marks: () => hunks().map(({ client, from, to }) => `${client}: ${desk.read("a.md").slice(from, to)}`),
    keepMark: (nth) => finish(review.keepingMark("a.md", hunks()[nth].receipt, hunks()[nth].hunk)),
  });
}

const BRANCH = ROWS.split(/(?<=\n)/)
  .reverse()
  .join("");

test.for([
  ["a stash", [ROWS]],
  ["another branch", [BRANCH]],
  ["a stash and another branch", [ROWS, BRANCH, ROWS]],
  ["a branch without the file", [ROWS, null, ROWS]],
])("W10: after %s and back, an edit's marks are its agent's, and stay away once kept", async ([, versions]) => {
  const desk = await openEdited();
  const travel = () => {
    for (const text of [...versions, desk.edited]) {
      if (text === null) rmSync(join(desk.projectRoot, "a.md"));
      else desk.write("a.md", text);
      desk.look("a.md");
    }
  };
  travel();
  expect(desk.marks()).toEqual(["first: done", "first: done"]);
  desk.keepMark(0);
  travel();
  expect([desk.marks(), await desk.shown()]).toEqual([["first: done"], { "a.md": [hunk(7)] }]);
  await desk.keep(UNSEEN, "a.md", 0);
  travel();
  expect([desk.marks(), await desk.shown()]).toEqual([[], {}]);
});

test("two edits keep their marks through a trip that passes the version between them", async () => {
  const desk = await openEdited();
  await patch(desk.call, 4);
  const [marks, latest] = [desk.marks(), desk.read("a.md")];
  expect(marks).toHaveLength(3);
  for (const text of [BRANCH, desk.edited, BRANCH, latest]) desk.shell("a.md", text);
  expect(desk.marks()).toEqual(marks);
});

test("W10: an edit's marks are its agent's after a stash of which the person has kept another part", async () => {
  const desk = await openEdited();
  desk.shell("a.md", `${ROWS}\nOlder words.\n`);
  desk.keepMark(0);
  desk.shell("a.md", desk.edited);
  expect(desk.marks()).toEqual(["first: done", "first: done", "Another program: "]);
  for (let left = 3; left > 0; left--) desk.keepMark(0);
  expect(desk.marks()).toEqual([]);
});

test("what a conversation did stays kept, though its stash was credited to it and the return was not", async () => {
  const desk = await openEdited();
  await desk.client("first").use("Bash", { command: "git stash" }, () => desk.shell("a.md", ROWS));
  await desk.workspace.credit.settled();
  desk.shell("a.md", desk.edited);
  await desk.keep(of("first"));
  expect([desk.marks(), await desk.shown()]).toEqual([[], {}]);
});

test("keeping one hunk of a file that was deleted and written again leaves its others unseen", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  rmSync(join(desk.projectRoot, "a.md"));
  desk.shell("a.md", done(ROWS, 2, 8));
  expect(await desk.list()).toMatchObject([{ status: "changed" }]);
  await desk.keep(UNSEEN, "a.md", 0);
  expect(await desk.shown()).toEqual({ "a.md": [hunk(8)] });
  await desk.keep(UNSEEN, "a.md", 0);
  desk.shell("a.md", done(desk.read("a.md"), 5));
  expect(await desk.shown()).toEqual({ "a.md": [hunk(5)] });
});

test("W8: a file that is saved by moving a new one over it is changed, and is not new", async () => {
  const desk = openTestChanges({ "a.ts": ROWS });
  const save = (row) => {
    desk.shell("a.tmp", done(desk.read("a.ts"), row));
    renameSync(join(desk.projectRoot, "a.tmp"), join(desk.projectRoot, "a.ts"));
    desk.look("a.ts");
  };
  desk.type("a.ts", "3 is open", "3 is mine");
  save(1);
  desk.type("a.ts", "5 is open", "5 is mine");
  save(7);
  save(9);
  expect(await desk.shown()).toEqual({ "a.ts": [hunk(1), hunk(7), hunk(9)] });
  await desk.take(UNSEEN, "a.ts", 1);
  expect(await desk.shown()).toEqual({ "a.ts": [hunk(1), hunk(9)] });
  await desk.take(UNSEEN);
  expect(desk.read("a.ts")).toBe(ROWS.replace(/([35]) is open/g, "$1 is mine"));
  expect(await desk.list()).toEqual([]);
});

test("a file that changed after it was shown is neither kept nor undone", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  await patch(desk.call, 1);
  const [file, one] = [await desk.choose(UNSEEN, "a.md"), await desk.choose(UNSEEN, "a.md", 0)];
  await patch(desk.call, 2);
  for (const choices of [file, one]) {
    expect(await desk.changes().keep(UNSEEN, choices)).toEqual(["a.md"]);
    await expect(desk.changes().undo(personAct("undo"), UNSEEN, choices)).rejects.toThrow(
      "a.md has changed since it was shown",
    );
  }
  expect(desk.read("a.md")).toBe(done(ROWS, 1, 2));
  expect(await desk.list()).toHaveLength(1);
});

test("W8: a conversation shows and undoes only its own changes, and History knows what is undone", async () => {
  const crlf = ROWS.replaceAll("\n", "\r\n");
  const desk = openTestChanges({ "a.md": crlf });
  const edits = [1, 7].map((row) => ({ old: `${row} is open`, new: `${row} is done` }));
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits });
  await patch(desk.agent("second"), 2);
  expect(await desk.shown(of("first"))).toEqual({ "a.md": [hunk(1), hunk(7)] });
  const first = await desk.take(of("first"), "a.md", 1);
  expect(desk.read("a.md")).toBe(done(crlf, 1, 2));
  expect(finish(detailing(desk.workspace, receipt)).changes[0].hunks.map(({ undoneBy }) => undoneBy)).toEqual([
    undefined,
    first.receipt,
  ]);
  const rest = await desk.take(of("first"));
  expect(desk.read("a.md")).toBe(done(crlf, 2));
  expect(desk.workspace.log.receipts.get(receipt).undoneBy).toBe(rest.receipt);
  expect([await desk.shown(of("first")), await desk.shown()]).toEqual([{}, { "a.md": [hunk(2)] }]);
  desk.undo(rest.receipt);
  expect(await desk.shown(of("first"))).toEqual({ "a.md": [hunk(1)] });
});

test("W8: an undo asks before it takes words that the person has written in a change", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  await desk.call("file_write", { path: "new.md", content: ROWS });
  desk.type("new.md", "5 is open", "5 is mine");
  expect(await desk.list()).toMatchObject([{ status: "added", hunks: [{ isOverlapped: true }] }]);
  expect(await desk.take(UNSEEN)).toMatchObject({ undone: false, overlaps: [{ path: "new.md" }] });
  expect(desk.read("new.md")).toContain("mine");
  await desk.take(UNSEEN, "new.md", undefined, true);
  expect(existsSync(join(desk.projectRoot, "new.md"))).toBe(false);
});

test("W8: added, moved and deleted files are listed, and go back in one undo", async () => {
  const desk = openTestChanges({ "old.md": ROWS, "gone.md": "Gone\n", "only.md": "Only moved\n" });
  const at = (path) => join(desk.projectRoot, path);
  renameSync(at("old.md"), at("moved.md"));
  renameSync(at("only.md"), at("there.md"));
  desk.shell("moved.md", done(ROWS, 4));
  rmSync(at("gone.md"));
  desk.look("there.md", "gone.md");
  desk.shell("new.md", "");
  expect(await desk.list()).toMatchObject([
    { path: "gone.md", status: "deleted" },
    { path: "moved.md", from: "old.md", hunks: [{ line: 4 }] },
    { path: "new.md", status: "added", note: "It is empty." },
    { path: "there.md", from: "only.md", hunks: [] },
  ]);
  await desk.take(UNSEEN);
  expect(["old.md", "gone.md", "only.md"].map(desk.read)).toEqual([ROWS, "Gone\n", "Only moved\n"]);
  expect(["moved.md", "new.md", "there.md"].map(at).filter(existsSync)).toEqual([]);
  expect(await desk.list()).toEqual([]);
});

test("W9: a file that cannot be undone is listed with the reason, a picture with its two versions, a key file never", async () => {
  const picture = (byte) => new Uint8Array([0x89, 0x50, 0, byte]);
  const desk = openTestChanges({ "big.txt": "a", "logo.png": picture(1), "run.sh": "run\n", ".env": "KEY=1" });
  for (const [path, content] of Object.entries({ "big.txt": "a".repeat(3e6), "logo.png": picture(2), ".env": "KEY=2" }))
    desk.write(path, content);
  chmodSync(join(desk.projectRoot, "run.sh"), 0o700);
  desk.look("big.txt", "logo.png", "run.sh", ".env");
  const [before, after] = [1, 2].map(
    (byte) => `data:image/png;base64,${Buffer.from(picture(byte)).toString("base64")}`,
  );
  expect(await desk.list()).toMatchObject([
    { path: "big.txt", reason: "It is too large for history." },
    { path: "logo.png", reason: "It is not a text file.", content: { pictures: { before, after } } },
    { path: "run.sh", note: expect.stringContaining("permissions") },
  ]);
  await expect(desk.take(UNSEEN)).rejects.toThrow("big.txt cannot be undone");
  await desk.take(UNSEEN, "run.sh");
  await desk.keep(UNSEEN, "logo.png");
  expect(await desk.list()).toMatchObject([{ path: "big.txt" }]);
});

test("W7: with no earlier copy there is no undo, and it says so", async () => {
  const desk = openTestChanges({ "a.ts": ROWS });
  const { heads } = desk.workspace.log;
  heads.dropCopy(heads.at("a.ts").id);
  await desk.restart(() => desk.write("a.ts", done(ROWS, 1)));
  desk.shell("a.ts", done(ROWS, 1, 5));
  expect(await desk.list()).toMatchObject([{ status: "changed", reason: "History has no earlier copy." }]);
  for (const hunk of [undefined, 0]) await expect(desk.take(UNSEEN, "a.ts", hunk)).rejects.toThrow("cannot be undone");
  expect(desk.read("a.ts")).toBe(done(ROWS, 1, 5));
});

test("a board's hunks are its cards, each kept or undone by itself", async () => {
  const desk = openTestChanges({
    "b.canvas": { nodes: [card("a", 0, 0), card("b", 200, 0), card("c", 400, 0)], edges: [] },
  });
  desk.shell("b.canvas", { nodes: [card("a", 0, 0, { text: "new words" }), card("b", 200, 90)], edges: [] });
  desk.edit("b.canvas", { op: "update", id: "a", color: "2" });
  const labels = async () => (await desk.list()).flatMap(({ hunks }) => hunks.map(({ item }) => item.label));
  expect(await labels()).toEqual(["Card “new words” edited", "Card “bword” moved", "Card “cword” removed"]);
  await desk.keep(UNSEEN, "b.canvas", 1);
  await desk.take(UNSEEN, "b.canvas", 0);
  expect(await labels()).toEqual(["Card “cword” removed"]);
  await desk.take(UNSEEN);
  expect(JSON.parse(desk.read("b.canvas")).nodes).toEqual([
    card("a", 0, 0, { color: "2" }),
    card("b", 200, 90),
    card("c", 400, 0),
  ]);
});

test("Changes and History say what happened to each card and edge, and show only their words", async () => {
  const edge = { id: "e", fromNode: "a", toNode: "b" };
  const desk = openTestChanges({
    "b.canvas": { nodes: [card("a", 0, 0), card("b", 200, 0, { color: "4" }), card("c", 400, 0)], edges: [edge] },
  });
  const nodes = [
    card("a", 0, 90, { width: 150, color: "1" }),
    card("b", 200, 0, { text: "better", shape: "round" }),
    card("d", 600, 0, { color: "#123456" }),
  ];
  desk.shell("b.canvas", { nodes, edges: [{ ...edge, toNode: "d", label: "then" }] });
  const told = [
    ["Card “aword” moved, resized and coloured red", "", ""],
    ["Card “better” edited, left without colour and changed", "bword", 'better\nshape: "round"'],
    ["Card “cword” removed", "cword", ""],
    ["Card “dword” added, in #123456", "", "dword"],
    ["Edge “aword” → “dword” relabelled and reconnected", "", "then"],
  ];
  const [{ hunks, content }] = await desk.list();
  expect(hunks.map(({ item }) => item.label)).toEqual(told.map(([label]) => label));
  expect(content).toMatchObject({ before: "bword\ncword\n", after: 'better\nshape: "round"\ndword\nthen\n' });
  const { log } = desk.workspace;
  const { items } = finish(detailing(desk.workspace, log.receipts.lastId())).changes[0];
  expect(items.map(({ label, before, after }) => [label, before, after]).sort()).toEqual(told);
});

test("P11: undoing in Changes keeps a frame's members, or asks first", async () => {
  const frame = (x, width = 600) => ({ id: "f", type: "group", label: "Plan", x, y: 0, width, height: 400 });
  const start = [frame(0), card("a", 20, 20), card("out", 700, 20)];
  const open = (...nodes) => {
    const desk = openTestChanges({ "b.canvas": { nodes: start, edges: [] } });
    desk.git("init");
    desk.git("add", "-A");
    desk.git("commit", "-m", "First");
    desk.shell("b.canvas", { nodes, edges: [] });
    return Object.assign(desk, { nodes: () => JSON.parse(desk.read("b.canvas")).nodes });
  };
  for (const baseOf of [() => UNSEEN, (desk) => ({ kind: "git", root: desk.projectRoot })]) {
    const moved = open(frame(2000), card("a", 2020, 20), start[2]);
    moved.edit("b.canvas", { op: "add", ...card("new", 2300, 20) });
    const { overlaps } = await moved.take(baseOf(moved), "b.canvas", 1);
    expect(overlaps).toMatchObject([{ older: '(The undo would take "aword" out of the frame "Plan".)' }]);
    await moved.take(baseOf(moved), "b.canvas", 0);
    expect(moved.nodes()).toEqual([...start, card("new", 300, 20)]);

    const widened = open(frame(0, 1200), start[1], start[2]);
    await widened.take(baseOf(widened), "b.canvas", 0);
    expect(widened.nodes()).toEqual(start);
  }

  const joined = open(frame(0, 650), start[1], start[2]);
  joined.edit("b.canvas", { op: "add", ...card("new", 590, 200, { width: 50 }) });
  expect((await joined.take(UNSEEN)).overlaps).toMatchObject([{ older: expect.stringContaining("newword") }]);
});

test("a turn ends at a pause or, where prompts are heard, at the next one", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const wait = () => vi.setSystemTime(Date.now() + 5 * 60_000);
  await patch(desk.call, 1);
  await patch(desk.call, 3);
  wait();
  await patch(desk.call, 5);
  desk.workspace.log.conversations.beginTurn(desk.workspace.log.conversations.get("first"), "1", "Finish the rest");
  await patch(desk.call, 7);
  wait();
  await patch(desk.call, 9);
  const { turns } = desk.changes().bases();
  expect(turns.map(({ prompt }) => prompt)).toEqual(["Finish the rest", undefined, undefined]);
  const shown = await Promise.all(turns.map(({ first }) => desk.shown({ kind: "turn", conversation: "first", first })));
  expect(shown.map((files) => files["a.md"])).toEqual([[hunk(7), hunk(9)], [hunk(5)], [hunk(1), hunk(3)]]);
});

test("the last review ends at what was listed, and shows the person's own later edits too", async () => {
  const desk = openTestChanges({ "a.md": ROWS });
  await patch(desk.call, 1);
  const { through } = await desk.changes().list(UNSEEN);
  await patch(desk.call, 5);
  desk.changes().finish(through);
  desk.type("a.md", "9 is open", "9 is done");
  await desk.restart();
  expect(await desk.shown({ kind: "review" })).toEqual({ "a.md": [hunk(5), hunk(9)] });
});

test.each(["a.md", "deleted.md"])(
  "P1, P2, P8: removed lines of %s give an agent their words, and nothing to change",
  async (path) => {
    const desk = openTestChanges({ "a.md": ROWS });
    const pointer = desk.workspace.locator.removed.add(path, "first gone\nsecond gone", 4);
    const other = desk.workspace.locator.removed.add(path, "another secret", 9);
    const read = (each) => desk.call("link_read", { link: desk.link(each) });
    expect((await read({ ...pointer, id: "0" })).code).toBe("POINTER_GONE");
    expect((await read({ ...pointer, path: "b.md" })).code).toBe("POINTER_GONE");
    desk.workspace.fence.set([pointer]);
    await desk.restart();

    const { text } = await read(pointer);
    expect(text).toContain(`Former lines 4–5, now removed ${desk.link(pointer)}\nfirst gone\nsecond gone\nAudit`);
    expect(text).not.toContain("task");
    const refused = [
      await read(other),
      await desk.call("file_read", { path }),
      await patch(desk.call, 4, path),
      await desk.call("file_write", { path, content: "" }),
    ];
    expect(refused.map(({ code }) => code)).toEqual(refused.map(() => "OUTSIDE_FENCE"));
    expect(refused.map((result) => result.text).join()).not.toMatch(/task|secret/);

    desk.workspace.fence.lift();
    expect((await desk.call("file_patch", { path: desk.link(pointer), edits: [{ new: "mine" }] })).isError).toBe(true);
    desk.workspace.queue.add([other], { note: "Why did this go?", byPerson: true });
    expect((await desk.call("canvas_pull")).text).toMatch(
      /Why did this go\?[\s\S]*another secret|another secret[\s\S]*Why did/,
    );
    expect(desk.read("a.md")).toBe(ROWS);
    expect(existsSync(join(desk.projectRoot, "deleted.md"))).toBe(false);
  },
);
