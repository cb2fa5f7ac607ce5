import { expect, test } from "vitest";
import { moveEntry } from "../workspace/entries.ts";
import { detailing } from "../workspace/history/details.ts";
import { personAct } from "../workspace/log/act.ts";
import { inSlices } from "../workspace/slices.ts";
import { openTestDesk } from "./testing/desk.ts";
import { inPause, inPauses } from "./testing/pauses.ts";

const pagesOf = (count) => Array.from({ length: count }, (_, index) => `notes/${index}.md`);

function withPages(count) {
  const desk = openTestDesk(Object.fromEntries(pagesOf(count).map((path) => [path, `Old ${path}\n`])));
  const { documents } = desk.workspace;
  const rewording = (path) => ({
    path,
    base: documents.read(path).version,
    text: [{ at: 0, remove: "Old", insert: "New" }],
  });
  return Object.assign(desk, { reword: (paths) => documents.write(personAct("edit"), paths.map(rewording)).receipt });
}

test.each([1, 10, 20])(
  "W7: a save in pause %i of clearing history leaves the text that a later undo needs",
  async (nth) => {
    const desk = withPages(20);
    desk.reword(pagesOf(20));
    inPause(nth, () => desk.type("notes/4.md", "New", "Typed"));
    await desk.workspace.retention.clear();
    expect(desk.workspace.retention.usage().receipts).toBe(0);
    await desk.restart();
    for (const path of ["notes/4.md", "notes/19.md"]) desk.undo(desk.outside(path, "Lost\n"));
    expect([desk.read("notes/4.md"), desk.read("notes/19.md")]).toEqual(["Typed notes/4.md\n", "New notes/19.md\n"]);
  },
);

test("a receipt of many pages gives each its own hunks, and none if it is dropped while it is read", async () => {
  const desk = withPages(20);
  const receipt = desk.reword(pagesOf(20));
  const { retention } = desk.workspace;
  const { changes } = await inSlices(detailing(desk.workspace, receipt));
  expect(changes.map(({ hunks }) => hunks[0].after)).toEqual(pagesOf(20).map((path) => `New ${path}\n`));
  const work = detailing(desk.workspace, receipt);
  for (const _ of Array(5)) work.next();
  await retention.clear();
  await expect(inSlices(work)).rejects.toThrow("There is no receipt");
});

test("among many changed pages a prompt tells of those that the agent met, under whatever name", async () => {
  const desk = withPages(80);
  await desk.call("file_read", { path: "notes/70.md" });
  await desk.call("file_read", { path: "notes/71.md" });
  await desk.call("file_read", { path: "notes/72.md" });
  await desk.call("file_patch", { path: "notes/72.md", edits: [{ old: "notes", new: "words" }] });
  await desk.agent("other")("file_read", { path: "notes/73.md" });
  await moveEntry(desk.workspace, "notes/71.md", "notes/renamed.md", "move");
  await desk.call("prompt_context", { prompt: "Start." });
  desk.reword(pagesOf(80).with(71, "notes/renamed.md"));
  const { text } = await desk.call("prompt_context", { prompt: "Go on." });
  expect(text.match(/notes\/\w+\.md/g)).toEqual(["notes/70.md", "notes/renamed.md", "notes/72.md"]);
});

test("P8: a fence that goes up while a prompt's news are gathered binds them", async () => {
  const desk = withPages(250);
  await desk.call("file_read", { path: "notes/7.md" });
  await desk.call("file_read", { path: "notes/8.md" });
  desk.reword(pagesOf(250));
  inPause(3, () => desk.workspace.fence.set([{ kind: "whole", path: "notes/8.md" }]));
  const { text } = await desk.call("prompt_context", { prompt: "Go on." });
  expect(text).toMatch(/Only this.*Changed since.*notes\/8\.md/s);
  expect(text).not.toContain("notes/7.md");
});

test("a tidying that cannot get under the cap ends, though the person goes on typing", async () => {
  const desk = withPages(1);
  desk.reword(pagesOf(1));
  let [hasEnded, pauses] = [false, 0];
  inPauses(() => {
    if (!hasEnded) desk.type("notes/0.md", "New", "Newer");
    return hasEnded || ++pauses === 300;
  });
  await desk.workspace.retention.tidy(Date.now(), 1);
  hasEnded = true;
  expect(pauses).toBeLessThan(300);
  expect(desk.workspace.retention.usage().receipts).toBeGreaterThan(0);
});
