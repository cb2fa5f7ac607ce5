import type { Attributes } from "../disk/attributes.ts";
import type { Database } from "../state/database.ts";
import { Records } from "../state/records.ts";

const SCOPE = "attributes";

/** The extended attributes of the files that we deleted, by the step that did, for its undo (W3). */
export class DeletedAttributes {
  readonly #db: Database;
  readonly #records: Records;

  constructor(db: Database) {
    [this.#db, this.#records] = [db, new Records(db)];
  }

  note(step: number, attributes: Attributes): void {
    const stored = Array.from(attributes, ([name, value]) => [name, value.toString("base64")]);
    if (stored.length > 0) this.#records.set(SCOPE, String(step), stored);
  }

  of(step: number): Attributes | undefined {
    const stored = this.#records.get<[string, string][]>(SCOPE, String(step));
    return stored && new Map(stored.map(([name, value]) => [name, Buffer.from(value, "base64")]));
  }

  /** Those of the steps that history no longer has. */
  forget(): void {
    this.#db.run("DELETE FROM records WHERE scope = ? AND CAST(key AS INTEGER) NOT IN (SELECT id FROM changes)", SCOPE);
  }
}
