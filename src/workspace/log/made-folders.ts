import { type DocumentPath, foldersAround } from "../../model/document.ts";
import { mapping, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { Records } from "../state/records.ts";

const SCOPE = "made-folders";

/** So that keys sort as their steps do. */
const keyOf = (step: number) => String(step).padStart(12, "0");

type IsNew = (folder: DocumentPath) => boolean;

/** For each step that put a file in a new place, how many of the folders around it came with it. */
export class MadeFolders {
  readonly #db: Database;
  readonly #records: Records;
  readonly #unnoted = new Map<number, { path: DocumentPath; isNew: IsNew }>();

  constructor(db: Database) {
    [this.#db, this.#records] = [db, new Records(db)];
  }

  note(step: number, path: DocumentPath, isNew: IsNew): void {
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

  /** `note` for many. `of` is right for each of them from now on, also in a pause. */
  noting(steps: { id: number; path: DocumentPath }[], isNew: IsNew): Work<unknown> {
    for (const { id, path } of steps) this.#unnoted.set(id, { path, isNew });
    return mapping(steps, ({ id }) => this.#noteIfWaiting(id));
  }

  of(step: number | undefined, path: DocumentPath): DocumentPath[] {
    if (step) this.#noteIfWaiting(step);
    const count = step && this.#records.get<number>(SCOPE, keyOf(step));
    return count ? [...foldersAround(path)].slice(0, count) : [];
  }

  #noteIfWaiting(step: number): void {
    const waiting = this.#unnoted.get(step);
    this.#unnoted.delete(step);
    if (waiting) this.note(step, waiting.path, waiting.isNew);
  }
}
