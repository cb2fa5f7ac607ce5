import { expect, onTestFinished, test, vi } from "vitest";
import { openTestDesk } from "./testing/desk.ts";

// Work that pauses for other calls must give what it would have given in one piece.

const rowsOf = (count) => Array.from({ length: count }, (_, index) => `Row ${index} is open.\n`).join("");
const closing = (count) =>
  Array.from({ length: count }, (_, index) => ({ old: `Row ${index} is open`, new: `Row ${index} is done` }));

/** Runs `meanwhile` in the first pause of any work in slices, however quick that work is. */
function inFirstPause(meanwhile) {
  let time = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (time += 1000));
  onTestFinished(() => clock.mockRestore());
  setImmediate(() => {
    clock.mockRestore();
    meanwhile();
  });
}

test("W5: typing during a long patch stays, and so does the patch", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(40) });
  let typed = Number.NaN;
  inFirstPause(() => (typed = desk.type("a.md", "Row 0", "New.\nRow 0")));
  const { receipt } = await desk.call("file_patch", { path: "a.md", edits: closing(40) });
  expect(typed).toBeLessThan(receipt);
  expect(desk.read("a.md")).toBe(`New.\n${rowsOf(40).replaceAll("open", "done")}`);
});

test("P8: a fence that goes up during a long patch binds it", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(40) });
  inFirstPause(() => desk.workspace.fence.set([desk.passage("a.md", "Row 3 is open.")]));
  expect((await desk.call("file_patch", { path: "a.md", edits: closing(40) })).code).toBe("OUTSIDE_FENCE");
  expect(desk.read("a.md")).toBe(rowsOf(40));
});

test.each([
  ["is read", "Row 9 is done"],
  ["is saved again", "Row 9 is gone"],
])("W7: a large page that %s while it is compared is recorded as it is on disk", async (_, words) => {
  const text = rowsOf(4000);
  const desk = openTestDesk({ "a.md": text });
  const link = desk.link(desk.passage("a.md", "Row 9 is open."));
  desk.write("a.md", text.replace("Row 9 is open", "Row 9 is done"));
  let receipt = 0;
  inFirstPause(() => (receipt = desk.outside("a.md", text.replace("Row 9 is open", words))));
  expect((await desk.call("link_read", { link })).text).toContain(`\n${words}.\n`);
  desk.undo(receipt);
  expect(desk.read("a.md")).toBe(text);
});

test("P4: every passage of a long queue follows a change", async () => {
  const desk = openTestDesk({ "a.md": rowsOf(60) });
  const pointers = closing(60).map(({ old }) => desk.passage("a.md", `${old}.`));
  desk.workspace.queue.add(pointers, { byPerson: true });
  await desk.call("file_patch", { path: "a.md", edits: closing(60) });
  await desk.workspace.anchors.foreseeQueue();
  const words = desk.workspace.remarks.lastSeen().map(({ anchor }) => anchor.words);
  expect(words).toEqual(closing(60).map((edit) => `${edit.new}.`));
});
