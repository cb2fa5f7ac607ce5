import { cardKind, isMockUpCard } from "../../../model/board/card.ts";
import { sizeForCode } from "../../../model/board/code-card.ts";
import type { Size } from "../../../model/board/geometry.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import { sizeFor, sizeForImage, sizeForName, sizeForPage, TALLEST, WIDEST } from "../../../model/board/size.ts";
import type { Card } from "../../../model/board/types.ts";
import { toast } from "../../ui/toast.ts";
import type { BoardEditor } from "../editor.ts";
import { contentOf } from "./contents.ts";
import { hiddenWidth } from "./overflow.ts";

/** The size that shows all that a card holds. With a `width` the card is being fitted, and a long page is shown too. */
export async function sizeOf({ path, state }: BoardEditor, card: Card, width?: number): Promise<Size> {
  if (isMockUpCard(card)) return sizeFor(card, width);
  const { code, text, insets, reflows, picture } = await contentOf(path, card, state.theme);
  if (cardKind(card) === "code") return code ? sizeForCode(code.lines, code.text) : sizeForName(card);
  if (picture && width) return { width, height: (width * picture.height) / picture.width };
  if (picture) return sizeForImage(picture);
  if (text !== undefined)
    return sizeForPage({ text, insets, reflows }, width, width ? Number.POSITIVE_INFINITY : undefined);
  return sizeFor(card, card.type === "text" ? width : undefined, insets);
}

/** For a card whose text is on screen: the browser's own measure, which allows for no other font. */
function drawnSize({ surface }: BoardEditor, card: Card): Size | undefined {
  const body = surface?.querySelector<HTMLElement>(`[data-card-id="${CSS.escape(card.id)}"] > .card-body`);
  if (!body?.querySelector(":scope > :is(.card-text:not([data-own-input]), .card-code)")) return undefined;
  const lacking = Math.max(hiddenWidth(body), hiddenWidth(body, ".card-code > pre"));
  const width = lacking > 0 ? Math.max(card.width, Math.min(WIDEST, card.width + lacking + 4)) : card.width;
  // No scroll bar may take a part of the width.
  body.style.cssText = `width:${width}px;bottom:auto;overflow:hidden`;
  const height = body.offsetHeight + 1;
  body.style.cssText = "";
  return { width, height: Math.min(Math.max(TALLEST, card.height), height) };
}

/** Gives each card the height of its content, and more width if a table or code needs it, in one step. */
export async function fitCards(editor: BoardEditor, cards: Card[]): Promise<void> {
  const ops: BoardOp[] = [];
  for (const card of cards) {
    const { width, height } = drawnSize(editor, card) ?? (await sizeOf(editor, card, card.width));
    ops.push({ op: "update", id: card.id, width, height, fit: true });
    if (cards.length === 1 && height >= TALLEST) toast("A card gets no taller than this. Select it to scroll in it.");
  }
  editor.edit(ops.filter((op) => "id" in op && editor.scene.has(op.id ?? "")));
}
