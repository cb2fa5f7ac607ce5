import RBush from "rbush";
import { Board } from "../../../model/board/board.ts";
import { routeBounds, routeEdge } from "../../../model/board/edge-route.ts";
import { boundsOf, contains, inflate, overlaps } from "../../../model/board/geometry.ts";
import type { BoardChange, BoardData, Box, Card, Edge } from "../../../model/board/types.ts";
import type { RoutedEdge } from "../../../model/paint/board-shapes.ts";

interface IndexedEdge extends RoutedEdge {
  box: Box;
}

const corners = ({ x, y, width, height }: Box) => ({ minX: x, minY: y, maxX: x + width, maxY: y + height });

class EdgeTree extends RBush<IndexedEdge> {
  override toBBox = (item: IndexedEdge) => corners(item.box);
  override compareMinX = (a: IndexedEdge, b: IndexedEdge) => a.box.x - b.box.x;
  override compareMinY = (a: IndexedEdge, b: IndexedEdge) => a.box.y - b.box.y;
}

/** Past this many items, starting afresh is quicker than following each one. */
const LARGE_CHANGE = 300;
/** Half the width of the largest edge label. */
const LABEL_REACH = 280;

export const paintedBoundsOf = ({ edge, route }: RoutedEdge): Box =>
  inflate(routeBounds(route), edge.label ? LABEL_REACH : 0);

/** `area` holds all that looked different before or after; without it, anything may have. */
export type SceneListener = (area: Box | undefined) => void;

/** The board as it is shown, with what drawing needs beyond it: the routes of edges and the stacking order. */
export class Scene {
  board = new Board();
  #stacking = new Map<string, number>();
  #top = 0;
  #routes?: Map<string, IndexedEdge>;
  #tree?: EdgeTree;
  #bounds?: Box;
  readonly #listeners = new Set<SceneListener>();

  onChange(listener: SceneListener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  reset(data?: BoardData): void {
    this.board = new Board(data);
    this.#stacking = new Map();
    for (const id of this.board.cards.keys()) this.#stacking.set(id, ++this.#top);
    this.#forgetRoutes();
    this.#announce(undefined);
  }

  apply(change: BoardChange): void {
    if (change.length === 0) return;
    for (const { on, id, before } of change) {
      if (on === "card" && before === null && !this.#stacking.has(id)) this.#stacking.set(id, ++this.#top);
    }
    if (change.length > LARGE_CHANGE) {
      this.board.apply(change);
      this.#forgetRoutes();
      this.#announce(undefined);
      return;
    }
    const ids = change.map(({ id }) => id);
    const edgeIds = this.#edgesAround(ids);
    const before = this.areaOf(ids);
    this.board.apply(change);
    for (const id of new Set([...edgeIds, ...this.#edgesAround(ids)])) this.#reroute(id);
    this.#announce(boundsOf([before, this.areaOf(ids)].filter((box) => box !== undefined)));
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

  edgesIn(area: Box): RoutedEdge[] {
    const routes = this.#allRoutes();
    if (this.#coversMost(area)) return [...routes.values()].filter(({ box }) => overlaps(area, box));
    this.#tree ??= new EdgeTree().load([...routes.values()]);
    return this.#tree.search(corners(area));
  }

  routed(edgeId: string): RoutedEdge | undefined {
    return this.#allRoutes().get(edgeId);
  }

  boxAround(ids: Iterable<string>): Box | undefined {
    const boxOf = (id: string) => {
      const card = this.board.cards.get(id);
      const routed = card ? undefined : this.routed(id);
      return card ?? (routed ? routeBounds(routed.route) : []);
    };
    return boundsOf([...ids].flatMap(boxOf));
  }

  /** The box around these items and the edges that end on them. */
  areaOf(ids: readonly string[]): Box | undefined {
    const edgeBoxes = [...this.#edgesAround(ids)].flatMap((id) => this.#allRoutes().get(id)?.box ?? []);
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

  #allRoutes(): Map<string, IndexedEdge> {
    if (this.#routes) return this.#routes;
    this.#routes = new Map();
    for (const edge of this.board.edges.values()) this.#addRoute(edge);
    return this.#routes;
  }

  #addRoute(edge: Edge): void {
    const from = this.board.cards.get(edge.fromNode);
    const to = this.board.cards.get(edge.toNode);
    if (!from || !to) return;
    const route = routeEdge(edge, from, to);
    const indexed = { edge, route, box: paintedBoundsOf({ edge, route }) };
    this.#routes?.set(edge.id, indexed);
    this.#tree?.insert(indexed);
  }

  #reroute(edgeId: string): void {
    const old = this.#allRoutes().get(edgeId);
    if (old) this.#tree?.remove(old);
    this.#routes?.delete(edgeId);
    const edge = this.board.edges.get(edgeId);
    if (edge) this.#addRoute(edge);
  }

  #forgetRoutes(): void {
    this.#routes = undefined;
    this.#tree = undefined;
  }

  #announce(area: Box | undefined): void {
    this.#bounds = undefined;
    for (const listener of this.#listeners) listener(area);
  }
}
