import { type Box, type Point, rightOf } from "../geometry.ts";
import { type Block, blockOf, type Link, type Places, placed, shifted } from "./flow.ts";
import { isClearBetween } from "./sides.ts";

const MOST_COLUMNS = 6;
/** In squared pixels of column length. */
const SEVERING_COST = 600 ** 2;
const MOST_CUT_LINKS = 3;
const GUTTERS = [110, 180, 260, 360];
const DROPS = [0, 0.15, 0.3, 0.45, 0.6, 0.8, 1];
const ACROSS = [{ fromSide: "right", toSide: "left" }] as const;

/** A downward flow cut into two, three or more columns that are read like a newspaper's. */
export function columnFoldings(places: Places, links: Link[]): Block[] {
  const topOf = (block: Block) => places.get(block)?.y ?? 0;
  const blocks = [...places.keys()];
  const cuts = [...new Set(blocks.map(topOf))].flatMap((y) => {
    const isBetweenRanks = blocks.every((block) => topOf(block) >= y || topOf(block) + block.height < y);
    const severed = links.filter(({ from, to }) => topOf(from) < y !== topOf(to) < y).length;
    return isBetweenRanks && severed > 0 && severed <= MOST_CUT_LINKS ? { y, severed } : [];
  });
  const top = Math.min(...blocks.map(topOf));
  const bottom = top + placed(places).height;
  const cleanCuts = cuts.filter(({ severed }) => severed === 1);
  const choices = [cleanCuts, cuts].flatMap((allowed) => evenCuts(allowed, top, bottom));
  return [...new Map(choices.map((chosen) => [String(chosen), chosen])).values()].map((chosen) => {
    const columns = Map.groupBy(
      [...places].sort(([, a], [, b]) => a.y - b.y),
      ([, { y }]) => chosen.filter((cut) => cut <= y).length,
    );
    return sideBySide(
      [...columns.values()].map((column) => placed(new Map(column))),
      links,
    );
  });
}

/** For each number of columns from two up, the cuts that make them most alike in length and sever the fewest links. */
function evenCuts(cuts: { y: number; severed: number }[], top: number, bottom: number): number[][] {
  const results: number[][] = [];
  let plans = [{ y: top, cost: 0, chosen: [] as number[] }];
  const bestUpTo = (y: number) =>
    plans
      .flatMap((plan) => (plan.y < y ? { ...plan, cost: plan.cost + (y - plan.y) ** 2 } : []))
      .sort((a, b) => a.cost - b.cost)[0];
  while (results.length + 1 < Math.min(MOST_COLUMNS, cuts.length + 1)) {
    plans = cuts.flatMap(({ y, severed }) => {
      const plan = bestUpTo(y);
      return plan ? { y, cost: plan.cost + severed * SEVERING_COST, chosen: [...plan.chosen, y] } : [];
    });
    results.push(bestUpTo(bottom)?.chosen ?? []);
  }
  return results;
}

/**
 * Each column stands as close and as high as it can while the edges that reach it pass behind no card. At worst it
 * hangs level with the card that leads to it.
 */
function sideBySide(columns: Block[], links: Link[]): Block {
  let cards = columns[0]?.cards ?? [];
  for (const column of columns.slice(1)) {
    const [standing, own] = [cards, column.cards].map((some) => new Map(some.map((card) => [card.id, card])));
    const joins = links.flatMap(({ edge }) => {
      const left = standing?.get(edge.fromNode) ?? standing?.get(edge.toNode);
      const right = own?.get(edge.toNode) ?? own?.get(edge.fromNode);
      return left && right ? { left, right } : [];
    });
    const edge = Math.max(...cards.map(rightOf));
    const level = Math.max(0, ...joins.map(({ left, right }) => left.y - right.y));
    const spots = DROPS.flatMap((drop) => GUTTERS.map((gutter) => ({ x: edge + gutter, y: Math.round(drop * level) })));
    const isClear = ({ x, y }: Point) => {
      const all = [...cards, ...shifted(column.cards, x, y)];
      return joins.every(({ left, right }) =>
        isClearBetween(left, { ...right, x: right.x + x, y: right.y + y }, all, ACROSS),
      );
    };
    const { x, y } = spots.sort((a, b) => a.x + a.y - b.x - b.y).find(isClear) ?? { x: edge + 200, y: 0 };
    cards = [...cards, ...shifted(column.cards, x, y)];
  }
  return blockOf(cards);
}

const transposed = <T extends Box>(box: T): T => ({ ...box, x: box.y, y: box.x, width: box.height, height: box.width });

const transposedBlock = ({ cards, width, height }: Block): Block => ({
  cards: cards.map(transposed),
  width: height,
  height: width,
});

/** A rightward flow cut into rows that are read like lines of text. */
export function rowFoldings(places: Places, links: Link[]): Block[] {
  const twins = new Map([...places.keys()].map((block) => [block, transposedBlock(block)]));
  const twin = (block: Block) => twins.get(block) ?? block;
  return columnFoldings(
    new Map([...places].map(([block, { x, y }]) => [twin(block), { x: y, y: x }])),
    links.map(({ from, to, edge }) => ({ from: twin(from), to: twin(to), edge })),
  ).map(transposedBlock);
}
