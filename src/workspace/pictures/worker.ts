import { readFileSync, statSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { fillInsets } from "../../model/board/content/fill.ts";
import type { Picture } from "../../model/board/content/insets.ts";
import { type Box, boundsOf, type Size } from "../../model/board/geometry.ts";
import type { Drawing } from "../../model/drawing/drawing.ts";
import { drawingBox, drawingShapes } from "../../model/drawing/shapes.ts";
import { Refusal, toFailure } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { drawDiagram } from "../../model/markdown/diagram.ts";
import { boardShapes } from "../../model/paint/board-shapes.ts";
import { READING_ZOOM } from "../../model/paint/palette.ts";
import type { Shape } from "../../model/paint/shape.ts";
import { paintSvg } from "../../model/paint/svg.ts";
import type { ImageBlock } from "../../model/tool.ts";
import type { Outcome } from "../job-thread.ts";
import { crop, drawMarks } from "./crop.ts";
import { withEmojiApart } from "./emoji.ts";
import { shippedGlyphWidth, withoutLigatures } from "./fonts.ts";
import { blockOf, type CardsPicture, type Job, MODEL_LIMITS } from "./job.ts";
import { measureMaths } from "./maths.ts";
import { measureFile } from "./measure.ts";
import { fitImage, renderSvg } from "./raster.ts";

/** Images past this time are drawn as empty boxes, so that a frame of many photographs still gets its picture. */
const IMAGES_MS = 15_000;

function readImage(real: string): Uint8Array {
  const stats = statSync(real, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Refusal("NOT_FOUND", "The image file is gone.");
  if (stats.size > LIMITS.pictureBytes)
    throw new Refusal("TOO_LARGE", `The image is over ${LIMITS.pictureBytes / 2 ** 20} MB.`);
  return readFileSync(real);
}

const sizeOfImage = (real: string | undefined) => (real === undefined ? undefined : measureFile(real));

const zoomFor = ({ width, height }: Size) => Math.min(1.5, MODEL_LIMITS.edge / Math.max(width, height));

/** resvg shrinks embedded images coarsely, so each is first scaled to the size at which it is drawn. */
async function paint(
  shapes: Shape[],
  box: Box,
  background: string,
  bytesOf: (source: string) => Uint8Array | undefined,
) {
  const zoom = zoomFor(box);
  const urls = new Map<string, string | undefined>();
  const deadline = Date.now() + IMAGES_MS;
  for (const shape of shapes) {
    if (shape.type !== "image" || urls.has(shape.source) || Date.now() > deadline) continue;
    const edge = Math.ceil(Math.max(shape.width, shape.height) * zoom);
    urls.set(shape.source, await embeddedUrl(() => bytesOf(shape.source), edge));
  }
  const spelt = shapes.map((shape) =>
    shape.type === "text" ? { ...shape, text: withoutLigatures(shape.text) } : shape,
  );
  const svg = paintSvg(withEmojiApart(spelt, shippedGlyphWidth), {
    box,
    background,
    imageUrl: (source) => urls.get(source),
  });
  const png = await renderSvg(svg, Math.max(box.width, box.height) * zoom);
  return png.length <= MODEL_LIMITS.bytes ? blockOf(png, "png") : fitImage(png, MODEL_LIMITS.edge);
}

async function embeddedUrl(read: () => Uint8Array | undefined, edge: number): Promise<string | undefined> {
  try {
    const bytes = read();
    const image = bytes && (await fitImage(bytes, edge));
    return image && `data:${image.mimeType};base64,${image.data}`;
  } catch {
    // One bad image leaves a dashed box, and the rest of the picture stands.
    return undefined;
  }
}

/** A diagram is a part of its card's text. What the text embeds is not followed (P3), and is drawn by its name. */
async function paintCards({ cards, edges, texts, images, losses }: CardsPicture): Promise<ImageBlock> {
  const zoom = Math.min(1, zoomFor(boundsOf(cards) ?? { width: 1, height: 1 }));
  const markdown = zoom < READING_ZOOM ? [] : [...cards.map(({ text = "" }) => text), ...texts.values()];
  const diagrams = new Map<string, Uint8Array>();
  const insets = await fillInsets(markdown, "", {
    async diagram(text) {
      const { svg, width, height } = await drawDiagram(text);
      const source = crypto.randomUUID();
      diagrams.set(source, Buffer.from(svg));
      return { source, width, height };
    },
  });
  const { shapes, box, background } = boardShapes(
    { cards, edges },
    {
      theme: "light",
      zoom,
      glyphWidth: shippedGlyphWidth,
      textOf: (card) => texts.get(card.id),
      insetsOf: () => insets,
      lossOf: (card) => losses?.get(card.id),
      pictureSizeOf: ({ id }) => sizeOfImage(images.get(id)),
      hasPicture: (card) => images.has(card.id),
    },
  );
  return paint(shapes, box, background, (source) => {
    const real = images.get(source);
    return real === undefined ? diagrams.get(source) : readImage(real);
  });
}

function paintDrawing(drawing: Drawing): Promise<ImageBlock> {
  return paint(drawingShapes(drawing, drawing.elements), drawingBox(drawing.elements), drawing.background, (id) => {
    const url = drawing.images.get(id);
    return url === undefined ? undefined : Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  });
}

async function resultOf(job: Job): Promise<ImageBlock | ImageBlock[] | Picture> {
  if (job.kind === "image") return fitImage(readImage(job.real), MODEL_LIMITS.edge);
  if (job.kind === "bytes") return fitImage(job.bytes, MODEL_LIMITS.edge);
  if (job.kind === "crops") return crop(job);
  if (job.kind === "marks") return drawMarks(job);
  if (job.kind === "maths") return measureMaths(job.tex, job.isDisplay);
  if (job.kind !== "diagram") return job.kind === "cards" ? paintCards(job) : paintDrawing(job.drawing);
  const { width, height } = await drawDiagram(job.source);
  return { width, height };
}

async function perform(job: Job): Promise<Outcome> {
  try {
    return { value: await resultOf(job) };
  } catch (error) {
    return { failure: toFailure(error), isSound: job.kind === "maths" || job.kind === "diagram" };
  }
}

parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await perform(job)));
