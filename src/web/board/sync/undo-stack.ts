import type { Board } from "../../../model/board/board.ts";
import { opsOf } from "../../../model/board/change.ts";
import { describeCrossing } from "../../../model/board/members.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { BoardChange, ItemChange } from "../../../model/board/types.ts";
import { crossingsMadeBy, undoKeepingMembers } from "../../../model/board/undo.ts";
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

interface Step {
  change: BoardChange;
  /** The cards that it took into a frame or out of one. */
  crossings: ReadonlySet<string>;
}

const stepOf = (board: Board, change: BoardChange): Step => ({ change, crossings: crossingsMadeBy(board, change) });

/** This view's own edits, to undo and redo. Those of other tabs and agents are never among them. */
export class UndoStack {
  #done: Step[] = [];
  #undone: Step[] = [];
  #run?: unknown;

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  /** Changes in a row with the same `run`, such as the keys of one spell of typing, make one step. */
  record(board: Board, change: BoardChange, run?: unknown): BoardChange {
    if (change.length === 0) return change;
    this.#undone = [];
    const last = run !== undefined && run === this.#run ? this.#done.at(-1)?.change : undefined;
    this.#run = run;
    const items = new Map(last?.map((item) => [item.id, item]));
    const isJoined =
      last !== undefined &&
      change.every((item) => {
        const earlier = items.get(item.id);
        // A card that grows may reach another neighbour with any key.
        const joined = earlier ? join(earlier, item) : item;
        return joined && items.set(item.id, joined);
      });
    if (isJoined) this.#done.pop();
    const step = isJoined ? [...items.values()].filter(({ before, after }) => before || after) : change;
    if (step.length > 0) this.#done = [...this.#done.slice(1 - MOST_STEPS), stepOf(board, step)];
    else this.#run = undefined;
    return change;
  }

  correct(planned: BoardChange, actual: BoardChange): void {
    for (const step of [...this.#done, ...this.#undone]) if (step.change === planned) step.change = actual;
  }

  undo(board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    return this.#reverse(this.#done, this.#undone, board, edit);
  }

  redo(board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    return this.#reverse(this.#undone, this.#done, board, edit);
  }

  #reverse(from: Step[], to: Step[], board: Board, edit: (ops: BoardOp[]) => BoardChange): BoardChange {
    this.#run = undefined;
    const step = from.pop();
    if (!step) return [];
    const { change, overlaps, crossing } = undoKeepingMembers(board, step.change, () => step.crossings);
    if (overlaps.length > 0) {
      const cause = crossing ? `it would ${describeCrossing(crossing)}` : "its cards have changed since";
      throw new Refusal("CONFLICT", `That step was skipped: ${cause}.`, "History can restore it.");
    }
    const made = edit(opsOf(change));
    if (made.length > 0) to.push(stepOf(board, made));
    return made;
  }
}
