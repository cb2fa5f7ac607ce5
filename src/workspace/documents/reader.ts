import type { BigIntStats } from "node:fs";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Conflict } from "../../model/wire/documents.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { NO_FILE, stampOf, statAsSpelt, statOf, statOnceBack, statOnceRefilled, versionOf } from "../disk/disk.ts";
import { mayBeEvicted } from "../disk/evicted.ts";
import { markOf } from "../disk/identity.ts";
import { reachableStats } from "../disk/paths.ts";
import { decode, HANDLERS } from "../kinds/handlers.ts";
import { readBytes } from "../kinds/snapshot.ts";
import { OUTSIDE_ACT } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Announcer } from "./announcer.ts";
import type { DocumentCache, Found } from "./cache.ts";
import { type Comparison, Comparisons } from "./comparisons.ts";
import type { Conflicts } from "./conflicts.ts";
import { MoveFinder } from "./moves.ts";
import { snapshotOnDisk } from "./on-disk.ts";
import { isTooLarge, type Opaque, opaqueOf, tooLarge } from "./opaque.ts";
import type { OutsideChange, OutsideRecorder } from "./outside.ts";
import { Patience } from "./patience.ts";
import type { Places, Whereabouts } from "./whereabouts.ts";
import { Overtaken, type Writer } from "./writer.ts";

interface Parts {
  access: Access;
  announcer: Announcer;
  cache: DocumentCache;
  conflicts: Conflicts;
  log: ChangeLog;
  outside: OutsideRecorder;
  whereabouts: Whereabouts;
  writer: Writer;
}

/** A smaller file is compared in a few milliseconds. */
const LARGE_BYTES = 64 * 1024;
const MOST_TRIES = 3;

function hasChanged(real: string, { size, ctimeNs }: BigIntStats): boolean {
  const now = statOf(real);
  return now?.size !== size || now.ctimeNs !== ctimeNs;
}

/** Reads what is at a path now. If another program has changed it, that is recorded and announced first (W7). */
export class Reader {
  readonly #parts: Parts;
  readonly #moves: MoveFinder;
  readonly #comparisons = new Comparisons();
  readonly #patience = new Patience();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#moves = new MoveFinder(parts.access, parts.log.heads);
  }

  /** Without `keep`, a document that is not in the cache stays out of it, and a file too large for history is not read. */
  look(path: DocumentPath, { keep = true, places }: { keep?: boolean; places?: Places } = {}): Found {
    const { access, announcer, cache, conflicts, log, outside, writer } = this.#parts;
    writer.settle();
    const real = access.realOf(path);
    let stats = statAsSpelt(real);
    const hadContent = () => (log.heads.at(path)?.version ?? NO_FILE) !== NO_FILE;
    // The survey judges what is missing late, and must not wait for each of thousands.
    if (!stats && keep && hadContent()) stats = this.#patience.wait(stats, () => statOnceBack(real));
    if (stats?.size === 0n && hadContent()) stats = this.#patience.wait(stats, () => statOnceRefilled(real));
    const stamp = stampOf(stats);
    const known = cache.get(path);
    if (known && stamp !== null && stamp === known.stamp) {
      cache.put(path, known);
      return known;
    }
    const now: Found = { stamp };
    const ahead = this.#comparisons.take(path);
    try {
      this.noticeMoves(path, stats, places);
    } catch (error) {
      now.unrecorded = error;
    }
    const last = cache.get(path);
    let opaque: Opaque | undefined;
    try {
      // What was a file may have become a symlink to somewhere that is not ours to read.
      if (stats && access.locate(path, { agent: false }).path !== path) throw new Overtaken(path);
      if (stats?.isFile() && isTooLarge(path, stats)) opaque = tooLarge(stats);
      const isWanted = !opaque || keep || last !== undefined || outside.isFollowed(log.heads.at(path));
      const staysOnDisk = stats?.isFile() && HANDLERS[kindOfPath(path)].staysOnDisk;
      if (stats && staysOnDisk && isWanted) {
        const found = snapshotOnDisk(path, real, stats);
        const isSame = last?.snapshot?.version === found.version && last.snapshot.onDisk?.stamp === found.onDisk?.stamp;
        now.snapshot = isSame ? last?.snapshot : found;
        opaque ??= { obstacle: "binary", version: found.version };
      }
      const bytes = stats && isWanted && !staysOnDisk ? readBytes(path, real, stats) : undefined;
      // A save in place has emptied it since it was measured.
      if (bytes?.length === 0 && stats?.size && hasChanged(real, stats)) return this.look(path, { keep, places });
      if (bytes) {
        const version = versionOf(bytes);
        opaque ??= opaqueOf(path, bytes, version);
        now.snapshot =
          [last?.snapshot, ahead?.after].find((each) => each?.version === version) ?? decode(path, bytes, version);
        if (!now.snapshot.bytes) opaque = undefined;
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      now.failure = error;
    }
    let change: OutsideChange | undefined;
    let dropped: Conflict[] | undefined;
    try {
      if (now.unrecorded) throw now.unrecorded;
      const sighting = { snapshot: opaque ? undefined : now.snapshot, opaque, stats, mark: markOf(stats, stamp) };
      if (opaque || !now.failure) change = outside.record(path, last, sighting, ahead);
      // A folder has taken a file's name, so that file is deleted.
      else if (stats?.isDirectory()) change = outside.record(path, last, { mark: markOf(undefined) });
      dropped = change?.transition && conflicts.keepDropped(change.transition);
    } catch (error) {
      cache.drop(path);
      return { ...now, unrecorded: error };
    }
    if (keep || last) cache.put(path, now);

    if (change?.transition && !last?.failure && !change.transition.obstacle)
      announcer.step(change.transition, OUTSIDE_ACT, change.receipt ?? undefined, dropped);
    else if (change || (last && (last.snapshot !== now.snapshot || last.failure?.message !== now.failure?.message)))
      announcer.reset(path);
    if (change?.receipt) announcer.recorded.emit(change.receipt, change.step, change.transition);
    return now;
  }

  /**
   * The long part of the next look at a large file that another program has changed, as work that can be paused. It
   * records nothing, and leaves any failure to that look. Undefined when there is no such part.
   */
  foresee(path: DocumentPath): Work | undefined {
    const first = this.#compareAhead(path);
    return first && this.#workAhead(path, first);
  }

  /** The same for a file that was moved or replaced, until the folders have first been read. */
  foreseeMoves(path: DocumentPath): Work | undefined {
    const { whereabouts } = this.#parts;
    return !whereabouts.isRead && this.#moves.needsPlaces(path) ? whereabouts.read() : undefined;
  }

  /** The file may have been met half written, or be saved again meanwhile. */
  *#workAhead(path: DocumentPath, first: Comparison): Work {
    let comparison: Comparison | undefined = first;
    for (let tries = 1; comparison && !comparison.isDone; tries++) {
      yield;
      yield* comparison.working();
      yield;
      comparison = tries < MOST_TRIES ? this.#compareAhead(path) : undefined;
    }
  }

  #compareAhead(path: DocumentPath): Comparison | undefined {
    const { access, cache, log, outside } = this.#parts;
    const real = access.realOf(path);
    const stats = reachableStats(real);
    if (!stats?.isFile() || (isTooLarge(path, stats) && !outside.isFollowed(log.heads.at(path)))) return undefined;
    const [stamp, known] = [stampOf(stats), cache.get(path)];
    if (Math.max(Number(stats.size), known?.snapshot?.size ?? 0) < LARGE_BYTES) return undefined;
    const head = log.heads.at(path);
    if (!head?.version || head.obstacle) return undefined;
    if (stamp !== null && (stamp === head.stamp || stamp === known?.stamp)) return undefined;
    const begun = this.#comparisons.at(path);
    const isFromHead = begun?.before.version === head.version;
    if (isFromHead && stamp !== null && stamp === begun.stamp) return begun;
    return unlessRefused(() => {
      if (access.locate(path, { agent: false }).path !== path) return undefined;
      const bytes = readBytes(path, real, stats);
      const version = versionOf(bytes);
      if (version === head.version) return undefined;
      if (isFromHead && begun.after.version === version) return Object.assign(begun, { stamp });
      const before =
        [known?.snapshot, begun?.before].find((each) => each?.version === head.version) ?? log.heads.rebuild(head);
      return before && Object.assign(this.#comparisons.begin(before, decode(path, bytes, version)), { stamp });
    });
  }

  /** Whether reading it might wait for a cloud service. */
  mustFetch(path: DocumentPath): boolean {
    const stats = reachableStats(this.#parts.access.realOf(path));
    return stats !== undefined && mayBeEvicted(stats) && !isTooLarge(path, stats);
  }

  /** Records and announces that a file went before history had met it. */
  noticeLoss(path: DocumentPath): void {
    const { announcer, outside } = this.#parts;
    const { receipt, step, transition } = outside.recordLoss(path);
    if (receipt) announcer.recorded.emit(receipt, step, transition);
  }

  /** Records and announces what other programs have moved to or from a path. */
  noticeMoves(path: DocumentPath, stats: BigIntStats | undefined, places: Places = this.#parts.whereabouts): void {
    const { announcer, cache, outside } = this.#parts;
    const moves = this.#moves.around(path, stats, places);
    if (moves.length === 0) return;
    const changes = outside.recordMoves(moves);
    // Those who hear of the first move may read the files of the others.
    for (const { from, to } of moves) for (const each of [from, to]) cache.drop(each);
    for (const { move, transition, receipt, step } of changes) {
      if (move) announcer.move(move);
      if (transition) announcer.step(transition, OUTSIDE_ACT, receipt ?? undefined);
      if (receipt) announcer.recorded.emit(receipt, step, transition);
    }
  }
}
