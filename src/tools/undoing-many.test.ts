import fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { finish, type Work } from "../model/work.ts";
import { stampOf, statOf } from "../workspace/disk/disk.ts";
import { carryingOut, carryOut, undoOf } from "../workspace/history/carry-out.ts";
import { personAct } from "../workspace/log/act.ts";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const PATHS = Array.from({ length: 40 }, (_, index) => `notes/${index % 3}/${index}.md`);
const LAST = PATHS.at(-1);
const pageOn = (branch, end = "The end.") => `# Page\n\nOn branch ${branch}.\n\nBetween.\n\n${end}\n`;
const allOn = (branch) => Object.fromEntries(PATHS.map((path) => [path, pageOn(branch)]));

/** Another program has changed all of the pages. `onFile` hears of each sync and rename of ours. */
function afterCheckout(checkOut = (desk) => PATHS.map((path) => desk.write(path, pageOn("two")))) {
  const onFile = vi.fn();
  const fileCalls = {
    ...fs,
    fsyncSync: () => void onFile("sync"),
    renameSync(from, to) {
      onFile("rename", to);
      fs.renameSync(from, to);
    },
  };
  const desk = openTestChanges(allOn("one"), { fileCalls });
  const at = (path) => join(desk.projectRoot, path);
  const files = () => {
    const entries = fs
      .readdirSync(desk.projectRoot, { recursive: true })
      .filter((path) => fs.statSync(at(path)).isFile());
    return Object.fromEntries(entries.map((path) => [path, desk.read(path)]));
  };
  const changes = () => desk.workspace.log.receipts.list({ kind: "change" });
  // A move can be proved only of a file that was seen at least a tick after it was written.
  while (!stampOf(statOf(at(LAST))));
  desk.look(...PATHS);
  checkOut(Object.assign(desk, { at }));
  for (const path of [...PATHS, ...Object.keys(files()).sort()]) desk.workspace.documents.find(path);
  const receipts = changes().map(({ id }) => id);
  const undo = (callId, target = { receipts }) => undoOf(desk.workspace, personAct("undo", callId), target);
  const count = (call) => onFile.mock.calls.filter(([each]) => each === call).length;
  let work: Work | undefined;
  return Object.assign(desk, {
    receipts,
    onFile,
    files,
    changes,
    start: (callId, target) => carryOut(desk.workspace, undo(callId, target)),
    /** Runs the undo up to its first pause after so many such calls. Gives the way to run the rest. */
    pauseAfter(call, times) {
      work ??= carryingOut(desk.workspace, undo("paused"));
      while (count(call) < times) expect(work.next().done).toBe(false);
      return () => finish(work);
    },
    expectHistoryWhole() {
      const { documents, log } = desk.workspace;
      const before = changes().length;
      for (const [path, text] of Object.entries(files()))
        expect([path, documents.read(path).text, log.heads.rebuild(log.heads.at(path))?.text]).toEqual([
          path,
          text,
          text,
        ]);
      expect([changes().length, log.steps.pending()]).toEqual([before, []]);
    },
  });
}

const STAGING = ["sync", PATHS.length];
const LANDING = ["rename", 1];

const SAVES = {
  "the person": (desk, old, words) => desk.type(LAST, old, words),
  "another program": (desk, old, words) => desk.write(LAST, desk.read(LAST).replace(old, words)),
};

for (const [who, save] of Object.entries(SAVES)) {
  test.each([STAGING, LANDING])(
    `W5, W8: what ${who} saves in mid-undo stays, and one Redo takes back the rest (%s)`,
    (...pause) => {
      const desk = afterCheckout();
      const rest = desk.pauseAfter(...pause);
      save(desk, "The end.", "Saved meanwhile.");
      const { receipt, paths, skipped } = rest();
      expect([paths.toSorted(), skipped]).toEqual([PATHS.toSorted(), undefined]);
      expect(desk.workspace.log.receipts.get(receipt).note).toBeUndefined();
      expect(desk.files()).toEqual({ ...allOn("one"), [LAST]: pageOn("one", "Saved meanwhile.") });
      desk.expectHistoryWhole();
      desk.undo(receipt);
      expect(desk.files()).toEqual({ ...allOn("two"), [LAST]: pageOn("two", "Saved meanwhile.") });
    },
  );

  test(`W8: if ${who} saves over the same words before any file has changed, none does`, () => {
    const desk = afterCheckout();
    const rest = desk.pauseAfter(...STAGING);
    save(desk, "two", "three");
    expect(rest()).toMatchObject({ undone: false, overlaps: [{ path: LAST }] });
    expect(desk.files()).toEqual({ ...allOn("two"), [LAST]: pageOn("three") });
    expect(desk.changes().filter(({ tool, undoneBy }) => tool === "undo" || undoneBy)).toEqual([]);
    desk.expectHistoryWhole();
  });

  test(`W5: if ${who} saves over the same words later, that file stays, and the undo says so`, () => {
    const desk = afterCheckout();
    const rest = desk.pauseAfter(...LANDING);
    save(desk, "two", "three");
    const { receipt, skipped } = rest();
    expect(skipped).toEqual([{ path: LAST, obstacle: "changed" }]);
    expect(desk.workspace.log.receipts.get(receipt).note).toContain(LAST);
    expect(desk.files()).toEqual({ ...allOn("one"), [LAST]: pageOn("three") });
    desk.expectHistoryWhole();
  });
}

test("a file that is edited and put back in mid-undo keeps its steps in order", () => {
  const desk = afterCheckout();
  const rest = desk.pauseAfter(...LANDING);
  for (const end of ["Briefly.", "The end."]) desk.outside(LAST, pageOn("two", end));
  const { receipt } = rest();
  expect(desk.files()).toEqual(allOn("one"));
  expect(desk.undo(receipt).skipped).toBeUndefined();
  expect(desk.files()).toEqual(allOn("two"));
});

test("W7: a folder that another program moves in mid-undo is undone where it is now, with nothing left in it", () => {
  const desk = afterCheckout();
  const rest = desk.pauseAfter(...STAGING);
  fs.renameSync(desk.at("notes"), desk.at("moved"));
  rest();
  expect(desk.files()).toEqual(
    Object.fromEntries(PATHS.map((path) => [path.replace("notes", "moved"), pageOn("one")])),
  );
});

/** It changes, deletes, makes and renames pages, one of them over another. */
function shuffle(desk) {
  for (const path of PATHS.slice(0, 20)) desk.write(path, pageOn("two"));
  for (const path of PATHS.slice(20, 24)) fs.rmSync(desk.at(path));
  for (const path of PATHS.slice(24, 38)) fs.renameSync(desk.at(path), desk.at(path.replace(/(\d+)\.md/, "to-$1.md")));
  fs.renameSync(desk.at(PATHS[38]), desk.at(LAST));
  desk.workspace.documents.find("new.md");
  desk.write("new.md", "New.\n");
}

test.each([
  ["sync", 1, false],
  ["sync", 20, false],
  ["sync", 22, true],
  ["rename", 1, true],
  ["rename", 20, true],
  ["rename", 30, true],
])(
  "W2, W6: an undo that dies after %s %i is made whole or not at all at the next start",
  async (call, times, isMade) => {
    const desk = afterCheckout(shuffle);
    const shuffled = desk.files();
    desk.pauseAfter(call, times);
    await desk.restart();
    expect(desk.files()).toEqual(isMade ? allOn("one") : shuffled);
    desk.expectHistoryWhole();
    const { receipt } = await desk.start("paused");
    expect(desk.changes().filter(({ tool }) => tool === "undo")).toMatchObject([{ id: receipt }]);
    expect(desk.files()).toEqual(allOn("one"));
    await desk.start("redo", { receipt });
    expect(desk.files()).toEqual(shuffled);
  },
);

test.each(["before", "after"])(
  "W5, W8: a file saved %s a crash in mid-undo stays, and the undo says so",
  async (when) => {
    const desk = afterCheckout();
    const saved = pageOn("two", "Saved meanwhile.");
    desk.pauseAfter(...STAGING);
    if (when === "before") desk.write(LAST, saved);
    desk.pauseAfter(...LANDING);
    await desk.restart(() => when === "after" && desk.write(LAST, saved));
    expect(desk.files()).toEqual({ ...allOn("one"), [LAST]: saved });
    const { receipt, skipped } = await desk.start("paused");
    expect(skipped).toEqual([{ path: LAST, obstacle: "changed" }]);
    expect(desk.workspace.log.receipts.get(receipt).note).toContain(`Not all: ${LAST}`);
  },
);

test("W2: a disk that fills up at the last file leaves all as it was, with no new folder", async () => {
  const desk = afterCheckout((desk) => fs.rmSync(desk.at("notes"), { recursive: true }));
  desk.onFile.mockImplementation(() => {
    if (desk.onFile.mock.calls.length === PATHS.length) throw Object.assign(new Error("full"), { code: "ENOSPC" });
  });
  await expect(desk.start()).rejects.toMatchObject({ code: "SAVE_FAILED" });
  expect([fs.readdirSync(desk.projectRoot), desk.changes().length]).toEqual([[], desk.receipts.length]);
  await desk.start();
  expect(desk.files()).toEqual(allOn("one"));
});

test("W6, W8: a retry, a second undo and a move each wait for the first", async () => {
  const desk = afterCheckout();
  const { documents } = desk.workspace;
  const move = [{ from: "notes", to: "moved" }];
  const [first, retry, second] = await Promise.allSettled([
    ...["one", "one", "another"].map((callId) => desk.start(callId)),
    documents.moving(move, () => documents.write(personAct("move"), [], move)),
  ]);
  expect([first.value.paths.length, retry]).toEqual([PATHS.length, first]);
  expect(second.reason.message).toContain("nothing to undo");
  expect(
    desk
      .changes()
      .map(({ tool }) => tool)
      .slice(0, 3),
  ).toEqual(["move", "undo", "outside"]);
  expect(Object.values(desk.files())).toEqual(Object.values(allOn("one")));
});

test("an agent that asks for news in mid-undo is told of the undo once it has ended", async () => {
  const desk = afterCheckout();
  await desk.call("receipt_list");
  const rest = desk.pauseAfter(...STAGING);
  await desk.call("receipt_list");
  const { receipt } = rest();
  expect((await desk.call("receipt_list")).text).toMatch(new RegExp(`receipt=${receipt} .* undid`));
});

test("Changes undoes many files as one change", async () => {
  const desk = openTestChanges(allOn("one"));
  for (const path of PATHS) desk.shell(path, pageOn("two"));
  const { receipt, paths } = await desk.take(UNSEEN);
  expect([paths.length, await desk.list(), PATHS.map(desk.read)]).toEqual([40, [], Object.values(allOn("one"))]);
  desk.undo(receipt);
  expect(PATHS.map(desk.read)).toEqual(Object.values(allOn("two")));
});

test.each([
  ["sync", { code: "OUTSIDE_FENCE" }, 0],
  ["rename", { text: expect.stringContaining("Not all") }, 16],
])("P8: a fence that goes up at the first %s of an agent's undo binds the rest of it", async (call, result, undone) => {
  const desk = afterCheckout(() => {});
  const agent = desk.client("one");
  const { documents, fence } = desk.workspace;
  const edits = PATHS.map((path) => ({
    path,
    text: [{ at: pageOn("one").indexOf("one"), remove: "one", insert: "two" }],
  }));
  const conversation = { id: "one", kind: "mcp", client: "claude-code", startedAt: 0 };
  const { receipt } = documents.write({ conversation, tool: "Bash" }, edits);
  desk.write("inside.md", "Inside.\n");
  desk.onFile.mockImplementation((each) => {
    if (each === call && !fence.isUp) fence.set([{ kind: "whole", path: "inside.md" }]);
  });
  for (const _ of ["call", "retry"])
    expect(await agent.call("receipt_undo", { receipt: String(receipt) }, "same")).toMatchObject(result);
  expect(PATHS.filter((path) => desk.read(path) === pageOn("one"))).toHaveLength(undone);
  expect(Object.keys(desk.files())).toHaveLength(PATHS.length + 1);
});

test("W7: a checkout is one receipt however slowly history takes it in, and a later save is another", async () => {
  const desk = openTestChanges({ ...allOn("one"), "later.md": "# Sooner\n" });
  const { documents, log } = desk.workspace;
  const counts = () => log.receipts.list({ kind: "change" }).map(({ changeCount }) => changeCount);
  desk.look(...PATHS, "later.md");
  for (const path of PATHS) desk.write(path, pageOn("two"));
  for (const [index, path] of PATHS.entries()) {
    if (index === 20) await setTimeout(350);
    documents.find(path);
  }
  expect(counts()).toEqual([PATHS.length]);

  await setTimeout(350);
  desk.write("later.md", "# Later\n");
  documents.find("later.md");
  expect(counts()).toEqual([1, PATHS.length]);
});

test.each([
  ["a minute", () => vi.setSystemTime(Date.now() + 60_000)],
  ["half a second", () => setTimeout(500)],
])("W7: folders that were made together and moved in %s apart are undone apart", async (_, wait) => {
  const desk = openTestChanges({ "a.md": "A\n" });
  const { documents, log } = desk.workspace;
  for (const name of ["one", "two"]) {
    documents.find(`${name}/b.md`);
    fs.mkdirSync(join(desk.folder, name));
    fs.writeFileSync(join(desk.folder, name, "b.md"), `# ${name}\n`);
  }
  onTestFinished(() => vi.useRealTimers());
  for (const name of ["one", "two"]) {
    await wait();
    fs.renameSync(join(desk.folder, name), join(desk.projectRoot, name));
    documents.find(`${name}/b.md`);
  }
  desk.undo(log.receipts.lastId());
  expect(["one", "two"].filter((name) => fs.existsSync(join(desk.projectRoot, name, "b.md")))).toEqual(["one"]);
});

test("W7: a folder that is moved in is one receipt however slowly history takes it in", async () => {
  const desk = openTestChanges({ "a.md": "A\n" });
  const { documents, log } = desk.workspace;
  const paths = ["new/b.md", "new/deep/c.md"];
  fs.mkdirSync(join(desk.folder, "new/deep"), { recursive: true });
  for (const path of paths) {
    documents.find(path);
    fs.writeFileSync(join(desk.folder, path), `# ${path}\n`);
  }
  await setTimeout(350);
  fs.renameSync(join(desk.folder, "new"), join(desk.projectRoot, "new"));
  for (const path of paths) {
    await setTimeout(350);
    documents.find(path);
  }
  expect(log.receipts.list({ kind: "change" }).map(({ changeCount }) => changeCount)).toEqual([2]);
});

test("W7: two copies into a folder are two receipts, though each sets the folder's times as rsync does", async () => {
  const desk = openTestChanges({ "docs/a.md": "A\n", "docs/b.md": "B\n" });
  desk.look("docs/a.md", "docs/b.md");
  for (const path of ["docs/a.md", "docs/b.md"]) {
    await setTimeout(350);
    desk.write(path, "Copied.\n");
    fs.utimesSync(join(desk.projectRoot, "docs"), 1000, 1000);
    desk.workspace.documents.find(path);
  }
  expect(desk.workspace.log.receipts.list({ kind: "change" })).toHaveLength(2);
});

test.each([
  ["gone", (file) => fs.rmSync(file)],
  ["empty", (file) => fs.writeFileSync(file, "")],
])("W7: a file that is met %s in the middle of a checkout does not cut it in two", async (_, begin) => {
  const desk = afterCheckout((desk) => {
    for (const [index, path] of PATHS.entries()) {
      if (index === 20) {
        begin(desk.at(path));
        desk.workspace.documents.find(path);
      }
      desk.write(path, pageOn("two"));
      desk.workspace.documents.find(path);
    }
  });
  expect(desk.receipts).toHaveLength(1);
  await desk.start();
  expect(desk.files()).toEqual(allOn("one"));
});
