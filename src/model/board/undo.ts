import { type Board, membersOf } from "./board.ts";
import { invertBoardChange, type Overlap, undoBoardChange } from "./change.ts";
import { areaOf } from "./geometry.ts";
import { type Crossing, crossingsOf, describeCrossing, type Move, movesOf } from "./members.ts";
import { type BoardChange, diffItem, itemAfter } from "./types.ts";

const keyOf = ({ card, frame }: Crossing) => JSON.stringify([card.id, frame.id]);

/** The cards and frames whose belonging together the change itself has altered. `left` is the board that it left. */
export function crossingsMadeBy(left: Board, change: BoardChange): ReadonlySet<string> {
  const added = new Set(change.flatMap(({ on, id, before }) => (on === "card" && !before ? id : [])));
  const crossings = crossingsOf(left, movesOf(left, invertBoardChange(change)));
  // What the change added was in no frame before it, and may stay when only a part is undone.
  return new Set(crossings.filter(({ card, frame }) => !added.has(card.id) && !added.has(frame.id)).map(keyOf));
}

/**
 * As `undoBoardChange`, but the cards that have joined a frame since stay in it (P11): they go back with it, or it keeps
 * its size for them. `own` gives the change's own crossings, which are undone. Any other that is left is an overlap.
 */
export function undoKeepingMembers(
  board: Board,
  made: BoardChange,
  own: () => ReadonlySet<string>,
): { change: BoardChange; overlaps: Overlap[]; crossing?: Crossing } {
  const undo = undoBoardChange(board, made);
  const removed = new Set(undo.change.flatMap(({ on, id, after }) => (on === "card" && !after ? id : [])));
  const crossingsIn = (moves: Move[]) =>
    crossingsOf(board, moves).filter(({ card, frame }) => !removed.has(card.id) && !removed.has(frame.id));
  const moves = movesOf(board, undo.change);
  const all = crossingsIn(moves);
  const meant = all.length > 0 ? own() : new Set();
  const isStray = (crossing: Crossing) => !meant.has(keyOf(crossing));
  if (!all.some(isStray)) return undo;

  const places = new Map(moves.map((move) => [move[0].id, move]));
  const stranded = all.filter((each) => isStray(each) && !each.enters);
  for (const { card, frame } of stranded.sort((a, b) => areaOf(a.frame) - areaOf(b.frame))) {
    const [, back] = places.get(frame.id) ?? [];
    if (!back || places.has(card.id)) continue;
    const { x, y, width, height } = frame;
    if (back.width !== width || back.height !== height) places.set(frame.id, [frame, { ...back, x, y, width, height }]);
    else if (back.x !== x || back.y !== y) {
      for (const each of [card, ...(card.type === "group" ? membersOf(board, card) : [])])
        if (!places.has(each.id) && !removed.has(each.id))
          places.set(each.id, [each, { ...each, x: each.x + back.x - x, y: each.y + back.y - y }]);
    }
  }
  const items = new Map(undo.change.flatMap((item) => (item.on === "card" ? [[item.id, item] as const] : [])));
  const placed = [...places].flatMap(([id, [old, { x, y, width, height }]]) => {
    const item = items.get(id);
    return diffItem("card", id, old, { ...((item && itemAfter(old, item)) ?? old), x, y, width, height }) ?? [];
  });
  const others = undo.change.filter(({ on, id }) => on === "edge" || !places.has(id));
  const change = [...placed, ...others];
  // An undo that is left with nothing to do must say why.
  const crossing = (change.length > 0 ? crossingsIn([...places.values()]) : all).find(isStray);
  if (!crossing) return { change, overlaps: undo.overlaps };
  const overlap = { older: `(The undo would ${describeCrossing(crossing)}.)`, current: "(The frame as it is now.)" };
  return { change: undo.change, overlaps: [...undo.overlaps, overlap], crossing };
}
