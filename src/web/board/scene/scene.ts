import { Board, membersOf } from "../../../model/board/board.ts";
import { routeBounds } from "../../../model/board/edge-route.ts";
import { type Box, boundsOf, contains, inflate, overlaps } from "../../../model/board/geometry.ts";
import type { BoardChange, BoardData, Card, Edge, ItemChange } from "../../../model/board/types.ts";
import { type RoutedEdge, Router } from "../../../model/paint/edges/router.ts";
import { browserSignal } from "../../../model/signal.ts";

/** Past this many items, starting afresh is quicker than following each one. */
const LARGE_CHANGE = 300;
/** How long one look at a large board may spend on routes. The rest are sketched, and routed on the frames after. */
const ROUTING_MS = { moving: 6, resting: 30 };

const bearsOnRoutes = ({ on, before, after }: ItemChange) =>
  on === "edge" || !before || !after || Object.keys(after).some((key) => key !== "text" && key !== "color");

/** The board as it is shown, with what drawing needs beyond it: the routes of edges and the stacking order. */
export class Scene {
  board = new Board();
  #stacking = new Map<string, number>();
  #top = 0;
  #routes?: Router;
  #bounds?: Box;
  readonly #changed = browserSignal<[area: Box | undefined]>();
  /** `area` holds all that looked different before or after; without it, anything may have. */
  readonly onChange = this.#changed.on;
  readonly #sketched = browserSignal<[area: Box]>();
  /** Some edges in `area` were given as sketches, and asking again will route more of them. */
  readonly onSketch = this.#sketched.on;

  reset(data?: BoardData): void {
    this.board = new Board(data);
    this.#stacking = new Map();
    for (const id of this.board.cards.keys()) this.#stacking.set(id, ++this.#top);
    this.#startAfresh();
  }

  apply(change: BoardChange): void {
    if (change.length === 0) return;
    for (const { on, id, before } of change) {
      if (on === "card" && before === null && !this.#stacking.has(id)) this.#stacking.set(id, ++this.#top);
    }
    if (change.length > LARGE_CHANGE) {
      this.board.apply(change);
      this.#startAfresh();
      return;
    }
    const ids = change.map(({ id }) => id);
    const moving = change.filter(bearsOnRoutes).map(({ id }) => id);
    const [router, before] = [this.#router, this.cardsOf(ids)];
    const [moved, edgeIds] = [this.cardsOf(moving), this.#edgesAround(moving)];
    this.board.apply(change);
    const rerouted = router.follow(
      [...moved, ...this.cardsOf(moving)],
      new Set([...edgeIds, ...this.#edgesAround(moving)]),
    );
    this.#announce(boundsOf([...before, ...this.cardsOf(ids), ...rerouted]));
  }

  has(id: string): boolean {
    return this.board.cards.has(id) || this.board.edges.has(id);
  }

  /** Higher is nearer the front. */
  depthOf(id: string): number {
    return this.#stacking.get(id) ?? 0;
  }

  bounds(): Box | undefined {
    this.#bounds ??= boundsOf(this.board.cards.values());
    return this.#bounds;
  }

  cardsOf(ids: Iterable<string>): Card[] {
    return [...ids].flatMap((id) => this.board.cards.get(id) ?? []);
  }

  /** Back to front. */
  cardsIn(area: Box): Card[] {
    const cards = this.#coversMost(area)
      ? [...this.board.cards.values()].filter((card) => overlaps(area, card))
      : this.board.cardsIn(area);
    return this.backToFront(cards);
  }

  /** Sorts in place. */
  backToFront(cards: Card[]): Card[] {
    return cards.sort((a, b) => this.depthOf(a.id) - this.depthOf(b.id));
  }

  hasCardIn(area: Box): boolean {
    for (const card of this.board.cards.values()) if (overlaps(area, card)) return true;
    return false;
  }

  /** The edges that may show in the area. A `draft`, which will be painted again, waits for no route. */
  edgesIn(area: Box, zoom: number, { draft = false, moving = true } = {}): RoutedEdge[] {
    const ids = this.#router.idsIn(area, this.#coversMost(area));
    const ms = moving ? ROUTING_MS.moving : ROUTING_MS.resting;
    const late = !draft && boundsOf(this.#router.prepare(ids, zoom, ms));
    if (late) setTimeout(() => this.#sketched.emit(late));
    return this.edgesAsDrawn(ids);
  }

  /** On a large board, one that has not been in view may be only a sketch. */
  edgesAsDrawn(ids: readonly string[]): RoutedEdge[] {
    return ids.flatMap((id) => this.#router.asDrawn(id) ?? []);
  }

  routed(edgeId: string): RoutedEdge | undefined {
    return this.#router.routed(edgeId);
  }

  boxAround(ids: Iterable<string>): Box | undefined {
    const boxOf = (id: string) => {
      const card = this.board.cards.get(id);
      const routed = card ? undefined : this.#router.asDrawn(id);
      return card ?? (routed ? routeBounds(routed.route) : []);
    };
    return boundsOf([...ids].flatMap(boxOf));
  }

  /** The box around these items and the edges that end on them. */
  areaOf(ids: readonly string[]): Box | undefined {
    const edgeBoxes = [...this.#edgesAround(ids)].flatMap((id) => this.#router.reachOf(id) ?? []);
    return boundsOf([...this.cardsOf(ids), ...edgeBoxes]);
  }

  /** For such an area, looking at every item is quicker than building and asking the index. */
  #coversMost(area: Box): boolean {
    const bounds = this.bounds();
    return !bounds || contains(inflate(area, Math.min(bounds.width, bounds.height) / 4), bounds);
  }

  #edgesAround(ids: readonly string[]): Set<string> {
    const around = (id: string) => (this.board.edges.has(id) ? id : this.board.edgesOf(id).map((edge) => edge.id));
    return new Set(ids.flatMap(around));
  }

  get #router(): Router {
    this.#routes ??= new Router(this.board);
    return this.#routes;
  }

  #startAfresh(): void {
    this.#routes = undefined;
    this.#announce(undefined);
  }

  #announce(area: Box | undefined): void {
    this.#bounds = undefined;
    this.#changed.emit(area);
  }
}

/** `revealed` is a brief highlight of a place or a change. The others say "the agent will get this". */
export type Mark = "fenced" | "queued" | "lit" | "revealed";
export type Marks = ReadonlyMap<string, Mark>;

/** These cards with the members of the frames among them, and the edges with both ends in the lot (P3). */
export function withMembers(board: Board, ids: Iterable<string>): { cards: Card[]; edges: Edge[] } {
  const cards = new Map<string, Card>();
  for (const id of ids) {
    const card = board.cards.get(id);
    if (!card || cards.has(id)) continue;
    cards.set(id, card);
    if (card.type === "group") for (const member of membersOf(board, card)) cards.set(member.id, member);
  }
  const edges = [...cards.keys()].flatMap((id) =>
    board.edgesOf(id).filter((edge) => edge.fromNode === id && cards.has(edge.toNode)),
  );
  return { cards: [...cards.values()], edges };
}

/** Each entry is one pointer's ids. Where two meet, the later mark shows. */
export function marksOf(board: Board, pointed: readonly [Mark, readonly string[]][]): Marks {
  const marks = new Map<string, Mark>();
  for (const [mark, ids] of pointed) {
    for (const id of ids) if (board.edges.has(id)) marks.set(id, mark);
    const { cards, edges } = withMembers(board, ids);
    for (const { id } of [...cards, ...edges]) marks.set(id, mark);
  }
  return marks;
}
