import { LIMITS } from "../../model/limits.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import { BUSY_ACT, OUTSIDE } from "../log/act.ts";
import { type Head, MOST_TO_REPLAY } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { mapping, runInSlices, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";

interface Parts {
  background: Background;
  db: Database;
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
}

const DAY_MS = 24 * 60 * 60_000;
const ENTRIES_PER_TIDY = 1000;
/** The file may grow by this much of the cap between one tidying and the next. */
const GROWTH_PER_TIDY = 1 / 32;
/** How much of the cap the changes of busy files may take, even while there is room. */
const BUSY_SHARE = 1 / 8;

const BUSY = `SELECT id FROM receipts WHERE conversation = '${OUTSIDE.id}' AND tool = '${BUSY_ACT.tool}'`;

/** Keeps history, and the copies that it builds on, within their age and size. */
export class Retention {
  readonly #parts: Parts;
  readonly #beforeForgetting: () => void;
  #entries = 0;
  #tidied = { at: Date.now(), bytes: 0 };

  /** `beforeForgetting` brings up to date whatever is followed through the steps that are about to go. */
  constructor(parts: Parts, beforeForgetting: () => void) {
    this.#beforeForgetting = beforeForgetting;
    parts.events.on("history.receipt", () => this.#count());
    this.#parts = parts;
  }

  usage(): { receipts: number; bytes: number; capBytes: number } {
    const { db, log } = this.#parts;
    const receipts = db.get<{ count: number }>("SELECT count(*) AS count FROM receipts")?.count ?? 0;
    return { receipts, bytes: this.#bytes(), capBytes: log.contents.capBytes };
  }

  /** Counts one more write or receipt. A daemon may run for months, so tidying cannot wait for the next start. */
  #count(): void {
    const { log } = this.#parts;
    const bytes = this.#bytes();
    const hasGrown = bytes - this.#tidied.bytes > log.contents.capBytes * GROWTH_PER_TIDY;
    if (++this.#entries % ENTRIES_PER_TIDY !== 0 && !hasGrown && Date.now() - this.#tidied.at < DAY_MS) return;
    this.#tidied = { at: Date.now(), bytes };
    setImmediate(() => void this.tidy()).unref();
  }

  /** It never fails: what it cannot do now is left for the next time. */
  tidy(now = Date.now(), capBytes = this.#parts.log.contents.capBytes): Promise<void> {
    const { background, documents } = this.#parts;
    return documents.inTurn(() => runInSlices(this.#tidying(now, capBytes), background.signal)).catch(console.error);
  }

  clear(): Promise<void> {
    return this.#parts.documents.inTurn(() => runInSlices(this.#clearing()));
  }

  *#tidying(now: number, capBytes: number): Work {
    const { db, log } = this.#parts;
    db.run("DELETE FROM served WHERE used_at < ?", now - LIMITS.servedDays * DAY_MS);
    db.run("DELETE FROM reads WHERE at < ?", now - LIMITS.servedDays * DAY_MS);
    yield* this.#forgettingUntil(now - LIMITS.changeDays * DAY_MS);
    const busyBytes = `SELECT total(length(patch) + 200) AS bytes FROM changes WHERE receipt IN (${BUSY})`;
    if ((db.get<{ bytes: number }>(busyBytes)?.bytes ?? 0) > capBytes * BUSY_SHARE) yield* this.#forgettingBusy();
    if (this.#bytes() > capBytes) yield* this.#makingRoom(capBytes);
    const many = "SELECT document AS id FROM changes WHERE document IS NOT NULL GROUP BY 1 HAVING count(*) > ?";
    for (const { id } of db.all<{ id: number }>(many, MOST_TO_REPLAY.steps)) {
      yield;
      const head = log.heads.byId(id);
      if (head && log.heads.isBehind(head)) this.#renewCopy(head);
    }
    yield* log.contents.sweepIfNeeded();
    db.all("PRAGMA incremental_vacuum");
    this.#tidied = { at: Date.now(), bytes: this.#bytes() };
  }

  *#clearing(): Work {
    const { db, documents, events, log } = this.#parts;
    documents.settle();
    yield* this.#forgettingUntil(Number.MAX_SAFE_INTEGER);
    db.run("DELETE FROM served");
    events.emit("history.cleared", {});
    for (const path of documents.openPaths()) events.emit("history.unseen", { path });
    log.contents.needsSweep = true;
    yield* log.contents.sweepIfNeeded();
    db.all("PRAGMA incremental_vacuum");
    db.all("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  #bytes(): number {
    const sql = `SELECT (page_count - freelist_count) * page_size AS bytes
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return this.#parts.db.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  *#makingRoom(capBytes: number): Work {
    const { db, log } = this.#parts;
    const began = Date.now();
    log.contents.needsSweep = true;
    yield* this.#forgettingBusy();
    yield* log.contents.sweepIfNeeded();
    // What is saved during the pauses stays, or steady typing would keep this going, and every undo waiting.
    for (let forgotten = 0; forgotten < began && this.#bytes() > capBytes; ) {
      // What was served goes first, since it is only a record; a change is also the way to undo.
      const quarter = (table: string, time: string) =>
        db.get<{ at: number }>(
          `SELECT ${time} AS at FROM ${table} ORDER BY 1 LIMIT 1 OFFSET (SELECT count(*) / 4 FROM ${table})`,
        )?.at;
      const served = quarter("served", "used_at");
      const changed = quarter("changes", "at") ?? quarter("receipts", "at");
      if (served !== undefined) db.run("DELETE FROM served WHERE used_at <= ?", served);
      else if (changed === undefined) break;
      else {
        forgotten = Math.min(changed, began);
        yield* this.#forgettingUntil(forgotten);
      }
      yield* log.contents.sweepIfNeeded();
    }
  }

  *#forgettingBusy(): Work {
    const { db, events } = this.#parts;
    if (!db.get(BUSY)) return;
    yield* this.#forgetting(`receipt IN (${BUSY})`, `id IN (${BUSY})`);
    events.emit("history.cleared", {});
  }

  *#forgettingUntil(time: number): Work {
    const { db, log } = this.#parts;
    const oldest = (table: string) => db.get<{ at: number }>(`SELECT at FROM ${table} ORDER BY id LIMIT 1`)?.at;
    if (Math.min(oldest("receipts") ?? Infinity, oldest("changes") ?? Infinity) > time) return;
    yield* this.#forgetting("at <= ?1 OR receipt IN (SELECT id FROM receipts WHERE at <= ?1)", "at <= ?1", time);
    log.conversations.forget(time);
  }

  /** Takes a condition on each of the two tables. It pauses only before the rows go, which they do all at once. */
  *#forgetting(changes: string, receipts: string, ...values: number[]): Work {
    const { db, log } = this.#parts;
    const sql = `SELECT d.id FROM documents d JOIN (SELECT document, max(id) AS last FROM changes WHERE ${changes} GROUP BY 1)
      ON d.id = document WHERE copy_at < last`;
    const needingThem = () => db.all<{ id: number }>(sql, ...values);
    const renew = ({ id }: { id: number }) => {
      const head = log.heads.byId(id);
      if (head && !this.#renewCopy(head)) log.heads.dropCopy(id);
    };
    yield* mapping(needingThem(), renew);
    this.#beforeForgetting();
    db.transaction(() => {
      // Files may have been saved during the pauses.
      needingThem().forEach(renew);
      db.run(`DELETE FROM changes WHERE pending IS NULL AND (${changes})`, ...values);
      db.run(`DELETE FROM receipts WHERE ${receipts}`, ...values);
      log.deletedAttributes.forget();
      db.run(`DELETE FROM documents WHERE (version IS NULL OR path LIKE '//trash/%')
        AND NOT EXISTS (SELECT 1 FROM changes WHERE document = documents.id)`);
    });
    log.contents.needsSweep = true;
  }

  /** False if there is no text to copy, or no room for it. */
  #renewCopy(head: Head): boolean {
    const { heads } = this.#parts.log;
    const text = head.version === null ? "" : heads.rebuild(head)?.text;
    return text !== undefined && heads.copy(head.id, text, { now: true });
  }
}
