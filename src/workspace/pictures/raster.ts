import { readFileSync } from "node:fs";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import photon, { type PhotonImage } from "@silvia-odwyer/photon-node";
import { orNothing } from "../../model/errors.ts";
import { inkOf } from "../../model/paint/ink.ts";
import type { ImageBlock } from "../../model/tool.ts";
import { EMOJI, fontsFor, SHIPPED_FAMILY } from "./fonts.ts";
import { blockOf, MODEL_LIMITS } from "./job.ts";
import { decodableSize, type ImageHeader, measureImage, undecodable } from "./measure.ts";
import { uprightOnGround } from "./pixels.ts";

let resvgReady: Promise<void> | undefined;

/** A PNG whose longer side is `edge`. This build of resvg has no file system or network, so an SVG can load nothing. */
export async function renderSvg(svg: string, edge: number): Promise<Uint8Array> {
  resvgReady ??= initWasm(readFileSync(new URL(import.meta.resolve("@resvg/resvg-wasm/index_bg.wasm"))));
  await resvgReady;
  const families = ["defaultFont", "sansSerif", "serif", "monospace"].map((role) => [`${role}Family`, SHIPPED_FAMILY]);
  const probe = new Resvg(svg, { font: { fontBuffers: [] } });
  const mode = probe.width >= probe.height ? "width" : "height";
  probe.free();
  const renderer = new Resvg(svg, {
    font: { fontBuffers: fontsFor(svg), ...Object.fromEntries(families) },
    fitTo: { mode, value: Math.max(1, Math.round(edge)) },
    background: "white",
  });
  const rendered = renderer.render();
  const png = rendered.asPng();
  rendered.free();
  renderer.free();
  return png;
}

/** The pixels as they are stored, which the caller frees, and the size as shown. */
export function decodeImage(bytes: Uint8Array): { image: PhotonImage; size: ImageHeader } {
  const size = decodableSize(bytes);
  const image = orNothing(() => photon.PhotonImage.new_from_byteslice(bytes));
  if (!image) throw undecodable(size);
  return { image, size };
}

/** A PNG or JPEG of the image, upright, no longer than `edge` and small enough for a model. */
export async function fitImage(bytes: Uint8Array, edge: number): Promise<ImageBlock> {
  const header = measureImage(bytes);
  if (header?.type === "svg" || (!header && Buffer.from(bytes.subarray(0, 4096)).includes("<svg"))) {
    const natural = header ? Math.max(header.width, header.height, 256) * 2 : edge;
    // In a line with other letters, one emoji would make resvg give up on the rest.
    const svg = new TextDecoder().decode(bytes).replace(EMOJI, "•");
    const png = await renderSvg(svg, Math.min(edge, natural)).catch(() => undefined);
    if (!png) throw undecodable(header);
    return fitImage(png, edge);
  }
  const { image, size } = decodeImage(bytes);
  try {
    const fits = Math.max(size.width, size.height) <= edge && bytes.length <= MODEL_LIMITS.bytes;
    const showsOnWhite = () =>
      size.type === "jpg" || (size.type === "png" && inkOf(image.get_raw_pixels()) !== "light");
    if (fits && size.orientation === 1 && showsOnWhite()) return blockOf(bytes, size.type === "png" ? "png" : "jpg");
    return encode(image, edge, size.orientation, size.type === "jpg");
  } finally {
    image.free();
  }
}

export function encode(image: PhotonImage, edge: number, orientation: number, isPhoto: boolean): ImageBlock {
  const scale = Math.min(1, edge / Math.max(image.get_width(), image.get_height()));
  const [width = 1, height = 1] = [image.get_width(), image.get_height()].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const scaled = scale < 1 ? photon.resize(image, width, height, photon.SamplingFilter.Triangle) : undefined;
  const flat = uprightOnGround((scaled ?? image).get_raw_pixels(), width, height, orientation);
  scaled?.free();
  try {
    const png = isPhoto ? undefined : flat.get_bytes();
    if (png && png.length <= MODEL_LIMITS.bytes) return blockOf(png, "png");
    const jpeg = flat.get_bytes_jpeg(82);
    return jpeg.length <= MODEL_LIMITS.bytes
      ? blockOf(jpeg, "jpg")
      : encode(flat, Math.max(width, height) * 0.75, 1, true);
  } finally {
    flat.free();
  }
}
