import { cardKind } from "../../../model/board/card.ts";
import { opsOf } from "../../../model/board/change.ts";
import { type Box, inflate, type Point, rounded, type Size } from "../../../model/board/geometry.ts";
import { newId } from "../../../model/board/op-items.ts";
import type { BoardOp } from "../../../model/board/ops.ts";

import { type BoardData, type Card, fieldsOf, type ItemChange } from "../../../model/board/types.ts";
import type { CardCode } from "../../../model/wire/files.ts";

import { transport } from "../../connection/transport.ts";
import { showFailure } from "../../ui/toast.ts";
import type { BoardEditor } from "../editor.ts";
import type { Editing } from "../state.ts";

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
  const add: BoardOp = { op: "add", id: editing.id, type: "text", text: "", ...centredOn(centre, NEW_CARD) };
  editor.edit([add, ...(alongWith?.(editing.id) ?? [])], editing);
  editor.startEditing(editing);
}

export function addFrame(editor: BoardEditor, box: Box): void {
  const editing: Editing = { id: newId(), part: "name", isNew: true };
  editor.stopEditing();
  editor.edit([{ op: "add", id: editing.id, type: "group", label: "Frame", ...box }], editing);
  editor.startEditing(editing);
}

export function frameSelection(editor: BoardEditor): void {
  const cards = editor.selectedCards();
  const box = editor.scene.boxAround(cards.map(({ id }) => id));
  if (!box) return;
  const frame = inflate(box, FRAME_PADDING);
  const room = cards.some((card) => card.type === "group") ? LABEL_ROOM : 0;
  addFrame(editor, { ...frame, y: frame.y - room, height: frame.height + room });
}

/** Adds copies with new ids, unknown keys and all, and selects them. */
export function addCopies(editor: BoardEditor, { cards, edges }: BoardData, offset: Point): void {
  const ids = new Map(cards.map(({ id }) => [id, newId()]));
  const addition = (on: ItemChange["on"], item: object, id = newId()): ItemChange => ({
    on,
    id,
    before: null,
    after: { ...fieldsOf(item), id },
  });
  const cardCopies = cards.map((card) =>
    addition("card", { ...card, ...rounded({ x: card.x + offset.x, y: card.y + offset.y }) }, ids.get(card.id)),
  );
  const edgeCopies = edges
    .filter(({ fromNode, toNode }) => ids.has(fromNode) && ids.has(toNode))
    .map((edge) => addition("edge", { ...edge, fromNode: ids.get(edge.fromNode), toNode: ids.get(edge.toNode) }));
  if (editor.edit(opsOf([...cardCopies, ...edgeCopies])).length > 0) editor.select(ids.values());
}

/** What a code card shows at this moment. Null for any other card. */
export async function readCode({ path: board }: BoardEditor, card: Card): Promise<CardCode | null> {
  const { id, file = "", subpath } = card;
  return cardKind(card) === "code" ? transport.request("card.code", { board, id, file, subpath }) : null;
}

async function sized(editor: BoardEditor, content: Content): Promise<Card> {
  const card: Card = { id: newId(), ...content, x: 0, y: 0, ...NEW_CARD };
  const { sizeOf } = await import("../contents/sizes.ts");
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
  if (cards[0]) addCopies(editor, { cards, edges: [] }, centredOn(centre, cards[0]));
}

/** Saves each under `attachments/`, and adds its card. */
export async function addFiles(editor: BoardEditor, files: File[], centre: Point): Promise<void> {
  const contents: Content[] = [];
  try {
    for (const file of files) {
      const { path } = await transport.upload(file, file.name, editor.path);
      contents.push({ type: "file", file: path });
    }
  } finally {
    await addContents(editor, contents, centre);
  }
}

export function chooseFiles(editor: BoardEditor): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => addFiles(editor, [...(input.files ?? [])], editor.landingPoint()).catch(showFailure);
  input.click();
  editor.focus();
}
