import photon, { type PhotonImage } from "@silvia-odwyer/photon-node";
import { type Box, bottomOf, rightOf, type Size } from "../../model/board/geometry.ts";
import { markLines } from "../../model/marks.ts";
import { turnOf } from "../../model/picture.ts";
import type { ImageBlock } from "../../model/tool.ts";
import { type CropJob, type MarksJob, MODEL_LIMITS } from "./job.ts";
import { decodableSize } from "./measure.ts";
import { decodePixels, pixelsIn, thinnedTo } from "./pixels.ts";
import { blockOf, encode, renderSvg, uprightOnGround } from "./raster.ts";

/** The pieces of a large region, and the regions of one picture, come one after another. */
let last: ({ version: string } & Awaited<ReturnType<typeof decodePixels>>) | undefined;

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

const SAMPLE = { bands: 16, rows: 4 };

/** Whether its PNG would be, to judge by a few bands of it. Finding out takes as long as the JPEG that then follows. */
function isFarTooHeavy(image: PhotonImage): boolean {
  const [width, height] = [image.get_width(), image.get_height()];
  if (4 * width * height <= MODEL_LIMITS.sharpBytes) return false;
  const pixels = { data: image.get_raw_pixels(), width };
  const bands = Array.from({ length: SAMPLE.bands }, (_, band) =>
    pixelsIn(pixels, { x: 0, y: Math.floor((band * height) / SAMPLE.bands), width, height: SAMPLE.rows }),
  );
  const rows = SAMPLE.bands * SAMPLE.rows;
  const sample = new photon.PhotonImage(Buffer.concat(bands), width, rows);
  const { length } = sample.get_bytes();
  sample.free();
  return (length * height) / rows > 1.4 * MODEL_LIMITS.sharpBytes;
}

/** Never smaller, and without loss unless that would be too heavy for a model, as a large piece of a photo is. */
function encodeSharp(image: PhotonImage): ImageBlock {
  try {
    const png = isFarTooHeavy(image) ? undefined : image.get_bytes();
    if (png && png.length <= MODEL_LIMITS.sharpBytes) return blockOf(png, "png");
    const jpeg = image.get_bytes_jpeg(92);
    return blockOf(jpeg.length <= MODEL_LIMITS.sharpBytes ? jpeg : image.get_bytes_jpeg(75), "jpg");
  } finally {
    image.free();
  }
}

/** The box is cut out before anything is scaled, so that no pixel from outside it can bleed in (P1). */
export async function crop({ bytes, version, box }: CropJob): Promise<ImageBlock> {
  if (last?.version !== version) {
    last = undefined;
    last = { version, ...(await decodePixels(bytes)) };
  }
  const { size } = last;
  const stored = storedBox(box, size, size.orientation);
  if (Math.max(box.width, box.height) <= MODEL_LIMITS.edge)
    return encodeSharp(uprightOnGround(pixelsIn(last, stored), stored.width, stored.height, size.orientation));
  const { data, width, height } = thinnedTo(MODEL_LIMITS.edge, last, stored);
  const part = new photon.PhotonImage(data, width, height);
  try {
    return encode(part, MODEL_LIMITS.edge, size.orientation, size.type === "jpg");
  } finally {
    part.free();
  }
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
