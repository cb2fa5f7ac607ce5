import type { BigIntStats } from "node:fs";
import { stampOf, tickOf } from "./disk.ts";

/** What the disk said of a file when we last saw it. */
export interface Mark {
  stamp: string | null;
  inode: string | null;
  /** With the device. Null in what version 1 stored. */
  birth: string | null;
  /** Its permissions. Null in what version 1 stored. */
  mode: number | null;
}

const birthOf = ({ dev, birthtimeNs }: BigIntStats) => `${dev}:${birthtimeNs}`;

export const markOf = (stats: BigIntStats | undefined, stamp = stampOf(stats)): Mark => ({
  stamp,
  inode: stats ? String(stats.ino) : null,
  birth: stats ? birthOf(stats) : null,
  mode: stats ? Number(stats.mode) & 0o7777 : null,
});

/** Nothing says that it is another file. That is enough for one that is still at its path. */
export const mayBeSameFile = (mark: Mark, stats: BigIntStats | undefined): boolean =>
  stats !== undefined && mark.inode === String(stats.ino) && (mark.birth === null || mark.birth === birthOf(stats));

/** Whether the disk proves it (P9). A deleted file's inode number goes to the next new one, so that alone does not. */
export function isSameFile(mark: Mark, stats: BigIntStats): boolean {
  if (!mayBeSameFile(mark, stats)) return false;
  const [, size, written, changed = 0n] = mark.stamp?.split(":").map(BigInt) ?? [];
  const isUntouched = size === stats.size && written === stats.mtimeNs;
  const born = stats.birthtimeNs;
  if (born === 0n) return isUntouched;
  // It held the number when the stamp was taken, and two files never hold one at once.
  if (born <= changed && (isUntouched || born <= (written ?? 0n))) return true;
  // A file that was made and deleted within one tick shares its time of birth with the next.
  return mark.birth !== null && (isUntouched || born < changed || Number(stats.mtimeNs - born) / 1e6 > tickOf(born));
}
