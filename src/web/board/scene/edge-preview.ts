import { Board } from "../../../model/board/board.ts";
import { plainCurve } from "../../../model/board/edge-route.ts";
import type { Card, Edge } from "../../../model/board/types.ts";
import { type RoutedEdge, Router, reachOf } from "../../../model/paint/edges/router.ts";

/** Past these, routing on every frame would be felt, and a gesture shows plain curves until it ends. */
const MOST_EDGES = 16;
const MOST_CARDS = 150;

/**
 * Routes the edges that a gesture stretches, to where `placed` says the cards now are. The board's other edges have no
 * part in it, and hold still.
 */
export function previewEdges(board: Board, edges: readonly Edge[], placed: (card: Card) => Card): RoutedEdge[] {
  const spans = edges.flatMap((edge) => {
    const [from, to] = [board.cards.get(edge.fromNode), board.cards.get(edge.toNode)];
    return from && to ? { edge, from, to } : [];
  });
  const near = new Set<Card>();
  for (const { from, to } of spans.length > MOST_EDGES ? [] : spans) {
    if (near.size > MOST_CARDS) break;
    for (const card of [from, to, ...board.cardsIn(reachOf(placed(from), placed(to)))]) near.add(card);
  }
  if (spans.length > MOST_EDGES || near.size > MOST_CARDS) {
    return spans.map(({ edge, from, to }) => ({ edge, route: plainCurve(edge, placed(from), placed(to)) }));
  }
  const router = new Router(new Board({ cards: [...near].map(placed), edges: [...edges] }));
  return edges.flatMap(({ id }) => router.routed(id) ?? []);
}
