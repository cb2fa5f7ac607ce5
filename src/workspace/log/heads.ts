import { composeAll } from "../../model/change/map.ts";
import { applyChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import type { Obstacle } from "../../model/receipt.ts";
import type { Mark } from "../disk/identity.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import { compressOffThread, keyOf } from "../state/packing.ts";
import type { Move } from "./act.ts";
import type { Contents } from "./contents.ts";
import { patchOf, type Steps } from "./steps.ts";

/** The last version that history has seen of a file. */
export interface Head extends Mark {
  id: number;
  path: DocumentPath;
  /** Null once it is deleted. */
  version: Version | null;
  /** Set while the file is no text that history can follow. Its copy is then the last text that it had. */
  obstacle: Obstacle | null;
  /** The key of its text as of step `copy_at`. */
  copy: string | null;
  copy_at: number;
}

export type NewHead = Mark & Pick<Head, "path" | "version" | "obstacle" | "copy">;

/** Larger texts are compressed off the main thread. */
const QUICK_TO_COMPRESS = 512 * 1024;
/** Replaying more than this on a copy costs more than a new copy does. */
export const MOST_TO_REPLAY = { steps: 500, characters: 2 * 2 ** 20 };

const EMPTY = keyOf("");

export const UNDER = "(path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0'))";

/**
 * Each file's head, with a copy of some version of it. That copy and the steps since give the text that
 * an outside program replaced (W7), so a write never has to copy its document.
 */
export class Heads {
  readonly #db: Database;
  readonly #steps: Steps;
  readonly #contents: Contents;
  readonly #copying = new Map<number, Promise<void>>();

  constructor(db: Database, steps: Steps, contents: Contents) {
    this.#contents = contents;
    this.#db = db;
    this.#steps = steps;
  }

  /** A file that was moved onto a deleted one's path leaves two heads there; the live one counts. */
  at(path: DocumentPath): Head | undefined {
    return this.#db.recall("SELECT * FROM documents WHERE path = ? ORDER BY version IS NULL, id DESC LIMIT 1", path);
  }

  byId(id: number): Head | undefined {
    return this.#db.recall("SELECT * FROM documents WHERE id = ?", id);
  }

  withInode(inode: string): Head[] {
    return this.#db.all("SELECT * FROM documents WHERE inode = ? AND version IS NOT NULL", inode);
  }

  /** The files that exist, some thousands at a time. */
  *livePages(): Generator<Pick<Head, "path" | "stamp" | "mode">[]> {
    const sql =
      "SELECT id, path, stamp, mode FROM documents WHERE id > ? AND version IS NOT NULL ORDER BY id LIMIT 2000";
    for (let page = this.#db.all<Head>(sql, 0); page.length > 0; page = this.#db.all(sql, page.at(-1)?.id ?? 0))
      yield page;
  }

  under(path: DocumentPath): Head[] {
    return this.#db.all(`SELECT * FROM documents WHERE ${UNDER} AND version IS NOT NULL`, path);
  }

  /** The head of a file that does not exist yet, with the empty copy that its first step builds on. */
  addAbsent(path: DocumentPath): number {
    return this.#db.run("INSERT INTO documents (path, copy) VALUES (?, ?)", path, EMPTY);
  }

  add({ path, version, obstacle, copy, stamp, inode, birth, mode }: NewHead): number {
    const sql = `INSERT INTO documents (path, version, obstacle, copy, stamp, inode, birth, mode)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    return this.#db.run(sql, path, version, obstacle, copy, stamp, inode, birth, mode);
  }

  /** Gives the paths that it passed over: a head has that path, or may be that very file under another. */
  addUnknown(all: NewHead[]): DocumentPath[] {
    const sql = `SELECT value ->> 0 AS path FROM json_each(?) WHERE EXISTS (SELECT 1 FROM documents WHERE path = value ->> 0)
      OR EXISTS (SELECT 1 FROM documents WHERE inode = value ->> 1)`;
    const known = this.#db.all<Head>(sql, JSON.stringify(all.map(({ path, inode }) => [path, inode])));
    const paths = new Set(known.map(({ path }) => path));
    for (const head of all) if (!paths.has(head.path)) this.add(head);
    return [...paths];
  }

  set(id: number, version: Version | null, mark: Mark, obstacle: Obstacle | null = null): void {
    const sql =
      "UPDATE documents SET version = ?, obstacle = ?, stamp = ?, inode = ?, birth = ?, mode = ? WHERE id = ?";
    this.#db.run(sql, version, obstacle, mark.stamp, mark.inode, mark.birth, mark.mode, id);
  }

  /** With its copy, unless a step, an anchor or a read names it. */
  dropIfUnused(path: DocumentPath): void {
    const names = ["changes", "anchors", "reads"].map(
      (table) => `id NOT IN (SELECT document FROM ${table} WHERE document = d.id)`,
    );
    if (this.#db.get(`DELETE FROM documents AS d WHERE path = ? AND ${names.join(" AND ")} RETURNING id`, path))
      this.#contents.needsSweep = true;
  }

  /** A deleted file may come back under an earlier name. */
  place(id: number, path: DocumentPath): void {
    this.#db.run("UPDATE documents SET path = ?2 WHERE id = ?1 AND path != ?2", id, path);
  }

  move({ from, to }: Move): void {
    const sql = `UPDATE documents SET path = ?2 || substr(path, length(?1) + 1) WHERE ${UNDER} AND version IS NOT NULL`;
    this.#db.run(sql, from, to);
  }

  /** The head's text from history alone; undefined when there is no copy to start from, or the file is not text. */
  rebuild(head: Head): Snapshot | undefined {
    const snapshot = head.obstacle ? undefined : this.lastText(head);
    return snapshot?.version === head.version ? snapshot : undefined;
  }

  /** The text that the head's steps have led to. Steps across what is not text leave it as it is. */
  lastText({ id, path, copy, copy_at }: Head): Snapshot | undefined {
    const start = copy === EMPTY ? "" : copy === null ? undefined : this.#contents.get(copy)?.toString();
    if (start === undefined) return undefined;
    return new Snapshot(path, applyChange(start, composeAll(this.#steps.after(id, copy_at).map(patchOf))));
  }

  hasCopy(head: Head): boolean {
    return head.copy !== null || this.#copying.has(head.id);
  }

  copySize({ copy }: Head): number {
    return (copy && this.#contents.sizeOf(copy)) || 0;
  }

  isBehind({ id, copy_at }: Head): boolean {
    const { steps, characters } = this.#steps.volume(id, copy_at);
    return steps > MOST_TO_REPLAY.steps || characters > MOST_TO_REPLAY.characters;
  }

  /** `text` must be the head's own. Gives false, and keeps the older copy, when the copies have no more room. */
  copy(id: number, text: string, { now = text.length < QUICK_TO_COMPRESS } = {}): boolean {
    const step = this.#steps.lastId(id);
    const bytes = Buffer.from(text);
    const key = keyOf(bytes);
    const isStored = key === EMPTY || this.#contents.sizeOf(key) !== undefined;
    if (!isStored && !this.#contents.hasRoomFor("active")) return false;
    const store = (body?: Buffer) =>
      this.#db.transaction(() => {
        if (key !== EMPTY) this.#contents.add(key, bytes, body);
        if (step > 0) this.#contents.needsSweep = true;
        this.#db.run("UPDATE documents SET copy = ?3, copy_at = ?2 WHERE id = ?1 AND copy_at <= ?2", id, step, key);
      });
    if (now || isStored) store();
    else {
      const copying = compressOffThread(bytes)
        .then(store)
        .catch(console.error)
        .finally(() => this.#copying.get(id) === copying && this.#copying.delete(id));
      this.#copying.set(id, copying);
    }
    return true;
  }

  /** For when its steps no longer lead on from its copy. */
  dropCopy(id: number): void {
    this.#db.run("UPDATE documents SET copy = NULL, copy_at = ? WHERE id = ?", this.#steps.lastId(id), id);
  }

  async settled(): Promise<void> {
    await Promise.all(this.#copying.values());
  }
}
