import { zstdDecompressSync } from "node:zlib";
import type { Version } from "../../model/document.ts";
import { ifReachable } from "../disk/paths.ts";
import type { Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { compress } from "../state/packing.ts";

/** Where a content is in its pack, once that is decompressed. */
export interface Entry {
  key: string;
  start: number;
  size: number;
}

const CAP_BYTES = 512 * 2 ** 20;

/**
 * How much of the cap the copies may take. Files that are in use have more room than those that only lie there, and
 * the last quarter is always history's.
 */
const SHARES = { resting: 1 / 2, active: 3 / 4 };

/** What a file's rows and their indexes take beside its content. */
const BYTES_PER_HEAD = 300;

/** Keys fall all over their index, so adding each pack's by itself would write the whole index again each time. */
const MOST_UNINDEXED = 4000;

/** Each is a head's copy, or the bytes of a version that is not text. */
const UNUSED = `key NOT IN (SELECT copy FROM documents WHERE copy >= ?1 AND copy < ?1 || 'g')
  AND substr(key, 1, 12) NOT IN (
  SELECT version FROM documents WHERE obstacle IS NOT NULL AND version IS NOT NULL
  UNION SELECT before FROM changes WHERE obstacle IS NOT NULL AND before IS NOT NULL
  UNION SELECT after FROM changes WHERE obstacle IS NOT NULL AND after IS NOT NULL)`;

/** The bytes that history keeps of files: each content once, and many small ones compressed together. */
export class Contents {
  capBytes = CAP_BYTES;
  /** Some content may have lost its last use. */
  needsSweep = false;
  readonly #db: Database;
  #bytes: number | undefined;
  /** About how many contents wait in `unindexed`. */
  #unindexed = 0;
  /** Neighbours are often wanted together, as in a branch switch. It is kept for one run of synchronous code. */
  #lastOpened: { id: number; bytes: Buffer } | undefined;

  constructor(db: Database) {
    this.#db = db;
    db.replaced.on(() => {
      this.#bytes = this.#lastOpened = undefined;
    });
  }

  /** About what the copies take on disk. */
  get bytes(): number {
    const sql = "SELECT total(length(body)) + ? * (SELECT count(*) FROM documents) AS bytes FROM packs";
    this.#bytes ??= this.#db.get<{ bytes: number }>(sql, BYTES_PER_HEAD)?.bytes ?? 0;
    return this.#bytes;
  }

  get isEmpty(): boolean {
    return this.#db.get("SELECT 1 FROM packs") === undefined;
  }

  hasRoomFor(file: keyof typeof SHARES): boolean {
    return this.bytes < this.capBytes * SHARES[file];
  }

  /** Undefined if it is not stored. */
  sizeOf(key: string): number | undefined {
    this.index();
    return this.#db.get<Entry>("SELECT size FROM contents WHERE key = ?", key)?.size;
  }

  /** Quicker than `sizeOf`, but blind to what `addPack` has stored lately. */
  isIndexed(key: string): boolean {
    return this.#db.get("SELECT 1 FROM contents WHERE key = ?", key) !== undefined;
  }

  /** By its key or its version. Undefined if it is not stored, is damaged, or shares that version with another. */
  get(key: string | Version): Buffer | undefined {
    this.index();
    const sql = "SELECT * FROM contents WHERE key >= ?1 AND key < ?1 || 'g' LIMIT 2";
    const [entry, twin] = this.#db.all<Entry & { pack: number }>(sql, key);
    return entry && !twin ? this.#open(entry.pack)?.subarray(entry.start, entry.start + entry.size) : undefined;
  }

  /** Stores one content by itself, unless it is there already. */
  add(key: string, bytes: Uint8Array, body?: Buffer): void {
    if (this.sizeOf(key) === undefined) this.addPack([{ key, start: 0, size: bytes.length }], bytes, body);
  }

  addPack(entries: Entry[], bytes: Uint8Array, body = compress(bytes)): void {
    const db = this.#db;
    const before = this.bytes;
    db.transaction(() => {
      const pack = db.run("INSERT INTO packs (size, body) VALUES (?, ?)", bytes.length, body);
      db.run("INSERT INTO unindexed VALUES (?, ?)", pack, JSON.stringify(entries));
    });
    this.#unindexed += entries.length;
    if (this.#unindexed > MOST_UNINDEXED) this.index();
    this.#bytes = before + body.length + entries.length * BYTES_PER_HEAD;
  }

  /** Removes every trace of the contents that nothing names any more. */
  *sweepIfNeeded(): Work {
    const db = this.#db;
    if (!this.needsSweep) return;
    this.needsSweep = false;
    for (const digit of "0123456789abcdef") {
      this.index();
      db.run(`DELETE FROM contents WHERE key >= ?1 AND key < ?1 || 'g' AND ${UNUSED}`, digit);
      yield;
    }
    this.index();
    const sql = `SELECT id, entries FROM packs p LEFT JOIN (
        SELECT pack, total(size) AS used, group_concat(key) AS entries FROM contents GROUP BY pack
      ) ON pack = id WHERE used IS NULL OR used < p.size`;
    for (const { id, entries } of db.all<{ id: number; entries: string | null }>(sql)) {
      db.transaction(() => this.#repack(id, entries?.split(",") ?? []));
      this.#bytes = undefined;
      yield;
    }
    this.#bytes = undefined;
  }

  /** Takes in the contents that `addPack` has left waiting. */
  index(): void {
    const db = this.#db;
    if (!db.get("SELECT 1 FROM unindexed")) return;
    db.transaction(() => {
      db.run(`INSERT OR IGNORE INTO contents SELECT e.value ->> 'key', pack, e.value ->> 'start', e.value ->> 'size'
        FROM unindexed, json_each(entries) e ORDER BY 1`);
      db.run("DELETE FROM unindexed");
    });
    this.#unindexed = 0;
  }

  #repack(id: number, keys: string[]): void {
    const db = this.#db;
    const old = keys.length > 0 ? this.#open(id) : undefined;
    const kept = keys.flatMap(
      (key) => db.get<Entry>("DELETE FROM contents WHERE key = ? AND pack = ? RETURNING *", key, id) ?? [],
    );
    db.run("DELETE FROM packs WHERE id = ?", id);
    if (!old || kept.length === 0) return;
    let end = 0;
    const entries = kept.map(({ key, size }) => {
      end += size;
      return { key, start: end - size, size };
    });
    this.addPack(entries, Buffer.concat(kept.map(({ start, size }) => old.subarray(start, start + size))));
  }

  #open(id: number): Buffer | undefined {
    if (this.#lastOpened?.id === id) return this.#lastOpened.bytes;
    const row = this.#db.get<{ body: Uint8Array }>("SELECT body FROM packs WHERE id = ?", id);
    const bytes = row && ifReachable(() => zstdDecompressSync(row.body));
    this.#lastOpened = bytes && { id, bytes };
    queueMicrotask(() => {
      this.#lastOpened = undefined;
    });
    return bytes;
  }
}
