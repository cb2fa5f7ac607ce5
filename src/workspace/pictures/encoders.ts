import { on } from "node:events";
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

/** All are handed out at once, since this thread may then be too busy to hand out more. */
export async function encodeAll(pieces: Piece[]): Promise<ImageBlock[]> {
  const images: ImageBlock[] = [];
  await Promise.all(
    startEncoders().map(async (encoder, turn, { length }) => {
      const own = [...pieces.entries()].filter(([index]) => index % length === turn);
      const answers = on(encoder, "message");
      for (const [, piece] of own) encoder.postMessage(piece, [piece.data.buffer as ArrayBuffer]);
      for (const [index] of own) [images[index]] = (await answers.next()).value;
      await answers.return?.();
    }),
  );
  return images;
}
