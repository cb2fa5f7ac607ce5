import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeChange } from "../model/receipt.ts";
import { finish } from "../model/work.ts";
import { moveEntry, restoreEntry, trashEntry } from "../workspace/entries.ts";
import { detailing } from "../workspace/history/details.ts";
import { personAct } from "../workspace/log/act.ts";
import { card, openTestDesk } from "./testing/desk.ts";

const step = fc.record({
  by: fc.constantFrom("agent", "person", "outside"),
  act: fc.constantFrom("replace", "insert", "line", "delete"),
  pick: fc.nat(),
});
const steps = fc.array(step, { minLength: 2, maxLength: 8, size: "max" });
const wordsIn = (text) => text.match(/w\d+x/g) ?? [];
const PAGE = "\uFEFFw0x w1x w2x\r\nw3x w4x\n\r\nw5x w6x w7x w8x\r\nw9x w10x w11x";

/** Each step adds one new word, removes one, or both. */
async function editPage(desk, path, { by, act, pick }, index) {
  const text = desk.read(path);
  const old = wordsIn(text)[pick % wordsIn(text).length];
  const added = act === "delete" ? undefined : `w${100 + index}x`;
  const replacement = { replace: added, insert: `${old} ${added}`, line: `${old}\n${added}`, delete: "" }[act];
  const receipt =
    by === "agent"
      ? (await desk.call("file_patch", { path, edits: [{ old, new: replacement }] })).receipt
      : by === "person"
        ? desk.type(path, old, replacement, "edit")
        : desk.outside(path, text.replace(old, replacement));
  return { receipt, added, removed: act === "replace" || act === "delete" ? old : undefined };
}

async function editBoard(desk, path, { by, act, pick }, index) {
  const { nodes } = JSON.parse(desk.read(path));
  const target = nodes[pick % nodes.length];
  const added = act === "replace" || act === "insert" ? `w${100 + index}x` : undefined;
  const op = {
    replace: { op: "update", id: target.id, text: added },
    insert: { op: "add", text: added },
    line: { op: "update", id: target.id, x: 5000 + index * 500 },
    delete: { op: "remove", id: target.id },
  }[act];
  const removed = act === "replace" || act === "delete" ? target.text : undefined;
  if (by === "outside" && act === "replace")
    return { added, removed, receipt: desk.outside(path, desk.read(path).replace(target.text, added)) };
  if (by !== "agent") return { added, removed, receipt: desk.edit(path, op) };
  await desk.call("canvas_list", { board: path });
  const { receipt } = await desk.call("canvas_edit", { board: path, ops: [op] });
  return { added, removed, receipt };
}

const BOARD = JSON.stringify(
  {
    extra: 1,
    nodes: Array.from({ length: 9 }, (_, index) => card(`c${index}`, index * 200, 0, { text: `w${index}x` })),
  },
  null,
  3,
);
const KINDS = [
  ["page", ".md", PAGE, editPage],
  ["board", ".canvas", BOARD, editBoard],
];

async function onRandomHistories(ending, first, edit, check) {
  const desk = openTestDesk();
  let run = 0;
  await fc.assert(
    fc.asyncProperty(steps, fc.nat(), async (list, pick) => {
      const path = `d${run++}${ending}`;
      desk.outside(path, first);
      const done = [];
      for (const [index, each] of list.entries()) done.push(await edit(desk, path, each, index));
      check(desk, path, done, pick);
    }),
    { seed: 31, numRuns: 60 },
  );
}

test.each(KINDS)(
  "W8: undoing every change of a %s in reverse restores its first bytes",
  { tags: "slow" },
  (_, ending, first, edit) =>
    onRandomHistories(ending, first, edit, (desk, path, done) => {
      for (const { receipt } of done.reverse()) expect(desk.undo(receipt).undone).toBe(true);
      expect(desk.read(path)).toBe(first);
    }),
);

test.each(KINDS)(
  "W8: undoing any one change of a %s keeps every other edit, or changes nothing",
  { tags: "slow" },
  async (_, ending, first, edit) => {
    const outcomes = [];
    await onRandomHistories(ending, first, edit, (desk, path, done, pick) => {
      const { receipt, added, removed } = done[pick % done.length];
      const before = desk.read(path);
      let outcome = { undone: false };
      try {
        outcome = desk.undo(receipt);
      } catch (error) {
        expect(error.code).toBe("CONFLICT");
      }
      outcomes.push(outcome.undone);
      if (!outcome.undone) return expect(desk.read(path)).toBe(before);
      const expected = [...wordsIn(before).filter((word) => word !== added), ...(removed ? [removed] : [])];
      expect(wordsIn(desk.read(path)).sort()).toEqual(expected.sort());
      desk.undo(outcome.receipt);
      expect(desk.read(path)).toBe(before);
    });
    expect(outcomes.filter(Boolean).length).toBeGreaterThan(30);
    expect(outcomes).toContain(false);
  },
);

const patch = async (desk, path, ...pairs) =>
  (await desk.call("file_patch", { path, edits: pairs.map(([old, replacement]) => ({ old, new: replacement })) }))
    .receipt;

test("W8: overlapping work stops an undo, which can then restore the older text as a new change", async () => {
  const desk = openTestDesk({ "a.md": "due Monday, says Kim\n" });
  const receipt = await patch(desk, "a.md", ["Monday", "Tuesday"]);
  desk.type("a.md", "Tuesday, says Kim", "Friday, says everyone");
  expect(desk.undo(receipt)).toEqual({
    undone: false,
    overlaps: [{ path: "a.md", older: "Monday", current: "Friday" }],
  });
  expect((await desk.call("receipt_undo", { receipt })).code).toBe("CONFLICT");
  desk.undo(receipt, true);
  expect(desk.read("a.md")).toBe("due Monday, says everyone\n");
});

test("W8: one hunk is undone or kept by itself", async () => {
  const desk = openTestDesk({ "a.md": "one\r\n\r\ntwo\r\n\r\nthree\r\n" });
  const { review } = desk.workspace;
  const receipt = await patch(desk, "a.md", ["one", "first"], ["two", "2"], ["three", "3"]);
  desk.type("a.md", "first", "top\r\n\r\nfirst");
  expect(finish(detailing(desk.workspace, receipt)).changes[0].hunks[1]).toEqual({
    hunk: 1,
    line: 3,
    before: "two\n",
    after: "2\n",
  });
  expect(finish(review.findingUnseen("a.md")).hunks.map(({ from, to, removed }) => [from, to, removed])).toEqual([
    [5, 10, "one"],
    [12, 13, "two"],
    [15, 16, "three"],
  ]);
  desk.undo({ receipt, path: "a.md", hunk: 1 });
  review.keep("a.md", receipt, 0);
  expect(desk.read("a.md")).toBe("top\r\n\r\nfirst\r\n\r\ntwo\r\n\r\n3\r\n");
  expect(finish(review.findingUnseen("a.md")).hunks.map(({ hunk }) => hunk)).toEqual([2]);
  desk.undo(receipt);
  expect(desk.read("a.md")).toBe("top\r\n\r\none\r\n\r\ntwo\r\n\r\nthree\r\n");
});

test("W8: a conversation is undone across documents as one group, or not at all", async () => {
  const desk = openTestDesk({ "a.md": "one\n\ntwo\n", "b.md": "alpha\n" });
  await patch(desk, "a.md", ["one", "1"]);
  await patch(desk, "a.md", ["1", "uno"]);
  await desk.call("receipt_undo", { receipt: await patch(desk, "a.md", ["two", "2"]) });
  await patch(desk, "b.md", ["alpha", "beta"]);
  await desk.call("file_write", { path: "new.md", content: "new\n" });
  await desk.call("canvas_add_text", { content: "card" });
  desk.type("a.md", "two", "mine");
  const blocker = desk.type("b.md", "beta", "gamma");
  expect(desk.undo({ conversation: "first" }).undone).toBe(false);
  expect(desk.read("a.md")).toBe("uno\n\nmine\n");
  desk.undo(blocker);
  const { receipt } = desk.undo({ conversation: "first" });
  const exists = (path) => existsSync(join(desk.projectRoot, path));
  expect([desk.read("a.md"), desk.read("b.md"), exists("new.md"), exists("board.canvas")]).toEqual([
    "one\n\nmine\n",
    "alpha\n",
    false,
    false,
  ]);
  desk.undo(receipt);
  expect([desk.read("a.md"), desk.read("new.md")]).toEqual(["uno\n\nmine\n", "new\n"]);
  expect(desk.undo({ conversation: "first" }).undone).toBe(true);
});

test("W7: what was edited, made, deleted and renamed while the daemon was down is one group, and is undone", async () => {
  const files = {
    "edit.md": "one\n",
    "gone.md": "precious\n",
    "old.md": "moving\n",
    "b.canvas": JSON.stringify({ nodes: [card("c", 0, 0)] }),
  };
  const desk = openTestDesk(files);
  const at = (path) => join(desk.projectRoot, path);
  const survey = (...paths) => {
    desk.workspace.documents.survey.checkAll(paths);
    return desk.workspace.documents.survey.finished();
  };
  await survey(...Object.keys(files));
  // Met within a tick of its making, as a watcher may meet any file.
  desk.write("saved", "moving\n");
  renameSync(at("saved"), at("old.md"));
  desk.workspace.documents.survey.check(["old.md"]);
  await desk.workspace.documents.survey.finished();
  await desk.restart(() => {
    desk.write("edit.md", "two\n");
    desk.write("made.md", "new\n");
    desk.write("b.canvas", "{ broken");
    rmSync(at("gone.md"));
    renameSync(at("old.md"), at("renamed.md"));
  });
  await survey("edit.md", "made.md", "renamed.md", "b.canvas");
  const [group, ...others] = desk.workspace.log.receipts.list({ author: "outside" });
  expect(others).toEqual([]);
  expect(group.changes.map((change) => `${change.path}: ${describeChange(change)}`).sort()).toEqual([
    "b.canvas: changed",
    "edit.md: +1 −1 lines",
    "gone.md: deleted",
    "made.md: created, +1 −0 lines",
    "renamed.md: moved from old.md",
  ]);
  desk.undo(group.id);
  for (const [path, content] of Object.entries(files)) expect(desk.read(path)).toBe(content);
  expect([existsSync(at("made.md")), existsSync(at("renamed.md"))]).toEqual([false, false]);
});

test("W8: a move with its mended links, and a deleted folder, come back", async () => {
  const desk = openTestDesk({ "notes/a.md": "one\n", "notes/pic.png": "bytes", "index.md": "[a](notes/a.md)\n" });
  const { workspace } = desk;
  workspace.start();
  await workspace.tree.settled();
  const edit = await patch(desk, "notes/a.md", ["one", "two"]);
  expect(await moveEntry(workspace, "notes", "docs", "move")).toEqual({ path: "docs", relinked: 1 });
  const move = workspace.log.receipts.lastId();
  await restoreEntry(workspace, (await trashEntry(workspace, "docs", "trash")).id, "restore");
  await trashEntry(workspace, "docs", "again");
  expect(workspace.trash.list().map(({ path }) => path)).toEqual(["docs"]);
  desk.undo(workspace.log.receipts.lastId());
  desk.undo(edit);
  desk.undo(move);
  expect(["notes/a.md", "notes/pic.png", "index.md"].map(desk.read)).toEqual(["one\n", "bytes", "[a](notes/a.md)\n"]);
  expect(workspace.trash.list()).toEqual([]);
});

test("every call leaves a receipt: what was served, a refusal's reason, a note; typing folds into one", async () => {
  const desk = openTestDesk({ "a.md": "one two\n" });
  const { db, log } = desk.workspace;
  const [read] = [await desk.call("file_read", { path: "a.md" }), await desk.call("file_read", { path: "a.md" })];
  await desk.call("file_read", { path: "../out.md" });
  await desk.call("receipt_write", { note: "why", link: "onlythis://project/a.md" });
  desk.type("a.md", "one", "1");
  desk.type("a.md", "two", "2");
  expect(log.receipts.list({}).map(({ kind, tool, refusal, note }) => [kind, tool, refusal?.code ?? note])).toEqual([
    ["change", "typing", undefined],
    ["note", "receipt_write", "why"],
    ["refusal", "file_read", "OUTSIDE_ROOTS"],
    ["read", "file_read", undefined],
    ["read", "file_read", undefined],
  ]);
  expect(finish(detailing(desk.workspace, read.receipt)).served.text).toBe(read.text);
  expect(db.all("SELECT * FROM served")).toHaveLength(1);
});

test("receipt_list says what the person undid, once; an agent undoes only its own changes", async () => {
  const desk = openTestDesk({ "a.md": "keep it short\n" });
  const receipt = await patch(desk, "a.md", ["short", "very long"]);
  expect((await desk.agent("second")("receipt_undo", { receipt })).code).toBe("READ_ONLY");
  desk.undo(receipt);
  expect((await desk.call("receipt_list")).text).toMatch(
    /the person undid receipt \d+ \(yours\): a\.md .*−"very long" \+"short"/,
  );
  expect((await desk.call("receipt_list")).text).toBe("Nothing has changed since you last looked.");
});

test("history ages out, keeps to its cap, and still knows an outside change afterwards", async () => {
  const desk = openTestDesk({ "a.md": "one\n" });
  const { log, retention } = desk.workspace;
  const { receipt: read } = await desk.call("file_read", { path: "a.md" });
  const change = await patch(desk, "a.md", ["one", "two"]);
  const days = (count) => Date.now() + count * 86_400_000;
  await retention.tidy(days(8));
  expect([finish(detailing(desk.workspace, read)).served, log.receipts.get(change).id]).toEqual([undefined, change]);
  await retention.tidy(days(91));
  expect(log.receipts.list({})).toEqual([]);
  await desk.restart(() => desk.write("a.md", "three\n"));
  desk.undo(desk.outside("a.md", "three\n"));
  expect(desk.read("a.md")).toBe("two\n");
  await desk.workspace.retention.tidy(Date.now(), 1);
  expect(desk.workspace.retention.usage().receipts).toBe(0);
});

test("W8: undoing the card that made a board keeps the cards that others have added", async () => {
  const desk = openTestDesk();
  const { receipt } = await desk.call("canvas_add_text", { content: "theirs" });
  desk.edit("board.canvas", { op: "add", text: "mine" });
  expect(desk.undo(receipt).undone).toBe(true);
  expect(JSON.parse(desk.read("board.canvas")).nodes.map(({ text }) => text)).toEqual(["mine"]);
});

test.each([
  ["git", (desk, first) => desk.outside("a.md", first)],
  ["an editor, with other edits", (desk, first) => desk.outside("a.md", first.replace("End", "Finish"))],
  ["the person, with more", (desk) => desk.type("a.md", "- three", "- two\n- more\n- three")],
])("W8: text that %s has put back is not put back twice", async (_, restore) => {
  const first = "- one\n- two\n- three\n\nMiddle\n\nEnd\n";
  const desk = openTestDesk({ "a.md": first });
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits: [{ old: "\n- two", new: "" }] });
  restore(desk, first);
  const restored = desk.read("a.md");
  expect(() => desk.undo(receipt)).toThrow("nothing to undo");
  expect(desk.read("a.md")).toBe(restored);
});

test("W8: a conversation that changed its mind is undone by what it left, whatever it did on the way", async () => {
  const desk = openTestDesk({ "a.md": "one two\nthree\n" });
  const patch = (old, replacement) => desk.call("file_patch", { path: "a.md", edits: [{ old, new: replacement }] });
  await patch("two", "2");
  await patch("2", "two");
  await patch("three", "3");
  desk.type("a.md", "two", "mine");
  expect(desk.undo({ conversation: "first" }).undone).toBe(true);
  expect(desk.read("a.md")).toBe("one mine\nthree\n");
});

test("W8: a file that was moved twice goes back in one undo", () => {
  const desk = openTestDesk({ "a.md": "one\n" });
  const move = (from, to) => desk.workspace.documents.write(personAct("move"), [], [{ from, to }]).receipt;
  expect(desk.undo({ receipts: [move("a.md", "b.md"), move("b.md", "c.md")] }).undone).toBe(true);
  expect(desk.read("a.md")).toBe("one\n");
});

test("W7: what the watcher reports straight after another report is recorded too", async () => {
  const desk = openTestDesk({ "a.md": "one\n", "b.md": "two\n" });
  const { documents, log } = desk.workspace;
  documents.read("b.md");
  desk.write("b.md", "2\n");
  documents.survey.check([]);
  documents.survey.check(["b.md"]);
  await documents.survey.finished();
  expect(log.receipts.list({ path: "b.md" })).toHaveLength(1);
});

test("what a read served ages out in a daemon that is seldom used and never restarted", async () => {
  const desk = openTestDesk({ "a.md": "one\n", "b.md": "two\n" });
  const { receipt } = await desk.call("file_read", { path: "a.md" });
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 8 * 24 * 60 * 60_000);
  onTestFinished(() => now.mockRestore());
  await desk.call("file_read", { path: "b.md" });
  await expect.poll(() => desk.workspace.log.receipts.served(receipt)).toBeUndefined();
});
