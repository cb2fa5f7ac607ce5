import type { DocumentPath } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { describeDuringCommand, describeSkipped, type ReceiptId, type Skipped } from "../../model/receipt.ts";
import type { Overlap, UndoOutcome, UndoTarget } from "../../model/wire/history.ts";
import { finish, type Work } from "../../model/work.ts";
import { FEW_FILES } from "../documents/long-write.ts";
import { planAndWrite, retryIfOvertaken } from "../documents/planning.ts";
import type { EventBus } from "../events.ts";
import type { Act, Edit, Move } from "../log/act.ts";
import { inSlices, mapping } from "../slices.ts";
import { findingMadeFolders, removingIfEmpty } from "./emptied-folders.ts";
import type { Review } from "./review.ts";
import { planningUndoOfStrays, type StrayParts } from "./strays.ts";
import { cannotUndo, planningUndo, type UndoParts, type UndoPlan } from "./undo.ts";

export interface CarryingParts extends UndoParts {
  events: EventBus;
  review: Review;
}

export interface Undo {
  act: Act;
  planning(): Work<UndoPlan>;
  /** The older text replaces what overlaps it. */
  restore?: boolean;
  /** Refuses an edit that the caller may not make at this moment. */
  check?(edit: Edit): void;
}

const isLong = ({ edits, moves }: UndoPlan) => edits.length + moves.length > FEW_FILES;

/** What has to be answered before the plan is carried out. */
function questionOf({ cuts, overlaps }: UndoPlan, { restore }: Undo): UndoOutcome | undefined {
  return cuts || (overlaps.length > 0 && !restore) ? { undone: false, overlaps, ...(cuts && { cuts }) } : undefined;
}

/** The person's undo of some of history. */
export const undoOf = (parts: StrayParts, act: Act, target: UndoTarget, restore = false): Undo => ({
  act,
  restore,
  planning: () =>
    "strays" in target ? planningUndoOfStrays(parts, target.strays, target.despite) : planningUndo(parts, target),
});

/** Plans and writes an undo while other calls are answered. It begins once any earlier undo has ended. */
export function carryOut(parts: CarryingParts, undo: Undo): Promise<UndoOutcome> {
  const { documents } = parts;
  return documents.inTurn(async () => {
    const earlier = documents.savedBy(undo.act.callId)?.receipt;
    if (earlier) return inSlices(reporting(parts, earlier, []));
    const first = await inSlices(undo.planning());
    const question = questionOf(first, undo);
    if (question) return question;
    // A copy to another disk takes time, and only a long write looks again at what it is about to move.
    const plans = first.moves.length > 0 && !isLong(first) ? [] : [first];
    return documents.copyingAhead(first.moves, () => planAndWrite(() => carryingOut(parts, undo, plans.pop()), true));
  });
}

/** One try. It fails with `Overtaken` if it has few files, and another program gets in between. */
export function* carryingOut(parts: CarryingParts, undo: Undo, planned?: UndoPlan): Work<UndoOutcome> {
  const { log, review } = parts;
  const plan = planned ?? (yield* undo.planning());
  const question = questionOf(plan, undo);
  if (question) return question;
  const finding = findingMadeFolders(parts, plan);
  // Only a long write looks again at what it is about to move, so a short one may not pause here.
  const folders = isLong(plan) ? yield* finding : finish(finding);
  const {
    receipt,
    overlaps = plan.overlaps,
    left = [],
  } = yield* (isLong(plan) ? writingMany : writingFew)(parts, undo, plan);
  if (!receipt && left.length > 0)
    throw cannotUndo([...plan.skipped, ...left.map((path): Skipped => ({ path, obstacle: "changed" }))]);
  if (!receipt) return { undone: false, overlaps };
  yield* removingIfEmpty(folders);
  for (const id of isLong(plan) ? [receipt, ...log.receipts.affectedBy(receipt)] : []) {
    yield;
    log.receipts.announce(id);
  }
  for (const whole of plan.record.undoesParts ?? [])
    yield* mapping(whole.parts, ({ key, hunks }) => {
      const path = log.heads.byId(key)?.path;
      if (path !== undefined) for (const hunk of hunks ?? [undefined]) review.keep(path, whole.receipt, hunk);
    });
  return yield* reporting(parts, receipt, plan.skipped);
}

interface Result {
  receipt?: ReceiptId;
  /** They came up after the plan was made, and nothing was written. */
  overlaps?: Overlap[];
  left?: DocumentPath[];
}

function* writingFew(
  { documents }: CarryingParts,
  { act, check }: Undo,
  { edits, moves, record }: UndoPlan,
): Work<Result> {
  for (const edit of edits) yield* documents.foreseeIfLarge(edit);
  for (const edit of edits) check?.(edit);
  return documents.write({ ...act, ...record }, edits, moves);
}

/**
 * A file that is saved while this is under way is planned again, and written last. If that save overlaps, the whole
 * undo is given up for as long as no file has changed. After that, the file stays as it was saved.
 */
function* writingMany({ documents, log }: CarryingParts, undo: Undo, plan: UndoPlan): Work<Result> {
  const { restore, check = () => {} } = undo;
  const act = { ...undo.act, ...plan.record };
  const write = documents.beginLongWrite(act);
  const overlaps: Overlap[] = [];
  let isReady = false;
  try {
    yield* mapping(plan.edits, check);
    yield* write.staging(plan.edits, plan.moves);
    // Staging has taken most of the time.
    yield* mapping(plan.edits, check);
    for (const each of write.left) if ("path" in each) overlaps.push(...(yield* plan.again(each)).overlaps);
    isReady = restore || overlaps.length === 0;
  } finally {
    if (!isReady) yield* write.withdrawing();
  }
  if (!isReady) return { overlaps };

  yield* write.landing(check);
  let { receipt } = write;
  const writeAgain = (edit: Edit) => {
    const { edits, overlaps } = finish(plan.again(edit));
    if (overlaps.length > 0 && !restore) return false;
    edits.forEach(check);
    receipt = documents.write({ ...act, joins: receipt }, edits).receipt ?? receipt;
    if (receipt) log.receipts.setLeft(receipt, edit.path, false);
    return true;
  };
  const left: DocumentPath[] = [];
  yield* mapping(write.left, (each: Edit | Move) => {
    if ("from" in each) left.push(each.from);
    else if (!unlessRefused(() => retryIfOvertaken(() => writeAgain(each)))) left.push(each.path);
  });
  // If no file landed with the rest, the receipt has only now been made.
  if (!write.receipt) yield* mapping(left, (path) => receipt && log.receipts.setLeft(receipt, path));
  return { receipt, left };
}

function* reporting({ events, log }: CarryingParts, receipt: ReceiptId, planned: Skipped[]): Work<UndoOutcome> {
  const skipped = [...planned, ...log.receipts.leftBy(receipt)];
  const paths = yield* log.steps.readingPaths(receipt);
  // A file whose undone changes took each other back is not written, but its marks were theirs.
  const marked = new Set(paths);
  const duringCommand = new Set<DocumentPath>();
  for (const id of log.receipts.standing(receipt)?.undoes ?? []) {
    const undone = yield* log.steps.readingPaths(id);
    for (const path of undone) marked.add(path);
    if (log.receipts.standing(id)?.duringCommand) for (const path of undone) duringCommand.add(path);
  }
  const written = new Set(paths);
  for (const id of log.receipts.standing(receipt)?.undoesParts ?? [])
    if (log.receipts.standing(id)?.duringCommand)
      for (const path of yield* log.steps.readingPaths(id)) if (written.has(path)) duringCommand.add(path);
  yield* mapping([...marked], (path) => events.emit("history.unseen", { path }));
  const caveat =
    (skipped.length > 0 ? `, but ${describeSkipped(skipped)}` : "") +
    (duringCommand.size > 0 ? `. ${describeDuringCommand([...duringCommand])}` : "");
  return {
    undone: true,
    receipt,
    paths,
    ...(skipped.length > 0 && { skipped }),
    ...(duringCommand.size > 0 && { duringCommand: [...duringCommand] }),
    ...(caveat && { caveat }),
  };
}
