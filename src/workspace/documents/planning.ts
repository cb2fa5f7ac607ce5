import { setImmediate } from "node:timers/promises";
import type { BoardOp } from "../../model/board/ops.ts";
import { finish, type Work } from "../../model/work.ts";
import { inSlices } from "../slices.ts";
import { Overtaken } from "./writer.ts";

const MOST_PLANS = 5;

/** Plans and writes again if another program got in between, so that both edits stand (W5). */
export function retryIfOvertaken<T>(attempt: () => T, plans = MOST_PLANS): T {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Overtaken && plans > 1) return retryIfOvertaken(attempt, plans - 1);
    throw error;
  }
}

/**
 * For a plan that may be long. It is then made in slices at first, by `run`. If it is overtaken, the next tries do not
 * pause, so that steady typing cannot keep it out.
 */
export async function planAndWrite<T>(
  work: () => Work<T>,
  isLong: boolean,
  run = (again: typeof work) => inSlices(again()),
): Promise<T> {
  try {
    // Reading a long request has had this turn.
    if (isLong) return await setImmediate().then(() => run(work));
  } catch (error) {
    if (!(error instanceof Overtaken)) throw error;
  }
  return retryIfOvertaken(() => finish(work()));
}

/** Beyond this many cards, other calls are answered while an edit is planned. */
const MANY_CARDS = 200;

/** An arrangement may be of a whole frame, and has every edge of its cards drawn anew. */
export const isLongEdit = (ops: readonly BoardOp[]): boolean =>
  ops.some((op) => op?.op === "arrange") ||
  ops.reduce((sum, op) => sum + (op?.op === "move" ? (op.ids?.length ?? 0) : 1), 0) > MANY_CARDS;
