import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { ReceiptId, Skipped } from "../../model/receipt.ts";
import type { Strays } from "../../model/wire/history.ts";
import type { Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { ChangeLog } from "../log/log.ts";
import { BOTH, INSIDE, isAllOutside, sideAt, sidesOfRun } from "../log/sides.ts";
import { partKey, type Step } from "../log/steps.ts";
import type { Fence } from "../pointing/fence.ts";
import { FEW, mapping } from "../slices.ts";
import { findingCuts } from "./cuts.ts";
import { isPutBack, runsIn, standingSteps } from "./net-files.ts";
import { Rewind, type Run } from "./rewind.ts";
import { keepTogether } from "./standing.ts";
import { type Choice, planningSteps, rewindingSteps, routesOf, type UndoParts, type UndoPlan } from "./undo.ts";

// What other programs changed beyond the fence (P8): how much of it still stands, and how to take back only that.

export interface StrayParts extends UndoParts {
  fence: Fence;
}

/** What stands of one document's edits, or of one file's moves. */
interface Stray {
  /** Today's. */
  path: DocumentPath;
  /** A receipt's steps in a document come all together, also those that stayed inside. */
  steps: Step[];
  /** It cannot be taken back without work that was allowed. */
  isMixed?: boolean;
}

const byReceipt = (steps: Step[]) => Map.groupBy(steps, ({ receipt }) => receipt ?? 0);

/**
 * The strays and all that their conversation did to the text straight after, as one change. Where its edits fall apart
 * into those to keep and those to undo, none has to be found again among lines that look alike.
 */
function asOneRun({ receipts }: ChangeLog, steps: Step[], strays: Step[]): Run | undefined {
  const authorOf = ({ receipt }: Step) => receipts.originOf(receipt ?? 0)?.conversation;
  const author = strays[0] && authorOf(strays[0]);
  const isPlain = (step: Step) => step.board === null && step.mode_before === step.mode_after;
  const end = steps.findIndex((step) => !isPlain(step) || authorOf(step) !== author);
  const ids = new Set(strays.map(({ id }) => id));
  const run = (end < 0 ? steps : steps.slice(0, end)).map((step) =>
    ids.delete(step.id) ? step : { ...step, outside_fence: null },
  );
  const sides = ids.size === 0 && byReceipt(run).size > 1 ? sidesOfRun(run) : undefined;
  if (!sides || sides.includes(BOTH)) return undefined;
  return { from: 0, to: run.length, edits: (edit) => sides[edit] !== INSIDE, isPart: true };
}

const onlyStrays = (log: ChangeLog): Choice => ({
  editsOf: (run) => (run.every(isAllOutside) ? undefined : sidesOfRun(run)?.map((side) => side !== INSIDE)),
  asOneRun: (steps, strays) => asOneRun(log, steps, strays),
});

function isMixed(run: Step[], isDeleted: boolean): boolean {
  // Of a file that is gone, no work is left to lose.
  if (run.every(isAllOutside) || (isDeleted && run.at(-1)?.after === null)) return false;
  return sidesOfRun(run)?.includes(BOTH) ?? true;
}

/** Whether taking them back would change nothing, as when the person has typed the old words in again. */
function* isMended(parts: UndoParts, steps: Step[]): Work<boolean> {
  try {
    const { state } = yield* rewindingSteps(parts, steps, onlyStrays(parts.log));
    return state instanceof Rewind && state.overlaps.length === 0 && !state.edit();
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

function* strayIn(parts: UndoParts, own: Step[]): Work<Stray | undefined> {
  const { log } = parts;
  const flagged = runsIn(own.filter(({ outside_fence }) => outside_fence !== null));
  const authors = byReceipt(flagged.filter((run) => !isPutBack(log, run)).flat());
  const steps = own.filter(({ receipt }) => authors.has(receipt ?? 0));
  const head = steps.length > 0 ? log.heads.byId(own[0]?.document ?? 0) : undefined;
  if (!head || isInTrash(head.path)) return undefined;
  const isLatest = flagged.length === 1 && steps.every(isAllOutside) && log.steps.lastId(head.id) === steps.at(-1)?.id;
  if (!isLatest && (yield* isMended(parts, steps))) return undefined;
  const runs = [...byReceipt(steps).values()];
  return { path: head.path, steps, isMixed: runs.some((run) => isMixed(run, head.version === null)) };
}

function* straysAmong(parts: UndoParts, steps: Step[]): Work<Stray[]> {
  const { log } = parts;
  const byDocument = Map.groupBy(steps, ({ document }) => document);
  const strays: Stray[] = [];
  for (const [document, own] of byDocument) {
    if (byDocument.size > FEW) yield;
    const stray = document === null ? undefined : yield* strayIn(parts, own);
    if (stray) strays.push(stray);
  }
  const edited = new Set(strays.map(({ path }) => path));
  const moves = (byDocument.get(null) ?? []).filter(({ outside_fence }) => outside_fence !== null);
  const moved = yield* mapping([...routesOf(moves)], ([place, { origin, steps }]): Stray[] => {
    const path = log.steps.follow(place, steps.at(-1)?.id ?? 0) ?? place;
    const isGone = isInTrash(path) || (log.heads.at(path)?.version === null && !edited.has(path));
    return path === origin || isGone ? [] : [{ path, steps }];
  });
  return [...strays, ...moved.flat()].sort((a, b) => (a.steps[0]?.id ?? 0) - (b.steps[0]?.id ?? 0));
}

/** What these receipts leave changed outside the fence, less all that anyone has undone or put back since. */
export function* findingStrays(parts: UndoParts, receipts: ReceiptId[]): Work<Strays> {
  const strays = yield* straysAmong(parts, yield* standingSteps(parts.log, receipts));
  const authors = byReceipt(strays.flatMap(({ steps }) => steps));
  return {
    paths: [...new Set(strays.map(({ path }) => path))],
    mixed: strays.flatMap(({ path, isMixed }) => (isMixed ? path : [])),
    receipts: receipts.filter((id) => authors.has(id)),
  };
}

/** Takes that back, and keeps what the same receipts did inside. Cuts up to the step `despite` are no hindrance. */
export function* planningUndoOfStrays(parts: StrayParts, receipts: ReceiptId[], despite = 0): Work<UndoPlan> {
  // A receipt must not grow once its steps have been read.
  parts.documents.endBurst();
  const all = yield* standingSteps(parts.log, receipts);
  const strays = yield* straysAmong(parts, all);
  const chosen = strays.flatMap(({ steps, isMixed }) => (isMixed ? [] : steps)).sort((a, b) => a.id - b.id);
  const mixed = strays.flatMap(({ path, isMixed }): Skipped[] => (isMixed ? [{ path, obstacle: "mixed" }] : []));
  const { plan, taken, inPart } = yield* planningSteps(parts, chosen, onlyStrays(parts.log), mixed);
  const cuts = yield* findingCuts(parts, taken, (step, edit) => sideAt(step, edit) !== INSIDE);
  if (cuts && cuts.last > despite) plan.cuts = cuts;

  const [had, undone] = [byReceipt(all), byReceipt(taken)];
  const complete = [...undone].flatMap(([receipt, own]) =>
    own.length === had.get(receipt)?.length && !own.some(({ id }) => inPart.has(id)) ? receipt : [],
  );
  const undoes = keepTogether(complete, taken);
  for (const receipt of undoes) undone.delete(receipt);
  const undoesParts = Array.from(undone, ([receipt, own]) => ({
    receipt,
    parts: Array.from(Map.groupBy(own, partKey), ([key, [first]]) => inPart.get(first?.id ?? 0) ?? { key }),
  }));
  Object.assign(plan.record, undoes.length > 0 && { undoes }, undoesParts.length > 0 && { undoesParts });
  return plan;
}
