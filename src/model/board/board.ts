import RBush, { type BBox } from "rbush";
import { areaOf, type Box, bottomOf, boxAt, contains, rightOf } from "./geometry.ts";
import { type BoardChange, type BoardData, type Card, type Edge, itemAfter } from "./types.ts";

export const extentOf = (box: Box): BBox => ({ minX: box.x, minY: box.y, maxX: rightOf(box), maxY: bottomOf(box) });

class CardIndex extends RBush<Card> {
  override toBBox(card: Card): BBox {
    return extentOf(card);
  }
  override compareMinX(a: Card, b: Card): number {
    return a.x - b.x;
  }
  override compareMinY(a: Card, b: Card): number {
    return a.y - b.y;
  }
}

/** A board in memory, in file order. Cards and edges are immutable values: a change replaces them. */
export class Board {
  readonly cards = new Map<string, Card>();
  readonly edges = new Map<string, Edge>();
  #index?: CardIndex;
  /** Cards that the index has yet to take in. It takes many at once for much less than one by one. */
  readonly #unindexed = new Set<Card>();
  #edgeIds?: Map<string, Set<string>>;

  constructor(data?: BoardData) {
    for (const card of data?.cards ?? []) this.cards.set(card.id, card);
    for (const edge of data?.edges ?? []) this.edges.set(edge.id, edge);
  }

  apply(change: BoardChange): void {
    // Loading the index afresh beats moving much of it one card at a time.
    if (change.length > 100 + this.cards.size / 8) this.#index = undefined;
    for (const item of change) {
      if (item.on === "card") this.setCard(item.id, itemAfter(this.cards.get(item.id), item));
      else this.setEdge(item.id, itemAfter(this.edges.get(item.id), item));
    }
  }

  /** With no card, takes it out. Its edges are the caller's to remove. */
  setCard(id: string, card: Card | undefined): void {
    const old = this.cards.get(id);
    if (old && !this.#unindexed.delete(old)) this.#index?.remove(old);
    if (!card) return void this.cards.delete(id);
    this.cards.set(id, card);
    if (this.#index) this.#unindexed.add(card);
  }

  setEdge(id: string, edge: Edge | undefined): void {
    const old = this.edges.get(id);
    if (old) for (const end of [old.fromNode, old.toNode]) this.#edgeIds?.get(end)?.delete(id);
    if (!edge) return void this.edges.delete(id);
    this.edges.set(id, edge);
    if (this.#edgeIds) attach(this.#edgeIds, edge);
  }

  /** The cards that touch the box, in no particular order. */
  cardsIn(box: Box): Card[] {
    return this.#cardIndex().search(extentOf(box));
  }

  edgesOf(cardId: string): Edge[] {
    if (!this.#edgeIds) {
      this.#edgeIds = new Map();
      for (const edge of this.edges.values()) attach(this.#edgeIds, edge);
    }
    const ids = this.#edgeIds.get(cardId);
    return ids ? [...ids].flatMap((id) => this.edges.get(id) ?? []) : [];
  }

  bounds(): Box | undefined {
    if (this.cards.size === 0) return undefined;
    const { minX, minY, maxX, maxY }: BBox = this.#cardIndex().toJSON();
    return { x: minX, y: minY, width: maxX - minX, height: maxY - minY };
  }

  toData(): BoardData {
    return { cards: [...this.cards.values()], edges: [...this.edges.values()] };
  }

  #cardIndex(): CardIndex {
    if (this.#index && this.#unindexed.size === 0) return this.#index;
    const missing = [...(this.#index ? this.#unindexed : this.cards.values())];
    this.#unindexed.clear();
    this.#index ??= new CardIndex();
    return this.#index.load(missing);
  }
}

function attach(edgeIds: Map<string, Set<string>>, edge: Edge): void {
  for (const end of [edge.fromNode, edge.toNode])
    edgeIds.set(end, (edgeIds.get(end) ?? new Set<string>()).add(edge.id));
}

type Space = Pick<Board, "cardsIn">;

/** The cards wholly inside a frame, nested frames and their cards included (P3), in no particular order. */
export const membersOf = (board: Space, frame: Card): Card[] =>
  board.cardsIn(frame).filter((card) => card.id !== frame.id && contains(frame, card));

/** The frames that hold a card, innermost first. */
export const framesAround = (board: Space, card: Card): Card[] =>
  board
    .cardsIn(boxAt(card))
    .filter((frame) => frame.type === "group" && frame.id !== card.id && contains(frame, card))
    .sort((a, b) => areaOf(a) - areaOf(b));

/** Rows from the top, each from the left. A card joins a row if it starts in the upper half of every card there. */
export function readingOrder<T extends Box>(cards: Iterable<T>): T[] {
  const rows: T[][] = [];
  let rowLimit = Number.NEGATIVE_INFINITY;
  for (const card of [...cards].sort((a, b) => a.y - b.y || a.x - b.x)) {
    const middle = card.y + card.height / 2;
    if (card.y < rowLimit) {
      rows.at(-1)?.push(card);
      rowLimit = Math.min(rowLimit, middle);
    } else {
      rows.push([card]);
      rowLimit = middle;
    }
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}

/** The innermost of the frames around a card. Two frames of one size hold each other; neither is the other's parent. */
export const parentAmong = (around: Card[], card: Card): Card | undefined =>
  around.find((frame) => card.type !== "group" || areaOf(frame) > areaOf(card));
