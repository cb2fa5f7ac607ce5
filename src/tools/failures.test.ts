/** @module-tag slow */
import fs, { linkSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { card, openTestDesk } from "./testing/desk.ts";

const FILE_CALLS = [
  "openSync",
  "writevSync",
  "fsyncSync",
  "fchmodSync",
  "renameSync",
  "unlinkSync",
  "mkdirSync",
  "cpSync",
  "linkSync",
];
const FILES = { "a.md": "one\n", "b.md": "alpha\n", "board.canvas": { nodes: [card("c", 0, 0)] } };

/** Counts file and database operations together. A `crash` fails all from the Nth on, as a dead process would. */
function failingDesk() {
  const fault = { at: Infinity, crash: false, count: 0, hit: false };
  const pass = (error) => {
    if (++fault.count !== fault.at && !(fault.crash && fault.count > fault.at)) return;
    fault.hit = true;
    throw Object.assign(new Error("ENOSPC: no space left on device"), error);
  };
  const guarded =
    (name) =>
    (...args) => {
      pass({ code: "ENOSPC", syscall: name });
      return fs[name](...args);
    };
  const desk = openTestDesk(FILES, { fileCalls: Object.fromEntries(FILE_CALLS.map((name) => [name, guarded(name)])) });
  const { db } = desk.workspace;
  const execute = db.execute.bind(db);
  db.execute = (sql, use) => {
    pass({ code: "ERR_SQLITE_ERROR" });
    return execute(sql, use);
  };
  return { desk, fault };
}

const append = (path) => ({ path, edits: [{ new: "added", append: true }] });
const count = (desk, path) => desk.read(path).split("added").length - 1;

const WRITES = {
  "a patch": { paths: ["a.md"], write: async (desk) => (await desk.call("file_patch", append("a.md"), "id")).code },
  "a patch of a page that has a hard link": {
    paths: ["a.md"],
    prepare(desk) {
      // Linking touches the file, which would count as a change before its first copy.
      desk.workspace.documents.read("a.md");
      linkSync(join(desk.projectRoot, "a.md"), join(desk.folder, "other.md"));
    },
    write: async (desk) => (await desk.call("file_patch", append("a.md"), "id")).code,
    check: (desk) =>
      expect([desk.read("../other.md"), statSync(join(desk.folder, "other.md")).nlink]).toEqual([desk.read("a.md"), 2]),
  },
  "a new card": {
    paths: ["board.canvas"],
    write: async (desk) => (await desk.call("canvas_add_text", { content: "added" }, "id")).code,
  },
  "a redo across two pages": {
    paths: ["a.md", "b.md"],
    async prepare(desk) {
      for (const path of ["a.md", "b.md"]) await desk.call("file_patch", append(path));
      desk.undoing = desk.undo({ conversation: "first" }).receipt;
    },
    async write(desk) {
      try {
        if (!desk.workspace.log.receipts.get(desk.undoing).undoneBy) desk.undo(desk.undoing);
      } catch {
        return "SAVE_FAILED";
      }
    },
  },
};

for (const [name, { paths, prepare, write, check }] of Object.entries(WRITES)) {
  test.each([false, true])(
    `W1, W2, W6: ${name} survives the failure of each of its operations (crash: %s)`,
    { timeout: 120_000 },
    async (crash) => {
      vi.spyOn(console, "error").mockImplementation(() => {});
      let at = 1;
      for (; ; at++) {
        const { desk, fault } = failingDesk();
        await prepare?.(desk);
        Object.assign(fault, { at, crash, count: 0 });
        const code = await write(desk);
        const wasHit = fault.hit;
        expect([undefined, "SAVE_FAILED"]).toContain(code);
        if (!code) for (const path of paths) expect(count(desk, path)).toBe(1);
        if (crash) await desk.restart(() => Object.assign(fault, { at: Infinity }));
        fault.at = Infinity;

        const { documents, log } = desk.workspace;
        for (const path of paths) {
          documents.read(path);
          expect(log.heads.rebuild(log.heads.at(path))?.text).toBe(desk.read(path));
        }
        expect(new Set(paths.map((path) => count(desk, path))).size).toBe(1);
        expect(log.receipts.list({ author: "outside" })).toEqual([]);
        expect(log.steps.pending()).toEqual([]);
        expect(readdirSync(desk.projectRoot).sort()).toEqual(Object.keys(FILES));

        check?.(desk);
        expect(await write(desk)).toBeUndefined();
        check?.(desk);
        for (const path of paths) expect([at, count(desk, path)]).toEqual([at, 1]);
        expect(JSON.parse(desk.read("board.canvas")).nodes[0].id).toBe("c");
        await desk.close();
        if (!wasHit) break;
      }
      expect(at).toBeGreaterThan(20);
    },
  );
}

test("W5: a save by another program in the middle of a write is kept, and so is the write", async () => {
  let intrude = () => {};
  const fileCalls = {
    ...fs,
    fsyncSync(descriptor) {
      intrude();
      intrude = () => {};
      fs.fsyncSync(descriptor);
    },
  };
  const desk = openTestDesk({ "a.md": "one\ntwo\n" }, { fileCalls });
  intrude = () => desk.write("a.md", "ONE\ntwo\n");
  await desk.call("file_patch", { path: "a.md", edits: [{ old: "two", new: "TWO" }] });
  expect(desk.read("a.md")).toBe("ONE\nTWO\n");
});
