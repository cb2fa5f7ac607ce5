import { imageSize } from "image-size";
import type { Size } from "../../model/board/geometry.ts";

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
