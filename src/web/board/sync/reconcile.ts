import type { Board } from "../../../model/board/board.ts";
import { newId } from "../../../model/board/card.ts";
import { opsOf } from "../../../model/board/change.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card, Edge } from "../../../model/board/types.ts";
import { diffText } from "../../../model/change/diff.ts";
import { mergeChanges } from "../../../model/change/merge.ts";
import { applyChange, hunkEnd } from "../../../model/change/text.ts";

/** What the person typed into a card, and the card as it was when they began. */
export interface Typing {
  base: Card;
  text: string;
  /** What the card has grown to. */
  height?: number;
}

export const opOfTyping = ({ base, text, height }: Typing): BoardOp => ({
  op: "update",
  id: base.id,
  text,
  over: base.text ?? "",
  ...(height !== undefined && { height, fit: true }),
});

/** All the typing since a card was opened, saved or not. */
export interface Spell {
  id: string;
  /** What the card would hold without it. */
  untyped: string;
}

export interface Reconciled {
  /** What the card should hold, if it is there. */
  text?: string;
  /** Operations that keep the person's words some other way. */
  rescue: BoardOp[];
  notice?: string;
}

/** Whether going from `mine` to `theirs` takes away some of the words of the spell. */
function takesWords({ untyped }: Spell, mine: string, theirs: string): boolean {
  const typed = diffText(mine, untyped);
  return diffText(mine, theirs).some((taken) =>
    typed.some((own) => mine.slice(Math.max(own.at, taken.at), Math.min(hunkEnd(own), hunkEnd(taken))).trim() !== ""),
  );
}

/** The spell once somebody else has changed other words of its card. */
export function spellAfter({ id, untyped }: Spell, before: string, after: string): Spell {
  const { change } = mergeChanges(before, diffText(before, untyped), diffText(before, after));
  return { id, untyped: applyChange(after, change) };
}

/**
 * Keeps both sides when a card changes under the person's typing (W5). Gives nothing if it has not changed. `spareCards`
 * remembers which card took the words that clashed, so that what was typed after them follows them there. With `spell`,
 * the words that are saved already are kept too, since the sentence is not finished. A deleted card comes back with those of
 * `edges` that it had.
 */
export function reconcile(
  { base, text }: Typing,
  board: Board,
  spareCards: Map<string, string>,
  spell: Spell | undefined,
  edges: Edge[],
): Reconciled | undefined {
  const current = board.cards.get(base.id);
  if (!current) {
    const wentWithIt = ({ id, fromNode, toNode }: Edge) =>
      !board.edges.has(id) &&
      [fromNode, toNode].includes(base.id) &&
      [fromNode, toNode].every((end) => end === base.id || board.cards.has(end));
    const rescue = opsOf([
      { on: "card", id: base.id, before: null, after: { ...base, text } },
      ...edges
        .filter(wentWithIt)
        .map((edge) => ({ on: "edge" as const, id: edge.id, before: null, after: { ...edge } })),
    ]);
    return { rescue, notice: "The card that you were writing was deleted. It is back, with your words." };
  }
  const [original, theirs] = [base.text ?? "", current.text ?? ""];
  const spare = spareCards.get(base.id);
  if (spare) return { text: theirs, rescue: [{ op: "update", id: spare, text, fit: true }] };
  if (current.type === "text") {
    if (theirs === original || theirs === text) return undefined;
    const { change, clashes } = mergeChanges(original, diffText(original, text), diffText(original, theirs));
    const isTaken = spell?.id === base.id && takesWords(spell, original, theirs);
    if (clashes.length === 0 && !isTaken) return { text: applyChange(theirs, change), rescue: [] };
  }
  const id = newId();
  spareCards.set(base.id, id);
  return {
    text: theirs,
    rescue: [{ op: "add", id, text, plain: base.plain, title: "Your version", near: base.id, width: base.width }],
    notice: "Someone changed the same words of a card as you did. Your version is in a card beside it.",
  };
}
