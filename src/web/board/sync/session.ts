import { newId } from "../../../model/board/card.ts";
import { invertBoardChange } from "../../../model/board/change.ts";
import { planOps } from "../../../model/board/engine.ts";
import type { BoardOp } from "../../../model/board/ops.ts";
import type { BoardChange, Card, Edge } from "../../../model/board/types.ts";
import { afterMove, type DocumentPath, type Version } from "../../../model/document.ts";
import { type Failure, toFailure, unlessRefused } from "../../../model/errors.ts";
import type { Conversation } from "../../../model/receipt.ts";
import type { DocumentChanged, OpenedDocument } from "../../../model/wire/documents.ts";
import { type FollowedDocument, followDocument } from "../../connection/documents.ts";
import type { Transport } from "../../connection/transport.ts";
import type { Scene } from "../scene/scene.ts";
import { opOfTyping, type Reconciled, reconcile, type Spell, spellAfter, type Typing } from "./reconcile.ts";

export type BoardStatus =
  | { state: "loading" }
  /** A board that does not exist yet is empty, and its first edit makes the file. */
  | { state: "ready"; writable: boolean; problems: string[] }
  | { state: "unreadable"; failure: Failure; text?: string };

interface SessionListener {
  status(status: BoardStatus): void;
  /** Somebody else's new cards, already shown. Who added them is not known if they came with a fresh copy. */
  arrived(ids: string[], by?: Conversation): void;
  /** One of our edits came out otherwise than `edit` said, as when the daemon sizes a picture. */
  corrected(planned: BoardChange, actual: BoardChange): void;
  unsent(hasUnsent: boolean): void;
  /** Saving is stuck until `retry`; nothing when it flows again. */
  stuck(failure: Failure | undefined): void;
  notice(message: string): void;
  /** The card that has the person's caret. */
  writingIn(): string | undefined;
  /** Its words clashed with somebody else's, and the writing goes on in this new card. */
  writeOn(id: string): void;
}

interface PendingEdit {
  callId: string;
  ops: BoardOp[];
  planned: BoardChange;
  /** What it has done to the scene, since it was last replayed. */
  change: BoardChange;
  typing?: Typing;
  /** `saved`: the daemon has it, but we missed the event and wait for a fresh copy of the board. */
  stage: "waiting" | "sent" | "saved";
  /** A later edit carries the same words, so a refusal of this one is not reported. */
  superseded?: boolean;
}

/** What the person was writing, as it was shown before somebody else's change. */
interface Writing {
  /** The card that has the caret. */
  card?: Card;
  /** Of that card, and of any whose keys are not saved yet. */
  edges: Edge[];
}

/** Typing is sent this long after its first unsent key, as one edit. */
const TYPING_DELAY_MS = 400;
/** A closed board has no button to try again with, so it does that by itself. */
const RETRY_DELAY_MS = 5000;

/**
 * Keeps a scene equal to the daemon's board plus the edits that it has not confirmed yet. Those are shown at once, sent
 * one at a time, and replayed over whatever arrives in the meantime.
 */
export class BoardSession {
  #path: DocumentPath;
  readonly #scene: Scene;
  readonly #transport: Transport;
  readonly #listener: SessionListener;
  readonly #document: FollowedDocument;
  #pending: PendingEdit[] = [];
  #version?: Version;
  /** Whether we have seen every change so far. Nothing is sent until then, so that typing can be merged first. */
  #isCurrent = false;
  #hasShown = false;
  #isOpening = false;
  #isSending = false;
  #stuck?: Failure;
  #typingTimer?: ReturnType<typeof setTimeout>;
  #spell?: Spell;
  #waiters: ((failure?: Failure) => void)[] = [];

  constructor(path: DocumentPath, scene: Scene, transport: Transport, listener: SessionListener) {
    this.#path = path;
    this.#scene = scene;
    this.#transport = transport;
    this.#listener = listener;
    this.#document = followDocument(transport, {
      path: () => this.#path,
      changed: (event) => this.#receive(event),
      reopen: () => void this.#open(),
      // Edits that are still unsent follow a renamed board, or they would make a new one under its old name.
      moved: (from, to) => {
        this.#path = afterMove(this.#path, from, to);
      },
      offline: () => {
        this.#isCurrent = false;
      },
    });
    void this.#open();
  }

  /** It follows a rename. */
  get path(): DocumentPath {
    return this.#path;
  }

  /** Shows the edit and queues it. Throws the engine's refusal, and then nothing has changed. */
  edit(ops: BoardOp[]): BoardChange {
    const change = this.#queue(ops);
    this.#sendNow();
    return change;
  }

  /** As `edit`, for a card's text: keys typed in a row travel together. */
  type(base: Typing["base"], text: string, height?: number): BoardChange {
    const typing = { base, text, height };
    const ops = [opOfTyping(typing)];
    if (this.#spell?.id !== base.id) this.#spell = { id: base.id, untyped: base.text ?? "" };
    const last = this.#pending.at(-1);
    if (last?.stage !== "waiting" || last.typing?.base.id !== base.id) {
      this.#typingTimer ??= setTimeout(() => this.#sendNow(), TYPING_DELAY_MS);
      return this.#queue(ops, typing);
    }
    const { change } = planOps(this.#scene.board, ops);
    this.#scene.apply(invertBoardChange(last.change));
    last.typing = { base: last.typing.base, text, height: height ?? last.typing.height };
    last.ops = [opOfTyping(last.typing)];
    this.#play(last);
    return change;
  }

  /** Whether keys have been typed in this card since it was opened. */
  hasTypedIn(id: string): boolean {
    return this.#spell?.id === id;
  }

  /** What was typed so far is finished: once it is saved, others may change it like any text. */
  endSpell(): void {
    this.#spell = undefined;
  }

  /** Resolves once the daemon has answered every edit made so far (P4), or with the reason why it cannot save. */
  saved(): Promise<Failure | undefined> {
    const answered = new Promise<Failure | undefined>((resolve) => this.#waiters.push(resolve));
    this.retry();
    return answered;
  }

  retry(): void {
    this.#setStuck(undefined);
    this.#sendNow();
  }

  /** Edits that are still unsent go out first, however long the daemon is away. */
  async close(): Promise<void> {
    while (await this.saved()) await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS));
    this.#document.close();
  }

  #queue(ops: BoardOp[], typing?: Typing): BoardChange {
    const { change } = planOps(this.#scene.board, ops);
    if (change.length === 0) return change;
    this.#pending.push({ callId: newId(), ops, planned: change, change, typing, stage: "waiting" });
    this.#scene.apply(change);
    this.#listener.unsent(true);
    return change;
  }

  async #open(): Promise<void> {
    this.#isCurrent = false;
    if (this.#isOpening) return;
    this.#isOpening = true;
    const opened = await this.#document.open();
    this.#isOpening = false;
    this.#show(opened);
  }

  #show(opened: OpenedDocument): void {
    if (opened.kind !== "board" && opened.kind !== "missing") {
      this.#version = undefined;
      const notABoard: Failure = { code: "UNREADABLE", message: `${this.#path} is not a board.` };
      const failure = opened.kind === "unreadable" ? opened.failure : notABoard;
      this.#listener.status({ state: "unreadable", failure, text: opened.text });
      return;
    }
    const found =
      opened.kind === "board" ? opened : { version: undefined, board: undefined, writable: true, problems: [] };
    this.#version = found.version;
    this.#pending = this.#pending.filter(({ stage }) => stage !== "saved");
    const known = this.#hasShown ? this.#scene.board.cards : undefined;
    this.#hasShown = true;
    const writing = found.board && this.#writing();
    this.#scene.reset(found.board);
    this.#replay(writing);
    this.#isCurrent = true;
    this.#listener.status({ state: "ready", writable: found.writable, problems: found.problems });
    if (known) this.#listener.arrived([...this.#scene.board.cards.keys()].filter((id) => !known.has(id)));
    this.retry();
  }

  #receive(event: DocumentChanged): void {
    if (!this.#isCurrent || event.after === this.#version) return;
    // A board that was missing has no version: its first change starts from nothing.
    if (!event.board || (this.#version !== undefined && event.before !== this.#version)) {
      void this.#open();
      return;
    }
    const { board: change, callId } = event;
    this.#version = event.after;
    const own = this.#pending.find((edit) => edit.callId === callId);
    if (own && own === this.#pending[0] && JSON.stringify(own.change) === JSON.stringify(change)) {
      this.#pending.shift();
      return;
    }
    this.#rebase(own, change, own ? undefined : this.#writing());
    const added = change.filter(({ on, before }) => on === "card" && before === null).map(({ id }) => id);
    if (!own) this.#listener.arrived(added, event.by);
    else if (!own.typing) this.#listener.corrected(own.planned, change);
  }

  /** Takes our edits off the scene, forgets `settled`, shows the daemon's change, and puts the rest back on top. */
  #rebase(settled: PendingEdit | undefined, change: BoardChange = [], writing?: Writing): void {
    for (const edit of this.#pending.toReversed()) this.#scene.apply(invertBoardChange(edit.change));
    this.#pending = this.#pending.filter((edit) => edit !== settled);
    this.#scene.apply(change);
    this.#replay(writing);
  }

  #writing(): Writing {
    const { board } = this.#scene;
    const card = board.cards.get(this.#listener.writingIn() ?? "");
    const cards = [card, ...this.#pending.map(({ typing }) => typing?.base)];
    return { card, edges: [...new Set(cards.flatMap((each) => (each ? board.edgesOf(each.id) : [])))] };
  }

  #replay({ card: written, edges }: Writing = { edges: [] }): void {
    const spareCards = new Map<string, string>();
    const spell = written?.id === this.#spell?.id ? this.#spell : undefined;
    const isAllSaved = written && !this.#pending.some(({ typing }) => typing?.base.id === written.id);
    for (const edit of this.#pending.splice(0)) {
      const { typing } = edit;
      const merged = typing && reconcile(typing, this.#scene.board, spareCards, spell, edges);
      // The merged text replaces an unsent edit. One already sent will be refused, so the merged text is queued after it.
      if (!merged || edit.stage !== "waiting") {
        this.#pending.push(edit);
        this.#play(edit);
      }
      if (!merged) continue;
      Object.assign(edit, { typing: undefined, superseded: true });
      this.#keep(typing, merged);
    }
    if (!written) return;
    const saved = { base: written, text: written.text ?? "" };
    const merged = isAllSaved && reconcile(saved, this.#scene.board, spareCards, spell, edges);
    if (merged) this.#keep(saved, merged);
    const spare = spareCards.get(written.id);
    const text = this.#scene.board.cards.get(written.id)?.text ?? "";
    if (spare) {
      this.#listener.writeOn(spare);
      this.#spell = { id: spare, untyped: "" };
    } else if (spell && text !== saved.text) this.#spell = spellAfter(spell, saved.text, text);
  }

  #keep(typed: Typing, { text, rescue, notice }: Reconciled): void {
    const base = this.#scene.board.cards.get(typed.base.id);
    if (base && text !== undefined && text !== (base.text ?? "")) {
      const typing = { base, text, height: typed.height && Math.max(typed.height, base.height) };
      this.#queue([opOfTyping(typing)], typing);
    }
    unlessRefused(() => this.#queue(rescue));
    if (notice) this.#listener.notice(notice);
    // Saved words that were rescued have no edit under way that would take them along.
    if (rescue.length > 0) queueMicrotask(() => this.#sendNow());
  }

  /** An edit that no longer fits shows nothing. It is still sent, and the daemon's refusal says why. */
  #play(edit: PendingEdit): void {
    edit.change = unlessRefused(() => planOps(this.#scene.board, edit.ops).change) ?? [];
    if (edit.change.length === 0 && edit.stage === "waiting") this.#dropVanished(edit);
    this.#scene.apply(edit.change);
  }

  /** Moving fifty cards should not fail because somebody deleted one of them. */
  #dropVanished(edit: PendingEdit): void {
    const ops = edit.ops.flatMap((op): BoardOp[] => {
      if (op.op === "move") return [{ ...op, ids: op.ids.filter((id) => this.#scene.has(id)) }];
      return (op.op === "update" || op.op === "remove" || op.op === "resize") && !this.#scene.has(op.id) ? [] : [op];
    });
    const planned = unlessRefused(() => planOps(this.#scene.board, ops));
    if (planned) Object.assign(edit, { ops, change: planned.change });
  }

  #sendNow(): void {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = undefined;
    void this.#send();
  }

  async #send(): Promise<void> {
    if (this.#isSending) return;
    this.#isSending = true;
    for (;;) {
      const edit = this.#pending.find(({ stage }) => stage === "waiting");
      if (!edit || !this.#isCurrent || this.#stuck) break;
      if (this.#typingTimer !== undefined && edit === this.#pending.at(-1)) break;
      await this.#deliver(edit);
    }
    this.#isSending = false;
    const isAllSaved = this.#pending.every(({ stage }) => stage === "saved");
    if (isAllSaved) this.#listener.unsent(false);
    if (isAllSaved || this.#stuck) for (const resolve of this.#waiters.splice(0)) resolve(this.#stuck);
  }

  async #deliver(edit: PendingEdit): Promise<void> {
    edit.stage = "sent";
    try {
      const { version } = await this.#transport.request("board.edit", {
        path: this.#path,
        ops: edit.ops,
        callId: edit.callId,
      });
      if (!this.#pending.includes(edit)) return;
      edit.stage = "saved";
      if (this.#isCurrent && version === this.#version) this.#rebase(edit);
      else void this.#open();
    } catch (error) {
      this.#refused(edit, toFailure(error));
    }
  }

  #refused(edit: PendingEdit, failure: Failure): void {
    edit.stage = "waiting";
    if (failure.code === "SAVE_FAILED" || failure.code === "UNREADABLE") {
      // The fault is the file's and not the edit's, so the edit is kept.
      this.#setStuck(failure);
      return;
    }
    // Typing that was sent again after a lost connection is merged once the fresh copy has come.
    if (edit.typing && !this.#isCurrent) return;
    const refusedOps = JSON.stringify(edit.ops);
    if (!edit.superseded) this.#rebase(undefined);
    // The replay may have changed it to fit, and then it gets another try.
    if (!this.#pending.includes(edit) || JSON.stringify(edit.ops) !== refusedOps) return;
    this.#rebase(edit);
    if (!edit.superseded) this.#listener.notice(failure.message);
  }

  #setStuck(failure: Failure | undefined): void {
    if (failure === this.#stuck) return;
    this.#stuck = failure;
    this.#listener.stuck(failure);
  }
}
