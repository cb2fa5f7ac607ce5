import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Entry, StreamEntry } from "../../model/wire/drawer.ts";

/** An event costs about this much besides its text, so a long answer waits until it has as much to send. */
const EVENT_OVERHEAD = 80;
const SHORT_ANSWER = 2_000;
const TICK_MS = 40;
const LONGEST_WAIT_MS = 1_000;

/** The whole of an entry, or more text for one that is streaming. */
type Saved = Entry | string;

export interface TimelineListener {
  entry(id: number, entry: Entry): void;
  text(id: number, text: string, state?: StreamEntry["state"]): void;
  unsaved(error: unknown): void;
}

/** What the drawer shows of one chat. It is kept apart from Pi's transcript, so it needs no child and outlives a crash. */
export class Timeline {
  readonly #file: string;
  readonly #listener: TimelineListener;
  readonly #entries: Entry[];
  #stream?: { id: number; entry: StreamEntry; unsent: string; sentAt: number; timer: NodeJS.Timeout };

  constructor(file: string, listener: TimelineListener) {
    this.#file = file;
    this.#listener = listener;
    this.#entries = readEntries(file);
  }

  /** Events from here on continue exactly where this leaves off. */
  snapshot(): Entry[] {
    return this.#entries.map((entry) => ({ ...entry }));
  }

  get length(): number {
    return this.#entries.length;
  }

  at(id: number): Entry | undefined {
    return this.#entries[id];
  }

  /** Gives a function that updates the entry. */
  add<E extends Entry>(entry: E): { id: number; update(change: Partial<E>): void } {
    const id = this.#entries.length;
    this.#entries.push(entry);
    this.update(id, {});
    return { id, update: (change) => this.update(id, change) };
  }

  update<E extends Entry>(id: number, change: Partial<E>): void {
    const entry = { ...(this.#entries[id] as E), ...change };
    this.#entries[id] = entry;
    this.#save(id, entry);
    this.#listener.entry(id, entry);
  }

  /** Hides the answers and thinking from this entry on. */
  discardStreams(from: number): void {
    for (const [offset, { kind }] of this.#entries.slice(from).entries())
      if (kind === "answer" || kind === "thinking") this.update<StreamEntry>(from + offset, { state: "discarded" });
  }

  stream(kind: StreamEntry["kind"], text: string): void {
    if (this.#stream?.entry.kind === kind) {
      this.#stream.unsent += text;
      return;
    }
    // Some models put blank text between their thinking and what follows.
    if (text.trim() === "") return;
    this.endStream("done");
    const entry: StreamEntry = { kind, text, state: "streaming" };
    const { id } = this.add(entry);
    this.#entries[id] = entry;
    this.#stream = { id, entry, unsent: "", sentAt: Date.now(), timer: setInterval(() => this.#tick(), TICK_MS) };
  }

  /** Gives the kind of stream that was open, if any. */
  endStream(state: "done" | "stopped" | "cut"): StreamEntry["kind"] | undefined {
    if (!this.#stream) return undefined;
    const { entry, timer } = this.#stream;
    clearInterval(timer);
    entry.state = state;
    this.#flush(state);
    this.#stream = undefined;
    return entry.kind;
  }

  #tick(): void {
    if (!this.#stream?.unsent) return;
    const { entry, unsent, sentAt } = this.#stream;
    const isWorthIt = unsent.length >= EVENT_OVERHEAD || entry.text.length < SHORT_ANSWER;
    if (isWorthIt || Date.now() - sentAt >= LONGEST_WAIT_MS) this.#flush();
  }

  #flush(state?: StreamEntry["state"]): void {
    const stream = this.#stream;
    if (!stream) return;
    stream.entry.text += stream.unsent;
    // Saved before it is shown, so that a crash loses nothing that the person has seen.
    this.#save(stream.id, state ? stream.entry : stream.unsent);
    this.#listener.text(stream.id, stream.unsent, state);
    stream.unsent = "";
    stream.sentAt = Date.now();
  }

  #save(id: number, saved: Saved): void {
    try {
      // The break comes first, so that a line torn by a crash does not take the next one with it.
      appendFileSync(this.#file, `\n${JSON.stringify([id, saved])}`, { mode: 0o600 });
    } catch (error) {
      this.#listener.unsaved(error);
    }
  }
}

/** 0.1.0 called the pointer to a whole file `page`. It is renamed as it is read, so the file is never rewritten. */
const withTodaysPointers = (key: string, value: unknown) => (key === "kind" && value === "page" ? "whole" : value);

/** The last whole entry for an id counts, with the text that came after it. */
function readEntries(file: string): Entry[] {
  const entries: (Entry | undefined)[] = [];
  for (const line of existsSync(file) ? readFileSync(file, "utf8").split("\n") : []) {
    try {
      const [id, saved]: [number, Saved] = JSON.parse(line, withTodaysPointers);
      const entry = entries[id];
      if (typeof saved !== "string") entries[id] = saved;
      else if (entry && "text" in entry) entry.text += saved;
    } catch {
      // The first line is empty, and a crash may have torn another.
    }
  }
  return Array.from(entries, (entry) =>
    entry ? settled(entry) : { kind: "notice", level: "warning", text: "This part of the chat could not be read." },
  );
}

/** An entry that was still under way when the daemon ended is shown as stopped. */
function settled(entry: Entry): Entry {
  if (!("state" in entry)) return entry;
  if (entry.state === "streaming" || entry.state === "running") return { ...entry, state: "stopped" };
  if (entry.state === "open") return { ...entry, state: "cancelled" };
  return entry.state === "waiting" ? { ...entry, state: "unsent" } : entry;
}
