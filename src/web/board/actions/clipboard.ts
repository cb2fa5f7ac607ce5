import { isSource } from "../../../model/board/card.ts";
import { linesOfPassage, printLines } from "../../../model/board/code.ts";
import { boundsOf, centreOf, type Point } from "../../../model/board/geometry.ts";
import { type BoardData, type Card, readCard, readEdge } from "../../../model/board/types.ts";
import { Refusal } from "../../../model/errors.ts";
import { findLinks } from "../../../model/link.ts";
import type { Pointer } from "../../../model/pointer.ts";
import { printRegion } from "../../../model/region.ts";
import { transport } from "../../connection/transport.ts";
import { hostOf } from "../../media/hosts.ts";
import { DOCUMENT_DRAG_TYPE, openLink } from "../../navigation.ts";
import type { BoardEditor } from "../editor.ts";
import { withMembers } from "../scene/scene.ts";
import { addContents, addCopies, addFiles, type Content } from "./create.ts";
import { boardMarkdown } from "./markdown.ts";
import { pastedMarkdown } from "./pasted-text.ts";

const CARDS_TYPE = "application/x-onlythis-cards";

/** As cards for another board, and as Markdown for anywhere else. Says whether there was anything to copy. */
export function copySelection(editor: BoardEditor, data: DataTransfer): boolean {
  const { cards, edges } = withMembers(editor.scene.board, editor.state.selection);
  if (cards.length === 0) return false;
  data.setData(CARDS_TYPE, JSON.stringify({ from: editor.path, cards: editor.scene.backToFront(cards), edges }));
  data.setData("text/plain", boardMarkdown({ cards, edges }));
  return true;
}

/** Any page can write to the clipboard, so what is there is checked as a file's content is. */
function readCopied(json: string): BoardData & { from: string } {
  try {
    const { from, cards, edges } = JSON.parse(json);
    const sound = <T>(items: unknown[], read: (item: unknown) => T | string) =>
      items.map(read).filter((item): item is T => typeof item !== "string");
    return { from: String(from), cards: sound(cards, readCard), edges: sound(edges, readEdge) };
  } catch {
    throw new Refusal("INVALID", "The cards on the clipboard are damaged.", "Copy them again.");
  }
}

/** A card's path may be spelled for its own vault, so it travels to another board as the file that it leads to. */
async function withPathsFrom(from: string, cards: Card[]): Promise<Card[]> {
  const targets = cards.flatMap((card) => card.file ?? []);
  if (targets.length === 0) return cards;
  const references = await transport.request("media.resolve", { from, targets, as: "card" }).catch(() => []);
  const found = new Map(targets.map((target, place) => [target, references[place]]));
  return cards.map((card) => {
    const reference = found.get(card.file ?? "");
    return reference?.state === "ready" ? { ...card, file: reference.path } : card;
  });
}

async function pasteCards(editor: BoardEditor, json: string, centre: Point): Promise<void> {
  const { from, cards, edges } = readCopied(json);
  const box = boundsOf(cards);
  if (!box) return;
  const offset = { x: centre.x - centreOf(box).x, y: centre.y - centreOf(box).y };
  addCopies(editor, { cards: from === editor.path ? cards : await withPathsFrom(from, cards), edges }, offset);
}

function contentOfPointer(pointer: Pointer): Content {
  if (pointer.kind === "passage" && isSource(pointer.path))
    return { type: "file", file: pointer.path, subpath: printLines(linesOfPassage(pointer)) };
  if (pointer.kind === "region" && pointer.page)
    return { type: "file", file: pointer.path, subpath: `#${printRegion(pointer)}` };
  const subpath = pointer.kind === "section" ? { subpath: `#${pointer.heading.join("#")}` } : {};
  return { type: "file", file: pointer.path, ...subpath };
}

/** Makes cards of what was pasted or dropped. One of our own links is followed instead. */
export async function receiveTransfer(editor: BoardEditor, data: DataTransfer, centre: Point): Promise<void> {
  const text = data.getData("text/plain") || data.getData("text/uri-list");
  const [copied, dragged] = [data.getData(CARDS_TYPE), data.getData(DOCUMENT_DRAG_TYPE)];
  const line = text.trim();
  if (!copied && !dragged && findLinks(line)[0] === line) return openLink(line);
  if (!editor.isWritable) throw new Refusal("READ_ONLY", "This board is read-only.");
  if (copied) return pasteCards(editor, copied, centre);
  if (dragged) return addContents(editor, [contentOfPointer(JSON.parse(dragged))], centre);
  if (data.files.length > 0) return addFiles(editor, [...data.files], centre);
  if (!line) return;
  const isUrl = !/\s/.test(line) && hostOf(line) !== undefined;
  const content: Content = isUrl ? { type: "link", url: line } : { type: "text", text: pastedMarkdown(text) };
  return addContents(editor, [content], centre);
}
