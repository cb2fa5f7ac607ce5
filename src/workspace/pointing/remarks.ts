import { Refusal } from "../../model/errors.ts";
import type { Conversation } from "../../model/receipt.ts";
import {
  isThread,
  joinPictures,
  type RemarkPicture,
  type RemarkState,
  type Reply,
  type Thread,
} from "../../model/remark.ts";
import { Signal } from "../../model/signal.ts";
import type { Work } from "../../model/work.ts";
import { type Anchor, type Anchors, QUEUE } from "../anchors/anchors.ts";
import type { Target } from "../kinds/kind.ts";
import type { Database } from "../state/database.ts";
import { type Places, takesLongToRead, type Written } from "./places.ts";
import type { RemarkPictures } from "./remark-pictures.ts";

interface Parts {
  anchors: Anchors;
  db: Database;
  places: Places;
  remarkPictures: RemarkPictures;
}

/** The last time that an agent was handed a remark. */
interface Handing {
  at: number;
  to: Pick<Conversation, "id" | "client">;
  /** How many replies it had by then. */
  replies: number;
  /** Of its place at that moment. */
  digest?: string;
  /** The agent has had its chance to answer. */
  isOver?: boolean;
}

/** A row of `remarks`. It is the same object until the row changes. */
export interface Stored extends Thread {
  anchor: number;
  /** When it last joined the queue. */
  addedAt: number;
  /** The person has queued it, or has replied in it. */
  byPerson: boolean;
  /** The closed files that its cards showed when the person queued them. A card added later opens nothing (A3). */
  disclosed: string[];
  /** Absent while there is something in it to send. */
  pulledAt?: number;
  closedAt?: number;
  handing?: Handing;
  /** Absent for what version 1 queued, until it is handed over. */
  written?: Written;
  /** Of the requests that added the person's replies (W6). */
  callIds?: string[];
}

export interface Remark extends Omit<Stored, "anchor"> {
  anchor: Anchor;
  stored: Stored;
}

/** The place of a remark that is yet to be added. */
export interface Placing {
  anchor: Anchor;
  disclosed: string[];
  written: Written;
}

interface Row {
  id: number;
  anchor: number;
  note: string;
  added_at: number;
  by_person: number;
  disclosed: string;
  pulled_at: number | null;
  closed_at: number | null;
  thread: string;
}

const FINISHED_KEPT = 200;

export function stateOf(remark: Omit<Stored, "anchor">): RemarkState {
  if (remark.closedAt !== undefined) return "closed";
  if (remark.pulledAt === undefined) return "queued";
  if (!isThread(remark)) return "done";
  const { agent, replies, handing } = remark;
  // A reply that was written before the agent had the person's last words does not answer them.
  const isAnswered = replies.slice(handing?.replies).some((reply) => reply.agent);
  return isAnswered || (agent && replies.every((reply) => reply.agent)) ? "answered" : "waiting";
}

export const isQueued = (remark: Omit<Stored, "anchor">): boolean => stateOf(remark) === "queued";

export const isFinished = (remark: Omit<Stored, "anchor">): boolean => ["closed", "done"].includes(stateOf(remark));

export const noSuchRemark = (id: number): Refusal =>
  new Refusal("NOT_FOUND", `There is no open remark ${id} that you may see.`, "See remark_list.");

const fromRow = (row: Row): Stored => ({
  replies: [],
  ...JSON.parse(row.thread),
  id: row.id,
  anchor: row.anchor,
  note: row.note,
  addedAt: row.added_at,
  byPerson: row.by_person === 1,
  disclosed: JSON.parse(row.disclosed),
  pulledAt: row.pulled_at ?? undefined,
  closedAt: row.closed_at ?? undefined,
});

/** Every remark: an anchor with a thread. Nothing here forgets one that is open (R1). */
export class Remarks {
  /** It may be told inside a transaction. */
  readonly changed = new Signal<[]>();
  readonly #parts: Parts;
  #rows: Map<number, Stored> | undefined;
  /** Rows that have been written. They are read again until the transaction around the write has ended. */
  readonly #unsure = new Set<number>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.db.replaced.on(() => {
      this.#rows = undefined;
      this.changed.emit();
    });
  }

  /** Oldest first, as they stand on disk at this moment. */
  all(): Remark[] {
    this.#parts.anchors.get(this.#stored().map(({ anchor }) => anchor));
    return this.lastSeen();
  }

  /** Without a look at the disk. */
  lastSeen(): Remark[] {
    return this.#stored().flatMap((stored) =>
      this.#parts.anchors.lastSeen([stored.anchor]).map((anchor) => ({ ...stored, anchor, stored })),
    );
  }

  find(id: number): Remark | undefined {
    const stored = this.#read(id);
    const [anchor] = stored ? this.#parts.anchors.get([stored.anchor]) : [];
    return stored && anchor && { ...stored, anchor, stored };
  }

  get(id: number): Remark {
    const remark = this.find(id);
    if (!remark) throw new Refusal("NOT_FOUND", "That remark is no longer there.");
    return remark;
  }

  /** The remark that this call has already made (W6). */
  madeBy(callId: string | undefined): number | undefined {
    return this.#parts.db.get<Row>("SELECT id FROM remarks WHERE call_id = ?", callId ?? null)?.id;
  }

  /** The long part of adding a remark. Whoever does not go on to `add` it drops the anchor. */
  *placing(target: Target, disclosed: string[]): Work<Placing> {
    const { anchors, db, places } = this.#parts;
    const id = anchors.add(QUEUE, target.pointer);
    try {
      if (takesLongToRead(target)) yield;
      return db.transaction(() => {
        const [anchor] = anchors.get([id]) as [Anchor];
        return { anchor, disclosed, written: places.written({ anchor, disclosed }) };
      });
    } catch (error) {
      anchors.drop([id]);
      throw error;
    }
  }

  /** Drops the anchors that a crash left between `placing` and `add`. */
  tidy(): void {
    const sql = "SELECT id FROM anchors WHERE holder = ? AND id NOT IN (SELECT anchor FROM remarks)";
    const ids = this.#parts.db.all<{ id: number }>(sql, QUEUE).map(({ id }) => id);
    if (ids.length > 0) this.#parts.anchors.drop(ids);
  }

  /** It starts in the queue, unless an agent (`author`) opens it. */
  add(
    placing: Placing,
    given: Pick<Stored, "note" | "replacement" | "marks" | "pictures" | "byPerson"> & {
      author?: Conversation;
      callId?: string;
    },
  ): number {
    const { db, places } = this.#parts;
    const { anchor, disclosed } = placing;
    const { note, replacement, marks, pictures, byPerson, author, callId = null } = given;
    const sql = `INSERT INTO remarks (anchor, note, added_at, by_person, disclosed, call_id, thread)
      VALUES (?, ?, ?, ?, ?, ?, ?)`;
    return db.transaction(() => {
      const written = places.keep(placing, marks);
      const thread = JSON.stringify({ written, replacement, marks, pictures, agent: author?.client });
      const id = db.run(sql, anchor.id, note, Date.now(), Number(byPerson), JSON.stringify(disclosed), callId, thread);
      this.#touch(id);
      if (author) this.markHanded([this.get(id)], author);
      return id;
    });
  }

  /** A note that reaches us after its item has gone out is sent after it. */
  setNote(id: number, note: string): void {
    this.#update(id, (stored) =>
      stored.note === note || stored.agent ? {} : { note, ...(!isQueued(stored) && toSend()) },
    );
  }

  /** As with a note, a picture that comes after its item has gone out is sent after it. */
  setPictures(id: number, pictures: RemarkPicture[]): void {
    const before = this.get(id);
    this.#update(id, (stored) => ({ pictures, ...(!isQueued(stored) && toSend()) }));
    this.#parts.remarkPictures.release(picturesIn(before));
  }

  /** Takes back what is not yet sent. What an agent has had of a thread stays, until the person closes it. */
  withdraw(ids: number[]): void {
    this.#parts.db.transaction(() => {
      for (const stored of ids.flatMap((id) => this.#read(id) ?? [])) {
        const { id, handing, replies } = stored;
        if (!handing || !isThread(stored)) this.#delete(stored);
        else if (isQueued(stored))
          this.#update(id, () => ({
            pulledAt: handing.at,
            replies: replies.filter(({ agent }, index) => agent || index < handing.replies),
          }));
      }
    });
  }

  resend(id: number): void {
    this.#update(id, toSend);
  }

  /** Call it only once the agent has been handed them. One that the person has since said more in stays queued (R1). */
  markHanded(handed: Thread[], by: Conversation, at = Date.now()): void {
    const to = { id: by.id, client: by.client };
    for (const { id, note, replies, pictures } of handed) {
      const remark = this.find(id);
      if (remark?.note !== note || remark.replies.length !== replies.length) continue;
      if (joinPictures(pictures, remark.pictures).length > (pictures?.length ?? 0)) continue;
      const now = this.#parts.places.written(remark);
      const handing = { at, to, replies: remark.replies.length, digest: now.digest };
      this.#update(remark.id, ({ written = now }) => ({ pulledAt: at, handing, written }));
      if (isThread(remark)) this.#parts.anchors.expectRewording(remark.anchor.id);
    }
    this.#forgetFinished(at);
  }

  /** The conversation has ended its turn, or handed in its work. What it has left alone by now, it has passed over. */
  endTurn(conversation: string): void {
    for (const { id, handing } of this.#stored().filter((stored) => stateOf(stored) === "waiting"))
      if (handing?.to.id === conversation && !handing.isOver)
        this.#update(id, () => ({ handing: { ...handing, isOver: true } }));
  }

  /** The person's reply joins the queue, and opens a closed thread again. It points at the `rewording` that they saw. */
  reply(id: number, text: string, callId: string, pictures?: RemarkPicture[], rewording?: string): void {
    const { anchor, replies, callIds = [] } = this.get(id);
    if (callIds.includes(callId)) return;
    if (rewording) this.#parts.anchors.acceptRewording(anchor.id, rewording);
    const reply = { at: Date.now(), text, pictures };
    this.#update(id, () => ({
      ...toSend(),
      byPerson: true,
      replies: [...replies, reply],
      callIds: [...callIds, callId],
    }));
  }

  answer(id: number, { client }: Conversation, { text, done }: Pick<Reply, "text" | "done">): void {
    this.#update(id, ({ replies }) => ({ replies: [...replies, { at: Date.now(), text, agent: client, done }] }));
  }

  markApplied(id: number): void {
    this.#update(id, () => ({ isApplied: true }));
  }

  close(ids: number[]): void {
    const at = Date.now();
    this.#parts.db.transaction(() => {
      for (const id of ids) this.#update(id, ({ closedAt = at }) => ({ closedAt }));
      this.#forgetFinished(at);
    });
  }

  reopen(id: number): void {
    this.#update(this.get(id).id, () => ({ closedAt: undefined }));
  }

  #forgetFinished(before: number): void {
    const endOf = ({ closedAt, pulledAt = 0 }: Stored) => closedAt ?? pulledAt;
    const all = this.#rows ? [...this.#rows.values()] : this.#stored();
    const finished = all.filter((stored) => endOf(stored) < before && isFinished(stored));
    for (const { id } of finished.sort((a, b) => endOf(b) - endOf(a)).slice(FINISHED_KEPT)) {
      const stored = this.#read(id);
      if (stored && isFinished(stored)) this.#delete(stored);
    }
  }

  #stored(): Stored[] {
    const { db } = this.#parts;
    this.#rows ??= new Map(db.all<Row>("SELECT * FROM remarks").map((row) => [row.id, fromRow(row)]));
    for (const id of this.#unsure) {
      const stored = this.#read(id);
      if (stored) this.#rows.set(id, stored);
      else this.#rows.delete(id);
    }
    if (!db.isInTransaction) this.#unsure.clear();
    return [...this.#rows.values()].sort((a, b) => a.id - b.id);
  }

  #read(id: number): Stored | undefined {
    const row = this.#parts.db.get<Row>("SELECT * FROM remarks WHERE id = ?", id);
    return row && fromRow(row);
  }

  #update(id: number, change: (stored: Stored) => Partial<Stored>): void {
    const stored = this.#read(id);
    if (!stored) return;
    const next = { ...stored, ...change(stored) };
    const { id: _, anchor, disclosed, note, addedAt, byPerson, pulledAt = null, closedAt = null, ...thread } = next;
    this.#parts.db.run(
      "UPDATE remarks SET note = ?, added_at = ?, by_person = ?, pulled_at = ?, closed_at = ?, thread = ? WHERE id = ?",
      ...[note, addedAt, Number(byPerson), pulledAt, closedAt, JSON.stringify(thread), id],
    );
    this.#touch(id);
  }

  #delete(stored: Stored): void {
    const { id, anchor } = stored;
    this.#parts.db.run("DELETE FROM remarks WHERE id = ?", id);
    this.#parts.anchors.drop([anchor]);
    this.#parts.remarkPictures.release(picturesIn(stored));
    this.#touch(id);
  }

  #touch(id: number): void {
    this.#unsure.add(id);
    this.changed.emit();
  }
}

const picturesIn = ({ pictures = [], replies, written }: Omit<Stored, "anchor">): string[] => [
  ...joinPictures(pictures, ...replies.map((reply) => reply.pictures)).flatMap(({ id }) => id ?? []),
  ...(written?.crop ? [written.crop] : []),
];

const toSend = (): Partial<Stored> => ({ pulledAt: undefined, closedAt: undefined, addedAt: Date.now() });
