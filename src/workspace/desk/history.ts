import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { Pointer } from "../../model/pointer.ts";
import {
  firstOf,
  noteOn,
  RECEIPT_KINDS,
  type Receipt,
  type ReceiptId,
  type ReceiptKind,
  type Skipped,
} from "../../model/receipt.ts";
import type { Work } from "../../model/work.ts";
import { NO_FILE } from "../disk/disk.ts";
import { carryOut } from "../history/carry-out.ts";
import { findingCuts } from "../history/cuts.ts";
import { netFiles, standingSteps } from "../history/net-files.ts";
import { findingStrays, planningUndoOfStrays, type StrayParts } from "../history/strays.ts";
import { cannotUndo, planningUndo, type UndoPlan } from "../history/undo.ts";
import type { Edit } from "../log/act.ts";
import type { Call } from "./call.ts";
import { receiptDescriber } from "./news.ts";
import { admitAsPlace } from "./reading.ts";

const MOST_RECEIPTS = 1000;
const FEW_RECEIPTS = 20;

export interface News {
  /** Oldest first. */
  lines: string[];
  /** The receipts looked at: after `since`, up to `until`. */
  since: ReceiptId;
  until: ReceiptId;
  /** There were more, and the oldest were passed over. */
  isCut: boolean;
  /** Moves the conversation's bookmark past them. */
  markRead(): void;
}

interface NewsRequest {
  since?: ReceiptId;
  until?: ReceiptId;
  path?: string;
  /** Only what people did to documents that the caller has read or changed. It has its own bookmark. */
  byPeople?: boolean;
  /** From this receipt on the person was reviewing, so what they did counts in any document. */
  reviewedFrom?: ReceiptId;
}

const mayLoseText = (id: ReceiptId, removers: string[]) =>
  new Refusal(
    "CONFLICT",
    `Nothing was undone: it would take away text that receipt ${id} wrote, and not put back the text removed by ` +
      `${firstOf([...new Set(removers)])}. Text that was moved would be lost in both places.`,
    "If you moved any, even reworded, first write it back where it was. Then call again with nothing_moved=true.",
  );

/** All that a receipt changed outside the fence, or nothing. */
function* planningOutside(parts: StrayParts, id: ReceiptId): Work<UndoPlan> {
  if ((yield* findingStrays(parts, [id])).mixed.length > 0)
    throw new Refusal(
      "CONFLICT",
      `What receipt ${id} changed outside the fence cannot be told from what it changed inside, so nothing was undone.`,
      "Leave out `outside_only` to undo both.",
    );
  return yield* planningUndoOfStrays(parts, [id]);
}

/** History as one tool call sees it. */
export class DeskHistory {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  receiptAt(time: number): ReceiptId {
    return this.#call.parts.log.receipts.lastId(time);
  }

  /** It pauses only in a receipt of many documents, or among many receipts. */
  *news({ path: given, byPeople, reviewedFrom = Infinity, ...range }: NewsRequest): Work<News> {
    const { parts, caller } = this.#call;
    const { receipts } = parts.log;
    const mark = byPeople ? "told_at" : "looked_at";
    const path = given === undefined ? undefined : this.#call.place(given);
    const reach = this.#call.reach();
    if (path !== undefined && reach.readable(path).isNone) throw reach.refusal(path);
    // Read the file first, since the watcher may not have reported its last change yet.
    if (path !== undefined && parts.documents.exists(path)) parts.background.run(() => parts.documents.find(path));
    const { since = receipts.bookmark(caller.conversation, mark), until = receipts.lastId() } = range;
    const reader = caller.conversation.id;
    const known = new Map<DocumentPath, boolean>();
    const mayConcern = parts.log.mentions.mayHaveMet(reader);
    const concerns = (each: DocumentPath) => {
      if (byPeople && !mayConcern(each)) return false;
      const has = (kind: ReceiptKind) => receipts.list({ kind, path: each, conversation: reader, limit: 1 }).length > 0;
      if (byPeople && !known.has(each)) known.set(each, has("read") || has("change"));
      return known.get(each) ?? true;
    };
    const describe = receiptDescriber(parts, reach, reader, { only: path, concerns });
    const describeAny = receiptDescriber(parts, reach, reader, { only: path, concerns: () => true });
    const isOfReview = ({ id, conversation }: Receipt) => conversation.kind === "person" && id >= reviewedFrom;
    const filter = { path, after: since, before: until + 1, limit: MOST_RECEIPTS };
    const ofFile = path === undefined ? undefined : yield* receipts.listing(filter);
    const lists: Receipt[][] = [];
    if (ofFile && ofFile.length < MOST_RECEIPTS) lists.push(ofFile);
    // Each kind has its own limit, so that reads do not crowd changes out.
    else
      for (const kind of ofFile ? RECEIPT_KINDS : (["change", "note"] as const))
        lists.push(yield* receipts.listing({ ...filter, kind }));
    const inOrder = lists
      .flat()
      .filter(({ conversation }) => !byPeople || conversation.kind === "person" || conversation.kind === "outside")
      .sort((a, b) => a.id - b.id);
    const lines: string[] = [];
    for (const [index, receipt] of (byPeople ? yield* this.#withoutRoundTrips(inOrder) : inOrder).entries()) {
      if (index > FEW_RECEIPTS) yield;
      const line = yield* (isOfReview(receipt) ? describeAny : describe)(receipt);
      if (line) lines.push(line);
    }
    const markRead = () => path === undefined && receipts.setBookmark(caller.conversation, mark, until);
    return { lines, since, until, isCut: lists.some(({ length }) => length === MOST_RECEIPTS), markRead };
  }

  /**
   * A stash and its return are no news, and a few of them would crowd out what is. They stay if the caller did anything
   * in between, since it may have seen the files as they then were.
   */
  *#withoutRoundTrips(inOrder: Receipt[]): Work<Receipt[]> {
    const { receipts, steps } = this.#call.parts.log;
    const conversation = this.#call.caller.conversation.id;
    const isOutside = (each: Receipt) => each.conversation.kind === "outside";
    const follows = (earlier: Receipt, later: Receipt) =>
      isOutside(earlier) &&
      isOutside(later) &&
      receipts.list({ conversation, after: earlier.id, before: later.id, limit: 1 }).length === 0;
    const runs: Receipt[][] = [];
    for (const [index, receipt] of inOrder.entries()) {
      const earlier = inOrder[index - 1];
      if (earlier && follows(earlier, receipt)) runs.at(-1)?.push(receipt);
      else runs.push([receipt]);
    }
    const kept = new Set<ReceiptId>();
    for (const run of runs) {
      // Pairs first, or a save before the stash would keep both ends of the trip, which touch the same file.
      const left: Receipt[] = [];
      for (const receipt of run) {
        const last = left.at(-1);
        const pair = last?.changeCount === receipt.changeCount && (yield* netFiles(steps, [last.id, receipt.id]));
        if (pair && pair.paths.length === 0) left.pop();
        else left.push(receipt);
      }
      const ids = left.map(({ id }) => id);
      for (const id of ids.length > 1 ? (yield* netFiles(steps, ids)).receipts : ids) kept.add(id);
    }
    return inOrder.filter(({ id }) => kept.has(id));
  }

  note(note: string, pointer?: Pointer): ReceiptId {
    const { log, secrets } = this.#call.parts;
    if (pointer) this.#call.about(admitAsPlace(this.#call, pointer));
    this.#call.receipt = log.receipts.add({ ...this.#call.act, note: secrets.scrub(note) }, "note");
    log.receipts.announce(this.#call.receipt);
    return this.#call.receipt;
  }

  /** Only the caller's own, and never over later work (W8). */
  async undo(
    id: ReceiptId,
    { outsideOnly = false, nothingMoved = false } = {},
  ): Promise<{ paths: string[]; line: string }> {
    const { parts, caller } = this.#call;
    const receipt = parts.log.receipts.get(id);
    if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`, "See receipt_list.");
    if (receipt.conversation.id !== caller.conversation.id)
      throw new Refusal("READ_ONLY", `Receipt ${id} is not this conversation's.`, "The person can undo it in History.");
    // What its own tool or command did beyond this fence, it must be able to take back (P10).
    const wentOutside = receipt.outsideFence === true && receipt.at >= parts.fence.since;
    if (outsideOnly && !wentOutside)
      throw new Refusal("INVALID", `Receipt ${id} changed nothing outside today's fence.`, "Leave out `outside_only`.");
    for (const { path } of receipt.changes) {
      const reach = this.#call.reach();
      if (!wentOutside && reach.writable(path).isNone) throw reach.refusal(path);
      this.#call.about({ kind: "whole", path });
      await this.#call.approve(path);
    }
    const call = this.#call;
    const overlapped = () =>
      new Refusal(
        "CONFLICT",
        `Later work overlaps receipt ${id}, so nothing was undone.`,
        "Read it again and edit it, or ask the person.",
      );
    // Under Only this, the removal may be another's work outside.
    const remover = (each: ReceiptId) =>
      call.boundsReads && parts.log.receipts.originOf(each)?.conversation !== caller.conversation.id
        ? "somebody else"
        : `receipt=${each}`;
    const shown = (skipped: Skipped[]) =>
      skipped.map((each) => (call.hides(each.path) ? { ...each, path: "A file outside the fence" } : each));
    function* planning(): Work<UndoPlan> {
      const plan = yield* outsideOnly ? planningOutside(parts, id) : planningUndo(parts, { receipt: id });
      const cuts =
        wentOutside && !outsideOnly ? yield* findingCuts(parts, yield* standingSteps(parts.log, [id])) : plan.cuts;
      if (cuts && !nothingMoved) throw mayLoseText(id, cuts.receipts.map(remover));
      plan.cuts = undefined;
      if (plan.skipped.length > 0) throw cannotUndo(shown(plan.skipped));
      if (plan.overlaps.length > 0) throw overlapped();
      if (plan.moves.length > 0 && !wentOutside)
        throw new Refusal(
          "READ_ONLY",
          `Receipt ${id} moved a file, and no tool moves one.`,
          "The person can undo it in History.",
        );
      if (wentOutside) call.checkMayAct();
      else call.checkMayWrite();
      return plan;
    }
    const touched = () =>
      parts.log.steps
        .ofReceipt(id)
        .flatMap((step) => [step.path, step.moved_from ?? [], parts.log.steps.follow(step.path, step.id) ?? []].flat());
    const check = wentOutside ? undefined : (edit: Edit) => call.checkUndoing(edit);
    const outcome = await carryOut(parts, { act: call.act, planning, check }).catch((error) => {
      // What stands in the way of an undo is told by its file's name.
      const names = (path: DocumentPath) => error.message.includes(path) && call.hides(path);
      if (!(error instanceof Refusal) || !wentOutside || !touched().some(names)) throw error;
      throw new Refusal(
        error.code,
        `A file outside the fence keeps receipt ${id} from being undone.`,
        "Tell the person.",
      );
    });
    if (!outcome.undone) throw overlapped();
    const { skipped } = outcome;
    const paths = outcome.paths.filter((path) => !call.hides(path));
    const [path] = paths;
    call.receipt = outcome.receipt;
    const line =
      path === undefined
        ? `receipt=${call.receipt}`
        : call.closingLine(parts.log.heads.at(path)?.version ?? NO_FILE, { kind: "whole", path });
    return {
      paths: paths.length < outcome.paths.length ? [...paths, "files outside the fence"] : paths,
      line: skipped ? `${noteOn(shown(skipped))}\n${line}` : line,
    };
  }
}
