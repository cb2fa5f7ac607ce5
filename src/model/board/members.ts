import { type ErrorCode, Refusal } from "../errors.ts";
import { Board, framesAround } from "./board.ts";
import { readableName } from "./content/title.ts";
import { boundsOf, contains, join } from "./geometry.ts";
import { type BoardChange, type Card, type ItemChange, itemAfter } from "./types.ts";

/** A card or frame, before and after it is given another place or size. */
export type Move = [old: Card, now: Card];

/** A card that enters or leaves a frame. */
export interface Crossing {
  card: Card;
  frame: Card;
  enters: boolean;
}

const GEOMETRY = ["x", "y", "width", "height"];

export const isMove = ({ on, before, after }: ItemChange): boolean =>
  on === "card" && before !== null && GEOMETRY.some((key) => after?.[key] !== undefined);

export function movesOf(board: Board, change: BoardChange): Move[] {
  return change.flatMap((item): Move[] => {
    const old = isMove(item) ? board.cards.get(item.id) : undefined;
    const now = old && itemAfter(old, item);
    return now ? [[old, now]] : [];
  });
}

const framesAmong = (cards: Card[]) => new Board({ cards: cards.filter(({ type }) => type === "group"), edges: [] });

const isOneShift = (moves: Move[]): boolean =>
  moves.every(([old, now], place) => {
    const [from, to] = moves[place - 1] ?? [old, now];
    const hasSameSize = old.width === now.width && old.height === now.height;
    return hasSameSize && now.x - old.x === to.x - from.x && now.y - old.y === to.y - from.y;
  });

/** Every way in which the moves would change a frame's members. `space` is the board before them. */
export function crossingsOf(space: Pick<Board, "cardsIn">, moves: Move[]): Crossing[] {
  const area = boundsOf(moves.flat());
  if (!area) return [];
  const moved = new Map(moves.map(([old, now]) => [old.id, now]));
  const near = space.cardsIn(area);
  if (isOneShift(moves) && near.every(({ id }) => moved.has(id))) return [];
  const latest = (card: Card) => moved.get(card.id) ?? card;
  const before = framesAmong(near);
  const after = framesAmong([...before.cards.values()].map(latest));
  const crossings: Crossing[] = [];
  const compare = (card: Card, frame: Card | undefined) => {
    const enters = frame !== undefined && contains(latest(frame), latest(card));
    if (frame && enters !== contains(frame, card)) crossings.push({ card, frame, enters });
  };
  for (const [old, now] of before.cards.size > 0 ? moves : []) {
    const holders = new Set([...framesAround(before, old), ...framesAround(after, now)].map(({ id }) => id));
    for (const id of holders) compare(old, before.cards.get(id));
    if (old.type !== "group") continue;
    for (const card of space.cardsIn(join(old, now))) if (!moved.has(card.id)) compare(card, old);
  }
  return crossings;
}

const nameOf = (card: Card) => `"${readableName(card).slice(0, 40) || card.id}"`;

/** Ends the sentence "That would …". */
export const describeCrossing = ({ card, frame, enters }: Crossing): string =>
  `take ${nameOf(card)} ${enters ? "into" : "out of"} the frame ${nameOf(frame)}`;

/** P11: an edit that would change a frame's members in passing is not made. */
export function refuseCrossings([first]: Crossing[], code: ErrorCode = "INVALID"): void {
  if (!first) return;
  const nextStep = "Make room first, or move that card itself if you mean it.";
  throw new Refusal(code, `That would ${describeCrossing(first)}.`, nextStep);
}
