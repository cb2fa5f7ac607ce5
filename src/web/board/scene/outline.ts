import { type Board, framesAround, parentAmong, readingOrder } from "../../../model/board/board.ts";
import type { Card } from "../../../model/board/types.ts";

interface OutlineRow {
  card: Card;
  depth: number;
}

/** Every card once, in reading order under its innermost frame. Loose cards come before the frames beside them. */
export function outlineRows(board: Board): OutlineRow[] {
  const cards = [...board.cards.values()];
  const hasFrames = cards.some((card) => card.type === "group");

  const children = Map.groupBy(cards, (card) => (hasFrames ? parentAmong(framesAround(board, card), card) : undefined));
  const rows: OutlineRow[] = [];
  function visit(parent: Card | undefined, depth: number): void {
    const inOrder = readingOrder(children.get(parent) ?? []);
    for (const card of inOrder.sort((a, b) => Number(a.type === "group") - Number(b.type === "group"))) {
      rows.push({ card, depth });
      if (card.type === "group") visit(card, depth + 1);
    }
  }
  visit(undefined, 0);
  return rows;
}

/** The rows whose card holds every word of the query. */
export function findRows(rows: OutlineRow[], query: string): OutlineRow[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter(({ card: { title, label, text, file, url } }) => {
    const content = [title, label, text, file, url].join(" ").toLowerCase();
    return words.every((word) => content.includes(word));
  });
}
