import { Board } from "../../model/board/board.ts";
import { groupByLines, linesOf } from "../../model/change/lines.ts";
import { composeAll } from "../../model/change/map.ts";
import { applyChange, invertChange } from "../../model/change/text.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import { plainText } from "../../model/page/endings.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import { countLineBreaks } from "../../model/text.ts";
import { textOf } from "../../model/tool.ts";
import type { HunkView, ItemView, ReceiptDetail } from "../../model/wire/history.ts";
import { finish, type Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import { HANDLERS } from "../kinds/handlers.ts";
import { itemTeller } from "../kinds/item-words.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { shareOutside } from "../log/sides.ts";
import { boardChangeOf, partKey, patchOf, type Step } from "../log/steps.ts";
import { FEW, mapping } from "../slices.ts";

// What a receipt served or changed, as the person reads it in History.

interface Parts {
  documents: Documents;
  log: ChangeLog;
}

const MOST_DETAILED_DOCUMENTS = 50;

/** It pauses in a receipt of many files or cards. */
export function* detailing(parts: Parts, id: ReceiptId): Work<ReceiptDetail> {
  const { receipts, steps } = parts.log;
  const receipt = receipts.get(id);
  if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`, "It may have been cleared.");
  const content = receipts.served(id);
  const pictures = content?.flatMap((block) =>
    block.type === "image" ? `data:${block.mimeType};base64,${block.data}` : [],
  );
  const runs = yield* steps.readingRuns(id);
  const summaries = yield* receipts.summarising(id, receipt.tool);
  const undone = receipts.undoneParts(id);
  const changes: ReceiptDetail["changes"] = [];
  for (const [index, change] of summaries.changes.entries()) {
    if (index > FEW) yield;
    const run = runs[index] ?? [];
    const own = undone.filter(({ part }) => run[0] && part.key === partKey(run[0]));
    const outsideFence = receipt.outsideFence ? shareOutside(run) : undefined;
    const summary = { ...change, outsideFence, undoneBy: own.find(({ part }) => !part.hunks)?.by };
    const undoneBy = (hunk: number) => own.find(({ part }) => part.hunks?.includes(hunk))?.by;
    if (change.move || index >= MOST_DETAILED_DOCUMENTS) changes.push(summary);
    else if (HANDLERS[kindOfPath(summary.path)].editing?.by === "items")
      changes.push({ ...summary, items: yield* tellingItems(parts, run) });
    else
      changes.push({
        ...summary,
        hunks: hunksOf(parts, run)?.map((view) => ({ ...view, undoneBy: undoneBy(view.hunk) })),
      });
  }
  // During a pause it may have been cleared, or have gained or lost files.
  if (!receipts.standing(id) || runs.length !== summaries.changeCount) return finish(detailing(parts, id));
  return { receipt, changes, served: content && { text: textOf({ content }), pictures: pictures ?? [] } };
}

/** For steps of one page that follow each other. */
function hunksOf(parts: Parts, run: Step[]): HunkView[] | undefined {
  const before = run[0] && textBefore(parts, run[0]);
  if (before === undefined) return undefined;
  let line = 1;
  let counted = 0;
  return groupByLines(before, composeAll(run.map(patchOf))).map((group, hunk) => {
    const lines = linesOf(before, group);
    line += countLineBreaks(before.slice(counted, lines.at));
    counted = lines.at;
    return { hunk, line, before: plainText(lines.before), after: plainText(lines.after) };
  });
}

function tellingItems({ documents, log }: Parts, run: Step[]): Work<ItemView[]> {
  const path = log.heads.byId(run[0]?.document ?? 0)?.path;
  const board = path && !isInTrash(path) ? unlessRefused(() => documents.find(path)?.boardFile.board) : undefined;
  const change = run.flatMap((step) => boardChangeOf(step) ?? []);
  return mapping(change, itemTeller(board ?? new Board(), change));
}

function textBefore({ documents, log }: Parts, step: Step): string | undefined {
  const stale = log.heads.byId(step.document ?? 0);
  const today = stale && !isInTrash(stale.path) ? unlessRefused(() => documents.find(stale.path)) : undefined;
  const head = log.heads.byId(step.document ?? 0);
  if (!head) return undefined;
  const text = head.version === null ? "" : (today?.version === head.version ? today : log.heads.rebuild(head))?.text;
  const since = log.steps.after(head.id, step.id - 1);
  if (text === undefined || !leadTo(since, head.version)) return undefined;
  return applyChange(text, invertChange(composeAll(since.map(patchOf))));
}
