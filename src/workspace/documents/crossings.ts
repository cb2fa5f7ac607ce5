import { rm } from "node:fs/promises";
import { Crossing } from "../disk/crossing.ts";
import type { Disk } from "../disk/disk.ts";
import type { Background } from "../events.ts";
import type { Records } from "../state/records.ts";

interface Parts {
  background: Background;
  disk: Disk;
  records: Records;
}

/** Temporary copies that are to be removed, also after a crash. */
const SCOPE = "leftover";

/** Keeps the copying and removing of a move between two disks out of the write path. */
export class Crossings {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `write` makes the move between these two real paths. Within one disk it is called at once. */
  async carry(from: string, to: string, write: () => void): Promise<void> {
    const { disk, records } = this.#parts;
    const crossing = Crossing.of(from, to);
    if (!crossing) return write();
    const leftovers = [crossing.copy, crossing.aside];
    for (const real of leftovers) records.set(SCOPE, real, true);
    try {
      await crossing.prepare();
      disk.withCopy(from, crossing, write);
    } finally {
      await this.#clear(leftovers);
    }
  }

  start(): void {
    void this.#clear(this.#parts.records.list(SCOPE).map(([real]) => real));
  }

  /** What cannot be removed now is tried again at the next start. */
  async #clear(leftovers: string[]): Promise<void> {
    const { background, records } = this.#parts;
    for (const real of leftovers)
      await rm(real, { recursive: true, force: true }).then(
        () => background.run(() => records.delete(SCOPE, real)),
        console.error,
      );
  }
}
