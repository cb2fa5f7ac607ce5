import { type Box, contains, type Size } from "../../model/board/geometry.ts";
import { fileName } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { noSuchPart } from "../../model/link.ts";
import type { PictureHeader } from "../../model/picture.ts";
import { NEW_LINK, type Pointer } from "../../model/pointer.ts";
import { describeRegion, printRegion } from "../../model/region.ts";
import { MODEL_LIMITS } from "../pictures/job.ts";
import { decodableSize } from "../pictures/measure.ts";
import { Extent } from "./extent.ts";
import type { Handler, Picture, ReadContext, Reading } from "./kind.ts";
import type { Snapshot } from "./snapshot.ts";

const NO_BYTES = Buffer.alloc(0);

export function pictureHeader({ path, bytes = NO_BYTES }: Snapshot): PictureHeader {
  try {
    return decodableSize(bytes);
  } catch (error) {
    throw error instanceof Refusal ? Refusal.from(error, `${path}: `) : error;
  }
}

const printSize = ({ width, height }: Size) => `${width} × ${height} pixels`;

/** As few and as even as can be, none of them longer than a model takes unscaled. */
function piecesOf(box: Box): Box[] {
  const spans = (start: number, length: number) => {
    const count = Math.ceil(length / MODEL_LIMITS.edge);
    const edge = (index: number) => start + Math.round((length * index) / count);
    return Array.from({ length: count }, (_, index) => [edge(index), edge(index + 1) - edge(index)] as const);
  };
  return spans(box.y, box.height).flatMap(([y, height]) =>
    spans(box.x, box.width).map(([x, width]) => ({ x, y, width, height })),
  );
}

const cropOf = ({ bytes = NO_BYTES, version }: Snapshot, box: Box, { pictures }: ReadContext): Picture => ({
  shows: box,
  picture: () => pictures.cropImage({ bytes, version, box }),
});

const HOW_TO_ZOOM = "For a part at full sharpness, end its link with #xywh=x,y,w,h.";

const framesOf = ({ isAnimated }: PictureHeader) =>
  isAnimated ? ["It is an animation, and this is its first frame. The person may have been looking at another."] : [];

function readAll(snapshot: Snapshot, pointer: Pointer, size: PictureHeader, context: ReadContext): Reading {
  const all = { x: 0, y: 0, width: size.width, height: size.height };
  const scaled = piecesOf(all).length > 1 ? `, scaled down here. ${HOW_TO_ZOOM}` : ".";
  return {
    scope: "page",
    label: "Picture",
    excerpt: printSize(size),
    parts: [`${printSize(size)}${scaled}`, ...framesOf(size), cropOf(snapshot, all, context)],
    seen: [pointer],
    served: { pixels: size.width * size.height },
    leftOut: {},
  };
}

function readRegion(
  snapshot: Snapshot,
  pointer: Pointer,
  size: PictureHeader,
  box: Box,
  context: ReadContext,
): Reading {
  const pieces = piecesOf(box);
  const sharp = pieces.flatMap((piece) => [
    `${printRegion({ box: piece })}:`,
    { ...cropOf(snapshot, piece, context), isPiece: true },
  ]);
  const how = `It comes scaled down, and then at full sharpness in ${pieces.length} pieces.`;
  const pixels = box.width * box.height;
  return {
    scope: "region-only",
    label: describeRegion({ box }),
    excerpt: "",
    parts: [
      `In ${fileName(snapshot.path)}, which is ${printSize(size)}, from its top left.${pieces.length > 1 ? ` ${how}` : ""}`,
      ...framesOf(size),
      cropOf(snapshot, box, context),
      ...(pieces.length > 1 ? sharp : []),
    ],
    seen: [pointer],
    served: { pixels },
    leftOut: { pixels: size.width * size.height - pixels },
  };
}

export const pictureHandler: Handler = {
  decode: (_, bytes) => bytes,

  find(snapshot, pointer) {
    const size = pictureHeader(snapshot);
    if (pointer.kind === "whole")
      return { snapshot, pointer, extent: Extent.ALL, read: (context) => readAll(snapshot, pointer, size, context) };
    const box = pointer.kind === "region" && pointer.page === undefined && pointer.box;
    if (!box) throw noSuchPart(snapshot.path, snapshot.kind);
    if (!contains({ x: 0, y: 0, ...size }, box))
      throw new Refusal(
        "POINTER_GONE",
        `That region is not all inside ${snapshot.path}, which is ${printSize(size)}.`,
        NEW_LINK,
      );
    const read = (context: ReadContext) => readRegion(snapshot, pointer, size, box, context);
    return { snapshot, pointer, extent: Extent.ofRegion({ box }), read };
  },

  audit(_, pointer, { cropped }) {
    const isInside =
      !cropped ||
      pointer.kind === "whole" ||
      (pointer.kind === "region" && !!pointer.box && contains(pointer.box, cropped));
    return { outsideTextIncluded: !isInside, fallbackToDocumentRead: false };
  },

  readWhole(snapshot, extent, { linkOf }) {
    if (!extent.isAll) return undefined;
    const link = linkOf({ kind: "whole", path: snapshot.path });
    return {
      text: `A picture of ${printSize(pictureHeader(snapshot))}. To see it, call link_read with ${link}\n${HOW_TO_ZOOM}`,
    };
  },

  passages: () => [],
  passageAt: () => undefined,
};
