import { randomUUID } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { finish, type Work } from "../../model/work.ts";
import { inSlices } from "../slices.ts";
import { type CopyAhead, stampOf, statOf, temporaryOf, WHOLE_COPY } from "./disk.ts";

/** Of the entry and all that is in it. Null for one that is too fresh to have a stamp. */
function* stampsUnder(real: string): Work<(string | null)[]> {
  const stamps: (string | null)[] = [];
  const paths = [real];
  for (const path of paths) {
    const stats = lstatSync(path, { bigint: true });
    stamps.push(stampOf(stats));
    if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
    yield;
  }
  return stamps;
}

const nearestFolder = (real: string): string =>
  statOf(dirname(real)) || dirname(real) === real ? dirname(real) : nearestFolder(dirname(real));

/** A move to another disk. Its copy is made beforehand, so that the write itself only has to rename. */
export class Crossing implements CopyAhead {
  readonly copy: string;
  readonly aside: string;
  readonly #from: string;
  #stamps: (string | null)[] | undefined;

  private constructor(from: string, folder: string) {
    this.#from = from;
    this.copy = temporaryOf(join(folder, randomUUID()));
    this.aside = temporaryOf(join(dirname(from), randomUUID()));
  }

  /** Undefined for a move within one disk. */
  static of(from: string, to: string): Crossing | undefined {
    const folder = nearestFolder(to);
    return statOf(folder)?.dev === statOf(dirname(from))?.dev ? undefined : new Crossing(from, folder);
  }

  /** If it fails, the write copies for itself, and says why that cannot be done. */
  async prepare(): Promise<void> {
    try {
      const stamps = await inSlices(stampsUnder(this.#from));
      await cp(this.#from, this.copy, WHOLE_COPY);
      this.#stamps = stamps;
    } catch {}
  }

  isCurrent(): boolean {
    const then = this.#stamps;
    return !!then && !then.includes(null) && finish(stampsUnder(this.#from)).join() === then.join();
  }
}
