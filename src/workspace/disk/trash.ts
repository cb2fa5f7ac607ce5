import { randomUUID } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type DocumentPath, fileName } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { TrashEntry } from "../../model/wire/files.ts";

/** No real path starts so. History follows a file into the trash under such a name, as it follows any move. */
export const TRASH = "//trash/";

export const isInTrash = (path: string): boolean => path.startsWith(TRASH);

/** Each entry is a folder that holds `entry.json` and, under `content/`, what was deleted. */
export class Trash {
  readonly #folder: string;

  constructor(stateFolder: string) {
    this.#folder = join(stateFolder, "trash");
  }

  realOf(path: string): string {
    return join(this.#folder, path.slice(TRASH.length));
  }

  pathOf({ id, path }: TrashEntry): string {
    return `${TRASH}${id}/content/${fileName(path)}`;
  }

  /** The entry counts only once its content has been moved in. */
  prepare(path: DocumentPath, isFolder: boolean): TrashEntry {
    const entry = { id: randomUUID(), path, isFolder, deletedAt: Date.now() };
    mkdirSync(join(this.#folder, entry.id), { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#folder, entry.id, "entry.json"), JSON.stringify(entry), { flush: true });
    return entry;
  }

  list(): TrashEntry[] {
    if (!existsSync(this.#folder)) return [];
    return readdirSync(this.#folder)
      .filter((id) => existsSync(join(this.#folder, id, "content")))
      .map((id): TrashEntry => JSON.parse(readFileSync(join(this.#folder, id, "entry.json"), "utf8")))
      .filter((entry) => lstatSync(this.realOf(this.pathOf(entry)), { throwIfNoEntry: false }))
      .sort((a, b) => b.deletedAt - a.deletedAt);
  }

  find(id: string): TrashEntry {
    const entry = this.list().find((each) => each.id === id);
    if (!entry) throw new Refusal("NOT_FOUND", "That is no longer in the trash.");
    return entry;
  }

  /** It is empty at once. The files are then removed, with any that a crash left. */
  async empty(): Promise<void> {
    const emptied = `${this.#folder}-emptied`;
    mkdirSync(emptied, { recursive: true, mode: 0o700 });
    if (existsSync(this.#folder)) renameSync(this.#folder, join(emptied, randomUUID()));
    await Promise.all(readdirSync(emptied).map((name) => rm(join(emptied, name), { recursive: true, force: true })));
  }
}
