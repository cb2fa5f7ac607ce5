import { Trail } from "../../model/change/follow.ts";
import { composeAll, composing } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import type { Range } from "../../model/text.ts";
import { finish, type Work } from "../../model/work.ts";
import { versionOf } from "../disk/disk.ts";
import type { EventBus } from "../events.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import { Contents } from "./contents.ts";
import { Conversations } from "./conversations.ts";
import { DeletedAttributes } from "./deleted-attributes.ts";
import { snapshotBefore } from "./earlier-texts.ts";
import { Heads } from "./heads.ts";
import { MadeFolders } from "./made-folders.ts";
import { Mentions } from "./mentions.ts";
import { Receipts } from "./receipts.ts";
import { type AuthoredStep, patchOf, type Step, Steps, unpacking } from "./steps.ts";
import { WholeSaves } from "./whole-saves.ts";

/** Whether the steps, oldest first, lead without a gap to this version. */
export const leadTo = (steps: Step[], version: Version | null): boolean =>
  steps.every(
    (step, index) =>
      step.patch !== null && step.after === (index + 1 < steps.length ? steps[index + 1]?.before : version),
  );

/** Work that was done and then undone did not happen, as far as a pointer is concerned. */
function withoutRoundTrips(steps: Step[]): Step[] {
  const lastLeaving = new Map(steps.map((step, index) => [step.before, index]));
  const end = steps.at(-1)?.after;
  const route: Step[] = [];
  for (let step = steps[0]; step && step.before !== end; ) {
    route.push(step);
    step = step.after === end ? undefined : steps[lastLeaving.get(step.after) ?? steps.length];
  }
  return route;
}

interface Way {
  route: Step[];
  trail: Trail;
}

/** An earlier version of a document, with the way from it to a later one. */
export class Past {
  readonly #steps: AuthoredStep[];
  readonly #now: Snapshot;
  #way?: Way;
  readonly change: TextChange;
  readonly snapshot: Snapshot;

  constructor(now: Snapshot, version: Version, steps: AuthoredStep[], change: TextChange) {
    this.#steps = steps;
    this.#now = now;
    this.change = change;
    this.snapshot = steps.length === 0 ? now : snapshotBefore(now, change, version);
  }

  /** Where a range of that version's text is in the later one, both as on disk, or that it is gone (P4). */
  follow(range: Range): Range | { lastedThrough: Set<Version | null> } {
    const { route, trail } = finish(this.findingWay());
    const found = trail.follow(range);
    if (!("lostAt" in found)) return { from: found.from, to: found.to };
    return { lastedThrough: new Set(route.slice(0, found.lostAt + 1).map(({ before }) => before)) };
  }

  /** The long part of the first `follow`. */
  *findingWay(): Work<Way> {
    if (this.#way) return this.#way;
    const route = withoutRoundTrips(new WholeSaves(this.#steps, this.#now).steps);
    this.#way = { route, trail: new Trail(this.snapshot.text, yield* unpacking(route)) };
    return this.#way;
  }
}

/** Every receipt and change of one project, as stored. */
export class ChangeLog {
  readonly steps: Steps;
  readonly contents: Contents;
  readonly heads: Heads;
  readonly deletedAttributes: DeletedAttributes;
  readonly madeFolders: MadeFolders;
  readonly mentions: Mentions;
  readonly conversations: Conversations;
  readonly receipts: Receipts;

  constructor(db: Database, events: EventBus) {
    this.steps = new Steps(db);
    this.contents = new Contents(db);
    this.heads = new Heads(db, this.steps, this.contents);
    this.deletedAttributes = new DeletedAttributes(db);
    this.madeFolders = new MadeFolders(db);
    this.mentions = new Mentions(db, this.heads, this.steps);
    this.conversations = new Conversations(db, events);
    this.receipts = new Receipts(db, events, this.mentions, this.conversations);
  }

  /**
   * The bytes that a file had at a version, from history alone: any text whose steps are still kept, and pictures up to
   * the size that history keeps. `document` is its head's id, as a step names it.
   */
  bytesOf(document: number, version: Version): Buffer | undefined {
    const head = this.heads.byId(document);
    const first = head?.version === version ? undefined : this.steps.leaving(document, version);
    if (!head || (first === undefined && head.version !== version)) return undefined;
    const stored = this.contents.get(version);
    if (stored) return stored;
    const since = first === undefined ? [] : this.steps.after(document, first - 1);
    const last = leadTo(since, head.version) ? this.heads.lastText(head) : undefined;
    const bytes = last && Buffer.from(applyChange(last.text, invertChange(composeAll(since.map(patchOf)))));
    return bytes && versionOf(bytes) === version ? bytes : undefined;
  }

  /** Undefined when history does not reach back to that version. `now` need not be the latest. */
  past(now: Snapshot, version: Version): Past | undefined {
    return finish(this.readingPast(now, version));
  }

  /** As `past`, across what may be thousands of steps. */
  *readingPast(now: Snapshot, version: Version): Work<Past | undefined> {
    if (version === now.version) return new Past(now, version, [], []);
    const head = this.heads.at(now.path);
    const first = head && this.steps.leaving(head.id, version);
    const all = head && first ? yield* this.steps.readingSince(head.id, first - 1) : [];
    const since = all.slice(0, all.findLastIndex(({ after }) => after === now.version) + 1);
    if (since.length === 0 || !leadTo(since, now.version)) return undefined;
    return new Past(now, version, since, yield* composing(yield* unpacking(withoutRoundTrips(since))));
  }
}
