import { dirname } from "node:path";
import { diffText } from "../../model/change/diff.ts";
import { droppedTyping } from "../../model/change/dropped.ts";
import { finerAround, mapOffset } from "../../model/change/map.ts";
import type { Clash } from "../../model/change/merge.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import { afterMove, type DocumentPath, type Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { KINDS } from "../../model/kinds.ts";
import { toPlainChange, toPlainClashes } from "../../model/page/endings.ts";
import type { Conflict, MissedStep } from "../../model/wire/documents.ts";
import type { Access } from "../access/access.ts";
import { gitHolds } from "../access/repository.ts";
import { versionOf } from "../disk/disk.ts";
import type { EventBus } from "../events.ts";
import type { Transition } from "../kinds/kind.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { patchOf, type Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";

interface Parts {
  access: Access;
  db: Database;
  events: EventBus;
  find(path: DocumentPath): Snapshot | undefined;
  log: ChangeLog;
  records: Records;
}

const SCOPE = "conflict";
/** Longer than an agent takes between reading a file and writing it. */
const RECENT_MS = 15 * 60_000;
const MOST_RECENT_STEPS = 1000;
/** After so long a pause, the last word that was typed is whole. */
const PAUSE_MS = 10_000;

const editKey = (over: Version, plain: string) => `${over} ${versionOf(plain)}`;

const byPlace = (a: Clash, b: Clash) => a.at - b.at;

/** Some editors save by taking the file away and making it anew. Met in between, that is two steps, but one save. */
function asSaves<Each extends Step>(steps: Each[]): (Each & { change: TextChange })[] {
  return steps.flatMap((step, index) => {
    const removal = steps[index - 1];
    if (step.after === null && index + 1 < steps.length) return [];
    if (removal?.after !== null) return { ...step, change: patchOf(step) };
    const change = diffText(applyChange("", invertChange(patchOf(removal))), applyChange("", patchOf(step)));
    return { ...step, before: removal.before, change };
  });
}

/** The person's side of each conflict, kept until they choose (W5). */
export class Conflicts {
  readonly #parts: Parts;
  readonly #expected = new Map<DocumentPath, string>();
  /** No recent typing lies before this step, so a file that is saved on and on is not searched again for any. */
  #untyped?: { document: number; step: number };

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.db.replaced.on(() => {
      this.#untyped = undefined;
    });
    parts.events.on("document.moved", ({ from, to }) => {
      for (const conflict of this.#all()) this.#store({ ...conflict, path: afterMove(conflict.path, from, to) });
    });
  }

  keep(conflict: Conflict): void {
    this.#store(conflict);
    this.#parts.events.emit("conflict.changed", { path: conflict.path });
  }

  list(path: DocumentPath): Conflict[] {
    // Read first, since that may come upon a save which drops typing.
    const today = unlessRefused(() => this.#parts.find(path));
    return this.#of(path, today);
  }

  drop(id: string): void {
    const { events, records } = this.#parts;
    const conflict = records.get<Conflict>(SCOPE, id);
    records.delete(SCOPE, id);
    if (conflict) events.emit("conflict.changed", { path: conflict.path });
  }

  /** An agent that knows this version is about to make it into `plain`, so what that drops is dropped on purpose. */
  expect({ path, version }: Snapshot, plain: string): void {
    this.#expected.set(path, editKey(version, plain));
  }

  /** Makes conflicts of the recent typing that another program's save, which was just recorded, has dropped. */
  keepDropped({ path, after, text }: Transition): Conflict[] {
    if (!after || !text?.length || (after.kind !== "page" && !KINDS[after.kind].source)) return [];
    const recent = this.#sinceTyping(path);
    const earlier = leadTo(recent, after.version) ? asSaves(recent) : [];
    const save = earlier.pop();
    const over = save?.before;
    if (!over || this.#expected.get(path) === editKey(over, after.plain)) return [];
    const before = applyChange(after.text, invertChange(save.change));
    const isStillTyping = earlier.some(({ isTyping, at }) => isTyping && Date.now() - at < PAUSE_MS);
    const typing = earlier.map(({ change, isTyping }) => ({ change, isTyping: isTyping === 1 }));
    const dropped = droppedTyping(before, typing, save.change, isStillTyping);
    // A checkout, a stash or a pull goes from one text that git has stored to another, and so loses nothing.
    if (dropped.length === 0 || gitHolds(dirname(this.#parts.access.realOf(path)), [before, after.text])) return [];
    const open = this.#of(path, after);
    const found = toPlainClashes(after.text, dropped)
      .filter((clash) => !open.some((conflict) => isPartOf(conflict, clash)))
      .map((clash) => ({ ...clash, id: crypto.randomUUID(), path, version: after.version, over }));
    for (const conflict of found) this.keep(conflict);
    return found;
  }

  /** For a view that was away: the steps from its version to today's, if one of them has dropped typing. */
  missedSince(today: Snapshot, version: Version): MissedStep[] | undefined {
    const { heads, steps } = this.#parts.log;
    const stored = this.#all().filter(({ path, over }) => over && path === today.path);
    const head = stored.length > 0 && version !== today.version && heads.at(today.path);
    const first = head && steps.leaving(head.id, version);
    const since = head && first ? steps.after(head.id, first - 1) : [];
    const missed = asSaves(since).map((step) => ({
      after: step.after ?? "",
      text: step.change,
      dropped: stored.filter((each) => each.over === step.before && each.version === step.after).sort(byPlace),
    }));
    return leadTo(since, today.version) && missed.some(({ dropped }) => dropped.length > 0) ? missed : undefined;
  }

  repin(): void {
    for (const path of new Set(this.#all().map((conflict) => conflict.path)))
      for (const conflict of this.list(path)) this.#store(conflict);
  }

  #sinceTyping(path: DocumentPath) {
    const { heads, steps } = this.#parts.log;
    const document = heads.at(path)?.id ?? 0;
    const after = this.#untyped?.document === document ? this.#untyped.step : 0;
    const recent = steps.sinceTyping(document, after, Date.now() - RECENT_MS, MOST_RECENT_STEPS);
    if (recent.length === 0) this.#untyped = { document, step: steps.lastId(document) };
    return recent;
  }

  #of(path: DocumentPath, today: Snapshot | undefined): Conflict[] {
    return this.#all()
      .filter((conflict) => conflict.path === path)
      .flatMap((conflict) => (today ? this.#upToDate(conflict, today) : conflict))
      .sort(byPlace);
  }

  /** Dropped typing may come back by an undo, or by itself as with `git stash pop`. That ends its conflict. */
  #upToDate(conflict: Conflict, today: Snapshot): Conflict[] {
    const past = this.#parts.log.past(today, conflict.version);
    const since = past ? toPlainChange(past.snapshot.text, past.change) : [];
    const at = mapOffset(conflict.at, finerAround(conflict.at, since));
    const now = { ...conflict, at: Math.min(at, today.plain.length), version: today.version };
    const isBack = conflict.over && past && standsIn(today.plain, now) && !standsIn(past.snapshot.plain, conflict);
    if (isBack) this.drop(conflict.id);
    return isBack ? [] : [now];
  }

  #all(): Conflict[] {
    return this.#parts.records.list<Conflict>(SCOPE).map(([, conflict]) => conflict);
  }

  #store(conflict: Conflict): void {
    this.#parts.records.set(SCOPE, conflict.id, conflict);
  }
}

/** Whether the text has the person's side in its place. Where they only deleted, that is when theirs is not there. */
function standsIn(text: string, { at, mine, theirs }: Clash): boolean {
  const isThere = (words: string) => text.slice(at).trimStart().startsWith(words.trim());
  return mine.trim() === "" ? !text.includes(theirs.trim()) : !theirs.includes(mine.trim()) && isThere(mine);
}

/** An even older copy drops the start of a sentence that a conflict holds whole. */
const isPartOf = (whole: Clash, { at, mine, theirs }: Clash): boolean =>
  at <= whole.at && whole.at <= at + theirs.length && mine.trim() !== "" && whole.mine.trim().startsWith(mine.trim());
