import { WAKE_TITLE } from "../../model/own-tools.ts";
import { type Conversation, HOOKS } from "../../model/receipt.ts";
import type { McpConversation } from "../../model/wire/conversation.ts";
import type { EventBus } from "../events.ts";
import type { Database } from "../state/database.ts";

/** What `conversationIn` needs of a row of `conversations c`. */
export const CONVERSATION_COLUMNS =
  "c.id AS conversation, c.kind AS author, c.client, c.started_at, c.folder, c.title, c.heard";

export interface ConversationRow {
  conversation: string;
  author: Conversation["kind"];
  client: string;
  started_at: number;
  folder: string | null;
  title: string | null;
  heard: string | null;
}

export const conversationIn = (row: ConversationRow): Conversation => ({
  id: row.conversation,
  kind: row.author,
  client: row.client,
  startedAt: row.started_at,
  folder: row.folder ?? undefined,
  title: row.title ?? undefined,
  heard: row.heard === null ? undefined : JSON.parse(row.heard),
});

const LONGEST_NAME = 120;

/** A prompt as the name of a turn. It must have been scrubbed, since half of a secret would no longer be found. */
function nameOf(prompt: string): string {
  const line = prompt.trim().replace(/\s+/g, " ");
  return line.length > LONGEST_NAME ? `${line.slice(0, LONGEST_NAME).toWellFormed()}…` : line;
}

/** Who has called, and the turns that each has taken. */
export class Conversations {
  readonly #db: Database;
  readonly #events: EventBus;

  constructor(db: Database, events: EventBus) {
    this.#db = db;
    this.#events = events;
  }

  get(id: string): Conversation | undefined {
    const row = this.#db.get<ConversationRow>(`SELECT ${CONVERSATION_COLUMNS} FROM conversations c WHERE id = ?`, id);
    return row && conversationIn(row);
  }

  /** Its bookmarks start where history stood when it began. */
  meet({ id, kind, client, startedAt, folder }: Conversation): void {
    if (this.#db.get("SELECT 1 FROM conversations WHERE id = ?", id)) return;
    const start = "(SELECT coalesce(max(id), 0) FROM (SELECT id FROM receipts WHERE at < ?4 ORDER BY id DESC LIMIT 1))";
    const sql = `INSERT INTO conversations (id, kind, client, started_at, folder, looked_at, told_at)
      VALUES (?1, ?2, ?3, ?4, ?5, ${start}, ${start})`;
    this.#db.run(sql, id, kind, client, startedAt, folder ?? null);
  }

  /** Later receipts belong to this turn. The same `key` again changes nothing. */
  beginTurn(conversation: Conversation, key: string, prompt: string): void {
    const { id } = conversation;
    if (this.#hasTurn(id, key)) return;
    this.#db.transaction(() => {
      this.meet(conversation);
      const sql =
        "INSERT INTO turns SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM turns WHERE conversation = ?1";
      this.#db.run(sql, id, key, Date.now(), nameOf(prompt));
      // Every wake has the same words, so they would tell no two conversations apart.
      if (prompt === WAKE_TITLE) return;
      this.#db.run("UPDATE conversations SET title = ? WHERE id = ? AND title IS NULL", nameOf(prompt), id);
    });
  }

  /** The number of the turn that it is in. Null before its first. */
  turnOf(id: string): number | null {
    const sql = "SELECT max(number) AS turn FROM turns WHERE conversation = ?";
    return this.#db.get<{ turn: number | null }>(sql, id)?.turn ?? null;
  }

  /** The conversation that an MCP server speaks for, brought up to date with what the server says of it. */
  admit(said: McpConversation, scrub: (prompt: string) => string): Conversation {
    const { client, startedAt, folder, session, turn, firstPrompt, isSubagent } = said;
    const id = this.#idOf(said);
    const conversation: Conversation = { id, kind: "mcp", client, startedAt, folder };
    const before = this.get(id);
    const own = this.#db.get("SELECT 1 FROM conversations WHERE id = ? AND server = ?", id, said.id) !== undefined;
    // A session that is resumed has a new server, and its hooks may have been turned off meanwhile.
    const kept = own || isSubagent ? (before?.heard ?? []) : [];
    const heard = HOOKS.filter((hook) => !said.hooksAreOff && (kept.includes(hook) || said.heard?.includes(hook)));
    const title = before?.title ?? (firstPrompt === undefined ? undefined : nameOf(scrub(firstPrompt)));
    // With nothing to keep, it is met with its first receipt.
    if (session === undefined && !turn) return { ...conversation, heard };
    const isNews = !before || title !== before.title || heard.join() !== before.heard?.join();
    if (isNews || !(own || isSubagent))
      this.#db.transaction(() => {
        this.meet(conversation);
        const sql =
          "UPDATE conversations SET session = ?, title = ?, heard = ?, server = coalesce(?, server) WHERE id = ?";
        this.#db.run(sql, session ?? null, title ?? null, JSON.stringify(heard), isSubagent ? null : said.id, id);
      });
    if (turn && !this.#hasTurn(id, turn.key)) this.beginTurn(conversation, turn.key, scrub(turn.prompt));
    const now = { ...conversation, startedAt: before?.startedAt ?? startedAt, title, heard };
    if (isNews) this.#events.emit("conversation.changed", now);
    return now;
  }

  /** Drops the prompts up to a time that no receipt needs. A session keeps its id, since a fence may name it. */
  forget(until: number): void {
    const isSpent = "id NOT IN (SELECT conversation FROM receipts)";
    const sql = `UPDATE turns SET prompt = '' WHERE at <= ? AND prompt != ''
      AND NOT EXISTS (SELECT 1 FROM receipts r WHERE r.conversation = turns.conversation AND r.turn = turns.number)`;
    this.#db.run(sql, until);
    this.#db.run(`UPDATE conversations SET title = NULL WHERE ${isSpent} AND started_at <= ?`, until);
    this.#db.run(`DELETE FROM conversations WHERE ${isSpent} AND session IS NULL`);
    this.#db.run("DELETE FROM turns WHERE conversation NOT IN (SELECT id FROM conversations)");
  }

  #hasTurn(conversation: string, key: string): boolean {
    return this.#db.get("SELECT 1 FROM turns WHERE conversation = ? AND key = ?", conversation, key) !== undefined;
  }

  /**
   * A server connects before its client names a session, and the person may already have picked it for the queue or a
   * fence. So its first session keeps the server's id.
   */
  #idOf({ id, session }: McpConversation): string {
    if (session === undefined) return id;
    const known = this.#db.get<{ id: string }>("SELECT id FROM conversations WHERE session = ?", session);
    const isTaken = () => this.#db.get("SELECT 1 FROM conversations WHERE id = ? AND session IS NOT NULL", id);
    return known?.id ?? (isTaken() ? `session:${session}` : id);
  }
}
