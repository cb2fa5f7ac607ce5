import { acceptedHosts, isNewlyAccepted } from "./hosts.ts";

/** By address. An older one stays, since a picture may still be on its way through it. */
const frames = new Map<string, Promise<Document>>();

/** Of an empty document whose policy names today's accepted hosts. */
export const frameAddress = (): string =>
  `/picture-frame?${new URLSearchParams(acceptedHosts().map((host) => ["host", host]))}`;

function frameDocument(): Promise<Document> {
  const src = frameAddress();
  const opened =
    frames.get(src) ??
    new Promise((resolve, reject) => {
      const frame = Object.assign(document.createElement("iframe"), { src, hidden: true });
      frame.onload = () => {
        if (frame.contentDocument) return resolve(frame.contentDocument);
        frames.delete(src);
        frame.remove();
        reject(new Error("The daemon did not answer."));
      };
      document.body.append(frame);
    });
  frames.set(src, opened);
  return opened;
}

/** For drawing on a canvas: it may belong to another document. `readable` asks its host for leave to read the pixels. */
export async function loadPicture(url: string, readable = false): Promise<HTMLImageElement> {
  const image = (isNewlyAccepted(url) ? await frameDocument() : document).createElement("img");
  image.referrerPolicy = "no-referrer";
  if (readable) image.crossOrigin = "anonymous";
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: url }));
  return image;
}

const LONGEST_SIDE = 2048;

/** Makes an element take the room that an `<img>` of this size would. */
export function sizeAsPicture({ style }: HTMLElement, width: number, height: number): void {
  Object.assign(style, { containIntrinsicSize: `${width}px ${height}px`, aspectRatio: `${width} / ${height}` });
}

/** Makes the canvas stand in for an `<img>`, with the picture's own size. */
export async function drawPicture(canvas: HTMLCanvasElement, url: string): Promise<void> {
  const image = await loadPicture(url);
  const [width, height] = [image.naturalWidth || 300, image.naturalHeight || 150];
  sizeAsPicture(canvas, width, height);
  // An SVG may be shown larger than it says.
  const wanted = devicePixelRatio * Math.max(1, canvas.clientWidth / width);
  const scale = Math.min(wanted, LONGEST_SIDE / Math.max(width, height));
  Object.assign(canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const context = canvas.getContext("2d");
  if (context) context.imageSmoothingQuality = "high";
  context?.drawImage(image, 0, 0, canvas.width, canvas.height);
}
