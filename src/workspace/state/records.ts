import type { Database } from "./database.ts";

/** Small JSON values in `state.db` that need no table of their own. */
export class Records {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  get<T>(scope: string, key: string): T | undefined {
    const row = this.#db.get<{ value: string }>("SELECT value FROM records WHERE scope = ? AND key = ?", scope, key);
    return row && JSON.parse(row.value);
  }

  set(scope: string, key: string, value: unknown): void {
    this.#db.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", scope, key, JSON.stringify(value));
  }

  delete(scope: string, key: string): void {
    this.#db.run("DELETE FROM records WHERE scope = ? AND key = ?", scope, key);
  }

  list<T>(scope: string): [key: string, value: T][] {
    return this.#db
      .all<{ key: string; value: string }>("SELECT key, value FROM records WHERE scope = ?", scope)
      .map(({ key, value }) => [key, JSON.parse(value)]);
  }
}
