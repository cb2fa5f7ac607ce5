import { stretchRange, touches } from "../../model/change/map.ts";
import { invertChange, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { convertRange } from "../../model/page/endings.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation } from "../../model/receipt.ts";
import { countLineBreaks, holds, meets, type Range } from "../../model/text.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { ChangeLog } from "../log/log.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";

interface Parts {
  db: Database;
  locator: Locator;
  log: ChangeLog;
}

export interface Read {
  document: number;
  step: number;
  /** With cards, every one that was served. A `whole` pointer to a board stands for all of them. */
  pointer: Pointer;
}

const MOST_READS = 40;
const MOST_BOARD_STEPS = 2000;
const CONTENT_KEYS = ["text", "title", "label", "file", "url"];

/** A passage with no version names whatever is on its lines today. */
const isByNumbers = (pointer: Pointer) => pointer.kind === "passage" && pointer.version === undefined;

const linesAddedAbove = (change: TextChange, { from }: Range) =>
  change
    .filter(({ at }) => at <= from)
    .reduce((sum, { remove, insert }) => sum + countLineBreaks(insert) - countLineBreaks(remove), 0);

/** What each conversation has been shown, so that it cannot overwrite what changed after that (W5). */
export class ReadLog {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Take it straight after the read, before any later step can come. */
  of(pointer: Pointer): Read | undefined {
    const { heads, steps } = this.#parts.log;
    const document = heads.at(pointer.path)?.id;
    return document === undefined ? undefined : { document, step: steps.lastId(document), pointer };
  }

  keep(conversation: Conversation, { document, step, pointer }: Read): void {
    const sql = "INSERT OR REPLACE INTO reads (at, conversation, document, step, pointer) VALUES (?, ?, ?, ?, ?)";
    this.#parts.db.run(sql, Date.now(), conversation.id, document, step, JSON.stringify(pointer));
  }

  /**
   * Whether someone else has changed a pointer's text since the conversation saw it, or since the version in its link.
   * `range` is where it is in `snapshot`, which is today's.
   */
  textIsStale(conversation: Conversation, snapshot: Snapshot, pointer: Pointer, range: Range): boolean {
    const { heads, steps } = this.#parts.log;
    const document = heads.at(snapshot.path)?.id ?? 0;
    const since = this.#lastSeen(conversation, document, pointer, snapshot, range);
    if (since === Infinity) return false;
    let raw = convertRange(snapshot.text, range, "raw");
    for (const step of steps.recent(document, since)) {
      const back = invertChange(patchOf(step));
      if (step.conversation !== conversation.id) {
        if (step.patch === null || touches(back, raw)) return true;
        if (isByNumbers(pointer) && linesAddedAbove(back, raw) !== 0) return true;
        const cutAtEdge = back.some(({ at, remove }) => remove === "" && (at === raw.from || at === raw.to));
        if (cutAtEdge && (isByNumbers(pointer) || this.#cutInto(step, snapshot, pointer))) return true;
      }
      raw = stretchRange(raw, back);
    }
    return false;
  }

  /** Whether the conversation has read all of a file, and nobody else has changed it since. */
  knowsAll(conversation: Conversation, path: DocumentPath): boolean {
    const { heads, steps } = this.#parts.log;
    const document = heads.at(path)?.id ?? 0;
    const read = this.#recent(conversation, document).find(({ pointer }) => pointer.kind === "whole");
    return !!read && [...steps.recent(document, read.step)].every((step) => step.conversation === conversation.id);
  }

  /** The first of these cards whose content someone else has changed since the conversation saw or wrote it. */
  staleCard(conversation: Conversation, path: DocumentPath, ids: string[]): string | undefined {
    const { heads, steps } = this.#parts.log;
    const document = heads.at(path)?.id ?? 0;
    const reads = ids.length > 0 ? this.#recent(conversation, document) : [];
    const seenAt = (id: string) =>
      reads.find(({ pointer }) => pointer.kind !== "cards" || pointer.ids.includes(id))?.step;
    const open = new Map(ids.map((id) => [id, { seen: seenAt(id), changedByOthers: false }]));
    const since = [...open.values()].reduce((least, { seen = 0 }) => Math.min(least, seen), Infinity);
    for (const step of since === Infinity ? [] : steps.recent(document, since, MOST_BOARD_STEPS)) {
      for (const { id, after } of boardChangeOf(step) ?? []) {
        const card = open.get(id);
        if (!card || step.id <= (card.seen ?? 0) || !after || !CONTENT_KEYS.some((key) => key in after)) continue;
        const isOwn = step.conversation === conversation.id;
        if (isOwn ? card.changedByOthers : card.seen !== undefined) return id;
        if (isOwn) open.delete(id);
        else card.changedByOthers = true;
      }
      if (open.size === 0) break;
    }
    return undefined;
  }

  /** The document's last step when the conversation last knew this text; Infinity if it has missed nothing. */
  #lastSeen(conversation: Conversation, document: number, pointer: Pointer, today: Snapshot, range: Range): number {
    const linked = pointer.kind === "passage" ? pointer.version : undefined;
    if (linked === today.version) return Infinity;
    const leaving = linked && this.#parts.log.steps.leaving(document, linked);
    const whole = leaving ? [leaving - 1] : [];
    const partial: number[] = [];
    const reads = this.#recent(conversation, document);
    for (const read of reads) {
      const seen = unlessRefused(() => this.#parts.locator.locateIn(today, read.pointer));
      if (seen?.range && meets(seen.range, range)) (holds(seen.range, range) ? whole : partial).push(read.step);
    }
    if (whole.length > 0) return Math.max(...whole);
    // The lines that it read under these numbers may be elsewhere by now.
    return Math.min(...partial, (isByNumbers(pointer) ? reads[0]?.step : undefined) ?? Infinity);
  }

  /** Whether a deletion that is now at the pointer's edge was inside it. Only the text before can tell. */
  #cutInto(step: Step, today: Snapshot, pointer: Pointer): boolean {
    const before = step.before === null ? undefined : this.#parts.log.past(today, step.before)?.snapshot;
    const target = before && unlessRefused(() => this.#parts.locator.locateIn(before, pointer));
    return (
      target?.range !== undefined && touches(patchOf(step), convertRange(target.snapshot.text, target.range, "raw"))
    );
  }

  #recent(conversation: Conversation, document: number): Omit<Read, "document">[] {
    const sql = "SELECT step, pointer FROM reads WHERE conversation = ? AND document = ? ORDER BY id DESC LIMIT ?";
    return this.#parts.db
      .all<{ step: number; pointer: string }>(sql, conversation.id, document, MOST_READS)
      .map(({ step, pointer }) => ({ step, pointer: JSON.parse(pointer) }));
  }
}
