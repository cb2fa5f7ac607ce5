import { promisify } from "node:util";
import { deflateRaw, deflateRawSync, inflateRawSync } from "node:zlib";
import { composeAll } from "../../model/change/map.ts";
import { applyChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import type { Mark } from "../disk/identity.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import type { Move } from "./act.ts";
import { patchOf, type Steps } from "./steps.ts";

/** The last version that history has seen of a file. */
export interface Head extends Mark {
  id: number;
  path: DocumentPath;
  /** Null once it is deleted. */
  version: Version | null;
}

/** Larger texts are compressed off the main thread. */
const QUICK_TO_COMPRESS = 64 * 1024;

const UNDER = "(path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0'))";

/**
 * Each document's head, with a compressed copy of some version of it. That copy and the steps since give the text that
 * an outside program replaced (W7), so a write never has to copy its document.
 */
export class Heads {
  readonly #db: Database;
  readonly #steps: Steps;
  readonly #copying = new Map<number, Promise<void>>();

  constructor(db: Database, steps: Steps) {
    this.#db = db;
    this.#steps = steps;
  }

  /** A file that was moved onto a deleted one's path leaves two heads there; the live one counts. */
  at(path: DocumentPath): Head | undefined {
    return this.#db.get("SELECT * FROM documents WHERE path = ? ORDER BY version IS NULL, id DESC LIMIT 1", path);
  }

  byId(id: number): Head | undefined {
    return this.#db.get("SELECT * FROM documents WHERE id = ?", id);
  }

  withInode(inode: string): Head[] {
    return this.#db.all("SELECT * FROM documents WHERE inode = ? AND version IS NOT NULL", inode);
  }

  livePaths(): DocumentPath[] {
    return this.#db.all<Head>("SELECT path FROM documents WHERE version IS NOT NULL").map((head) => head.path);
  }

  under(path: DocumentPath): Head[] {
    return this.#db.all(`SELECT * FROM documents WHERE ${UNDER} AND version IS NOT NULL`, path);
  }

  /** The head of a file that does not exist yet, with the empty copy that its first step builds on. */
  addAbsent(path: DocumentPath): number {
    const id = this.#db.run("INSERT INTO documents (path) VALUES (?)", path);
    this.#store(id, 0, deflateRawSync(""));
    return id;
  }

  addExisting(snapshot: Snapshot, { stamp, inode, birth }: Mark): number {
    const sql = "INSERT INTO documents (path, version, stamp, inode, birth) VALUES (?, ?, ?, ?, ?)";
    return this.#db.run(sql, snapshot.path, snapshot.version, stamp, inode, birth);
  }

  set(id: number, version: Version | null, { stamp, inode, birth }: Mark): void {
    const sql = "UPDATE documents SET version = ?, stamp = ?, inode = ?, birth = ? WHERE id = ?";
    this.#db.run(sql, version, stamp, inode, birth, id);
  }

  move({ from, to }: Move): void {
    const sql = `UPDATE documents SET path = ?2 || substr(path, length(?1) + 1) WHERE ${UNDER} AND version IS NOT NULL`;
    this.#db.run(sql, from, to);
  }

  /** The head's text from history alone; undefined when there is no copy to start from. */
  rebuild(head: Head): Snapshot | undefined {
    const copy = this.#db.get<{ copy_at: number; body: Uint8Array }>(
      "SELECT * FROM copies WHERE document = ?",
      head.id,
    );
    if (!copy) return undefined;
    const since = composeAll(this.#steps.after(head.id, copy.copy_at).map(patchOf));
    const snapshot = new Snapshot(head.path, applyChange(inflateRawSync(copy.body).toString(), since));
    return snapshot.version === head.version ? snapshot : undefined;
  }

  hasCopy(id: number): boolean {
    return this.#copying.has(id) || this.#db.get("SELECT 1 FROM copies WHERE document = ?", id) !== undefined;
  }

  /** `text` must be the head's own. */
  copy(id: number, text: string, { now = text.length < QUICK_TO_COMPRESS } = {}): void {
    const step = this.#steps.lastId(id);
    if (now) this.#store(id, step, deflateRawSync(text, { level: 1 }));
    else {
      const copying = promisify(deflateRaw)(text, { level: 1 })
        .then((body) => this.#store(id, step, body))
        .catch(console.error)
        .finally(() => this.#copying.get(id) === copying && this.#copying.delete(id));
      this.#copying.set(id, copying);
    }
  }

  async settled(): Promise<void> {
    await Promise.all(this.#copying.values());
  }

  #store(id: number, step: number, body: Uint8Array): void {
    const sql = `INSERT INTO copies VALUES (?1, ?2, ?3)
      ON CONFLICT (document) DO UPDATE SET copy_at = ?2, body = ?3 WHERE copy_at <= ?2`;
    this.#db.run(sql, id, step, body);
  }
}
