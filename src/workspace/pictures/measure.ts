import { closeSync, openSync, readSync } from "node:fs";
import { imageSize } from "image-size";
import type { Size } from "../../model/board/geometry.ts";
import { Refusal } from "../../model/errors.ts";
import { errorCode } from "../disk/paths.ts";

/** An image's format and its size as shown, from its header alone. Undefined if the bytes are not an image's. */
export function measureImage(bytes: Uint8Array): (Size & { type: string; orientation: number }) | undefined {
  try {
    const { width, height, type = "", orientation = 1 } = imageSize(bytes);
    if (!(width > 0 && height > 0)) return undefined;
    return { ...(orientation >= 5 ? { width: height, height: width } : { width, height }), type, orientation };
  } catch {
    return undefined;
  }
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
