import RBush, { type BBox } from "rbush";
import { type Board, extentOf } from "../../board/board.ts";
import { anchorOf, plainCurve } from "../../board/edge-route.ts";
import { type Box, boundsOf, inflate, join, overlaps, type Point } from "../../board/geometry.ts";
import type { Card, Edge } from "../../board/types.ts";
import { Memo, within } from "./memo.ts";
import { type Neighbourhood, Plan, type RoutedEdge, type Span, TITLE_REACH } from "./plan.ts";
import { portKey, portsOn } from "./ports.ts";
import { ARROW_ZOOM } from "./shapes.ts";

export type { RoutedEdge } from "./plan.ts";

/** How far beyond its two cards an edge may go: further when they are far apart, since more can lie between. */
const REACH = { least: 300, most: 1000, share: 0.7 };
/** On a board of more edges than this, a detour heeds only those that start in its district, which bounds its cost. */
const MANY_EDGES = 300;
const DISTRICT = 2500;
/** Past this many, one search of the box around them is quicker than one for each. */
const MANY_AREAS = 40;

interface Entry extends Span, BBox {
  plan?: Plan;
  /** What was last drawn of it. */
  shown?: RoutedEdge;
}

export function reachOf(from: Box, to: Box): Box {
  const both = join(from, to);
  const gap = Math.max(0, both.width - from.width - to.width, both.height - from.height - to.height);
  return inflate(both, Math.min(REACH.most, REACH.least + gap * REACH.share));
}

const districtOf = ({ from }: Span) => `${Math.floor(from.x / DISTRICT)} ${Math.floor(from.y / DISTRICT)}`;

/** The routes and labels of a board's edges. Each is found when it is first wanted, from what lies near it. */
export class Router {
  readonly #board: Board;
  readonly #entries = new Map<string, Entry>();
  readonly #ports = new Map<string, Map<string, Point>>();
  readonly #near: Neighbourhood;
  #tree?: RBush<Entry>;
  #isLarge: boolean;

  constructor(board: Board) {
    this.#board = board;
    this.#isLarge = board.edges.size > MANY_EDGES;
    for (const edge of board.edges.values()) this.#add(edge);
    this.#near = {
      cardsIn: (area) => board.cardsIn(area),
      spansIn: (area) => this.#entriesIn(area),
      planOf: (span) => this.#planOf(span as Entry),
      portOf: (span, end) => this.#portsOn(span[end]).get(portKey(span.edge, end)) ?? anchorOf(span[end], "top"),
      heeds: (a, b) => !this.#isLarge || districtOf(a) === districtOf(b),
    };
  }

  routed(id: string): RoutedEdge | undefined {
    const entry = this.#entries.get(id);
    if (entry) entry.shown = this.#planOf(entry).routed.read();
    return entry?.shown;
  }

  /** At no cost on a large board: the edge as it was last routed, or else its plain curve. */
  asDrawn(id: string): RoutedEdge | undefined {
    const entry = this.#entries.get(id);
    if (!entry || !this.#isLarge || entry.plan?.routed.isKnown) return this.routed(id);
    entry.shown ??= { edge: entry.edge, route: plainCurve(entry.edge, entry.from, entry.to) };
    return entry.shown;
  }

  /**
   * Routes these edges for drawing, and gives the reach of those that a large board had no time for. From so far that
   * a large board is only a pattern, none is routed.
   */
  prepare(ids: readonly string[], zoom: number, ms = Number.POSITIVE_INFINITY): Box[] {
    if (!this.#isLarge || zoom < ARROW_ZOOM) return [];
    within(ms, () => {
      for (const id of ids) this.routed(id);
    });
    return ids.flatMap((id) => {
      const entry = this.#entries.get(id);
      return entry && !entry.plan?.routed.isKnown ? entry.reach : [];
    });
  }

  /** Holds the edge and its label however it is routed. */
  reachOf(id: string): Box | undefined {
    return this.#entries.get(id)?.reach;
  }

  /** The edges that may show in the area. For an area that holds most of them, the index would only cost time. */
  idsIn(area: Box, holdsMost: boolean): string[] {
    const near = holdsMost ? [...this.#entries.values()].filter(({ reach }) => overlaps(area, reach)) : undefined;
    return (near ?? this.#entriesIn(area)).map(({ edge }) => edge.id);
  }

  /**
   * Follows a change that the board has had, given the cards as they were and as they are, and the edges that changed
   * or end on those. The boxes that come back hold every edge that may now look different.
   */
  follow(cards: readonly Card[], edgeIds: Iterable<string>): Box[] {
    const renewed: Entry[] = [];
    for (const id of edgeIds) {
      const [old, edge] = [this.#entries.get(id), this.#board.edges.get(id)];
      if (old) this.#tree?.remove(old);
      this.#entries.delete(id);
      for (const entry of [old, edge && this.#add(edge)]) if (entry) renewed.push(entry);
    }
    for (const { from, to } of renewed) for (const { id } of [from, to]) this.#ports.delete(id);
    const areas = [...cards.map((card) => inflate(card, TITLE_REACH)), ...renewed.map(({ reach }) => reach)];
    const joined = areas.length > MANY_AREAS && boundsOf(areas);
    const wasLarge = this.#isLarge;
    this.#isLarge = this.#board.edges.size > MANY_EDGES;
    const near =
      wasLarge === this.#isLarge
        ? (joined ? [joined] : areas).flatMap((area) => this.#entriesIn(area))
        : this.#entries.values();
    const memos = [...new Set([...renewed, ...near])].flatMap(({ plan }) => plan?.memos ?? []);
    return [...renewed, ...Memo.forget(memos)].map(({ reach }) => reach);
  }

  #add(edge: Edge): Entry | undefined {
    const [from, to] = [this.#board.cards.get(edge.fromNode), this.#board.cards.get(edge.toNode)];
    if (!from || !to) return undefined;
    const reach = reachOf(from, to);
    const entry = { edge, from, to, reach, ...extentOf(reach) };
    this.#entries.set(edge.id, entry);
    this.#tree?.insert(entry);
    return entry;
  }

  #entriesIn(area: Box): Entry[] {
    this.#tree ??= new RBush<Entry>().load([...this.#entries.values()]);
    return this.#tree.search(extentOf(area));
  }

  #planOf(entry: Entry): Plan {
    entry.plan ??= new Plan(entry, this.#near);
    return entry.plan;
  }

  #portsOn(card: Card): Map<string, Point> {
    const ports = this.#ports.get(card.id) ?? portsOn(this.#board, card);
    this.#ports.set(card.id, ports);
    return ports;
  }
}
