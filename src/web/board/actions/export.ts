import { cardKind } from "../../../model/board/card.ts";
import { printLines } from "../../../model/board/code.ts";
import type { BoardData, Card } from "../../../model/board/types.ts";
import { Refusal } from "../../../model/errors.ts";
import { documentName } from "../../../model/kinds.ts";
import { boardShapes } from "../../../model/paint/board-shapes.ts";
import { paintSvg } from "../../../model/paint/svg.ts";
import { readPageText } from "../../connection/pages.ts";
import { resolveTarget } from "../../connection/transport.ts";
import { isHostAccepted } from "../../media/hosts.ts";
import type { BoardEditor } from "../editor.ts";
import { contextOf, measureGlyphWidth, paintCanvas } from "../paint-canvas.ts";
import { decodePicture } from "../render/thumbnails.ts";
import { withMembers } from "../scene/scene.ts";
import { readCode } from "./create.ts";
import { boardMarkdown } from "./markdown.ts";

export type ExportFormat = "png" | "svg" | "md";

const SHARPNESS = 2;
/** What every browser can still encode. */
const PNG_LIMITS = { side: 16_000, pixels: 64_000_000 };
/** All the pictures of one export share this many decoded pixels. */
const PICTURE_PIXELS = 48_000_000;

async function sourceOf(editor: BoardEditor, card: Card): Promise<{ url: string; path?: string } | undefined> {
  if (card.type === "link") return card.url && isHostAccepted(card.url) ? { url: card.url } : undefined;
  const reference = await resolveTarget(editor.path, card.file ?? "", "card");
  return reference?.state === "ready" ? reference : undefined;
}

/** By card id. A card whose source cannot be had is left out, and then shows its name. */
async function gather<T>(
  editor: BoardEditor,
  cards: Card[],
  load: (source: { url: string; path?: string }, card: Card) => Promise<T | undefined>,
) {
  const loaded = new Map<string, T>();
  for (const card of cards) {
    const source = await sourceOf(editor, card);
    const content = source && (await load(source, card).catch(() => undefined));
    if (content !== undefined) loaded.set(card.id, content);
  }
  return loaded;
}

function dataUrlOf(picture: ImageBitmap | undefined): string | undefined {
  if (!picture) return undefined;
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
  contextOf(canvas).drawImage(picture, 0, 0);
  return canvas.toDataURL();
}

async function pictureOf(editor: BoardEditor, data: BoardData, format: "png" | "svg", texts: Map<string, string>) {
  const images = data.cards.filter((card) => cardKind(card) === "image");
  const widest = Math.min(2048, Math.sqrt(PICTURE_PIXELS / images.length));
  const pictures = await gather(editor, images, ({ url }, card) =>
    decodePicture(url, Math.ceil(Math.min(widest, card.width * SHARPNESS)), true),
  );
  const shapesAt = (zoom: number) =>
    boardShapes(data, {
      theme: editor.state.theme,
      zoom,
      glyphWidth: measureGlyphWidth,
      textOf: ({ id }) => texts.get(id),
      hasPicture: ({ id }) => pictures.has(id),
    });
  const full = shapesAt(1);
  if (format === "svg") {
    const svg = paintSvg(full.shapes, { ...full, imageUrl: (id) => dataUrlOf(pictures.get(id)) });
    return new Blob([svg], { type: "image/svg+xml" });
  }
  const { width, height } = full.box;
  const scale = Math.min(
    SHARPNESS,
    PNG_LIMITS.side / Math.max(width, height),
    Math.sqrt(PNG_LIMITS.pixels / (width * height)),
  );
  const { shapes, box, background } = scale < 1 ? shapesAt(scale) : full;
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.ceil(box.width * scale), Math.ceil(box.height * scale)];
  const context = contextOf(canvas, false);
  context.fillStyle = background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(scale, 0, 0, scale, -box.x * scale, -box.y * scale);
  paintCanvas(context, shapes, ({ source }) => pictures.get(source));
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png)
    throw new Refusal("TOO_LARGE", "The browser could not make a picture this large.", "Export a frame, or SVG.");
  return png;
}

/** Downloads the selection with its members, or the whole board if no card is selected. */
export async function exportBoard(editor: BoardEditor, format: ExportFormat): Promise<void> {
  const { scene } = editor;
  const selected = editor.selectedCards();
  const chosen = selected.length > 0 ? withMembers(scene.board, editor.state.selection) : scene.board.toData();
  const data = { cards: [...scene.backToFront(chosen.cards)], edges: chosen.edges };
  const pages = data.cards.filter((card) => cardKind(card) === "page");
  const texts = await gather(editor, pages, ({ path = "" }, card) => readPageText(path, card.subpath));
  for (const [index, card] of data.cards.entries()) {
    const code = await readCode(editor, card);
    if (!code || code.loss) continue;
    texts.set(card.id, code.more > 0 ? `${code.text}\n…` : code.text);
    data.cards[index] = {
      ...card,
      file: card.subpath ? code.path : card.file,
      subpath: code.lines && printLines({ ...code.lines, version: undefined }),
    };
  }
  const blob =
    format === "md"
      ? new Blob([boardMarkdown(data, ({ id }) => texts.get(id)), "\n"], { type: "text/markdown" })
      : await pictureOf(editor, data, format, texts);
  const name = (selected.length === 1 && selected[0]?.label) || documentName(editor.path);
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
