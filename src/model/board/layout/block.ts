import { boundsOf, type Size } from "../geometry.ts";
import type { Card, Edge } from "../types.ts";
import { PADDING } from "./space.ts";

/** Cards that move as one. Their positions count from the block's top left corner. */
export interface Block extends Size {
  cards: Card[];
}

export interface Link {
  from: Block;
  to: Block;
  edge: Edge;
}

export const shifted = (cards: Card[], dx: number, dy: number): Card[] =>
  cards.map((card) => ({ ...card, x: card.x + dx, y: card.y + dy }));

/** The cards as they stand to each other. */
export function blockOf(cards: Card[]): Block {
  const { x, y, width, height } = boundsOf(cards) ?? { x: 0, y: 0, width: 0, height: 0 };
  return { cards: shifted(cards, -x, -y), width, height };
}

/** The frame, fitted around the block. */
export function framed(frame: Card, block: Block): Block {
  if (block.cards.length === 0) return blockOf([frame]);
  const top = PADDING + (block.cards.some((card) => card.type === "group") ? 20 : 0);
  const size = { width: block.width + 2 * PADDING, height: block.height + top + PADDING };
  return { ...size, cards: [{ ...frame, x: 0, y: 0, ...size }, ...shifted(block.cards, PADDING, top)] };
}

/** The edges that run from one of the blocks to another. */
export function linksAmong(blocks: Block[], edgesOf: (cardId: string) => Edge[]): Link[] {
  const home = new Map(blocks.flatMap((block) => block.cards.map((card) => [card.id, block] as const)));
  return [...home].flatMap(([id, from]) =>
    edgesOf(id).flatMap((edge) => {
      const to = edge.fromNode === id ? home.get(edge.toNode) : undefined;
      return to && to !== from ? { from, to, edge } : [];
    }),
  );
}

/** The sets of blocks that links join, each in the order given. */
export function linkedSets(blocks: Block[], links: Link[]): Block[][] {
  const neighbours = new Map(blocks.map((block) => [block, [] as Block[]]));
  for (const { from, to } of links) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const firstOf = new Map<Block, Block>();
  for (const first of blocks) {
    const open = [first];
    for (let block = open.pop(); block; block = open.pop()) {
      if (firstOf.has(block)) continue;
      firstOf.set(block, first);
      for (const neighbour of neighbours.get(block) ?? []) open.push(neighbour);
    }
  }
  return [...Map.groupBy(blocks, (block) => firstOf.get(block)).values()];
}
