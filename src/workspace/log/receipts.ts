import { hash } from "node:crypto";
import type { DocumentPath } from "../../model/document.ts";
import type { Failure } from "../../model/errors.ts";
import {
  type ChangeSummary,
  type Conversation,
  noteOn,
  type Receipt,
  type ReceiptId,
  type ReceiptKind,
  type Skipped,
} from "../../model/receipt.ts";
import { type ToolResult, textOf } from "../../model/tool.ts";
import type { HistoryFilter } from "../../model/wire/history.ts";
import { finish, type Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { EventBus } from "../events.ts";
import { mapping } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { type Packed, pack, unpack } from "../state/packing.ts";
import { type Act, BUSY_ACT, MOVING, type Part, PERSON, TYPING } from "./act.ts";
import { CONVERSATION_COLUMNS, type ConversationRow, type Conversations, conversationIn } from "./conversations.ts";
import { type Mentions, RECEIPTS_OF_FILE } from "./mentions.ts";
import type { Step } from "./steps.ts";

interface Row extends ConversationRow {
  id: number;
  at: number;
  tool: string;
  kind: ReceiptKind;
  asked: string | null;
  pointers: string | null;
  refusal: string | null;
  note: string | null;
  served_size: number | null;
  undoes: string | null;
  redoes: string | null;
  wholes: string;
  undone_by: number | null;
  outside_fence: number | null;
  during_command: number | null;
  turn: number | null;
  prompt: string | null;
}

type Summaries = Pick<Receipt, "changes" | "changeCount">;
type Served = ToolResult["content"];

export interface Outcome {
  refusal?: Failure;
  served?: Served;
  outsideFence?: boolean;
  /** For what is recorded late. Otherwise it belongs to the turn that its conversation is in. */
  turn?: number | null;
}

const COLUMNS = "r.*, (SELECT json_group_array(whole) FROM undone_parts WHERE undo = r.id) AS wholes";
const SELECT = `SELECT ${COLUMNS}, ${CONVERSATION_COLUMNS}, t.prompt FROM receipts r
  JOIN conversations c ON c.id = r.conversation LEFT JOIN turns t ON t.conversation = r.conversation AND t.number = r.turn`;
/** Leaves out a change whose write is not yet known to have reached the disk. */
const SETTLED = `(r.kind != 'change' OR EXISTS (SELECT 1 FROM changes WHERE receipt = r.id AND pending IS NULL))`;
const UNDONE_PARTS = `undone_parts JOIN receipts r ON r.id = undo WHERE whole = ? AND undone_by IS NULL AND ${SETTLED}`;

/** One line for each document, however many steps a run of typing took. */
const SUMMARIES = `SELECT min(id) AS first, max(id) AS last, count(*) AS steps, sum(typed) AS typed, sum(erased) AS erased,
    max(obstacle) AS obstacle, count(*) OVER () AS total
  FROM changes WHERE receipt = ? AND pending IS NULL GROUP BY coalesce(document, -id) ORDER BY first LIMIT ? OFFSET ?`;

export type ReceiptStanding = Pick<Receipt, "id" | "kind" | "undoes" | "undoesParts" | "undoneBy" | "duringCommand">;

const standingIn = (row: Row): ReceiptStanding => ({
  id: row.id,
  kind: row.kind,
  undoes: row.undoes === null ? undefined : JSON.parse(row.undoes),
  undoesParts: row.wholes === "[]" ? undefined : JSON.parse(row.wholes),
  undoneBy: row.undone_by ?? undefined,
  duringCommand: row.during_command === 1 || undefined,
});

const SHOWN_CHANGES = 20;
const TYPING_PAUSE_MS = 5 * 60_000;
const MOST_TYPING_STEPS = 500;

const json = (value: unknown) => (value === undefined ? null : JSON.stringify(value));

export class Receipts {
  readonly #db: Database;
  readonly #events: EventBus;
  readonly #mentions: Mentions;
  readonly #conversations: Conversations;

  constructor(db: Database, events: EventBus, mentions: Mentions, conversations: Conversations) {
    this.#conversations = conversations;
    this.#mentions = mentions;
    this.#db = db;
    this.#events = events;
  }

  add(act: Act, kind: ReceiptKind, { refusal, served, outsideFence, turn }: Outcome = {}): ReceiptId {
    return this.#db.transaction(() => {
      this.#conversations.meet(act.conversation);
      const id = this.#db.run(
        `INSERT INTO receipts (at, conversation, tool, kind, call_id, asked, pointers, refusal, note, served, served_size,
          undoes, redoes, outside_fence, during_command, turn)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        Date.now(),
        act.conversation.id,
        act.tool,
        kind,
        kind === "change" ? null : (act.callId ?? null),
        json(act.asked),
        json(act.pointers),
        json(refusal),
        act.note ?? null,
        served ? this.#keep(served) : null,
        served ? textOf({ content: served }).length : null,
        json(act.undoes),
        json(act.redoes),
        outsideFence ? 1 : null,
        act.duringCommand ? 1 : null,
        turn === undefined ? this.#conversations.turnOf(act.conversation.id) : turn,
      );
      for (const { receipt, parts } of act.undoesParts ?? [])
        this.#db.run("INSERT INTO undone_parts VALUES (?, ?, ?)", id, receipt, json(parts));
      this.#mentions.add(id, act.pointers ?? []);
      return id;
    });
  }

  /** The receipt that more typing in this document joins: the very last one, so that no agent has looked since. */
  openForTyping(document: number): ReceiptId | undefined {
    const last = this.#db.get<Row>("SELECT * FROM receipts ORDER BY id DESC LIMIT 1");
    if (last?.tool !== TYPING) return undefined;
    const run = this.#db.get<{ steps: number; at: number }>(
      "SELECT count(*) AS steps, max(at) AS at FROM changes INDEXED BY changes_by_receipt WHERE receipt = ? AND document = ?",
      last.id,
      document,
    );
    return run && run.steps < MOST_TYPING_STEPS && Date.now() - run.at < TYPING_PAUSE_MS ? last.id : undefined;
  }

  /** Whether more can join it: it is still there, and none of it has been undone. */
  isOpen(id: ReceiptId): boolean {
    const sql = `SELECT 1 FROM receipts WHERE id = ?1 AND undone_by IS NULL
      AND NOT EXISTS (SELECT 1 FROM undone_parts WHERE whole = ?1)`;
    return this.#db.get(sql, id) !== undefined;
  }

  dropIfEmpty(id: ReceiptId): void {
    this.#db.run("DELETE FROM receipts WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE receipt = ?1)", id);
  }

  /**
   * Marks what this receipt takes back as undone, and what it redoes as standing. What those had undone stands again,
   * and so on down. A receipt that something else has undone or redone meanwhile stays as it is.
   */
  applyUndoes(id: ReceiptId): void {
    /** `cause` is what has undone the receipt, if it no longer stands. */
    const work: { id: ReceiptId; cause?: ReceiptId }[] = [{ id }];
    const rowOf = (each: ReceiptId) =>
      this.#db.get<Row>("SELECT undoes, redoes, undone_by FROM receipts WHERE id = ?", each);
    const mark = (target: ReceiptId, by: ReceiptId | undefined, ifBy?: ReceiptId) => {
      const now = rowOf(target)?.undone_by ?? undefined;
      if (by === undefined ? now === undefined || now !== (ifBy ?? now) : now !== undefined) return;
      this.#db.run("UPDATE receipts SET undone_by = ? WHERE id = ?", by ?? null, target);
      work.push({ id: target, cause: by });
    };
    for (const { id: own, cause } of work) {
      const row = rowOf(own);
      for (const target of JSON.parse(row?.undoes ?? "[]")) mark(target, cause ? undefined : own, own);
      for (const target of JSON.parse(row?.redoes ?? "[]")) mark(target, cause);
    }
  }

  /** The receipts whose standing this one may have changed. */
  affectedBy(id: ReceiptId): ReceiptId[] {
    const found = new Set([id]);
    for (const each of found) {
      const row = this.#db.get<Row>(`SELECT ${COLUMNS} FROM receipts r WHERE id = ?`, each);
      for (const list of [row?.undoes, row?.redoes, row?.wholes])
        for (const other of JSON.parse(list ?? "[]")) found.add(other);
    }
    return [...found].slice(1);
  }

  /** The parts of a receipt that stand undone by themselves. */
  undoneParts(id: ReceiptId): { part: Part; by: ReceiptId }[] {
    return this.#db
      .all<{ id: ReceiptId; parts: string }>(`SELECT id, parts FROM ${UNDONE_PARTS}`, id)
      .flatMap((row) => (JSON.parse(row.parts) as Part[]).map((part) => ({ part, by: row.id })));
  }

  /** Whether an undo or a move has left a file as it was, though its plan was to change it. Other receipts keep no such list. */
  setLeft(undo: ReceiptId, path: DocumentPath, isLeft = true): void {
    const sql = isLeft
      ? `INSERT OR IGNORE INTO left_files SELECT id, ?2 FROM receipts WHERE id = ?1 AND tool IN ('undo', 'receipt_undo', '${MOVING}')`
      : "DELETE FROM left_files WHERE undo = ?1 AND path = ?2";
    this.#db.run(sql, undo, path);
  }

  leftBy(undo: ReceiptId): Skipped[] {
    return this.#db
      .all<{ path: DocumentPath }>("SELECT path FROM left_files WHERE undo = ?", undo)
      .map(({ path }) => ({ path, obstacle: "changed" }));
  }

  setNote(id: ReceiptId, note: string): void {
    this.#db.run("UPDATE receipts SET note = ? WHERE id = ?", note, id);
  }

  flagOutsideFence(id: ReceiptId): void {
    this.#db.run("UPDATE receipts SET outside_fence = 1 WHERE id = ?", id);
  }

  /** It loses its flag with the last of its steps that has one. */
  unflagIfInside(id: ReceiptId): void {
    const sql = `UPDATE receipts SET outside_fence = NULL WHERE id = ?1 AND outside_fence
      AND NOT EXISTS (SELECT 1 FROM changes WHERE receipt = ?1 AND changes.outside_fence)`;
    this.#db.run(sql, id);
  }

  /** Gives steps that were recorded as outside changes to the agent that turns out to have made them. */
  reassign(steps: Step[], act: Act, outcome: Outcome): ReceiptId {
    return this.#db.transaction(() => {
      const id = this.add(act, "change", outcome);
      const sql = "UPDATE changes SET receipt = ? WHERE id IN (SELECT value FROM json_each(?))";
      this.#db.run(sql, id, JSON.stringify(steps.map((step) => step.id)));
      for (const from of new Set(steps.map(({ receipt }) => receipt ?? 0))) {
        this.unflagIfInside(from);
        this.dropIfEmpty(from);
      }
      return id;
    });
  }

  announce(id: ReceiptId): Receipt | undefined {
    const receipt = this.get(id);
    if (receipt) this.#events.emit("history.receipt", receipt);
    return receipt;
  }

  get(id: ReceiptId): Receipt | undefined {
    const row = this.#db.get<Row>(`${SELECT} WHERE r.id = ? AND ${SETTLED}`, id);
    return row && this.#toReceipt(row);
  }

  /** The part of a receipt that takes no longer to read when it has thousands of changes. */
  standing(id: ReceiptId): ReceiptStanding | undefined {
    const row = this.#db.get<Row>(`SELECT ${COLUMNS} FROM receipts r WHERE r.id = ? AND ${SETTLED}`, id);
    return row && standingIn(row);
  }

  /** Also while its write is only an intent. */
  originOf(id: ReceiptId): { conversation: string; tool: string } | undefined {
    return this.#db.get("SELECT conversation, tool FROM receipts WHERE id = ?", id);
  }

  /** Those with a step after this one, less the person's and the undos. */
  othersChangesAfter(step: number): ReceiptId[] {
    const sql = `SELECT DISTINCT r.id FROM changes s JOIN receipts r ON r.id = s.receipt
      WHERE s.id > ? AND r.conversation != ? AND r.tool != 'receipt_undo'`;
    return this.#db.all<{ id: ReceiptId }>(sql, step, PERSON.id).map((row) => row.id);
  }

  /** Of the attempt that went through, if any did. */
  ofCall(callId: string): Receipt | undefined {
    const row = this.#db.get<Row>(`${SELECT} WHERE r.call_id = ? AND r.kind != 'refusal'`, callId);
    return row && this.#toReceipt(row);
  }

  list(filter: HistoryFilter & { after?: ReceiptId }): Receipt[] {
    return finish(this.listing(filter));
  }

  /** Newest first. It pauses after a receipt of many changes. */
  *listing({
    path,
    conversation,
    turn,
    author,
    kind,
    outsideFence,
    before,
    after,
    limit = 100,
  }: HistoryFilter & { after?: ReceiptId }): Work<Receipt[]> {
    const file = path === undefined ? null : this.#mentions.fileAt(path);
    const sql = `${SELECT} WHERE r.id < ?1 AND r.id > ?2 AND ${file === null ? "?3 IS NULL" : `r.id IN (${RECEIPTS_OF_FILE})`}
      AND ${conversation === undefined ? "?4 IS NULL" : "r.conversation = ?4"} AND (?5 IS NULL OR c.kind = ?5)
      AND (?6 IS NULL OR r.kind = ?6) AND (?8 IS NULL OR r.turn = ?8) ${outsideFence ? "AND r.outside_fence" : ""}
      AND ${SETTLED} ORDER BY r.id DESC LIMIT ?7`;
    const range = [before ?? Number.MAX_SAFE_INTEGER, after ?? 0];
    const rows = this.#db.all<Row>(
      sql,
      ...range,
      file,
      conversation ?? null,
      author ?? null,
      kind ?? null,
      limit,
      turn ?? null,
    );
    const receipts: Receipt[] = [];
    for (const row of rows) {
      const receipt = this.#toReceipt(row);
      receipts.push(receipt);
      if (receipt.changeCount > SHOWN_CHANGES) yield;
    }
    return receipts;
  }

  lastId(until = Number.MAX_SAFE_INTEGER): ReceiptId {
    return this.#db.get<Row>("SELECT id FROM receipts WHERE at < ? ORDER BY id DESC LIMIT 1", until)?.id ?? 0;
  }

  served(id: ReceiptId): Served | undefined {
    const sql = "SELECT body FROM served JOIN receipts ON receipts.served = hash WHERE receipts.id = ?";
    const row = this.#db.get<{ body: Packed }>(sql, id);
    return row && unpack(row.body);
  }

  /** How far a conversation has caught up: by asking (`looked_at`), or by being told with a message (`told_at`). */
  bookmark(conversation: Conversation, mark: "looked_at" | "told_at"): ReceiptId {
    this.#conversations.meet(conversation);
    return (
      this.#db.get<{ at: number }>(`SELECT ${mark} AS at FROM conversations WHERE id = ?`, conversation.id)?.at ?? 0
    );
  }

  /** It does not pass a receipt whose write is still under way. */
  setBookmark(conversation: Conversation, mark: "looked_at" | "told_at", id: ReceiptId): void {
    const open = "SELECT receipt - 1 FROM changes INDEXED BY changes_pending WHERE pending IS NOT NULL LIMIT 1";
    const sql = `UPDATE conversations SET ${mark} = max(${mark}, min(?1, coalesce((${open}), ?1))) WHERE id = ?2`;
    this.#db.run(sql, id, conversation.id);
  }

  /** What it was told since then never reached the model, and is news again. */
  untell(conversation: string, toldAt: ReceiptId): void {
    this.#db.run("UPDATE conversations SET told_at = min(told_at, ?) WHERE id = ?", toldAt, conversation);
  }

  summaries(id: ReceiptId, tool: string, limit: number, offset = 0): Summaries {
    return finish(this.summarising(id, tool, limit, offset));
  }

  /** Every document that the receipt changed. */
  *summarising(id: ReceiptId, tool: string, limit = -1, offset = 0): Work<Summaries> {
    type Group = Record<"first" | "last" | "steps" | "typed" | "erased" | "total", number> & Pick<Step, "obstacle">;
    type Ends = Pick<Step, "path" | "moved_from" | "before" | "after" | "mode_before" | "mode_after"> & {
      tally: string;
    };
    const groups = this.#db.all<Group>(SUMMARIES, id, limit, offset);
    const changes = yield* mapping(groups, ({ first, last, steps, typed, erased, obstacle }): ChangeSummary | [] => {
      const ends = this.#db.get<Ends>(
        `SELECT z.path, z.moved_from, a.before, z.after, z.tally, a.mode_before, z.mode_after
          FROM changes a, changes z WHERE a.id = ? AND z.id = ?`,
        first,
        last,
      );
      if (!ends) return [];
      const { path, moved_from: from, before, after } = ends;
      const summary: ChangeSummary = { path, before, after, undoable: !obstacle, ...(obstacle && { obstacle }) };
      if (ends.mode_before !== null && ends.mode_after !== null && ends.mode_before !== ends.mode_after)
        summary.mode = { before: ends.mode_before, after: ends.mode_after };
      if (from !== null && isInTrash(path)) return { ...summary, path: from, move: "trashed" };
      if (from !== null) return { ...summary, move: isInTrash(from) ? "restored" : { from } };
      const tally = JSON.parse(ends.tally) ?? undefined;
      // A command may write a file twice, and the last step's lines would not say all.
      if (steps > 1 && (tool === TYPING || tool === BUSY_ACT.tool || tally?.unit === "lines"))
        return { ...summary, tally: { unit: "characters", added: typed, removed: erased } };
      return { ...summary, tally };
    });
    return { changes: changes.flat(), changeCount: groups[0]?.total ?? 0 };
  }

  /** Stored once for each content. */
  #keep(served: Served): string {
    const key = hash("sha256", JSON.stringify(served), "base64url");
    if (this.#db.get("SELECT 1 FROM served WHERE hash = ?", key))
      this.#db.run("UPDATE served SET used_at = ? WHERE hash = ?", Date.now(), key);
    else this.#db.run("INSERT INTO served VALUES (?, ?, ?)", key, Date.now(), pack(served));
    return key;
  }

  #toReceipt(row: Row): Receipt {
    const parsed = (text: string | null) => (text === null ? undefined : JSON.parse(text));
    const { id, at, tool, kind } = row;
    const isPartlyUndone = kind === "change" && !row.undone_by && !!this.#db.get(`SELECT 1 FROM ${UNDONE_PARTS}`, id);
    // What a move has left, it goes on to mend, or names in a note of its own.
    const left = kind === "change" && tool !== MOVING ? this.leftBy(id) : [];
    return {
      ...standingIn(row),
      at,
      tool,
      conversation: conversationIn(row),
      turn: row.turn === null ? undefined : { number: row.turn, prompt: row.prompt ?? "" },
      asked: parsed(row.asked),
      pointers: parsed(row.pointers) ?? [],
      ...(kind === "change" ? this.summaries(id, tool, SHOWN_CHANGES) : { changes: [], changeCount: 0 }),
      refusal: parsed(row.refusal),
      note: left.length > 0 ? `${row.note ?? ""} ${noteOn(left)}`.trim() : (row.note ?? undefined),
      servedSize: row.served_size ?? undefined,
      redoes: parsed(row.redoes),
      isPartlyUndone: isPartlyUndone || undefined,
      outsideFence: row.outside_fence === 1 || undefined,
    };
  }
}
