import { dirname } from "node:path";
import { type DocumentPath, folderOf, isAtOrUnder } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Disk, fileStamp, statAsSpelt, statOf, temporaryOf } from "../disk/disk.ts";
import { markOf } from "../disk/identity.ts";
import { reachableStats } from "../disk/paths.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Background } from "../events.ts";
import type { Act, Edit, Move } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { mapping } from "../slices.ts";
import type { Announcer } from "./announcer.ts";
import type { DocumentCache } from "./cache.ts";
import { inOrder } from "./moves.ts";
import type { Reader } from "./reader.ts";
import { type Done, type Intent, type Landing, notSaved, Overtaken, type Prepared, type Writer } from "./writer.ts";

interface Parts {
  access: Access;
  announcer: Announcer;
  background: Background;
  cache: DocumentCache;
  disk: Disk;
  log: ChangeLog;
  reader: Reader;
  writer: Writer;
  /** Undefined for an edit that changes nothing. */
  preparing(edit: Edit): Work<Prepared | undefined>;
}

interface Editing {
  intent: Intent;
  edit: Edit;
  file: Landing;
  /** Of its temporary file, whose name another save of that file uses too. */
  staged?: string;
  /** Kept only while a view shows the file, or the texts of all of them would be in memory at once. */
  shown?: Prepared;
}

interface Moving {
  intent: Intent;
  move: Move;
  /** The document that is to move, unless it is a folder. */
  document?: number;
}

type Entry = Editing | Moving;

/** Up to so many files are written in one piece. */
export const FEW_FILES = 20;

/** So many share a transaction. */
const BATCH = 16;

function* batchesOf<Item>(items: Item[]): Generator<Item[]> {
  for (let from = 0; from < items.length; from += BATCH) yield items.slice(from, from + BATCH);
}

function stagedAt(real: string): string | undefined {
  const stats = statOf(temporaryOf(real));
  return stats && fileStamp(stats);
}

/**
 * One change of many files, with pauses in which other calls are answered, and may write. It takes the steps of any
 * write (W1), each for all files before the next. Until `landing`, no document has changed and it can be withdrawn.
 * From then on it goes through, after a crash too. A file that is saved meanwhile is never written over: it is `left`.
 */
export class LongWrite {
  /** Absent until something is staged, and again if nothing lands. */
  receipt: ReceiptId | undefined;
  readonly left: (Edit | Move)[] = [];
  /** What the system said, if that is why the last move was left. */
  moveFailure: unknown;
  readonly #parts: Parts;
  readonly #act: Act;
  /** In the order in which they land. */
  readonly #entries = new Set<Entry>();
  /** The documents whose edits have landed. */
  readonly #changed = new Set<number>();
  /** The edits of boards that land with the moves, with no pause between. */
  #withMoves = new Set<Edit>();
  /** Its one move, if other boards may land ahead of that. */
  #onlyMove: Move | undefined;
  #isLanding = false;
  #hasLanded = false;

  constructor(parts: Parts, act: Act) {
    [this.#parts, this.#act] = [parts, act];
  }

  /** Records every intent and writes every temporary file. Then it looks which files are still as they were read. */
  *staging(edits: Edit[], unordered: Move[]): Work {
    const { writer } = this.#parts;
    const moves = inOrder(new Map(unordered.map(({ from, to }) => [from, to])));
    const [only, second] = moves;
    this.#onlyMove = only && !second && ![only.from, only.to].some(isInTrash) ? only : undefined;
    const {
      others = [],
      boards = [],
      revived = [],
    } = Object.groupBy(edits, (edit) => (edit.revives ? "revived" : this.#mustWait(edit) ? "boards" : "others"));
    this.#withMoves = new Set(boards);
    const files: Landing[] = [];
    for (const batch of batchesOf([...others, ...boards]))
      files.push(...(yield* this.#stagingEdits(batch)).map(({ file }) => file));
    yield* this.#intending(moves);
    for (const batch of batchesOf(revived)) yield* this.#stagingEdits(batch);
    yield* writer.checkingPlaces(files, moves, revived);
    for (const entry of this.#entries) {
      if ("edit" in entry && !entry.edit.revives && !this.#isIntact(entry)) this.#leave(entry);
      yield;
    }
  }

  *withdrawing(): Work {
    const { log, writer } = this.#parts;
    try {
      // The folders that were made for it go with the first file in each.
      for (const entry of [...this.#entries].reverse()) {
        this.#drop(entry);
        yield;
      }
      if (this.receipt) log.receipts.dropIfEmpty(this.receipt);
      this.receipt = undefined;
    } finally {
      writer.release({ isSettled: this.#entries.size === 0 });
    }
  }

  /**
   * An edit that `check` refuses, at the moment when it would land, is left. `beforeMove` gives edits that are to land
   * straight before a move, with no pause. One of those that cannot be saved is left too.
   */
  *landing(check: (edit: Edit) => void, beforeMove?: () => Edit[]): Work {
    const { disk, log, writer } = this.#parts;
    const folders = new Map<DocumentPath, DocumentPath>();
    const mayWrite = (edit: Edit) => unlessRefused(() => [check(edit)]) !== undefined;
    const land = (entries: Entry[]) => {
      if (entries.some((entry) => "edit" in entry && isOfBoard(entry.edit))) writer.moveAhead = this.#onlyMove;
      for (const { path } of this.#land(entries, mayWrite)) folders.set(folderOf(path), path);
    };
    this.#isLanding = true;
    try {
      yield* mapping(this.left, (each) => this.#recordLeft(each));
      let isMoveAhead = [...this.#entries].some((entry) => "move" in entry);
      for (const batch of batchesOf([...this.#entries])) {
        // What a move or a revival finds in its way depends on those before it, so history must have them.
        const isPlain = batch.every((entry) => "edit" in entry && !entry.edit.revives);
        if (isPlain) land(batch);
        for (const entry of isPlain ? [] : batch) {
          if (beforeMove && "move" in entry) land(finish(this.#stagingEdits(beforeMove(), entry)));
          land([entry]);
        }
        isMoveAhead &&= batch.every((entry) => "edit" in entry);
        const edits = isMoveAhead ? batch.flatMap((entry) => ("edit" in entry ? entry.edit : [])) : [];
        if (!edits.some((edit) => this.#withMoves.has(edit))) yield;
      }
      for (const path of folders.values()) {
        if (statOf(dirname(writer.realOf(path)))) disk.syncFolderOf(writer.realOf(path));
        yield;
      }
      if (this.#hasLanded || !this.receipt) return;
      log.receipts.dropIfEmpty(this.receipt);
      this.receipt = undefined;
    } catch (error) {
      const [next] = this.#entries;
      throw notSaved(next?.intent.path, error, { isBegun: this.#hasLanded });
    } finally {
      writer.release({ isSettled: this.#entries.size === 0 });
    }
  }

  /** Whether an edit of this file has landed, under any name that it has or had. */
  hasChanged(path: DocumentPath): boolean {
    const { log, writer } = this.#parts;
    const stats = reachableStats(writer.realOf(path));
    const names = stats && stats.nlink > 1n ? log.heads.withInode(markOf(stats).inode ?? "") : [];
    return [log.heads.at(path), ...names].some((head) => head && this.#changed.has(head.id));
  }

  /**
   * Whoever looked at a card that names its file's new place too early would take that file for missing. The daemon can
   * look at the old place instead, for a single move and from a board that stays where it is. A view cannot.
   */
  #mustWait(edit: Edit): boolean {
    const move = this.#onlyMove;
    return isOfBoard(edit) && (!move || isAtOrUnder(edit.path, move.from) || this.#parts.cache.isOpen(edit.path));
  }

  /** The move that is to come `next` gets a new step, since history and start-up go by the order of steps. */
  *#stagingEdits(edits: Edit[], next?: Moving): Work<Editing[]> {
    const { cache, preparing, writer } = this.#parts;
    const ready: [Edit, Prepared][] = [];
    for (const edit of edits) {
      try {
        const prepared = yield* preparing(edit);
        if (prepared) ready.push([edit, prepared]);
      } catch (error) {
        if (!(error instanceof (this.#isLanding ? Refusal : Overtaken))) throw error;
        this.left.push(edit);
      }
      yield;
    }
    const intents = this.#intend(
      ready.map(([, prepared]) => prepared),
      [],
    );
    const entries = ready.map(([edit, prepared], index): Editing => {
      const { path, real, stamp, modes, before, after } = prepared;
      const ends = { before: before && { version: before.version }, after: after && { size: after.size } };
      // What is revived is staged as it lands, since another file may have its path until then.
      const shown = edit.revives || cache.isOpen(path) ? prepared : undefined;
      return { intent: intents[index] as Intent, edit, file: { path, real, stamp, modes, ...ends }, shown };
    });
    for (const entry of entries) this.#entries.add(entry);
    if (next) next.intent = writer.intendAgain(this.#act, next.intent, next.move);
    for (const [index, entry] of entries.entries()) {
      const [edit, prepared] = ready[index] as [Edit, Prepared];
      if (edit.revives || !prepared.after) continue;
      try {
        writer.stage(prepared);
      } catch (error) {
        if (this.#isLanding) continue;
        throw notSaved(edit.path, error);
      }
      entry.staged = stagedAt(prepared.real);
      yield;
    }
    return entries;
  }

  *#intending(moves: Move[]): Work {
    const { access, log } = this.#parts;
    const arrived = new Map<DocumentPath, number | undefined>();
    for (const batch of batchesOf(moves)) {
      for (const path of batch.flatMap(({ from, to }) => [from, to]))
        if (!isInTrash(path)) access.locate(path, { agent: false, write: true });
      const intents = this.#intend([], batch);
      batch.forEach((move, index) => {
        const document = arrived.has(move.from) ? arrived.get(move.from) : log.heads.at(move.from)?.id;
        arrived.set(move.to, document);
        this.#entries.add({ intent: intents[index] as Intent, move, document });
      });
      yield;
    }
  }

  #intend(edits: Prepared[], moves: Move[]): Intent[] {
    const { background, writer } = this.#parts;
    if (background.signal.aborted && !this.#isLanding)
      throw new Refusal("CANCELLED", "onlythis is stopping.", "Nothing was changed.");
    if (edits.length + moves.length === 0) return [];
    try {
      const { receipt, steps } = writer.intendAhead({ ...this.#act, joins: this.receipt }, edits, moves);
      this.receipt = receipt;
      return steps;
    } catch (error) {
      throw notSaved(edits[0]?.path ?? moves[0]?.from, error, { isBegun: this.#hasLanded });
    }
  }

  /** Nothing may look at these files between their change and its record, so this does not pause. */
  #land(entries: Entry[], mayWrite: (edit: Edit) => boolean): Done[] {
    const { cache, writer } = this.#parts;
    const landed: Entry[] = [];
    const done: Done[] = [];
    // All are judged first, since that may look at other files.
    const ready = new Set(entries.filter((entry) => "move" in entry || mayWrite(entry.edit)));
    const isFirst = !this.#hasLanded;
    for (const entry of entries) {
      if (!ready.has(entry) || !this.#put(entry)) continue;
      this.#hasLanded = true;
      landed.push(entry);
      if (entry.intent.document !== null) this.#changed.add(entry.intent.document);
      done.push({ ...entry.intent, mark: "edit" in entry ? writer.markLanded(entry.file) : markOf(undefined) });
    }
    writer.markDone(done, { isFirst });
    for (const entry of landed) this.#entries.delete(entry);
    for (const entry of landed) for (const path of pathsOf(entry)) cache.drop(path);
    // Also while stopping, since what is kept under a path follows a move only by hearing of it.
    for (const entry of landed) {
      try {
        this.#announce(entry);
      } catch (error) {
        console.error(error);
      }
    }
    for (const entry of entries.filter((each) => !landed.includes(each))) {
      this.#recordLeft(planOf(entry));
      this.#leave(entry);
    }
    return done;
  }

  #announce(entry: Entry): void {
    const { access, announcer, cache } = this.#parts;
    if ("move" in entry) {
      announcer.move(entry.move);
      return;
    }
    const { file, shown } = entry;
    if (!file.before) access.remember(file.path);
    if (shown) {
      shown.commit?.();
      cache.put(file.path, { stamp: file.stamp, snapshot: shown.after });
      announcer.step(shown, this.#act, this.receipt);
    } else announcer.reset(file.path);
  }

  /** Gives whether the file has changed. One that the system refuses is left, as one that was saved meanwhile is. */
  #put(entry: Entry): boolean {
    const { disk, log, reader, writer } = this.#parts;
    try {
      if ("move" in entry) {
        const { from, to } = entry.move;
        if (!isInTrash(from)) reader.noticeMoves(from, statAsSpelt(writer.realOf(from)));
        if (log.heads.at(from)?.id !== entry.document) return false;
        finish(writer.checkingPlaces([], [entry.move], []));
        disk.move(writer.realOf(from), writer.realOf(to));
        return true;
      }
      if (entry.edit.revives && entry.shown) {
        finish(writer.checkingPlaces([], [], [entry.file]));
        writer.stage(entry.shown);
        entry.staged = stagedAt(entry.file.real);
      }
      if (!this.#isIntact(entry)) return false;
      writer.put(entry.file);
      return true;
    } catch (error) {
      if (error instanceof Refusal) return false;
      console.error(error);
      if ("move" in entry) this.moveFailure = error;
      return false;
    }
  }

  #isIntact({ intent, file, staged, edit }: Editing): boolean {
    const { access, log, writer } = this.#parts;
    return (
      unlessRefused(() => access.locate(file.path, { agent: false, write: true }).path) === file.path &&
      // Steps must stay in order, even if the later ones took each other back.
      log.steps.lastId(intent.document ?? 0) < intent.id &&
      (edit.revives !== undefined || log.heads.at(file.path)?.id === intent.document) &&
      (!file.after || (staged !== undefined && stagedAt(file.real) === staged)) &&
      writer.isUnchanged(file)
    );
  }

  #leave(entry: Entry): void {
    this.#drop(entry);
    this.left.push(planOf(entry));
  }

  #recordLeft(planned: Edit | Move): void {
    if (this.receipt) this.#parts.log.receipts.setLeft(this.receipt, "from" in planned ? planned.from : planned.path);
  }

  #drop(entry: Entry): void {
    const { disk, log, reader, writer } = this.#parts;
    if ("edit" in entry && entry.file.after) {
      const { path, real } = entry.file;
      // If another program has moved its folder, the temporary file has gone with it.
      if (!stagedAt(real)) reader.noticeMoves(path, statAsSpelt(real));
      const now = log.heads.byId(entry.intent.document ?? 0)?.path ?? path;
      for (const each of new Set([path, now])) disk.discard(writer.realOf(each));
    }
    log.steps.drop(entry.intent.id);
    this.#entries.delete(entry);
  }
}

const isOfBoard = ({ path }: Edit) => kindOfPath(path) === "board";
const planOf = (entry: Entry) => ("move" in entry ? entry.move : entry.edit);
const pathsOf = (entry: Entry) => ("move" in entry ? [entry.move.from, entry.move.to] : [entry.file.path]);
