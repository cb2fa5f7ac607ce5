import { afterMove } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import type { QueueItem, QueueState } from "../../model/wire/attention.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import type { Database } from "../state/database.ts";
import type { CardFiles } from "./card-files.ts";
import { followDocuments } from "./coverage.ts";
import type { Resolver } from "./resolver.ts";

interface Parts {
  background: Background;
  cardFiles: CardFiles;
  db: Database;
  documents: Documents;
  events: EventBus;
  locator: Locator;
  resolver: Resolver;
}

export interface Queued extends Pick<QueueItem, "id" | "pointer" | "note" | "addedAt" | "byPerson" | "pulledAt"> {
  /** The closed files that its cards showed when the person queued them. A card added later opens nothing (A3). */
  disclosed: string[];
}

interface Row {
  id: number;
  pointer: string;
  note: string;
  added_at: number;
  by_person: number;
  disclosed: string;
  pulled_at: number | null;
}

const MOST_ITEMS = 500;
const PULLED_KEPT = 200;
const PULLED_SHOWN = 20;

/** What the person has set aside for an agent, and which agents are there to take it. */
export class Queue {
  readonly #parts: Parts;
  readonly #connected = new Map<string, { conversation: Conversation; lastActiveAt: number; connections: number }>();
  #recipient: string | null = null;
  #entries: Queued[] | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on("document.moved", ({ from, to }) =>
      this.#rewrite((pointer) => ({ ...pointer, path: afterMove(pointer.path, from, to) })),
    );
    parts.db.replaced.on(() => this.#changed());
    followDocuments(
      parts,
      () => this.waiting().map(({ pointer }) => pointer),
      () => this.#announce(),
    );
  }

  /** Waiting or lately pulled, oldest first. */
  all(): Queued[] {
    this.#entries ??= this.#parts.db.all<Row>("SELECT * FROM queue ORDER BY id").map((row) => ({
      id: row.id,
      pointer: JSON.parse(row.pointer),
      note: row.note,
      addedAt: row.added_at,
      byPerson: row.by_person === 1,
      disclosed: JSON.parse(row.disclosed),
      pulledAt: row.pulled_at ?? undefined,
    }));
    return this.#entries;
  }

  waiting(): Queued[] {
    return this.all().filter(({ pulledAt }) => pulledAt === undefined);
  }

  state(): QueueState {
    const describe = ({ disclosed, ...item }: Queued) => ({
      ...item,
      ...this.#parts.resolver.describe(item.pointer, disclosed),
    });
    const pulled = this.all().filter(({ pulledAt }) => pulledAt !== undefined);
    return {
      items: this.waiting().map(describe),
      pulled: pulled
        .sort((a, b) => (b.pulledAt ?? 0) - (a.pulledAt ?? 0))
        .slice(0, PULLED_SHOWN)
        .map(describe),
      conversations: Array.from(this.#connected.values(), ({ conversation, lastActiveAt }) => ({
        ...conversation,
        lastActiveAt,
      })),
      recipient: this.recipient,
    };
  }

  /** The same pointer twice is one item, with both notes. */
  add(
    pointers: Pointer[],
    { note = "", byPerson, callId }: { note?: string; byPerson: boolean; callId?: string },
  ): void {
    const { db } = this.#parts;
    if (callId !== undefined && db.get("SELECT 1 FROM queue WHERE call_id = ?", callId)) return;
    if (this.waiting().length + pointers.length > MOST_ITEMS)
      throw new Refusal(
        "TOO_LARGE",
        `The queue holds at most ${MOST_ITEMS} items.`,
        "Have an agent pull it, or remove some.",
      );
    const targets = pointers.map((pointer) => this.#parts.locator.locate(pointer));
    const waiting = new Map(
      this.waiting().flatMap((item) =>
        item.byPerson === byPerson ? [[JSON.stringify(this.#parts.locator.repinned(item.pointer)), item]] : [],
      ),
    );
    db.transaction(() => {
      for (const target of targets) {
        const pointer = JSON.stringify(target.pointer);
        const twin = waiting.get(pointer);
        if (twin) db.run("DELETE FROM queue WHERE id = ?", twin.id);
        const notes = [...new Set([twin?.note, note.trim()])].filter(Boolean).join("\n");
        const disclosed = byPerson ? this.#parts.cardFiles.closedFilesOf(target) : [];
        db.run(
          "INSERT INTO queue (pointer, note, added_at, by_person, disclosed, call_id) VALUES (?, ?, ?, ?, ?, ?)",
          pointer,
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
    this.#update("DELETE FROM queue WHERE id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
  }

  resend(id: number): void {
    this.#update("UPDATE queue SET pulled_at = NULL, added_at = ? WHERE id = ?", Date.now(), id);
  }

  markPulled(ids: number[], at = Date.now()): void {
    const { db } = this.#parts;
    db.run("UPDATE queue SET pulled_at = ? WHERE id IN (SELECT value FROM json_each(?))", at, JSON.stringify(ids));
    const oldest = "SELECT id FROM queue WHERE pulled_at < ?1 ORDER BY pulled_at DESC LIMIT -1 OFFSET ?2";
    this.#update(`DELETE FROM queue WHERE id IN (${oldest})`, at, PULLED_KEPT);
  }

  repin(): void {
    this.#rewrite((pointer) => this.#parts.locator.repinned(pointer));
  }

  /** The conversation that the queue is for, as long as it is connected. */
  get recipient(): string | null {
    return this.#recipient !== null && this.#connected.has(this.#recipient) ? this.#recipient : null;
  }

  get connectedCount(): number {
    return this.#connected.size;
  }

  address(recipient: string | null): void {
    this.#recipient = recipient;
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
    // The list shows minutes, and telling it means resolving every item.
    const shows = Date.now() - entry.lastActiveAt > 30_000;
    if (shows) entry.lastActiveAt = Date.now();
    if (shows) this.#changed();
  }

  #rewrite(change: (pointer: Pointer) => Pointer): void {
    for (const { id, pointer } of this.all()) {
      const changed = JSON.stringify(change(pointer));
      if (changed !== JSON.stringify(pointer)) this.#update("UPDATE queue SET pointer = ? WHERE id = ?", changed, id);
    }
  }

  #update(sql: string, ...values: (string | number)[]): void {
    this.#parts.db.run(sql, ...values);
    this.#changed();
  }

  #isAnnouncing = false;

  /** Told once the change that is under way, which may be inside a transaction, has ended. */
  #changed(): void {
    this.#entries = undefined;
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    queueMicrotask(() => {
      this.#isAnnouncing = false;
      this.#entries = undefined;
      this.#parts.background.run(() => this.#announce());
    });
  }

  #announce(): void {
    this.#parts.events.emit("queue.changed", this.state());
  }
}
