import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { Access } from "../access/access.ts";
import { NO_FILE, stampOf, statOf, statOnceRefilled, versionOf } from "../disk/disk.ts";
import { decode } from "../kinds/handlers.ts";
import { readBytes } from "../kinds/snapshot.ts";
import { OUTSIDE_ACT } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Announcer } from "./announcer.ts";
import type { DocumentCache, Found } from "./cache.ts";
import type { OutsideChange, OutsideRecorder } from "./outside.ts";
import { Overtaken, type Writer } from "./writer.ts";

interface Parts {
  access: Access;
  announcer: Announcer;
  cache: DocumentCache;
  log: ChangeLog;
  outside: OutsideRecorder;
  writer: Writer;
}

/** Reads what is at a path now. If another program has changed it, that is recorded and announced first (W7). */
export class Reader {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Without `keep`, a document that is not in the cache stays out of it. */
  look(path: DocumentPath, { keep = true } = {}): Found {
    const { access, announcer, cache, log, outside, writer } = this.#parts;
    writer.settle();
    const real = access.realOf(path);
    let stats = statOf(real);
    if (stats?.size === 0n && (log.heads.at(path)?.version ?? NO_FILE) !== NO_FILE) stats = statOnceRefilled(real);
    const stamp = stampOf(stats);
    const last = cache.get(path);
    const now: Found = { stamp };
    if (last && stamp !== null && stamp === last.stamp) {
      cache.put(path, last);
      return last;
    }
    try {
      // What was a file may have become a symlink to somewhere that is not ours to read.
      if (stats && access.locate(path, { agent: false }).path !== path) throw new Overtaken(path);
      const bytes = stats && readBytes(path, real, stats);
      const version = bytes && versionOf(bytes);
      if (bytes && version)
        now.snapshot = last?.snapshot?.version === version ? last.snapshot : decode(path, bytes, version);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      now.failure = error;
    }
    let change: OutsideChange | undefined;
    try {
      if (!now.failure) change = outside.record(path, last, now, stats);
    } catch (error) {
      cache.drop(path);
      return { ...now, unrecorded: error };
    }
    if (keep || last) cache.put(path, now);

    if (change?.move) announcer.move(change.move);
    if (change?.transition && !last?.failure)
      announcer.step(change.transition, OUTSIDE_ACT, change.receipt ?? undefined);
    else if (last && (last.snapshot !== now.snapshot || last.failure?.message !== now.failure?.message))
      announcer.reset(path);
    if (change?.receipt) announcer.recorded.emit(change.receipt, change.transition);
    return now;
  }
}
