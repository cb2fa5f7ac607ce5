import type { BoardChange } from "../../model/board/types.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { finish, type Work } from "../../model/work.ts";
import { changesOf } from "../kinds/handlers.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { type Digest, digesting } from "../log/steps.ts";

interface Difference {
  text: TextChange;
  board?: BoardChange;
  digest: Digest;
}

function* comparing(before: Snapshot, after: Snapshot): Work<Difference> {
  const changes = yield* changesOf(before, after);
  yield;
  return { ...changes, digest: yield* digesting({ path: after.path, before, after, ...changes }) };
}

/** Of two versions of a file. Several may work on it in turns, and whoever cannot wait finishes it. */
export class Comparison {
  readonly before: Snapshot;
  readonly after: Snapshot;
  /** Of the file that `after` was read from, once it has one. */
  stamp: string | null = null;
  readonly #work: Work<Difference>;
  #result: Difference | undefined;

  constructor(before: Snapshot, after: Snapshot) {
    this.before = before;
    this.after = after;
    this.#work = comparing(before, after);
  }

  get isDone(): boolean {
    return this.#result !== undefined;
  }

  *working(): Work<Difference> {
    while (!this.#result) {
      const step = this.#work.next();
      // It has failed in another's turn.
      if (step.done) this.#result = step.value ?? finish(comparing(this.before, this.after));
      else yield;
    }
    return this.#result;
  }
}

const MOST_AHEAD = 4;

/** Comparisons that were begun before the look that needs them. They only save time: a look trusts the disk alone. */
export class Comparisons {
  readonly #ahead = new Map<DocumentPath, Comparison>();

  at(path: DocumentPath): Comparison | undefined {
    return this.#ahead.get(path);
  }

  begin(before: Snapshot, after: Snapshot): Comparison {
    const comparison = new Comparison(before, after);
    this.#ahead.set(after.path, comparison);
    for (const oldest of this.#ahead.keys()) if (this.#ahead.size > MOST_AHEAD) this.#ahead.delete(oldest);
    return comparison;
  }

  take(path: DocumentPath): Comparison | undefined {
    const comparison = this.#ahead.get(path);
    this.#ahead.delete(path);
    return comparison;
  }
}
