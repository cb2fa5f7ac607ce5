import { blocksOf } from "../../../model/board/content/blocks.ts";
import type { BoardData, Card } from "../../../model/board/types.ts";
import { folderOf } from "../../../model/document.ts";
import { Refusal } from "../../../model/errors.ts";
import { documentName } from "../../../model/kinds.ts";
import { fencedCode } from "../../../model/markdown/fenced-code.ts";
import { frontMatterEnd } from "../../../model/markdown/front-matter.ts";
import { boardShapes } from "../../../model/paint/board-shapes.ts";
import type { Look, Theme } from "../../../model/paint/palette.ts";
import type { Shape } from "../../../model/paint/shape.ts";
import { paintSvg } from "../../../model/paint/svg.ts";
import { resolveTarget } from "../../connection/transport.ts";
import { toast } from "../../ui/toast.ts";
import { type Content, contentOf } from "../contents/contents.ts";
import type { BoardEditor } from "../editor.ts";
import { contextOf, measureGlyphWidth, paintCanvas } from "../paint-canvas.ts";
import { groundOf } from "../render/picture-ground.ts";
import { decodePicture } from "../render/thumbnails.ts";
import { withMembers } from "../scene/scene.ts";
import { keptApart } from "./export-apart.ts";
import { codeColors } from "./export-colors.ts";
import { fragmentOf, type Locate, relinked, urlBeside } from "./export-links.ts";
import { boardMarkdown, type Exported } from "./markdown.ts";

export type ExportFormat = "png" | "svg" | "md";

const SHARPNESS = 2;
/** What every browser can still encode. */
const PNG_LIMITS = { side: 16_000, pixels: 64_000_000 };
/** All the pictures of one export share this many decoded pixels. */
const PICTURE_PIXELS = 48_000_000;

type Contents = ReadonlyMap<string, Content>;
type Pixels = { bitmap: ImageBitmap; ground?: string };

/** By source, each at the size that it is drawn in. One that cannot be read is left out. */
async function pixelsOf(shapes: Shape[], contents: Contents, theme: Theme): Promise<Map<string, Pixels>> {
  const images = shapes.filter((shape) => shape.type === "image").sort((a, b) => b.width - a.width);
  const widest = Math.min(2048, Math.sqrt(PICTURE_PIXELS / images.length));
  const pixels = new Map<string, Pixels>();
  for (const { source, width, isThemed } of images) {
    if (pixels.has(source)) continue;
    const url = contents.get(source)?.picture?.source ?? source;
    const bitmap = await decodePicture(url, Math.ceil(Math.min(widest, width * SHARPNESS)), true).catch(() => {});
    if (bitmap) pixels.set(source, { bitmap, ground: isThemed ? undefined : groundOf(bitmap, theme) });
  }
  return pixels;
}

function dataUrlOf(pixels: Pixels | undefined): string | undefined {
  if (!pixels) return undefined;
  const { width, height } = pixels.bitmap;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  paintCanvas(contextOf(canvas), [{ type: "image", source: "", x: 0, y: 0, width, height }], () => pixels);
  return canvas.toDataURL();
}

async function pictureOf(data: BoardData, contents: Contents, theme: Theme, format: "png" | "svg"): Promise<Blob> {
  const shapesAt = (zoom: number, colored: Look["colored"]) =>
    boardShapes(data, {
      colored,
      theme,
      zoom,
      glyphWidth: measureGlyphWidth,
      textOf: ({ id }) => contents.get(id)?.text,
      insetsOf: ({ id }) => contents.get(id)?.insets,
      reflows: ({ id }) => contents.get(id)?.reflows,
      lossOf: ({ id }) => contents.get(id)?.loss,
      pictureSizeOf: ({ id }) => contents.get(id)?.picture,
      hasPicture: ({ id }) => contents.get(id)?.picture !== undefined,
    });
  const colors = await codeColors((colored) => shapesAt(1, colored));
  const full = shapesAt(1, colors);
  const pictures = await pixelsOf(full.shapes, contents, theme);
  if (format === "svg") {
    const svg = paintSvg(full.shapes, { ...full, imageUrl: (source) => dataUrlOf(pictures.get(source)) });
    return new Blob([svg], { type: "image/svg+xml" });
  }
  const { width, height } = full.box;
  const scale = Math.min(
    SHARPNESS,
    PNG_LIMITS.side / Math.max(width, height),
    Math.sqrt(PNG_LIMITS.pixels / (width * height)),
  );
  const { shapes, box, background } = scale < 1 ? shapesAt(scale, colors) : full;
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

const locate: Locate = async (from, target, as) => {
  const reference = await resolveTarget(from, target, as);
  return reference?.state === "ready" ? reference.path : undefined;
};

/** As on screen, front matter shows only if there is nothing else, and then as code. */
function withoutFrontMatter(text: string): string {
  const body = text.slice(frontMatterEnd(text));
  const [only] = body.trim() ? [] : blocksOf({ text });
  return only?.kind === "code" ? fencedCode(only.text, "yaml") : body;
}

/** Every link in it starts from the board's folder, wherever the text that holds it comes from. */
async function markdownOf({ path: board }: BoardEditor, data: BoardData, contents: Contents): Promise<Blob> {
  const exported = new Map<Card, Exported>();
  const labels = new Set<string>();
  for (const { card, path, code, loss, text = card.text } of contents.values()) {
    const isMarkdown = text !== undefined && !code && !card.plain;
    exported.set(card, {
      text: isMarkdown
        ? keptApart(await relinked(withoutFrontMatter(text), path ?? board, board, locate), labels)
        : text,
      url: path && urlBeside(board, path) + fragmentOf(card.subpath),
      loss,
    });
  }
  const markdown = boardMarkdown(data, (card) => exported.get(card));
  if (/\]\(<?(?![a-z]+:)/i.test(markdown))
    toast(`Its links work once it lies beside the board, in ${folderOf(board) || "the project's folder"}.`);
  return new Blob([markdown, "\n"], { type: "text/markdown" });
}

/** Downloads the selection with its members, or the whole board if no card is selected. */
export async function exportBoard(editor: BoardEditor, format: ExportFormat): Promise<void> {
  const { scene } = editor;
  const selected = editor.selectedCards();
  const chosen = selected.length > 0 ? withMembers(scene.board, editor.state.selection) : scene.board.toData();
  const { theme } = editor.state;
  const contents = new Map<string, Content>();
  for (const card of scene.backToFront(chosen.cards))
    contents.set(card.id, await contentOf(editor.path, card, format === "md" ? undefined : theme));
  const data = { cards: [...contents.values()].map(({ card }) => card), edges: chosen.edges };
  const blob = await (format === "md" ? markdownOf(editor, data, contents) : pictureOf(data, contents, theme, format));
  const name = (selected.length === 1 && selected[0]?.label) || documentName(editor.path);
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
