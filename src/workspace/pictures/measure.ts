import { closeSync, openSync, readSync } from "node:fs";
import { imageSize } from "image-size";
import type { Size } from "../../model/board/geometry.ts";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { errorCode } from "../disk/paths.ts";

export type ImageHeader = Size & { type: string; orientation: number };

/** An image's format and its size as shown, from its header alone. Undefined if the bytes are not an image's. */
export function measureImage(bytes: Uint8Array): ImageHeader | undefined {
  try {
    const { width, height, type = "", orientation = 1 } = imageSize(bytes);
    if (!(width > 0 && height > 0)) return undefined;
    return { ...(orientation >= 5 ? { width: height, height: width } : { width, height }), type, orientation };
  } catch {
    return undefined;
  }
}

const DECODABLE = ["png", "jpg", "gif", "webp", "bmp", "ico", "tiff"];

export const undecodable = (header?: ImageHeader): Refusal =>
  new Refusal(
    "UNREADABLE",
    `The image is damaged, or in a format that a model cannot take${header ? ` (${header.type})` : ""}.`,
  );

/** Refuses what the header alone shows that we cannot decode. */
export function decodableSize(bytes: Uint8Array): ImageHeader {
  const size = measureImage(bytes);
  if (!size || !DECODABLE.includes(size.type)) throw undecodable(size);
  if (size.width * size.height <= LIMITS.picturePixels) return size;
  const limit = `${LIMITS.picturePixels / 1e6} million`;
  throw new Refusal("TOO_LARGE", `The image has ${size.width}×${size.height} pixels, over ${limit}.`);
}

const HEADER_BYTES = 512 * 1024;

function headerOf(real: string): Uint8Array {
  try {
    const descriptor = openSync(real, "r");
    try {
      const header = Buffer.allocUnsafe(HEADER_BYTES);
      return header.subarray(0, readSync(descriptor, header));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new Refusal("UNREADABLE", `The image cannot be read: ${errorCode(error)}.`);
  }
}

export const measureFile = (real: string): Size | undefined => measureImage(headerOf(real));
