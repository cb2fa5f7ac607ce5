import { randomUUID } from "node:crypto";
import { lstatSync, promises, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal, systemReason } from "../../model/errors.ts";
import type { Work } from "../../model/work.ts";
import { COPYING, type Disk, fileStamp, type ReadyCopy } from "../disk/disk.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import type { Background } from "../events.ts";
import { runInSlices } from "../slices.ts";
import type { Records } from "../state/records.ts";

interface Parts {
  background: Background;
  disk: Disk;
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

function* gatherStamps(real: string, stamps: string[]): Work {
  const stats = ifReachable(() => lstatSync(real, { bigint: true }));
  stamps.push(stats ? fileStamp(stats) : "");
  yield;
  if (stats?.isDirectory())
    for (const name of ifReachable(() => readdirSync(real)) ?? []) yield* gatherStamps(join(real, name), stamps);
}

async function stampsUnder(real: string): Promise<string> {
  const stamps: string[] = [];
  await runInSlices(gatherStamps(real, stamps));
  return stamps.join();
}

/** One entry after another: Node's own starts on them all at once, which holds up other calls. */
async function removeAll(real: string): Promise<void> {
  if (ifReachable(() => lstatSync(real))?.isDirectory())
    for (const name of await promises.readdir(real)) await removeAll(join(real, name));
  await promises.rm(real, { recursive: true, force: true });
}

/** A move to another disk is a copy. It is made beforehand, off the main thread, so that the write only renames. */
export class Crossings {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Of real paths. With no move between disks, `write` runs before this returns. */
  async around<T>(moves: { from: string; to: string }[], write: () => T): Promise<T> {
    const { disk, records } = this.#parts;
    const copies: ReadyCopy[] = [];
    try {
      for (const { from, to } of moves) {
        const [here, there] = [dirname(from), nearestFolder(to)];
        const device = reachableStats(here)?.dev;
        if (device === undefined || device === reachableStats(there)?.dev) continue;
        const copy = { from, at: spareIn(there), aside: spareIn(here), isWhole: false };
        for (const path of [copy.at, copy.aside]) records.set(LEFTOVERS, path, true);
        copies.push(copy);
        disk.copies.add(copy);
        await this.#fill(copy);
      }
      return write();
    } finally {
      for (const copy of copies) disk.copies.delete(copy);
      await this.#remove(copies.flatMap(({ at, aside }) => [at, aside]));
    }
  }

  tidy(): Promise<void> {
    return this.#remove(this.#parts.records.list(LEFTOVERS).map(([path]) => path));
  }

  async #fill(copy: ReadyCopy): Promise<void> {
    for (let tries = 0; tries < MOST_TRIES && !copy.isWhole; tries++) {
      await removeAll(copy.at);
      // A write of ours in the meantime takes this back.
      copy.isWhole = true;
      const before = await stampsUnder(copy.from);
      const failure = await promises.cp(copy.from, copy.at, COPYING).catch((error: Error) => error);
      if (before === "" || (await stampsUnder(copy.from)) !== before) copy.isWhole = false;
      else if (failure)
        throw new Refusal(
          "SAVE_FAILED",
          `${basename(copy.from)} could not be copied to the other disk (${systemReason(failure)}).`,
          "Nothing was changed.",
        );
    }
  }

  async #remove(paths: string[]): Promise<void> {
    const { background, records } = this.#parts;
    for (const path of paths)
      await removeAll(path).then(() => background.run(() => records.delete(LEFTOVERS, path)), console.error);
  }
}
