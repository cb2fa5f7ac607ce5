import { composeAll, composeChanges, mapOffset, replacementsOf, touches } from "../../model/change/map.ts";
import { applyChange, type Hunk, hunkEnd, invertChange, rangeOf, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { offsetConverter } from "../../model/page/endings.ts";
import { isAgent, type Receipt, type ReceiptId } from "../../model/receipt.ts";
import { withLineFeeds } from "../../model/text.ts";
import type { UnseenHunk } from "../../model/wire/history.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import type { ChangeLog } from "../log/log.ts";
import { patchOf, type Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { keptParts, setKeptParts } from "./kept-parts.ts";
import { groupKey, groupOf, keyOf, needsNetMarks, netMarks } from "./net-marks.ts";
import { areMany, type Piece } from "./pieces.ts";
import { chooseUnseen, inRoundTrips, type Source, tracing } from "./standing.ts";

interface Parts {
  db: Database;
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
  records: Records;
}

type Marks = Pick<Step, "id" | "unseen">;

interface Unseen {
  text: string;
  version: Version;
  /** Since the oldest unseen one, newest first. */
  steps: Step[];
  /** What is left of them. */
  pieces?: Piece<Source>[];
}

const MOST_UNSEEN_STEPS = 200;

const isAllUnseen = ({ unseen }: Marks) => unseen !== null && !unseen.includes("-");

const clientOf = ({ conversation }: Receipt) => (isAgent(conversation) ? conversation.client : "Another program");

const placeOf = ({ at, remove, insert }: Hunk) => JSON.stringify([at, remove, insert]);

/** Which edits the person has yet to see. */
export class Review {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on("document.changed", ({ path, by, text }) => {
      if (text && by.kind !== "person") parts.events.emit("history.unseen", { path });
    });
  }

  *findingUnseen(path: DocumentPath): Work<{ version: Version; hunks: UnseenHunk[] }> {
    const { text, version, steps, pieces } = yield* this.#standingNow(path);
    const receiptOf = this.#markedReceipts();
    const net = (pieces ? netMarks(text, pieces) : []).flatMap(({ source, pieces: own, ...mark }) => {
      const receipt = receiptOf(source.step);
      if (!receipt) return [];
      const client = clientOf(receipt);
      const isOthers = ({ step }: Source) => clientOf(receiptOf(step) ?? receipt) !== client;
      const isOfSeveral = own.some(({ sources }) => sources.some(isOthers)) || undefined;
      return { ...mark, receipt: receipt.id, hunk: groupOf(source), client, isOfSeveral };
    });
    const hunks = (pieces ? net : this.#marksAlong(steps, text)).sort((a, b) => a.from - b.from || a.to - b.to);
    const toPlain = offsetConverter(text, "plain");
    for (const hunk of hunks) {
      hunk.from = toPlain(hunk.from);
      hunk.to = toPlain(hunk.to);
      for (const deletion of hunk.deletions) deletion.at = toPlain(deletion.at);
    }
    return { version, hunks };
  }

  keep(path: DocumentPath, receipt?: ReceiptId, hunk?: number): void {
    const { db, log } = this.#parts;
    const steps = db.all<Marks>(
      "SELECT id, unseen FROM changes WHERE document = ?1 AND unseen IS NOT NULL AND (?2 IS NULL OR receipt = ?2)",
      log.heads.at(path)?.id ?? 0,
      receipt ?? null,
    );
    this.mark(path, steps, (_, group) => hunk === undefined || hunk === group);
  }

  /** Keeps all that one of the editor's marks shows. */
  *keepingMark(path: DocumentPath, receipt: ReceiptId, hunk: number): Work {
    const isThere = unlessRefused(() => this.#parts.documents.find(path));
    const { text = "", steps = [], pieces = [] } = isThere ? yield* this.#standingNow(path) : {};
    const kept = netMarks(text, pieces)
      .filter(({ source }) => source.step.receipt === receipt && groupOf(source) === hunk)
      .flatMap((mark) => mark.pieces);
    const groups = new Set(kept.flatMap(({ sources }) => sources.map(keyOf)));
    const mark = () => this.mark(path, steps, (step, group) => groups.has(groupKey(step, group)));
    if (kept.length === 0) this.keep(path, receipt, hunk);
    else this.keepExactly(path, pieces, kept, mark, () => finish(this.#standing(path, true)).pieces ?? []);
  }

  /**
   * Keeps some of the pieces, and leaves the others as they are. A group of a step's hunks may have a part in other
   * pieces too, or have cancelled some, so what `mark` sets stays only if `standing` then gives just those others. With
   * many others that would take too long to see, and the kept places are stored at once.
   */
  keepExactly(path: DocumentPath, pieces: Hunk[], kept: Hunk[], mark: () => void, standing: () => Hunk[]): void {
    const { db, events, log, records } = this.#parts;
    const document = log.heads.at(path)?.id ?? 0;
    const parts = keptParts(records, document);
    const [last] = log.steps.recent(document, 0, 1);
    const starts = Map.groupBy(kept, ({ at }) => at);
    const others = pieces.filter((piece) => !starts.get(piece.at)?.some((each) => placeOf(each) === placeOf(piece)));
    const isMarkedExactly = () => {
      const marks = db.all<Marks>("SELECT id, unseen FROM changes WHERE document = ? AND unseen IS NOT NULL", document);
      mark();
      if (standing().map(placeOf).join() === others.map(placeOf).join()) return true;
      for (const { id, unseen } of marks) db.run("UPDATE changes SET unseen = ? WHERE id = ?", unseen, id);
      return false;
    };
    db.transaction(() => {
      if (!last) return mark();
      if (!areMany(others) && isMarkedExactly()) return;
      const part = { step: last.id, version: last.after, ranges: kept.map(rangeOf) };
      setKeptParts(records, document, [...parts, part]);
    });
    events.emit("history.unseen", { path });
  }

  /** Marks those groups of a file's steps as seen. */
  mark(path: DocumentPath, steps: Marks[], isSeen: (step: number, group: number) => boolean = () => true): void {
    const { db, events, log, records } = this.#parts;
    db.transaction(() => {
      const trips = this.#unseenTrips(path);
      let splitsTrip = false;
      for (const { id, unseen } of steps) {
        if (unseen === null) continue;
        const sizes = (JSON.parse(unseen) as number[]).map((size, group) =>
          isSeen(id, group) ? -Math.abs(size) : size,
        );
        const marks = sizes.some((size) => size > 0) ? JSON.stringify(sizes) : null;
        db.run("UPDATE changes SET unseen = ? WHERE id = ?", marks, id);
        splitsTrip ||= marks === null && trips.has(id);
      }
      // Half of a round trip, left unseen by itself, would show all that it brought back as new.
      if (splitsTrip) for (const id of trips) db.run("UPDATE changes SET unseen = NULL WHERE id = ?", id);
      const document = log.heads.at(path)?.id ?? 0;
      if (!db.get("SELECT 1 FROM changes WHERE document = ? AND unseen IS NOT NULL", document))
        setKeptParts(records, document, []);
    });
    events.emit("history.unseen", { path });
  }

  /** With thousands of pieces it pauses, and works them out again if the file was saved or marked meanwhile. */
  *#standingNow(path: DocumentPath): Work<Unseen> {
    const { documents, events, log } = this.#parts;
    const lastStep = () => log.steps.lastId(log.heads.at(path)?.id ?? 0);
    let isMarked = false;
    const stop = events.on("history.unseen", (marked) => {
      isMarked ||= marked.path === path;
    });
    try {
      const found = yield* this.#standing(path);
      if (!found.pieces) return found;
      if (areMany(found.pieces)) yield;
      const isSaved = documents.read(path).version !== found.version || lastStep() !== found.steps[0]?.id;
      return isSaved || isMarked ? finish(this.#standing(path)) : found;
    } finally {
      stop();
    }
  }

  /** It has the pieces if the marks need them, or if `isWanted`. */
  *#standing(path: DocumentPath, isWanted = false): Work<Unseen> {
    const { db, documents, log, records } = this.#parts;
    const { text, version } = documents.read(path);
    const document = log.heads.at(path)?.id ?? 0;
    const oldest = db.get<{ id: number | null }>(
      "SELECT min(id) AS id FROM (SELECT id FROM changes WHERE document = ? AND unseen IS NOT NULL ORDER BY id DESC LIMIT ?)",
      document,
      MOST_UNSEEN_STEPS,
    )?.id;
    const steps = oldest ? log.steps.recent(document, oldest - 1) : [];
    const kept = keptParts(records, document);
    const receiptOf = this.#markedReceipts();
    const choose = (step: Step) => receiptOf(step) && chooseUnseen(step);
    if (!isWanted && !needsNetMarks(steps, text, kept)) return { text, version, steps };
    // A change that has been edited since no longer counts as unseen.
    const { pieces } = yield* tracing(steps.toReversed(), choose, { text, kept, forgets: () => true });
    return { text, version, steps, pieces };
  }

  /** Gives the receipt of a step that may have marks. A file that is new as a whole has nothing to mark. */
  #markedReceipts(): (step: Step) => Receipt | undefined {
    const known = new Map<ReceiptId, Receipt | undefined>();
    return ({ receipt: id, unseen, before, after, board }) => {
      if (id === null || unseen === null || before === null || after === null || board !== null) return undefined;
      if (!known.has(id)) known.set(id, this.#parts.log.receipts.get(id));
      return known.get(id)?.undoneBy ? undefined : known.get(id);
    };
  }

  /** The marks of single steps. The steps are newest first, and lead to `text`. */
  #marksAlong(steps: Step[], text: string): UnseenHunk[] {
    const receiptOf = this.#markedReceipts();
    const marks: UnseenHunk[] = [];
    let later: TextChange = [];
    let passed: TextChange[] = [];
    for (const step of steps) {
      if (step.patch === null) break;
      const patch = patchOf(step);
      const receipt = receiptOf(step);
      if (receipt) {
        later = composeChanges(composeAll(passed.reverse()), later);
        passed = [];
        const inverse = invertChange(patch);
        let done = 0;
        (JSON.parse(step.unseen ?? "[]") as number[]).forEach((size, hunk) => {
          const group = inverse.slice(done, done + Math.abs(size));
          done += group.length;
          const [first, last] = [group[0], group.at(-1)];
          // A hunk that has been edited since no longer counts as unseen.
          if (size < 0 || !first || !last || touches(later, { from: first.at, to: hunkEnd(last) })) return;
          const to = mapOffset(hunkEnd(last), later);
          const from = to - (hunkEnd(last) - first.at);
          const removed = withLineFeeds(applyChange(text.slice(from, to), group, first.at));
          const deletions = replacementsOf(group)
            .filter(({ insert }) => insert)
            .map(({ at, insert }) => ({ at: from + at - first.at, text: withLineFeeds(insert) }));
          marks.push({ from, to, receipt: receipt.id, hunk, removed, deletions, client: clientOf(receipt) });
        });
      }
      passed.push(patch);
    }
    return marks;
  }

  #unseenTrips(path: DocumentPath): Set<number> {
    const { db, log } = this.#parts;
    const sql =
      "SELECT id, before, after, call_id, unseen FROM changes WHERE document = ? AND unseen IS NOT NULL ORDER BY id";
    return new Set(inRoundTrips(db.all<Step>(sql, log.heads.at(path)?.id ?? 0), isAllUnseen).map(({ id }) => id));
  }
}
