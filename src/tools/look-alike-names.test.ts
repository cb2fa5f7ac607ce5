import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { trashEntry } from "../workspace/entries.ts";
import { openTestDesk } from "./testing/desk.ts";

test.each([
  ["Note at 9.41\u202fAM.md", "Note at 9.41 AM.md", String.raw`"Note at 9.41\u202fAM.md"`],
  ["Team’s plan.md", "Team's plan.md", String.raw`"Team\u2019s plan.md"`],
  ["\u200fplan.md", "plan.md", String.raw`"\u200fplan.md"`],
  ["my\u00a0notes/a.md", "my notes/a.md", String.raw`"my\u00a0notes/a.md"`],
  ["a b.md", "a\u00a0b.md", '"a b.md"'],
])("P9: %j is the hint for %j, and is neither taken for it nor given a twin", async (real, typed, spelling) => {
  const { call, link, projectRoot } = openTestDesk({ [real]: "kept\n" });
  const files = () => readdirSync(projectRoot, { recursive: true });
  const before = files();
  for (const [tool, args, code] of [
    ["file_read", { path: typed }, "NOT_FOUND"],
    ["link_read", { link: link({ kind: "whole", path: typed }) }, "NOT_FOUND"],
    ["link_read", { link: link({ kind: "section", path: typed, heading: ["A"] }) }, "POINTER_GONE"],
    ["file_patch", { path: typed, edits: [{ old: "kept", new: "lost" }] }, "NOT_FOUND"],
    ["file_write", { path: typed, content: "twin" }, "CONFLICT"],
    ["canvas_edit", { ops: [{ op: "add", file: typed }] }, "NOT_FOUND"],
  ])
    expect(await call(tool, args), tool).toMatchObject({ code, text: expect.stringContaining(spelling) });
  expect(files()).toEqual(before);
  expect((await call("file_read", { path: JSON.parse(spelling) })).text).toContain("kept");
});

test("A2: a look-alike that is closed to agents is no hint", async () => {
  const { call } = openTestDesk({ ".gitignore": "a\u202fb.txt\n", "a\u202fb.txt": "" });
  expect((await call("file_read", { path: "a b.txt" })).text).not.toMatch(/Did you mean/);
});

test("look-alikes that another program made are both edited, and a deleted one comes back", async () => {
  const { call, undo, workspace } = openTestDesk({ "a b.md": "one\n", "a\u202fb.md": "two\n" });
  expect((await call("file_patch", { path: "a b.md", edits: [{ old: "one", new: "1" }] })).code).toBeUndefined();
  await trashEntry(workspace, "a b.md", "trash");
  undo(workspace.documents.savedBy("trash").receipt);
  expect((await call("file_read", { path: "a b.md" })).text).toContain("1\n");
});
