import { cardKind, newId } from "../../../model/board/card.ts";
import { facingSides, OUTWARD, plainCurve } from "../../../model/board/edge-route.ts";
import {
  type Axis,
  type Box,
  boundsOf,
  boxAt,
  boxOf,
  centreOf,
  inflate,
  LENGTH,
  type Point,
  placeOn,
  rounded,
} from "../../../model/board/geometry.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card, Edge, Side } from "../../../model/board/types.ts";
import { paintedBoundsOf } from "../../../model/paint/edges/shapes.ts";
import { addCopies, NEW_CARD, writeCard } from "../actions/create.ts";
import { dropSelection } from "../actions/selection.ts";
import type { BoardEditor } from "../editor.ts";
import { previewEdges } from "../scene/edge-preview.ts";
import { hitAt, nearestFirst, nearestSide } from "../scene/hit-test.ts";
import { withMembers } from "../scene/scene.ts";
import type { Gesture, Keys } from "../state.ts";

const SNAP_PIXELS = 6;
const MOST_NEIGHBOURS = 60;
/** Further out, everything is within reach of something. */
const SNAP_ZOOM = 0.15;

/** Places along a box: 0 is its start, 0.5 its middle and 1 its end. */
type Shares = Record<Axis, readonly number[]>;
const WHOLE_BOX: Shares = { x: [0, 0.5, 1], y: [0, 0.5, 1] };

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
function snapperFor(editor: BoardEditor, moving: ReadonlySet<string>) {
  return (box: Box, shares: Shares, keys: Keys) => {
    const { camera, scene, state } = editor;
    const isOn = state.snaps && camera.zoom >= SNAP_ZOOM && !keys.ctrlKey && !keys.metaKey;
    const others = isOn ? scene.board.cardsIn(camera.view()).filter(({ id }) => !moving.has(id)) : [];
    const neighbours = nearestFirst(others, centreOf(box)).slice(0, MOST_NEIGHBOURS);
    return snapBox(box, shares, neighbours, SNAP_PIXELS / camera.zoom);
  };
}

const SMALLEST_CARD = { width: 60, height: 40 };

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
  const edges = scene.edgesAsDrawn(carried.edges.map(({ id }) => id));
  const hidden = new Set(copies ? [] : [...ids, ...attached.map(({ id }) => id)]);
  const lifted = { cards, edges, bounds: boundsOf([box, ...edges.map((routed) => paintedBoundsOf(routed))]) ?? box };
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
        ids.has(card.id) ? { ...card, x: card.x + offset.x, y: card.y + offset.y } : card;
      editor.set({
        preview: { hidden, lifted, offset, guides, edges: previewEdges(editor.scene.board, stretched, placed) },
      });
    },
    finish() {
      if (copies) addCopies(editor, carried, offset, { mayCover: true });
      else dropSelection(editor, offset);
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
      const placed = (each: Card) => (each.id === card.id ? { ...each, ...box } : each);
      editor.set({
        preview: {
          hidden,
          guides,
          cards: [{ ...card, ...box }],
          edges: previewEdges(editor.scene.board, edges, placed),
        },
      });
    },
    finish() {
      // Only what the drag changed, since somebody may have moved the card or made it longer meanwhile.
      const [width, height] = (["width", "height"] as const).map((key) =>
        box[key] === card[key] ? undefined : box[key],
      );
      const resize: BoardOp = { op: "resize", id: card.id, dx: box.x - card.x, dy: box.y - card.y, width, height };
      if (editor.scene.has(card.id)) editor.edit([resize]);
    },
  };
}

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
      const moved = { ...edge, [`${end}Side`]: side, [`${end}Node`]: target?.id };
      const [from, to] = end === "to" ? [fixed, boxAt(point)] : [boxAt(point), fixed];
      const edges = target
        ? previewEdges(scene.board, [moved], (each) => each)
        : [{ edge, route: plainCurve(moved, from, to) }];
      editor.set({ preview: { hidden, edges, target } });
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
