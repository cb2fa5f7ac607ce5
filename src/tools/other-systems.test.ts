import fs, { chmodSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reachableStats } from "../workspace/disk/paths.ts";
import { restoreEntry, trashEntry } from "../workspace/entries.ts";
import { carryOut, undoOf } from "../workspace/history/carry-out.ts";
import { personAct } from "../workspace/log/act.ts";
import { openTestDesk } from "./testing/desk.ts";

const deaf = () => () => {};

async function started(files, options = { watch: deaf }) {
  const desk = openTestDesk(files, options);
  const { documents, log, tree } = desk.workspace;
  const settle = async () => {
    await tree.settled();
    await documents.survey.finished();
  };
  // Files from within one tick of the start cannot be told from new ones.
  const openedAt = Date.now();
  await expect.poll(() => Date.now() - openedAt, { interval: 10 }).toBeGreaterThan(30);
  tree.start();
  await settle();
  return Object.assign(desk, {
    real: (path) => join(desk.projectRoot, path),
    async recheck() {
      await tree.recheck();
      await settle();
    },
    steps: () =>
      log.receipts
        .list({ kind: "change" })
        .flatMap(({ id, conversation }) =>
          log.steps.ofReceipt(id).map(({ path, moved_from, before, after }) => {
            const what = moved_from ? `from ${moved_from}` : !before ? "new" : after ? "changed" : "deleted";
            return `${conversation.id}: ${path} ${what}`;
          }),
        )
        .sort(),
  });
}

describe("with a watcher that hears nothing", () => {
  test("W7: a recheck finds every kind of change, once, and leaves the rest alone", async () => {
    const names = ["a.md", "same.md", "gone.ts", "run.sh", "old.md", "d/e/in.md", "x/out.md", "swap"];
    const desk = await started(Object.fromEntries(names.map((name) => [name, "alike\n"])));
    const { tree } = desk.workspace;
    desk.write("a.md", "other\n");
    desk.write("new/deep/b.md", "aardvark\n");
    desk.write(".hidden.md", "");
    desk.write("x/.gitignore", "out.md");
    chmodSync(desk.real("run.sh"), 0o755);
    for (const path of ["gone.ts", "swap"]) rmSync(desk.real(path));
    desk.write("swap/inner.md", "inner\n");
    renameSync(desk.real("old.md"), desk.real("x/renamed.md"));
    renameSync(desk.real("d"), desk.real("f"));
    expect(desk.steps()).toEqual([]);

    await desk.recheck();
    const found = [
      "a.md changed",
      "f/e/in.md from d/e/in.md",
      "gone.ts deleted",
      "new/deep/b.md new",
      "run.sh changed",
      "swap deleted",
      "swap/inner.md new",
      "x/renamed.md from old.md",
    ].map((step) => `outside: ${step}`);
    expect(desk.steps()).toEqual(found);
    expect([...tree.files()].sort().join(" ")).toBe(
      "a.md f/e/in.md new/deep/b.md run.sh same.md swap/inner.md x/renamed.md",
    );
    expect((await desk.call("knowledge_query", { query: "aardvark" })).text).toContain("new/deep/b.md");

    const missed = vi.fn();
    tree.missed.on(missed);
    await desk.recheck();
    expect([missed.mock.calls, desk.steps()]).toEqual([[], found]);
    rmSync(desk.real("x/.gitignore"));
    await desk.recheck();
    expect(tree.has("x/out.md")).toBe(true);
  });

  test("a recheck tells of files that are open or shown, though the tree does not list them", async () => {
    const desk = await started({ ".x/run.sh": "old", ".x/p.png": "old", ".x/q.png": "old" });
    const { documents, events, tree } = desk.workspace;
    const told = [];
    for (const path of [".x/p.png", ".x/q.png"]) tree.watchFile(desk.real(path), () => told.push(path));
    documents.open(".x/run.sh");
    documents.read(".x/run.sh");
    events.on("document.changed", ({ path }) => told.push(path));
    for (const path of [".x/run.sh", ".x/p.png"]) desk.write(path, "newer");
    await desk.recheck();
    await expect.poll(() => told.toSorted()).toEqual([".x/p.png", ".x/run.sh"]);
  });

  test.each(["stop", "prompt"])("W7: a client's %s hook finds what was missed", async (hook) => {
    const desk = await started({ "a.ts": "old\n" });
    desk.write("a.ts", "newer\n");
    await desk.client("one").hook({ hook, prompt: "Go on" });
    await expect.poll(desk.steps).toEqual(["outside: a.ts changed"]);
  });

  test("W10: an older change that is found while a command runs is not that command's", async () => {
    const desk = await started({ "a.ts": "old\n", "b.ts": "old\n" });
    desk.write("a.ts", "the person's\n");
    const waitFor = (isLater) => expect.poll(isLater, { interval: 2 }).toBe(true);
    await waitFor(() => Date.now() > statSync(desk.real("a.ts")).ctimeMs + 1);
    await desk.client("one").use("Bash", { command: "make" }, async () => {
      const since = Date.now();
      // The disk's clock lags ours.
      await waitFor(() => {
        desk.write("b.ts", "the command's\n");
        return statSync(desk.real("b.ts")).ctimeMs > since + 1;
      });
      await desk.recheck();
    });
    expect(desk.steps()).toEqual(["one: b.ts changed", "outside: a.ts changed"]);
  });
});

test("an evicted file is fetched off the main thread, holds up no other, and is not fetched back unasked", async (context) => {
  const desk = openTestDesk({ "far.md": "", "near.md": "Here.\n" }, { watch: deaf });
  const { documents, log, tree } = desk.workspace;
  const far = join(desk.projectRoot, "far.md");
  // A file that is all hole looks the same: a size, and no blocks.
  truncateSync(far, 8192);
  context.skip(statSync(far).blocks > 0, "This disk has no sparse files.");
  const network = Promise.withResolvers();
  const { readFile } = fs.promises;
  const fetch = vi
    .spyOn(fs.promises, "readFile")
    .mockImplementation((path) => network.promise.then(() => readFile(path)));
  onTestFinished(() => fetch.mockRestore());
  tree.start();
  await tree.settled();
  await documents.survey.finished({ hurry: true });
  const reading = desk.call("file_read", { path: "far.md" });
  expect((await desk.call("file_read", { path: "near.md" })).text).toContain("Here.");
  expect(log.heads.at("far.md")).toBeUndefined();

  network.resolve();
  await Promise.all([reading, documents.survey.finished()]);
  expect(log.heads.rebuild(log.heads.at("far.md"))?.size).toBe(8192);
  fetch.mockClear();
  // As an eviction does, this sets the time of change alone.
  chmodSync(far, statSync(far).mode);
  await tree.recheck();
  await documents.survey.finished();
  expect(fetch).not.toHaveBeenCalled();
});

const OTHER_DISK = "/dev/shm";
const hasOtherDisk = ![undefined, reachableStats(tmpdir())?.dev].includes(reachableStats(OTHER_DISK)?.dev);

describe.runIf(hasOtherDisk)("with the trash on another disk", () => {
  const FILES = { "old/a.md": "one\n", "old/deep/b.ts": "two\n", "stays.md": "" };

  async function onTwoDisks() {
    const home = mkdtempSync(join(OTHER_DISK, "onlythis-"));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const cpSync = vi.fn(fs.cpSync);
    const rename = vi.fn(renameSync);
    const desk = await started(FILES, { home, watch: deaf, fileCalls: { ...fs, cpSync, renameSync: rename } });
    const { cp } = fs.promises;
    const copy = vi.spyOn(fs.promises, "cp");
    onTestFinished(() => copy.mockRestore());
    return Object.assign(desk, {
      cpSync,
      /** At the last moment, as the original is set aside. */
      beforeLeaving: (act) =>
        rename.mockImplementation((from, to) => {
          if (from === desk.real("old") && to.startsWith(desk.projectRoot)) act();
          renameSync(from, to);
        }),
      afterCopy: (act) => copy.mockImplementationOnce((...args) => cp(...args).then(act)),
      spares: () =>
        [desk.projectRoot, desk.stateFolder]
          .flatMap((each) => readdirSync(each))
          .filter((name) => name.startsWith(".")),
    });
  }

  test("W6: deleting, restoring and undoing copy nothing on the main thread, and a retry is no second delete", async () => {
    const desk = await onTwoDisks();
    const { workspace } = desk;
    const [entry, retried] = await Promise.all([1, 2].map(() => trashEntry(workspace, "old", "trash")));
    expect([retried, ...workspace.trash.list()]).toEqual([entry, entry]);
    expect(readdirSync(desk.projectRoot)).toEqual(["stays.md"]);
    await restoreEntry(workspace, entry.id, "restore");
    await trashEntry(workspace, "old", "again");
    const receipt = workspace.log.receipts.lastId();
    await carryOut(workspace, undoOf(workspace, personAct("undo"), { receipt }));
    expect(Object.keys(FILES).map(desk.read)).toEqual(Object.values(FILES));
    expect([desk.cpSync.mock.calls, desk.spares()]).toEqual([[], []]);
  });

  test("W5: what is saved while the copy is made goes to the trash too", async () => {
    const desk = await onTwoDisks();
    desk.afterCopy(() => desk.write("old/deep/b.ts", "an editor's\n"));
    desk.afterCopy(() => desk.type("old/a.md", "one", "typed"));
    const { id } = await trashEntry(desk.workspace, "old", "trash");
    await restoreEntry(desk.workspace, id, "restore");
    expect(["old/a.md", "old/deep/b.ts"].map(desk.read)).toEqual(["typed\n", "an editor's\n"]);
  });

  test.each([0, 2])("W5: a save in the last moment of a move follows it, after %i spoilt copies", async (spoilt) => {
    const desk = await onTwoDisks();
    for (let count = 0; count < spoilt; count++) desk.afterCopy(() => desk.write(`old/${count}.log`, "busy\n"));
    const late = { "old/a.md": "late\n", "old/new/c.md": "new\n" };
    desk.beforeLeaving(() => {
      for (const [path, text] of Object.entries(late)) desk.write(path, text);
    });
    const { id } = await trashEntry(desk.workspace, "old", "trash");
    await restoreEntry(desk.workspace, id, "restore");
    const all = { ...FILES, ...late };
    expect([Object.keys(all).map(desk.read), desk.spares()]).toEqual([Object.values(all), []]);
  });

  test("W5: a late save that cannot follow is kept, and no longer counts as a leftover", async () => {
    const desk = await onTwoDisks();
    desk.beforeLeaving(() => {
      desk.write("old/a.md", "late\n");
      desk.afterCopy(() => Promise.reject(Object.assign(new Error("No space"), { code: "ENOSPC" })));
    });
    await trashEntry(desk.workspace, "old", "trash");
    expect(desk.workspace.records.list("leftovers")).toEqual([]);
    expect(desk.spares().map((spare) => desk.read(`${spare}/a.md`))).toEqual(["late\n"]);
  });

  test("W2: what cannot leave its folder is not in the trash as well", async () => {
    const desk = await onTwoDisks();
    desk.beforeLeaving(() => {
      throw Object.assign(new Error("Denied"), { code: "EACCES" });
    });
    await expect(trashEntry(desk.workspace, "old", "trash")).rejects.toThrow(/Nothing was changed/);
    expect([desk.read("old/a.md"), desk.workspace.trash.list(), desk.spares()]).toEqual(["one\n", [], []]);
  });

  test("W2: a copy that fails changes nothing, and one that a crash cuts short is cleared at the next start", async () => {
    const desk = await onTwoDisks();
    desk.afterCopy(() => Promise.reject(Object.assign(new Error("No space"), { code: "ENOSPC" })));
    await expect(trashEntry(desk.workspace, "old", "full")).rejects.toThrow(/old could not be copied/);
    expect(desk.spares()).toEqual([]);

    await new Promise((copied) => {
      desk.afterCopy(() => new Promise(() => copied()));
      void trashEntry(desk.workspace, "old", "crash");
    });
    expect(desk.spares()).toHaveLength(1);
    await desk.restart();
    await expect.poll(desk.spares).toEqual([]);
    expect([desk.read("old/a.md"), desk.workspace.trash.list()]).toEqual(["one\n", []]);
  });
});
