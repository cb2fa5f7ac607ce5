import type { Board } from "../../../model/board/board.ts";
import { opsOf, undoBoardChange } from "../../../model/board/change.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { BoardChange, ItemChange } from "../../../model/board/types.ts";
import { Refusal } from "../../../model/errors.ts";

const MOST_STEPS = 200;

/** One change that does both, or nothing if somebody else touched the same keys in between. */
function join(first: ItemChange, second: ItemChange): ItemChange | undefined {
  const { after } = first;
  if (!after || !second.before) return undefined;
  if (Object.entries(second.before).some(([key, value]) => key in after && after[key] !== value)) return undefined;
  return {
    ...first,
    before: first.before && { ...second.before, ...first.before },
    after: second.after && { ...after, ...second.after },
  };
}

/** This view's own edits, to undo and redo. Those of other tabs and agents are never among them. */
export class UndoStack {
  #done: BoardChange[] = [];
  #undone: BoardChange[] = [];
  #run?: unknown;

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Changes in a row with the same `run`, such as the keys of one spell of typing, make one step. */
  record(change: BoardChange, run?: unknown): BoardChange {
    if (change.length === 0) return change;
    this.#undone = [];
    const last = run !== undefined && run === this.#run ? this.#done.at(-1) : undefined;
    this.#run = run;
    const items = new Map(last?.map((item) => [item.id, item]));
    const isJoined = change.every((item) => {
      const earlier = items.get(item.id);
      const joined = earlier && join(earlier, item);
      return joined && items.set(item.id, joined);
    });
    if (isJoined) this.#done.pop();
    const step = isJoined ? [...items.values()].filter(({ before, after }) => before || after) : change;
    if (step.length > 0) this.#done = [...this.#done.slice(1 - MOST_STEPS), step];
    else this.#run = undefined;
    return change;
  }

  correct(planned: BoardChange, actual: BoardChange): void {
    for (const steps of [this.#done, this.#undone]) {
      if (steps.includes(planned)) steps[steps.indexOf(planned)] = actual;
    }
  }

  undo(board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    return this.#reverse(this.#done, this.#undone, board, edit);
  }

  redo(board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    return this.#reverse(this.#undone, this.#done, board, edit);
  }

  #reverse(from: BoardChange[], to: BoardChange[], board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    this.#run = undefined;
    const step = from.pop();
    if (!step) return [];
    const { change, overlaps } = undoBoardChange(board, step);
    if (overlaps.length > 0) {
      throw new Refusal("CONFLICT", "That step was skipped: its cards have changed since.", "History can restore it.");
    }
    const made = edit(opsOf(change));
    if (made.length > 0) to.push(made);
    return made;
  }
}
