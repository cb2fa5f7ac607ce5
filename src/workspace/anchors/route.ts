import { composeAll } from "../../model/change/map.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { plainChangeBetween, type Snapshot } from "../kinds/snapshot.ts";
import { PERSON } from "../log/act.ts";
import { snapshotBefore } from "../log/earlier-texts.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { type AuthoredStep, patchOf } from "../log/steps.ts";
import { WholeSaves } from "../log/whole-saves.ts";

/** One step of a route, or a run of them taken as one. */
export interface Leg {
  before: Snapshot;
  after: Snapshot;
  /** To the plain text. */
  change: TextChange;
  byPerson: boolean;
}

export const isByPerson = ({ conversation }: AuthoredStep): boolean => conversation === PERSON.id;

export const isUndo = ({ tool }: AuthoredStep): boolean => tool === "undo" || tool === "receipt_undo";

/** The way from one version of a document to a later one. All the anchors that stand at that version share it. */
export class Route {
  readonly end: Snapshot;
  /** Oldest first. Empty when history does not have the whole way. */
  readonly steps: AuthoredStep[];
  readonly saves: WholeSaves;
  readonly #legs = new Map<number, Leg[]>();

  constructor(log: ChangeLog, document: number, from: Version, end: Snapshot) {
    const first = log.steps.leaving(document, from);
    const since = first === undefined ? [] : log.steps.recent(document, first - 1).reverse();
    const steps = since.slice(0, since.findLastIndex(({ after }) => after === end.version) + 1);
    this.end = end;
    this.saves = new WholeSaves(leadTo(steps, end.version) ? steps : [], end);
    this.steps = this.saves.steps;
  }

  /** The steps in at most this many legs, since each leg costs a copy of the text. */
  legs(most: number): Leg[] {
    const known = this.#legs.get(most);
    if (known) return known;
    const legs: Leg[] = [];
    const size = Math.ceil(this.steps.length / most);
    for (let stop = this.steps.length; stop > 0; stop -= size) {
      const steps = this.steps.slice(Math.max(0, stop - size), stop);
      const after = legs[0]?.before ?? this.end;
      const change = composeAll(steps.map(patchOf));
      const before = snapshotBefore(after, change, steps[0]?.before ?? "");
      legs.unshift({
        before,
        after,
        change: plainChangeBetween(before, after, change),
        byPerson: steps.every(isByPerson),
      });
    }
    this.#legs.set(most, legs);
    return legs;
  }
}
