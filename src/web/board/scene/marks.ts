import type { Board } from "../../../model/board/board.ts";
import { membersOf } from "../../../model/board/frames.ts";
import type { Card, Edge } from "../../../model/board/types.ts";

/** `revealed` is a brief highlight of a place or a change. The others say "the agent will get this". */
export type Mark = "fenced" | "queued" | "lit" | "revealed";
export type Marks = ReadonlyMap<string, Mark>;

/** These cards with the members of the frames among them, and the edges with both ends in the lot (P3). */
export function withMembers(board: Board, ids: Iterable<string>): { cards: Card[]; edges: Edge[] } {
  const cards = new Map<string, Card>();
  for (const id of ids) {
    const card = board.cards.get(id);
    if (!card || cards.has(id)) continue;
    cards.set(id, card);
    if (card.type === "group") for (const member of membersOf(board, card)) cards.set(member.id, member);
  }
  const edges = [...cards.keys()].flatMap((id) =>
    board.edgesOf(id).filter((edge) => edge.fromNode === id && cards.has(edge.toNode)),
  );
  return { cards: [...cards.values()], edges };
}

/** Each entry is one pointer's ids. Where two meet, the later mark shows. */
export function marksOf(board: Board, pointed: readonly [Mark, readonly string[]][]): Marks {
  const marks = new Map<string, Mark>();
  for (const [mark, ids] of pointed) {
    for (const id of ids) if (board.edges.has(id)) marks.set(id, mark);
    const { cards, edges } = withMembers(board, ids);
    for (const { id } of [...cards, ...edges]) marks.set(id, mark);
  }
  return marks;
}
