import { followRange, Trail } from "../../model/change/follow.ts";
import { composeAll, hunksTouching } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { convertRange } from "../../model/page/endings.ts";
import { NEW_LINK, type PassagePointer, rangeOf } from "../../model/pointer.ts";
import { Recent } from "../../model/recent.ts";
import type { Range } from "../../model/text.ts";
import type { Work } from "../../model/work.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { type ChangeLog, leadTo, type Past } from "../log/log.ts";
import { type AuthoredStep, patchOf } from "../log/steps.ts";
import { hasAppend } from "../log/whole-saves.ts";

/** What had become of a passage by some step: its range in the text as on disk, or what would bring it back. */
type Whereabouts = { raw: Range } | { words: string; lastedThrough: ReadonlySet<Version | null> };

const MOST_REMEMBERED = 2000;

const keyOf = (document: number, { version, from, to }: PassagePointer) =>
  JSON.stringify([document, version, from, to]);

const hunksAtEdges = (change: TextChange, { from, to }: Range) =>
  [from, to].flatMap((edge) => hunksTouching(change, { from: edge, to: edge }));

/** Undefined when the steps may have taken or given back part of the passage, which only its whole history can tell. */
function carriedOn(where: Whereabouts, steps: AuthoredStep[], now: Snapshot, log: ChangeLog): Whereabouts | undefined {
  const changes = steps.map(patchOf);
  // It may be the rest of a save that was met half written.
  if (hasAppend(steps, changes, now)) return undefined;
  if ("words" in where) {
    const mayBeBack = steps.some(({ after }) => where.lastedThrough.has(after)) || now.plain.includes(where.words);
    return steps.length > 0 && mayBeBack ? undefined : where;
  }
  let trail: Trail | undefined;
  const textAt = (step: number) => {
    trail ??= new Trail(applyChange(now.text, invertChange(composeAll(changes))), changes);
    return trail.textAt(step);
  };
  let raw: Range | undefined = where.raw;
  let hasGrown = false;
  for (const [step, change] of changes.entries()) {
    const atEdge = hunksAtEdges(change, raw);
    if (atEdge.some(({ remove }) => remove !== "")) return undefined;
    hasGrown ||= atEdge.length > 0;
    raw = followRange(raw, change, () => textAt(step));
    if (!raw) return undefined;
  }
  // New text at an edge, as when a passage is appended to, gives something back only if it is an undo.
  return hasGrown && steps.some((step) => log.steps.leadsBack(step)) ? undefined : { raw };
}

/**
 * Follows passages through history (P4). The fence and the queue ask again after every few keystrokes, so each passage
 * goes on from where it was last found.
 */
export class Passages {
  readonly #log: ChangeLog;
  readonly #known = new Map<string, { step: number; version: Version; where: Whereabouts }>();
  readonly #pasts = new Recent<Past | undefined>(2);

  constructor(log: ChangeLog) {
    this.#log = log;
  }

  /** In the plain text of that version of its document, which need not be the latest. */
  rangeIn(snapshot: Snapshot, pointer: PassagePointer): Range {
    const { version = snapshot.version } = pointer;
    if (version === snapshot.version) return rangeOf(snapshot.plain, pointer);
    const head = this.#log.heads.at(snapshot.path);
    const where =
      head?.version === snapshot.version
        ? this.#whereToday(head.id, snapshot, pointer, version)
        : this.#trace(snapshot, pointer, version);
    const range = "raw" in where ? convertRange(snapshot.text, where.raw, "plain") : undefined;
    if (range && range.from < range.to) return range;
    throw new Refusal(
      "POINTER_GONE",
      `That passage of ${pointer.path} has been deleted, replaced or scattered.`,
      NEW_LINK,
    );
  }

  /** The long part of `rangeIn`, for a passage that has not been followed yet. Ask for its range straight after. */
  *foresee(today: Snapshot, pointer: PassagePointer): Work {
    const { version = today.version } = pointer;
    const document = version === today.version ? undefined : this.#log.heads.at(today.path)?.id;
    if (document === undefined || this.#known.has(keyOf(document, pointer))) return;
    const key = this.#pastKey(today, version);
    if (this.#pasts.has(key)) return;
    const past = yield* this.#log.readingPast(today, version);
    if (past) yield* past.findingWay();
    if (key === this.#pastKey(today, version)) this.#pasts.get(key, () => past);
  }

  /** For when steps have been dropped. */
  forget(): void {
    this.#known.clear();
    this.#pasts.clear();
  }

  #whereToday(document: number, today: Snapshot, pointer: PassagePointer, version: Version): Whereabouts {
    const key = keyOf(document, pointer);
    const known = this.#known.get(key);
    const since = known ? this.#log.steps.recent(document, known.step).reverse() : [];
    const goesOn = known && (since[0]?.before ?? today.version) === known.version && leadTo(since, today.version);
    const where = (goesOn && carriedOn(known.where, since, today, this.#log)) || this.#trace(today, pointer, version);
    if (this.#known.size >= MOST_REMEMBERED) this.forget();
    this.#known.set(key, { step: this.#log.steps.lastId(document), version: today.version, where });
    return where;
  }

  #pastKey(now: Snapshot, version: Version): string {
    const document = this.#log.heads.at(now.path)?.id ?? 0;
    return [document, this.#log.steps.lastId(document), now.path, now.version, version].join();
  }

  #trace(now: Snapshot, pointer: PassagePointer, version: Version): Whereabouts {
    const past = this.#pasts.get(this.#pastKey(now, version), () => this.#log.past(now, version));
    if (!past) throw new Refusal("POINTER_GONE", `History does not have that version of ${pointer.path}.`, NEW_LINK);
    const range = rangeOf(past.snapshot.plain, pointer);
    const found = past.follow(convertRange(past.snapshot.text, range, "raw"));
    return "from" in found ? { raw: found } : { ...found, words: past.snapshot.plain.slice(range.from, range.to) };
  }
}
