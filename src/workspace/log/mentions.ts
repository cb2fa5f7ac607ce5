import { afterMove, type DocumentPath, isAtOrUnder, placesOf } from "../../model/document.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Database } from "../state/database.ts";
import type { Move } from "./act.ts";
import { type Heads, UNDER } from "./heads.ts";
import type { Steps } from "./steps.ts";

/** A file had this name from just after one receipt, up to and including another. */
type Naming = [path: DocumentPath, after: ReceiptId, until: ReceiptId];

const NOW = Number.MAX_SAFE_INTEGER;

/** The receipts about one file, for the value that `Mentions.fileAt` gives as ?3. It may leave out those up to ?2. */
export const RECEIPTS_OF_FILE = `SELECT m.receipt FROM json_each(?3, '$.names') n CROSS JOIN mentions m
    ON m.path = n.value ->> 0 AND m.receipt > max(n.value ->> 1, ?2) AND m.receipt <= n.value ->> 2
  UNION SELECT receipt FROM changes WHERE document = ?3 ->> '$.document' AND +receipt > ?2
  UNION SELECT value FROM json_each(?3, '$.moves')`;

/** What a conversation has named or changed, and both ends of every move, through which a file may have had such a name. */
const PLACES_MET = `WITH own AS (SELECT id FROM receipts WHERE conversation = ?)
  SELECT path FROM mentions WHERE receipt IN own
  UNION SELECT d.path FROM changes JOIN documents d ON d.id = document WHERE receipt IN own
  UNION SELECT path FROM changes WHERE moved_from IS NOT NULL
  UNION SELECT moved_from FROM changes WHERE moved_from IS NOT NULL`;
/** It is quicker to look these up one by one than to list all that a long conversation has met. */
const FEW_FILES = 50;

/**
 * Which files each receipt served or named. They are kept under the name of that moment, and the moves in history say
 * which file had it. So a rename rewrites nothing, and an image, which has no head, is followed as well as a page.
 */
export class Mentions {
  readonly #db: Database;
  readonly #heads: Heads;
  readonly #steps: Steps;

  constructor(db: Database, heads: Heads, steps: Steps) {
    this.#db = db;
    this.#heads = heads;
    this.#steps = steps;
  }

  add(receipt: ReceiptId, named: { path: DocumentPath }[]): void {
    for (const { path } of named) this.#db.run("INSERT OR IGNORE INTO mentions VALUES (?, ?)", path, receipt);
  }

  /**
   * A long write has its receipt before its move lands. The calls in between count as later, so they get the new name.
   * The step keeps the last of them, for the names that are kept elsewhere.
   */
  moveSince(receipt: ReceiptId, step: number, { from, to }: Move): void {
    this.#db.run("UPDATE changes SET landed_after = (SELECT max(id) FROM receipts) WHERE id = ?", step);
    const sql = `UPDATE OR REPLACE mentions SET path = ?2 || substr(path, length(?1) + 1) WHERE ${UNDER} AND receipt > ?3`;
    this.#db.run(sql, from, to, receipt);
  }

  /** A name that no file has today stands for the last one that had it, such as a page in the trash. */
  todaysPath(path: DocumentPath): DocumentPath {
    const move = this.#heads.at(path) ? undefined : this.#steps.lastMove(path, NOW);
    return (move && isAtOrUnder(path, move.from) && this.#steps.follow(path, move.id - 1)) || path;
  }

  /** Where the file that had this name at a receipt is now. Undefined once another has replaced it. */
  pathSince(path: DocumentPath, receipt: ReceiptId): DocumentPath | undefined {
    const sql = `SELECT max(id) AS id FROM changes WHERE moved_from IS NOT NULL AND +pending IS NULL
      AND (+receipt = ?1 OR coalesce(landed_after, receipt) < ?1)`;
    return this.#steps.follow(path, this.#db.get<{ id: number | null }>(sql, receipt)?.id ?? 0);
  }

  fileAt(path: DocumentPath): string {
    const today = this.todaysPath(path);
    const { names, moves } = this.#pastOf(today);
    // Calls may have asked for it under its old name since it left.
    if (today !== path) names.push([path, this.#steps.lastMove(path, NOW)?.receipt ?? 0, NOW]);
    return JSON.stringify({ names, moves, document: this.#heads.at(today)?.id });
  }

  /** A quick test for the thousands of files of a branch switch. It fails only those that no receipt of the conversation is about. */
  mayHaveMet(conversation: string): (path: DocumentPath) => boolean {
    let places: Set<DocumentPath> | undefined;
    let asked = 0;
    return (path) => {
      if (++asked <= FEW_FILES) return true;
      places ??= new Set(this.#db.all<{ path: DocumentPath }>(PLACES_MET, conversation).map((row) => row.path));
      return placesOf(path).some((place) => places?.has(place));
    };
  }

  #pastOf(today: DocumentPath): { names: Naming[]; moves: ReceiptId[] } {
    const names: Naming[] = [];
    const moves: ReceiptId[] = [];
    for (let path = today, step = NOW, until = NOW; ; ) {
      const move = this.#steps.lastMove(path, step);
      names.push([path, move?.receipt ?? 0, until]);
      // A move away from this name took another file with it.
      if (!move || !isAtOrUnder(path, move.to)) return { names, moves };
      moves.push(move.receipt);
      [path, step, until] = [afterMove(path, move.to, move.from), move.id, move.receipt];
    }
  }
}
