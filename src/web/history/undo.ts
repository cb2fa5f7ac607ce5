import { create } from "zustand";
import { fileName } from "../../model/document.ts";
import type { Cuts, Overlap, UndoOutcome, UndoTarget } from "../../model/wire/history.ts";
import { requestOnce } from "../connection/transport.ts";
import { showFailure, toast } from "../ui/toast.ts";
import { count } from "../ui/wording.ts";

export interface OverlapQuestion {
  overlaps: Overlap[];
  answer(restore: boolean): void;
}

/** What `OverlapDialog` is asking the person. */
export const useOverlapQuestion = create<{ question?: OverlapQuestion }>(() => ({}));

function askToRestore(overlaps: Overlap[]): Promise<boolean> {
  useOverlapQuestion.getState().question?.answer(false);
  return new Promise((resolve) => {
    const answer = (restore: boolean) => {
      useOverlapQuestion.setState({ question: undefined });
      resolve(restore);
    };
    useOverlapQuestion.setState({ question: { overlaps, answer } });
  });
}

/** An undo changes what is under the mouse, to Redo or to another change, so a double click must count once. */
let isRepeatedClick = false;
for (const type of ["click", "keydown"] as const)
  globalThis.addEventListener?.(type, ({ detail }) => (isRepeatedClick = detail > 1), { capture: true });

interface UndoOptions {
  isRedo?: boolean;
  /** Hears that an undo of strays was not made, since it may lose text. */
  onCuts?(cuts: Cuts): void;
}

/**
 * Takes a change back (W8). If later work overlaps it, the person sees the overlap and may restore the older text.
 * It shows its own outcome, and tells whether anything changed. Redo is the undo of an undo: `isRedo` only words it so.
 */
export const undo = (target: UndoTarget, { isRedo = false, onCuts }: UndoOptions = {}): Promise<boolean> =>
  undoBy((restore) => requestOnce("history.undo", { target, restore }), isRedo, onCuts);

/** The same, for any request that undoes. */
export async function undoBy(
  attempt: (restore: boolean) => Promise<UndoOutcome>,
  isRedo = false,
  onCuts?: (cuts: Cuts) => void,
): Promise<boolean> {
  if (isRepeatedClick) return false;
  try {
    let outcome = await attempt(false);
    if (!outcome.undone && outcome.cuts) onCuts?.(outcome.cuts);
    else if (!outcome.undone && (await askToRestore(outcome.overlaps))) {
      outcome = await attempt(true);
      if (!outcome.undone) toast("The older text could not be put back. Nothing was changed.", { isFailure: true });
    }
    if (!outcome.undone) return false;
    const { receipt, paths, skipped, caveat = "" } = outcome;
    const where = paths.length === 1 ? fileName(paths[0] ?? "") : count(paths.length, "document");
    toast(`${isRedo ? "Redone" : "Undone"} in ${where}${caveat}`, {
      isFailure: skipped !== undefined,
      action: { label: isRedo ? "Undo" : "Redo", run: () => void undo({ receipt }, { isRedo: !isRedo }) },
    });
    return true;
  } catch (error) {
    showFailure(error);
    return false;
  }
}
