import { boundsOf, centreOf } from "../../../model/board/geometry.ts";
import type { Box } from "../../../model/board/types.ts";
import { type Axis, LENGTH, placeOn } from "../../ui/camera.ts";
import type { BoardEditor } from "../editor.ts";
import { nearestFirst } from "../scene/hit-test.ts";
import type { Keys } from "../state.ts";

const SNAP_PIXELS = 6;
const MOST_NEIGHBOURS = 60;
/** Further out, everything is within reach of something. */
const SNAP_ZOOM = 0.15;

/** Places along a box: 0 is its start, 0.5 its middle and 1 its end. */
type Shares = Record<Axis, readonly number[]>;
export const WHOLE_BOX: Shares = { x: [0, 0.5, 1], y: [0, 0.5, 1] };

/** Middles line up with middles, and sides with sides. */
const partnersOf = (share: number) => (share === 0.5 ? [0.5] : [0, 1]);

/** How far to shift `box` so that one of the given places lines up with a neighbour, and the guides that show why. */
function snapBox(box: Box, shares: Shares, neighbours: readonly Box[], reach: number) {
  const shiftOn = (axis: Axis) => {
    let best: number | undefined;
    for (const neighbour of neighbours) {
      for (const ours of shares[axis]) {
        for (const theirs of partnersOf(ours)) {
          const shift = placeOn(neighbour, axis, theirs) - placeOn(box, axis, ours);
          if (Math.abs(shift) <= Math.abs(best ?? reach)) best = shift;
        }
      }
    }
    return Math.round(best ?? 0);
  };
  const shift = { x: shiftOn("x"), y: shiftOn("y") };
  const snapped = { ...box, x: box.x + shift.x, y: box.y + shift.y };
  const guides = (["x", "y"] as const).flatMap((axis) =>
    shares[axis].flatMap((ours): Box[] => {
      const at = placeOn(snapped, axis, ours);
      const isInLine = (each: Box) => partnersOf(ours).some((share) => Math.abs(placeOn(each, axis, share) - at) < 0.6);
      const inLine = neighbours.filter(isInLine);
      const span = inLine.length > 0 && boundsOf([snapped, ...inLine]);
      return span ? [{ ...span, [axis]: at, [LENGTH[axis]]: 0 }] : [];
    }),
  );
  return { shift, guides };
}

/** Snaps to the cards in view, except those that move. Holding Ctrl or ⌘ turns it off. */
export function snapperFor(editor: BoardEditor, moving: ReadonlySet<string>) {
  return (box: Box, shares: Shares, keys: Keys) => {
    const { camera, scene, state } = editor;
    const isOn = state.snaps && camera.zoom >= SNAP_ZOOM && !keys.ctrlKey && !keys.metaKey;
    const others = isOn ? scene.board.cardsIn(camera.view()).filter(({ id }) => !moving.has(id)) : [];
    const neighbours = nearestFirst(others, centreOf(box)).slice(0, MOST_NEIGHBOURS);
    return snapBox(box, shares, neighbours, SNAP_PIXELS / camera.zoom);
  };
}
