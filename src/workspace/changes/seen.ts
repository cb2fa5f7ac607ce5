import { meets } from "../../model/text.ts";
import type { Review } from "../history/review.ts";
import { groupsOf, type Source } from "../history/standing.ts";
import { boardChangeOf, type Step } from "../log/steps.ts";
import type { Records } from "../state/records.ts";
import { Difference, type DifferenceHunk } from "./difference.ts";
import { keyOf } from "./items.ts";
import { compareDocument, type HistoryParts, UNSEEN } from "./since-history.ts";

export interface SeenParts extends HistoryParts {
  records: Records;
  review: Review;
}

/** The hunks that were kept in one state of a file. */
interface Kept {
  state: string;
  ids: string[];
}

const KEPT = "kept";

const groupOf = ({ step, index }: Source) => groupsOf(step)[index] ?? groupsOf(step)[0];

/** Wide enough for a deletion, which has no lines, to meet what is in its place. */
const spanOf = ({ line, added }: DifferenceHunk) => ({
  from: line - (added.length ? 0 : 0.5),
  to: line + (added.length || 0.5),
});

export function sourcesOf({ of }: Difference, { key, back }: DifferenceHunk): Source[] {
  if (key === undefined) return back.flatMap(({ sources }) => sources);
  if (!of.items) return of.pieces.flatMap(({ sources }) => sources);
  return (of.steps ?? []).flatMap((step) =>
    (boardChangeOf(step) ?? []).flatMap((item, index) => (keyOf(item) === key ? { step, index } : [])),
  );
}

/**
 * What the person has seen of one file's difference. The marks are those of history's steps, which the editor shows too.
 * A hunk that has no step to itself, such as one from before history began, is remembered until its file changes.
 */
export class Seen {
  readonly #parts: SeenParts;
  readonly #difference: Difference;
  readonly #kept: Kept;

  constructor(parts: SeenParts, difference: Difference) {
    const { path, today } = difference.of;
    const step = parts.log.steps.lastId(parts.log.heads.at(path)?.id ?? 0);
    const state = `${step} ${difference.version || today.stamp}`;
    const stored = parts.records.get<Kept>(KEPT, path);
    [this.#parts, this.#difference] = [parts, difference];
    this.#kept = stored?.state === state ? stored : { state, ids: [] };
  }

  has(hunk: DifferenceHunk): boolean {
    if (this.#kept.ids.includes(hunk.id)) return true;
    const { steps } = this.#difference.of;
    return steps !== undefined && !sourcesOf(this.#difference, hunk).some((source) => groupOf(source)?.isUnseen);
  }

  get isAll(): boolean {
    const { of, hunks, id } = this.#difference;
    const isAboutLines = (step: Step) =>
      hunks.length > 0 && !of.reason && of.mode === undefined && step.moved_from === null;
    const isRestSeen = of.steps?.every((step) => step.unseen === null || isAboutLines(step));
    return hunks.every((hunk) => this.has(hunk)) && (isRestSeen ?? (hunks.length > 0 || this.#kept.ids.includes(id)));
  }

  /** One hunk, or with none the whole file. */
  add(hunk?: DifferenceHunk): void {
    const { records, review } = this.#parts;
    const difference = this.#difference;
    const { path, steps } = difference.of;
    const ids = hunk ? [hunk.id] : [difference.id, ...difference.hunks.map(({ id }) => id)];
    this.#kept.ids = [...new Set([...this.#kept.ids, ...ids])];
    records.set(KEPT, path, this.#kept);
    // Git's hunks come from no step, so those that history has in their place are marked.
    const own = steps ? difference : new Difference(compareDocument(this.#parts, UNSEEN, path));
    if (!hunk) {
      review.mark(path, steps ?? [...(own.of.steps ?? []), ...this.#unseenMoves()]);
      return;
    }
    const kept = difference.hunks.filter(({ id }) => this.#kept.ids.includes(id));
    const isKept = (each: DifferenceHunk) =>
      kept.some((one) => (one.key === undefined ? meets(spanOf(one), spanOf(each)) : one.key === each.key));
    const groupsIn = (hunks: DifferenceHunk[]) =>
      new Set(
        hunks.flatMap((each) => sourcesOf(own, each).map((source) => `${source.step.id} ${groupOf(source)?.group}`)),
      );
    const done = own.hunks.filter((each) => (steps ? kept.includes(each) : isKept(each)));
    const seen = groupsIn(done).difference(groupsIn(own.hunks.filter((each) => !done.includes(each))));
    review.mark(path, own.of.steps ?? [], (step, group) => seen.has(`${step} ${group}`));
  }

  #unseenMoves(): Step[] {
    const sql = "SELECT * FROM changes WHERE document IS NULL AND unseen IS NOT NULL AND path = ?";
    return this.#parts.db.all(sql, this.#difference.of.path);
  }
}
