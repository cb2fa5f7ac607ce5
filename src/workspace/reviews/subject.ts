import type { DocumentPath, Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { isPdf } from "../../model/pdf.ts";
import type { Conversation } from "../../model/receipt.ts";
import type { Base } from "../../model/wire/changes.ts";
import type { Documents } from "../documents/documents.ts";
import type { Review } from "../history/review.ts";
import { PERSON } from "../log/act.ts";
import type { Head } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";

export interface SubjectParts {
  db: Database;
  documents: Documents;
  log: ChangeLog;
  review: Review;
}

/** How far a view had got: a document's version, or the last step in a list of changes. */
export interface Sight {
  version?: Version;
  through?: number;
}

const STEPS = "FROM changes s JOIN receipts r ON r.id = s.receipt WHERE s.pending IS NULL";

/** What a review is about: one document, or with no path a conversation's changes. */
export class Subject {
  readonly #parts: SubjectParts;
  readonly #conversation: string;
  /** All its edits are known to be its own. Without the hook that tells us, only those made with our tools are. */
  readonly #isCredited: boolean;
  readonly #path: DocumentPath | undefined;

  constructor(parts: SubjectParts, { id, kind, heard }: Conversation, path?: DocumentPath) {
    [this.#parts, this.#conversation, this.#path] = [parts, id, path];
    this.#isCredited = kind === "drawer" || !!heard?.includes("after");
  }

  paths(): DocumentPath[] {
    return this.#path === undefined ? this.#changedFiles().map(({ path }) => path) : [this.#path];
  }

  /** As it is on disk. */
  now(): Sight & { through: number } {
    const { documents, log } = this.#parts;
    const find = (path: DocumentPath) => unlessRefused(() => documents.find(path));
    // A formatter may have changed thousands, so only those that history is behind on are read.
    for (const { path, stamp } of this.#path === undefined ? this.#changedFiles() : [])
      if (stamp === null || stamp !== documents.stampOf(path)) find(path);
    const version = this.#path === undefined ? undefined : find(this.#path)?.version;
    return { version, through: log.steps.settledId() };
  }

  /** What shows it. `step` is where history stood at the last verdict on it. */
  base(step?: number): Base | undefined {
    const [path, conversation] = [this.#path, this.#conversation];
    const { heads, steps } = this.#parts.log;
    // No comparison of two PDFs can be shown, so the new one is.
    if (path !== undefined && isPdf(path)) return undefined;
    if (path !== undefined)
      return step !== undefined && steps.lastId(heads.at(path)?.id ?? 0) > step
        ? { kind: "round", step, path }
        : undefined;
    if (!this.#isCredited) return step === undefined ? { kind: "unseen" } : { kind: "round", step };
    return step === undefined ? { kind: "conversation", conversation } : { kind: "round", step, conversation };
  }

  /** Marks as seen what its rounds have shown: all of a document, or else the changes that `base` lists. */
  keep(): void {
    const { db, review } = this.#parts;
    if (this.#path !== undefined) {
      review.keep(this.#path);
      return;
    }
    const steps = db.all<Pick<Step, "id" | "unseen" | "path">>(
      `SELECT s.id, s.unseen, coalesce((SELECT path FROM documents WHERE id = s.document), s.path) AS path
        ${STEPS} AND s.unseen IS NOT NULL AND (?1 IS NULL OR r.conversation = ?1)`,
      this.#isCredited ? this.#conversation : null,
    );
    db.transaction(() => {
      for (const [path, own] of Map.groupBy(steps, ({ path }) => path)) review.mark(path, own);
    });
  }

  /** Whether anyone but the person has changed it since that sight of it. */
  hasMovedOn({ version, through }: Sight): boolean {
    const { db, log } = this.#parts;
    const now = this.now();
    if (this.#path !== undefined) {
      if (version === undefined || now.version === undefined) return true;
      if (version === now.version) return false;
      const document = log.heads.at(this.#path)?.id ?? 0;
      const step = log.steps.leaving(document, version);
      return step === undefined || log.steps.recent(document, step - 1).some((s) => s.conversation !== PERSON.id);
    }
    if (through === undefined) return true;
    const own = new Set(this.paths());
    const sql = `SELECT DISTINCT s.path, r.conversation ${STEPS} AND s.id > ? AND r.conversation != ?`;
    return db
      .all<{ path: DocumentPath; conversation: string }>(sql, through, PERSON.id)
      .some(({ path, conversation }) => !this.#isCredited || own.has(path) || conversation === this.#conversation);
  }

  #changedFiles(): Pick<Head, "path" | "stamp">[] {
    const sql = `SELECT path, stamp FROM documents WHERE id IN (SELECT s.document ${STEPS} AND r.conversation = ?)`;
    return this.#parts.db.all(sql, this.#conversation);
  }
}
