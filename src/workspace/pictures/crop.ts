import photon from "@silvia-odwyer/photon-node";
import { areaOf, type Box, bottomOf, rightOf, type Size } from "../../model/board/geometry.ts";
import { markLines } from "../../model/marks.ts";
import { turnOf } from "../../model/picture.ts";
import type { ImageBlock } from "../../model/tool.ts";
import { decodePixels } from "./decode.ts";
import { encodeAll, startEncoders } from "./encoders.ts";
import { type CropsJob, type MarksJob, MODEL_LIMITS } from "./job.ts";
import { decodableSize } from "./measure.ts";
import { easedTo, pixelsIn, thinnedTo } from "./pixels.ts";
import { encode, renderSvg } from "./raster.ts";
import { encodePiece, encodeSharp, type Piece } from "./sharp.ts";

type Decoded = Awaited<ReturnType<typeof decodePixels>>;

/** The pieces of a large region, and the regions of one picture, come one after another. */
let last: ({ version: string } & Decoded) | undefined;

/** Where a box of the upright picture lies among the pixels as they are stored. */
function storedBox(box: Box, upright: Size, orientation: number): Box {
  const { isTurned, mirrorsX, mirrorsY } = turnOf(orientation);
  const turn = ({ x, y, width, height }: Box) => ({ x: y, y: x, width: height, height: width });
  const [part, all] = [box, { x: 0, y: 0, ...upright }].map((each) => (isTurned ? turn(each) : each)) as [Box, Box];
  return {
    ...part,
    x: mirrorsX ? all.width - rightOf(part) : part.x,
    y: mirrorsY ? all.height - bottomOf(part) : part.y,
  };
}

const isSharp = ({ width, height }: Box) => Math.max(width, height) <= MODEL_LIMITS.edge;

function scaledDown(pixels: Decoded, box: Box): ImageBlock {
  const { size } = pixels;
  const thinned = thinnedTo(MODEL_LIMITS.edge, pixels, storedBox(box, size, size.orientation));
  const { data, width, height } = easedTo(MODEL_LIMITS.edge, thinned);
  const part = new photon.PhotonImage(data, width, height);
  try {
    return encode(part, MODEL_LIMITS.edge, size.orientation, size.type === "jpg");
  } finally {
    part.free();
  }
}

function pieceOf(pixels: Decoded, box: Box): Piece {
  const { orientation } = pixels.size;
  const stored = storedBox(box, pixels.size, orientation);
  return { data: pixelsIn(pixels, stored), width: stored.width, height: stored.height, orientation };
}

/** With fewer pieces, or pixels in them, other threads take longer to start than they save. */
const isWorthThreads = (pieces: Box[]) => pieces.length > 2 && pieces.reduce((sum, box) => sum + areaOf(box), 0) > 5e6;

/** A box is cut out before anything is scaled, so that no pixel from outside it can bleed in (P1). */
export async function crop({ bytes, version, boxes }: CropsJob): Promise<ImageBlock[]> {
  const shared = isWorthThreads(boxes.filter(isSharp)) ? boxes.filter(isSharp) : [];
  if (shared.length > 0) startEncoders();
  if (last?.version !== version) {
    last = undefined;
    last = { version, ...(await decodePixels(bytes)) };
  }
  const pixels = last;
  const encoded = shared.length > 0 ? encodeAll(shared.map((box) => pieceOf(pixels, box))) : undefined;
  return Promise.all(
    boxes.map(async (box) => {
      if (encoded && isSharp(box)) return (await encoded)[shared.indexOf(box)] as ImageBlock;
      return isSharp(box) ? encodePiece(pieceOf(pixels, box)) : scaledDown(pixels, box);
    }),
  );
}

export async function drawMarks({ image, shows, marks, region }: MarksJob): Promise<ImageBlock> {
  const { width, height } = decodableSize(Buffer.from(image.data, "base64"));
  const lines = markLines(marks, region).map(
    ({ d, stroke, strokeWidth }) => `<path d="${d}" stroke="${stroke}" stroke-width="${strokeWidth}"/>`,
  );
  const place = `scale(${width / shows.width} ${height / shows.height}) translate(${-shows.x} ${-shows.y})`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <image width="${width}" height="${height}" image-rendering="optimizeSpeed" href="data:${image.mimeType};base64,${image.data}"/>
    <g transform="${place}" fill="none" stroke-linecap="round" stroke-linejoin="round">${lines.join("")}</g></svg>`;
  return encodeSharp(photon.PhotonImage.new_from_byteslice(await renderSvg(svg, Math.max(width, height))));
}
