import { LIMITS } from "../../model/limits.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Database } from "../state/database.ts";

interface Parts {
  background: Background;
  db: Database;
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
}

const DAY_MS = 24 * 60 * 60_000;
export const CAP_BYTES = 512 * 2 ** 20;
/** Replaying more steps than this on a document's copy costs more than a new copy does. */
const STEPS_PER_COPY = 500;
const ENTRIES_PER_TIDY = 1000;

/** Keeps history within its age and size. */
export class Retention {
  readonly #parts: Parts;
  readonly #beforeForgetting: () => void;
  #entries = 0;
  #tidiedAt = Date.now();

  /** `beforeForgetting` brings up to date whatever is followed through the steps that are about to go. */
  constructor(parts: Parts, beforeForgetting: () => void) {
    this.#beforeForgetting = beforeForgetting;
    parts.events.on("history.receipt", () => this.#count());
    this.#parts = parts;
  }

  /** The documents' copies do not count: they grow with the project, not with its history. */
  usage(): { receipts: number; bytes: number; capBytes: number } {
    const row = this.#parts.db.get<{
      receipts: number;
      bytes: number;
    }>(`SELECT (SELECT count(*) FROM receipts) AS receipts,
      (page_count - freelist_count) * page_size - (SELECT total(length(body)) FROM copies) AS bytes
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`);
    return { receipts: row?.receipts ?? 0, bytes: row?.bytes ?? 0, capBytes: CAP_BYTES };
  }

  /** Counts one more write or receipt. A daemon may run for months, so tidying cannot wait for the next start. */
  #count(): void {
    if (++this.#entries % ENTRIES_PER_TIDY !== 0 && Date.now() - this.#tidiedAt < DAY_MS) return;
    this.#tidiedAt = Date.now();
    setImmediate(() => this.#parts.background.run(() => this.tidy())).unref();
  }

  tidy(now = Date.now(), capBytes = CAP_BYTES): void {
    const { db } = this.#parts;
    db.run("DELETE FROM served WHERE used_at < ?", now - LIMITS.servedDays * DAY_MS);
    db.run("DELETE FROM reads WHERE at < ?", now - LIMITS.servedDays * DAY_MS);
    this.#forgetUntil(now - LIMITS.changeDays * DAY_MS);
    while (this.#fileBytes() > capBytes && this.usage().bytes > capBytes) {
      // What was served goes first, since it is only a record; a change is also the way to undo.
      const quarter = (table: string, time: string) =>
        db.get<{ at: number }>(
          `SELECT ${time} AS at FROM ${table} ORDER BY 1 LIMIT 1 OFFSET (SELECT count(*) / 4 FROM ${table})`,
        )?.at;
      const served = quarter("served", "used_at");
      const changed = quarter("changes", "at") ?? quarter("receipts", "at");
      if (served !== undefined) db.run("DELETE FROM served WHERE used_at <= ?", served);
      else if (changed !== undefined) this.#forgetUntil(changed);
      else break;
    }
    const busy = "SELECT document FROM changes GROUP BY document HAVING count(*) > ?1";
    const behind = "(SELECT count(*) FROM changes WHERE document = d.id AND id > copy_at) > ?1";
    this.#renewCopies(`d.id IN (${busy}) AND ${behind}`, STEPS_PER_COPY);
    db.all("PRAGMA incremental_vacuum");
  }

  clear(): void {
    const { db, documents, events } = this.#parts;
    documents.settle();
    db.run("DELETE FROM served");
    this.#forgetUntil(Number.MAX_SAFE_INTEGER);
    db.all("PRAGMA incremental_vacuum");
    db.all("PRAGMA wal_checkpoint(TRUNCATE)");
    events.emit("history.cleared", {});
    for (const path of documents.openPaths()) events.emit("history.unseen", { path });
  }

  #fileBytes(): number {
    const sql = "SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size";
    return this.#parts.db.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  #forgetUntil(time: number): void {
    const { db, log } = this.#parts;
    const oldest = (table: string) => db.get<{ at: number }>(`SELECT at FROM ${table} ORDER BY id LIMIT 1`)?.at;
    if (Math.min(oldest("receipts") ?? Infinity, oldest("changes") ?? Infinity) > time) return;
    this.#beforeForgetting();
    db.transaction(() => {
      this.#renewCopies(
        "d.id IN (SELECT document FROM changes WHERE at <= ?1 OR receipt IN (SELECT id FROM receipts WHERE at <= ?1))",
        time,
      );
      db.run(
        "DELETE FROM changes WHERE pending IS NULL AND (at <= ?1 OR receipt IN (SELECT id FROM receipts WHERE at <= ?1))",
        time,
      );
      db.run("DELETE FROM receipts WHERE at <= ?", time);
      log.conversations.forget(time);
      const isSpent =
        "(version IS NULL OR path LIKE '//trash/%') AND NOT EXISTS (SELECT 1 FROM changes WHERE document = documents.id)";
      db.run(`DELETE FROM copies WHERE document IN (SELECT id FROM documents WHERE ${isSpent})`);
      db.run(`DELETE FROM documents WHERE ${isSpent}`);
    });
  }

  #renewCopies(condition: string, value: number): void {
    const { db, log } = this.#parts;
    const sql = `SELECT d.* FROM documents d JOIN copies ON copies.document = d.id WHERE ${condition}`;
    for (const head of db.all<Head>(sql, value)) {
      const text = head.version === null ? "" : log.heads.rebuild(head)?.text;
      if (text === undefined) db.run("DELETE FROM copies WHERE document = ?", head.id);
      else log.heads.copy(head.id, text, { now: true });
    }
  }
}
