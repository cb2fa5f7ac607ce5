import { statSync } from "node:fs";
import type { DocumentPath } from "../../model/document.ts";
import { readContents } from "./contents.ts";
import type { Passage } from "./passage.ts";
import { type Ranking, type RankRequest, rank } from "./rank.ts";
import { Store } from "./store.ts";

/** A query that arrives during indexing waits about this long. */
const TURN_MS = 15;
const COMMIT_EVERY_MS = 2000;
/** File times are coarse: a file this new could be written again and keep its stamp. */
const UNSETTLED_MS = 20;

/** A document to bring up to date. Without `real`, it is taken out. */
interface Update {
  path: DocumentPath;
  real?: string;
  /** Read it even if its stamp has not changed. */
  force?: boolean;
}

function stampOf(real: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = statSync(real);
    return Math.abs(Date.now() - ctimeMs) < UNSETTLED_MS ? "" : `${size}:${mtimeMs}:${ctimeMs}`;
  } catch {
    return "";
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

  /** Does as many as fit in one turn, and says how many. */
  update({ updates, isLast }: { updates: Update[]; isLast: boolean }): number {
    const until = performance.now() + TURN_MS;
    let done = 0;
    for (const { path, real, force } of updates) {
      const stamp = real ? stampOf(real) : "";
      if (!real) this.#store.remove(path);
      else if (force || !stamp || stamp !== this.#store.stampOf(path)) {
        this.#store.put(path, stamp, readContents(path, real));
      }
      done++;
      if (performance.now() > until) break;
    }
    if ((isLast && done === updates.length) || until > this.#committedAt + COMMIT_EVERY_MS) {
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
