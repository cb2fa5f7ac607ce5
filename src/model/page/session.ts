import { diffText } from "../change/diff.ts";
import { composeChanges, mapOffset } from "../change/map.ts";
import { applyChange, invertChange, type TextChange } from "../change/text.ts";
import { afterMove, type DocumentPath } from "../document.ts";
import { type Failure, toFailure } from "../errors.ts";
import { KINDS, kindOfPath } from "../kinds.ts";
import type { Conversation } from "../receipt.ts";
import type { Conflict, DocumentChanged, OpenedDocument } from "../wire/documents.ts";
import type { Method, Params, Result } from "../wire/index.ts";
import { afterAnswer, type Draft, mergeDraft, type SentSave, typedIn } from "./draft.ts";
import { toPlainChange, toRawChange } from "./endings.ts";
import { meetsLinesOf, widenToLines } from "./lines.ts";
import { type HeldConflict, OwnSide } from "./own-side.ts";
import { type Base, baseOf, type FoundClash, narrow, rebase } from "./rebase.ts";

export interface SessionLink {
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  newId(): string;
  /** Called before anything is sent, so that what is stored is never behind the file. Undefined: all is saved. */
  storeDraft?(draft: Draft | undefined): void;
}

/** Whether the file is there, and of a kind that a session saves. */
export const isWritten = (phase: SessionState["phase"]): boolean => phase === "page" || phase === "text";

export interface SessionState {
  path: DocumentPath;
  phase: "opening" | OpenedDocument["kind"];
  /** Whether typing is taken. It still is after the page was deleted. */
  editable: boolean;
  unsaved: boolean;
  /** Why the page cannot be read, or why the last save failed. */
  failure?: Failure;
}

export interface SessionUpdate {
  /** To the text that the person sees. */
  change?: TextChange;
  /** What was passed to `type`. Absent when the change came from the file. */
  origin?: object;
  by?: Conversation;
}

/** What the daemon says of other people's changes, beside the text. */
type News = Partial<Pick<DocumentChanged, "by" | "dropped">>;
type Since = Pick<Extract<OpenedDocument, { text: string; version: string }>, "changeSince" | "missed">;

/**
 * One page as a tab sees it: a confirmed base, and the typing on top. It has no timers and no I/O of its own.
 *
 * One request is under way at a time, and changes from elsewhere wait in the inbox until it is answered. So a change
 * is only ever merged with typing that is known not to be in the file.
 */
export class PageSession {
  #state: SessionState;
  #base: Base = baseOf("", "");
  #sent: SentSave | undefined;
  #unsent: TextChange = [];
  #conflicts: Conflict[] = [];
  /** From an earlier tab, until it has been merged. */
  #draft: Draft | undefined;
  #inbox: DocumentChanged[] = [];
  #wants = { open: true, save: false, recreate: false };
  #composing = false;
  #busy = false;
  #work = Promise.resolve();
  readonly #own = new OwnSide();
  readonly #link: SessionLink;
  readonly #listeners = new Set<(update: SessionUpdate) => void>();

  constructor(path: DocumentPath, link: SessionLink, draft?: Draft) {
    this.#state = { path, phase: "opening", editable: false, unsaved: draft !== undefined };
    this.#link = link;
    this.#draft = draft;
    this.#run();
  }

  get state(): SessionState {
    return this.#state;
  }

  get base(): Base {
    return this.#base;
  }

  /** The conflict that the page shows the person's side of, with `at` in the text that they see. */
  get held(): HeldConflict | undefined {
    return this.#own.held;
  }

  /** Whether the daemon has all that the person has typed. */
  get isStored(): boolean {
    return !this.#sent && this.#unsent.length === 0 && this.#conflicts.length === 0;
  }

  /** From the base's LF text to the text that the person sees. */
  typing(): TextChange {
    return composeChanges(this.#unsaved(), this.#own.change);
  }

  text(): string {
    return applyChange(this.#base.plain, this.typing());
  }

  listen(listener: (update: SessionUpdate) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Takes the person's edit. Its cost does not grow with the page. */
  type(change: TextChange, origin: object, caret?: number): void {
    const before = this.held;
    this.#unsent = composeChanges(this.#unsent, this.#own.type(change, caret));
    if (this.held && this.held.mine !== before?.mine) this.#queue([this.held]);
    this.#publish({}, { change, origin });
  }

  /** Ends `held`: the person's side becomes typing like any other, or the page shows theirs. */
  choose(side: "mine" | "theirs"): void {
    this.#conflicts = this.#conflicts.filter(({ id }) => id !== this.held?.id);
    const own = this.#own.release();
    if (side === "mine") this.#unsent = composeChanges(this.#unsent, own);
    this.#publish({}, { change: side === "mine" ? [] : narrow(invertChange(own)) });
  }

  /** While an input method is at work nothing is saved, and changes to the lines being typed wait. */
  setComposing(composing: boolean): void {
    this.#composing = composing;
    this.#run();
  }

  /** Resolves once nothing more can be done. `state` then says whether all is saved. */
  save(): Promise<void> {
    this.#wants.save = true;
    return this.#run();
  }

  /** Resolves once the changes that have arrived are in the text. */
  settled(): Promise<void> {
    return this.#work;
  }

  receive(event: DocumentChanged): void {
    if (event.path !== this.#state.path) return;
    this.#inbox.push(event);
    this.#run();
  }

  /** Reads the file again, after events were missed or its state changed. */
  reopen(): void {
    this.#wants.open = true;
    this.#run();
  }

  /** Follows the page when it, or a folder above it, is moved. */
  moved(from: DocumentPath, to: DocumentPath): void {
    const path = afterMove(this.#state.path, from, to);
    if (path === this.#state.path) return;
    this.#publish({ path });
    this.reopen();
  }

  /** Writes a deleted page back, as the person sees it. */
  recreate(): Promise<void> {
    this.#wants.recreate = true;
    return this.save();
  }

  /** Gives up the typing that cannot be saved. */
  discard(): void {
    const before = this.text();
    this.#own.release();
    this.#unsent = [];
    this.#conflicts = [];
    this.#draft = undefined;
    this.#publish({ failure: undefined }, { change: diffText(before, this.text()) });
    this.reopen();
  }

  #unsaved(): TextChange {
    return this.#sent ? composeChanges(this.#sent.change, this.#unsent) : this.#unsent;
  }

  #run(): Promise<void> {
    if (!this.#busy) {
      this.#busy = true;
      this.#work = this.#drain();
    }
    return this.#work;
  }

  async #drain(): Promise<void> {
    try {
      for (let step = this.#nextStep(); step; step = this.#nextStep())
        await step.catch((error) => {
          this.#wants.save = false;
          this.#publish({ failure: toFailure(error) });
        });
    } finally {
      this.#busy = false;
    }
  }

  #nextStep(): Promise<void> | undefined {
    this.#takeInbox();
    if (this.#composing) return undefined;
    if (this.#wants.open) return this.#open();
    if (this.#wants.recreate) return this.#recreate();
    if (!this.#wants.save || !isWritten(this.#state.phase)) return undefined;
    const [conflict] = this.#conflicts;
    if (conflict) return this.#keep(conflict);
    this.#wants.save = false;
    if (this.#unsent.length > 0) return this.#send();
    if (this.#state.failure) this.#publish({ failure: undefined });
    return undefined;
  }

  #takeInbox(): void {
    for (let event = this.#inbox[0]; event; event = this.#inbox[0]) {
      const { raw, version } = this.#base;
      if (event.before === version && event.text) {
        const theirs = toPlainChange(raw, event.text);
        if (this.#composing && meetsLinesOf(this.#base.plain, this.#unsent, theirs)) return;
        this.#inbox.shift();
        this.#advance(baseOf(event.after, applyChange(raw, event.text)), theirs, {}, event);
      } else {
        this.#inbox.shift();
        if (this.#inbox.length === 0 && event.after !== version) this.#wants.open = true;
      }
    }
  }

  #advance(base: Base, theirs: TextChange, state: Partial<SessionState>, { by, dropped }: News = {}): void {
    const { plain } = this.#base;
    const lostSpace = by?.kind === "outside" && !dropped ? this.#own.spaceLostTo(plain, this.#unsent, theirs) : [];
    const putBack = invertChange(theirs).filter((_, index) => lostSpace.some((hunk) => hunk === theirs[index]));
    const rest = theirs.filter((hunk) => !lostSpace.includes(hunk));
    const { typing, shown, clashes } = rebase(plain, this.#unsent, rest, dropped);
    this.#base = base;
    this.#unsent = putBack.length > 0 ? composeChanges(putBack, typing) : typing;
    const conflicts = this.#named(clashes);
    const before = this.held;
    const change = this.#own.follow(() => applyChange(base.plain, this.#unsent), shown, conflicts);
    const isStored = ({ id, mine }: HeldConflict) => dropped?.some((each) => each.id === id && each.mine === mine);
    this.#queue(conflicts.filter((conflict) => !isStored(conflict)));
    if (this.held && (this.held.id !== before?.id || this.held.theirs !== before.theirs)) this.#queue([this.held]);
    if (this.#conflicts.length + putBack.length > 0) this.#wants.save = true;
    this.#publish(state, { change, by });
  }

  #named(clashes: FoundClash[]): HeldConflict[] {
    return clashes.map((clash) => ({ ...clash, id: clash.id ?? this.#link.newId() }));
  }

  /** Each is then stored with the next save, in place of what was stored under its id. */
  #queue(conflicts: HeldConflict[]): void {
    const toBase = invertChange(this.#unsaved());
    const place = { path: this.#state.path, version: this.#base.version };
    this.#conflicts = [
      ...this.#conflicts.filter(({ id }) => !conflicts.some((conflict) => conflict.id === id)),
      ...conflicts.map((conflict) => ({ ...conflict, ...place, at: mapOffset(conflict.at, toBase) })),
    ];
  }

  /** Shows another text, with no merge. */
  #replace(base: Base, typing: TextChange, state: Partial<SessionState>, conflicts: HeldConflict[] = []): void {
    const before = this.text();
    this.#own.release();
    this.#base = base;
    this.#unsent = typing;
    this.#queue(conflicts);
    this.#publish(state, { change: narrow([{ at: 0, remove: before, insert: this.text() }]) });
  }

  async #open(): Promise<void> {
    this.#wants.open = false;
    const { path } = this.#state;
    const opened = await this.#link
      .request("document.open", { path, since: this.#draft?.base ?? (this.#base.version || undefined) })
      .catch((error): OpenedDocument => ({ path, kind: "unreadable", failure: toFailure(error) }));
    if (path !== this.#state.path) return;
    const failure = opened.kind === "unreadable" ? opened.failure : undefined;
    const state = { path: opened.path, phase: opened.kind, editable: false, failure };

    if (opened.kind === "page" || opened.kind === "text") {
      const today = baseOf(opened.version, opened.text);
      state.editable = opened.writable;
      if (this.#state.unsaved) this.#wants.save = true;
      if (this.#draft?.sent) await this.#settleDraft(this.#draft, this.#draft.sent);
      else if (this.#draft) this.#adoptDraft(this.#draft, today, opened, state);
      else if (this.#base.plain === "" && this.#unsent.length === 0) this.#replace(today, [], state);
      else this.#catchUp(today, opened, state);
    } else if (this.#draft) this.#replace(baseOf("", typedIn(this.#draft)), [], state);
    else if (opened.kind === "missing") this.#publish({ ...state, editable: this.#state.editable });
    else if (this.#state.unsaved || opened.kind === "board") this.#publish(state);
    else this.#replace(baseOf("version" in opened ? opened.version : "", opened.text ?? ""), [], state);
  }

  #catchUp(today: Base, { changeSince, missed }: Since, state: Partial<SessionState>): void {
    for (const { after, text, dropped } of missed ?? []) {
      const { raw } = this.#base;
      this.#advance(baseOf(after, applyChange(raw, text)), toPlainChange(raw, text), state, { dropped });
    }
    if (missed) return;
    // History knows which of two look-alike lines became which, where a diff of the two ends cannot tell.
    const theirs = changeSince ? toPlainChange(this.#base.raw, changeSince) : diffText(this.#base.plain, today.plain);
    this.#advance(today, theirs, state);
  }

  /** Sends an earlier tab's last save again. Its id makes the daemon say whether the file has it already (W6). */
  async #settleDraft(draft: Draft, { callId, rawChange }: SentSave): Promise<void> {
    const answer = await this.#link
      .request("page.save", { path: this.#state.path, base: draft.base, change: rawChange, callId })
      .catch(() => "stale" as const);
    this.#draft = afterAnswer(draft, answer === "stale" ? undefined : answer.version);
    this.#wants.open = true;
  }

  #adoptDraft(draft: Draft, today: Base, since: Since, state: Partial<SessionState>): void {
    const { changeSince, missed } = since;
    const start = missed && changeSince ? baseOf(draft.base, applyChange(today.raw, invertChange(changeSince))) : today;
    const { typing, clashes } = mergeDraft(draft, start, start === today ? changeSince : undefined);
    this.#draft = undefined;
    this.#conflicts = draft.conflicts;
    this.#replace(start, typing, state, this.#named(clashes));
    if (start !== today) this.#catchUp(today, since, state);
  }

  async #keep(conflict: Conflict): Promise<void> {
    await this.#link.request("conflict.keep", { ...conflict, path: this.#state.path });
    this.#conflicts = this.#conflicts.filter((each) => each !== conflict);
    this.#publish({});
  }

  async #send(rawChange = toRawChange(this.#base.raw, this.#unsent)): Promise<void> {
    const base = this.#base;
    const sent = { callId: this.#link.newId(), change: this.#unsent, rawChange };
    this.#sent = sent;
    this.#unsent = [];
    this.#publish({});
    const params = { path: this.#state.path, base: base.version, change: rawChange, callId: sent.callId };
    const answer = await this.#link.request("page.save", params).catch((error) => {
      this.#takeBack();
      throw error;
    });

    if (answer === "stale") {
      this.#takeBack();
      this.#wants.save = true;
      if (!this.#inbox.some((event) => event.before === base.version)) this.#wants.open = true;
      return;
    }
    // The file was at `base` when the save landed, so whatever came before it has cancelled out.
    this.#inbox.splice(0, this.#inbox.findIndex((event) => event.callId === sent.callId) + 1);
    const saved = baseOf(answer.version, applyChange(base.raw, rawChange));
    this.#sent = undefined;
    // Most files are plain already, and a second copy of a long one is costly.
    const isSameEdit = base.raw === base.plain && rawChange === sent.change;
    this.#base = { ...saved, plain: isSameEdit ? saved.raw : applyChange(base.plain, sent.change) };
    // These differ only when the typing made a line ending or a BOM out of stray characters.
    const misread = this.#base.plain === saved.plain ? [] : diffText(this.#base.plain, saved.plain);
    this.#advance(saved, misread, { failure: undefined });
  }

  #takeBack(): void {
    this.#unsent = this.#unsaved();
    this.#sent = undefined;
  }

  async #recreate(): Promise<void> {
    this.#wants.recreate = false;
    if (this.#state.phase !== "missing") return;
    const { path } = this.#state;
    await this.#link.request("file.create", {
      path,
      kind: KINDS[kindOfPath(path)].source ? "text" : "page",
      callId: this.#link.newId(),
    });
    const made = await this.#link.request("document.open", { path });
    if (made.kind !== "page" && made.kind !== "text") return;
    this.choose("mine");
    // The whole text becomes typing on the new file, so that it is kept like any typing until it is saved.
    const raw = applyChange(this.#base.raw, toRawChange(this.#base.raw, this.#unsent));
    const empty = baseOf(made.version, made.text);
    this.#unsent = [{ at: 0, remove: empty.plain, insert: this.text() }];
    this.#base = empty;
    this.#draft = undefined;
    this.#publish({ phase: made.kind, editable: made.writable, failure: undefined });
    await this.#send([{ at: 0, remove: empty.raw, insert: raw }]);
  }

  #publish(state: Partial<SessionState>, update: SessionUpdate = {}): void {
    const next = { ...this.#state, ...state };
    const draft = this.#draft ? { ...this.#draft, path: next.path } : this.#ownDraft(next.path);
    next.unsaved = draft !== undefined;
    if (next.unsaved || this.#state.unsaved) this.#link.storeDraft?.(draft);
    const keys = Object.keys(next) as (keyof SessionState)[];
    if (keys.some((key) => next[key] !== this.#state[key])) this.#state = next;
    for (const listener of [...this.#listeners]) listener(update);
  }

  #ownDraft(path: DocumentPath): Draft | undefined {
    if (this.isStored) return undefined;
    const lines = widenToLines(this.#base.plain, this.#unsaved());
    return {
      path,
      base: this.#base.version,
      sent: this.#sent,
      unsent: this.#unsent,
      lines,
      conflicts: this.#conflicts,
    };
  }
}
