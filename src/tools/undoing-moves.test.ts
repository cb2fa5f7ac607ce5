import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { openTestChanges, UNSEEN } from "./testing/changes.ts";

const FILES = { "a.ts": "first\n", "b.ts": "second\n" };
const NAMES = ["a.ts", "b.ts", "c.ts", "d.ts"];

const SCRIPTS = [
  "mv a.ts c.ts; echo new > a.ts",
  "mv a.ts b.ts",
  "chmod 700 b.ts; mv a.ts b.ts; echo more >> b.ts; echo new > a.ts",
  "mv b.ts c.ts; mv a.ts b.ts",
  "mv a.ts c.ts; mv b.ts a.ts; mv c.ts b.ts",
  "echo new > c.ts; mv c.ts a.ts",
  "echo new > c.ts; mv c.ts d.ts",
  "mv a.ts c.ts; rm c.ts",
  "mv a.ts c.ts; mv b.ts c.ts",
  "mv a.ts c.ts; echo new > a.ts; mv a.ts d.ts",
  "rm b.ts; mv a.ts b.ts",
  "mv b.ts c.ts; mv c.ts b.ts; mv b.ts c.ts",
  "mv a.ts c.ts; mv b.ts c.ts; echo new > d.ts; mv d.ts c.ts",
  "mv a.ts b.ts; rm b.ts",
];

/** History sees the outcome of each command, as one receipt. */
async function openAfter(script, options) {
  const desk = openTestChanges(FILES, options);
  const disk = () =>
    fs
      .readdirSync(desk.projectRoot)
      .map((name) => [name, desk.read(name), fs.statSync(join(desk.projectRoot, name)).mode]);
  const before = disk();
  for (const command of script.split("; ")) {
    // A move is proved by a stamp, which a file gets once it has lain still for a tick.
    await sleep(15);
    for (const name of NAMES) desk.workspace.documents.find(name);
    execFileSync("sh", ["-c", command], { cwd: desk.projectRoot });
    for (const name of NAMES.slice(0, -1)) desk.workspace.documents.find(name);
    desk.look("d.ts");
  }
  const receipts = desk.workspace.log.receipts.list({ kind: "change" }).map(({ id }) => id);
  return Object.assign(desk, { disk, before, receipts });
}

test.each(SCRIPTS)("W8: `%s` is undone as a group, and redone", async (script) => {
  const desk = await openAfter(script);
  const after = desk.disk();
  const { receipt } = desk.undo({ receipts: desk.receipts });
  expect(desk.disk()).toEqual(desk.before);
  desk.look(...NAMES);
  expect(desk.workspace.log.receipts.lastId()).toBe(receipt);
  desk.undo(receipt);
  expect(desk.disk()).toEqual(after);
});

test.each(SCRIPTS)("W8: `%s` is undone from Changes", async (script) => {
  const desk = await openAfter(script);
  await desk.take(UNSEEN);
  expect(desk.disk()).toEqual(desk.before);
  expect(await desk.list()).toEqual([]);
});

test("W8: work that was stashed and brought back leaves nothing in Changes once it is undone", async () => {
  const [work, stash] = ["echo more >> a.ts && rm b.ts", "echo first > a.ts && echo second > b.ts"];
  const desk = await openAfter(`${work}; ${stash} && echo brief > c.ts; ${work}; rm c.ts`);
  await desk.take(UNSEEN);
  expect(desk.disk()).toEqual(desk.before);
  expect(await desk.list()).toEqual([]);
});

test("W9: a file whose name a folder has taken is listed, named by a group's undo, and back once that has gone", async () => {
  const desk = openTestChanges(FILES);
  const shell = (command) => execFileSync("sh", ["-c", command], { cwd: desk.projectRoot });
  shell("rm a.ts b.ts; mkdir a.ts");
  desk.look("a.ts", "b.ts");
  expect((await desk.list())[0]).toMatchObject({ path: "a.ts", reason: expect.stringContaining("is a folder") });
  const receipts = desk.workspace.log.receipts.list({}).map(({ id }) => id);
  expect(desk.undo({ receipts })).toMatchObject({ paths: ["b.ts"], skipped: [{ path: "a.ts" }] });
  shell("rmdir a.ts");
  await desk.take(UNSEEN);
  expect(desk.read("a.ts")).toBe(FILES["a.ts"]);
});

test("W8: a file does not come back over one that the undo leaves there", async () => {
  const desk = await openAfter("rm b.ts; mv a.ts b.ts");
  expect(() => desk.undo(Math.min(...desk.receipts), true)).toThrow("Another file has taken the place of b.ts.");
  expect(desk.read("b.ts")).toBe(FILES["a.ts"]);
});

test.each([SCRIPTS[2], SCRIPTS[4]])(
  "W2: an undo of `%s` that is cut short is made whole or not at all",
  async (script) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    for (const renames of [0, 1, 2]) {
      let left = Infinity;
      const renameSync = (from, to) => {
        if (left-- <= 0) throw Object.assign(new Error("EIO"), { code: "EIO" });
        fs.renameSync(from, to);
      };
      const desk = await openAfter(script, { fileCalls: { ...fs, renameSync } });
      const after = desk.disk();
      left = renames;
      expect(() => desk.undo({ receipts: desk.receipts })).toThrow("could not be saved");
      await desk.restart(() => {
        left = Infinity;
      });
      desk.look(...NAMES);
      const [last] = desk.workspace.log.receipts.list({ kind: "change" });
      expect(desk.disk()).toEqual(last.tool === "undo" ? desk.before : after);
      if (renames > 0) expect(last.tool).toBe("undo");
    }
  },
);
