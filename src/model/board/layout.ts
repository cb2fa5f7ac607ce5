import { textWidth } from "../paint/text-layout.ts";
import { areaOf, boundsOf, type Size } from "./geometry.ts";
import type { Direction } from "./ops.ts";
import { GAP, PADDING } from "./space.ts";
import type { Card, Edge } from "./types.ts";

/** Cards that move as one. Their positions count from the block's top left corner. */
export interface Block extends Size {
  cards: Card[];
}

export interface Link {
  from: Block;
  to: Block;
  label?: string;
}

let dagre: typeof import("@dagrejs/dagre") | undefined;

export const isLayoutLoaded = (): boolean => dagre !== undefined;

export async function loadLayout(): Promise<void> {
  dagre ??= await import("@dagrejs/dagre");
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
      return to && to !== from ? { from, to, label: edge.label } : [];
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

const SCREEN_SHAPE = 1.6;
/** How far one must zoom out to see it all. */
const spanOf = ({ width, height }: Size) => Math.max(width / SCREEN_SHAPE, height);

/** Rows in reading order, about the shape of a screen, with columns lined up where the widths allow. */
function grid(blocks: Block[]): Block {
  const padded = blocks.map(({ width, height }) => ({ width: width + GAP, height: height + GAP }));
  const area = padded.reduce((sum, size) => sum + areaOf(size), 0);
  const widest = padded.reduce((most, { width }) => Math.max(most, width), 0);
  const narrowest = padded.reduce((least, { width }) => Math.min(least, width), widest);
  const column = widest <= narrowest * 1.6 ? widest : 0;
  const rowWidth = Math.max(widest, Math.sqrt(area * SCREEN_SHAPE) * 1.15);
  let [x, y, rowHeight] = [0, 0, 0];
  const cards = blocks.flatMap((block) => {
    if (x > 0 && x + block.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    const placed = shifted(block.cards, x, y);
    x += column || block.width + GAP;
    rowHeight = Math.max(rowHeight, block.height);
    return placed;
  });
  return blockOf(cards);
}

const isAcross = (direction: Direction) => direction === "right" || direction === "left";
const RANK_DIRECTION = { down: "TB", up: "BT", right: "LR", left: "RL" } as const;

function labelSize(label: string | undefined): Size {
  if (!label) return { width: 0, height: 0 };
  const width = textWidth(label.slice(0, 200), { size: 13 }) + 12;
  return { width: Math.min(220, width), height: 18 * Math.ceil(width / 220) };
}

function dagreFlow(blocks: Block[], links: Link[], direction: Direction): Block {
  if (!dagre) throw new Error("prepareEngine must come before planOps.");
  const graph = new dagre.Graph();
  const hasFrames = blocks.some((block) => block.cards.length > 1);
  const ranksep = hasFrames ? 110 : isAcross(direction) ? 64 : 50;
  graph.setGraph({ rankdir: RANK_DIRECTION[direction], nodesep: hasFrames ? 70 : 44, edgesep: 30, ranksep });
  const names = new Map(blocks.map((block, at) => [block, `n${at}`]));
  for (const [{ width, height }, name] of names) graph.setNode(name, { width, height });
  for (const { from, to, label } of links) {
    graph.setEdge(names.get(from) ?? "", names.get(to) ?? "", { ...labelSize(label), labelpos: "c" });
  }
  dagre.layout(graph);
  return blockOf(
    [...names].flatMap(([block, name]) => {
      const { x, y } = graph.node(name);
      return shifted(block.cards, Math.round(x - block.width / 2), Math.round(y - block.height / 2));
    }),
  );
}

/** Ranks by distance from the sources. It does not untangle edges, but its cost is linear. */
function rankedFlow(blocks: Block[], links: Link[], direction: Direction): Block {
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
  let depth = 0;
  const cards = ranks.flatMap((rank) => {
    const start = depth;
    let offset = -Math.round(rank.reduce((sum, block) => sum + block[across] + GAP, 0) / 2);
    return rank.flatMap((block) => {
      const placed = isAcross(direction) ? shifted(block.cards, start, offset) : shifted(block.cards, offset, start);
      offset += block[across] + GAP;
      depth = Math.max(depth, start + block[along] + 2 * GAP);
      return placed;
    });
  });
  return blockOf(cards);
}

/** Sets blocks out. One serves a whole edit, because dagre's time grows steeply and is rationed across the edit. */
export class Layout {
  #ration = 1000;

  /** A flow for each linked set, and a grid for the rest. With no direction, a flow takes the one that suits a screen. */
  arrange(blocks: Block[], links: Link[], direction?: Direction): Block {
    const sets = linkedSets(blocks, links);
    const linksFrom = Map.groupBy(links, (link) => link.from);
    const flows = sets
      .filter((set) => set.length > 1)
      .map((set) =>
        this.#flow(
          set,
          set.flatMap((block) => linksFrom.get(block) ?? []),
          direction,
        ),
      );
    const loose = sets.flatMap((set) => (set.length === 1 ? set : []));
    return grid(loose.length > 0 ? [...flows, grid(loose)] : flows);
  }

  #flow(blocks: Block[], links: Link[], direction?: Direction): Block {
    const run = (way: Direction) => {
      const size = blocks.length + links.length;
      if (size > Math.min(this.#ration, 320) || links.length > 4 * blocks.length) return rankedFlow(blocks, links, way);
      this.#ration -= size;
      return dagreFlow(blocks, links, way);
    };
    if (direction) return run(direction);
    const [down, right] = [run("down"), run("right")];
    return spanOf(right) < spanOf(down) ? right : down;
  }
}
