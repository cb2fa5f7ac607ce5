import type { BigIntStats } from "node:fs";

/** How long the waits for files that never come may take in a row, and their share of the time after that. */
const IN_A_ROW_MS = 200;
const SHARE = 0.05;

/** A wait for a file that is being saved blocks the thread, and thousands of files may be gone or empty for good. */
export class Patience {
  /** When the time that was lost so far will have been made up for. */
  #restedAt = 0;

  /** What the wait finds, or `known` if too many have lately been in vain. */
  wait(known: BigIntStats | undefined, waiting: () => BigIntStats | undefined): BigIntStats | undefined {
    const start = performance.now();
    if ((this.#restedAt - start) * SHARE > IN_A_ROW_MS) return known;
    const found = waiting();
    if (!found?.size) this.#restedAt = Math.max(this.#restedAt, start) + (performance.now() - start) / SHARE;
    return found;
  }
}
