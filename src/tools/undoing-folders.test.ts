import fs, { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const entriesOf = (desk) => readdirSync(desk.projectRoot, { recursive: true }).sort();

/** The disk's clock moves in ticks. */
async function nextTick(desk) {
  const [now, probe] = [Date.now() + 1, join(desk.folder, "clock")];
  await expect
    .poll(() => [fs.writeFileSync(probe, "x"), statSync(probe).mtimeMs][1], { interval: 2 })
    .toBeGreaterThan(now);
}

/** With an empty folder `old`, made only just before what follows. */
function openWithFolder() {
  const desk = openTestChanges({ "a.md": "A\n" });
  mkdirSync(join(desk.projectRoot, "old"));
  return desk;
}

async function command(desk, effect) {
  await nextTick(desk);
  await desk.client("c").use("Bash", { command: "make" }, async () => {
    await nextTick(desk);
    effect();
  });
}

test("W8: an undo removes the folders that its change made, and no older one", async () => {
  const desk = openWithFolder();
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

test("W8: a folder is its change's after a restart too, but not the next file's of that name", async () => {
  const desk = openWithFolder();
  const write = async (path) => (await desk.call("file_write", { path, content: "B\n" })).receipt;
  const first = await write("one/b.md");
  await write("two/b.md");
  fs.rmSync(join(desk.projectRoot, "two/b.md"));
  desk.look("two/b.md");
  const again = await write("two/b.md");
  await desk.restart();
  for (const receipt of [first, again]) desk.undo(receipt);
  expect(entriesOf(desk)).toEqual(["a.md", "old", "two"]);
});

test("W8: of the folders that an agent's command made, one that holds a hidden file stays", async () => {
  const desk = openWithFolder();
  await command(desk, () => {
    for (const path of ["lib/util/b.ts", "kept/c.ts", "old/d.ts"]) desk.shell(path, "export {};\n");
    desk.write("kept/.env", "KEY=1\n");
  });
  await desk.take(UNSEEN);
  expect(entriesOf(desk)).toEqual(["a.md", "kept", "kept/.env", "old"]);
});

test("W8, P9: a folder stays if nothing says that it came with the file", async () => {
  const desk = openWithFolder();
  desk.shell("old/b.ts", "export {};\n");
  await desk.take(UNSEEN);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);
});

test("W8: an old folder stays on a system that gives a folder's last change as its birth", async () => {
  const desk = openWithFolder();
  const asking = vi.spyOn(fs, "statSync").mockImplementation((...args) => {
    const stats = statSync(...args);
    if (stats?.isDirectory()) Object.assign(stats, { birthtimeMs: stats.ctimeMs, birthtimeNs: stats.ctimeNs });
    return stats;
  });
  onTestFinished(() => asking.mockRestore());
  await command(desk, () => desk.shell("old/b.md", "B\n"));
  await expect.poll(() => Date.now() - statSync(join(desk.projectRoot, "old")).ctimeMs).toBeGreaterThan(50);
  await desk.take(UNSEEN);
  expect(entriesOf(desk)).toEqual(["a.md", "old"]);
});

test("W8: a private folder stays, so that Redo does not put its file in an open one", async () => {
  const desk = openTestChanges({ "a.md": "A\n" });
  const secret = join(desk.projectRoot, "secret");
  fs.chmodSync(desk.projectRoot, 0o755);
  await command(desk, () => {
    mkdirSync(secret, 0o700);
    desk.shell("secret/b.md", "B\n");
  });
  desk.undo((await desk.take(UNSEEN)).receipt);
  expect([desk.read("secret/b.md"), statSync(secret).mode & 0o777]).toEqual(["B\n", 0o700]);
});
