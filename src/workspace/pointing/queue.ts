import { Refusal } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import type { QueueItem, QueueState } from "../../model/wire/attention.ts";
import { type Anchor, QUEUE } from "../anchors/anchors.ts";
import type { EventBus } from "../events.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { type DescriptionParts, Descriptions } from "./descriptions.ts";

interface Parts extends DescriptionParts {
  db: Database;
  events: EventBus;
  records: Records;
}

export interface Queued extends Pick<QueueItem, "id" | "note" | "addedAt" | "byPerson" | "pulledAt"> {
  anchor: Anchor;
  /** The closed files that its cards showed when the person queued them. A card added later opens nothing (A3). */
  disclosed: string[];
  /** The conversation that it was given to. */
  pulledBy?: string;
}

interface Row {
  id: number;
  anchor: number;
  note: string;
  added_at: number;
  by_person: number;
  disclosed: string;
  pulled_at: number | null;
  pulled_by: string | null;
}

const MOST_ITEMS = 500;
const PULLED_KEPT = 200;
const PULLED_SHOWN = 20;

const isWaiting = ({ pulledAt }: Pick<Queued, "pulledAt">) => pulledAt === undefined;

/** What the person has set aside for an agent, and which agents are there to take it. */
export class Queue {
  readonly #parts: Parts;
  readonly #connected = new Map<string, { conversation: Conversation; lastActiveAt: number; connections: number }>();
  readonly #descriptions: Descriptions;
  #rows: Row[] | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#descriptions = new Descriptions(parts, QUEUE, () => this.#announce());
    parts.db.replaced.on(() => this.#changed());
    parts.events.on("conversation.changed", (conversation) => {
      const entry = this.#connected.get(conversation.id);
      if (entry) entry.conversation = conversation;
      if (entry) this.#changed();
    });
  }

  /** Waiting or lately pulled, oldest first, as they stand at this moment. */
  all(): Queued[] {
    this.#parts.anchors.get(this.#allRows().map(({ anchor }) => anchor));
    return this.#lastSeen();
  }

  waiting(): Queued[] {
    return this.all().filter(isWaiting);
  }

  state(all = this.all()): QueueState {
    const pulled = all.filter((item) => !isWaiting(item)).sort((a, b) => (b.pulledAt ?? 0) - (a.pulledAt ?? 0));
    const shown = this.#descriptions
      .of([...all.filter(isWaiting), ...pulled.slice(0, PULLED_SHOWN)])
      .map(([{ anchor, disclosed, pulledBy, ...item }, described]) => ({ ...item, ...described }));
    const chosen = this.#chosen();
    return {
      items: shown.filter(isWaiting),
      pulled: shown.filter((item) => !isWaiting(item)),
      conversations: Array.from(this.#connected.values(), ({ conversation, lastActiveAt }) => ({
        ...conversation,
        lastActiveAt,
      })),
      recipient: chosen?.id ?? null,
      absent: chosen && !this.#connected.has(chosen.id) ? chosen : undefined,
    };
  }

  /** The same pointer twice is one item, with both notes. */
  add(
    pointers: Pointer[],
    { note = "", byPerson, callId }: { note?: string; byPerson: boolean; callId?: string },
  ): void {
    const { anchors, db } = this.#parts;
    if (callId !== undefined && db.get("SELECT 1 FROM queue WHERE call_id = ?", callId)) return;
    const before = this.waiting();
    if (before.length + pointers.length > MOST_ITEMS)
      throw new Refusal(
        "TOO_LARGE",
        `The queue holds at most ${MOST_ITEMS} items.`,
        "Have an agent pull it, or remove some.",
      );
    const targets = pointers.map((pointer) => this.#parts.locator.locate(pointer));
    const waiting = new Map(
      before.flatMap((item) =>
        item.byPerson === byPerson && !item.anchor.isLost ? [[JSON.stringify(item.anchor.pointer), item]] : [],
      ),
    );
    db.transaction(() => {
      for (const target of targets) {
        const twin = waiting.get(JSON.stringify(target.pointer));
        if (twin) this.remove([twin.id]);
        const notes = [...new Set([twin?.note, note.trim()])].filter(Boolean).join("\n");
        const disclosed = byPerson ? this.#parts.cardFiles.closedFilesOf(target) : [];
        db.run(
          "INSERT INTO queue (anchor, note, added_at, by_person, disclosed, call_id) VALUES (?, ?, ?, ?, ?, ?)",
          anchors.add(QUEUE, target.pointer),
          notes,
          Date.now(),
          byPerson ? 1 : 0,
          JSON.stringify(disclosed),
          callId ?? null,
        );
      }
    });
    this.#changed();
  }

  setNote(id: number, note: string): void {
    this.#update("UPDATE queue SET note = ? WHERE id = ?", note, id);
  }

  remove(ids: number[]): void {
    this.#delete("SELECT value FROM json_each(?)", JSON.stringify(ids));
  }

  resend(id: number): void {
    this.#update("UPDATE queue SET pulled_at = NULL, pulled_by = NULL, added_at = ? WHERE id = ?", Date.now(), id);
  }

  markPulled(ids: number[], by: string, at = Date.now()): void {
    const { db } = this.#parts;
    db.run(
      "UPDATE queue SET pulled_at = ?, pulled_by = ? WHERE id IN (SELECT value FROM json_each(?))",
      at,
      by,
      JSON.stringify(ids),
    );
    const oldest = "SELECT id FROM queue WHERE pulled_at < ?1 ORDER BY pulled_at DESC LIMIT -1 OFFSET ?2";
    this.#delete(oldest, at, PULLED_KEPT);
  }

  /** The conversation that the queue is for, connected or not, until the person chooses again. */
  get recipient(): string | null {
    return this.#chosen()?.id ?? null;
  }

  get connectedCount(): number {
    return this.#connected.size;
  }

  address(recipient: string | null): void {
    const { records } = this.#parts;
    const chosen = this.#connected.get(recipient ?? "")?.conversation;
    if (recipient === null) records.delete(QUEUE, "recipient");
    else if (chosen) records.set(QUEUE, "recipient", chosen);
    else if (recipient !== this.recipient) throw new Refusal("NOT_FOUND", "That conversation is no longer connected.");
    this.#announce();
  }

  connect(conversation: Conversation): () => void {
    const entry = this.#connected.get(conversation.id) ?? { conversation, lastActiveAt: Date.now(), connections: 0 };
    entry.connections++;
    this.#connected.set(conversation.id, entry);
    this.#changed();
    return () => {
      if (--entry.connections === 0) this.#connected.delete(conversation.id);
      this.#changed();
    };
  }

  noteActivity({ id }: Conversation): void {
    const entry = this.#connected.get(id);
    if (!entry) return;
    // The list shows minutes.
    const shows = Date.now() - entry.lastActiveAt > 30_000;
    if (shows) entry.lastActiveAt = Date.now();
    if (shows) this.#changed();
  }

  #chosen(): Conversation | undefined {
    return this.#parts.records.get<Conversation>(QUEUE, "recipient");
  }

  #allRows(): Row[] {
    this.#rows ??= this.#parts.db.all<Row>("SELECT * FROM queue ORDER BY id");
    return this.#rows;
  }

  #lastSeen(): Queued[] {
    return this.#allRows().flatMap((row) =>
      this.#parts.anchors.lastSeen([row.anchor]).map((anchor) => ({
        id: row.id,
        anchor,
        note: row.note,
        addedAt: row.added_at,
        byPerson: row.by_person === 1,
        disclosed: JSON.parse(row.disclosed),
        pulledAt: row.pulled_at ?? undefined,
        pulledBy: row.pulled_by ?? undefined,
      })),
    );
  }

  #delete(selectIds: string, ...values: (string | number)[]): void {
    const { anchors, db } = this.#parts;
    const sql = `DELETE FROM queue WHERE id IN (${selectIds}) RETURNING anchor`;
    db.transaction(() => anchors.drop(db.all<Row>(sql, ...values).map(({ anchor }) => anchor)));
    this.#changed();
  }

  #update(sql: string, ...values: (string | number)[]): void {
    this.#parts.db.run(sql, ...values);
    this.#changed();
  }

  #isAnnouncing = false;

  /** Told once the change that is under way, which may be inside a transaction, has ended. */
  #changed(): void {
    this.#rows = undefined;
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    queueMicrotask(() => {
      this.#isAnnouncing = false;
      this.#rows = undefined;
      this.#parts.background.run(() => this.#announce());
    });
  }

  #announce(): void {
    this.#parts.events.emit("queue.changed", this.state(this.#lastSeen()));
  }
}
