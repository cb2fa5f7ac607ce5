import { setImmediate } from "node:timers/promises";
import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import type { Conversation, Receipt, ReceiptId } from "../../model/receipt.ts";
import type { Access } from "../access/access.ts";
import { reachableStats } from "../disk/paths.ts";
import type { Documents } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import { type Act, OUTSIDE, OUTSIDE_ACT } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Step } from "../log/steps.ts";
import type { Fence } from "../pointing/fence.ts";
import type { Database } from "../state/database.ts";
import type { Tree } from "../tree/tree.ts";
import type { OutsideChanges } from "./outside-changes.ts";

interface Parts {
  access: Access;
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
  /** The steps that were made while a command of another conversation ran too, one that has ended since. */
  shared: { after: number; until: number }[];
  /** History had caught up with the disk when it began. */
  wasCurrent: boolean;
  /** Files whose change history learned of only while it ran, and that may be from before. */
  missed?: Set<DocumentPath>;
  /** It was most likely declined, or left running in the background. */
  isAbandoned?: boolean;
}

type OutsideStep = Step & { receipt: ReceiptId; at: number; tool: string };

const OUTSIDE_STEPS = `SELECT s.*, r.tool FROM changes s JOIN receipts r ON r.id = s.receipt
  WHERE s.id > ? AND s.at >= ? AND s.pending IS NULL AND +r.conversation = '${OUTSIDE.id}' ORDER BY s.id`;

/** A call that the person declines never reports back, and must not stand in the way of others' credit for ever. */
const RIVAL_MS = 2 * 60_000;
/** For an edit that no hook announced. The hook after it runs at once, so an older change is somebody else's. */
const UNANNOUNCED_MS = 5000;
const LONGEST_WAIT_MS = 2000;
/** A client times a tool from a moment before the hook reaches us. */
const HOOK_DELAY_MS = 1000;
const MOST_RUNNING = 500;

/** Gives changes that were recorded as `outside` to the conversation whose own tool made them (W10). */
export class Credit {
  readonly #parts: Parts;
  readonly #running = new Map<string, Running>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.documents.survey.isBeingWritten = (path) => this.#live().some(({ expected }) => expected?.has(path) ?? true);
    parts.tree.missed.on((paths) => {
      for (const running of this.#running.values())
        if (!running.expected && !running.isAbandoned) running.missed = new Set([...(running.missed ?? []), ...paths]);
    });
  }

  /** With `expected` it is an edit, whose files have just been read. Without, it is a command. */
  async begin({ id: conversation }: Conversation, call: string, expected?: Expected): Promise<void> {
    const wasCurrent = expected !== undefined || (await this.#catchUp());
    const running = { conversation, since: Date.now(), after: this.#lastStep(), shared: [], expected, wasCurrent };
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
    const steps = db.all<OutsideStep>(OUTSIDE_STEPS, running?.after ?? Math.max(this.#lastStep() - 1000, 0), since);
    let duringCommand = false;
    const own = [...new Set(paths)].flatMap((path) => {
      const ofFile = steps.filter((step) => step.path === path);
      if (this.#isAsExpected(path, running?.expected)) return ofFile;
      duringCommand ||= ofFile.length > 0;
      return ofFile.slice(-1);
    });
    return this.#give({ ...act, duringCommand }, own);
  }

  /**
   * A command has ended. `ranFor` leaves out the time for which the client waited for the person's yes. If none of its
   * changes passed the fence, `onInside` hears that before they are given.
   */
  async endCommand(act: Act, call: string, { ranFor = Infinity, onInside = () => {} } = {}): Promise<Receipt[]> {
    const { access, db, fence, outsideChanges } = this.#parts;
    const started = Date.now() - ranFor - HOOK_DELAY_MS;
    await this.#catchUp();
    const running = this.#end(act, call);
    // With no telling how long it ran, it would be given all that has happened since.
    if (!running || (running.isAbandoned && ranFor === Infinity)) return [];
    const others = this.#live();
    const rivals = others.filter(({ conversation, expected }) => !expected && conversation !== running.conversation);
    // An edit that failed may never report back, and the command is often the same agent's second try.
    const isEditing = ({ conversation, expected }: Running, path: DocumentPath) =>
      expected?.has(path) && (conversation !== running.conversation || this.#isAsExpected(path, expected));
    const isOwn = ({ id, path, tool }: OutsideStep) =>
      tool === OUTSIDE_ACT.tool &&
      rivals.every(({ after }) => id <= after) &&
      running.shared.every(({ after, until }) => id <= after || id > until) &&
      others.every((other) => id <= other.after || !isEditing(other, path)) &&
      ((running.wasCurrent && !running.missed?.has(path)) ||
        Number(reachableStats(access.realOf(path))?.ctimeMs ?? 0) >= running.since);
    const own = db.all<OutsideStep>(OUTSIDE_STEPS, running.after, Math.max(started, 0)).filter(isOwn);
    if (!fence.binds(act.conversation) || outsideChanges.beyondFence(own).length === 0) onInside();
    // What changed while two conversations' commands ran is neither's.
    for (const rival of rivals) rival.shared.push({ after: running.after, until: this.#lastStep() });
    return this.#give({ ...act, duringCommand: true }, own);
  }

  /** An edit has failed, so what happened to its files meanwhile was somebody else's doing. */
  drop(act: Act, call: string): void {
    this.#end(act, call);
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

  /** Records all that is in the watcher's queue. False if that takes too long, as a large project's first scan does. */
  async #catchUp(): Promise<boolean> {
    const { documents, tree } = this.#parts;
    tree.start();
    const caughtUp = async () => {
      // The system's queue is read in a turn of the loop, and the first turn may have passed that point.
      await setImmediate();
      await setImmediate();
      await tree.settled({ hurry: true });
      await documents.survey.finished({ hurry: true });
      return true;
    };
    const late = Promise.withResolvers<boolean>();
    const timer = setTimeout(late.resolve, LONGEST_WAIT_MS, false);
    return Promise.race([caughtUp(), late.promise]).finally(() => clearTimeout(timer));
  }

  #give(act: Act, given: OutsideStep[]): Receipt[] {
    const { db, events, fence, log, outsideChanges } = this.#parts;
    const sources = new Set([...new Set(given.map(({ receipt }) => receipt))].filter((id) => log.receipts.isOpen(id)));
    const steps = given.filter(({ receipt }) => sources.has(receipt)).sort((a, b) => a.id - b.id);
    if (steps.length === 0) return [];
    const made = db.transaction(() => {
      const beyond = outsideChanges.handOver(steps);
      return this.#inRuns(steps).map((run) => {
        const outsideFence = fence.binds(act.conversation) && run.some((step) => beyond.has(step));
        return log.receipts.reassign(run, act, { outsideFence });
      });
    });
    events.emit("history.cleared", {});
    for (const path of new Set(steps.map(({ path }) => path))) events.emit("history.unseen", { path });
    return made.flatMap((id) => log.receipts.announce(id) ?? []);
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
