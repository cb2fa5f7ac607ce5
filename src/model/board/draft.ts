import { Refusal } from "../errors.ts";
import { Board, membersOf } from "./board.ts";
import { type Box, boundsOf } from "./geometry.ts";
import { type BoardChange, type Card, diffItem, type Edge } from "./types.ts";

/** Where thousands of cards lie on one spot, every search finds them all. This ends such an edit within seconds. */
const MOST_LOOKS = 20_000_000;

/** A board with edits laid over it. Its cost follows the edits, and the board beneath is never touched. */
export class Draft {
  readonly #base: Board;
  readonly #visible?: ReadonlySet<string>;
  /** Every item that was edited; undefined once removed. */
  readonly #cards = new Map<string, Card | undefined>();
  readonly #edges = new Map<string, Edge | undefined>();
  /** The edited items that take up room. */
  readonly #edited = new Board();
  #looks = 0;

  constructor(base: Board, visible?: ReadonlySet<string>) {
    this.#base = base;
    this.#visible = visible;
  }

  card(id: string): Card | undefined {
    return this.#cards.has(id) ? this.#cards.get(id) : this.#base.cards.get(id);
  }

  edge(id: string): Edge | undefined {
    return this.#edges.has(id) ? this.#edges.get(id) : this.#base.edges.get(id);
  }

  /** Whether the caller may know of this card. Hidden cards still take up room. */
  isVisible(id: string): boolean {
    return !this.#visible || this.#visible.has(id) || !this.#base.cards.has(id);
  }

  isEdgeVisible(edge: Edge): boolean {
    return this.isVisible(edge.fromNode) && this.isVisible(edge.toNode);
  }

  *visibleCards(): Generator<Card> {
    for (const card of this.#base.cards.values()) {
      if (!this.#cards.has(card.id) && this.isVisible(card.id)) yield card;
    }
    for (const card of this.#cards.values()) if (card) yield card;
  }

  put(card: Card): void {
    this.#cards.set(card.id, card);
    this.#edited.setCard(card.id, card);
  }

  /** Keeps the card but frees its room, until it is put down again. */
  lift(card: Card): void {
    this.#cards.set(card.id, card);
    this.#edited.setCard(card.id, undefined);
  }

  isLifted(id: string): boolean {
    return this.#cards.get(id) !== undefined && !this.#edited.cards.has(id);
  }

  removeCard(id: string): void {
    this.#cards.set(id, undefined);
    this.#edited.setCard(id, undefined);
  }

  setEdge(id: string, edge: Edge | undefined): void {
    this.#edges.set(id, edge);
    this.#edited.setEdge(id, edge);
  }

  cardsIn(box: Box): Card[] {
    const untouched = this.#base.cardsIn(box).filter((card) => !this.#cards.has(card.id));
    const found = untouched.concat(this.#edited.cardsIn(box));
    this.#looks += found.length;
    if (this.#looks > MOST_LOOKS) {
      throw new Refusal("TOO_LARGE", "The board is too crowded to place this much in one edit.", "Split the edit.");
    }
    return found;
  }

  /** What moves with a card: itself and, for a frame, the members that the caller may see. */
  withMembers(card: Card): Card[] {
    const members = card.type === "group" ? membersOf(this, card) : [];
    return [card, ...members.filter(({ id }) => this.isVisible(id))];
  }

  edgesOf(cardId: string): Edge[] {
    const untouched = this.#base.edgesOf(cardId).filter((edge) => !this.#edges.has(edge.id));
    return untouched.concat(this.#edited.edgesOf(cardId));
  }

  /** Holds every card, and perhaps room that has been freed. */
  bounds(): Box | undefined {
    return boundsOf([this.#base.bounds(), this.#edited.bounds()].filter((box) => box !== undefined));
  }

  change(): BoardChange {
    return [
      ...[...this.#cards].flatMap(([id, card]) => diffItem("card", id, this.#base.cards.get(id), card) ?? []),
      ...[...this.#edges].flatMap(([id, edge]) => diffItem("edge", id, this.#base.edges.get(id), edge) ?? []),
    ];
  }
}
