import { afterMove, type DocumentPath } from "../../../model/document.ts";
import { transport } from "../../connection/transport.ts";
import { UndoStack } from "./undo-stack.ts";

const MOST_KEPT = 20;

/** The steps of boards that are not shown now, oldest first. */
let kept = new Map<DocumentPath, UndoStack>();
let followsMoves = false;

export function keepUndo(path: DocumentPath, steps: UndoStack): void {
  if (!steps.canUndo && !steps.canRedo) return;
  kept = new Map([...kept, [path, steps] as const].slice(-MOST_KEPT));
  if (followsMoves) return;
  followsMoves = true;
  // Steps stay with their file, and never pass to a new one of the old name.
  transport.on("document.moved", ({ from, to }) => {
    kept = new Map([...kept].map(([each, steps]) => [afterMove(each, from, to), steps]));
  });
}

/** The steps that the board had when it was last shown. They belong to one view at a time. */
export function takeUndo(path: DocumentPath): UndoStack {
  const steps = kept.get(path) ?? new UndoStack();
  kept.delete(path);
  return steps;
}
