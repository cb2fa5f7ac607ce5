import type { Board } from "./board.ts";
import { areaOf, contains } from "./geometry.ts";
import type { Box, Card } from "./types.ts";

type Space = Pick<Board, "cardsIn">;

/** The cards wholly inside a frame, nested frames and their cards included (P3), in no particular order. */
export const membersOf = (board: Space, frame: Card): Card[] =>
  board.cardsIn(frame).filter((card) => card.id !== frame.id && contains(frame, card));

/** The frames that hold a card, innermost first. */
export const framesAround = (board: Space, card: Card): Card[] =>
  board
    .cardsIn({ x: card.x, y: card.y, width: 0, height: 0 })
    .filter((frame) => frame.type === "group" && frame.id !== card.id && contains(frame, card))
    .sort((a, b) => areaOf(a) - areaOf(b));

/** Rows from the top, each from the left. A card joins a row if it starts in the upper half of every card there. */
export function readingOrder<T extends Box>(cards: Iterable<T>): T[] {
  const rows: T[][] = [];
  let rowLimit = Number.NEGATIVE_INFINITY;
  for (const card of [...cards].sort((a, b) => a.y - b.y || a.x - b.x)) {
    const middle = card.y + card.height / 2;
    if (card.y < rowLimit) {
      rows.at(-1)?.push(card);
      rowLimit = Math.min(rowLimit, middle);
    } else {
      rows.push([card]);
      rowLimit = middle;
    }
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}
