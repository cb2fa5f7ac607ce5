import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { decode } from "../kinds/handlers.ts";
import { openTestWorkspace } from "../testing/workspace.ts";
import { IndexJobs } from "./index-jobs.ts";

vi.mock("../kinds/handlers.ts", { spy: true });

test("after a restart only changed files are read", async () => {
  const { projectRoot, stateFolder, write } = openTestWorkspace({ "a.md": "one", "b.md": "one" });
  const updates = ["a.md", "b.md"].map((path) => ({ path, real: join(projectRoot, path) }));
  // A file that has only just been written is always read again.
  await expect.poll(() => Date.now() - statSync(join(projectRoot, "b.md")).ctimeMs).toBeGreaterThan(50);
  const filesRead = () => {
    vi.mocked(decode).mockClear();
    const jobs = new IndexJobs(join(stateFolder, "index.db"));
    for (const update of updates) jobs.update({ updates: [update], isLast: false });
    jobs.close();
    return vi.mocked(decode).mock.calls.map(([path]) => path);
  };
  expect(filesRead()).toEqual(["a.md", "b.md"]);
  write("b.md", "two");
  expect(filesRead()).toEqual(["b.md"]);
});

test("P1: a hit is checked against the disk, even when the watcher has missed a change", async () => {
  const { workspace, projectRoot } = openTestWorkspace({ "a.md": "A walrus.", "b.md": "A walrus." });
  workspace.start();
  expect((await workspace.search.query({ query: "walrus" })).hits).toHaveLength(2);
  workspace.tree.close();
  writeFileSync(join(projectRoot, "a.md"), "New start.\n\nA walrus.");
  writeFileSync(join(projectRoot, "b.md"), "A secret.");
  expect(await workspace.search.query({ query: "walrus" })).toMatchObject({
    hits: [{ pointer: { path: "a.md", from: { line: 3 } }, snippet: "A walrus." }],
    notes: [],
  });
});

test("backlinks are the links that lead to this file, not to its namesakes", async () => {
  const { workspace } = openTestWorkspace({
    "x/plan.md": "[[plan]] to itself",
    "y/plan.md": "",
    "x/a.md": "One [[plan]], twice [[plan#Risks]].\n\nNone `[[plan]]`.\n\n## Two [x](plan.md)\n\nUnder a link.",
    "y/b.md": "Another [[plan]].\n\nThree onlythis://project/x/plan.md#L1",
  });
  const { hits } = await workspace.search.backlinks("x/plan.md");
  expect(hits.map(({ snippet }) => snippet.split(" ")[0])).toEqual(["One", "Under", "Three"]);
});

test("a limit that makes no sense is refused", async () => {
  const { search } = openTestWorkspace().workspace;
  for (const limit of [0, 1.5, 101]) await expect(search.query({ query: "a", limit })).rejects.toThrow(/from 1 to 100/);
});
