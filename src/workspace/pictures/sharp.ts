import photon, { type PhotonImage } from "@silvia-odwyer/photon-node";
import type { ImageBlock } from "../../model/tool.ts";
import { blockOf, MODEL_LIMITS } from "./job.ts";
import { type Cut, pixelsIn, uprightOnGround } from "./pixels.ts";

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
export function encodeSharp(image: PhotonImage): ImageBlock {
  try {
    const png = isFarTooHeavy(image) ? undefined : image.get_bytes();
    if (png && png.length <= MODEL_LIMITS.sharpBytes) return blockOf(png, "png");
    const jpeg = image.get_bytes_jpeg(92);
    return blockOf(jpeg.length <= MODEL_LIMITS.sharpBytes ? jpeg : image.get_bytes_jpeg(75), "jpg");
  } finally {
    image.free();
  }
}

/** Pixels that have been cut out, as they were stored. */
export interface Piece extends Cut {
  orientation: number;
}

export const encodePiece = ({ data, width, height, orientation }: Piece): ImageBlock =>
  encodeSharp(uprightOnGround(data, width, height, orientation));
