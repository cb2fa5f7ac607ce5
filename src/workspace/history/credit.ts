import { setImmediate } from "node:timers/promises";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { UNFENCED_HOOK_SECONDS } from "../../model/own-tools.ts";
import type { Conversation, Receipt, ReceiptId } from "../../model/receipt.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import type { Documents } from "../documents/documents.ts";
import type { Background, EventBus } from "../events.ts";
import { type Act, OUTSIDE, OUTSIDE_ACT } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Step } from "../log/steps.ts";
import type { Fence } from "../pointing/fence.ts";
import { inSlices, runInSlices, runSlice } from "../slices.ts";
import type { Database } from "../state/database.ts";
import type { Tree } from "../tree/tree.ts";
import { ChangeTimes } from "./change-times.ts";
import { birthOf } from "./emptied-folders.ts";
import type { OutsideChanges } from "./outside-changes.ts";

interface Parts {
  access: Access;
  background: Background;
  db: Database;
  documents: Documents;
  events: EventBus;
  fence: Fence;
  log: ChangeLog;
  outsideChanges: OutsideChanges;
  tree: Tree;
}

/** What an edit will leave in each file: its plain text, null for no file, or undefined if we cannot tell. */
export type Expected = Map<DocumentPath, string | null | undefined>;

/** A client's own tool that has been let through, and has not yet reported back. */
interface Running {
  conversation: string;
  since: number;
  /** The last step that is not its own. */
  after: number;
  /** For an edit. A command may write anything. */
  expected?: Expected;
  /** Other conversations' commands that have ended while it ran. */
  shared: Running[];
  /** History had caught up with the disk when it began. */
  wasCurrent: boolean;
  /** Files whose change history learned of only while it ran, and that may be from before. */
  missed?: Set<DocumentPath>;
  /** It was most likely declined, or left running in the background. */
  isAbandoned?: boolean;
  /** When the client went on, and the last step by then. `isLate` if history had yet to catch up. */
  end?: { at: number; step: number; isLate: boolean };
}

type OutsideStep = Step & { receipt: ReceiptId; at: number; tool: string };

const OUTSIDE_STEPS = `SELECT s.*, r.tool FROM changes s JOIN receipts r ON r.id = s.receipt
  WHERE s.id > ? AND s.id <= ? AND s.at >= ? AND s.pending IS NULL AND +r.conversation = '${OUTSIDE.id}' ORDER BY s.id`;
const STEPS_AT_ONCE = 1000;

/** A call that the person declines never reports back, and must not stand in the way of others' credit for ever. */
const RIVAL_MS = 2 * 60_000;
/** For an edit that no hook announced. The hook after it runs at once, so an older change is somebody else's. */
const UNANNOUNCED_MS = 5000;
/** No client waits longer for history to catch up. What is found later is judged by the time that it was changed. */
const LONGEST_WAIT_MS = 2000;
/** By now the client may have gone ahead without our answer. */
const OVERDUE_MS = UNFENCED_HOOK_SECONDS * 1000 - 500;
/** A client times a tool from a moment before the hook reaches us. */
const HOOK_DELAY_MS = 1000;
/** On a busy machine that moment is longer. Only more than this is taken for a wait for the person's yes. */
const SHORTEST_ASKING_MS = 5000;
const MOST_RUNNING = 500;

const isOverdue = (askedAt: number) => Date.now() - askedAt > OVERDUE_MS;

function inTime(work: Promise<void>): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = setTimeout(late.resolve, LONGEST_WAIT_MS, false);
  return Promise.race([work.then(() => true), late.promise]).finally(() => clearTimeout(timer));
}

/** Gives changes that were recorded as `outside` to the conversation whose own tool made them (W10). */
export class Credit {
  readonly #parts: Parts;
  readonly #running = new Map<string, Running>();
  readonly #times: ChangeTimes;
  /** For each command that has ended and does not have all of its changes yet. */
  readonly #unsettled = new Set<Promise<unknown>>();
  /** The receipts that passed the fence and were made after their command was answered, by conversation. */
  readonly #untold = new Map<string, ReceiptId[]>();
  #timesGiven = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#times = new ChangeTimes(parts);
    parts.documents.survey.isBeingWritten = (path) => this.#live().some(({ expected }) => expected?.has(path) ?? true);
    parts.tree.missed.on((paths) => {
      for (const running of this.#running.values())
        if (!running.expected && !running.isAbandoned) running.missed = new Set([...(running.missed ?? []), ...paths]);
    });
  }

  /** With `expected` it is an edit, whose files have just been read. Without, it is a command. */
  async begin(
    { id: conversation }: Conversation,
    call: string,
    { expected, at = Date.now() }: { expected?: Expected; at?: number },
  ): Promise<void> {
    const wasCurrent = expected !== undefined || (await inTime(this.#catchUp()));
    const start = isOverdue(at)
      ? { since: at, after: this.#lastStepBefore(at), wasCurrent: false }
      : { since: Date.now(), after: this.#lastStep(), wasCurrent };
    const running = { conversation, ...start, shared: [], expected };
    this.#running.set(`${conversation} ${call}`, running);
    for (const [oldest] of this.#running) if (this.#running.size > MOST_RUNNING) this.#running.delete(oldest);
  }

  /** Whatever has not reported back by a conversation's next prompt, or by its end, is not waited for. */
  abandon({ id }: Conversation): void {
    for (const running of this.#running.values()) if (running.conversation === id) running.isAbandoned = true;
  }

  /** An edit of these files has ended. If one is not as expected, something else may have had a hand in it. */
  endEdit(act: Act, call: string, paths: DocumentPath[]): Receipt[] {
    const { db, documents } = this.#parts;
    const running = this.#end(act, call);
    for (const path of paths) documents.catchUp(path, { wasSaved: true });
    const since = running ? 0 : Date.now() - UNANNOUNCED_MS;
    const last = this.#lastStep();
    const steps = db.all<OutsideStep>(OUTSIDE_STEPS, running?.after ?? Math.max(last - STEPS_AT_ONCE, 0), last, since);
    let duringCommand = false;
    const own = [...new Set(paths)].flatMap((path) => {
      const ofFile = steps.filter((step) => step.path === path);
      if (this.#isAsExpected(path, running?.expected)) return ofFile;
      duringCommand ||= ofFile.length > 0;
      return ofFile.slice(-1);
    });
    return this.#give({ ...act, duringCommand }, own, running?.since ?? Infinity);
  }

  /**
   * A command has ended. `ranFor` leaves out the time for which the client waited for the person's yes. If none of its
   * changes passed the fence, `onInside` hears that before they are given.
   */
  async endCommand(
    act: Act,
    call: string,
    { ranFor = Infinity, at = Date.now(), onInside = () => {} } = {},
  ): Promise<Receipt[]> {
    const { background, fence, log, outsideChanges } = this.#parts;
    const turn = log.conversations.turnOf(act.conversation.id);
    const caughtUp = this.#catchUp();
    const isLate = !(await inTime(caughtUp));
    const running = this.#end(act, call);
    // With no telling how long it ran, it would be given all that has happened since.
    if (!running || (running.isAbandoned && ranFor === Infinity)) return [];
    const found = this.#lastStep();
    // After a stall the client has long gone on, and the person may have saved since.
    running.end = isOverdue(at)
      ? { at, step: this.#lastStepBefore(at), isLate: true }
      : { at: Date.now(), step: found, isLate };
    const started = at - ranFor - running.since > SHORTEST_ASKING_MS ? at - ranFor - HOOK_DELAY_MS : 0;
    const others = this.#live();
    // What changed while two conversations' commands ran is neither's.
    const live = others.filter(({ conversation, expected }) => !expected && conversation !== running.conversation);
    const rivals = [...running.shared.splice(0), ...live];
    for (const rival of live) rival.shared.push(running);
    // An edit that failed may never report back, and the command is often the same agent's second try.
    const isEditing = ({ conversation, expected }: Running, path: DocumentPath) =>
      expected?.has(path) && (conversation !== running.conversation || this.#isAsExpected(path, expected));
    const isOwn = (step: OutsideStep) =>
      step.tool === OUTSIDE_ACT.tool &&
      this.#spans(running, step) &&
      !rivals.some((rival) => this.#spans(rival, step)) &&
      others.every((other) => step.id <= other.after || !isEditing(other, step.path));
    const withOwn = (after: number, last: number, then: (own: OutsideStep[]) => Receipt[]) =>
      inSlices(this.#choosing({ after, last, since: started }, isOwn, then));
    const give = (steps: OutsideStep[]) =>
      this.#give({ ...act, duringCommand: true }, steps, Math.max(running.since, started), turn);

    const given = withOwn(running.after, found, (own) => {
      if (!fence.binds(act.conversation) || !outsideChanges.anyBeyondFence(own)) onInside();
      return give(own);
    });
    const giveRest = async () => {
      await Promise.allSettled([given, caughtUp]);
      if (!isLate || background.signal.aborted) return;
      this.#keepUntold(running.conversation, await withOwn(found, this.#lastStep(), give));
    };
    this.#settle(giveRest());
    return given;
  }

  /** Resolves once each command that has ended has all of its changes. */
  async settled(): Promise<void> {
    await Promise.all(this.#unsettled);
  }

  /** A conversation's receipts that passed the fence, and came too late for the answer to their command. */
  takeUntold({ id }: Conversation): Receipt[] {
    const untold = this.#untold.get(id) ?? [];
    this.#untold.delete(id);
    return untold.flatMap((each) => this.#parts.log.receipts.get(each) ?? []).filter(({ undoneBy }) => !undoneBy);
  }

  /** An edit has failed, so what happened to its files meanwhile was somebody else's doing. */
  drop(act: Act, call: string): void {
    this.#end(act, call);
  }

  /** It pauses among thousands, but not before `then`, which gets only steps that are still nobody's. */
  *#choosing(
    { after, last, since }: { after: number; last: number; since: number },
    isOwn: (step: OutsideStep) => boolean,
    then: (own: OutsideStep[]) => Receipt[],
  ): Work<Receipt[]> {
    const { background, db } = this.#parts;
    const between = (from: number, to: number) => db.all<OutsideStep>(OUTSIDE_STEPS, from, to, since).filter(isOwn);
    const timesGiven = this.#timesGiven;
    const own: OutsideStep[] = [];
    for (let from = after; from < last; from += STEPS_AT_ONCE) {
      own.push(...between(from, Math.min(from + STEPS_AT_ONCE, last)));
      if (last - after > STEPS_AT_ONCE) yield;
      if (background.signal.aborted) return [];
    }
    return then(timesGiven === this.#timesGiven ? own : between(after, last));
  }

  #keepUntold(conversation: string, receipts: Receipt[]): void {
    const flagged = receipts.flatMap(({ id, outsideFence }) => (outsideFence ? id : []));
    if (flagged.length > 0) this.#untold.set(conversation, [...(this.#untold.get(conversation) ?? []), ...flagged]);
  }

  /** Whether a step was made while a command ran. Where history was behind at either end, its order cannot say. */
  #spans({ since, after, wasCurrent, missed, end }: Running, step: OutsideStep): boolean {
    if (step.id <= after) return false;
    const mayBeEarlier = !wasCurrent || missed?.has(step.path);
    const mayBeLater = end !== undefined && step.id > end.step;
    if (!mayBeEarlier && !mayBeLater) return true;
    if (mayBeLater && !end.isLate) return false;
    const time = this.#times.of(step);
    return time !== undefined && (!mayBeEarlier || time >= since) && (!mayBeLater || time <= end.at);
  }

  #live(): Running[] {
    return [...this.#running.values()].filter(
      ({ since, isAbandoned }) => !isAbandoned && Date.now() - since < RIVAL_MS,
    );
  }

  #end({ conversation }: Act, call: string): Running | undefined {
    const key = `${conversation.id} ${call}`;
    const running = this.#running.get(key);
    this.#running.delete(key);
    return running;
  }

  #isAsExpected(path: DocumentPath, expected: Expected | undefined): boolean {
    const result = expected?.get(path);
    return result !== undefined && unlessRefused(() => this.#parts.documents.find(path)?.plain ?? null) === result;
  }

  #lastStep(): number {
    return this.#parts.log.steps.latestId();
  }

  #lastStepBefore(time: number): number {
    return this.#parts.db.get<Step>("SELECT id FROM changes WHERE at < ? ORDER BY id DESC LIMIT 1", time)?.id ?? 0;
  }

  /** Records all that is in the watcher's queue. That takes long on a busy machine, or in a large project's first scan. */
  async #catchUp(): Promise<void> {
    const { documents, tree } = this.#parts;
    tree.start();
    // The system's queue is read in a turn of the loop, and the first turn may have passed that point.
    await setImmediate();
    await setImmediate();
    await tree.settled({ hurry: true });
    await documents.survey.finished({ hurry: true });
  }

  #give(act: Act, given: OutsideStep[], since: number, turn?: number | null): Receipt[] {
    const { db, events, fence, log, outsideChanges } = this.#parts;
    const sources = new Set([...new Set(given.map(({ receipt }) => receipt))].filter((id) => log.receipts.isOpen(id)));
    const steps = given.filter(({ receipt }) => sources.has(receipt)).sort((a, b) => a.id - b.id);
    if (steps.length === 0) return [];
    this.#timesGiven++;
    const made = db.transaction(() =>
      this.#inRuns(steps).map((run) => {
        // In this order: steps must be judged while they are still where they were recorded.
        const outsideFence = outsideChanges.anyBeyondFence(run) && fence.binds(act.conversation);
        return log.receipts.reassign(run, act, { outsideFence, turn });
      }),
    );
    this.#noteFolders(steps, since);
    events.emit("history.cleared", {});
    for (const path of new Set(steps.map(({ path }) => path))) events.emit("history.unseen", { path });
    return made.flatMap((id) => log.receipts.announce(id) ?? []);
  }

  /** The folders around a call's new files are its own too, if they were made `since` it began. */
  #noteFolders(steps: OutsideStep[], since: number): void {
    const { access, background, db, log } = this.#parts;
    const known = new Map<DocumentPath, boolean>();
    const isNew = (folder: DocumentPath) =>
      known.get(folder) ?? known.set(folder, birthOf(access.realOf(folder)) >= since).get(folder) === true;
    const arrivals = steps.filter(({ before, moved_from }) => before === null || moved_from !== null);
    const noting = log.madeFolders.noting(arrivals, isNew);
    if (arrivals.length > 0)
      this.#settle(runInSlices(noting, background.signal, (work) => db.transaction(() => runSlice(work))));
  }

  #settle(work: Promise<unknown>): void {
    const settled = work.catch(console.error).finally(() => this.#unsettled.delete(settled));
    this.#unsettled.add(settled);
  }

  /** A document's steps in one receipt must follow each other, so somebody else's in between starts another. */
  #inRuns(steps: OutsideStep[]): OutsideStep[][] {
    const runs: OutsideStep[][] = [[]];
    const versions = new Map<number, string | null>();
    for (const step of steps) {
      if (step.document !== null && versions.has(step.document) && versions.get(step.document) !== step.before) {
        runs.push([]);
        versions.clear();
      }
      runs.at(-1)?.push(step);
      if (step.document !== null) versions.set(step.document, step.after);
    }
    return runs;
  }
}
