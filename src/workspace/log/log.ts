import { diffText } from "../../model/change/diff.ts";
import { composeAll, mapRange } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { withLineFeeds } from "../../model/page/endings.ts";
import type { Range } from "../../model/text.ts";
import type { EventBus } from "../events.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import { Heads } from "./heads.ts";
import { Mentions } from "./mentions.ts";
import { Receipts } from "./receipts.ts";
import { patchOf, type Step, Steps } from "./steps.ts";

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

const occurrences = (text: string, part: string) => withLineFeeds(text).split(part).length - 1;

/** An earlier version of a document, with the way from it to a later one. */
export class Past {
  readonly #route: Step[];
  readonly #changes: TextChange[];
  readonly change: TextChange;
  readonly snapshot: Snapshot;

  constructor(now: Snapshot, version: Version, steps: Step[]) {
    this.#route = withoutRoundTrips(steps);
    this.#changes = this.#route.map(patchOf);
    this.change = composeAll(this.#changes);
    this.snapshot =
      steps.length === 0 ? now : new Snapshot(now.path, applyChange(now.text, invertChange(this.change)), version);
  }

  /** Where a range of that version's text is in the later one, both as on disk, or that it is gone (P4). */
  follow(range: Range): Range | { lastedThrough: Set<Version | null> } {
    let followed = range;
    for (let index = 0; index < this.#changes.length; index++) {
      const mapped = mapRange(followed, this.#changes[index] ?? []);
      const next = mapped ? { range: mapped, index } : this.#foundAgain(followed, index);
      if (!next) return { lastedThrough: new Set(this.#route.slice(0, index + 1).map(({ before }) => before)) };
      ({ range: followed, index } = next);
    }
    return followed;
  }

  /**
   * An editor that empties a file before it writes it has deleted nothing, and neither has a change that is undone.
   * Looks for the very same words in their place, soon after the step that took them, and at the end.
   */
  #foundAgain(range: Range, lostAt: number): { range: Range; index: number } | undefined {
    const textAfter = (steps: number) => applyChange(this.snapshot.text, composeAll(this.#changes.slice(0, steps)));
    const then = textAfter(lostAt);
    const words = withLineFeeds(then.slice(range.from, range.to));
    const count = occurrences(then, words);
    const last = this.#changes.length - 1;
    for (const index of new Set([lostAt, lostAt + 1, lostAt + 2, last].filter((each) => each <= last))) {
      const later = textAfter(index + 1);
      // With fewer of them than before, a match would be the deleted passage's twin.
      const found = occurrences(later, words) >= count ? mapRange(range, diffText(then, later)) : undefined;
      if (found && withLineFeeds(later.slice(found.from, found.to)) === words) return { range: found, index };
    }
    return undefined;
  }
}

/** Every receipt and change of one project, as stored. */
export class ChangeLog {
  readonly steps: Steps;
  readonly heads: Heads;
  readonly mentions: Mentions;
  readonly receipts: Receipts;

  constructor(db: Database, events: EventBus) {
    this.steps = new Steps(db);
    this.heads = new Heads(db, this.steps);
    this.mentions = new Mentions(db, this.heads, this.steps);
    this.receipts = new Receipts(db, events, this.mentions);
  }

  /** Undefined when history does not reach back to that version. `now` need not be the latest. */
  past(now: Snapshot, version: Version): Past | undefined {
    if (version === now.version) return new Past(now, version, []);
    const head = this.heads.at(now.path);
    const first = head && this.steps.leaving(head.id, version);
    const all = head && first ? this.steps.after(head.id, first - 1) : [];
    const since = all.slice(0, all.findLastIndex(({ after }) => after === now.version) + 1);
    if (since.length === 0 || !leadTo(since, now.version)) return undefined;
    return new Past(now, version, since);
  }
}
