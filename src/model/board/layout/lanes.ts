import { inflate, overlaps } from "../geometry.ts";
import type { Direction } from "../ops.ts";
import type { Card } from "../types.ts";
import { type Link, shifted } from "./block.ts";
import { isAcross, type Places } from "./flow.ts";
import { isClearBetween, PAIRS } from "./sides.ts";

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
  const blockedLinks = () => {
    const cards = [...places].flatMap(([block, { x, y }]) => shifted(block.cards, x, y));
    const byId = new Map<string, Card>(cards.map((card) => [card.id, card]));
    return links.filter(({ edge }) => {
      const [from, to] = [byId.get(edge.fromNode), byId.get(edge.toNode)];
      return from && to && !isClearBetween(from, to, cards, pairs);
    });
  };
  let blocked = blockedLinks();
  if (blocked.length > MOST_BLOCKED) return;
  const axis = isAcross(direction) ? "y" : "x";

  for (const link of [...blocked]) {
    for (const { block, nudge } of NUDGES.flatMap((nudge) => [link.from, link.to].map((block) => ({ block, nudge })))) {
      const old = places.get(block);
      if (!old || !blocked.includes(link)) break;
      const spot = { ...old, [axis]: old[axis] + nudge };
      const room = inflate({ ...block, ...spot }, CLEARANCE);
      if ([...places].some(([other, place]) => other !== block && overlaps(room, { ...other, ...place }))) continue;
      places.set(block, spot);
      const still = blockedLinks();
      if (still.length < blocked.length) blocked = still;
      else places.set(block, old);
    }
  }
}
