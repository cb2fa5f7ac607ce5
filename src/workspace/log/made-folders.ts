import { type DocumentPath, foldersAround } from "../../model/document.ts";
import type { Database } from "../state/database.ts";
import { Records } from "../state/records.ts";

const SCOPE = "made-folders";

/** So that keys sort as their steps do. */
const keyOf = (step: number) => String(step).padStart(12, "0");

/** For each step that put a file in a new place, how many of the folders around it came with it. */
export class MadeFolders {
  readonly #db: Database;
  readonly #records: Records;

  constructor(db: Database) {
    [this.#db, this.#records] = [db, new Records(db)];
  }

  note(step: number, path: DocumentPath, isNew: (folder: DocumentPath) => boolean): void {
    let count = 0;
    for (const folder of foldersAround(path)) {
      if (!isNew(folder)) break;
      count++;
    }
    if (count === 0) return;
    this.#records.set(SCOPE, keyOf(step), count);
    const oldest = this.#db.get<{ id: number }>("SELECT min(id) AS id FROM changes")?.id ?? 0;
    this.#db.run("DELETE FROM records WHERE scope = ? AND key < ?", SCOPE, keyOf(oldest));
  }

  of(step: number | undefined, path: DocumentPath): DocumentPath[] {
    const count = step && this.#records.get<number>(SCOPE, keyOf(step));
    return count ? [...foldersAround(path)].slice(0, count) : [];
  }
}
