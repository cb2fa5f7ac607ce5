import { diffText } from "../../model/change/diff.ts";
import { composeAll, mapRange } from "../../model/change/map.ts";
import { applyChange, invertChange, type TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { convertRange } from "../../model/page/endings.ts";
import type { Range } from "../../model/pointer/pointer.ts";
import { Snapshot } from "../documents/snapshot.ts";
import type { Heads } from "./heads.ts";
import { patchOf, type Step, type Steps } from "./steps.ts";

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

const occurrences = (text: string, part: string) => text.split(part).length - 1;

/** An earlier version of a document, with the way from it to today's. */
export class Past {
  readonly #now: Snapshot;
  readonly #changes: TextChange[];
  readonly change: TextChange;
  readonly snapshot: Snapshot;

  constructor(now: Snapshot, version: Version, changes: TextChange[]) {
    this.#now = now;
    this.#changes = changes;
    this.change = composeAll(changes);
    this.snapshot =
      changes.length === 0 ? now : new Snapshot(now.path, applyChange(now.text, invertChange(this.change)), version);
  }

  /** Where a range of that version's plain text is in today's; undefined when it is gone (P4). */
  follow(range: Range): Range | undefined {
    if (this.#changes.length === 0) return range;
    const start = convertRange(this.snapshot.text, range, "raw");
    const raw = this.#changes.reduce<Range | undefined>((at, change) => at && mapRange(at, change), start);
    const followed = raw && convertRange(this.#now.text, raw, "plain");
    return followed && followed.from < followed.to ? followed : this.#foundAgain(range);
  }

  /** An editor that empties a file before it writes it has deleted nothing, if the very same words are back in place. */
  #foundAgain(range: Range): Range | undefined {
    const [then, now] = [this.snapshot.plain, this.#now.plain];
    const words = then.slice(range.from, range.to);
    if (occurrences(now, words) < occurrences(then, words)) return undefined;
    const found = mapRange(range, diffText(then, now));
    return found && now.slice(found.from, found.to) === words ? found : undefined;
  }
}

/** Undefined when history does not reach back to that version. */
export function pastOf(heads: Heads, steps: Steps, now: Snapshot, version: Version): Past | undefined {
  if (version === now.version) return new Past(now, version, []);
  const head = heads.at(now.path);
  const first = head && steps.leaving(head.id, version);
  const since = head && first ? steps.after(head.id, first - 1) : [];
  if (since.length === 0 || !leadTo(since, now.version)) return undefined;
  return new Past(now, version, withoutRoundTrips(since).map(patchOf));
}
