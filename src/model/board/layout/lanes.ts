import { inflate, overlaps } from "../geometry.ts";
import type { Direction } from "../ops.ts";
import type { Link } from "./block.ts";
import { isAcross, type Places, placed } from "./flow.ts";
import { hiddenEdges, PAIRS } from "./sides.ts";

const NUDGES = [50, 100, 160, 240, 340].flatMap((distance) => [distance, -distance]);
const ONWARD_SIDE = { down: "bottom", up: "top", right: "right", left: "left" } as const;
const MOST_CARDS = 60;
const MOST_BLOCKED = 8;
const CLEARANCE = 24;

/**
 * dagre leaves a lane for a long edge and would bend the edge along it, but JSON Canvas has only plain curves. This
 * moves one end of such an edge sideways until a plain curve passes behind no card.
 */
export function clearLanes(places: Places, links: Link[], direction: Direction): void {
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
