import type { BoardChange } from "../../model/board/types.ts";
import { groupByLines } from "../../model/change/lines.ts";
import type { TextChange } from "../../model/change/text.ts";
import { afterMove, type DocumentPath, isAtOrUnder, placesOf, type Version } from "../../model/document.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Obstacle, ReceiptId } from "../../model/receipt.ts";
import { Recent } from "../../model/recent.ts";
import { finish, type Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import { mapping } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { type Packed, pack, unpack } from "../state/packing.ts";
import { type Act, type Move, TYPING } from "./act.ts";

/** A row of `changes`: how one document went from one version to the next, or a move. */
export interface Step {
  id: number;
  /** Null for files that we only read: their steps serve to follow passages, and show nowhere. */
  receipt: ReceiptId | null;
  call_id: string | null;
  document: number | null;
  path: DocumentPath;
  moved_from: DocumentPath | null;
  before: Version | null;
  after: Version | null;
  /** Until the person has seen all of it: the size of each group of hunks or of a board's items, negative once seen. */
  unseen: string | null;
  /** Null when the text before was not known, which is a gap in the document's history. */
  patch: Packed | null;
  board: Packed | null;
  /** Why it cannot be undone. */
  obstacle: Obstacle | null;
  mode_before: number | null;
  mode_after: number | null;
  /** Set if another program made it, and it passed the fence. */
  outside_fence: number | null;
  /** With that flag: on which side of the fence each of its hunks or items fell (`sides.ts`). */
  sides: string | null;
  /** Set while it is only an intent. */
  pending: number | null;
}

export const PENDING: number = 1;
/** The intent of a long write, which is to be finished once any step of its receipt is done. */
export const AHEAD = 2;

/** With when it was recorded, and what its receipt says of who made it. */
export type AuthoredStep = Step & {
  at: number;
  conversation: string | null;
  tool: string | null;
  during_command: number | null;
};

export type StepEnds = Pick<Step, "path" | "moved_from" | "before" | "after">;

/** To follow one anchor over a reformatted file asks for the same patch several times. Nobody may alter what it gets. */
const largePatches = new Recent<TextChange>(3);

/** Hunks are told apart by identity, so two steps that did the same share none. */
const patchKey = (id: number, patch: Uint8Array) =>
  `${id} ${Buffer.from(patch.buffer, patch.byteOffset, patch.length).toString("latin1")}`;

export function patchOf({ id, patch }: Step): TextChange {
  if (patch === null) return [];
  return typeof patch === "string" ? unpack(patch) : largePatches.get(patchKey(id, patch), () => unpack(patch));
}

/** For a step that has only just been made, and that anchors are about to follow. Nobody may alter the change. */
export function cachePatch({ id, patch }: Pick<Step, "id" | "patch">, change: TextChange): void {
  if (patch instanceof Uint8Array) largePatches.get(patchKey(id, patch), () => change);
}

/** Tells the parts of one receipt apart: its steps in one document are one part, and so is each move. */
export const partKey = (step: Step): number => step.document ?? -step.id;

export const boardChangeOf = (step: Step): BoardChange | undefined =>
  step.board === null ? undefined : unpack(step.board);

const PAGE = 1000;
const ONE_MARK = "[1]";

/** The patches of what may be thousands of steps. */
export function* unpacking(steps: Step[]): Work<TextChange[]> {
  const patches: TextChange[] = [];
  for (const step of steps) if (patches.push(patchOf(step)) % PAGE === 0) yield;
  return patches;
}

/** What the person did needs no review, and neither does an undo. Another program may be an agent's shell. */
const isForReview = ({ act, receipt }: StepOwner) =>
  receipt !== null && act.conversation.kind !== "person" && !act.undoes;

function unseenOf({ before, after, text, board }: Transition): string {
  if (board?.length) return JSON.stringify(board.map(() => 1));
  if (!before || !after || !text?.length) return ONE_MARK;
  return JSON.stringify(groupByLines(before.text, text).map((group) => group.length));
}

/** What takes time to work out of a large step's row. */
export interface Digest extends Pick<Step, "unseen" | "patch" | "board"> {
  tally: string;
}

export function* digesting(transition: Transition): Work<Digest> {
  const { path, before, after, text, board } = transition;
  const { editing } = HANDLERS[(after ?? before)?.kind ?? kindOfPath(path)];
  const tally = JSON.stringify((text && after && editing?.tally({ ...transition, text })) ?? null);
  yield;
  const unseen = unseenOf(transition);
  yield;
  return { tally, unseen, patch: text ? pack(text) : null, board: board ? pack(board) : null };
}

/** The version that stands for “it existed, but we never saw it”. */
export const UNKNOWN = "unknown";

const INSERT = `INSERT INTO changes
  (at, receipt, call_id, document, path, moved_from, before, after, tally, typed, erased, pending, unseen, patch, board,
    obstacle, mode_before, mode_after)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

const AUTHORED = `SELECT s.*, r.conversation, r.tool, r.during_command FROM changes s
  LEFT JOIN receipts r ON r.id = s.receipt WHERE document = ? AND s.id > ? AND pending IS NULL`;

type NumberedMove = Move & { id: number };

const MOVES = `SELECT id, moved_from AS "from", path AS "to" FROM changes INDEXED BY changes_by_origin
  WHERE moved_from IS NOT NULL AND pending IS NULL`;
const PLACES = "(SELECT value FROM json_each(?1))";

/** The move nearest to step ?2 with an end in ?1. Each end is looked up in its own index: an OR would read every move. */
function nearestMove(pick: "min" | "max", side: "<" | ">"): string {
  const at = (end: string) => `SELECT ${pick}(id) AS id FROM changes
    WHERE moved_from IS NOT NULL AND ${end} IN ${PLACES} AND +id ${side} ?2 AND +pending IS NULL`;
  return `SELECT id, receipt, moved_from AS "from", path AS "to" FROM changes
    WHERE id = (SELECT ${pick}(id) FROM (${at("moved_from")} UNION ALL ${at("path")}))`;
}

const LAST_MOVE = nearestMove("max", "<");
const NEXT_MOVE = nearestMove("min", ">");

export interface StepOwner {
  act: Act;
  receipt: ReceiptId | null;
  pending: number | null;
}

export class Steps {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(owner: StepOwner, document: number, transition: Transition, digest = finish(digesting(transition))): number {
    const { act, receipt, pending } = owner;
    const { path, before, after, text, modes, obstacle, versions } = transition;
    const size = (side: "insert" | "remove") => (text ?? []).reduce((sum, hunk) => sum + hunk[side].length, 0);
    return this.#db.run(
      INSERT,
      Date.now(),
      receipt,
      act.callId ?? null,
      document,
      path,
      null,
      versions?.before ?? before?.version ?? null,
      versions?.after ?? after?.version ?? null,
      digest.tally,
      size("insert"),
      size("remove"),
      pending,
      isForReview(owner) ? digest.unseen : null,
      digest.patch,
      digest.board,
      obstacle ?? null,
      modes?.before ?? null,
      modes?.after ?? null,
    );
  }

  addMove(owner: StepOwner, { from, to }: Move, version: Version): number {
    const { act, receipt, pending } = owner;
    return this.#db.run(
      INSERT,
      Date.now(),
      receipt,
      act.callId ?? null,
      null,
      to,
      from,
      isInTrash(from) ? null : version,
      isInTrash(to) ? null : version,
      "null",
      0,
      0,
      pending,
      isForReview(owner) ? ONE_MARK : null,
      null,
      null,
      null,
      null,
      null,
    );
  }

  pending(): Step[] {
    return this.#db.all("SELECT * FROM changes INDEXED BY changes_pending WHERE pending IS NOT NULL ORDER BY id");
  }

  confirm(id: number): void {
    this.#db.run("UPDATE changes SET pending = NULL WHERE id = ?", id);
  }

  drop(id: number): void {
    this.#db.run("DELETE FROM changes WHERE id = ? AND pending IS NOT NULL", id);
  }

  /** How many steps the call has made, and where its move led. */
  moveOfCall(callId: string): { steps: number; moved: DocumentPath | null } {
    const sql = `SELECT count(*) AS steps, max(path) FILTER (WHERE moved_from IS NOT NULL) AS moved FROM changes
      WHERE call_id = ? AND pending IS NULL`;
    return this.#db.get(sql, callId) ?? { steps: 0, moved: null };
  }

  lastOfCall(callId: string): Step | undefined {
    return this.#db.get("SELECT * FROM changes WHERE call_id = ? AND pending IS NULL ORDER BY id DESC LIMIT 1", callId);
  }

  ofReceipt(receipt: ReceiptId): Step[] {
    return this.#db.all("SELECT * FROM changes WHERE receipt = ? AND pending IS NULL ORDER BY id", receipt);
  }

  /** For each document that the receipt changed, its steps; a move stands alone. */
  *readingRuns(receipt: ReceiptId): Work<Step[][]> {
    return [...Map.groupBy(yield* this.reading(receipt), partKey).values()];
  }

  /** What the receipt changed, each under its last name outside the trash. */
  *readingPaths(receipt: ReceiptId): Work<DocumentPath[]> {
    const paths = new Map<number, DocumentPath>();
    yield* mapping(yield* this.reading(receipt), (step) =>
      paths.set(partKey(step), (isInTrash(step.path) && step.moved_from) || step.path),
    );
    return [...paths.values()];
  }

  /** As `ofReceipt`, for a receipt that may have thousands. */
  *reading(receipt: ReceiptId): Work<Step[]> {
    const sql =
      "SELECT * FROM changes INDEXED BY changes_by_receipt WHERE receipt = ? AND id > ? AND pending IS NULL ORDER BY id LIMIT ?";
    return yield* this.#paging(sql, receipt, 0);
  }

  /** As `recent`, but oldest first, for a document that may have thousands. */
  readingSince(document: number, step: number): Work<AuthoredStep[]> {
    return this.#paging(`${AUTHORED} ORDER BY s.id LIMIT ?`, document, step);
  }

  *#paging<Row extends Step>(sql: string, owner: number, after: number): Work<Row[]> {
    const steps: Row[] = [];
    for (;;) {
      const page = this.#db.all<Row>(sql, owner, steps.at(-1)?.id ?? after, PAGE);
      steps.push(...page);
      if (page.length < PAGE) return steps;
      yield;
    }
  }

  /** Of any document. */
  latestId(): number {
    return this.#db.get<{ id: number | null }>("SELECT max(id) AS id FROM changes")?.id ?? 0;
  }

  /** The same, but no step that is done from now on has a lower id. */
  settledId(): number {
    const sql = "SELECT min(id) - 1 AS id FROM changes INDEXED BY changes_pending WHERE pending IS NOT NULL";
    return this.#db.get<{ id: number | null }>(sql)?.id ?? this.latestId();
  }

  /** Of all documents. */
  since(step: number): StepEnds[] {
    return this.#db.all("SELECT path, moved_from, before, after FROM changes WHERE id > ? AND pending IS NULL", step);
  }

  /** Oldest first. */
  after(document: number, step: number): Step[] {
    return this.#db.all(
      "SELECT * FROM changes WHERE document = ? AND id > ? AND pending IS NULL ORDER BY id",
      document,
      step,
    );
  }

  /** Newest first, each with the conversation that made it. */
  recent(document: number, after: number, limit = -1): AuthoredStep[] {
    return this.#db.all(`${AUTHORED} ORDER BY s.id DESC LIMIT ?`, document, after, limit);
  }

  /** The oldest of a document's latest steps that took any text away. */
  firstErasing(document: number, among: number): number | undefined {
    const sql = `SELECT min(id) AS id FROM (
      SELECT id, erased FROM changes WHERE document = ? AND pending IS NULL ORDER BY id DESC LIMIT ?) WHERE erased > 0`;
    return this.#db.get<{ id: number | null }>(sql, document, among)?.id ?? undefined;
  }

  /** Oldest first, from the first that the person typed after a step and a time. With no such step, none. */
  sinceTyping(
    document: number,
    after: number,
    time: number,
    limit: number,
  ): (Step & { at: number; isTyping: 0 | 1 })[] {
    const sql = `WITH latest AS (
        SELECT s.id, s.at, r.tool IS ?4 AS isTyping FROM changes s LEFT JOIN receipts r ON r.id = s.receipt
        WHERE document = ?1 AND s.id > ?5 AND pending IS NULL ORDER BY s.id DESC LIMIT ?3)
      SELECT changes.*, isTyping FROM latest JOIN changes USING (id)
      WHERE id >= (SELECT min(id) FROM latest WHERE isTyping AND at >= ?2) ORDER BY id`;
    return this.#db.all(sql, document, time, limit, TYPING, after);
  }

  /** How much has happened to a document since a step. */
  volume(document: number, step: number): { steps: number; characters: number } {
    const sql =
      "SELECT count(*) AS steps, total(typed + erased) AS characters FROM changes WHERE document = ? AND id > ?";
    return this.#db.get(sql, document, step) ?? { steps: 0, characters: 0 };
  }

  /** The last step that led away from this version. */
  leaving(document: number, version: Version): number | undefined {
    const sql = `SELECT id FROM changes INDEXED BY changes_by_version
      WHERE document = ? AND before = ? AND pending IS NULL ORDER BY id DESC LIMIT 1`;
    return this.#db.get<{ id: number }>(sql, document, version)?.id;
  }

  /** Whether the step leads to a version that its document has had before. */
  leadsBack({ id, document, after }: Step): boolean {
    const sql = "SELECT 1 FROM changes INDEXED BY changes_by_version WHERE before IS ? AND document = ? AND id <= ?";
    return this.#db.get(sql, after, document, id) !== undefined;
  }

  /** The later steps that brought its document back to where this one found it, and have not been undone. */
  returnsAfter({ id, document, before }: Step): Step[] {
    const sql = `SELECT s.* FROM changes s LEFT JOIN receipts r ON r.id = s.receipt
      WHERE document = ? AND s.id > ? AND after IS ? AND pending IS NULL AND r.undone_by IS NULL`;
    return this.#db.all(sql, document, id, before);
  }

  /** A step with no sides loses its flag. */
  flagOutsideFence(steps: [id: number, sides: string | null][]): void {
    const sql = `UPDATE changes SET sides = value ->> 1, outside_fence = iif(value ->> 1 IS NULL, NULL, 1)
      FROM json_each(?) WHERE changes.id = value ->> 0`;
    this.#db.run(sql, JSON.stringify(steps));
  }

  /** Those of these steps that have the flag by now. */
  outsideFence<Each extends Step>(steps: Each[], limit = -1): Each[] {
    const sql = "SELECT id FROM changes WHERE id IN (SELECT value FROM json_each(?)) AND outside_fence LIMIT ?";
    const flagged = new Set(
      this.#db.all<Step>(sql, JSON.stringify(steps.map(({ id }) => id)), limit).map(({ id }) => id),
    );
    return steps.filter(({ id }) => flagged.has(id));
  }

  /** The step that last made the document under this very path. */
  creationOf(document: number, path: DocumentPath): number | undefined {
    const sql = `SELECT id FROM changes INDEXED BY changes_by_version
      WHERE before IS NULL AND document = ? AND path = ? AND pending IS NULL ORDER BY id DESC LIMIT 1`;
    return this.#db.get<Step>(sql, document, path)?.id;
  }

  /** The step that last moved something to this very path. */
  arrivalAt(path: DocumentPath): number | undefined {
    const sql = `SELECT id FROM changes INDEXED BY changes_by_destination
      WHERE path = ? AND moved_from IS NOT NULL AND pending IS NULL ORDER BY id DESC LIMIT 1`;
    return this.#db.get<Step>(sql, path)?.id;
  }

  /** 0 when the document has none. */
  lastId(document: number): number {
    const sql = "SELECT id FROM changes WHERE document = ? AND pending IS NULL ORDER BY id DESC LIMIT 1";
    return this.#db.get<{ id: number }>(sql, document)?.id ?? 0;
  }

  /** Where each file that was moved away from this path is now. Undefined for one that another has replaced. */
  movedTo(path: DocumentPath): (DocumentPath | undefined)[] {
    const sql = `${MOVES} AND moved_from IN ${PLACES}`;
    const moves = this.#db.all<NumberedMove>(sql, JSON.stringify(placesOf(path)));
    return [...new Set(moves.map(({ id, from, to }) => this.follow(afterMove(path, from, to), id)))];
  }

  /** Oldest first. */
  movesAfter(step: number): NumberedMove[] {
    return this.#db.all(`${MOVES} AND id > ? ORDER BY id`, step);
  }

  /** The last move before a step that led to or from this path, or a folder above it. */
  lastMove(path: DocumentPath, step: number): (NumberedMove & { receipt: ReceiptId }) | undefined {
    return this.#db.get(LAST_MOVE, JSON.stringify(placesOf(path)), step);
  }

  /** Where what was at a path after a step is now, by its own moves and its folders'. Undefined once replaced. */
  follow(path: DocumentPath, step: number): DocumentPath | undefined {
    const move = this.#db.get<NumberedMove>(NEXT_MOVE, JSON.stringify(placesOf(path)), step);
    if (!move) return path;
    return isAtOrUnder(path, move.from) ? this.follow(afterMove(path, move.from, move.to), move.id) : undefined;
  }
}
