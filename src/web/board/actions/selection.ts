import { membersOf } from "../../../model/board/board.ts";
import { cardKind, newId } from "../../../model/board/card.ts";
import { opsOf } from "../../../model/board/change.ts";
import { passageOfLines } from "../../../model/board/code.ts";
import { facingSides, OUTWARD } from "../../../model/board/edge-route.ts";
import { planOps, prepareEngine } from "../../../model/board/engine.ts";
import { type Axis, boundsOf, centreOf, contains, LENGTH, type Point, placeOn } from "../../../model/board/geometry.ts";
import { GAP } from "../../../model/board/layout/space.ts";
import { crossingsOf, movesOf, refuseCrossings } from "../../../model/board/members.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { Card, Edge, Side } from "../../../model/board/types.ts";
import { hasLink } from "../../../model/link.ts";
import { READING_ZOOM } from "../../../model/paint/palette.ts";
import { pageNamedBy } from "../../../model/pdf.ts";
import { resolveTarget, whenServed } from "../../connection/transport.ts";
import { hostOf } from "../../media/hosts.ts";
import { openDocument, openLink, openPointer } from "../../navigation.ts";
import { showFailure, toast } from "../../ui/toast.ts";
import type { BoardEditor } from "../editor.ts";
import { nearestFirst, neighbourOf } from "../scene/hit-test.ts";
import { withMembers } from "../scene/scene.ts";
import { addCopies, readCode } from "./create.ts";
import { loadSizes } from "./load-sizes.ts";
import { framesHolding, roomFor, takesInOthers } from "./room.ts";

const DUPLICATE_OFFSET = { x: 24, y: 24 };

const selectedEdges = ({ state, scene }: BoardEditor): Edge[] =>
  [...state.selection].flatMap((id) => scene.board.edges.get(id) ?? []);

/** Deleting a frame leaves its members unless they are asked for, as a cut does. */
export function removeSelection(editor: BoardEditor, cards = editor.selectedCards()): void {
  // Edges go first, since a card takes its own along.
  editor.edit([...selectedEdges(editor), ...cards].map(({ id }) => ({ op: "remove", id })));
}

/** The copies are in the frames that hold their originals. */
export function duplicateSelection(editor: BoardEditor): void {
  const { board } = editor.scene;
  const { cards, edges } = withMembers(board, editor.state.selection);
  const box = boundsOf(cards);
  if (!box) return;
  // A frame's copy cannot lie on its original, since each would hold the other's cards.
  const hasFrame = cards.some(({ type }) => type === "group");
  const offset = hasFrame ? { x: box.width + GAP, y: 0 } : DUPLICATE_OFFSET;
  const holders = framesHolding(board, box, cards);
  const mayCover =
    !hasFrame && holders.every((each) => contains(each, { ...box, x: box.x + offset.x, y: box.y + offset.y }));
  addCopies(editor, { cards: editor.scene.backToFront(cards), edges }, offset, { holders, mayCover });
}

/** Sets a card's title, or the label of a frame or an edge. A text card then grows by the room that its title takes. */
export async function nameItem(editor: BoardEditor, id: string, name: string, run: object = {}): Promise<void> {
  const card = editor.scene.board.cards.get(id);
  editor.edit([{ op: "update", id, [card && card.type !== "group" ? "title" : "label"]: name || null }], run);
  if (card?.type !== "text") return;
  const { sizeOf } = await loadSizes();
  const [before, after] = await Promise.all([
    sizeOf(editor, card, card.width),
    sizeOf(editor, { ...card, title: name }, card.width),
  ]);
  const height = Math.min(after.height, card.height + after.height - before.height);
  const now = editor.scene.board.cards.get(id);
  if (now && height > now.height) editor.edit([{ op: "update", id, height, fit: true }], run);
}

export function fitToContent(editor: BoardEditor, cards: Card[]): void {
  loadSizes()
    .then(({ fitCards }) => fitCards(editor, cards))
    .catch(showFailure);
}

export function colorSelection(editor: BoardEditor, color: string | null): void {
  editor.edit([...editor.state.selection].map((id) => ({ op: "update", id, color })));
}

export function setArrowheads(editor: BoardEditor, heads: "none" | "one" | "both"): void {
  const ends = { fromEnd: heads === "both" ? "arrow" : null, toEnd: heads === "none" ? "none" : null } as const;
  editor.edit(selectedEdges(editor).map(({ id }) => ({ op: "update", id, ...ends })));
}

export function reverseEdges(editor: BoardEditor): void {
  const reversed = ({ id, fromNode, toNode, fromSide, toSide }: Edge): BoardOp => ({
    op: "update",
    id,
    from: toNode,
    to: fromNode,
    fromSide: toSide,
    toSide: fromSide,
  });
  editor.edit(selectedEdges(editor).map(reversed));
}

/** Joins the selected cards in the order that they were selected, except those that are joined that way already. */
export function connectSelection(editor: BoardEditor): void {
  const cards = editor.selectedCards();
  const ops = cards.flatMap((to, place): BoardOp[] => {
    const from = cards[place - 1];
    const isJoined = (edge: Edge) => edge.fromNode === from?.id && edge.toNode === to.id;
    if (!from || editor.scene.board.edgesOf(to.id).some(isJoined)) return [];
    const [fromSide, toSide] = facingSides(from, to);
    return [{ op: "connect", id: newId(), from: from.id, to: to.id, fromSide, toSide }];
  });
  editor.edit(ops);
}

export function nudge(editor: BoardEditor, side: Side, distance: number): void {
  const { selection } = editor.state;
  const ids = editor.selectedCards().map(({ id }) => id);
  const { x, y } = OUTWARD[side];
  if (ids.length > 0) editor.edit([{ op: "move", ids, dx: x * distance, dy: y * distance, fit: true }], selection);
}

/** Ends a drag. A frame that is let go over other cards lands beside them, so as not to take them in (P11). */
export function dropSelection(editor: BoardEditor, offset: Point): void {
  const { board } = editor.scene;
  const ids = editor.selectedCards().map(({ id }) => id);
  const { cards } = withMembers(board, ids);
  const isInTheWay = takesInOthers(board, cards, offset);
  const room = isInTheWay ? roomFor(board, cards, offset) : { offset, growth: [] };
  const move: BoardOp = { op: "move", ids, dx: room.offset.x, dy: room.offset.y, fit: true };
  if (editor.edit([...room.growth, move]).length > 0 && isInTheWay) editor.showCards(ids);
  if (isInTheWay) toast("The frame was kept clear of cards that are not its own. To take one in, drag that card.");
}

export function goTo(editor: BoardEditor, card: Card): void {
  editor.select([card.id]);
  editor.camera.bringIntoView(card, READING_ZOOM);
}

/** With nothing selected, starts from the card nearest the middle of the view. */
export function goToNeighbour(editor: BoardEditor, side: Side): void {
  const { scene, camera } = editor;
  const from = editor.selectedCards().at(-1);
  const plainCards = () => [...scene.board.cards.values()].filter((card) => card.type !== "group");
  const next = from ? neighbourOf(scene, from, side) : nearestFirst(plainCards(), centreOf(camera.view()))[0];
  if (next) goTo(editor, next);
}

async function openFile(editor: BoardEditor, card: Card): Promise<void> {
  const code = await readCode(editor, card);
  if (code?.lines) return openPointer(passageOfLines(code.path, code.lines), { beside: true });
  if (code?.version) return openDocument(code.path, { beside: true });
  const reference = await resolveTarget(editor.path, card.file ?? "", "card");
  if (reference?.state !== "ready") return toast(`${card.file} cannot be opened. Its card says why.`);
  const { path } = reference;
  const region = pageNamedBy(card);
  if (region) return openPointer({ kind: "region", path, ...region }, { beside: true });
  const isPart = cardKind(card) === "page" && card.subpath;
  const part =
    isPart && (await (await whenServed(() => import("../../connection/pages.ts"))).findPart(path, card.subpath ?? ""));
  if (part) openPointer(part, { beside: true });
  else openDocument(path, { beside: true });
}

/** What a double click or Enter does: write in a text card, name a frame or an edge, open a file or a link. */
export function openItem(editor: BoardEditor, id: string): void {
  const card = editor.scene.board.cards.get(id);
  if (!card || card.type === "group") editor.startEditing({ id, part: "name" });
  else if (card.type === "text") editor.startEditing({ id, part: "text" });
  else if (card.type === "file") openFile(editor, card).catch(showFailure);
  else if (card.url && hostOf(card.url)) window.open(card.url, "_blank", "noopener,noreferrer");
  else if (card.url && hasLink(card.url)) void openLink(card.url);
}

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
  const { board } = editor.scene;
  refuseCrossings(crossingsOf(board, movesOf(board, planOps(board, ops).change)));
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
  editor.showCards(chosen.map(({ id }) => id));
}
