import { firstLine } from "../../model/board/card.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { describeLines, NEW_LINK, type RemovedPointer } from "../../model/pointer.ts";
import { countLineBreaks, lineEnd } from "../../model/text.ts";
import { versionOf } from "../disk/disk.ts";
import { Extent } from "../kinds/extent.ts";
import type { Target } from "../kinds/kind.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";

interface Stored {
  path: DocumentPath;
  /** Where they began. A card has no line. */
  line?: number;
  text: string;
  at: number;
}

const REMOVED = "removed";
const MOST_KEPT = 1000;

/**
 * Lines that the person has pointed at after they left their file. No version need hold them, since a base may be git's
 * or have only one conversation's work taken out, so their words are kept. They can be read, and cover nothing of today.
 */
export class RemovedLines {
  readonly #records: Records;
  readonly #db: Database;

  constructor({ db, records }: { db: Database; records: Records }) {
    this.#db = db;
    this.#records = records;
  }

  add(path: DocumentPath, text: string, line?: number): RemovedPointer {
    const id = versionOf(JSON.stringify([path, line, text]));
    this.#records.set(REMOVED, id, { path, line, text, at: Date.now() } satisfies Stored);
    this.forget(MOST_KEPT);
    return { kind: "removed", path, id };
  }

  /** All but the newest, and those that an anchor holds (R1). */
  forget(kept = 0): void {
    const all = this.#records.list<Stored>(REMOVED).sort(([, a], [, b]) => b.at - a.at);
    const sql = "SELECT 1 FROM anchors WHERE kind = 'removed' AND standing ->> '$.pointer.id' = ?";
    for (const [id] of all.slice(kept)) if (!this.#db.get(sql, id)) this.#records.delete(REMOVED, id);
  }

  startOf({ id }: RemovedPointer): { line?: number; words: string } | undefined {
    const stored = this.#records.get<Stored>(REMOVED, id);
    return stored && { line: stored.line, words: stored.text.slice(0, lineEnd(stored.text, 0)) };
  }

  find(pointer: RemovedPointer): Target {
    const { path, id } = pointer;
    const stored = this.#records.get<Stored>(REMOVED, id);
    if (stored?.path !== path)
      throw new Refusal("POINTER_GONE", `Those removed lines of ${path} are not kept.`, NEW_LINK);
    const { line, text } = stored;
    const lines = line && describeLines({ from: { line }, to: { line: line + countLineBreaks(text) } });
    const read = () => ({
      scope: "passage-only" as const,
      label: `${lines ? `Former ${lines.toLowerCase()}` : "Former text"}, now removed`,
      excerpt: firstLine(text),
      parts: [text],
      seen: [],
      served: { characters: text.length },
      leftOut: {},
      outsideTextIncluded: false,
    });
    return { snapshot: new Snapshot(path, text), pointer, extent: Extent.ofRemoved(id), read };
  }
}
