import { expect, test } from "vitest";
import { openTestDesk } from "../testing/desk.ts";
import { inPauses, rowsOf } from "../testing/pauses.ts";

const ROWS = rowsOf(6000);
const LARGE = `${ROWS}The end.\n`;
const DONE = LARGE.replace(/(?<=0 is )open/g, "done");

function fenced() {
  const desk = openTestDesk({ "a.md": LARGE });
  desk.workspace.fence.set([desk.passage("a.md", ROWS.trimEnd())], { writesOnly: true });
  return desk;
}

/** Does it in the first pause, and gives a way to ask whether there was one. */
function whenPaused(meanwhile) {
  let hasPaused = false;
  inPauses(() => {
    hasPaused = true;
    meanwhile();
    return true;
  });
  return () => hasPaused;
}

test("P10: a fence that is narrowed while a large Write is judged binds that Write", async () => {
  const desk = fenced();
  const narrower = desk.passage("a.md", "Row 1 is open.");
  const hasPaused = whenPaused(() => desk.workspace.fence.set([narrower], { writesOnly: true }));
  const { refuse } = await desk.client("one").use("Write", { file_path: "a.md", content: DONE });
  expect([hasPaused(), refuse]).toEqual([true, expect.stringContaining("OUTSIDE_FENCE")]);
});

test("P10: a large Write is refused if it would drop what is typed outside while it is judged", async () => {
  const desk = fenced();
  const hasPaused = whenPaused(() => desk.type("a.md", "The end.", "The very end."));
  const { refuse } = await desk.client("one").use("Write", { file_path: "a.md", content: DONE });
  expect([hasPaused(), refuse]).toEqual([true, expect.stringContaining("OUTSIDE_FENCE")]);
});

test("W10: a large Write inside the fence is its conversation's, and no stray", async () => {
  const desk = fenced();
  inPauses(() => false);
  const answer = await desk
    .client("one")
    .use("Write", { file_path: "a.md", content: DONE }, () => desk.write("a.md", DONE));
  const [{ conversation, tool, outsideFence }] = desk.workspace.log.receipts.list({ kind: "change" });
  expect([answer.refuse, answer.tell, conversation.id, tool, !!outsideFence]).toEqual([
    undefined,
    undefined,
    "one",
    "Write",
    false,
  ]);
});
