import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { ImageBlock } from "../../model/tool.ts";
import type { Piece } from "./sharp.ts";

const MOST = 4;

/** Threads for the pieces of a large region. They end with the worker that started them. */
let encoders: Worker[] | undefined;

/** Called before the picture is decoded, so that they load meanwhile. */
export function startEncoders(): Worker[] {
  encoders ??= Array.from(
    { length: Math.min(MOST, availableParallelism()) },
    () => new Worker(new URL("./piece-worker.ts", import.meta.url)),
  );
  return encoders;
}

/** Each piece is cut when a thread is free for it. */
export async function encodeAll(pieces: (() => Piece)[]): Promise<ImageBlock[]> {
  const images: ImageBlock[] = [];
  const left = pieces.entries();
  await Promise.all(
    startEncoders().map(async (encoder) => {
      for (const [index, cut] of left) {
        const piece = cut();
        encoder.postMessage(piece, [piece.data.buffer as ArrayBuffer]);
        [images[index]] = await once(encoder, "message");
      }
    }),
  );
  return images;
}
