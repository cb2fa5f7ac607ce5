import { Board } from "../../model/board/board.ts";
import { groupByLines, linesOf } from "../../model/change/lines.ts";
import { composeAll, composeChanges, mapOffset, touches } from "../../model/change/map.ts";
import { applyChange, hunkEnd, invertChange, type TextChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { offsetConverter, plainText } from "../../model/page/endings.ts";
import { isAgent, type ReceiptId } from "../../model/receipt.ts";
import { countLineBreaks, withLineFeeds } from "../../model/text.ts";
import { textOf } from "../../model/tool.ts";
import type { HunkView, ItemView, ReceiptDetail, UnseenHunk } from "../../model/wire/history.ts";
import { finish, type Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import { itemTeller } from "../kinds/item-words.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { shareOutside } from "../log/sides.ts";
import { boardChangeOf, partKey, patchOf, type Step } from "../log/steps.ts";
import { FEW, mapping } from "../slices.ts";
import type { Database } from "../state/database.ts";
import { groupKey, netMarks } from "./net-marks.ts";
import { inRoundTrips } from "./standing.ts";

interface Parts {
  db: Database;
  documents: Documents;
  events: EventBus;
  log: ChangeLog;
}

type Marks = Pick<Step, "id" | "unseen">;

const MOST_DETAILED_DOCUMENTS = 50;
const MOST_UNSEEN_STEPS = 200;

const isAllUnseen = ({ unseen }: Marks) => unseen !== null && !unseen.includes("-");

/** History as the person reads it: what a receipt served or changed, and which edits are still unseen. */
export class Review {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.events.on("document.changed", ({ path, by, text }) => {
      if (text && by.kind !== "person") parts.events.emit("history.unseen", { path });
    });
  }

  /** It pauses in a receipt of many files or cards. */
  *detailing(id: ReceiptId): Work<ReceiptDetail> {
    const { receipts, steps } = this.#parts.log;
    const receipt = receipts.get(id);
    if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`, "It may have been cleared.");
    const content = receipts.served(id);
    const pictures = content?.flatMap((block) =>
      block.type === "image" ? `data:${block.mimeType};base64,${block.data}` : [],
    );
    const runs = yield* steps.readingRuns(id);
    const summaries = yield* receipts.summarising(id, receipt.tool);
    const undone = receipts.undoneParts(id);
    const changes: ReceiptDetail["changes"] = [];
    for (const [index, change] of summaries.changes.entries()) {
      if (index > FEW) yield;
      const run = runs[index] ?? [];
      const own = undone.filter(({ part }) => run[0] && part.key === partKey(run[0]));
      const outsideFence = receipt.outsideFence ? shareOutside(run) : undefined;
      const summary = { ...change, outsideFence, undoneBy: own.find(({ part }) => !part.hunks)?.by };
      const undoneBy = (hunk: number) => own.find(({ part }) => part.hunks?.includes(hunk))?.by;
      if (change.move || index >= MOST_DETAILED_DOCUMENTS) changes.push(summary);
      else if (HANDLERS[kindOfPath(summary.path)].editing?.by === "items")
        changes.push({ ...summary, items: yield* this.#tellingItems(run) });
      else
        changes.push({
          ...summary,
          hunks: this.hunksOf(run)?.map((view) => ({ ...view, undoneBy: undoneBy(view.hunk) })),
        });
    }
    // During a pause it may have been cleared, or have gained or lost files.
    if (!receipts.standing(id) || runs.length !== summaries.changeCount) return finish(this.detailing(id));
    return { receipt, changes, served: content && { text: textOf({ content }), pictures: pictures ?? [] } };
  }

  /** For steps of one page that follow each other. */
  hunksOf(run: Step[]): HunkView[] | undefined {
    const before = run[0] && this.#textBefore(run[0]);
    if (before === undefined) return undefined;
    let line = 1;
    let counted = 0;
    return groupByLines(before, composeAll(run.map(patchOf))).map((group, hunk) => {
      const lines = linesOf(before, group);
      line += countLineBreaks(before.slice(counted, lines.at));
      counted = lines.at;
      return { hunk, line, before: plainText(lines.before), after: plainText(lines.after) };
    });
  }

  unseen(path: DocumentPath): { version: Version; hunks: UnseenHunk[] } {
    const { db, documents, log } = this.#parts;
    const { text, version } = documents.read(path);
    const document = log.heads.at(path)?.id ?? 0;
    const oldest = db.get<{ id: number | null }>(
      "SELECT min(id) AS id FROM (SELECT id FROM changes WHERE document = ? AND unseen IS NOT NULL ORDER BY id DESC LIMIT ?)",
      document,
      MOST_UNSEEN_STEPS,
    )?.id;
    const steps = oldest ? log.steps.recent(document, oldest - 1) : [];
    const marks = this.#marksAlong(steps, text);
    // The halves of a round trip need not cancel hunk by hunk, and would then seem to have edited what came before.
    for (const counts of [() => true, isAllUnseen]) {
      const aside = new Set(inRoundTrips(steps.toReversed(), counts));
      const direct = aside.size > 0 ? steps.filter((step) => !aside.has(step)) : [];
      for (const [key, mark] of this.#marksAlong(direct, text)) marks.set(key, mark);
    }
    const hunks = netMarks(steps, marks).sort((a, b) => a.from - b.from || a.to - b.to);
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
  keepMark(path: DocumentPath, receipt: ReceiptId, hunk: number): void {
    const marks = unlessRefused(() => this.unseen(path).hunks) ?? [];
    const { covers = [] } = marks.find((mark) => mark.receipt === receipt && mark.hunk === hunk) ?? {};
    for (const each of [...covers, { receipt, hunk }]) this.keep(path, each.receipt, each.hunk);
  }

  /** Marks those groups of a file's steps as seen. */
  mark(path: DocumentPath, steps: Marks[], isSeen: (step: number, group: number) => boolean = () => true): void {
    const { db, events } = this.#parts;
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
    });
    events.emit("history.unseen", { path });
  }

  /** The marks of single steps, by `groupKey`. The steps are newest first, and lead to `text`. */
  #marksAlong(steps: Step[], text: string): Map<string, UnseenHunk> {
    const { log } = this.#parts;
    const marks = new Map<string, UnseenHunk>();
    let later: TextChange = [];
    let passed: TextChange[] = [];
    for (const step of steps) {
      if (step.patch === null) break;
      const patch = patchOf(step);
      const receipt = step.unseen === null || step.receipt === null ? undefined : log.receipts.get(step.receipt);
      // A file that is new as a whole has nothing to mark.
      if (receipt && !receipt.undoneBy && step.before !== null && step.after !== null && step.board === null) {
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
          const deletions = group
            .filter(({ insert }) => insert)
            .map(({ at, insert }) => ({ at: from + at - first.at, text: withLineFeeds(insert) }));
          const client = isAgent(receipt.conversation) ? receipt.conversation.client : "Another program";
          marks.set(groupKey(step, hunk), { from, to, receipt: receipt.id, hunk, removed, deletions, client });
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

  #tellingItems(run: Step[]): Work<ItemView[]> {
    const { documents, log } = this.#parts;
    const path = log.heads.byId(run[0]?.document ?? 0)?.path;
    const board = path && !isInTrash(path) ? unlessRefused(() => documents.find(path)?.boardFile.board) : undefined;
    const change = run.flatMap((step) => boardChangeOf(step) ?? []);
    return mapping(change, itemTeller(board ?? new Board(), change));
  }

  #textBefore(step: Step): string | undefined {
    const { documents, log } = this.#parts;
    const stale = log.heads.byId(step.document ?? 0);
    const today = stale && !isInTrash(stale.path) ? unlessRefused(() => documents.find(stale.path)) : undefined;
    const head = log.heads.byId(step.document ?? 0);
    if (!head) return undefined;
    const text = head.version === null ? "" : (today?.version === head.version ? today : log.heads.rebuild(head))?.text;
    const since = log.steps.after(head.id, step.id - 1);
    if (text === undefined || !leadTo(since, head.version)) return undefined;
    return applyChange(text, invertChange(composeAll(since.map(patchOf))));
  }
}
