import { afterMove, type DocumentPath } from "../../model/document.ts";
import { isNative, kindOfPath } from "../../model/kinds.ts";
import { firstOf, type ReceiptId } from "../../model/receipt.ts";
import type { Notices } from "../events.ts";
import { MOVING, type Move } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { AHEAD, type Step } from "../log/steps.ts";
import type { Records } from "../state/records.ts";

/** What became of an intent. A file that has been saved since is `overtaken` if that was surely before it landed. */
export type Fate = "landed" | "waiting" | "overtaken" | "unknown";

/** By receipt, the moves that start-up has left to `resumed-moves.ts`. */
export const PUT_OFF = "put-off-moves";

export interface PutOffMove extends Move {
  callId?: string;
  /** The documents that may or may not have been mended, so that to mend them would be a guess. */
  unsure: number[];
}

function moveAmong(log: ChangeLog, open: Step[]): Step | undefined {
  const move = open.findLast(({ moved_from }) => moved_from !== null);
  return move && log.receipts.originOf(move.receipt ?? 0)?.tool === MOVING ? move : undefined;
}

/** The pages and boards that were saved while it was under way, and that it has not mended. */
function savedMeanwhile(log: ChangeLog, receipt: ReceiptId, open: Step[]): DocumentPath[] {
  const done = log.steps.ofReceipt(receipt);
  const mended = new Set(done.map(({ path }) => path));
  const saved = log.steps.since(Math.min(...[done[0] ?? [], open[0] ?? []].flat().map(({ id }) => id)));
  return [...log.receipts.leftBy(receipt), ...saved.filter(({ after }) => after !== null)]
    .map(({ path }) => path)
    .filter((path) => isNative(path) && !mended.has(path));
}

/** Boards go with the move, or their cards would name a file that is not there yet. */
export const isPutOff = ({ moved_from, path }: Step): boolean => moved_from !== null || kindOfPath(path) === "board";

/**
 * A move mends last the pages that were saved while it was under way. Only until it is made does the disk say where
 * their links lead, and start-up cannot look that up yet. So if there are any, this stores the move for a moment later.
 * A move that mends many always waits, since pages may have been made while the daemon was down. `open` are one
 * receipt's intents.
 */
export function putOffMove(
  { log, records }: { log: ChangeLog; records: Records },
  open: Step[],
  isBegun: boolean,
  fateOf: (step: Step) => Fate,
): boolean {
  const move = moveAmong(log, open);
  if (!move?.receipt || !move.moved_from || fateOf(move) === "landed") return false;
  const { overtaken = [], unknown = [] } = Object.groupBy(open, fateOf);
  // A checkout may have taken back what was mended before the crash.
  const since = Object.groupBy(log.steps.ofReceipt(move.receipt), fateOf);
  unknown.push(...(since.unknown ?? []));
  const toMend = overtaken.length + unknown.length + (since.waiting?.length ?? 0);
  const key = String(move.receipt);
  const earlier = records.get<PutOffMove>(PUT_OFF, key);
  const mayHaveMore = move.pending === AHEAD || toMend + savedMeanwhile(log, move.receipt, open).length > 0;
  if (!earlier && !(isBegun && mayHaveMore)) return false;
  const unsure = [...(earlier?.unsure ?? []), ...unknown.flatMap(({ document }) => document ?? [])];
  const putOff: PutOffMove = { from: move.moved_from, to: move.path, callId: move.call_id ?? undefined, unsure };
  records.set(PUT_OFF, key, putOff);
  return true;
}

/** Says what an interrupted move has left, if anything. `doubtful` are by their paths before it. */
export function reportMove(
  { log, notices }: { log: ChangeLog; notices: Notices },
  receipt: ReceiptId,
  { from, to }: Move,
  doubtful: DocumentPath[],
): void {
  const isMoved = log.steps.ofReceipt(receipt).some(({ moved_from }) => moved_from !== null);
  if (isMoved && doubtful.length === 0) return;
  const names = firstOf([...new Set(doubtful.map((path) => afterMove(path, from, to)))]);
  const outcome = isMoved
    ? `The links in ${names} may not have been mended, since they were saved meanwhile.`
    : "Its links were mended, but it was not moved. Undo that in History, and try again.";
  const note = `Moving ${from} to ${to} was interrupted. ${outcome}`;
  log.receipts.setNote(receipt, note);
  notices.raise(`move-${receipt}`, note);
}

/** For a move that was settled from its intents alone. */
export function reportInterruptedMove(log: ChangeLog, notices: Notices, receipt: ReceiptId, open: Step[]): void {
  const { moved_from: from, path: to } = moveAmong(log, open) ?? {};
  if (from && to && log.receipts.standing(receipt))
    reportMove({ log, notices }, receipt, { from, to }, savedMeanwhile(log, receipt, open));
}
