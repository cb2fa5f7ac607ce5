import { firstWhere, meets, type Range } from "../../model/text.ts";
import { finish } from "../../model/work.ts";
import type { Review } from "../history/review.ts";
import { groupsOf, type Source } from "../history/standing.ts";
import type { Step } from "../log/steps.ts";
import { Difference, type DifferenceHunk } from "./difference.ts";
import { comparingDocument, type HistoryParts, UNSEEN } from "./since-history.ts";

export interface SeenParts extends HistoryParts {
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

/**
 * What the person has seen of one file's difference. The marks are those of history's steps, which the editor shows too.
 * A hunk that has no step to itself, such as one from before history began, is remembered until its file changes.
 */
export class Seen {
  readonly #parts: SeenParts;
  readonly #difference: Difference;
  readonly #state: string;
  readonly #kept: Set<string>;
  readonly #unseen?: Range[];

  /** `unseen` are the file's hunks that are not yet seen. They are needed where the marks cannot say what was kept. */
  constructor(parts: SeenParts, difference: Difference, unseen?: DifferenceHunk[]) {
    const { path, today } = difference.of;
    const step = parts.log.steps.lastId(parts.log.heads.at(path)?.id ?? 0);
    const state = `${step} ${difference.version || today.stamp}`;
    const stored = parts.records.get<Kept>(KEPT, path);
    [this.#parts, this.#difference, this.#unseen] = [parts, difference, unseen?.map(spanOf)];
    [this.#state, this.#kept] = [state, new Set(stored?.state === state ? stored.ids : [])];
  }

  has(hunk: DifferenceHunk): boolean {
    if (this.#kept.has(hunk.id)) return true;
    const { steps } = this.#difference.of;
    if (!steps) return false;
    if (!this.#difference.sourcesOf(hunk).some((source) => groupOf(source)?.isUnseen)) return true;
    const [unseen, own] = [this.#unseen, spanOf(hunk)];
    if (!unseen) return false;
    const next = unseen[firstWhere(unseen.length, (index) => (unseen[index]?.to ?? 0) > own.from)];
    return !(next && meets(next, own));
  }

  get isAll(): boolean {
    const { of, hunks, id } = this.#difference;
    const isAboutLines = (step: Step) =>
      hunks.length > 0 && !of.reason && of.mode === undefined && step.moved_from === null;
    const isRestSeen = of.steps?.every((step) => step.unseen === null || isAboutLines(step));
    return hunks.every((hunk) => this.has(hunk)) && (isRestSeen ?? (hunks.length > 0 || this.#kept.has(id)));
  }

  /** One hunk, or with none the whole file. `isUnseen` says that the difference is of what is not yet seen. */
  add(hunk: DifferenceHunk | undefined, isUnseen: boolean): void {
    const { records, review } = this.#parts;
    const difference = this.#difference;
    const { path, steps } = difference.of;
    const ids = hunk ? [hunk.id] : [difference.id, ...difference.hunks.map(({ id }) => id)];
    for (const id of ids) this.#kept.add(id);
    records.set(KEPT, path, { state: this.#state, ids: [...this.#kept] } satisfies Kept);
    const unseen = () => finish(comparingDocument(this.#parts, UNSEEN, path));
    // Git's hunks come from no step, so those that history has in their place are marked.
    const own = steps ? difference : finish(Difference.of(unseen()));
    if (!hunk) {
      review.mark(path, steps ?? [...(own.of.steps ?? []), ...this.#unseenMoves()]);
      return;
    }
    const kept = difference.hunks.filter(({ id }) => this.#kept.has(id));
    const isKept = (each: DifferenceHunk) =>
      kept.some((one) => (one.key === undefined ? meets(spanOf(one), spanOf(each)) : one.key === each.key));
    const groupsIn = (hunks: DifferenceHunk[]) =>
      new Set(
        hunks.flatMap((each) => own.sourcesOf(each).map((source) => `${source.step.id} ${groupOf(source)?.group}`)),
      );
    const { done = [], rest = [] } = Object.groupBy(own.hunks, (each) =>
      (steps ? this.#kept.has(each.id) : isKept(each)) ? "done" : "rest",
    );
    const seen = groupsIn(done).difference(groupsIn(rest));
    const mark = () => review.mark(path, own.of.steps ?? [], (step, group) => seen.has(`${step} ${group}`));
    // A file that came or went is kept as a whole, and a board's items never blend.
    if (!isUnseen || difference.items || difference.status !== "changed") mark();
    else review.keepExactly(path, difference.of.pieces, hunk.back, mark, () => unseen().pieces);
  }

  #unseenMoves(): Step[] {
    const sql = "SELECT * FROM changes WHERE document IS NULL AND unseen IS NOT NULL AND path = ?";
    return this.#parts.db.all(sql, this.#difference.of.path);
  }
}
