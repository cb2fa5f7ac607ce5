import type { BigIntStats } from "node:fs";
import { extname } from "node:path";
import { type DocumentPath, fileName, folderOf, joinPath } from "../../model/document.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Access } from "../access/access.ts";
import { statAsSpelt } from "../disk/disk.ts";
import { isSameFile, mayBeSameFile } from "../disk/identity.ts";
import { ifReachable, realPathOrSame, withSlashes } from "../disk/paths.ts";
import type { Move } from "../log/act.ts";
import type { Heads } from "../log/heads.ts";
import type { Places } from "./whereabouts.ts";

const onlyOne = <T>(items: T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** So that none lands on a file that has yet to leave. Files that swapped places go by way of a spare name. */
export function inOrder(targets: Map<DocumentPath, DocumentPath>): Move[] {
  const moves: Move[] = [];
  for (const start of targets.keys()) {
    const chain: Move[] = [];
    for (let from = start, to = targets.get(from); to !== undefined; from = to, to = targets.get(from)) {
      chain.unshift({ from, to });
      targets.delete(from);
    }
    const [last, ...rest] = chain;
    const spare = joinPath(folderOf(start), `.swapped-${fileName(start)}`);
    if (last?.to === start) moves.push({ from: last.from, to: spare }, ...rest, { from: spare, to: start });
    else moves.push(...chain);
  }
  return moves;
}

/**
 * Works out which files other programs have moved, from what the disk proves and never from content (P9). A new file
 * at the path of one that is nowhere else is that file saved anew, since most programs save so.
 */
export class MoveFinder {
  readonly #access: Access;
  readonly #heads: Heads;

  constructor(access: Access, heads: Heads) {
    this.#access = access;
    this.#heads = heads;
  }

  /** The moves to and from a path, and those that they depend on, in an order in which they can be made. */
  around(path: DocumentPath, stats: BigIntStats | undefined, places: Places): Move[] {
    const targets = new Map<DocumentPath, DocumentPath>();
    const paths = new Set([path]);
    for (const here of paths) {
      const found = here === path ? stats : this.#statsAt(here);
      if (this.#staysAt(here, found)) continue;
      for (const move of [this.#arrival(here, found), this.#departure(here, places)]) {
        if (!move || targets.has(move.from) || this.#isBackup(move) || !this.#isPlain(move.to)) continue;
        targets.set(move.from, move.to);
        paths.add(move.from).add(move.to);
      }
    }
    return inOrder(targets);
  }

  /** Whether `around` is likely to ask for places: the path has lost its file, or has gained another's. */
  needsPlaces(path: DocumentPath): boolean {
    const stats = this.#statsAt(path);
    return !this.#staysAt(path, stats) && Boolean(this.#heads.at(path)?.version || this.#arrival(path, stats));
  }

  #arrival(to: DocumentPath, stats: BigIntStats | undefined): Move | undefined {
    const origin = stats?.isFile() ? this.#originOf(stats) : undefined;
    // A script saves through a file with another ending, as in `sed … > a.tmp; mv a.tmp a.ts`, however long it takes.
    const isSave = origin !== undefined && extname(origin) !== extname(to) && this.#heads.at(to)?.version;
    return origin === undefined || isSave ? undefined : { from: origin, to };
  }

  #departure(from: DocumentPath, places: Places): Move | undefined {
    const head = this.#heads.at(from);
    if (!head?.version || head.inode === null) return undefined;
    const to = onlyOne(places.of(head).filter((path) => !this.#staysAt(path)));
    return to !== undefined && this.#arrival(to, this.#statsAt(to))?.from === from ? { from, to } : undefined;
  }

  /** The path that history has for this file, if it is there no more. */
  #originOf(stats: BigIntStats): DocumentPath | undefined {
    const left = this.#heads.withInode(String(stats.ino)).filter((head) => {
      const root = this.#access.rootOf(head.path);
      // Version 1 did not store the device.
      const isOnDevice = root && (head.birth !== null || statAsSpelt(root.folder)?.dev === stats.dev);
      return isOnDevice && isSameFile(head, stats) && !mayBeSameFile(head, this.#statsAt(head.path));
    });
    return onlyOne(left)?.path;
  }

  #staysAt(path: DocumentPath, stats = this.#statsAt(path)): boolean {
    const head = this.#heads.at(path);
    return Boolean(head?.version) && head !== undefined && mayBeSameFile(head, stats);
  }

  /** Editors and `sed -i.bak` save by setting the old file aside, as `plan.md~` or the like. */
  #isBackup({ from, to }: Move): boolean {
    if (fileName(to) !== fileName(from) && fileName(to).startsWith(fileName(from))) return true;
    return kindOfPath(from) !== kindOfPath(to) && this.#statsAt(from) !== undefined;
  }

  /** Not by way of a symlink, which could lead anywhere. */
  #isPlain(path: DocumentPath): boolean {
    const real = this.#access.realOf(path);
    return realPathOrSame(real) === withSlashes(real);
  }

  #statsAt(path: DocumentPath): BigIntStats | undefined {
    return this.#isPlain(path) ? ifReachable(() => statAsSpelt(this.#access.realOf(path))) : undefined;
  }
}
