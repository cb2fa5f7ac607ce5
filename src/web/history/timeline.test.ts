import { expect, test } from "vitest";
import { passageOf } from "../../model/pointer.ts";
import type { Conversation, Receipt } from "../../model/receipt.ts";
import { describeReceipt, groupByConversation } from "./timeline.ts";

const by = (id: string): Conversation => ({ id, kind: "mcp", client: "same-client", startedAt: 0 });

const change = (id: number, more: Partial<Receipt> = {}): Receipt => ({
  id,
  at: id,
  conversation: by("one"),
  tool: "file_patch",
  kind: "change",
  pointers: [],
  changes: [
    { path: "notes/plan.md", before: "a", after: "b", tally: { unit: "lines", added: 1, removed: 1 }, undoable: true },
  ],
  changeCount: 1,
  ...more,
});

test("two conversations of one client that take turns make two groups", () => {
  const receipts = ["two", "one", "two", "one"].map((id, place) => change(4 - place, { conversation: by(id) }));
  expect(groupByConversation(receipts).map((group) => group.receipts.map(({ id }) => id))).toEqual([
    [4, 2],
    [3, 1],
  ]);
});

test("W8: an undo of an undo reads as a redo, also when the first undid only a part", () => {
  const receipts = [
    change(1),
    change(2, { tool: "undo" }),
    change(3, { tool: "undo", undoes: [2] }),
    change(4, { tool: "receipt_undo", undoes: [3] }),
  ];
  const known = new Map(receipts.map((receipt) => [receipt.id, receipt]));
  const verbs = receipts.map((receipt) => describeReceipt(receipt, known)[1].split(" · ")[0]);
  expect(verbs).toEqual(["file_patch", "undo", "redo", "undo"]);
});

test("a burst counts all its documents, not only those listed", () => {
  expect(describeReceipt(change(1, { tool: "outside", changeCount: 1200 }), new Map())[0]).toBe("1,200 documents");
});

test("W10: a client's own read names its lines, its command is shown, and a change during one says so", () => {
  const said = (more) => describeReceipt(change(1, { changes: [], changeCount: 0, ...more }), new Map());
  const pointers = [passageOf("src/a.ts", "v", "one\ntwo\nthree\n", { from: 4, to: 13 })];
  expect(said({ kind: "read", tool: "Read", pointers })).toEqual(["a.ts", "Read · lines 2–3"]);
  const bash = { tool: "Bash", asked: { command: "npm run\n  format" } };
  expect(said({ kind: "action", ...bash })).toEqual(["npm run format", "shell command"]);
  const during = describeReceipt(change(1, { ...bash, duringCommand: true }), new Map());
  expect(during).toEqual(["plan.md", expect.stringMatching(/^while “npm run format” ran · /)]);
});
