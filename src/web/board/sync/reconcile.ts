import type { Board } from "../../../model/board/board.ts";
import { opsOf } from "../../../model/board/change.ts";
import { newId } from "../../../model/board/op-items.ts";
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

interface Reconciled {
  /** What the card should hold, if it is there. */
  text?: string;
  /** Operations that keep the person's words some other way. */
  rescue: BoardOp[];
  notice?: string;
}

/**
 * Keeps both sides when a card changes under the person's typing (W5). Gives nothing if it has not changed. `spareCards`
 * remembers which card took the words that clashed, so that what was typed after them follows them there.
 */
export function reconcile(
  { base, text }: Typing,
  board: Board,
  spareCards: Map<string, string>,
): Reconciled | undefined {
  const current = board.cards.get(base.id);
  if (!current) {
    const rescue = opsOf([{ on: "card", id: base.id, before: null, after: { ...base, text } }]);
    return { rescue, notice: "The card that you were writing was deleted. It is back, with your words." };
  }
  const [original, theirs] = [base.text ?? "", current.text ?? ""];
  const spare = spareCards.get(base.id);
  if (spare) return { text: theirs, rescue: [{ op: "update", id: spare, text }] };
  if (theirs === original || theirs === text) return undefined;
  const { change, clashes } = mergeChanges(original, diffText(original, text), diffText(original, theirs));
  if (clashes.length === 0) return { text: applyChange(theirs, change), rescue: [] };
  const id = newId();
  spareCards.set(base.id, id);
  return {
    text: theirs,
    rescue: [{ op: "add", id, text, title: "Your version", near: base.id, width: base.width }],
    notice: "Someone changed the same words of a card as you did. Your version is in a card beside it.",
  };
}
