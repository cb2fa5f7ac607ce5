import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test, vi } from "vitest";
import { Extent } from "../kinds/extent.ts";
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

test("a word that finds nothing is forgiven one slip, and the answer says so", async () => {
  const { workspace } = openTestWorkspace({
    "a.md": "The walrus sleeps.\n\nA trial.\n\nOne trail.\n\nOur trail.\n\nНаш проект.\n\nA mutes list.",
    ".closed/b.md": "A narwhal.",
    "lock.ts": "const mutex = semaphore();",
  });
  workspace.access.remember(".closed/b.md");
  const search = async (query: string, more = {}) => {
    const { hits, notes } = await workspace.search.query({ query, ...more });
    return [...hits.map(({ snippet }) => snippet), ...notes];
  };
  for (const typed of ["walrsu", "wlrus", "awlrus", "alrus", "qalrus", "walruxs"])
    expect(await search(typed)).toEqual([
      "The walrus sleeps.",
      `“${typed}” found nothing, so “walrus” was searched for.`,
    ]);
  expect(await search("праект")).toEqual(["Наш проект.", expect.stringContaining("“проект”")]);
  expect(await search("semapore")).toEqual([expect.stringContaining("const"), expect.stringContaining("“semaphore”")]);
  expect(await search("traial sleeps")).toContain("“traial” found nothing, so “trail” was searched for.");

  // A word that is there, in pages or in code, or that starts one, is meant as it is.
  expect(await search("trial")).toEqual(["A trial."]);
  expect(await search("mutex")).toEqual(["const mutex = semaphore();"]);
  expect(await search("walr")).toEqual(["The walrus sleeps."]);
  for (const query of ['"walrsu"', "walrsu*", "oen", "walrus2", "wulrsu", "walrsu 1 2 3 4 5 6"])
    expect(await search(query)).toEqual([]);

  // A2, P8: nobody is told a word from what they may not read.
  expect(await search("narwal")).toHaveLength(2);
  expect(await search("narwal", { mayRead: (path: string) => !workspace.access.isClosed(path) })).toEqual([]);
  expect(await search("walrsu", { only: new Map([["lock.ts", Extent.ALL]]) })).toEqual([]);
});

test("P5: results that stop at the most there can be say so", async () => {
  const { search } = openTestWorkspace({ "a.md": `${"kiwi\n\n".repeat(101)}${"lime\n\n".repeat(99)}` }).workspace;
  expect((await search.query({ query: "kiwi", limit: 100 })).notes).toEqual([expect.stringContaining("stop at 100")]);
  expect((await search.query({ query: "lime", limit: 100 })).notes).toEqual([]);
});

test.each([1, 2])("an index of format %d, which has other terms, is built again", async (format) => {
  const { workspace, projectRoot, stateFolder } = openTestWorkspace({ "a.md": "كِتَابٌ" });
  await expect.poll(() => Date.now() - statSync(join(projectRoot, "a.md")).ctimeMs).toBeGreaterThan(50);
  const file = join(stateFolder, "index.db");
  const jobs = new IndexJobs(file);
  jobs.update({ updates: [{ path: "a.md", real: join(projectRoot, "a.md") }], isLast: true });
  jobs.close();
  const old = new DatabaseSync(file);
  old.exec(`UPDATE terms SET opens = '', inherits = '', body = 'كِتَابٌ'; PRAGMA user_version = ${format}`);
  old.close();
  expect((await workspace.search.query({ query: "كتاب" })).hits).toHaveLength(1);
});
