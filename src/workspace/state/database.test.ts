import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { EventBus } from "../events.ts";
import { ChangeLog } from "../log/log.ts";
import { openTestWorkspace } from "../testing/workspace.ts";
import { Database } from "./database.ts";
import { MIGRATIONS } from "./schema.ts";

test("state.db migrates step by step, and one from a newer release is left alone", () => {
  const file = join(openTestWorkspace().folder, "other.db");
  const old = new Database(file);
  old.run("INSERT INTO records VALUES ('scope', 'key', '1')");
  old.close();
  const migrated = new Database(file, [...MIGRATIONS, "ALTER TABLE records ADD COLUMN extra DEFAULT 7"]);
  expect(migrated.all("SELECT key, extra FROM records")).toEqual([{ key: "key", extra: 7 }]);
  migrated.close();
  expect(() => new Database(file)).toThrow(/newer onlythis/);
});

test("a statement that is planned once keeps its texts, its values and its indexes", () => {
  const db = new Database(join(openTestWorkspace().folder, "other.db"));
  expect(db.get("SELECT 'it''s ?' AS text, ? AS word, ? AS none", "07", null)).toEqual({
    text: "it's ?",
    word: "07",
    none: null,
  });
  for (const condition of ["= ?", "GLOB ?"])
    expect(db.get(`EXPLAIN QUERY PLAN SELECT id FROM anchors WHERE holder ${condition}`, "chat:*").detail).toMatch(
      /^SEARCH .* anchors_by_holder/,
    );
  db.close();
});

function released() {
  const file = join(openTestWorkspace().folder, "released.db");
  const db = new DatabaseSync(file);
  db.exec(readFileSync("e2e/upgrade/0.1.0/state.sql", "utf8"));
  db.close();
  return file;
}

function contentsOf(file) {
  const db = new DatabaseSync(file);
  const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").all();
  const rows = tables.map(({ name }) => [name, db.prepare(`SELECT * FROM ${name}`).all()]);
  const version = db.prepare("PRAGMA user_version").get();
  db.close();
  return { version, rows };
}

test("a process that is killed in mid-migration leaves version 1 whole, and the next start migrates it", () => {
  const [file, undisturbed] = [released(), released()];
  const before = contentsOf(file);
  // The tallies are converted last, when the step has already rewritten four tables.
  const script = `
    import { Database } from ${JSON.stringify(new URL("./database.ts", import.meta.url))};
    import { CONVERSIONS } from ${JSON.stringify(new URL("./schema.ts", import.meta.url))};
    let calls = 0;
    CONVERSIONS.tally_of = (_) => (++calls > 5 && process.kill(process.pid, "SIGKILL"), "null");
    new Database(${JSON.stringify(file)});`;
  expect(spawnSync(process.execPath, ["--input-type=module", "-e", script]).signal).toBe("SIGKILL");
  expect(contentsOf(file)).toEqual(before);

  for (const each of [file, undisturbed]) new Database(each).close();
  expect(contentsOf(file).version).toEqual({ user_version: MIGRATIONS.length });
  expect(contentsOf(file)).toEqual(contentsOf(undisturbed));
});

test("version 1's copies still give each document's text, and each content is stored once", () => {
  const db = new Database(released());
  const { heads } = new ChangeLog(db, new EventBus());
  const live = db.all("SELECT * FROM documents WHERE version IS NOT NULL");
  expect(live.length).toBeGreaterThan(5);
  expect(live.map((head) => heads.rebuild(head)?.version)).toEqual(live.map(({ version }) => version));
  const copies = db.all("SELECT copy FROM documents").map(({ copy }) => copy);
  expect(new Set(copies).size).toBeLessThan(copies.length);
  expect(db.all("SELECT id FROM packs")).toHaveLength(new Set(copies).size);
  db.close();
});

test("version 3's undos of a part still name their receipt and its parts", () => {
  const file = join(openTestWorkspace().folder, "third.db");
  const old = new Database(file, MIGRATIONS.slice(0, 3));
  const [hunk, page] = [{ key: 1, hunks: [0, 2] }, { key: 2 }];
  // The fourth has been redone, and version 1 wrote the last, with no parts.
  const rows = [
    [1, null, null, null],
    [2, 1, [hunk], null],
    [3, 1, [page], null],
    [4, 1, [{ key: 3 }], 5],
    [5, null, null, null],
    [6, 5, null, null],
  ];
  for (const [id, whole, parts, undoneBy] of rows) {
    const sql = `INSERT INTO receipts (id, at, conversation, tool, kind, part_of, parts, undone_by)
      VALUES (?, 0, 'person', 'undo', 'change', ?, ?, ?)`;
    old.run(sql, id, whole, parts && JSON.stringify(parts), undoneBy);
    old.run("INSERT INTO changes (receipt, at, path, tally, typed, erased) VALUES (?, 0, 'a.md', 'null', 0, 0)", id);
  }
  old.close();

  const db = new Database(file);
  const { receipts } = new ChangeLog(db, new EventBus());
  expect(rows.map(([id]) => receipts.standing(id).undoesParts)).toEqual(
    rows.map(([, whole]) => (whole ? [whole] : undefined)),
  );
  expect(receipts.undoneParts(1)).toEqual([
    { part: hunk, by: 2 },
    { part: page, by: 3 },
  ]);
  expect([receipts.undoneParts(5), receipts.isOpen(5)]).toEqual([[], false]);
  db.close();
});

test("a nested transaction that fails leaves none of its rows, and the outer one goes on", () => {
  const { db, records } = openTestWorkspace().workspace;
  db.transaction(() => {
    records.set("scope", "before", 1);
    const inner = () => {
      records.set("scope", "inside", 1);
      throw new Error("Failed");
    };
    expect(() => db.transaction(inner)).toThrow("Failed");
    db.transaction(() => records.set("scope", "later", 1));
  });
  expect(records.list("scope").map(([key]) => key)).toEqual(["before", "later"]);
});

test("a recalled row follows every kind of write, and a rollback", () => {
  const db = new Database(join(openTestWorkspace().folder, "other.db"));
  const value = () => db.recall("SELECT value FROM records WHERE key = ?", "key")?.value;
  expect(value()).toBeUndefined();
  db.run("INSERT INTO records VALUES ('scope', 'key', 'first')");
  expect(value()).toBe("first");
  const undone = () => {
    db.run("UPDATE records SET value = 'second'");
    throw new Error(value());
  };
  expect(() => db.transaction(undone)).toThrow("second");
  expect(value()).toBe("first");
  db.get("DELETE FROM records RETURNING key");
  expect(value()).toBeUndefined();
  db.close();
});
