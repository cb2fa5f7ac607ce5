import type { Board } from "../../model/board/board.ts";
import { planOps } from "../../model/board/engine.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import type { TextChange } from "../../model/change/text.ts";
import type { DocumentPath, Version } from "../../model/document.ts";
import { Refusal, systemReason, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { Signal } from "../../model/signal.ts";
import type { Saved } from "../../model/wire/documents.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Disk, NO_FILE, stampOf, statAsSpelt, statOf } from "../disk/disk.ts";
import { fetchBack } from "../disk/evicted.ts";
import { refuseTwin } from "../disk/look-alikes.ts";
import { reachableStats } from "../disk/paths.ts";
import { isInTrash, type Trash } from "../disk/trash.ts";
import type { Background, EventBus, Notices } from "../events.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import { type Act, type Edit, isUndoing, type Move, TYPING } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { inSlices, LARGE_TEXT, runInSlices } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { Records } from "../state/records.ts";
import { Announcer } from "./announcer.ts";
import { Baselines } from "./baselines.ts";
import { BusyFiles } from "./busy.ts";
import { DocumentCache } from "./cache.ts";
import { Conflicts } from "./conflicts.ts";
import { Crossings } from "./crossings.ts";
import { findingLeftTemporaries, hasLeftTemporaries, removingLeftTemporaries } from "./left-temporaries.ts";
import { LongWrite } from "./long-write.ts";
import { inOrder } from "./moves.ts";
import { OutsideRecorder } from "./outside.ts";
import { Reader } from "./reader.ts";
import { Survey } from "./survey.ts";
import { Whereabouts } from "./whereabouts.ts";
import { type Draft, drafting, Overtaken, type Prepared, prepareEdit, Writer } from "./writer.ts";

interface Parts {
  access: Access;
  background: Background;
  db: Database;
  disk: Disk;
  events: EventBus;
  log: ChangeLog;
  notices: Notices;
  records: Records;
  trash: Trash;
}

export interface Written {
  /** Absent when there was nothing to change. */
  receipt?: ReceiptId;
  versions: Map<DocumentPath, Version>;
}

const hasOnlyText = (op: BoardOp) => op.op === "update" && "text" in op && !("x" in op);

/**
 * The project's documents. Every read asks the disk, and every write goes through `write`. All of it is synchronous,
 * so a plan made on what was just read cannot meet another write of ours half way. Only a `LongWrite` pauses.
 */
export class Documents {
  readonly announcer: Announcer;
  readonly conflicts: Conflicts;
  readonly survey: Survey;
  /** `find` has just looked there. */
  readonly found = new Signal<[path: DocumentPath]>();
  readonly #access: Access;
  readonly #log: ChangeLog;
  readonly #cache = new DocumentCache();
  readonly #drafts = new WeakMap<Edit, Draft>();
  readonly #baselines: Baselines;
  readonly #crossings: Crossings;
  readonly #writer: Writer;
  readonly #reader: Reader;
  #lookedAt?: Set<DocumentPath>;
  readonly #outside: OutsideRecorder;
  readonly #background: Background;
  readonly #disk: Disk;
  readonly #records: Records;
  /** The end of all the work that has asked for its turn. */
  #turns: Promise<void> | undefined;

  constructor({ access, background, db, disk, events, log, notices, records, trash }: Parts) {
    const cache = this.#cache;
    this.#access = access;
    [this.#background, this.#disk, this.#log, this.#records] = [background, disk, log, records];
    const announcer = new Announcer({ access, cache, events });
    const writer = new Writer({ access, cache, db, disk, events, log, notices, records, trash });
    const whereabouts = new Whereabouts(access);
    const baselines = new Baselines(access, records);
    const busy = new BusyFiles({ db, events, log });
    const outside = new OutsideRecorder({ access, baselines, busy, db, log });
    this.#baselines = baselines;
    this.#crossings = new Crossings({ background, disk, notices, records });
    const conflicts = new Conflicts({ access, db, events, find: (path) => this.find(path), log, records });
    this.conflicts = conflicts;
    const reader = new Reader({ access, announcer, cache, conflicts, log, outside, whereabouts, writer });
    this.survey = new Survey({ access, background, baselines, busy, cache, db, log, notices, reader, whereabouts });
    [this.announcer, this.#writer, this.#outside, this.#reader] = [announcer, writer, outside, reader];
    db.replaced.on(() => {
      for (const path of cache.paths()) cache.drop(path);
    });
  }

  /** The document as it is on disk now, or undefined if there is no such file. */
  find(path: DocumentPath): Snapshot | undefined {
    // From the cache, which forgets a path when a look elsewhere comes upon a move to or from it.
    const found = (this.#lookedAt?.has(path) && this.#cache.get(path)) || this.#reader.look(path);
    this.#lookedAt?.add(path);
    this.found.emit(path);
    if (found.failure) throw found.failure;
    return found.snapshot;
  }

  /** For work that neither pauses nor writes, and may ask for a file hundreds of times. The disk is asked only once. */
  atOnce<Result>(work: () => Result): Result {
    const outer = this.#lookedAt;
    this.#lookedAt ??= new Set();
    try {
      return work();
    } finally {
      this.#lookedAt = outer;
    }
  }

  /** Another program is about to make this change. If its save leaves just that text, history records it so. */
  expectChange(before: Snapshot, change: () => TextChange | undefined): void {
    this.#outside.expect(before, change);
  }

  /** Makes the next `find` quick, while other calls are answered. Undefined when it will be quick anyway. */
  foresee(path: DocumentPath): Promise<void> | undefined {
    const compare = () => {
      const work = this.#reader.foresee(path);
      return work && inSlices(work);
    };
    const search = () => {
      const work = this.#reader.foreseeMoves(path);
      return work ? inSlices(work).then(compare) : compare();
    };
    return this.fetch(path)?.then(search) ?? search();
  }

  /** The part of `foresee` for a file that a cloud service has evicted. */
  fetch(path: DocumentPath): Promise<unknown> | undefined {
    return this.#reader.mustFetch(path) ? fetchBack(this.#access.realOf(path)) : undefined;
  }

  read(path: DocumentPath): Snapshot {
    const snapshot = this.find(path);
    if (!snapshot) throw new Refusal("NOT_FOUND", `${path} does not exist.`);
    return snapshot;
  }

  /** A board that does not exist yet is an empty one. */
  readBoard(path: DocumentPath): { version: Version; board: Board } {
    if (kindOfPath(path) !== "board")
      throw new Refusal("INVALID", `${path} is not a board.`, "A board's name ends in .canvas.");
    const snapshot = this.find(path) ?? new Snapshot(path, "");
    return { version: snapshot.version, board: snapshot.boardFile.board };
  }

  exists(path: DocumentPath): boolean {
    return statOf(this.#access.realOf(path)) !== undefined;
  }

  /** Where it is not the stamp of the path's head, `find` may have something to record. */
  stampOf(path: DocumentPath): string | null {
    return stampOf(reachableStats(this.#access.realOf(path)));
  }

  /** The first answer to a call that has been made before (W6). */
  savedBy(callId: string | undefined): Saved | undefined {
    this.settle();
    const step = callId === undefined ? undefined : this.#log.steps.lastOfCall(callId);
    return step && { version: step.after ?? "", receipt: step.receipt ?? undefined };
  }

  /** One try, for `planAndWrite`. The caller has awaited `prepareEngine`. */
  *editingBoard(act: Act, path: DocumentPath, ops: BoardOp[]): Work<Saved> {
    const earlier = this.savedBy(act.callId);
    if (earlier) return earlier;
    const { board, version } = this.readBoard(path);
    const edit = { path, base: version, board: planOps(board, ops).change };
    yield* this.foreseeWrite(edit);
    const typing = act.conversation.kind === "person" && ops.length === 1 && ops.every(hasOnlyText);
    const { receipt, versions } = this.write(typing ? { ...act, tool: TYPING } : act, [edit]);
    return { receipt, version: versions.get(path) ?? version };
  }

  /**
   * The long part of writing this very edit, as work that can be paused. It writes nothing. Write straight after it,
   * while the document is known to be at the edit's base.
   */
  *foreseeWrite(edit: Edit & { base: Version }): Work {
    const atBase = () => {
      const snapshot = this.find(edit.path);
      if ((snapshot?.version ?? NO_FILE) !== edit.base) throw new Overtaken(edit.path);
      return snapshot;
    };
    yield;
    const before = atBase();
    try {
      this.#drafts.set(edit, yield* drafting(edit, before));
    } catch (error) {
      // The write meets it again, after the refusals that come first.
      if (!(error instanceof Refusal)) throw error;
    }
    yield;
    atBase();
  }

  /** `foreseeWrite`, where that is worth a pause. */
  *foreseeIfLarge(edit: Edit): Work {
    const { base, path, remove, revives, text = [] } = edit;
    if (base === undefined || remove || revives) return;
    const size = text.reduce((sum, { insert }) => sum + insert.length, this.find(path)?.size ?? 0);
    if (size > LARGE_TEXT) yield* this.foreseeWrite(Object.assign(edit, { base }));
  }

  /** The one write path (W1). The edits must have been planned on what `find` or `read` last gave. */
  write(act: Act, edits: Edit[], unordered: Move[] = []): Written {
    const moves = inOrder(new Map(unordered.map(({ from, to }) => [from, to])));
    const access = this.#access;
    this.settle();
    const prepared = edits.flatMap((edit) => this.#prepare(act, edit) ?? []);
    for (const path of moves.flatMap(({ from, to }) => [from, to]))
      if (!isInTrash(path)) access.locate(path, { agent: false, write: true });
    if (prepared.length + moves.length === 0) return { versions: new Map() };
    this.#checkProject();

    const revived = prepared.filter(({ revives }) => revives);
    const others = prepared.filter(({ revives }) => !revives);
    const receipt = this.#writer.write(act, others, moves, revived);
    const versions = new Map<DocumentPath, Version>();
    for (const edit of [...others, ...revived]) {
      edit.commit?.();
      this.#cache.put(edit.path, { stamp: edit.stamp, snapshot: edit.after });
      if (edit.after) versions.set(edit.path, edit.after.version);
    }
    // The files hold the change now, so nothing that follows may turn it into a failure (W2).
    try {
      const announce = (edit: Prepared) => {
        if (!edit.before) access.remember(edit.path);
        this.announcer.step(edit, act, receipt);
      };
      // Those who hear of an edit may read its path, where a move may have put another file.
      for (const { from, to } of moves) for (const each of [from, to]) this.#cache.drop(each);
      others.forEach(announce);
      for (const move of moves) this.announcer.move(move);
      revived.forEach(announce);
      const { receipts } = this.#log;
      const tell = () => {
        if (act.joins) return;
        const undone = isUndoing(act) ? receipts.affectedBy(receipt) : [];
        for (const id of [receipt, ...undone]) receipts.announce(id);
      };
      // A tab looks for the receipt as soon as it has its answer.
      if (act.conversation.kind === "person") tell();
      else this.#background.afterAnswer(tell);
    } catch (error) {
      console.error(error);
    }
    return { receipt, versions };
  }

  /** For a write of many files. Only work that has its turn may begin one. */
  beginLongWrite(act: Act): LongWrite {
    this.settle();
    this.#checkProject();
    const parts = {
      access: this.#access,
      announcer: this.announcer,
      background: this.#background,
      cache: this.#cache,
      disk: this.#disk,
      log: this.#log,
      reader: this.#reader,
      writer: this.#writer,
      preparing: (edit: Edit) => this.#preparing(act, edit),
    };
    return new LongWrite(parts, act);
  }

  /** For work that pauses, and that no undo, move or forgetting of history may come into. It runs at once if it can. */
  inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#turns ? this.#turns.then(work) : (async () => work())();
    const end = () => {
      if (this.#turns === turns) this.#turns = undefined;
    };
    const turns = result.then(end, end);
    this.#turns = turns;
    return result;
  }

  get moveAhead(): Move | undefined {
    return this.#writer.moveAhead;
  }

  get isInTurn(): boolean {
    return this.#turns !== undefined;
  }

  /** For a write that may make these moves. It must plan afresh, since time may have passed. */
  moving<T>(moves: Move[], write: () => T): Promise<T> {
    return this.copyingAhead(moves, () => (this.#turns ? this.inTurn(write) : write()));
  }

  /** As `moving`, for work that has its turn. */
  async copyingAhead<T>(moves: Move[], write: () => T | Promise<T>): Promise<T> {
    const mayWrite = (path: DocumentPath) =>
      isInTrash(path) || unlessRefused(() => this.#access.locate(path, { agent: false, write: true }));
    const finding = this.#crossings.among(
      moves.map((move) => ({ move, from: this.#writer.realOf(move.from), to: this.#writer.realOf(move.to) })),
    );
    const crossing = moves.length > 1 ? await inSlices(finding) : finish(finding);
    return this.#crossings.around(
      crossing.filter(({ move }) => mayWrite(move.from) && mayWrite(move.to)),
      write,
    );
  }

  /** Keeps it in memory and under watch for as long as a view shows it. */
  open(path: DocumentPath): void {
    this.#cache.open(path);
    if (this.exists(path)) this.#access.remember(path);
    this.announcer.opened.emit(path);
  }

  close(path: DocumentPath): void {
    this.#cache.close(path);
  }

  openPaths(): DocumentPath[] {
    return this.#cache.openPaths();
  }

  /**
   * Takes in what another program has just written there, and keeps it apart from whatever is written next. With
   * `wasSaved`, that program says that it saved this very file, so the one that it replaced need not be searched for.
   */
  catchUp(path: DocumentPath, { wasSaved = false } = {}): void {
    this.#reader.look(path, { keep: false, places: wasSaved && this.survey.isUpToDate ? { of: () => [] } : undefined });
    this.endBurst();
  }

  /** The next outside change starts a receipt of its own. */
  endBurst(): void {
    this.#outside.endBurst();
  }

  /** Call it before relying on a path that was kept: another program may have moved its file a moment ago. */
  noticeMoves(path: DocumentPath): void {
    this.settle();
    if (!isInTrash(path)) this.#reader.noticeMoves(path, statAsSpelt(this.#access.realOf(path)));
  }

  /** Closes any intent that a crash or a failure left open (W2). */
  settle(): void {
    this.#writer.settle();
  }

  start(): void {
    this.settle();
    this.#baselines.begin();
    void this.#crossings.tidy();
  }

  /** Searches the project for the temporary files of a crash, if there was one. */
  async tidy(): Promise<void> {
    const [records, { signal }] = [this.#records, this.#background];
    if (!hasLeftTemporaries(records)) return;
    const found: string[] = [];
    await runInSlices(findingLeftTemporaries(this.#access, records, found), signal);
    await this.inTurn(() => runInSlices(removingLeftTemporaries(this.#disk, records, found), signal));
  }

  *#preparing(act: Act, edit: Edit): Work<Prepared | undefined> {
    yield* this.foreseeIfLarge(edit);
    const prepared = this.#prepare(act, edit);
    this.#drafts.delete(edit);
    return prepared;
  }

  /** Undefined when the edit changes nothing. */
  #prepare(act: Act, edit: Edit): Prepared | undefined {
    const place = this.#access.locate(edit.path, { agent: false, write: true });
    // A symlink has been put in its way since the caller passed the gate.
    if (place.path !== edit.path) throw new Overtaken(edit.path);
    if (edit.revives) return prepareEdit(edit, place.real, { stamp: null });
    const found = this.#cache.get(edit.path) ?? this.#reader.look(edit.path);
    if (edit.base !== undefined && edit.base !== (found.snapshot?.version ?? NO_FILE)) throw new Overtaken(edit.path);
    if (found.failure) throw found.failure;
    if (found.unrecorded)
      throw new Refusal(
        "SAVE_FAILED",
        `History cannot be saved (${systemReason(found.unrecorded)}).`,
        "Nothing was changed.",
      );
    if (!found.snapshot && !isUndoing(act)) refuseTwin(this.#access, place.real);
    const prepared = prepareEdit(edit, place.real, found, this.#drafts.get(edit));
    const { before, after, modes } = prepared;
    return before?.version !== after?.version || modes?.before !== modes?.after ? prepared : undefined;
  }

  #checkProject(): void {
    if (!statOf(this.#access.realOf("")))
      throw new Refusal("SAVE_FAILED", "The project's folder is gone.", "Nothing was changed.");
  }
}
