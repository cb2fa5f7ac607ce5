import { type BigIntStats, promises } from "node:fs";
import { fileStamp } from "./disk.ts";
import type { Mark } from "./identity.ts";

/** NTFS keeps a smaller file in its index, with no blocks of its own. */
const LEAST_BYTES = process.platform === "darwin" ? 1n : 1024n;

/**
 * iCloud and OneDrive leave a file's size and take its blocks, and the next read waits for the network. Some ordinary
 * files have no blocks either, so this decides only how a file is read, never whether.
 */
export const mayBeEvicted = (stats: BigIntStats | undefined): boolean =>
  stats?.blocks === 0n && stats.size >= LEAST_BYTES && stats.isFile();

/** Whether the disk shows a file to be as it was marked. Eviction sets the time of change, and must not fetch it back. */
export function isAsMarked({ stamp, mode }: Pick<Mark, "stamp" | "mode">, stats: BigIntStats): boolean {
  if (stamp === null || !mayBeEvicted(stats)) return stamp === fileStamp(stats);
  return stamp.startsWith(`${stats.ino}:${stats.size}:${stats.mtimeNs}:`) && mode === (Number(stats.mode) & 0o7777);
}

/** Has the system bring a file back, off the main thread. Gives whether it could. */
export const fetchBack = (real: string): Promise<boolean> =>
  promises.readFile(real).then(
    () => true,
    () => false,
  );
