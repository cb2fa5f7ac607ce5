import type { ReceiptId } from "../../model/receipt.ts";
import type { Strays } from "../../model/wire/history.ts";
import { findingStrays } from "../../workspace/history/strays.ts";
import { inSlices } from "../../workspace/slices.ts";
import type { Workspace } from "../../workspace/workspace.ts";

interface Questions {
  last: Promise<unknown>;
  /** Those that have not begun, by their receipts. */
  waiting: Map<string, Promise<Strays>>;
}

const asked = new WeakMap<Workspace, Questions>();

/**
 * Each tab asks again whenever a flagged receipt grows. Worked out side by side, the answers would leave no time to
 * record the rest of a large change, so they take turns, and equal questions that wait share an answer.
 */
export function findStraysInTurn(workspace: Workspace, receipts: ReceiptId[]): Promise<Strays> {
  const questions = asked.get(workspace) ?? { last: Promise.resolve(), waiting: new Map() };
  asked.set(workspace, questions);
  const key = receipts.join();
  const shared = questions.waiting.get(key);
  if (shared) return shared;
  const answer = questions.last.then(() => {
    questions.waiting.delete(key);
    return inSlices(findingStrays(workspace, receipts));
  });
  questions.waiting.set(key, answer);
  questions.last = answer.catch(() => {});
  return answer;
}
