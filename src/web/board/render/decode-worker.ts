export interface DecodeRequest {
  url: string;
  width: number;
}

/** Answers on the request's own port: with the picture, or with nothing if only an `<img>` could decode it. */
self.onmessage = async ({ data: { url, width }, ports: [port] }: MessageEvent<DecodeRequest>) => {
  try {
    const blob = await (await fetch(url)).blob();
    const bitmap = await createImageBitmap(blob, { resizeWidth: width, resizeQuality: "medium" });
    port?.postMessage(bitmap, [bitmap]);
  } catch {
    port?.postMessage(undefined);
  }
};
