import { GROUND_FOR, inkOf } from "../../../model/paint/ink.ts";
import type { Theme } from "../../../model/paint/palette.ts";

type Pixels = ImageBitmap | HTMLImageElement | HTMLCanvasElement;

function sample(picture: Pixels, side: number, isSmooth: boolean): Uint8ClampedArray {
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  if (!context) return new Uint8ClampedArray();
  Object.assign(context, { imageSmoothingEnabled: isSmooth, imageSmoothingQuality: "high" });
  context.drawImage(picture, 0, 0, side, side);
  return context.getImageData(0, 0, side, side).data;
}

function readInk(picture: Pixels): Theme | undefined {
  try {
    // Most are opaque, which a few pixels tell at no cost.
    if (sample(picture, 12, false).every((value, at) => at % 4 < 3 || value === 255)) return undefined;
    return inkOf(sample(picture, 96, true));
  } catch {
    // Another host's pixels cannot be read. Most pictures are made for paper.
    return "dark";
  }
}

const inks = new WeakMap<ImageBitmap, Theme | undefined>();

/** What must lie under a transparent picture whose lines would vanish in this theme. */
export function groundOf(picture: ImageBitmap, theme: Theme): string | undefined {
  if (!inks.has(picture)) inks.set(picture, readInk(picture));
  return inks.get(picture) === theme ? GROUND_FOR[theme] : undefined;
}

/** The same for an element, whose style sheet knows the theme. */
export function markInk(element: HTMLImageElement | HTMLCanvasElement): void {
  const ink = readInk(element);
  if (!ink) return;
  element.dataset.ink = ink;
  element.style.setProperty("--ink-ground", GROUND_FOR[ink]);
}
