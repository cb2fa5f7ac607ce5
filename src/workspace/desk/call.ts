import { applyChange } from "../../model/change/text.ts";
import { type DocumentPath, fileName, type Version } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { KINDS, kindOfPath } from "../../model/kinds.ts";
import { toPlainChange } from "../../model/page/endings.ts";
import type { Pointer } from "../../model/pointer.ts";
import type { Conversation, ReceiptId } from "../../model/receipt.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { type Anchors, type Held, heldBy } from "../anchors/anchors.ts";
import type { Locator } from "../anchors/locator.ts";
import type { Boards } from "../boards/boards.ts";
import { NO_FILE } from "../disk/disk.ts";
import type { Documents, Written } from "../documents/documents.ts";
import { planAndWrite } from "../documents/planning.ts";
import type { Background, EventBus } from "../events.ts";
import type { Read, ReadLog } from "../history/read-log.ts";
import type { Review } from "../history/review.ts";
import { compareItems, editingOf } from "../kinds/handlers.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Act, Edit } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Outcome } from "../log/receipts.ts";
import type { Media } from "../media/media.ts";
import type { Attention } from "../pointing/attention.ts";
import type { CardFiles } from "../pointing/card-files.ts";
import type { Fence } from "../pointing/fence.ts";
import type { Offers } from "../pointing/offers.ts";
import type { Places } from "../pointing/places.ts";
import type { Queue } from "../pointing/queue.ts";
import type { RemarkPictures } from "../pointing/remark-pictures.ts";
import { isQueued, type Remark, type Remarks } from "../pointing/remarks.ts";
import type { Resolver } from "../pointing/resolver.ts";
import type { Reviews } from "../reviews/reviews.ts";
import type { Search } from "../search/search.ts";
import type { Secrets } from "../secrets.ts";
import { inSlices } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { Tree } from "../tree/tree.ts";
import { checkFileCards } from "./file-cards.ts";
import { type Fencing, Reach } from "./reach.ts";
import { undisturbed } from "./undisturbed.ts";

/** The floors that a tool call may use, always through its `Reach`. */
export interface DeskParts {
  access: Access;
  anchors: Anchors;
  attention: Attention;
  background: Background;
  boards: Boards;
  cardFiles: CardFiles;
  db: Database;
  documents: Documents;
  events: EventBus;
  fence: Fence;
  locator: Locator;
  log: ChangeLog;
  media: Media;
  offers: Offers;
  places: Places;
  queue: Queue;
  readLog: ReadLog;
  remarkPictures: RemarkPictures;
  remarks: Remarks;
  resolver: Resolver;
  review: Review;
  reviews: Reviews;
  search: Search;
  secrets: Secrets;
  tree: Tree;
}

export interface Caller {
  conversation: Conversation;
  /** Plan mode: nothing may be written. */
  plan?: boolean;
  /** This chat's own fence. */
  fence?: Held[];
  /** That fence is Only change this. */
  writesOnly?: boolean;
  /** What the person has sent to this chat. */
  sent?: Pointer[];
  /** The page of the pane that sent the message, or null. Absent for agents that follow the pane last used. */
  page?: DocumentPath | null;
  selection?: Pointer | null;
  confirm?(title: string, message: string): Promise<boolean>;
  /** Aborted when nobody waits for the answer any more: a cancelled call, a closed connection, or Stop. */
  signal?: AbortSignal;
}

/** Other agents obey these files, so the drawer's agent needs the person's yes to write them (A2). */
const INSTRUCTION_FILE = /^(AGENTS|CLAUDE|SKILL)(\.(local|override))?\.md$/i;

/** Such files start programs, as hidden ones like `.pi/extensions` and `.github` do. Any caller needs a yes for these. */
const AGENT_SETTINGS = /^(mcp|opencode)\.jsonc?$/i;

/** The try after these does not pause, so that steady typing cannot keep a call out. */
const TRIES_IN_SLICES = 2;

/** One tool call: who makes it, what it may reach, and what goes on its receipt. */
export class Call {
  readonly parts: DeskParts;
  readonly caller: Caller;
  readonly act: Act & { pointers: Pointer[] };
  /** Set once the call has a receipt. */
  receipt: ReceiptId | undefined;
  /** The page or selection that this very call asks for, which the person is pointing at. */
  readonly pointed: Pointer[] = [];
  readonly #reads: Read[] = [];
  readonly #named = new Set<string>();
  readonly #approved = new Set<DocumentPath>();
  #hasWritten = false;

  constructor(parts: DeskParts, caller: Caller, tool: string, callId?: string) {
    this.parts = parts;
    this.caller = caller;
    this.act = { conversation: caller.conversation, tool, callId, pointers: [] };
  }

  /** Only this binds the caller. */
  get boundsReads(): boolean {
    const { parts, caller } = this;
    return (
      (parts.fence.binds(caller.conversation) && !parts.fence.writesOnly) || (!!caller.fence && !caller.writesOnly)
    );
  }

  /** A fence of either strength binds the caller. */
  get boundsWrites(): boolean {
    return this.parts.fence.binds(this.caller.conversation) || this.caller.fence !== undefined;
  }

  /** The project's fence if it binds the caller, and then the chat's own. */
  fences(): Fencing[] {
    const { fence } = this.parts;
    const { conversation, fence: own, writesOnly = false } = this.caller;
    return [
      ...(fence.binds(conversation) ? [{ held: fence.held(), writesOnly: fence.writesOnly }] : []),
      ...(own ? [{ held: own, writesOnly }] : []),
    ];
  }

  /** Good until the next `await` or write, since either can change what pointers hold. */
  reach(): Reach {
    this.checkMayAct();
    return this.#reach();
  }

  #reach(): Reach {
    const { offers, remarks } = this.parts;
    const {
      sent = [],
      selection,
      conversation: { id },
    } = this.caller;
    // Selected cards have no anchor to tell them from those that an agent adds.
    const selected = selection?.kind === "passage" ? [selection] : [];
    // An agent chose the place of its own thread, so the person's reply there opens nothing (P8).
    const placesOf = (counts: (remark: Remark) => boolean) =>
      heldBy(remarks.all().flatMap((each) => (each.byPerson && !each.agent && counts(each) ? each.anchor : [])));
    return new Reach(this.parts, {
      fences: this.fences(),
      shared: () => [...placesOf((remark) => this.isShared(remark)), ...sent],
      pointed: () => [...offers.held(), ...this.pointed],
      given: () => [
        ...placesOf(({ pulledAt, handing }) => pulledAt !== undefined && handing?.to.id === id),
        ...sent,
        ...selected,
      ],
    });
  }

  /** Under Only this, even the name of a file outside is not ours to give. It can be asked once the call is stopped. */
  hides(path: DocumentPath): boolean {
    return this.boundsReads && this.#reach().readable(path).isNone;
  }

  /** The person has queued it, or has sent it since the fence went up. */
  isShared(remark: Remark): boolean {
    const { byPerson, pulledAt } = remark;
    if (!byPerson || pulledAt === undefined) return byPerson && isQueued(remark);
    return !this.boundsReads || (pulledAt >= this.parts.fence.since && !this.caller.fence);
  }

  checkMayAct(): void {
    if (this.caller.signal?.aborted) throw new Refusal("CANCELLED", "The call was stopped, so nothing was done.");
    this.#checkFenceIsKnown();
  }

  #checkFenceIsKnown(): void {
    if (this.parts.fence.isLost)
      throw new Refusal(
        "OUTSIDE_FENCE",
        "A fence was up, and its record has been lost.",
        "Ask the person to open onlythis, and lift or set it.",
      );
  }

  /** The path gate. It says nothing yet about the fence, or about how much of a closed file is open. */
  place(given: string, write = false): DocumentPath {
    const { folder } = this.caller.conversation;
    return this.parts.access.locate(given, { agent: false, write, folder }).path;
  }

  /** Names what the call is about on its receipt, whatever becomes of it. */
  about(pointer: Pointer): void {
    const { access, secrets } = this.parts;
    // History finds a file by its one spelling, whichever a link used.
    const path = unlessRefused(() => access.locate(pointer.path, { agent: false }).path) ?? pointer.path;
    const named = secrets.scrubAll({ ...pointer, path });
    const key = JSON.stringify(named);
    if (!this.#named.has(key)) this.act.pointers.push(named);
    this.#named.add(key);
  }

  saw(pointer: Pointer): void {
    const read = this.parts.readLog.of(pointer);
    if (read) this.#reads.push(read);
  }

  /** What `read` sees counts as shown to the caller (W5) only once `confirm` has run. */
  tentatively<T>(read: () => T): { value: T; confirm(): void } {
    const start = this.#reads.length;
    const value = read();
    const reads = this.#reads.splice(start);
    return { value, confirm: () => void this.#reads.push(...reads) };
  }

  /**
   * For long work, during which other calls are answered. It starts again if one of them changes what it rests on, so
   * it must take its reach itself, and may write only after its last pause.
   */
  async inSlices<T>(work: () => Work<T>): Promise<T> {
    const [reads, pointers] = [this.#reads.length, this.act.pointers.length];
    for (let tries = 0; tries < TRIES_IN_SLICES; tries++) {
      const done = await inSlices(undisturbed(this.parts, work(), () => this.#hasWritten));
      if (done) return done.value;
      this.#reads.length = reads;
      for (const pointer of this.act.pointers.splice(pointers)) this.#named.delete(JSON.stringify(pointer));
    }
    return finish(work());
  }

  /** Plans and writes again if another program got in between (W5). A long plan is made in slices at first. */
  planAndWrite<T>(work: () => Work<T>, isLong: boolean): Promise<T> {
    return planAndWrite(work, isLong, (again) => this.inSlices(again));
  }

  /** Call it before planning a write: the answer may take minutes, and the page may change meanwhile. */
  async approve(path: DocumentPath): Promise<void> {
    if (!this.#needsApproval(path) || this.reach().patchable(path).isNone) return;
    const question = KINDS[kindOfPath(path)].source
      ? `${path} may be run, or obeyed by other agents, without your asking. Let this one change it?`
      : `Other agents take ${path} as their instructions. Let this one change it?`;
    if (await this.caller.confirm?.(`Change ${fileName(path)}?`, question)) this.#approved.add(path);
  }

  /** The one way in which a tool writes. `ownFiles` are files that this call has just made, which a card may show. */
  write(edits: Edit[], { ownFiles = [] }: { ownFiles?: string[] } = {}): Written {
    this.checkMayWrite();
    const reach = this.reach();
    for (const edit of edits) this.#checkEdit(reach, edit, ownFiles);
    for (const edit of edits) this.#checkMarker(edit);
    this.#hasWritten = true;
    const written = this.parts.documents.write(this.act, edits);
    this.receipt = written.receipt;
    return written;
  }

  checkMayWrite(): void {
    if (this.caller.plan)
      throw new Refusal("READ_ONLY", "Plan mode changes nothing.", "Ask the person to switch to Build.");
    this.checkMayAct();
  }

  /** Judges one edit of an undo by the fence as it is now. Stopping the call does not leave an undo half done. */
  checkUndoing(edit: Edit): void {
    this.#checkFenceIsKnown();
    this.#checkEdit(this.#reach(), edit, []);
  }

  /** How a change's result ends. */
  closingLine(version: Version, pointer: Pointer): string {
    const { log, locator } = this.parts;
    // An edit that changed nothing still gets a receipt to name.
    this.receipt ??= log.receipts.add(this.act, "action");
    return `receipt=${this.receipt} version=${version} link=${locator.linkOf(pointer)}`;
  }

  /** Leaves the receipt, together with whatever else must happen if and only if the answer goes out. */
  finish(kind: "read" | "action" | "refusal", outcome: Outcome, alongWith: (() => void)[] = []): ReceiptId {
    const { background, db, log, readLog } = this.parts;
    const keep = () =>
      db.transaction(() => {
        for (const step of alongWith) step();
        if (kind !== "refusal") for (const read of this.#reads) readLog.keep(this.act.conversation, read);
        return this.receipt ?? log.receipts.add(this.act, this.act.note && kind !== "refusal" ? "note" : kind, outcome);
      });
    const { receipt } = this;
    if (receipt !== undefined) {
      // The change is on disk. Failing now would have the agent make it twice (W2).
      if (this.#reads.length > 0) background.run(keep);
      return receipt;
    }
    const kept = keep();
    this.receipt = kept;
    background.afterAnswer(() => log.receipts.announce(kept));
    return kept;
  }

  #needsApproval(path: DocumentPath): boolean {
    if (this.#approved.has(path)) return false;
    if (KINDS[kindOfPath(path)].source) return this.parts.access.isClosed(path) || AGENT_SETTINGS.test(fileName(path));
    return this.caller.conversation.kind === "drawer" && INSTRUCTION_FILE.test(fileName(path));
  }

  #checkMarker({ path, base, text = [], board }: Edit): void {
    const { documents, secrets } = this.parts;
    if (board) {
      for (const { before, after } of board)
        secrets.refuseMarker(JSON.stringify(before ?? {}), JSON.stringify(after ?? {}));
      return;
    }
    const { text: before = "", version = NO_FILE } = documents.find(path) ?? {};
    // Planned on another version, it is about to be planned again.
    if (version === (base ?? version)) secrets.refuseMarkerIn(before, text);
  }

  #checkEdit(reach: Reach, edit: Edit, ownFiles: string[]): void {
    const { path } = edit;
    const writable = reach.patchable(path);
    if (writable.isNone) throw reach.refusal(path);
    if (!KINDS[kindOfPath(path)].writtenByAgents) throw new Refusal("READ_ONLY", `Agents only read ${path}.`);
    if (this.#needsApproval(path))
      throw new Refusal(
        "READ_ONLY",
        `The person has not agreed to a change of ${path}.`,
        this.caller.confirm ? undefined : "Use your client's own editor.",
      );
    this.checkResult(reach, edit, ownFiles, writable);
  }

  /** Judges a change by what it would leave, whichever tool makes it. */
  checkResult(reach: Reach, edit: Edit, ownFiles: string[] = [], writable = reach.writable(edit.path)): void {
    const { path, text = [] } = edit;
    if (writable.isAll && !reach.boundsWrites) return;
    const before = this.parts.documents.find(path) ?? new Snapshot(path, "");
    if (edit.remove && !writable.isAll) throw reach.refusal(path);
    if (editingOf(before).by === "text") {
      reach.checkText(path, before.plain, toPlainChange(before.text, text));
      return;
    }
    const change = edit.board ?? compareItems(before, new Snapshot(path, applyChange(before.text, text), ""));
    if (!change) throw reach.refusal(path);
    reach.checkBoard(path, before.boardFile.board, change);
    checkFileCards(this.parts, reach, { path, board: before.boardFile.board, change, ownFiles });
  }
}
