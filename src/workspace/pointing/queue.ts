import { Refusal } from "../../model/errors.ts";
import { isPlanCopy } from "../../model/own-tools.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { type Illustration, isThread, joinPictures } from "../../model/remark.ts";
import type { QueueState, Recipients } from "../../model/wire/attention.ts";
import { finish } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { QUEUE } from "../anchors/anchors.ts";
import type { EventBus } from "../events.ts";
import type { ChangeLog } from "../log/log.ts";
import { FEW, runInSlices, type Work } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { movedSince } from "./moved-since.ts";
import { takesLongToRead } from "./places.ts";
import { RemarkList, type RemarkListParts } from "./remark-list.ts";
import { isQueued, type Placing, type Remark, type Remarks } from "./remarks.ts";
import { ReturningTabs } from "./returning-tabs.ts";

interface Parts extends RemarkListParts {
  access: Access;
  db: Database;
  events: EventBus;
  fence: { readonly isUp: boolean };
  log: ChangeLog;
  records: Records;
  remarks: Remarks;
}

interface Adding extends Illustration {
  note?: string;
  replacement?: string;
  byPerson: boolean;
  callId?: string;
}

const MOST_ITEMS = 500;

/** The remarks that are not yet sent, and which agents are there to take them. */
export class Queue {
  readonly tabs: ReturningTabs;
  readonly #parts: Parts;
  readonly #connected = new Map<string, { conversation: Conversation; lastActiveAt: number; connections: number }>();
  readonly #list: RemarkList;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.tabs = new ReturningTabs(parts);
    this.#list = new RemarkList(
      parts,
      () => void runInSlices(this.#announcingMoves(), parts.background.signal).catch(console.error),
    );
    parts.remarks.changed.on(() => this.#changed());
    parts.events.on("conversation.changed", (conversation) => {
      const entry = this.#connected.get(conversation.id);
      if (entry) entry.conversation = conversation;
      if (entry) this.#changed();
    });
  }

  /** Oldest first, as they stand at this moment. */
  waiting(): Remark[] {
    return this.#parts.remarks.all().filter(isQueued);
  }

  /** Does the long part of handing over the cards that wait. */
  *foreseeingCards(): Work {
    const { remarks, resolver } = this.#parts;
    const waiting = remarks.lastSeen().filter((remark) => remark.anchor.pointer.kind === "cards" && isQueued(remark));
    for (const { anchor } of waiting) {
      if (waiting.length > FEW) yield;
      yield* resolver.foreseeing(anchor.pointer);
    }
  }

  state(): QueueState {
    const all = this.#list.items(this.#parts.remarks.all());
    const { items = [], pulled = [] } = Object.groupBy(all, ({ state }) => (state === "queued" ? "items" : "pulled"));
    return { items, pulled: pulled.sort((a, b) => (b.pulledAt ?? 0) - (a.pulledAt ?? 0)), ...this.recipients() };
  }

  recipients(): Recipients {
    const chosen = this.#chosen();
    return {
      conversations: Array.from(this.#connected.values(), ({ conversation, lastActiveAt }) => ({
        ...conversation,
        lastActiveAt,
      })),
      recipient: chosen?.id ?? null,
      absent: chosen && !this.#connected.has(chosen.id) ? chosen : undefined,
    };
  }

  /** The same pointer twice is one item, with both notes. */
  add(pointers: Pointer[], adding: Adding): void {
    finish(this.adding(pointers, adding));
  }

  /** Among many pointers or cards it pauses, with their anchors placed. The items then join the queue all at once, or none does. */
  *adding(pointers: Pointer[], adding: Adding): Work {
    const { anchors, cardFiles, locator, log, remarks } = this.#parts;
    const { replacement, byPerson, callId, ...shown } = adding;
    if (remarks.madeBy(callId) !== undefined) return;
    if (replacement !== undefined && (pointers.length !== 1 || pointers[0]?.kind !== "passage"))
      throw new Refusal("INVALID", "A replacement is for one passage.");
    if (shown.marks?.length && (pointers.length !== 1 || pointers[0]?.kind !== "region"))
      throw new Refusal("INVALID", "Marks are for one region.");
    this.#checkRoom(this.waiting(), pointers.length);
    const unused: Placing[] = [];
    const began = log.steps.latestId();
    const find = (pointer: Pointer) => {
      const target = locator.locate(movedSince(log, began, pointer));
      return { target, disclosed: byPerson ? cardFiles.closedFilesOf(target) : [], step: log.steps.settledId() };
    };
    try {
      for (const pointer of pointers) {
        if (pointers.length > FEW) yield;
        yield* locator.foresee(pointer) ?? [];
        const found = find(pointer);
        const isLarge = takesLongToRead(found.target);
        if (isLarge) yield;
        const { target, disclosed } = !isLarge || found.step === log.steps.latestId() ? found : find(pointer);
        const placing = yield* remarks.placing(target, disclosed);
        unused.push(placing);
        if (isLarge) yield;
        this.#list.foresee(placing);
        if (isLarge) yield;
      }
      // A retry may have overtaken this call.
      if (remarks.madeBy(callId) !== undefined) return;
      this.#join(unused, adding);
      unused.length = 0;
    } finally {
      if (unused.length > 0) anchors.drop(unused.map(({ anchor }) => anchor.id));
    }
  }

  #checkRoom(waiting: Remark[], more: number): void {
    if (waiting.length + more > MOST_ITEMS)
      throw new Refusal(
        "TOO_LARGE",
        `The queue holds at most ${MOST_ITEMS} items.`,
        "Have an agent pull it, or remove some.",
      );
  }

  #join(placings: Placing[], { note = "", replacement, byPerson, callId, ...shown }: Adding): void {
    const { anchors, db, remarks } = this.#parts;
    const before = this.waiting();
    this.#checkRoom(before, placings.length);
    const today = anchors.get(placings.map(({ anchor }) => anchor.id));
    const mayMerge = (item: Remark) =>
      item.byPerson === byPerson &&
      !item.anchor.isLost &&
      item.replacement === undefined &&
      !(item.handing && isThread(item));
    const waiting = new Map(before.filter(mayMerge).map((item) => [JSON.stringify(item.anchor.pointer), item]));
    db.transaction(() => {
      for (const [index, placing] of placings.entries()) {
        const twin = waiting.get(JSON.stringify(today[index]?.pointer));
        const notes = [...new Set([twin?.note, note.trim()])].filter(Boolean).join("\n");
        const marks = [
          ...new Map(
            [twin, shown].flatMap((each) => each?.marks ?? []).map((mark) => [JSON.stringify(mark), mark]),
          ).values(),
        ];
        const pictures = joinPictures(twin?.pictures, shown.pictures);
        const illustration = { ...(marks.length > 0 && { marks }), ...(pictures.length > 0 && { pictures }) };
        remarks.add(placing, { note: notes, replacement, byPerson, callId, ...illustration });
        // Only now, or its pictures would go with it.
        if (twin) remarks.withdraw([twin.id]);
      }
    });
  }

  /** Whether a remark's place is named by the headings above it. They lie outside it, so only where all may read them. */
  namesHeadings(remark: Remark): boolean {
    const { access, fence } = this.#parts;
    const { path } = remark.anchor.pointer;
    // A plan's copy is closed so that agents revise the plan itself, not because it is secret.
    return isThread(remark) && !fence.isUp && (isPlanCopy(path) || !access.isClosed(path));
  }

  /** Sends views every remark again, with today's pointer. Call it when history forgets versions. */
  refresh(): void {
    this.#list.forget();
    this.#changed();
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

  #isAnnouncing = false;

  /** Told once the change that is under way, which may be inside a transaction, has ended. */
  #changed(): void {
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    queueMicrotask(() => {
      this.#isAnnouncing = false;
      this.#parts.background.run(() => this.#announce());
    });
  }

  *#announcingMoves(): Work {
    yield* this.#list.prepare(this.#parts.remarks.lastSeen());
    this.#announce({ ifChanged: true });
  }

  #announce({ ifChanged = false } = {}): void {
    const changes = this.#list.changes(this.#parts.remarks.lastSeen());
    if (ifChanged && Object.values(changes).every(({ length }) => length === 0)) return;
    this.#parts.events.emit("queue.changed", { ...changes, ...this.recipients() });
  }
}
