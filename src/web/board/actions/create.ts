import { cardKind, newId } from "../../../model/board/card.ts";
import { opsOf } from "../../../model/board/change.ts";
import { isEngineReady, planOps, prepareEngine } from "../../../model/board/engine.ts";
import {
  type Box,
  boundsOf,
  boxAt,
  centreOf,
  contains,
  inflate,
  type Point,
  rounded,
  type Size,
} from "../../../model/board/geometry.ts";
import { shifted } from "../../../model/board/layout/flow.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { type BoardData, type Card, fieldsOf, type ItemChange } from "../../../model/board/types.ts";
import type { CardCode } from "../../../model/wire/files.ts";
import { transport } from "../../connection/transport.ts";
import { focusWhenShown } from "../../ui/focus.ts";
import { showFailure } from "../../ui/toast.ts";
import type { BoardEditor } from "../editor.ts";
import { withMembers } from "../scene/scene.ts";
import type { Editing } from "../state.ts";
import { loadSizes } from "./load-sizes.ts";
import { framesHolding, roomFor, takesInOthers } from "./room.ts";

export const NEW_CARD: Size = { width: 260, height: 70 };
const GAP = 24;
const FRAME_PADDING = 28;
/** A frame inside another needs room for its label. */
const LABEL_ROOM = 36;

export type Content = Pick<Card, "type" | "text" | "file" | "subpath" | "url">;

const centredOn = (centre: Point, { width, height }: Size): Box => ({
  ...rounded({ x: centre.x - width / 2, y: centre.y - height / 2 }),
  width,
  height,
});

/** Adds an empty card and puts the caret in it. `alongWith` gives other operations of the same step. */
export function writeCard(editor: BoardEditor, centre: Point, alongWith?: (id: string) => BoardOp[]): void {
  const editing: Editing = { id: newId(), part: "text", isNew: true };
  editor.stopEditing();
  const card: Card = { id: editing.id, type: "text", text: "", ...centredOn(centre, NEW_CARD) };
  const { offset, growth } = roomFor(editor.scene.board, [card], { x: 0, y: 0 });
  const add: BoardOp = { op: "add", ...card, x: card.x + offset.x, y: card.y + offset.y };
  editor.edit([...growth, add, ...(alongWith?.(editing.id) ?? [])], editing);
  if (offset.x || offset.y) editor.showCards([card.id]);
  editor.startEditing(editing);
}

/** Makes the frame, and opens its label. */
function startFrame(editor: BoardEditor, id: string, ops: BoardOp[]): void {
  const editing: Editing = { id, part: "name", isNew: true };
  editor.stopEditing();
  editor.edit(ops, editing);
  editor.startEditing(editing);
}

export function addFrame(editor: BoardEditor, box: Box): void {
  const id = newId();
  startFrame(editor, id, [{ op: "add", id, type: "group", label: "Frame", ...box }]);
}

/** The frame holds the selection and nothing else (P11). Where other cards lie between, the selection moves clear. */
export async function frameSelection(editor: BoardEditor): Promise<void> {
  const { board } = editor.scene;
  const { cards } = withMembers(board, editor.state.selection);
  const bounds = boundsOf(cards);
  if (!bounds) return;
  const padded = inflate(bounds, FRAME_PADDING);
  const room = cards.some((card) => card.type === "group") ? LABEL_ROOM : 0;
  const box = { ...padded, y: padded.y - room, height: padded.height + room };
  const frame: Card = { id: newId(), type: "group", ...box };
  const holders = framesHolding(board, bounds, cards);
  const staysInside = holders.every((each) => contains(each, box));
  if (staysInside && !takesInOthers(board, [frame, ...cards], { x: 0, y: 0 })) return addFrame(editor, box);

  const ops: BoardOp[] = [{ op: "frame", id: frame.id, label: "Frame", cards: cards.map(({ id }) => id) }];
  // The label's first letters must not run as shortcuts while the layout loads.
  if (!isEngineReady(ops)) focusWhenShown('input[aria-label="Frame label"]');
  try {
    await prepareEngine(ops);
    startFrame(editor, frame.id, opsOf(planOps(editor.scene.board, ops).change));
    editor.showCards([frame.id]);
  } finally {
    if (editor.state.editing?.id !== frame.id) editor.focus();
  }
}

interface Landing {
  /** The frames that the copies belong in, innermost first. */
  holders?: Card[];
  /** The copies stay at `offset` even on top of other cards, unless a frame would take those in. */
  mayCover?: boolean;
}

/** Adds copies with new ids, unknown keys and all, in the free place nearest to `offset`, and selects them. */
export function addCopies(
  editor: BoardEditor,
  data: BoardData,
  offset: Point,
  { holders, mayCover }: Landing = {},
): void {
  const { board } = editor.scene;
  const ids = new Map(data.cards.map(({ id }) => [id, newId()]));
  const cards = data.cards.map((card) => ({ ...card, id: ids.get(card.id) ?? newId() }));
  const stays = mayCover && !takesInOthers(board, cards, offset);
  const { offset: by, growth } = stays ? { offset, growth: [] } : roomFor(board, cards, offset, holders);
  const addition = (on: ItemChange["on"], item: { id: string }): ItemChange => ({
    on,
    id: item.id,
    before: null,
    after: fieldsOf(item),
  });
  const cardCopies = shifted(cards, by.x, by.y).map((card) => addition("card", card));
  const edgeCopies = data.edges
    .filter(({ fromNode, toNode }) => ids.has(fromNode) && ids.has(toNode))
    .map((edge) => ({ ...edge, id: newId(), fromNode: ids.get(edge.fromNode), toNode: ids.get(edge.toNode) }))
    .map((edge) => addition("edge", edge));
  if (editor.edit([...growth, ...opsOf([...cardCopies, ...edgeCopies])]).length === 0) return;
  editor.select(ids.values());
  const box = editor.scene.boxAround(ids.values());
  const isInSight = box && contains(editor.camera.view(), boxAt(centreOf(box)));
  if (!stays && !isInSight) editor.showCards(ids.values());
}

/** What a code card shows at this moment. Null for any other card. */
export async function readCode({ path: board }: BoardEditor, card: Card): Promise<CardCode | null> {
  const { id, file = "", subpath } = card;
  return cardKind(card) === "code" ? transport.request("card.code", { board, id, file, subpath }) : null;
}

async function sized(editor: BoardEditor, content: Content): Promise<Card> {
  const card: Card = { id: newId(), ...content, x: 0, y: 0, ...NEW_CARD };
  const { sizeOf } = await loadSizes();
  return { ...card, ...(await sizeOf(editor, card)) };
}

/** Adds a card for each, sized to its content: the first centred on `centre`, the rest in rows from there. */
export async function addContents(editor: BoardEditor, contents: Content[], centre: Point): Promise<void> {
  const cards = await Promise.all(contents.map((content) => sized(editor, content)));
  const columns = Math.ceil(Math.sqrt(cards.length));
  let [x, y, rowHeight] = [0, 0, 0];
  for (const [place, card] of cards.entries()) {
    if (place > 0 && place % columns === 0) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    Object.assign(card, { x, y });
    x += card.width + GAP;
    rowHeight = Math.max(rowHeight, card.height);
  }
  const holders = framesHolding(editor.scene.board, boxAt(centre));
  if (cards[0]) addCopies(editor, { cards, edges: [] }, centredOn(centre, cards[0]), { holders });
}

/** Saves each under `attachments/`, and adds its card. One that fails does not hold up the rest. */
export async function addFiles(editor: BoardEditor, files: File[], centre: Point): Promise<void> {
  const contents: Content[] = [];
  for (const file of files) {
    const saved = await transport.upload(file, file.name, editor.path).catch(showFailure);
    if (saved) contents.push({ type: "file", file: saved.path });
  }
  await addContents(editor, contents, centre);
}

export function chooseFiles(editor: BoardEditor): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => addFiles(editor, [...(input.files ?? [])], editor.landingPoint()).catch(showFailure);
  input.click();
  editor.focus();
}
