import { closeSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Size } from "../../model/board/geometry.ts";
import { orNothing, Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { type PictureHeader, turnOf } from "../../model/picture.ts";
import { errorCode } from "../disk/paths.ts";
import type * as Headers from "./headers.ts";

export type ImageHeader = PictureHeader & { type: string };

const HEADER_BYTES = 512 * 1024;
const JPEG = { start: 0xffd8, exif: 0xffe1, scan: 0xffda };

/** Of a JPEG that has several Exif blocks, browsers heed the first, and `imageSize` the last. So it gets only that. */
function withOneExif(file: Buffer): Buffer {
  if (file.readUInt16BE(0) !== JPEG.start) return file;
  const kept = [file.subarray(0, 2)];
  let [at, blocks] = [2, 0];
  while (at + 4 <= file.length && file[at] === 0xff && file.readUInt16BE(at) !== JPEG.scan) {
    // A marker may be padded with more of its first byte.
    const length = file[at + 1] === 0xff ? 1 : 2 + file.readUInt16BE(at + 2);
    const segment = file.subarray(at, at + length);
    const isExif = file.readUInt16BE(at) === JPEG.exif && segment.toString("latin1", 4, 8) === "Exif";
    if (length > 1 && (!isExif || blocks++ === 0)) kept.push(segment);
    at += length;
  }
  return Buffer.concat([...kept, file.subarray(at, at + HEADER_BYTES)]);
}

const beforePixels = (png: Buffer) => png.subarray(0, png.indexOf("IDAT"));

/** Each format says so before its first frame. */
const ANIMATED: Record<string, (file: Buffer) => boolean> = {
  png: (file) => beforePixels(file).includes("acTL"),
  webp: (file) => file.toString("latin1", 12, 16) === "VP8X" && (file.readUInt8(20) & 2) > 0,
  gif: (file) => file.subarray(0, 4096).includes("NETSCAPE2.0"),
};

let headers: typeof Headers | undefined;

/** An image's format and its size as shown, from its header alone. Undefined if the bytes are not an image's. */
export function measureImage(bytes: Uint8Array): ImageHeader | undefined {
  // Reading is synchronous, so `import()` cannot keep the library out of the daemon's start.
  headers ??= createRequire(import.meta.url)(fileURLToPath(new URL("./headers.ts", import.meta.url))) as typeof Headers;
  const { imageSize } = headers;
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const { width = 0, height = 0, type = "", orientation = 1 } = orNothing(() => imageSize(withOneExif(file))) ?? {};
  if (!(width > 0 && height > 0)) return undefined;
  const upright = turnOf(orientation).isTurned ? { width: height, height: width } : { width, height };
  return { ...upright, type, orientation, isAnimated: ANIMATED[type]?.(file) ?? false };
}

const DECODABLE = ["png", "jpg", "gif", "webp", "bmp", "ico", "tiff"];

export const undecodable = (header?: ImageHeader): Refusal =>
  new Refusal("UNREADABLE", header ? "The image is damaged, or cut short." : "The file is damaged, or is no image.");

/** Refuses what the header alone shows that we cannot decode. */
export function decodableSize(bytes: Uint8Array): ImageHeader {
  const size = measureImage(bytes);
  if (!size) throw bytes.length > 0 ? undecodable() : new Refusal("UNREADABLE", "The file is empty.");
  if (!DECODABLE.includes(size.type))
    throw new Refusal("UNREADABLE", `The image's format is ${size.type.toUpperCase()}.`, "Save it as a PNG or a JPEG.");
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  // The decoder would make up the rest of it.
  if (size.type === "webp" && file.readUInt32LE(4) + 8 > file.length) throw undecodable(size);
  // The decoder knows only the still picture, which a browser never shows if it is no frame.
  if (size.type === "png" && size.isAnimated && !beforePixels(file).includes("fcTL"))
    throw new Refusal(
      "UNREADABLE",
      "The animated PNG's still picture is none of its frames.",
      "Save a frame as a PNG.",
    );
  if (size.width * size.height <= LIMITS.picturePixels) return size;
  const limit = `${LIMITS.picturePixels / 1e6} million`;
  throw new Refusal("TOO_LARGE", `The image has ${size.width}×${size.height} pixels, over ${limit}.`);
}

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
