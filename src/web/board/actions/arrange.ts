import { opsOf } from "../../../model/board/change.ts";
import { planOps, prepareEngine } from "../../../model/board/engine.ts";
import { membersOf } from "../../../model/board/frames.ts";
import { boundsOf } from "../../../model/board/geometry.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card } from "../../../model/board/types.ts";
import { type Axis, LENGTH, placeOn } from "../../ui/camera.ts";
import type { BoardEditor } from "../editor.ts";
import { withMembers } from "../scene/marks.ts";

/** The selected cards that no selected frame holds: each moves as a unit, with its members. */
function unitsOf(editor: BoardEditor): Card[] {
  const cards = editor.selectedCards();
  const held = cards.flatMap((card) => (card.type === "group" ? membersOf(editor.scene.board, card) : []));
  const heldIds = new Set(held.map(({ id }) => id));
  return cards.filter(({ id }) => !heldIds.has(id));
}

function shift(editor: BoardEditor, axis: Axis, moves: [Card, number][]): void {
  const moved = new Set<string>();
  const ops = moves.flatMap(([card, distance]): BoardOp[] => {
    // Frames may overlap, and a card that both hold goes with the first.
    const ids = withMembers(editor.scene.board, [card.id]).cards.flatMap(({ id }) => (moved.has(id) ? [] : id));
    for (const id of ids) moved.add(id);
    const by = Math.round(distance);
    return by === 0 ? [] : [{ op: "move", ids, dx: axis === "x" ? by : 0, dy: axis === "y" ? by : 0 }];
  });
  editor.edit(ops);
}

/** `share` is 0 for the left or top, 0.5 for the middle and 1 for the right or bottom. */
export function align(editor: BoardEditor, axis: Axis, share: number): void {
  const units = unitsOf(editor);
  const all = boundsOf(units);
  if (!all) return;
  const line = placeOn(all, axis, share);
  shift(
    editor,
    axis,
    units.map((card) => [card, line - placeOn(card, axis, share)]),
  );
}

/** Makes the gaps equal, within the room that the selection takes now. */
export function distribute(editor: BoardEditor, axis: Axis): void {
  const units = unitsOf(editor).sort((a, b) => placeOn(a, axis, 0.5) - placeOn(b, axis, 0.5));
  const all = boundsOf(units);
  if (!all || units.length < 3) return;
  const length = LENGTH[axis];
  const gap = (all[length] - units.reduce((sum, card) => sum + card[length], 0)) / (units.length - 1);
  let next = all[axis];
  const moves = units.map((card): [Card, number] => {
    const distance = next - card[axis];
    next += card[length] + gap;
    return [card, distance];
  });
  shift(editor, axis, moves);
}

/** Lays out the selection, or the inside of a lone frame: along its edges, and in a grid where it has none. */
export async function tidy(editor: BoardEditor, direction: "right" | "down"): Promise<void> {
  const chosen = unitsOf(editor);
  const frame = chosen.length === 1 && chosen[0]?.type === "group" ? chosen[0] : undefined;
  const ops: BoardOp[] = [
    { op: "arrange", direction, ...(frame ? { in: frame.id } : { cards: chosen.map(({ id }) => id) }) },
  ];
  await prepareEngine(ops);
  // Sent as plain positions, so that the daemon saves the very layout that the person sees.
  editor.edit(opsOf(planOps(editor.scene.board, ops).change));
}
