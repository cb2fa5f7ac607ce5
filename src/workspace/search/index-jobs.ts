import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import type { DocumentPath } from "../../model/document.ts";
import { isDocument } from "../../model/kinds.ts";
import { LIMITS } from "../../model/limits.ts";
import { stampOf } from "../disk/disk.ts";
import { ifReachable, reachableStats } from "../disk/paths.ts";
import { Extent } from "../kinds/extent.ts";
import { decode, HANDLERS } from "../kinds/handlers.ts";
import { checkSize } from "../kinds/snapshot.ts";
import { isMachineMade } from "../passages/generated.ts";
import type { Passage, ReadPassages, Unread } from "../passages/passage.ts";
import { runSlice, type Work } from "../slices.ts";
import { type Ranking, type RankRequest, rank } from "./rank.ts";
import { Store } from "./store.ts";

/** A query that arrives during indexing waits about this long. */
const TURN_MS = 15;
const COMMIT_EVERY_MS = 2000;

/** A document to bring up to date. Without `real`, it is taken out. */
export interface Update {
  path: DocumentPath;
  real?: string;
  /** Read it even if its stamp has not changed. */
  force?: boolean;
}

/** A document whose passages were read elsewhere. */
interface Read extends ReadPassages {
  path: DocumentPath;
  stamp: string;
}

/** A document that cannot be read has no passages. Opening it shows the person why. */
function passagesOf(path: DocumentPath, real: string): Passage[] {
  // It was a plain file when it was listed, but may since have become a symlink or a pipe.
  const file = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(file);
    if (!isDocument(path) && size > LIMITS.historyBytes) return [];
    checkSize(path, size);
    const snapshot = decode(path, readFileSync(file), "");
    if (!isDocument(path) && isMachineMade(path, snapshot.plain)) return [];
    return HANDLERS[snapshot.kind].passages(snapshot, Extent.ALL);
  } finally {
    closeSync(file);
  }
}

/** All that the worker can be asked. */
export class IndexJobs {
  readonly #store: Store;
  #committedAt = performance.now();

  constructor(file: string) {
    this.#store = new Store(file);
  }

  close(): void {
    this.#store.commit();
    this.#store.close();
  }

  paths(): DocumentPath[] {
    return this.#store.paths();
  }

  stampOf(path: DocumentPath): string | undefined {
    return this.#store.stampOf(path);
  }

  put({ path, stamp, passages, unread }: Read): void {
    this.#store.put(path, stamp, passages);
    this.#store.setUnread(path, unread);
    this.#store.commit();
  }

  unread(): [DocumentPath, Unread][] {
    return this.#store.unread();
  }

  /** Does as many as fit in one turn, and says how many. */
  update({ updates, isLast }: { updates: Update[]; isLast: boolean }): number {
    let done = 0;
    const store = this.#store;
    function* work(): Work {
      for (const { path, real, force } of updates) {
        const stamp = real && stampOf(reachableStats(real));
        if (!real) store.remove(path);
        else if (force || !stamp || stamp !== store.stampOf(path))
          store.put(path, stamp ?? "", ifReachable(() => passagesOf(path, real)) ?? []);
        done++;
        yield;
      }
    }
    runSlice(work(), TURN_MS);
    if ((isLast && done === updates.length) || performance.now() > this.#committedAt + COMMIT_EVERY_MS) {
      this.#store.commit();
      this.#committedAt = performance.now();
    }
    return done;
  }

  rank(request: RankRequest): Ranking {
    return rank(this.#store, request);
  }

  /** Ranks in an index of these passages alone, so that not even the rarity of a word elsewhere has a say. */
  rankAmong({ documents, ...request }: RankRequest & { documents: [DocumentPath, Passage[]][] }): Ranking {
    const store = new Store(":memory:");
    try {
      for (const [path, passages] of documents) store.put(path, "", passages);
      return rank(store, request);
    } finally {
      store.close();
    }
  }

  linksNamed(keys: string[]): ReturnType<Store["linksNamed"]> {
    return this.#store.linksNamed(keys);
  }
}
