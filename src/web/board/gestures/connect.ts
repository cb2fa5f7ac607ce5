import { facingSides, OUTWARD, routeEdge } from "../../../model/board/edge-route.ts";
import { newId } from "../../../model/board/engine.ts";
import { inflate, type Point } from "../../../model/board/geometry.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card, Edge, Side } from "../../../model/board/types.ts";
import { boxAt } from "../../ui/camera.ts";
import { NEW_CARD, writeCard } from "../actions/create.ts";
import type { BoardEditor } from "../editor.ts";
import { hitAt, nearestSide } from "../scene/hit-test.ts";
import type { Gesture } from "../state.ts";

/** On screen: a drop this near a card means the card. */
const DROP_PIXELS = 18;

interface Landing {
  point: Point;
  side: Side;
  card?: Card;
}

/** Previews `edge` with one end following the pointer, and gives `drop` the place where it is let go. */
function dragEnd(editor: BoardEditor, edge: Edge, end: "from" | "to", drop: (landing: Landing) => void): Gesture {
  const { scene, camera } = editor;
  const hidden = new Set([edge.id]);
  let landing: Landing | undefined;

  function cardAt(point: Point): Card | undefined {
    const hit = hitAt(scene, point, editor.look());
    if (hit?.on === "card") return hit.card;
    const beside = scene.cardsIn(inflate(boxAt(point), DROP_PIXELS / camera.zoom));
    return beside.findLast((card) => card.type !== "group") ?? (hit?.on === "frame" ? hit.card : undefined);
  }

  return {
    move(point) {
      const fixed = scene.board.cards.get(end === "to" ? edge.fromNode : edge.toNode);
      if (!fixed) return;
      const card = cardAt(point);
      const target = card?.id === fixed.id ? undefined : card;
      const side = target ? nearestSide(target, point) : facingSides(fixed, boxAt(point))[1];
      landing = card?.id === fixed.id ? undefined : { point, side, card };
      const loose = target ?? boxAt(point);
      const [from, to] = end === "to" ? [fixed, loose] : [loose, fixed];
      const route = routeEdge({ ...edge, [`${end}Side`]: side }, from, to);
      editor.set({ preview: { hidden, edges: [{ edge, route }], target } });
    },
    finish() {
      if (landing) drop(landing);
    },
  };
}

/** Draws an edge from a side of a card. Let go on empty ground, it makes a new card there to write in. */
export function drawEdge(editor: BoardEditor, from: Card, fromSide: Side): Gesture {
  const id = newId();
  return dragEnd(editor, { id, fromNode: from.id, toNode: from.id, fromSide }, "to", ({ point, side, card }) => {
    const connect = (to: string): BoardOp[] => [{ op: "connect", id, from: from.id, to, fromSide, toSide: side }];
    const centre = {
      x: point.x - (OUTWARD[side].x * NEW_CARD.width) / 2,
      y: point.y - (OUTWARD[side].y * NEW_CARD.height) / 2,
    };
    if (card) editor.edit(connect(card.id));
    else writeCard(editor, centre, connect);
  });
}

/** Let go on empty ground, the edge stays as it was. */
export function reattachEdge(editor: BoardEditor, edge: Edge, end: "from" | "to"): Gesture {
  return dragEnd(editor, edge, end, ({ card, side }) => {
    if (card) editor.edit([{ op: "update", id: edge.id, [end]: card.id, [`${end}Side`]: side }]);
  });
}
