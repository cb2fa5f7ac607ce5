import { cardKind } from "../../../model/board/card.ts";
import { routeEdge } from "../../../model/board/edge-route.ts";
import { boundsOf, boxOf, type Point } from "../../../model/board/geometry.ts";
import type { Box, Card, Edge } from "../../../model/board/types.ts";
import type { RoutedEdge } from "../../../model/paint/board-shapes.ts";
import { rounded } from "../../ui/camera.ts";
import { addCopies } from "../actions/create.ts";
import type { BoardEditor } from "../editor.ts";
import { withMembers } from "../scene/marks.ts";
import { paintedBoundsOf } from "../scene/scene.ts";
import type { Gesture } from "../state.ts";
import { snapperFor, WHOLE_BOX } from "./snapping.ts";

const SMALLEST_CARD = { width: 60, height: 40 };

/** Routes edges to where `placed` says their cards now are. */
function rerouted(editor: BoardEditor, edges: Edge[], placed: (card: Card) => Box): RoutedEdge[] {
  return edges.flatMap((edge) => {
    const [from, to] = editor.scene.cardsOf([edge.fromNode, edge.toNode]);
    return from && to ? [{ edge, route: routeEdge(edge, placed(from), placed(to)) }] : [];
  });
}

/** Drags the selection, and the members of its frames. Shift keeps to one axis; `copies` leaves the originals. */
export function dragSelection(editor: BoardEditor, from: Point, copies: boolean): Gesture | undefined {
  const { scene } = editor;
  const carried = withMembers(scene.board, editor.state.selection);
  const cards = scene.backToFront(carried.cards);
  const box = boundsOf(cards);
  if (!box) return undefined;
  const ids = new Set(cards.map(({ id }) => id));
  const attached = copies ? [] : cards.flatMap(({ id }) => scene.board.edgesOf(id));
  const stretched = attached.filter((edge) => !ids.has(edge.fromNode) || !ids.has(edge.toNode));
  const edges = carried.edges.flatMap(({ id }) => scene.routed(id) ?? []);
  const hidden = new Set(copies ? [] : [...ids, ...attached.map(({ id }) => id)]);
  const lifted = { cards, edges, bounds: boundsOf([box, ...edges.map(paintedBoundsOf)]) ?? box };
  const snap = snapperFor(editor, hidden);
  let offset = { x: 0, y: 0 };

  return {
    move(to, keys) {
      const free = rounded({ x: to.x - from.x, y: to.y - from.y });
      const locked = !keys.shiftKey ? undefined : Math.abs(free.x) > Math.abs(free.y) ? "y" : "x";
      if (locked) free[locked] = 0;
      const shares = locked ? { ...WHOLE_BOX, [locked]: [] } : WHOLE_BOX;
      const { shift, guides } = snap({ ...box, x: box.x + free.x, y: box.y + free.y }, shares, keys);
      offset = { x: free.x + shift.x, y: free.y + shift.y };
      const placed = (card: Card) =>
        ids.has(card.id) ? { ...boxOf(card), x: card.x + offset.x, y: card.y + offset.y } : card;
      editor.set({ preview: { hidden, lifted, offset, guides, edges: rerouted(editor, stretched, placed) } });
    },
    finish() {
      if (copies) addCopies(editor, carried, offset);
      else editor.edit([{ op: "move", ids: [...ids].filter((id) => scene.has(id)), dx: offset.x, dy: offset.y }]);
    },
  };
}

/** `pull` says which sides follow the pointer: -1 the left or top, 1 the right or bottom. */
export function resizeCard(editor: BoardEditor, card: Card, pull: Point, from: Point): Gesture {
  const edges = editor.scene.board.edgesOf(card.id);
  const hidden = new Set([card.id, ...edges.map(({ id }) => id)]);
  const snap = snapperFor(editor, hidden);
  const shares = { x: pull.x ? [(pull.x + 1) / 2] : [], y: pull.y ? [(pull.y + 1) / 2] : [] };
  let box = boxOf(card);

  function stretchedBy(by: Point, keepsShape: boolean): Box {
    const width = Math.round(Math.max(SMALLEST_CARD.width, card.width + by.x * pull.x));
    const wanted = keepsShape ? (width * card.height) / card.width : card.height + by.y * pull.y;
    const height = Math.round(Math.max(SMALLEST_CARD.height, wanted));
    const x = pull.x < 0 ? card.x + card.width - width : card.x;
    return { x, y: pull.y < 0 ? card.y + card.height - height : card.y, width, height };
  }

  return {
    move(to, keys) {
      const isPicture = ["image", "video"].includes(cardKind(card));
      const keepsShape = pull.x !== 0 && pull.y !== 0 && isPicture !== keys.shiftKey;
      const by = { x: to.x - from.x, y: to.y - from.y };
      const { shift, guides } = snap(stretchedBy(by, keepsShape), keepsShape ? { ...shares, y: [] } : shares, keys);
      box = stretchedBy({ x: by.x + shift.x, y: by.y + shift.y }, keepsShape);
      const placed = (each: Card) => (each.id === card.id ? box : each);
      editor.set({ preview: { hidden, guides, cards: [{ ...card, ...box }], edges: rerouted(editor, edges, placed) } });
    },
    finish() {
      editor.edit([{ op: "update", id: card.id, ...box }]);
    },
  };
}
