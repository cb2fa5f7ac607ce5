import { lstatSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { BoardChange } from "../../model/board/types.ts";
import { applyChange, type TextChange } from "../../model/change/text.ts";
import { afterMove, type DocumentPath, folderOf, type Version } from "../../model/document.ts";
import { Refusal, systemReason } from "../../model/errors.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Attributes, attributesOf } from "../disk/attributes.ts";
import { type Disk, stampOf, statOf, temporaryOf, versionOf } from "../disk/disk.ts";
import { type Mark, markOf, mayBeSameFile } from "../disk/identity.ts";
import { isInOtherCase } from "../disk/paths.ts";
import { isInTrash, type Trash } from "../disk/trash.ts";
import type { EventBus, Notices } from "../events.ts";
import { editingOf } from "../kinds/handlers.ts";
import type { Transition } from "../kinds/kind.ts";
import { checkSize, Snapshot } from "../kinds/snapshot.ts";
import { type Act, type Edit, isUndoing, type Move, TYPING } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { AHEAD, type Digest, digesting, PENDING, patchOf, type Step } from "../log/steps.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import type { DocumentCache, Found } from "./cache.ts";
import { type Fate, isPutOff, putOffMove, reportInterruptedMove } from "./interrupted-move.ts";
import { noteLeftTemporaries } from "./left-temporaries.ts";

interface Parts {
  access: Access;
  cache: DocumentCache;
  db: Database;
  disk: Disk;
  events: EventBus;
  log: ChangeLog;
  notices: Notices;
  records: Records;
  trash: Trash;
}

/** One document's part in a write, worked out but not yet begun. */
export interface Prepared extends Transition {
  real: string;
  /** Of the file that was read, and once the write is done, of the file that it made. */
  stamp: string | null;
  revives?: number;
  digest?: Digest;
  /** Those that it had when we deleted it, for an undo of that. They are found as the intent is recorded. */
  attributes?: Attributes;
  /** Brings the parsed board up to date, once the file is. */
  commit?(): void;
}

/** What is still needed of a prepared edit once it is staged. */
export interface Landing extends Pick<Prepared, "path" | "real" | "stamp" | "modes"> {
  before?: Pick<Snapshot, "version">;
  after?: Pick<Snapshot, "size">;
}

export type Intent = Pick<Step, "id" | "receipt" | "document" | "path" | "moved_from" | "after">;
export type Done = Intent & { mark: Mark };

export function notSaved(path: DocumentPath | undefined, error: unknown, { isBegun = false } = {}): Refusal {
  if (error instanceof Refusal) return error;
  return new Refusal(
    "SAVE_FAILED",
    `${path ?? "The change"} could not be saved (${systemReason(error)}).`,
    isBegun ? "Part of the change is made, and the rest will follow once saving works." : "Nothing was changed.",
  );
}

/** The file was replaced between our reading it and our writing it. Planning again settles that. */
export class Overtaken extends Refusal {
  constructor(path: DocumentPath) {
    super("CONFLICT", `Another program is writing ${path} at this moment.`, "Try again.");
  }
}

const newMode = (before?: number | null, after?: number | null): number | undefined =>
  after === before ? undefined : (after ?? undefined);

/** A file may have taken the place of one of its folders. */
const entryAt = (real: string) =>
  statOf(dirname(real))?.isDirectory() ? lstatSync(real, { throwIfNoEntry: false }) : undefined;
const isUnderFile = (real: string): boolean => {
  const folder = statOf(dirname(real));
  return folder ? !folder.isDirectory() : dirname(real) !== real && isUnderFile(dirname(real));
};
const entryNamed = (real: string) => (isInOtherCase(real) ? undefined : entryAt(real));

/** What an edit makes of one snapshot. It is the long part of preparing, and changes nothing. */
export interface Draft extends Pick<Transition, "before" | "board"> {
  after: Snapshot;
  text: TextChange;
  digest: Digest;
  /** For a board: hands its parsed form on to `after`, and gives all that it gained. */
  commit?(): BoardChange;
}

export function* drafting(edit: Edit, before: Snapshot | undefined): Work<Draft> {
  const { path } = edit;
  const base = before ?? new Snapshot(path, "");
  const { compare } = editingOf(base);
  const splice = edit.board && (yield* base.boardFile.preparing(edit.board));
  const text = splice?.text ?? edit.text ?? [];
  yield;
  const bytes = base.encoded;
  yield;
  const encoded = bytes.with(text);
  checkSize(path, encoded.byteLength);
  const after = new Snapshot(path, encoded);
  yield;
  const board = edit.board ?? compare?.(base, after);
  const digest = yield* digesting({ path, before, after, text, board });
  const commit =
    splice &&
    (() => {
      const gained = splice.commit();
      after.inheritBoard(base);
      return [...(edit.board ?? []), ...gained];
    });
  return { before, after, text, board, digest, commit };
}

export function prepareEdit(edit: Edit, real: string, { snapshot: before, stamp }: Found, ahead?: Draft): Prepared {
  const { path, revives } = edit;
  const { mode } = markOf(revives ? undefined : statOf(real));
  const modes = { before: mode, after: edit.remove ? null : (edit.mode ?? mode) };
  if (edit.remove) {
    const base = before ?? new Snapshot(path, "");
    // It refuses a kind that we only read.
    editingOf(base);
    return { path, real, stamp, before, after: undefined, modes, text: [{ at: 0, remove: base.text, insert: "" }] };
  }
  const { commit, ...draft } = ahead && ahead.before === before ? ahead : finish(drafting(edit, before));
  const prepared: Prepared = { ...draft, path, real, stamp, modes, revives };
  if (commit)
    prepared.commit = () => {
      prepared.board = commit();
    };
  return prepared;
}

/** Steps land in order, and a later one may have taken an earlier one's file away, or filled the place that it left. */
function passedAmong(steps: Step[]): Set<Step> {
  const [passed, filled, emptied] = [new Set<Step>(), new Set<DocumentPath>(), new Set<DocumentPath>()];
  for (const step of steps.toReversed()) {
    const { path, moved_from } = step;
    if (filled.has(moved_from ?? path) || (moved_from === null ? emptied.size > 0 : emptied.has(path)))
      passed.add(step);
    filled.add(path);
    if (moved_from !== null) emptied.add(moved_from);
  }
  return passed;
}

/** For each edit of a file that later moves among these steps took along, the same edit at the file's new place. */
function carriedAmong(steps: Step[]): Map<Step, Step> {
  const moves = steps.filter(({ moved_from }) => moved_from !== null);
  const edits = moves.length > 0 ? steps.filter((step) => step.document !== null && step.before && step.after) : [];
  const follow = (step: Step) =>
    moves.reduce(
      (path, move) => (move.id > step.id ? afterMove(path, move.moved_from ?? "", move.path) : path),
      step.path,
    );
  return new Map(edits.map((step) => [step, { ...step, path: follow(step) }]));
}

/** The steps of a write that touch the disk and the database, in an order that start-up can finish after a crash (W1, W2). */
export class Writer {
  /** The move of a long write that has begun to land its boards, whose cards name the new place already. */
  moveAhead: Move | undefined;
  /** An intent may be open. Nothing is read or written until it has been settled. */
  #unsettled = true;
  #isStarting = true;
  /** The receipt of a long write that is under way, whose intents are its own to settle. */
  #underWay: ReceiptId | undefined;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Returns once the files hold the whole group. Throws if they hold none of it, or if the rest has to wait. */
  write(act: Act, edits: Prepared[], moves: Move[], revived: Prepared[]): ReceiptId {
    const { disk } = this.#parts;
    const first = edits[0]?.path ?? moves[0]?.from ?? revived[0]?.path;
    let receipt: ReceiptId;
    let landed = 0;
    const marks: Mark[] = [];
    const land = (edit: Prepared) => {
      this.put(edit);
      marks[landed++] = this.markLanded(edit);
    };
    const checkUnchanged = (edit: Prepared) => {
      if (!this.isUnchanged(edit)) throw new Overtaken(edit.path);
    };
    try {
      this.#unsettled = true;
      const intent = this.#recordIntent(act, edits, moves, revived);
      receipt = intent.receipt;
      for (const edit of edits) this.stage(edit);
      edits.forEach(checkUnchanged);
      finish(this.checkingPlaces(edits, moves, revived));
      try {
        edits.forEach(land);
        for (const { from, to } of moves) {
          disk.move(this.realOf(from), this.realOf(to));
          landed++;
        }
        for (const edit of revived) {
          this.stage(edit);
          checkUnchanged(edit);
          land(edit);
        }
        for (const path of new Map(intent.steps.map(({ path }) => [folderOf(path), path])).values())
          disk.syncFolderOf(this.realOf(path));
        this.markDone(intent.steps.map((step, index) => ({ ...step, mark: marks[index] ?? markOf(undefined) })));
        this.#unsettled = false;
      } catch (error) {
        if (landed === 0) throw error;
        // Some files have changed, so finish the group instead of undoing it. If they all have, the write stands.
        if (!this.#trySettle() && landed < intent.steps.length) throw error;
      }
    } catch (error) {
      if (landed === 0) this.#trySettle();
      throw notSaved(first, error, { isBegun: landed > 0 });
    }
    return receipt;
  }

  /** Records some more of a long write's intents. It must `release` them in the end. */
  intendAhead(act: Act, edits: Prepared[], moves: Move[]): { receipt: ReceiptId; steps: Intent[] } {
    const intent = this.#recordIntent(act, edits, moves, [], AHEAD);
    this.#underWay = intent.receipt;
    return intent;
  }

  /** Puts a long write's move after all the steps that there are by now. */
  intendAgain(act: Act, { id, receipt }: Intent, move: Move): Intent {
    return this.#parts.db.transaction(() => {
      this.#parts.log.steps.drop(id);
      return this.intendAhead({ ...act, joins: receipt ?? undefined }, [], [move]).steps[0] as Intent;
    });
  }

  release({ isSettled }: { isSettled: boolean }): void {
    this.#underWay = this.moveAhead = undefined;
    this.#unsettled ||= !isSettled;
  }

  stage({ real, after, modes, attributes }: Prepared): void {
    if (after) this.#parts.disk.stage(real, after.encoded.buffers, newMode(modes?.before, modes?.after), attributes);
  }

  /** The moment at which the file changes. Call `markLanded` next. */
  put({ real, after }: Landing): void {
    if (after) this.#parts.disk.replace(real);
    else this.#parts.disk.remove(real);
  }

  markLanded(edit: Landing): Mark {
    this.#parts.disk.rejoin(edit.real);
    const stats = statOf(edit.real);
    edit.stamp = stats && Number(stats.size) === edit.after?.size ? stampOf(stats) : null;
    return markOf(stats, edit.stamp);
  }

  /** Finishes each open intent that has reached a file, and withdraws each that has not. */
  settle(): void {
    if (!this.#unsettled) return;
    const { cache, events } = this.#parts;
    for (const path of this.#closeIntents()) {
      cache.drop(path);
      events.emit("document.reset", { path });
    }
  }

  #closeIntents(): DocumentPath[] {
    const { db, disk, log, notices, records } = this.#parts;
    const open = log.steps.pending().filter(({ receipt }) => receipt !== this.#underWay);
    if (this.#isStarting)
      noteLeftTemporaries(
        records,
        open.flatMap(({ path, document, after }) => (document !== null && after ? this.realOf(path) : [])),
      );
    for (const [receipt, steps] of Map.groupBy(open, (step) => step.receipt)) {
      const last = steps.findLastIndex((step) => this.#hasLanded(step));
      const isBegun = last >= 0 || (steps[0]?.pending === AHEAD && log.receipts.standing(receipt ?? 0) !== undefined);
      const passed = passedAmong(steps.slice(0, last + 1));
      const carried = carriedAmong(steps.slice(0, last + 1));
      const changed = new Map<DocumentPath, DocumentPath>();
      const waits = this.#isStarting && putOffMove(this.#parts, steps, isBegun, (step) => this.#fateOf(step));
      const settle = (step: Step) => (waits && isPutOff(step) ? this.#hasLanded(step) : this.#finish(step, changed));
      const isDone = (step: Step) => {
        const now = carried.get(step);
        // The person may have made the move by hand since, ahead of the edits that were to come before it.
        if (now && passed.has(step) && this.#isWaiting(now)) return this.#finish(now, changed);
        return passed.has(step) || settle(step);
      };
      const done = new Set(steps.filter((step) => isBegun && isDone(step)));
      // A folder whose pages were finished first may have moved since.
      for (const path of changed.values()) if (statOf(dirname(this.realOf(path)))) disk.syncFolderOf(this.realOf(path));
      for (const step of steps.toReversed()) disk.discard(this.realOf(step.path));
      for (const [step, { path }] of carried) if (path !== step.path) disk.discard(this.realOf(path));
      db.transaction(() => {
        for (const step of steps.filter((each) => !done.has(each))) {
          log.steps.drop(step.id);
          if (receipt !== null && isBegun) log.receipts.setLeft(receipt, step.moved_from ?? step.path);
        }
        this.markDone(Array.from(done, (step) => ({ ...step, mark: markOf(statOf(this.realOf(step.path)), null) })));
        if (receipt === null) return;
        log.receipts.dropIfEmpty(receipt);
        if (!waits) reportInterruptedMove(log, notices, receipt, steps);
      });
    }
    this.#unsettled = this.#isStarting = false;
    return open.map((step) => step.path);
  }

  #trySettle(): boolean {
    try {
      this.#closeIntents();
      return true;
    } catch (error) {
      console.error(error);
      return false;
    }
  }

  #recordIntent(act: Act, edits: Prepared[], moves: Move[], revived: Prepared[], pending = PENDING) {
    const { deletedAttributes, heads, madeFolders, receipts, steps } = this.#parts.log;
    return this.#parts.db.transaction(() => {
      const documentOf = ({ path, revives }: Prepared) => revives ?? heads.at(path)?.id ?? heads.addAbsent(path);
      const typedIn = act.tool === TYPING && edits[0] ? documentOf(edits[0]) : undefined;
      const receipt = act.joins || (typedIn && receipts.openForTyping(typedIn)) || receipts.add(act, "change");
      const owner = { act, receipt, pending };
      const addEdit = (edit: Prepared) => {
        const [document, after] = [documentOf(edit), edit.after?.version ?? null];
        if (!edit.before && isUndoing(act)) edit.attributes = deletedAttributes.of(steps.lastId(document));
        const id = steps.add(owner, document, edit, edit.digest);
        if (!edit.after) deletedAttributes.note(id, attributesOf(edit.real));
        return { id, receipt, document, path: edit.path, moved_from: null, after };
      };
      const addMove = (move: Move) => ({
        id: steps.addMove(owner, move, heads.at(move.from)?.version ?? ""),
        receipt,
        document: null,
        path: move.to,
        moved_from: move.from,
        after: null,
      });
      const added = [...edits.map(addEdit), ...moves.map(addMove), ...revived.map(addEdit)];
      for (const [index, { id, path }] of added.entries())
        if (!edits[index]?.before && !isInTrash(path))
          madeFolders.note(id, path, (folder) => !statOf(this.realOf(folder)));
      return { receipt, steps: added };
    });
  }

  markDone(done: Done[], { isFirst = true } = {}): void {
    const { heads, mentions, receipts, steps } = this.#parts.log;
    this.#parts.db.transaction(() => {
      for (const step of done) {
        steps.confirm(step.id);
        if (step.document !== null) {
          heads.set(step.document, step.after, step.mark);
          heads.place(step.document, step.path);
        }
        if (step.moved_from === null) continue;
        const move = { from: step.moved_from, to: step.path };
        heads.move(move);
        if (step.receipt) mentions.moveSince(step.receipt, step.id, move);
      }
      if (isFirst && done[0]?.receipt) receipts.applyUndoes(done[0].receipt);
    });
  }

  isUnchanged({ real, stamp, before, modes }: Landing): boolean {
    const stats = statOf(real);
    if (stamp !== null && stampOf(stats) === stamp) return true;
    return this.#versionAt(real) === (before?.version ?? null) && (!before || markOf(stats).mode === modes?.before);
  }

  /** Each move and revival is judged by what the steps before it will have left. */
  *checkingPlaces(edits: Landing[], moves: Move[], revived: { path: DocumentPath }[]): Work {
    const isFilled = new Map(edits.map(({ path, after }) => [path, after !== undefined]));
    const fill = (to: DocumentPath, isItself = false) => {
      if (isFilled.get(to) ?? (entryAt(this.realOf(to)) && !isItself))
        throw new Refusal("CONFLICT", `${to} already exists.`, "Choose another name, or move that first.");
      isFilled.set(to, true);
    };
    for (const { from, to } of moves) {
      if (!(isFilled.get(from) ?? entryNamed(this.realOf(from))))
        throw new Refusal(
          "NOT_FOUND",
          isInTrash(from) ? `${to} is no longer in the trash.` : `${from} does not exist.`,
        );
      // Where case does not count, a rename that changes only case finds the file itself in its way.
      fill(to, from.toLowerCase() === to.toLowerCase() && isInOtherCase(this.realOf(to)));
      isFilled.set(from, false);
      yield;
    }
    for (const { path } of revived) fill(path);
  }

  #hasLanded(step: Step): boolean {
    const holder = this.#parts.log.heads.at(step.path);
    // The file that was to make way for it is still there.
    if (holder && holder.id !== step.document && mayBeSameFile(holder, statOf(this.realOf(step.path)))) return false;
    if (step.moved_from !== null)
      return !!entryNamed(this.realOf(step.path)) && !entryNamed(this.realOf(step.moved_from));
    const real = this.realOf(step.path);
    if (step.before === step.after && markOf(statOf(real)).mode !== step.mode_after) return false;
    return this.#versionAt(real) === step.after;
  }

  #fateOf(step: Step): Fate {
    if (this.#hasLanded(step)) return "landed";
    const real = this.realOf(step.path);
    if (step.moved_from !== null || this.#versionAt(real) === step.before) return "waiting";
    // Landing uses up the staged file, and is recorded before any later step is.
    const hasNot = this.#isStaged(real, step) || this.#parts.log.steps.lastId(step.document ?? 0) > step.id;
    return hasNot ? "overtaken" : "unknown";
  }

  /** Whether the disk shows that an edit has not landed. */
  #isWaiting(step: Step): boolean {
    const real = this.realOf(step.path);
    return this.#isStaged(real, step) || (step.before !== step.after && this.#versionAt(real) === step.before);
  }

  /** False when the file is neither as before nor as after: another program has written it since. */
  #finish(step: Step, changed: Map<DocumentPath, DocumentPath>): boolean {
    if (this.#hasLanded(step)) return true;
    const real = this.realOf(step.path);
    if (step.moved_from !== null) {
      if (entryAt(real) || !entryAt(this.realOf(step.moved_from)) || isUnderFile(real)) return false;
      this.#parts.disk.move(this.realOf(step.moved_from), real);
    } else if (this.#versionAt(real) !== step.before) return false;
    else if (step.after === null) this.#parts.disk.remove(real);
    else {
      // Syncing thousands of files again would keep the daemon from starting. One that was staged is synced.
      const isStaged = step.pending === AHEAD && this.#isStaged(real, step);
      const before = step.before === null || isStaged ? "" : readFileSync(real, "utf8");
      const mode = newMode(step.mode_before, step.mode_after);
      if (!isStaged) {
        const attributes = step.before === null ? this.#attributesFor(step) : undefined;
        this.#parts.disk.stage(real, [Buffer.from(applyChange(before, patchOf(step)))], mode, attributes);
      }
      this.#parts.disk.replace(real);
    }
    changed.set(folderOf(step.path), step.path);
    return true;
  }

  /** Only an undo names the mode of a file that it makes. */
  #attributesFor({ document, mode_after }: Step): Attributes | undefined {
    const { deletedAttributes, steps } = this.#parts.log;
    return mode_after === null ? undefined : deletedAttributes.of(steps.lastId(document ?? 0));
  }

  #isStaged(real: string, { after }: Step): boolean {
    return entryAt(temporaryOf(real))?.isFile() === true && this.#versionAt(temporaryOf(real)) === after;
  }

  #versionAt(real: string): Version | null {
    return statOf(real)?.isFile() ? versionOf(readFileSync(real)) : null;
  }

  realOf(path: DocumentPath): string {
    return isInTrash(path) ? this.#parts.trash.realOf(path) : this.#parts.access.realOf(path);
  }
}
