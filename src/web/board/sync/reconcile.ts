import type { Board } from "../../../model/board/board.ts";
import { opsOf } from "../../../model/board/change.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card } from "../../../model/board/types.ts";
import { diffText } from "../../../model/change/diff.ts";
import { mergeChanges } from "../../../model/change/merge.ts";
import { applyChange } from "../../../model/change/text.ts";

/** What the person typed into a card, and the card as it was when they began. */
export interface Typing {
  base: Card;
  text: string;
}

export interface Reconciled {
  ops: BoardOp[];
  /** Present if the ops still write the person's words into the same card. */
  typing?: Typing;
  notice?: string;
}

/**
 * Keeps both sides when a card changes under the person's typing (W5). Gives nothing if it has not changed. `spareId`
 * names the card that takes the person's words when they clash; being fixed, it makes one such card and no more.
 */
export function reconcile({ base, text }: Typing, board: Board, spareId: string): Reconciled | undefined {
  const current = board.cards.get(base.id);
  if (!current) {
    const ops = opsOf([{ on: "card", id: base.id, before: null, after: { ...base, text } }]);
    return { ops, notice: "The card that you were writing was deleted. It is back, with your words." };
  }
  const [original, theirs] = [base.text ?? "", current.text ?? ""];
  if (theirs === original || theirs === text) return undefined;
  const { change, clashes } = mergeChanges(original, diffText(original, text), diffText(original, theirs));
  if (clashes.length === 0) {
    const merged = applyChange(theirs, change);
    return { ops: [{ op: "update", id: base.id, text: merged }], typing: { base: current, text: merged } };
  }
  const { width, height } = base;
  const keepMine: BoardOp = board.cards.has(spareId)
    ? { op: "update", id: spareId, text }
    : { op: "add", id: spareId, text, title: "Your version", near: base.id, width, height };
  return {
    ops: [{ op: "update", id: base.id, text: theirs }, keepMine],
    notice: "Someone changed the same words of a card as you did. Your version is in a card beside it.",
  };
}
