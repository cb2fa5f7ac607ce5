import { type Board, framesAround, membersOf } from "../../../model/board/board.ts";
import { opsOf } from "../../../model/board/change.ts";
import { Draft } from "../../../model/board/draft.ts";
import { type Box, boundsOf, boxAt, centreOf, inflate, type Point, rounded } from "../../../model/board/geometry.ts";
import { shifted } from "../../../model/board/layout/flow.ts";
import { landingPlace } from "../../../model/board/layout/landing.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card } from "../../../model/board/types.ts";

/** Whether a frame among the cards would hold any other card, once they are shifted. */
export function takesInOthers(board: Board, cards: Card[], { x, y }: Point): boolean {
  const frames = cards.filter(({ type }) => type === "group");
  const own = new Set(frames.length > 0 ? cards.map(({ id }) => id) : []);
  return shifted(frames, x, y).some((frame) => membersOf(board, frame).some(({ id }) => !own.has(id)));
}

/** The frames that hold the box, innermost first. */
export const framesHolding = (board: Board, box: Box, except: Card[] = []): Card[] =>
  framesAround(board, { ...box, id: "", type: "text" }).filter((frame) => !except.includes(frame));

/**
 * The shift nearest to `offset` that takes the cards to a free place inside `holders`, and what frames must grow for
 * that. By default cards go into the frame under their middle, but a frame only into one that holds all of it there.
 */
export function roomFor(
  board: Board,
  cards: Card[],
  offset: Point,
  holders?: Card[],
): { offset: Point; growth: BoardOp[] } {
  const draft = new Draft(board);
  for (const card of cards) draft.lift(card);
  const box = boundsOf(cards) ?? boxAt(offset);
  const wanted = { ...box, ...rounded({ x: box.x + offset.x, y: box.y + offset.y }) };
  const aim = cards.some(({ type }) => type === "group") ? inflate(wanted, 1) : boxAt(centreOf(wanted));
  const { x, y } = landingPlace(draft, wanted, holders ?? framesHolding(board, aim, cards));
  return { offset: { x: x - box.x, y: y - box.y }, growth: opsOf(draft.change().filter(({ before }) => before)) };
}
