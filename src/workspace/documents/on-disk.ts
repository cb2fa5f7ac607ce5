import type { BigIntStats } from "node:fs";
import type { DocumentPath } from "../../model/document.ts";
import { fileStamp, versionOf } from "../disk/disk.ts";
import { checkSize, readBytes, Snapshot } from "../kinds/snapshot.ts";
import { tooLarge } from "./opaque.ts";

/** To hash more would hold up the daemon, so a larger file's version stands for its size and time. */
const MOST_HASHED = 32 * 2 ** 20;

/** For a kind that stays on disk. */
export function snapshotOnDisk(path: DocumentPath, real: string, stats: BigIntStats): Snapshot {
  checkSize(path, Number(stats.size));
  const version = stats.size > MOST_HASHED ? tooLarge(stats).version : versionOf(readBytes(path, real, stats));
  return Snapshot.ofFile(path, { real, stamp: fileStamp(stats) }, version);
}
