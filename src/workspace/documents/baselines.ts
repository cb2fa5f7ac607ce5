import type { DocumentPath, Root } from "../../model/document.ts";
import { isNative } from "../../model/kinds.ts";
import type { Access } from "../access/access.ts";
import { COARSE_TICK_MS } from "../disk/disk.ts";
import type { Records } from "../state/records.ts";

/** When we first saw a root or last scanned it, and whether every file that it listed then has a head. */
export interface Baseline {
  since: number;
  complete: boolean;
}

/** Version 1 kept only pages and boards, so what it knew of a root says nothing of the other files. */
const SCOPES = { native: "baseline", other: "baseline-of-files" };

const keyOf = (root: Root) => (root.isProject ? "" : root.folder);

/** Tells a file that history has yet to meet from one that is new. */
export class Baselines {
  readonly #access: Access;
  readonly #records: Records;

  constructor(access: Access, records: Records) {
    this.#access = access;
    this.#records = records;
  }

  /** For each root that has none yet. */
  begin(): void {
    for (const root of this.#access.roots()) for (const scope of Object.values(SCOPES)) this.#get(scope, root);
  }

  /** Of all the root's files, or of files like this one. */
  of(root: Root, path?: DocumentPath): Baseline {
    return this.#get(path !== undefined && isNative(path) ? SCOPES.native : SCOPES.other, root);
  }

  /** Nothing in the root that has not changed since then is fresh. */
  earliest(root: Root): number {
    return Math.min(...Object.values(SCOPES).map((scope) => this.#get(scope, root).since));
  }

  /** A file older than `scannedAt` that has no head was not listed then. It is not new if it is listed later. */
  complete(root: Root, scannedAt: number): void {
    for (const scope of Object.values(SCOPES)) {
      const since = Math.max(this.#get(scope, root).since, scannedAt - COARSE_TICK_MS);
      this.#records.set(scope, keyOf(root), { since, complete: true });
    }
  }

  #get(scope: string, root: Root): Baseline {
    const stored = this.#records.get<Baseline>(scope, keyOf(root));
    if (stored) return stored;
    const baseline = { since: Date.now(), complete: false };
    this.#records.set(scope, keyOf(root), baseline);
    return baseline;
  }
}
