import type { Board } from "../../model/board/board.ts";
import { planOps } from "../../model/board/engine.ts";
import type { BoardOp } from "../../model/board/ops.ts";
import { afterMove, type DocumentPath, isAtOrUnder, type Version } from "../../model/document.ts";
import { Refusal, systemReason, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import type { Saved } from "../../model/wire/documents.ts";
import { Signal } from "../events.ts";
import type { Transition } from "../history/steps.ts";
import type { Workspace } from "../workspace.ts";
import { type Act, type Edit, type Move, TYPING } from "./act.ts";
import { type Disk, NO_FILE, stampOf, statOf, statOnceRefilled, versionOf } from "./disk.ts";
import { OUTSIDE_ACT, type OutsideChange, OutsideRecorder } from "./outside.ts";
import { type Found, Shelf } from "./shelf.ts";
import { decode, readBytes, Snapshot } from "./snapshot.ts";
import { Survey } from "./survey.ts";
import { isInTrash } from "./trash.ts";
import { Overtaken, prepareEdit, Writer } from "./writer.ts";

export interface Written {
  /** Absent when there was nothing to change. */
  receipt?: ReceiptId;
  versions: Map<DocumentPath, Version>;
}

const MOST_PLANS = 5;

/** Plans and writes again if another program got in between, so that both edits stand (W5). */
export function retryIfOvertaken<T>(planAndWrite: () => T, plans = MOST_PLANS): T {
  try {
    return planAndWrite();
  } catch (error) {
    if (error instanceof Overtaken && plans > 1) return retryIfOvertaken(planAndWrite, plans - 1);
    throw error;
  }
}

const hasOnlyText = (op: BoardOp) => op.op === "update" && "text" in op && !("x" in op);

/**
 * The project's documents. Every read asks the disk, and every write goes through `write`. All of it is synchronous,
 * so a plan made on what was just read cannot meet another write of ours half way.
 */
export class Documents {
  readonly #workspace: Workspace;
  readonly #shelf = new Shelf();
  readonly #writer: Writer;
  readonly #outside: OutsideRecorder;
  readonly #survey: Survey;
  readonly #changed = new Signal<[path: DocumentPath]>();
  readonly #opened = new Signal<[path: DocumentPath]>();

  /** Any write, creation, deletion or move. */
  readonly onChange = this.#changed.on;
  readonly onOpen = this.#opened.on;

  constructor(workspace: Workspace, disk: Disk) {
    this.#workspace = workspace;
    this.#writer = new Writer(workspace, disk);
    this.#outside = new OutsideRecorder(workspace);
    this.#survey = new Survey(workspace, this.#outside, (path) => this.#look(path, { keep: false }));
    workspace.db.replaced.on(() => {
      for (const path of this.#shelf.paths()) this.#shelf.drop(path);
    });
  }

  /** The document as it is on disk now, or undefined if there is no such file. */
  find(path: DocumentPath): Snapshot | undefined {
    const { snapshot, failure } = this.#look(path);
    if (failure) throw failure;
    return snapshot;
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
    return statOf(this.#workspace.access.realOf(path)) !== undefined;
  }

  /** The first answer to a call that has been made before (W6). */
  savedBy(callId: string | undefined): Saved | undefined {
    this.settle();
    const step = callId === undefined ? undefined : this.#workspace.history.steps.ofCall(callId).at(-1);
    return step && { version: step.after ?? "", receipt: step.receipt ?? undefined };
  }

  /** The caller has awaited `prepareEngine`. */
  editBoard(act: Act, path: DocumentPath, ops: BoardOp[]): Saved {
    const typing = act.conversation.kind === "person" && ops.length === 1 && ops.every(hasOnlyText);
    return (
      this.savedBy(act.callId) ??
      retryIfOvertaken(() => {
        const { board, version } = this.readBoard(path);
        const { change } = planOps(board, ops);
        const { receipt, versions } = this.write(typing ? { ...act, tool: TYPING } : act, [{ path, board: change }]);
        return { receipt, version: versions.get(path) ?? version };
      })
    );
  }

  /** The one write path (W1). The edits must have been planned on what `find` or `read` last gave. */
  write(act: Act, edits: Edit[], moves: Move[] = []): Written {
    const { access, history } = this.#workspace;
    this.settle();
    const gate = (path: DocumentPath) => access.locate(path, { agent: false, write: true });
    const prepared = edits
      .map((edit) => {
        const place = gate(edit.path);
        // A symlink has been put in its way since the caller passed the gate.
        if (place.path !== edit.path) throw new Overtaken(edit.path);
        const found = this.#shelf.get(edit.path) ?? this.#look(edit.path);
        if (edit.base !== undefined && edit.base !== (found.snapshot?.version ?? NO_FILE))
          throw new Overtaken(edit.path);
        if (found.failure) throw found.failure;
        if (found.unrecorded)
          throw new Refusal(
            "SAVE_FAILED",
            `History cannot be saved (${systemReason(found.unrecorded)}).`,
            "Nothing was changed.",
          );
        return prepareEdit(edit, place.real, found);
      })
      .filter(({ before, after }) => before?.version !== after?.version);
    for (const path of moves.flatMap(({ from, to }) => [from, to])) if (!isInTrash(path)) gate(path);
    if (prepared.length + moves.length === 0) return { versions: new Map() };
    if (!statOf(access.realOf("")))
      throw new Refusal("SAVE_FAILED", "The project's folder is gone.", "Nothing was changed.");

    const receipt = this.#writer.write(act, prepared, moves);
    const versions = new Map<DocumentPath, Version>();
    for (const edit of prepared) {
      edit.commit?.();
      this.#shelf.put(edit.path, { stamp: edit.stamp, snapshot: edit.after });
      if (edit.after) versions.set(edit.path, edit.after.version);
    }
    // The files hold the change now, so nothing that follows may turn it into a failure (W2).
    try {
      for (const edit of prepared) {
        if (!edit.before) access.remember(edit.path);
        this.#announce(edit, act, receipt);
      }
      for (const move of moves) this.#announceMove(move);
      for (const id of [receipt, ...(act.undoes ?? [])]) history.receipts.announce(id);
    } catch (error) {
      console.error(error);
    }
    return { receipt, versions };
  }

  /** Keeps it in memory and under watch for as long as a view shows it. */
  open(path: DocumentPath): void {
    this.#shelf.hold(path);
    if (this.exists(path)) this.#workspace.access.remember(path);
    this.#opened.emit(path);
  }

  close(path: DocumentPath): void {
    this.#shelf.release(path);
  }

  openPaths(): DocumentPath[] {
    return this.#shelf.held();
  }

  /** The watcher's call: these may have been added, changed or removed. */
  notice(paths: DocumentPath[]): void {
    this.#survey.check(paths);
  }

  /** Every page and board that a scan found. Those that history knows, and that are not among them, may be gone. */
  survey(paths: DocumentPath[]): void {
    this.#survey.checkAll(paths);
  }

  /** Resolves when every path that was noticed has been looked at. */
  surveyed(): Promise<void> {
    return this.#survey.finished();
  }

  /** An outside agent says that its own tool has just written this file. */
  credit(conversation: Conversation, tool: string, real: string): void {
    const { access, history } = this.#workspace;
    const path = unlessRefused(() => access.locate(real, { agent: false }).path);
    if (path === undefined) return;
    this.#look(path, { keep: false });
    this.#outside.endBurst();
    history.credit({ conversation, tool, pointers: [{ kind: "whole", path }] }, path);
  }

  /** Closes any intent that a crash or a failure left open (W2). */
  settle(): void {
    if (!this.#writer.unsettled) return;
    for (const path of this.#writer.settle()) {
      this.#shelf.drop(path);
      this.#workspace.events.emit("document.reset", { path });
    }
  }

  start(): void {
    this.settle();
    for (const root of this.#workspace.access.roots()) this.#outside.baselineOf(root);
  }

  stop(): void {
    this.#survey.stop();
  }

  #look(path: DocumentPath, { keep = true } = {}): Found {
    const { access, events, history } = this.#workspace;
    this.settle();
    const real = access.realOf(path);
    let stats = statOf(real);
    if (stats?.size === 0n && (history.heads.at(path)?.version ?? NO_FILE) !== NO_FILE) stats = statOnceRefilled(real);
    const stamp = stats ? stampOf(stats) : null;
    const last = this.#shelf.get(path);
    const now: Found = { stamp };
    if (last && stamp !== null && stamp === last.stamp) {
      this.#shelf.put(path, last);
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
      if (!now.failure) change = this.#outside.record(path, last, now, stats);
    } catch (error) {
      this.#shelf.drop(path);
      return { ...now, unrecorded: error };
    }
    if (keep || last) this.#shelf.put(path, now);

    if (change?.move) this.#announceMove(change.move);
    if (change?.transition && !last?.failure)
      this.#announce(change.transition, OUTSIDE_ACT, change.receipt ?? undefined);
    else if (last && (last.snapshot !== now.snapshot || last.failure?.message !== now.failure?.message)) {
      events.emit("document.reset", { path });
      this.#changed.emit(path);
    }
    if (change?.receipt) history.announceOutside(change.receipt, change.transition);
    return now;
  }

  #announce({ path, before, after, text, board }: Transition, act: Act, receipt?: ReceiptId): void {
    const { events } = this.#workspace;
    const by = { by: act.conversation, callId: act.callId, receipt };
    const versions = before && after && { before: before.version, after: after.version };
    const problemsOf = (snapshot: Snapshot) => snapshot.boardFile.problems.join();
    if (!before || !after || !versions || before.kind !== after.kind) events.emit("document.reset", { path });
    else if (after.kind !== "board" && text) events.emit("document.changed", { path, ...versions, text, ...by });
    else if (board && (act !== OUTSIDE_ACT || problemsOf(before) === problemsOf(after)))
      events.emit("document.changed", { path, ...versions, board, ...by });
    else events.emit("document.reset", { path });
    this.#changed.emit(path);
  }

  #announceMove({ from, to }: Move): void {
    const { access, events } = this.#workspace;
    const affected = this.#shelf.paths().filter((path) => isAtOrUnder(path, from) || isAtOrUnder(path, to));
    for (const path of affected) this.#shelf.drop(path);
    if (isInTrash(from) || isInTrash(to)) events.emit("trash.changed", {});
    else {
      for (const path of access.knownPaths()) access.remember(afterMove(path, from, to));
      events.emit("document.moved", { from, to });
    }
    for (const path of this.#shelf.held())
      if (isAtOrUnder(path, to) || (isAtOrUnder(path, from) && isInTrash(to))) events.emit("document.reset", { path });
    for (const path of [from, to]) if (!isInTrash(path)) this.#changed.emit(path);
  }
}
