import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { Root } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { parseLink } from "../../model/link.ts";
import { describeChange, type Receipt } from "../../model/receipt.ts";
import { counted } from "../../model/text.ts";
import type { ToolResult } from "../../model/tool.ts";
import type { ChangesEntry, Entry, StreamEntry, ToolEntry } from "../../model/wire/drawer.ts";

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

  /** Gives a function that updates the entry. */
  add<E extends Entry>(entry: E): { id: number; update(change: Partial<E>): void } {
    const id = this.#entries.length;
    let current = entry;
    const update = (change: Partial<E>) => {
      current = { ...current, ...change };
      this.#entries[id] = current;
      this.#save(id, current);
      this.#listener.entry(id, current);
    };
    update({});
    return { id, update };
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
  endStream(state: "done" | "stopped"): StreamEntry["kind"] | undefined {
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

const SHOWN_CHARACTERS = 1_500;
const TARGET_FIELDS = ["query", "path", "link", "title", "board", "url"];

const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

export function runningRow(name: string, args: unknown, roots: Root[]): ToolEntry {
  const fields: Record<string, unknown> = { ...(args as object) };
  const target = TARGET_FIELDS.map((field) => fields[field]).find((value) => typeof value === "string") ?? "";
  return {
    kind: "tool",
    name: shortened(name, 64),
    target: shortened(unlessRefused(() => parseLink(target, roots).path) ?? target, 200),
    state: "running",
    summary: "",
    input: shortened(JSON.stringify(args ?? {}, null, 2), SHOWN_CHARACTERS),
    output: "",
    citations: [],
  };
}

/** What a row says once its call is answered: the refusal, the change, the citations or the version read. */
export function finishedRow(row: ToolEntry, result: ToolResult, receipt: Receipt | undefined): ToolEntry {
  const text = result.content.map((block) => (block.type === "text" ? block.text : "[picture]")).join("\n");
  const touched = receipt?.changes[0] ?? receipt?.pointers[0];
  const done = { ...row, target: row.target || (touched?.path ?? ""), output: shortened(text, SHOWN_CHARACTERS) };
  if (result.isError) return { ...done, state: "refused", summary: shortened(text, 400), output: "" };
  if (receipt?.changes.length) {
    return { ...done, state: "done", summary: receipt.changes.map(describeChange).join(", ") };
  }
  const { citations, version } = result.details;
  if (citations) return { ...done, state: "done", summary: counted(citations.length, "citation"), citations };
  return { ...done, state: "done", summary: version ? `version ${version.slice(0, 7)}` : "" };
}

export function changesEntry(receipts: Receipt[]): ChangesEntry {
  const byFile = Map.groupBy(
    receipts.flatMap(({ changes }) => changes),
    ({ path }) => path,
  );
  return {
    kind: "changes",
    files: [...byFile].map(([path, changes]) => ({
      path,
      summary: changes.length === 1 ? changes.map(describeChange).join() : `${changes.length} changes`,
    })),
    receipts: receipts.map(({ id }) => id),
  };
}
