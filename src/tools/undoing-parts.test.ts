import { expect, test } from "vitest";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const ROWS = Array.from({ length: 9 }, (_, row) => `- task ${row + 1} is open\n`).join("");
const done = (...rows) => rows.reduce((all, row) => all.replace(`${row} is open`, `${row} is done`), ROWS);

/** Each list of rows is one call. */
async function deskAfter(...calls) {
  const desk = openTestChanges({ "a.md": ROWS });
  const receipts = [];
  for (const rows of calls) {
    const edits = rows.map((row) => ({ old: `${row} is open`, new: `${row} is done` }));
    receipts.push((await desk.call("file_patch", { path: "a.md", edits })).receipt);
  }
  const standing = () =>
    receipts.map((id) => {
      const { undoneBy, isPartlyUndone } = desk.workspace.log.receipts.get(id);
      return undoneBy ? "undone" : isPartlyUndone ? "partly" : "stands";
    });
  return { desk, receipts, standing };
}

test("W8: a hunk that two calls made leaves each partly undone, and stays undone when the rest goes", async () => {
  const { desk, receipts, standing } = await deskAfter([1, 5], [6, 9]);
  const { receipt } = await desk.take(UNSEEN, "a.md", 1);
  await desk.restart();
  expect([desk.read("a.md"), standing()]).toEqual([done(1, 9), ["partly", "partly"]]);
  expect((await desk.call("receipt_list")).text).toContain(
    `undid part of receipt ${receipts[0]} (yours), ${receipts[1]} (yours)`,
  );
  const redo = desk.undo(receipt);
  expect([desk.read("a.md"), standing()]).toEqual([done(1, 5, 6, 9), ["stands", "stands"]]);
  desk.undo(redo.receipt);
  desk.undo(receipts[0]);
  expect([desk.read("a.md"), standing()]).toEqual([done(9), ["undone", "partly"]]);
  desk.undo({ redo: receipts[0] });
  expect([desk.read("a.md"), standing()]).toEqual([done(1, 9), ["partly", "partly"]]);
});

test("W8: one undo takes all of a call and part of another, and Redo on the first brings back only that", async () => {
  const { desk, receipts, standing } = await deskAfter([5], [6, 9]);
  await desk.take(UNSEEN, "a.md", 0);
  expect([desk.read("a.md"), standing()]).toEqual([done(9), ["undone", "partly"]]);
  desk.undo({ redo: receipts[0] });
  expect([desk.read("a.md"), standing()]).toEqual([done(5, 9), ["stands", "partly"]]);
});
