import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../harness/index.ts";
import { cite, pathsFound, writeAll } from "./searching.ts";

test("a query finds what a tool has just written, and not what it has just replaced", async ({ desk }) => {
  await desk.call("file_write", { path: "new/a.md", content: "word0" });
  for (let round = 1; round <= 5; round++) {
    await desk.call("file_patch", { path: "new/a.md", edits: [{ old: `word${round - 1}`, new: `word${round}` }] });
    await desk.call("canvas_add_text", { content: `word${round}` });
    expect(await pathsFound(desk, `word${round}`)).toEqual(["board.canvas", "new/a.md"]);
    expect(await pathsFound(desk, `word${round - 1}`)).not.toContain("new/a.md");
  }
});

test("the index follows outside edits, moves, deletions and ignore rules", async ({ desk }) => {
  writeAll(desk, { "x/a.md": "walrus", "b.md": "walrus", "c.md": "camel" });
  const walruses = expect.poll(() => pathsFound(desk, "walrus"));
  await walruses.toEqual(["b.md", "x/a.md"]);
  desk.write("c.md", "walrus");
  renameSync(join(desk.project, "x"), join(desk.project, "y"));
  rmSync(join(desk.project, "b.md"));
  await walruses.toEqual(["c.md", "y/a.md"]);
  desk.write(".gitignore", "y/\n");
  await walruses.toEqual(["c.md"]);
  desk.write(".gitignore", "");
  await walruses.toEqual(["c.md", "y/a.md"]);
});

test("changes made while the daemon was down are found", async ({ desk }) => {
  writeAll(desk, { "a.md": "walrus", "b.md": "walrus", "c.md": "camels" });
  expect(await pathsFound(desk, "walrus")).toEqual(["a.md", "b.md"]);
  await desk.kill();
  rmSync(join(desk.project, "a.md"));
  writeAll(desk, { "c.md": "walrus", "d.md": "walrus" });
  await expect.poll(() => pathsFound(desk, "walrus")).toEqual(["b.md", "c.md", "d.md"]);
});

test("a deleted or damaged index is built again", async ({ desk }) => {
  desk.write("a.md", "walrus");
  const file = join((await desk.start()).stateFolder, "index.db");
  // SQLite removes its log when the worker, being idle, has closed the index.
  await expect.poll(() => existsSync(file) && !existsSync(`${file}-wal`)).toBe(true);
  rmSync(file);
  await expect.poll(() => pathsFound(desk, "walrus")).toEqual(["a.md"]);
  await desk.stop();
  writeFileSync(file, "Not a database. ".repeat(1000));
  await expect.poll(() => pathsFound(desk, "walrus")).toEqual(["a.md"]);
});

test("during a large build, answers say that they are partial", async ({ desk }) => {
  for (let index = 0; index < 1500; index++) desk.write(`many/${index}.md`, `note${index}\n\n`.repeat(30));
  await desk.call("file_write", { path: "latest.md", content: "walrus" });
  expect((await cite(desk, "walrus")).text).toContain("partial");
  await expect.poll(async () => (await cite(desk, "note1499")).text, { timeout: 60_000 }).not.toContain("partial");
  expect(await pathsFound(desk, "walrus")).toEqual(["latest.md"]);
  expect(await pathsFound(desk, "note1499")).toContain("many/1499.md");
});
