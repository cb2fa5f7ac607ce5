import { expect, test } from "vitest";
import { isSameFile, markOf } from "./identity.ts";

/** Times are in seconds, long ago, and off the whole second as on a disk with a fine clock. */
function file({ dev = 1, ino = 7, size = 10, born = 100, written = born, changed = written } = {}) {
  const ns = (seconds) => (seconds ? BigInt(Math.round(seconds * 1e9)) + 1n : 0n);
  const times = { birthtimeNs: ns(born), mtimeNs: ns(written), ctimeNs: ns(changed), mtimeMs: BigInt(written * 1000) };
  return { dev: BigInt(dev), ino: BigInt(ino), size: BigInt(size), ...times };
}

const seen = markOf(file());
const byVersion1 = { ...seen, birth: null };
const noBirth = markOf(file({ born: 0, written: 100 }));

test.each([
  ["renamed", seen, { changed: 200 }, true],
  ["renamed and edited", seen, { size: 12, written: 200 }, true],
  ["a copy", seen, { ino: 8 }, false],
  ["on another device", seen, { dev: 2 }, false],
  ["a reused number", seen, { born: 200 }, false],
  ["a reused number, with its times copied", seen, { born: 200, written: 100, changed: 200 }, false],
  ["a number reused within the tick", markOf(file(), null), {}, false],
  ["version 1: renamed and edited", byVersion1, { size: 12, written: 200 }, true],
  ["version 1: a reused number, with its times copied", byVersion1, { born: 200, written: 100, changed: 200 }, false],
  ["no birth time: renamed", noBirth, { born: 0, written: 100, changed: 200 }, true],
  ["no birth time: edited, or a reused number", noBirth, { born: 0, written: 200 }, false],
])("P9: whether it is the same file: %s", (_, mark, now, isSame) => {
  expect(isSameFile(mark, file(now))).toBe(isSame);
});
