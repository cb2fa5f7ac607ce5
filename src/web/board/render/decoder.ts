import type { DecodeRequest } from "./decode-worker.ts";

let decoder: { worker: Worker; broken: Promise<undefined> } | undefined;

/** The browser shrinks a picture on the thread that asks, and a photo would hold up the main one for several frames. */
export async function decodeInWorker(request: DecodeRequest): Promise<ImageBitmap | undefined> {
  if (!decoder) {
    const worker = new Worker(new URL("./decode-worker.ts", import.meta.url), { type: "module" });
    decoder = { worker, broken: new Promise((resolve) => worker.addEventListener("error", () => resolve(undefined))) };
  }
  const { port1, port2 } = new MessageChannel();
  const answer = new Promise<ImageBitmap | undefined>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  decoder.worker.postMessage(request, [port2]);
  return Promise.race([answer, decoder.broken]).finally(() => port1.close());
}
