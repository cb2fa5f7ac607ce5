import { boundsOf, type Point, type Size } from "../geometry.ts";
import type { Direction } from "../ops.ts";
import { textWidth } from "../text-layout.ts";
import type { Card, Edge } from "../types.ts";
import { GAP, PADDING } from "./space.ts";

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
  dx === 0 && dy === 0 ? cards : cards.map((card) => ({ ...card, x: card.x + dx, y: card.y + dy }));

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

/** Where each block's top left corner goes. */
export type Places = Map<Block, Point>;

export const placed = (places: Places): Block =>
  blockOf([...places].flatMap(([block, { x, y }]) => shifted(block.cards, x, y)));

let dagre: typeof import("@dagrejs/dagre") | undefined;

export const isLayoutLoaded = (): boolean => dagre !== undefined;

export async function loadLayout(): Promise<void> {
  dagre ??= await import("@dagrejs/dagre");
}

export const isAcross = (direction: Direction) => direction === "right" || direction === "left";
const RANK_DIRECTION = { down: "TB", up: "BT", right: "LR", left: "RL" } as const;

function labelSize(label: string | undefined): Size {
  if (!label) return { width: 0, height: 0 };
  const width = textWidth(label.slice(0, 200), { size: 13 }) + 12;
  return { width: Math.min(220, width), height: 18 * Math.ceil(width / 220) };
}

export function dagreFlow(blocks: Block[], links: Link[], direction: Direction): Places {
  if (!dagre) throw new Error("prepareEngine must come before planOps.");
  const graph = new dagre.Graph();
  const hasFrames = blocks.some((block) => block.cards.length > 1);
  graph.setGraph({
    rankdir: RANK_DIRECTION[direction],
    ranksep: hasFrames ? 110 : isAcross(direction) ? 56 : 50,
    nodesep: hasFrames ? 70 : isAcross(direction) ? 26 : 44,
    edgesep: 30,
  });
  const names = new Map(blocks.map((block, at) => [block, `n${at}`]));
  for (const [{ width, height }, name] of names) graph.setNode(name, { width, height });
  for (const { from, to, edge } of links) {
    graph.setEdge(names.get(from) ?? "", names.get(to) ?? "", { ...labelSize(edge.label), labelpos: "c" });
  }
  dagre.layout(graph);

  // dagre is as happy with the mirror image, while a reader expects branches in the order that they were given.
  const across = isAcross(direction) ? "y" : "x";
  const offsetOf = (link: Link): number => graph.node(names.get(link.to) ?? "")[across];
  const agreement = links.reduce((sum, link, at) => {
    const earlier = links[at - 1];
    return earlier?.from === link.from ? sum + Math.sign(offsetOf(link) - offsetOf(earlier)) : sum;
  }, 0);
  return new Map(
    [...names].map(([block, name]) => {
      const centre: Point = graph.node(name);
      if (agreement < 0) centre[across] *= -1;
      return [block, { x: Math.round(centre.x - block.width / 2), y: Math.round(centre.y - block.height / 2) }];
    }),
  );
}

/** Ranks by distance from the sources. It does not untangle edges, but its cost is linear. */
export function rankedFlow(blocks: Block[], links: Link[], direction: Direction): Places {
  const onward = Map.groupBy(links, (link) => link.from);
  const targets = new Set(links.map((link) => link.to));
  const rankOf = new Map<Block, number>();
  for (const source of [...blocks.filter((block) => !targets.has(block)), ...blocks]) {
    if (rankOf.has(source)) continue;
    rankOf.set(source, 0);
    const reached = [source];
    for (const block of reached) {
      for (const { to } of onward.get(block) ?? []) {
        if (rankOf.has(to)) continue;
        rankOf.set(to, (rankOf.get(block) ?? 0) + 1);
        reached.push(to);
      }
    }
  }
  const ranks = [...Map.groupBy(rankOf.keys(), (block) => rankOf.get(block)).values()];
  if (direction === "up" || direction === "left") ranks.reverse();
  const [along, across] = isAcross(direction) ? (["width", "height"] as const) : (["height", "width"] as const);
  const places: Places = new Map();
  let depth = 0;
  for (const rank of ranks) {
    const start = depth;
    let offset = -Math.round(rank.reduce((sum, block) => sum + block[across] + GAP, 0) / 2);
    for (const block of rank) {
      places.set(block, isAcross(direction) ? { x: start, y: offset } : { x: offset, y: start });
      offset += block[across] + GAP;
      depth = Math.max(depth, start + block[along] + 2 * GAP);
    }
  }
  return places;
}
