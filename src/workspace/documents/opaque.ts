import { isUtf8 } from "node:buffer";
import type { BigIntStats } from "node:fs";
import { mediaKindOf } from "../../model/board/card.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { hasRegions, KINDS, kindOfPath } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Obstacle } from "../../model/receipt.ts";
import { versionOf } from "../disk/disk.ts";

/** A version of a file that is no text that history can follow. It is listed, and cannot be undone (W9). */
export interface Opaque {
  obstacle: Obstacle;
  version: Version;
  /** A picture's, which are kept so that before and after can be shown. */
  bytes?: Buffer;
}

export const isTooLarge = (path: DocumentPath, { size }: { size: number | bigint }): boolean =>
  size > KINDS[kindOfPath(path)].historyBytes;

/** It is never read, so its version stands for its size and time. */
export const tooLarge = ({ size, mtimeNs }: BigIntStats): Opaque => ({
  obstacle: "too-large",
  version: versionOf(`\0${size}:${mtimeNs}`),
});

export function obstacleIn(path: DocumentPath, bytes: Buffer): Obstacle | undefined {
  if (hasRegions(path)) return "binary";
  const hasZero = KINDS[kindOfPath(path)].source && bytes.includes(0);
  if (!hasZero && isUtf8(bytes)) return undefined;
  const isUtf16 = bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE(0));
  return !isUtf16 && (bytes.includes(0) || mediaKindOf(path)) ? "binary" : "not-utf8";
}

export const isKeptPicture = (path: DocumentPath, bytes: Buffer): boolean =>
  mediaKindOf(path) === "image" && bytes.length <= LIMITS.historyBytes;

export function opaqueOf(path: DocumentPath, bytes: Buffer, version: Version): Opaque | undefined {
  const obstacle = obstacleIn(path, bytes);
  return obstacle && { obstacle, version, bytes: isKeptPicture(path, bytes) ? bytes : undefined };
}
