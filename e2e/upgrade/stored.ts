import { globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Desk } from "../harness/desk.ts";

const FOLDER = "{{folder}}";
const MILLISECONDS = /(?<![\w.])1\d{12}(?![\w.])/g;
const HOUR_MS = 60 * 60_000;

const filesIn = (folder: string, patterns = ["**/*", "**/.*/**/*"]) =>
  globSync(patterns, { cwd: folder }).filter((path) => statSync(join(folder, path)).isFile());

function put(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function dump(file: string): string {
  const db = new DatabaseSync(file);
  const pragmas = ["auto_vacuum", "journal_mode", "user_version"].map(
    (name) => `PRAGMA ${name} = ${db.prepare(`PRAGMA ${name}`).get()[name]}`,
  );
  const schema = db.prepare("SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL").all();
  const rowsOf = (table) => {
    const columns = db.prepare("SELECT name FROM pragma_table_info(?)").all(table);
    const values = columns.map(({ name }) => `quote("${name}")`).join(" || ', ' || ");
    const rows = db.prepare(`SELECT ${values} AS row FROM ${table}`).all();
    return rows.map(({ row }) => `INSERT INTO ${table} VALUES (${row})`);
  };
  const ours = schema.filter(({ name }) => name !== "sqlite_sequence");
  const statements = [
    ...pragmas,
    "BEGIN",
    ...ours.flatMap(({ type, name, sql }) => [sql, ...(type === "table" ? rowsOf(name) : [])]),
    "DELETE FROM sqlite_sequence",
    ...rowsOf("sqlite_sequence"),
    "COMMIT",
  ];
  db.close();
  return `${statements.join(";\n")};\n`;
}

/** Stops the desk's daemon, and keeps its files and state as text, with `extras` beside them. */
export async function keepStored(desk: Desk, release: string, extras: Record<string, string>): Promise<void> {
  const { stateFolder } = await desk.start();
  await desk.stop();
  const target = join(import.meta.dirname, release);
  rmSync(target, { recursive: true, force: true });
  const keep = (path, text) => put(join(target, path), text.replaceAll(desk.folder, FOLDER));
  for (const path of filesIn(desk.folder).filter((each) => !each.startsWith("home")))
    keep(join("files", path), readFileSync(join(desk.folder, path), "utf8"));
  for (const path of filesIn(stateFolder, ["chats/**/*", "trash/**/*", "fenced"]))
    keep(join("state", path), readFileSync(join(stateFolder, path), "utf8"));
  keep("state.sql", dump(join(stateFolder, "state.db")));
  for (const [path, text] of Object.entries(extras)) keep(path, text);
}

/**
 * What a release stored, as if it had been written under `folder` an hour ago: history expires, and the fixture must
 * not. Gives a reader of the fixture's files, and a way to write its project and its state folder.
 */
export function storedBy(release: string, folder: string) {
  const source = join(import.meta.dirname, release);
  const shift = Date.now() - HOUR_MS - Number(readFileSync(join(source, "state/fenced"), "utf8"));
  const read = (path: string) =>
    readFileSync(join(source, path), "utf8")
      .replace(MILLISECONDS, (time) => String(Number(time) + shift))
      .replaceAll(FOLDER, folder);
  const copy = (from: string, to: string) => {
    for (const path of filesIn(join(source, from))) put(join(to, path), read(join(from, path)));
  };
  return {
    read,
    layOut(stateFolder: string): void {
      copy("files", folder);
      copy("state", stateFolder);
      put(join(stateFolder, "project.json"), JSON.stringify({ root: join(folder, "project") }));
      const db = new DatabaseSync(join(stateFolder, "state.db"));
      db.exec(read("state.sql"));
      db.close();
    },
  };
}
