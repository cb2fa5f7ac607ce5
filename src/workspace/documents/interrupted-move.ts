import { afterMove } from "../../model/document.ts";
import { isNative } from "../../model/kinds.ts";
import { firstOf, type ReceiptId } from "../../model/receipt.ts";
import type { Notices } from "../events.ts";
import { MOVING } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import type { Step } from "../log/steps.ts";

/**
 * A move mends last the pages that were saved while it was under way. Start-up finishes it from its intents alone, by
 * when nothing says where their links led, so it names them instead. `open` are the steps that it found as intents.
 */
export function reportInterruptedMove(log: ChangeLog, notices: Notices, receipt: ReceiptId, open: Step[]): void {
  const { moved_from: from, path: to } = open.findLast(({ moved_from }) => moved_from !== null) ?? {};
  if (!from || !to || log.receipts.get(receipt)?.tool !== MOVING) return;
  const done = log.steps.ofReceipt(receipt);
  const mended = new Set(done.map(({ path }) => path));
  const saved = log.steps.since(Math.min(...[done[0] ?? [], open[0] ?? []].flat().map(({ id }) => id)));
  const doubtful = [...log.receipts.leftBy(receipt), ...saved.filter(({ after }) => after !== null)]
    .filter(({ path }) => isNative(path) && !mended.has(path))
    .map(({ path }) => afterMove(path, from, to));
  const isMoved = done.some(({ moved_from }) => moved_from !== null);
  if (isMoved && doubtful.length === 0) return;
  const outcome = isMoved
    ? `The links in ${firstOf([...new Set(doubtful)])} may not have been mended, since they were saved meanwhile.`
    : "Its links were mended, but it was not moved. Undo that in History, and try again.";
  const note = `Moving ${from} to ${to} was interrupted. ${outcome}`;
  log.receipts.setNote(receipt, note);
  notices.raise(`move-${receipt}`, note);
}
