import { Refusal } from "../../errors.ts";
import { framesAround, membersOf, readingOrder } from "../board.ts";
import type { Draft } from "../draft.ts";
import { areaOf, type Box, boundsOf, contains, inflate, overlaps, type Point } from "../geometry.ts";
import type { Direction } from "../ops.ts";
import type { Card } from "../types.ts";
import { type Block, blockOf, framed, linkedSets, linksAmong, shifted } from "./flow.ts";
import { Layout, mostReadable } from "./layout.ts";
import {
  findRoom,
  findRoomWithin,
  GAP,
  growToHold,
  makeRoomWithin,
  PADDING,
  type Wish,
  wishAfter,
  wishAt,
  wishBeside,
} from "./space.ts";

/** What an edit has said about a card that has no place yet. */
export interface Hints {
  near?: string;
  in?: string;
  /** Of the flow that the card is part of. */
  direction?: Direction;
  /** Of the flow inside a frame. */
  innerDirection?: Direction;
}

/** Finds places for cards. It moves only the cards that it is given, with the members of any frame among them. */
export class Placer {
  /** Cards that were given a place, whose edges may need other sides. */
  readonly placed = new Set<string>();
  /** Cards that were sent to another place or frame, so that their frames may change. */
  readonly sent = new Set<string>();
  readonly #draft: Draft;
  readonly #layout = new Layout();
  #anchor?: string;

  constructor(draft: Draft, anchor?: string) {
    this.#draft = draft;
    this.#anchor = anchor;
  }

  /** Sets out new cards together, now that their edges and frames are known. */
  placeNew(waiting: ReadonlyMap<string, Hints>): void {
    const children = Map.groupBy(waiting.keys(), (id) => {
      const frame = waiting.get(id)?.in;
      return frame !== undefined && waiting.has(frame) ? frame : undefined;
    });
    const within = (ids: string[]): string[] => ids.flatMap((id) => [id, ...within(children.get(id) ?? [])]);
    const directionOf = (ids: string[]) => ids.map((id) => waiting.get(id)?.direction).find(Boolean);
    const setOut = (ids: string[], direction?: Direction, inFrames?: Direction): Block => {
      const blocks = ids.map((id) => {
        const inner = children.get(id);
        if (!inner) return blockOf([this.#card(id)]);
        const way = waiting.get(id)?.innerDirection ?? directionOf(inner) ?? inFrames;
        return framed(this.#card(id), setOut(inner, way, inFrames));
      });
      return this.#arrange(blocks, direction);
    };

    for (const [frame, ids] of Map.groupBy(children.get(undefined) ?? [], (id) => waiting.get(id)?.in)) {
      const blocks = ids.map((id) => blockOf(within([id]).map((member) => this.#card(member))));
      const sets = linkedSets(blocks, this.#links(blocks)).map((set) => set.map((block) => block.cards[0]?.id ?? ""));
      for (const [near, group] of Map.groupBy(sets, (set) => this.#anchorOf(within(set), waiting))) {
        const together = group.flat();
        // Frames that stand together read best when all of their flows run one way.
        const hasFrames = together.length > 1 && together.some((id) => children.has(id));
        const options = (hasFrames ? (["down", "right"] as const) : [undefined]).map((inFrames) => ({
          block: setOut(together, directionOf(together), inFrames),
        }));
        const edges = hasFrames ? new Set(within(together).flatMap((id) => this.#draft.edgesOf(id))) : [];
        this.#land(mostReadable(options, [...edges]), { in: frame, near });
      }
    }
  }

  /** Takes a card that has a place to another. */
  relocate(id: string, hints: Hints): void {
    const cards = this.#draft.withMembers(this.#card(id));
    this.#send(cards);
    if (hints.in !== undefined && this.#draft.isLifted(hints.in)) {
      throw new Refusal("INVALID", `The frame "${id}" cannot go inside itself or one of its own frames.`);
    }
    this.#land(blockOf(cards), hints);
  }

  /** Fits the frame around exactly these cards. They stay where they are if that takes in no other card. */
  enclose(frameId: string, ids: string[]): void {
    const draft = this.#draft;
    const frame = this.#card(frameId);
    draft.lift(frame);
    const units = this.#units([...ids, ...this.#framesFilledBy(ids)]);
    const cards = units.flat();
    const bounds = boundsOf(cards);
    if (!bounds) return void this.#land(blockOf([frame]), {});
    const parent = this.#frameAround(bounds, cards);
    this.#send(cards);

    const snug = framed(frame, blockOf(cards));
    const usual = {
      ...inflate(bounds, PADDING),
      y: bounds.y + bounds.height + PADDING - snug.height,
      height: snug.height,
    };
    const holders = new Set(parent ? [parent, ...framesAround(draft, parent)].map(({ id }) => id) : []);
    for (const box of [usual, inflate(bounds, PADDING / 2), inflate(bounds, PADDING / 4)]) {
      if (draft.cardsIn(box).some((card) => !holders.has(card.id) && overlaps(card, box))) continue;
      if (parent && !(contains(parent, inflate(box, 1)) || growToHold(draft, parent, inflate(box, PADDING / 2))))
        continue;
      for (const card of [{ ...frame, ...box }, ...cards]) draft.put(card);
      return;
    }
    const isCompact = areaOf(bounds) <= 2 * cards.reduce((sum, card) => sum + areaOf(inflate(card, GAP / 2)), 0);
    this.#putBack(isCompact ? snug : framed(frame, this.#arrange(units.map(blockOf))), usual, parent);
  }

  /** Each card stays in the frame that it is in. */
  arrangeCards(ids: string[], direction?: Direction): void {
    const frameOf = (unit: Card[]) => this.#frameAround(boundsOf(unit), unit)?.id;
    for (const [frame, units] of Map.groupBy(this.#units(ids), frameOf)) {
      const cards = units.flat();
      for (const card of cards) this.#draft.lift(card);
      const block = this.#arrange(units.map(blockOf), direction);
      this.#putBack(block, boundsOf(cards), frame === undefined ? undefined : this.#card(frame));
    }
  }

  /** Sets out a frame's members, and fits the frame around them. */
  arrangeFrame(id: string, direction?: Direction): void {
    const frame = this.#card(id);
    const cards = this.#draft.withMembers(frame);
    const units = this.#units(cards.slice(1).map((card) => card.id));
    if (units.length === 0) return;
    const parent = this.#frameAround(frame, cards);
    for (const card of cards) this.#draft.lift(card);
    const inner = this.#arrange(units.map(blockOf), direction);
    const block = framed(frame, inner);
    if (block.width <= frame.width && block.height <= frame.height) return void this.#put(block, frame);
    this.#putBack(block, frame, parent);
  }

  #send(cards: Card[]): void {
    for (const card of cards) {
      this.#draft.lift(card);
      this.sent.add(card.id);
    }
  }

  #card(id: string): Card {
    const card = this.#draft.card(id);
    if (!card)
      throw new Refusal("NOT_FOUND", `The card "${id}" is removed by the same edit.`, "Leave out one of the two.");
    return card;
  }

  /** What moves as one: a card, or a frame with its members. In reading order. */
  #units(ids: string[]): Card[][] {
    const taken = new Set<string>();
    const units = new Map<Card, Card[]>();
    const named = ids.flatMap((id) => this.#draft.card(id) ?? []);
    for (const card of named.sort(
      (a, b) => areaOf(b) - areaOf(a) || Number(b.type === "group") - Number(a.type === "group"),
    )) {
      if (taken.has(card.id)) continue;
      const unit = this.#draft.withMembers(card).filter(({ id }) => !taken.has(id));
      for (const { id } of unit) taken.add(id);
      units.set(card, unit);
    }
    return readingOrder(units.keys()).map((card) => units.get(card) ?? []);
  }

  /** Frames that hold some of these cards and no others. They go along, or they would be left empty. */
  #framesFilledBy(ids: string[]): string[] {
    const cards = ids.flatMap((id) => this.#draft.card(id) ?? []);
    const bounds = boundsOf(cards);
    const named = new Set(ids);
    return [...new Set(cards.flatMap((card) => framesAround(this.#draft, card)))]
      .filter((frame) => this.#draft.isVisible(frame.id) && bounds && !contains(frame, bounds))
      .filter((frame) => membersOf(this.#draft, frame).every(({ id }) => named.has(id)))
      .map(({ id }) => id);
  }

  /** The innermost frame that holds the box and is not one of `cards`. */
  #frameAround(box: Box | undefined, cards: Card[]): Card | undefined {
    const own = new Set(cards.map(({ id }) => id));
    return box && framesAround(this.#draft, { ...box, id: "", type: "group" }).find(({ id }) => !own.has(id));
  }

  #links(blocks: Block[]) {
    return linksAmong(blocks, (id) => this.#draft.edgesOf(id));
  }

  #arrange(blocks: Block[], direction?: Direction): Block {
    return blocks.length === 1 && blocks[0] ? blocks[0] : this.#layout.arrange(blocks, this.#links(blocks), direction);
  }

  /** The card outside the set that it was asked to be near, or else one that it is joined to. */
  #anchorOf(ids: string[], waiting: ReadonlyMap<string, Hints>): string | undefined {
    const own = new Set(ids);
    const asked = ids.map((id) => waiting.get(id)?.near).find((near) => near !== undefined && !own.has(near));
    const joined = [...own].flatMap((id) => this.#draft.edgesOf(id)).flatMap((edge) => [edge.fromNode, edge.toNode]);
    return asked ?? joined.find((id) => !this.#draft.isLifted(id));
  }

  #standing(id: string | undefined): Card | undefined {
    return id === undefined || this.#draft.isLifted(id) ? undefined : this.#draft.card(id);
  }

  #land(block: Block, hints: Hints): void {
    const draft = this.#draft;
    const near = this.#standing(hints.near);
    const isJoined = near && block.cards.some(({ id }) => draft.edgesOf(id).length > 0);
    const beside = near && wishBeside(near, block, isJoined ? 2 * GAP : GAP);
    if (hints.in !== undefined) {
      const frame = this.#card(hints.in);
      const corner = wishAt({ x: frame.x + PADDING, y: frame.y + PADDING }, block);
      this.#putInside(block, near && beside && near !== frame && contains(frame, near) ? beside : corner, frame);
    } else if (near && beside) {
      const [frame] = framesAround(draft, near);
      this.#put(block, (frame && findRoomWithin(draft, block, beside, frame)) ?? findRoom(draft, block, beside));
    } else {
      const anchor = this.#standing(this.#anchor) ?? this.#lastCard();
      const outermost = anchor && (framesAround(draft, anchor).at(-1) ?? anchor);
      const wish = outermost ? wishAfter(draft, outermost, block) : wishAt({ x: 0, y: 0 }, block);
      this.#put(block, findRoom(draft, block, wish));
    }
    this.#anchor = block.cards[0]?.id;
  }

  #lastCard(): Card | undefined {
    let last: Card | undefined;
    for (const card of this.#draft.visibleCards()) if (!this.#draft.isLifted(card.id)) last = card;
    return last;
  }

  #putBack(block: Block, corner: Point = { x: 0, y: 0 }, frame?: Card): void {
    const wish = wishAt(corner, block);
    if (frame) this.#putInside(block, wish, frame);
    else this.#put(block, findRoom(this.#draft, block, wish));
  }

  #putInside(block: Block, wish: Wish, frame: Card): void {
    const corner = makeRoomWithin(this.#draft, block, wish, frame);
    if (corner) return void this.#put(block, corner);
    throw new Refusal(
      "INVALID",
      `There is no room for ${block.width}×${block.height} in ${this.#draft.isVisible(frame.id) ? `the frame "${frame.id}"` : "the frame"}, and its neighbours keep it from growing.`,
      "Put less in it, or ask the person to make room around it.",
    );
  }

  #put(block: Block, { x, y }: Point): void {
    for (const card of shifted(block.cards, x, y)) {
      this.#draft.put(card);
      this.placed.add(card.id);
    }
  }
}
