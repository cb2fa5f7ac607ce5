import { type DocumentPath, folderOf } from "../../model/document.ts";
import type { Access } from "../access/access.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { Step } from "../log/steps.ts";
import type { Tree } from "../tree/tree.ts";

interface Parts {
  access: Access;
  documents: Documents;
  tree: Tree;
}

const MOST_REMEMBERED = 10_000;

/** Forgets in halves, which costs a busy watcher less than forgetting the oldest at each event. */
class Times {
  #newer = new Map<string, number>();
  #older = new Map<string, number>();

  set(key: string, time: number): void {
    if (this.#newer.size >= MOST_REMEMBERED) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#newer.set(key, time);
  }

  get(key: string): number | undefined {
    return this.#newer.get(key) ?? this.#older.get(key);
  }
}

/** When other programs made their changes. On a busy machine that is long before history records them. */
export class ChangeTimes {
  readonly #access: Access;
  /** By receipt and path, as the file said when it was read. */
  readonly #written = new Times();
  /** A file that has gone says nothing, so this is when the system told of each name that came or went. */
  readonly #renamed = new Times();

  constructor({ access, documents, tree }: Parts) {
    this.#access = access;
    tree.renamed.on((path) => this.#renamed.set(path, Date.now()));
    documents.announcer.recorded.on((receipt, _step, transition) => {
      if (transition?.changedAt) this.#written.set(`${receipt} ${transition.path}`, transition.changedAt);
    });
  }

  /** Undefined when nothing tells. */
  of({ receipt, path, moved_from: from, after }: Step): number | undefined {
    if (from !== null || after === null) {
      const heardAt = this.#leftAt(from ?? path);
      return heardAt && Math.min(heardAt, this.#folderChangedAt(from ?? path));
    }
    return this.#written.get(`${receipt} ${path}`) ?? this.#changedAt(path);
  }

  #changedAt(path: DocumentPath): number | undefined {
    const stats = reachableStats(this.#access.realOf(path));
    return stats && Number(stats.ctimeMs);
  }

  /** A stalled daemon hears late, but nothing has left a folder since that last changed. */
  #folderChangedAt(path: DocumentPath): number {
    const folder = folderOf(path);
    return this.#changedAt(folder) ?? (folder === "" || folder === path ? Infinity : this.#folderChangedAt(folder));
  }

  /** It may have gone with a folder above it. */
  #leftAt(path: DocumentPath): number | undefined {
    const folder = folderOf(path);
    return this.#renamed.get(path) ?? (folder === "" || folder === path ? undefined : this.#leftAt(folder));
  }
}
