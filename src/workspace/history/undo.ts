import { diffText } from "../../model/change/diff.ts";
import { groupByLines } from "../../model/change/lines.ts";
import { composeAll, composeChanges } from "../../model/change/map.ts";
import { applyChange, invertChange, shiftChange, type TextChange, totalGrowth } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import type { Overlap, UndoOutcome, UndoTarget } from "../../model/wire/history.ts";
import type { Access } from "../access/access.ts";
import { NO_FILE } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import { type Documents, retryIfOvertaken } from "../documents/documents.ts";
import type { EventBus } from "../events.ts";
import { editingOf } from "../kinds/handlers.ts";
import { Snapshot } from "../kinds/snapshot.ts";
import type { Act, Edit, Move } from "../log/act.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import type { Review } from "./review.ts";

export interface UndoParts {
  access: Access;
  documents: Documents;
  log: ChangeLog;
  review: Review;
}

/** What an undo would write. It overrides later work wherever `overlaps` says so. */
export interface UndoPlan {
  edits: Edit[];
  moves: Move[];
  overlaps: Overlap[];
  /** The receipts that it takes back whole. */
  undoes: ReceiptId[];
  note?: string;
}

const DELETED = "(The file is deleted.)";

/** One document, as an undo works back through its history. */
class Rewind {
  readonly overlaps: Overlap[] = [];
  readonly #path: DocumentPath;
  readonly #today: Snapshot | undefined;
  /** The document with the undos made so far, and how today's text becomes it. */
  #result: Snapshot | undefined;
  #undone: TextChange = [];
  /** The text at the point in history reached so far, and how that becomes the result. */
  #then: string;
  #later: TextChange = [];

  constructor(path: DocumentPath, today: Snapshot | undefined) {
    this.#path = path;
    this.#today = today;
    // A copy: committing a change to today's own parsed board would get ahead of the file.
    this.#result = today && this.#copyOf(today.text);
    this.#then = today?.text ?? "";
  }

  /** Goes back past steps that stay. */
  pass(change: TextChange): void {
    this.#then = applyChange(this.#then, invertChange(change));
    this.#later = composeChanges(change, this.#later);
  }

  /** Goes back past steps that follow each other, and takes them, or one group of their hunks, out of the result. */
  undo(steps: Step[], hunk?: number): void {
    const change = composeAll(steps.map(patchOf));
    const older = applyChange(this.#then, invertChange(change));
    const result = this.#result;
    const isUntouched = steps.at(-1)?.after === null ? !result : result?.text === this.#then;
    const existed = steps[0]?.before !== null;
    // The change that made a board only put cards on it, and others may have put theirs there since.
    const sharesBoard = !isUntouched && steps.every((step) => step.board !== null);
    if ((!existed && !sharesBoard) || !result || steps.at(-1)?.after === null) {
      const wanted = existed ? older : undefined;
      if (!isUntouched && result?.text !== wanted) this.#overlap(wanted ?? DELETED, result?.text ?? DELETED);
      this.#apply(diffText(result?.text ?? "", wanted ?? ""), existed ? this.#copyOf(older) : undefined);
    } else if (isUntouched && hunk === undefined) this.#apply(invertChange(change), this.#copyOf(older));
    else {
      const text = hunk === undefined ? change : this.#groupOf(older, change, hunk);
      const board = steps.every((step) => step.board !== null)
        ? steps.flatMap((step) => boardChangeOf(step) ?? [])
        : undefined;
      const undone = editingOf(result).undo({ text, board, left: this.#then, later: this.#later, today: result });
      for (const { older, current } of undone.overlaps) this.#overlap(older, current);
      this.#apply(undone.change, undone.result);
    }
    this.pass(change);
  }

  edit(): Edit | undefined {
    const [today, result] = [this.#today, this.#result];
    if (today?.text === result?.text) return undefined;
    return { path: this.#path, base: today?.version ?? NO_FILE, text: this.#undone, remove: !result };
  }

  /** Placed as if the groups before it had been applied, since it is about to be inverted on the text after. */
  #groupOf(older: string, change: TextChange, hunk: number): TextChange {
    const groups = groupByLines(older, change);
    const group = groups[hunk];
    if (!group) throw new Refusal("NOT_FOUND", `That change has no hunk ${hunk}.`);
    return shiftChange(group, totalGrowth(groups.slice(0, hunk).flat()));
  }

  #apply(change: TextChange, result: Snapshot | undefined): void {
    this.#result = result;
    this.#undone = composeChanges(this.#undone, change);
    this.#later = composeChanges(this.#later, change);
  }

  #copyOf(text: string): Snapshot {
    return new Snapshot(this.#path, text, "");
  }

  #overlap(older: string, current: string): void {
    this.overlaps.push({ path: this.#path, older, current });
  }
}

function receiptsOf({ log }: UndoParts, target: UndoTarget): Receipt[] {
  if ("conversation" in target) {
    const changes = log.receipts.list({ conversation: target.conversation, kind: "change", limit: -1 });
    const own = new Set(changes.map(({ id }) => id));
    // Work that the conversation took back itself needs no undoing, and neither does the undo.
    return changes.filter(({ undoneBy, undoes }) => !undoneBy && !undoes?.every((id) => own.has(id)));
  }
  return ("receipts" in target ? target.receipts : [target.receipt]).flatMap((id) => {
    const receipt = log.receipts.get(id);
    if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`);
    if (receipt.kind !== "change")
      throw new Refusal("INVALID", `Receipt ${id} changed nothing, so there is nothing to undo.`);
    if (!receipt.undoneBy) return receipt;
    if ("receipts" in target) return [];
    throw new Refusal("CONFLICT", `Receipt ${id} is already undone.`, `Undo receipt ${receipt.undoneBy} to redo it.`);
  });
}

function rewind(parts: UndoParts, document: number, targets: Step[], hunk?: number): Rewind {
  const { access, documents, log } = parts;
  documents.noticeMoves(log.heads.byId(document)?.path ?? "");
  const path = log.heads.byId(document)?.path ?? "";
  if (isInTrash(path)) throw new Refusal("CONFLICT", `${targets[0]?.path} is in the trash.`, "Restore it first.");
  access.locate(path, { agent: false, write: true });
  const today = documents.find(path);
  if (log.heads.at(path)?.id !== document)
    throw new Refusal("CONFLICT", `Another file has taken the place of ${path}.`, "Move that one first.");
  const steps = log.steps.after(document, Math.min(...targets.map(({ id }) => id)) - 1);
  if (!leadTo(steps, today?.version ?? null))
    throw new Refusal("CONFLICT", `That cannot be undone: history has no copy of ${path} from that time.`);

  const chosen = new Set(targets.map(({ receipt }) => receipt));
  const runs: { isChosen: boolean; steps: Step[] }[] = [];
  for (const step of steps) {
    const isChosen = chosen.has(step.receipt);
    if (runs.at(-1)?.isChosen !== isChosen) runs.push({ isChosen, steps: [] });
    runs.at(-1)?.steps.push(step);
  }
  const state = new Rewind(path, today);
  for (const run of runs.reverse()) {
    if (run.isChosen) state.undo(run.steps, hunk);
    else state.pass(composeAll(run.steps.map(patchOf)));
  }
  return state;
}

/** A file that was moved several times goes back in one move, since a group's moves are all checked first. */
function movesBack({ documents, log }: UndoParts, steps: Step[]): Move[] {
  const origins = new Map<DocumentPath, DocumentPath>();
  for (const { path, moved_from } of steps) {
    const from = moved_from ?? "";
    origins.set(path, origins.get(from) ?? from);
    origins.delete(from);
  }
  for (const path of origins.keys()) {
    documents.noticeMoves(path);
    if (log.steps.follow(path, steps.findLast((step) => step.path === path)?.id ?? 0) !== path)
      throw new Refusal("CONFLICT", `What was moved to ${path} is no longer there.`, "Undo the later move first.");
  }
  return Array.from(origins, ([from, to]) => ({ from, to }))
    .filter(({ from, to }) => from !== to)
    .reverse();
}

/** Works out the whole undo, across documents, before anything is written (W8). */
export function planUndo(parts: UndoParts, target: UndoTarget): UndoPlan {
  const { log } = parts;
  const receipts = receiptsOf(parts, target);
  const { path, hunk } = "receipt" in target ? target : { path: undefined, hunk: undefined };
  const all = receipts.flatMap(({ id }) => log.steps.ofReceipt(id));
  const isAt = (step: Step) => step.path === path || log.heads.byId(step.document ?? 0)?.path === path;
  const steps = all.filter((step) => path === undefined || isAt(step)).sort((a, b) => a.id - b.id);

  const plan: UndoPlan = { edits: [], moves: [], overlaps: [], undoes: [] };
  for (const [document, own] of Map.groupBy(steps, (step) => step.document)) {
    if (document === null) plan.moves = movesBack(parts, own);
    else {
      const state = rewind(parts, document, own, hunk);
      const edit = state.edit();
      if (edit) plan.edits.push(edit);
      plan.overlaps.push(...state.overlaps);
    }
  }
  if (plan.edits.length + plan.moves.length + plan.overlaps.length === 0)
    throw new Refusal("CONFLICT", "There is nothing to undo: none of that change still stands.");
  const hunks = (id: ReceiptId) => parts.review.detail(id).changes.flatMap((change) => change.hunks ?? []).length;
  const isWhole = steps.length === all.length && (hunk === undefined || receipts.every(({ id }) => hunks(id) === 1));
  if (isWhole) plan.undoes = receipts.map(({ id }) => id);
  else plan.note = `Undid part of receipt ${receipts[0]?.id}.`;
  return plan;
}

/** As the person. With `restore`, the older text replaces what overlaps it. */
export function undo(
  parts: UndoParts & { events: EventBus },
  act: Act,
  target: UndoTarget,
  restore = false,
): UndoOutcome {
  const { documents, events, log, review } = parts;
  const done = (receipt: ReceiptId): UndoOutcome => {
    const paths = log.receipts.summaries(receipt, act.tool).changes.map(({ path }) => path);
    for (const path of paths) events.emit("history.unseen", { path });
    return { undone: true, receipt, paths };
  };
  const earlier = documents.savedBy(act.callId)?.receipt;
  if (earlier) return done(earlier);
  return retryIfOvertaken(() => {
    const { edits, moves, overlaps, undoes, note } = planUndo(parts, target);
    if (overlaps.length > 0 && !restore) return { undone: false, overlaps };
    const { receipt } = documents.write({ ...act, undoes, note }, edits, moves);
    if ("receipt" in target && note) for (const { path } of edits) review.keep(path, target.receipt, target.hunk);
    return receipt ? done(receipt) : { undone: false, overlaps };
  });
}
