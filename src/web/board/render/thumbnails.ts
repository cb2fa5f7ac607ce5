import { whenServed } from "../../connection/transport.ts";
import { loadPicture } from "../../media/load-picture.ts";
import { contextOf } from "../paint-canvas.ts";

/** Decoded pixels of all the boards in this tab. One 12-megapixel photo would take 48 MB by itself. */
const BUDGET_BYTES = 128 * 1024 * 1024;
const SMALLEST = 64;
const LARGEST = 2048;
const PARALLEL_DECODES = 3;
/** A picture that was just shrunk to make room is not decoded again at once, or a crowded view would never rest. */
const SHRUNK_FOR_MS = 3000;

interface Thumbnail {
  bitmap?: ImageBitmap;
  failed?: boolean;
  shrunkAt?: number;
}

interface PictureRequest {
  /** Asked again when its turn comes: the view may have moved on. */
  isStillWanted(): boolean;
  onReady(): void;
}

/** Least recently used first. */
const thumbnails = new Map<string, Thumbnail>();
const waiting = new Map<string, { width: number; requests: Map<unknown, PictureRequest>; isStarted?: boolean }>();
let usedBytes = 0;
let decodes = 0;

const bytesOf = (bitmap?: ImageBitmap) => (bitmap ? bitmap.width * bitmap.height * 4 : 0);

function drawnAt(source: CanvasImageSource, width: number, aspect: number): Promise<ImageBitmap> {
  const canvas = document.createElement("canvas");
  canvas.height = Math.max(1, Math.min(2 * LARGEST, Math.round(width / aspect)));
  canvas.width = Math.max(1, Math.round(canvas.height * aspect));
  const context = contextOf(canvas);
  context.imageSmoothingQuality = "high";
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return createImageBitmap(canvas);
}

/** `readable` asks a remote host for permission to read the pixels back, as an export must. */
export async function decodePicture(url: string, width: number, readable = false): Promise<ImageBitmap> {
  const isOurs = url.startsWith("/") || url.startsWith(`${location.origin}/`);
  // Imported here, so that the build for chats, which can have no worker, leaves it out.
  if (import.meta.env.MODE !== "embed" && isOurs) {
    const decoded = await (await whenServed(() => import("./decoder.ts"))).decodeInWorker({ url, width });
    if (decoded) return decoded;
  }
  const image = await loadPicture(url, readable);
  // Off the main thread, where drawing would do it on it.
  if (image.ownerDocument === document) await image.decode();
  return drawnAt(image, width, image.naturalWidth / image.naturalHeight || 1);
}

function keep(thumbnail: Thumbnail, bitmap: ImageBitmap | undefined): void {
  usedBytes += bytesOf(bitmap) - bytesOf(thumbnail.bitmap);
  thumbnail.bitmap?.close();
  thumbnail.bitmap = bitmap;
}

/** Shrinks pictures before it drops any, so that cards keep showing something. */
async function makeRoom(): Promise<void> {
  for (const mayDrop of [false, true]) {
    for (const thumbnail of [...thumbnails.values()]) {
      const { bitmap } = thumbnail;
      if (usedBytes <= BUDGET_BYTES) return;
      if (!bitmap || (bitmap.width <= SMALLEST && !mayDrop)) continue;
      thumbnail.shrunkAt = performance.now();
      keep(thumbnail, mayDrop ? undefined : await drawnAt(bitmap, SMALLEST, bitmap.width / bitmap.height));
    }
  }
}

async function decodeWaiting(): Promise<void> {
  decodes++;
  // After the paint that asked, and not during it.
  await Promise.resolve();
  for (const [url, job] of waiting) {
    const thumbnail = thumbnails.get(url);
    if (job.isStarted || !thumbnail) continue;
    job.isStarted = true;
    const isWanted = [...job.requests.values()].some((request) => request.isStillWanted());
    if (isWanted) {
      const bitmap = await decodePicture(url, job.width).catch(() => undefined);
      if (bitmap) keep(thumbnail, bitmap);
      else thumbnail.failed = true;
    }
    waiting.delete(url);
    if (isWanted) for (const request of job.requests.values()) request.onReady();
    await makeRoom();
  }
  decodes--;
}

/** The best picture at hand. If it is too coarse for `pixels` across, a finer one is decoded and `onReady` is called. */
export function thumbnailOf(
  url: string,
  pixels: number,
  asker: unknown,
  request: PictureRequest,
): ImageBitmap | undefined {
  const thumbnail = thumbnails.get(url) ?? {};
  thumbnails.delete(url);
  thumbnails.set(url, thumbnail);
  const width = Math.min(LARGEST, Math.max(SMALLEST, 2 ** Math.ceil(Math.log2(pixels * 0.9))));
  const wasJustShrunk = thumbnail.shrunkAt !== undefined && performance.now() - thumbnail.shrunkAt < SHRUNK_FOR_MS;
  const isFineEnough =
    thumbnail.bitmap && (thumbnail.bitmap.width >= width * 0.9 || thumbnail.bitmap.height >= LARGEST);
  if (!isFineEnough && !thumbnail.failed && !wasJustShrunk) {
    const job = waiting.get(url) ?? { width, requests: new Map() };
    job.width = width;
    job.requests.set(asker, request);
    waiting.set(url, job);
    if (decodes < PARALLEL_DECODES) void decodeWaiting();
  }
  return thumbnail.bitmap;
}

export const hasFailed = (url: string): boolean => thumbnails.get(url)?.failed === true;
