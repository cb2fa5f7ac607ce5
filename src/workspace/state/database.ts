import { existsSync, renameSync } from "node:fs";
import { basename } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { Refusal } from "../../model/errors.ts";
import { Signal } from "../../model/signal.ts";
import { plannedOnce } from "./planning.ts";
import { CONVERSIONS, MIGRATIONS } from "./schema.ts";

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

const OUTERMOST = ["BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"] as const;
const NESTED = ["SAVEPOINT nested", "RELEASE nested", "ROLLBACK TO nested; RELEASE nested"] as const;

function isDamage(error: unknown): boolean {
  const code = error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : 0;
  return code === SQLITE_CORRUPT || code === SQLITE_NOTADB;
}

/** Node 22 binds `?1` only by name, and `?` only by position. */
function bound(sql: string, values: SQLInputValue[]): [Record<string, SQLInputValue>, ...SQLInputValue[]] {
  if (!sql.includes("?1")) return [{}, ...values];
  return [Object.fromEntries(values.map((value, index) => [`?${index + 1}`, value]))];
}

/** `state.db`. A damaged file is set aside, whenever the damage shows, and an empty one takes its place. */
export class Database {
  /** The name that the last damaged file was given. */
  setAsideAs: string | undefined;
  readonly replaced = new Signal<[]>();
  readonly #file: string;
  readonly #migrations: readonly string[];
  readonly #statements = new Map<string, StatementSync>();
  /** The latest answer to each query that `recall` was given, since the last write. */
  readonly #answers = new Map<string, { key: SQLInputValue; row: unknown }>();
  #connection: DatabaseSync;

  constructor(file: string, migrations = MIGRATIONS) {
    this.#file = file;
    this.#migrations = migrations;
    this.#connection = new DatabaseSync(file);
    try {
      this.#migrate();
    } catch (error) {
      this.close();
      if (!isDamage(error)) throw error;
      this.#replace();
    }
  }

  get isInTransaction(): boolean {
    return this.#connection.isTransaction;
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.execute(sql, (statement) => statement.get(...bound(sql, values))) as Row | undefined;
  }

  /** `get`, for a row that one piece of work asks for many times. Callers share the row, and must not change it. */
  recall<Row>(sql: string, key: SQLInputValue): Readonly<Row> | undefined {
    const last = this.#answers.get(sql);
    const row = last?.key === key ? last.row : this.get(sql, key);
    this.#answers.set(sql, { key, row });
    return row as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.execute(sql, (statement) => statement.all(...bound(sql, values))) as Row[];
  }

  /** Gives the id of the row last inserted. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.execute(sql, (statement) => statement.run(...bound(sql, values))).lastInsertRowid);
  }

  /** Every statement passes here, which is where a test makes the Nth one fail. */
  execute<T>(sql: string, use: (statement: StatementSync) => T): T {
    if (!sql.startsWith("SELECT")) this.#answers.clear();
    try {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(plannedOnce(sql));
      this.#statements.set(sql, statement);
      return use(statement);
    } catch (error) {
      if (!isDamage(error)) throw error;
      this.#replace();
      throw new Refusal("SAVE_FAILED", "The history database was damaged, and has been set aside.", "Try again.");
    }
  }

  /** Inside another it is a savepoint, so a failure that the outer one survives leaves none of this one's rows. */
  transaction<T>(work: () => T): T {
    const connection = this.#connection;
    const [begin, commit, rollBack] = connection.isTransaction ? NESTED : OUTERMOST;
    this.run(begin);
    try {
      const result = work();
      this.run(commit);
      return result;
    } catch (error) {
      this.#answers.clear();
      if (connection.isOpen && connection.isTransaction) connection.exec(rollBack);
      throw error;
    }
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  #migrate(): void {
    // A new file has nothing to lose, so setting it up need not wait for the disk.
    if (this.#connection.prepare("PRAGMA page_count").get()?.page_count === 0)
      this.#connection.exec("PRAGMA synchronous = OFF");
    // NORMAL loses nothing when the process dies. After a power cut it may lose the last receipts, never a document:
    // those are synced themselves, and come back into history as outside changes.
    this.#connection.exec(
      "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST",
    );
    const version = Number(this.#connection.prepare("PRAGMA user_version").get()?.user_version);
    if (version > this.#migrations.length)
      throw new Refusal("UNREADABLE", "A newer onlythis has written this project's state.", "Upgrade onlythis.");
    for (const [name, convert] of Object.entries(CONVERSIONS)) this.#connection.function(name, convert);
    // The steps and the version commit together, so a crash leaves the older version whole.
    const steps = this.#migrations.slice(version);
    if (steps.length > 0)
      this.#connection.exec(`BEGIN; ${steps.join(";")}; PRAGMA user_version = ${this.#migrations.length}; COMMIT`);
  }

  #replace(): void {
    this.close();
    this.#statements.clear();
    this.#answers.clear();
    const aside = `${this.#file}.damaged-${Date.now()}`;
    for (const part of ["", "-wal", "-shm"])
      if (existsSync(this.#file + part)) renameSync(this.#file + part, aside + part);
    this.setAsideAs = basename(aside);
    this.#connection = new DatabaseSync(this.#file);
    this.#migrate();
    this.replaced.emit();
  }
}
