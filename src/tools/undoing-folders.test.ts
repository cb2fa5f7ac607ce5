import fs, { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const entriesOf = (desk) => readdirSync(desk.projectRoot, { recursive: true }).sort();

/** With an empty folder `old`, which is plainly older than what follows. */
async function openWithFolder() {
  const desk = openTestChanges({ "a.md": "A\n" });
  const old = join(desk.projectRoot, "old");
  mkdirSync(old);
  await expect.poll(() => Date.now() - statSync(old).birthtimeMs).toBeGreaterThan(400);
  return desk;
}

test("W8: an undo removes the folders that its change made, and no older one", async () => {
  const desk = await openWithFolder();
  const { receipt } = await desk.call("file_write", { path: "old/new/deep/b.md", content: "B\n" });
  const undone = desk.undo(receipt);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);
  const redone = desk.undo(undone.receipt);
  expect(desk.read("old/new/deep/b.md")).toBe("B\n");
  desk.undo(redone.receipt);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);

  desk.undo(desk.workspace.documents.write(personAct("move"), [], [{ from: "a.md", to: "old/new/a.md" }]).receipt);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);
});

test("W8: of another program's folders, one that holds a hidden file stays", async () => {
  const desk = await openWithFolder();
  for (const path of ["lib/util/b.ts", "kept/c.ts", "old/d.ts"]) desk.shell(path, "export {};\n");
  desk.write("kept/.env", "KEY=1\n");
  await desk.take(UNSEEN);
  expect(entriesOf(desk)).toEqual(["a.md", "kept", "kept/.env", "old"]);
});

test("W8: an old folder stays on a system that gives a folder's last change as its birth", async () => {
  const desk = await openWithFolder();
  const asking = vi.spyOn(fs, "statSync").mockImplementation((...args) => {
    const stats = statSync(...args);
    if (stats?.isDirectory()) Object.assign(stats, { birthtimeMs: stats.ctimeMs, birthtimeNs: stats.ctimeNs });
    return stats;
  });
  onTestFinished(() => asking.mockRestore());
  const { receipt } = await desk.call("file_write", { path: "old/b.md", content: "B\n" });
  await expect.poll(() => Date.now() - statSync(join(desk.projectRoot, "old")).ctimeMs).toBeGreaterThan(50);
  desk.undo(receipt);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);
});

test("W8: a private folder stays, so that Redo does not put its file in an open one", async () => {
  const desk = openTestChanges({ "a.md": "A\n" });
  const secret = join(desk.projectRoot, "secret");
  fs.chmodSync(desk.projectRoot, 0o755);
  mkdirSync(secret, 0o700);
  desk.shell("secret/b.md", "B\n");
  desk.undo((await desk.take(UNSEEN)).receipt);
  expect([desk.read("secret/b.md"), statSync(secret).mode & 0o777]).toEqual(["B\n", 0o700]);
});
