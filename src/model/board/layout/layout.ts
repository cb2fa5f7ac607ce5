import { areaOf, inflate, overlaps, type Size } from "../geometry.ts";
import type { Direction } from "../ops.ts";
import type { Edge } from "../types.ts";
import {
  type Block,
  blockOf,
  dagreFlow,
  isAcross,
  type Link,
  linkedSets,
  type Places,
  placed,
  rankedFlow,
  shifted,
} from "./flow.ts";
import { columnFoldings, rowFoldings } from "./fold.ts";
import { hiddenEdges, PAIRS, tanglesAmong } from "./sides.ts";
import { GAP } from "./space.ts";

const NUDGES = [50, 100, 160, 240, 340].flatMap((distance) => [distance, -distance]);
const ONWARD_SIDE = { down: "bottom", up: "top", right: "right", left: "left" } as const;
const MOST_CARDS = 60;
const MOST_BLOCKED = 8;
const CLEARANCE = 24;

/**
 * dagre leaves a lane for a long edge and would bend the edge along it, but JSON Canvas has only plain curves. This
 * moves one end of such an edge sideways until a plain curve passes behind no card.
 */
function clearLanes(places: Places, links: Link[], direction: Direction): void {
  if (places.size > MOST_CARDS || [...places.keys()].some((block) => block.cards.length > 1)) return;
  // The side by which the flow leaves a card is no place for an edge to arrive.
  const pairs = PAIRS.filter(({ toSide }) => toSide !== ONWARD_SIDE[direction]);
  const edges = links.map((link) => link.edge);
  const blockedEdges = () => hiddenEdges(placed(places).cards, edges, pairs);
  let blocked = blockedEdges();
  if (blocked.length > MOST_BLOCKED) return;
  const axis = isAcross(direction) ? "y" : "x";

  for (const link of links.filter(({ edge }) => blocked.includes(edge))) {
    for (const { block, nudge } of NUDGES.flatMap((nudge) => [link.from, link.to].map((block) => ({ block, nudge })))) {
      const old = places.get(block);
      if (!old || !blocked.includes(link.edge)) break;
      const spot = { ...old, [axis]: old[axis] + nudge };
      const room = inflate({ ...block, ...spot }, CLEARANCE);
      if ([...places].some(([other, place]) => other !== block && overlaps(room, { ...other, ...place }))) continue;
      places.set(block, spot);
      const still = blockedEdges();
      if (still.length < blocked.length) blocked = still;
      else places.set(block, old);
    }
  }
}

/** Width over height of the pane that a board is usually seen in, between its side panels. */
const SCREEN_SHAPE = 1.25;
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

/** dagre's time grows steeply with a graph's blocks and links, so one graph and one whole edit each get only so many. */
const DAGRE_PER_GRAPH = 320;
const DAGRE_PER_EDIT = 1000;
/** A flow up to this tall can be read without zooming out far. */
const SCREEN_HEIGHT = 1100;

/** Sets blocks out. One serves a whole edit. */
export class Layout {
  #ration = DAGRE_PER_EDIT;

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
    const size = blocks.length + links.length;
    const ways = direction ? [direction] : (["down", "right"] as const);
    if (size > DAGRE_PER_GRAPH || size > this.#ration || links.length > 4 * blocks.length) {
      return mostReadable(
        ways.map((way) => ({ block: placed(rankedFlow(blocks, links, way)) })),
        [],
      );
    }
    this.#ration -= size * ways.length;
    const flows = ways.map((way) => {
      const places = dagreFlow(blocks, links, way);
      clearLanes(places, links, way);
      return { way, places, block: placed(places) };
    });
    const isLong = flows.every(({ block }) => spanOf(block) > (direction ? 2 : 1) * SCREEN_HEIGHT);
    // A fold must earn its long joining edge, while frames look better lined up than centred.
    const handicap = blocks.every((block) => block.cards.length > 1) ? 0.9 : 1.2;
    const folded = (isLong ? flows : []).flatMap(({ way, places }) => FOLDS[way]?.(places, links) ?? []);
    const edges = links.map((link) => link.edge);
    return mostReadable([...flows, ...folded.map((block) => ({ block, handicap }))], edges);
  }
}

const FOLDS: Partial<Record<Direction, typeof columnFoldings>> = { down: columnFoldings, right: rowFoldings };
const MOST_JUDGED_CARDS = 120;
/** Finding tangles means choosing the sides of every edge once for each option. */
const MOST_UNTANGLED_EDGES = 16;

/** The option that can be seen whole at the closest zoom, with the fewest of `edges` hidden behind cards. */
export function mostReadable(options: { block: Block; handicap?: number }[], edges: Edge[]): Block {
  const rated = options.map(({ block, handicap = 1 }) => {
    const isJudged = options.length > 1 && block.cards.length <= MOST_JUDGED_CARDS;
    const hidden = isJudged ? hiddenEdges(block.cards, edges, PAIRS).length : 0;
    const tangles = isJudged && edges.length <= MOST_UNTANGLED_EDGES ? tanglesAmong(block.cards, edges) : 0;
    return { block, cost: spanOf(block) * handicap * (1 + 0.4 * hidden + 0.25 * tangles) };
  });
  return rated.reduce((best, option) => (option.cost < best.cost ? option : best)).block;
}
