import { randomUUID } from "node:crypto";
import { constants, lstatSync, promises, readdirSync, renameSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { Refusal, systemReason } from "../../model/errors.ts";
import type { Work } from "../../model/work.ts";
import { copyingAttributes } from "../disk/attributes.ts";
import { COPYING, type Disk, type ReadyCopy } from "../disk/disk.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import type { Background, Notices } from "../events.ts";
import { inSlices, mapping } from "../slices.ts";
import type { Records } from "../state/records.ts";

interface Parts {
  background: Background;
  disk: Disk;
  notices: Notices;
  records: Records;
}

/** Copies under way, and originals that have been copied. The next start removes those that a crash left. */
const LEFTOVERS = "leftovers";
/** What keeps changing is copied by the write itself. */
const MOST_TRIES = 2;

const spareIn = (folder: string) => join(folder, `.onlythis-${randomUUID()}.tmp`);

function nearestFolder(real: string): string {
  const folder = dirname(real);
  return folder === real || reachableStats(folder)?.isDirectory() ? folder : nearestFolder(folder);
}

/** By path within what moves. A move changes none of them. */
type Stamps = Map<string, string>;

const FOLDER = "folder";

function* stampsUnder(top: string, within = "", stamps: Stamps = new Map()): Work<Stamps> {
  const real = join(top, within);
  const stats = ifReachable(() => lstatSync(real, { bigint: true }));
  yield;
  if (!stats) return stamps;
  stamps.set(within, stats.isDirectory() ? FOLDER : `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.mode}`);
  if (stats.isDirectory())
    for (const name of ifReachable(() => readdirSync(real)) ?? []) yield* stampsUnder(top, join(within, name), stamps);
  return stamps;
}

/** What is new or different there, and whether anything has gone. */
function* changesSince(before: Stamps, top: string): Work<{ changed: Stamps; hasLost: boolean }> {
  const changed: Stamps = new Map();
  let kept = 0;
  for (const [within, stamp] of yield* stampsUnder(top)) {
    if (before.has(within)) kept++;
    if (before.get(within) !== stamp) changed.set(within, stamp);
    yield;
  }
  return { changed, hasLost: kept < before.size };
}

/**
 * Another program may save in the original until the very move, and no look beforehand can rule that out. What it saved
 * follows now, to a name of its own if the moved file has been saved too.
 */
async function bringLateSaves({ aside, at, landed }: ReadyCopy, copied: Stamps): Promise<void> {
  if (!landed) return;
  for (const [within, stamp] of (await inSlices(changesSince(copied, aside))).changed) {
    const target = join(landed.to, within);
    await promises.mkdir(stamp === FOLDER ? target : dirname(target), { recursive: true });
    if (stamp === FOLDER) continue;
    await removeAll(at);
    await promises.cp(join(aside, within), at, COPYING);
    await inSlices(copyingAttributes(join(aside, within), at));
    const there = ifReachable(() => lstatSync(target));
    const isTaken = there && (there.isDirectory() || Math.floor(there.ctimeMs) > landed.time);
    const ending = extname(target);
    renameSync(
      at,
      isTaken ? `${target.slice(0, target.length - ending.length)} (saved during the move)${ending}` : target,
    );
  }
}

/** One entry after another: Node's own starts on them all at once, which holds up other calls. */
async function removeAll(real: string): Promise<void> {
  if (ifReachable(() => lstatSync(real))?.isDirectory())
    for (const name of await promises.readdir(real)) await removeAll(join(real, name));
  await promises.rm(real, { recursive: true, force: true });
}

/** A disk commits syncs that wait together in one go. */
const SYNCS_AT_ONCE = 16;
/** Windows syncs only what is open for writing. */
const TO_SYNC = process.platform === "win32" ? "r+" : constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** The original is about to go, so the copy must last through a power cut (W2). Links cannot be synced, nor folders everywhere. */
async function syncAll(top: string, entries: Stamps): Promise<void> {
  const left = [...entries];
  const syncRest = async () => {
    for (let entry = left.pop(); entry; entry = left.pop()) {
      const [within, stamp] = entry;
      const file = await promises.open(join(top, within), TO_SYNC).catch(() => undefined);
      try {
        await file?.sync();
      } catch (error) {
        if (stamp !== FOLDER) throw error;
      } finally {
        await file?.close();
      }
    }
  };
  await Promise.all(Array.from({ length: SYNCS_AT_ONCE }, syncRest));
}

/** A move to another disk is a copy. It is made beforehand, off the main thread, so that the write only renames. */
export class Crossings {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Those of the moves, of real paths, that lead to another disk. */
  *among<Each extends { from: string; to: string }>(moves: Each[]): Work<Each[]> {
    const crosses = yield* mapping(moves, ({ from, to }) => {
      const device = reachableStats(dirname(from))?.dev;
      return device !== undefined && device !== reachableStats(nearestFolder(to))?.dev;
    });
    return moves.filter((_, index) => crosses[index]);
  }

  /** For moves to another disk. With none, `write` runs before this returns. */
  async around<T>(moves: { from: string; to: string }[], write: () => T | Promise<T>): Promise<T> {
    const { disk, records } = this.#parts;
    const copies = new Map<ReadyCopy, Stamps>();
    try {
      for (const { from, to } of moves) {
        const [here, there] = [dirname(from), nearestFolder(to)];
        const copy = { from, at: spareIn(there), aside: spareIn(here), isWhole: false };
        for (const path of [copy.at, copy.aside]) records.set(LEFTOVERS, path, true);
        copies.set(copy, new Map());
        disk.copies.add(copy);
        copies.set(copy, await this.#fill(copy));
      }
      return await write();
    } finally {
      for (const copy of copies.keys()) disk.copies.delete(copy);
      for (const [copy, copied] of copies) await this.#clearUp(copy, copied);
    }
  }

  tidy(): Promise<void> {
    return this.#remove(this.#parts.records.list(LEFTOVERS).map(([path]) => path));
  }

  /** Gives how the original stood before it was copied. */
  async #fill(copy: ReadyCopy): Promise<Stamps> {
    let before: Stamps = new Map();
    for (let tries = 0; tries < MOST_TRIES && !copy.isWhole; tries++) {
      await removeAll(copy.at);
      // A write of ours in the meantime takes this back.
      copy.isWhole = true;
      before = await inSlices(stampsUnder(copy.from));
      const failure = await promises
        .cp(copy.from, copy.at, COPYING)
        .then(() => inSlices(copyingAttributes(copy.from, copy.at)))
        .then(() => syncAll(copy.at, before))
        .catch((error: Error) => error);
      const { changed, hasLost } = await inSlices(changesSince(before, copy.from));
      if (before.size === 0 || changed.size > 0 || hasLost) copy.isWhole = false;
      else if (failure)
        throw new Refusal(
          "SAVE_FAILED",
          `${basename(copy.from)} could not be copied to the other disk (${systemReason(failure)}).`,
          "Nothing was changed.",
        );
    }
    return before;
  }

  async #clearUp(copy: ReadyCopy, copied: Stamps): Promise<void> {
    const { background, notices, records } = this.#parts;
    try {
      await bringLateSaves(copy, copied);
      await this.#remove([copy.aside]);
    } catch (error) {
      background.run(() => records.delete(LEFTOVERS, copy.aside));
      notices.raise(
        "late-save",
        `What was saved in ${basename(copy.from)} while it moved could not follow (${systemReason(error)}). It is kept in ${copy.aside}.`,
      );
    }
    await this.#remove([copy.at]);
  }

  async #remove(paths: string[]): Promise<void> {
    const { background, records } = this.#parts;
    for (const path of paths)
      await removeAll(path).then(() => background.run(() => records.delete(LEFTOVERS, path)), console.error);
  }
}
