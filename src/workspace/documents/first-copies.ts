import { type BigIntStats, closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import type { DocumentPath } from "../../model/document.ts";
import type { Access } from "../access/access.ts";
import { versionInKey } from "../disk/disk.ts";
import { mayBeEvicted } from "../disk/evicted.ts";
import { markOf } from "../disk/identity.ts";
import { ifReachable, reachableStats, realPathOrSame, withSlashes } from "../disk/paths.ts";
import type { Entry } from "../log/contents.ts";
import type { NewHead } from "../log/heads.ts";
import type { ChangeLog } from "../log/log.ts";
import { keyOf, withCompressed } from "../state/packing.ts";
import { isKeptPicture, isTooLarge, obstacleIn, tooLarge } from "./opaque.ts";

/** Larger packs compress no better to speak of, and the whole of one is decompressed to get a file back. */
const PACK_BYTES = 512 * 1024;
/** A call may wait for several packs, and each file's rows take about as long to store as the file takes to read. */
const PACK_FILES = 200;
/** For a slow disk. */
const PACK_MS = 10;
/** A larger page or board is left to the reader, which compresses it off the main thread. */
const MOST_FILE_BYTES = 2 * 2 ** 20;

/** It follows no symlink, and does not wait for a pipe. */
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/**
 * Gives heads and copies to the files that a root had when we first saw it, a pack at a time. A pack is read and stored
 * in one run of synchronous code, so nothing else in history can come between.
 */
export class FirstCopies {
  /** Some file went without a copy, since the copies have had their share of the cap. */
  isOutOfRoom = false;
  readonly #access: Access;
  readonly #log: ChangeLog;
  /** One byte more than fits shows that a file has grown. */
  readonly #buffer = Buffer.allocUnsafeSlow(PACK_BYTES + MOST_FILE_BYTES + 1);
  readonly #stored = new Set<string>();
  /** A new project has nothing stored, and asking about each of its files would take a twentieth of the time. */
  readonly #isFirst: boolean;
  #folder = { real: "", isPlain: false };

  constructor(access: Access, log: ChangeLog) {
    this.#access = access;
    this.#log = log;
    log.contents.index();
    this.#isFirst = log.contents.isEmpty;
  }

  /** Takes paths until a pack is full. Gives those that need a closer look: fresh, moved, evicted or gone. */
  takeFrom(paths: Set<DocumentPath>, isFresh: (path: DocumentPath, changedAt: number) => boolean): DocumentPath[] {
    const { contents, heads } = this.#log;
    const until = performance.now() + PACK_MS;
    const hasRoom = contents.hasRoomFor("resting");
    const entries: Entry[] = [];
    const added: NewHead[] = [];
    const left: DocumentPath[] = [];
    let end = 0;
    this.#folder.real = "";
    for (const path of paths) {
      if (end >= PACK_BYTES || added.length >= PACK_FILES || performance.now() > until) break;
      paths.delete(path);
      const { stats, bytes } = ifReachable(() => this.#read(path, end)) ?? {};
      const mark = markOf(stats);
      if (!stats || isFresh(path, Number(stats.ctimeMs))) left.push(path);
      else if (!bytes) added.push({ path, copy: null, ...tooLarge(stats), ...mark });
      else {
        const key = keyOf(bytes);
        const obstacle = obstacleIn(path, bytes) ?? null;
        const isWanted = !obstacle || isKeptPicture(path, bytes);
        const isNew = isWanted && !this.#stored.has(key) && (this.#isFirst || !contents.isIndexed(key));
        if (isNew && hasRoom) {
          entries.push({ key, start: end, size: bytes.length });
          this.#stored.add(key);
          end += bytes.length;
        } else if (isNew) this.isOutOfRoom = true;
        const copy = obstacle || (isNew && !hasRoom) ? null : key;
        added.push({ path, version: versionInKey(key), obstacle, copy, ...mark });
      }
    }
    // A file that is passed over leaves its content unused.
    const known = heads.addUnknown(added);
    contents.needsSweep ||= known.length > 0;
    const pack = this.#buffer.subarray(0, end);
    if (entries.length > 0) withCompressed(pack, (body) => contents.addPack(entries, pack, body));
    return [...left, ...known];
  }

  /** Without `bytes` for a file that is too large for history. */
  #read(path: DocumentPath, start: number): { stats: BigIntStats; bytes?: Buffer } | undefined {
    const real = this.#access.realOf(path);
    if (!this.#isPlain(dirname(real))) return undefined;
    // There even opening it may wait for the network.
    if (process.platform === "darwin" && mayBeEvicted(reachableStats(real))) return undefined;
    const descriptor = openSync(real, FLAGS);
    try {
      const stats = fstatSync(descriptor, { bigint: true });
      if (!stats.isFile()) return undefined;
      if (isTooLarge(path, stats)) return { stats };
      if (mayBeEvicted(stats)) return undefined;
      const size = Number(stats.size);
      if (size > MOST_FILE_BYTES || readSync(descriptor, this.#buffer, start, size + 1, 0) !== size) return undefined;
      return { stats, bytes: this.#buffer.subarray(start, start + size) };
    } finally {
      closeSync(descriptor);
    }
  }

  /** Since the scan, a folder may have become a symlink to somewhere that is not ours to read. */
  #isPlain(real: string): boolean {
    if (real !== this.#folder.real) this.#folder = { real, isPlain: realPathOrSame(real) === withSlashes(real) };
    return this.#folder.isPlain;
  }
}
