import {
  type Curve,
  curveBetween,
  passesThrough,
  pointsAlong,
  type Route,
  routeBounds,
  sidesOf,
} from "../../board/edge-route.ts";
import { type Box, bottomOf, boundsOf, boxAt, contains, inflate, overlaps, type Point } from "../../board/geometry.ts";
import type { Card, Edge } from "../../board/types.ts";
import { labelLayout } from "../card-shapes.ts";
import { PALETTES, READING_ZOOM } from "../palette.ts";
import { findDetour } from "./detour.ts";
import { growthOf, type Label, placeLabel, plainLabel } from "./label.ts";
import { Memo } from "./memo.ts";
import { runsAlong } from "./runs-along.ts";

/** Below this zoom, edges have no labels. */
const LABEL_ZOOM = 0.25;
/** A curve that comes nearer than this to a card looks joined to it. */
const GRAZE = 6;
/** Among more than these, no route would be easy to follow, and finding one is slow. */
const MOST_CARDS = 150;
const MOST_EDGES = 200;
const LONGEST = 16_000;
/** Most detours are found this near to the curve and to what is in its way. */
const FIRST_SEARCH = 110;
/** More than a frame's name is tall at any zoom that shows labels. */
export const TITLE_REACH = 100;

export interface RoutedEdge {
  edge: Edge;
  route: Route;
  label?: Label & { mostGrowth: number; leastZoom: number };
}

/** An edge between its cards. `reach` holds all that is drawn of it, and touches all that can bear on that. */
export interface Span {
  edge: Edge;
  from: Card;
  to: Card;
  reach: Box;
}

/** What a plan may ask about the board. */
export interface Neighbourhood {
  cardsIn(area: Box): Card[];
  spansIn(area: Box): Span[];
  planOf(span: Span): Plan;
  portOf(span: Span, end: "from" | "to"): Point;
  /** Whether two detours keep off each other. */
  heeds(a: Span, b: Span): boolean;
}

const isFrame = (card: Card) => card.type === "group";

/** The names above these cards, each down to its card, so that it also holds the name as drawn at any nearer zoom. */
const titlesOf = (cards: Card[], zoom: number): Box[] =>
  cards.flatMap((card) => {
    const look = { zoom: isFrame(card) ? zoom : 1, palette: PALETTES.light };
    const { box, text } = labelLayout(card, look) ?? {};
    if (!box) return [];
    // A name that is cut here may be cut a little further on in smaller type.
    return {
      ...box,
      width: text?.endsWith("…") ? card.width : box.width,
      height: Math.max(card.y, bottomOf(box)) - box.y,
    };
  });

/** Scatters ids, so that in a long row of like edges each does not wait for the one before it. */
function scatter(id: string): number {
  let hash = 0;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ id.charCodeAt(at), 0x9e3779b1);
  return (hash >>> 0) / 2 ** 32;
}

/**
 * How one edge is drawn, in five steps. Each step reads earlier steps of the edges nearby, and the same step only of
 * those that go first, so the outcome does not depend on which edge is asked for, or when.
 */
export class Plan {
  readonly #span: Span;
  readonly #near: Neighbourhood;
  /** Short edges go first, since they have the fewest choices. */
  readonly #rank: number;
  readonly #curve: Memo<{ curve: Curve; inTheWay: Box[] }, Span>;
  readonly #isPlain: Memo<boolean, Span>;
  readonly #route: Memo<Route, Span>;
  readonly #label: Memo<Label | undefined, Span>;
  readonly routed: Memo<RoutedEdge, Span>;

  constructor(span: Span, near: Neighbourhood) {
    this.#span = span;
    this.#near = near;
    this.#rank = Math.floor(4 * Math.log2(span.reach.width + span.reach.height)) + scatter(span.edge.id);
    this.#curve = new Memo(span, () => this.#findCurve());
    this.#isPlain = new Memo(span, () => this.#mayKeepCurve());
    this.#route = new Memo(span, () => this.#findRoute());
    this.#label = new Memo(span, () => this.#findLabel());
    this.routed = new Memo(span, () => this.#finish());
  }

  get memos(): Memo<unknown, Span>[] {
    return [this.#curve, this.#isPlain, this.#route, this.#label, this.routed];
  }

  get #isTooLong(): boolean {
    return this.#span.reach.width + this.#span.reach.height > LONGEST;
  }

  #goesBefore(other: Plan): boolean {
    return this.#rank === other.#rank ? this.#span.edge.id < other.#span.edge.id : this.#rank < other.#rank;
  }

  /** In the order that they go in. */
  #othersIn(area: Box): Plan[] {
    const spans = this.#isTooLong ? [] : this.#near.spansIn(area);
    const plans = spans.length > MOST_EDGES ? [] : spans.map((span) => this.#near.planOf(span));
    return plans.filter((plan) => plan !== this).sort((a, b) => (a.#goesBefore(b) ? -1 : 1));
  }

  /** A card that lies over one of the ends cannot be gone around, and a frame is in the way only of its own edges. */
  #obstaclesAmong(cards: Card[], { start, end }: Curve): Card[] {
    const isOverEnd = (card: Card) => [start, end].some((port) => contains(inflate(card, -1), boxAt(port)));
    return cards.filter((card) => (!isFrame(card) || this.#joins(card)) && !isOverEnd(card));
  }

  #joins({ id }: Card): boolean {
    return id === this.#span.from.id || id === this.#span.to.id;
  }

  #findCurve() {
    const span = this.#span;
    const [fromSide, toSide] = sidesOf(span.edge, span.from, span.to);
    const [start, end] = [this.#near.portOf(span, "from"), this.#near.portOf(span, "to")];
    const curve = curveBetween({ start, end, fromSide, toSide });
    const cards = this.#isTooLong ? [] : this.#near.cardsIn(inflate(routeBounds(curve), TITLE_REACH / 3));
    const points = pointsAlong(curve);
    const isLoop = span.from === span.to;
    const inTheWay = this.#obstaclesAmong(cards, curve).filter((card) =>
      this.#joins(card)
        ? isLoop || passesThrough(points, inflate(card, -1))
        : passesThrough(points, inflate(card, GRAZE)),
    );
    // A curve that vanishes under the name of some other frame seems to end there.
    const strangers = cards.filter((card) => isFrame(card) && ![span.from, span.to].some((end) => overlaps(card, end)));
    return {
      curve,
      inTheWay: [...inTheWay, ...titlesOf(strangers, 1).filter((title) => passesThrough(points, title))],
    };
  }

  #mayKeepCurve(): boolean {
    const { curve, inTheWay } = this.#curve.read();
    if (inTheWay.length > 0) return false;
    return !this.#othersIn(routeBounds(curve)).some((other) => {
      const earlier = other.#goesBefore(this) && other.#curve.read();
      return earlier && earlier.inTheWay.length === 0 && runsAlong(curve, earlier.curve);
    });
  }

  #findRoute(): Route {
    const { curve, inTheWay } = this.#curve.read();
    if (this.#isPlain.read()) return curve;
    const { reach } = this.#span;
    const close = inflate(boundsOf([routeBounds(curve), ...inTheWay]) ?? reach, FIRST_SEARCH);
    const all = inflate(reach, -TITLE_REACH / 2);
    return (contains(all, close) && this.#detourIn(close, curve)) || this.#detourIn(all, curve) || curve;
  }

  #detourIn(area: Box, curve: Curve): Route | undefined {
    const cards = this.#near.cardsIn(inflate(area, TITLE_REACH / 2));
    if (cards.length > MOST_CARDS) return undefined;
    const [routes, ends, words]: [Route[], Curve[], Box[]] = [[], [], titlesOf(cards, 1)];
    for (const other of this.#othersIn(area)) {
      const { curve } = other.#curve.read();
      const { label } = other.#span.edge;
      if (other.#isPlain.read()) {
        routes.push(curve);
        if (label) words.push(plainLabel(label, curve).box);
      } else if (other.#goesBefore(this) && this.#near.heeds(this.#span, other.#span)) routes.push(other.#route.read());
      else ends.push(curve);
    }
    const frames = cards.filter(isFrame);
    return findDetour(curve, { area, cards: this.#obstaclesAmong(cards, curve), frames, words, routes, ends });
  }

  /** The cards around the label, and the room that it has. Nothing, where there are too many to mind. */
  #labelGround(route: Route) {
    const area = this.#span.reach;
    const near = this.#isTooLong ? undefined : this.#near.cardsIn({ ...area, height: area.height + TITLE_REACH });
    const cards = near?.filter((card) => overlaps(inflate(card, TITLE_REACH), inflate(routeBounds(route), 500)));
    if (!cards || cards.length > 2 * MOST_CARDS) return undefined;
    const [solid, frames] = [cards.filter((card) => !isFrame(card)), cards.filter(isFrame)];
    return { area, cards, solid, frames, titles: titlesOf(cards, LABEL_ZOOM) };
  }

  #findLabel(): Label | undefined {
    const text = this.#span.edge.label;
    if (!text) return undefined;
    const route = this.#route.read();
    const ground = this.#labelGround(route);
    if (!ground) return plainLabel(text, route);
    const others = this.#othersIn(ground.area);
    const routes = others.map((other) => other.#route.read());
    const taken = [...ground.solid, ...titlesOf(ground.cards, READING_ZOOM)];
    const earlier = others.filter((other) => other.#goesBefore(this) && other.#span.edge.label);
    // Only the labels that could be in the way are asked for: each of them asks for more.
    for (const waiting = new Set(earlier); ; ) {
      const label = placeLabel(text, route, { ...ground, taken, routes });
      const rivals = [...waiting].filter((other) => other.#mayLabel(label.box));
      const boxes = rivals.flatMap((other) => (waiting.delete(other) && other.#label.read()?.box) || []);
      taken.push(...boxes);
      if (!boxes.some((box) => overlaps(box, inflate(label.box, 2)))) return label;
    }
  }

  /** Whether this edge's label could touch the box. */
  #mayLabel(box: Box): boolean {
    return overlaps(this.#span.reach, inflate(box, 2));
  }

  #finish(): RoutedEdge {
    const { edge } = this.#span;
    const [route, label] = [this.#route.read(), this.#label.read()];
    const ground = label && this.#labelGround(route);
    if (!ground) return { edge, route, label: label && { ...label, mostGrowth: 1, leastZoom: LABEL_ZOOM } };
    const { area, solid, titles } = ground;
    const labels = this.#othersIn(area).flatMap((other) => other.#label.read() ?? []);
    const mostGrowth = growthOf(label, route, area, [...solid, ...titles], labels);
    const leastZoom = titles.some((title) => overlaps(title, label.box)) ? READING_ZOOM : LABEL_ZOOM;
    return { edge, route, label: { ...label, mostGrowth, leastZoom } };
  }
}
