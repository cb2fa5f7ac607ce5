import { undoBoardChange } from "../../model/board/change.ts";
import { diffText } from "../../model/change/diff.ts";
import { groupByLines } from "../../model/change/lines.ts";
import { composeAll, composeChanges } from "../../model/change/map.ts";
import { mergeChanges } from "../../model/change/merge.ts";
import { applyChange, invertChange, shiftChange, type TextChange, totalGrowth } from "../../model/change/text.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import { kindOfPath } from "../../model/kinds.ts";
import type { Receipt, ReceiptId } from "../../model/receipt.ts";
import type { Overlap, UndoTarget } from "../../model/wire/history.ts";
import type { Edit, Move } from "../documents/act.ts";
import { NO_FILE } from "../documents/disk.ts";
import { Snapshot } from "../documents/snapshot.ts";
import { isInTrash } from "../documents/trash.ts";
import type { Workspace } from "../workspace.ts";
import { boardChangeOf, patchOf, type Step } from "./steps.ts";
import { leadTo } from "./versions.ts";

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

/** Deleted text that later work has brought back, as `git checkout` does, must not come back twice. */
function withoutRestored(text: string, undo: TextChange, later: TextChange): TextChange {
  let first = 0;
  return undo.filter(({ at, remove, insert }) => {
    if (remove !== "" || insert.trim() === "") return true;
    while ((later[first]?.at ?? Infinity) < at - insert.length) first++;
    for (let index = first, other = later[index]; other && other.at <= at + insert.length; other = later[++index]) {
      // One insertion can be told in several ways: "b, " before "c" is ", b" after "a". Tell ours from their place.
      const between = text.slice(Math.min(at, other.at), Math.max(at, other.at));
      const whole = other.at < at ? between + insert : insert + between;
      const slides = other.at < at ? whole.endsWith(between) : whole.startsWith(between);
      const told = other.at < at ? whole.slice(0, insert.length) : whole.slice(between.length);
      const isAmongLines = told.includes("\n") && (other.insert.startsWith(told) || other.insert.endsWith(told));
      if (slides && (other.insert === told || isAmongLines)) return false;
    }
    return true;
  });
}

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
    this.#result = today;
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
      this.#apply(diffText(result?.text ?? "", wanted ?? ""), existed);
    } else if (isUntouched && hunk === undefined) this.#apply(invertChange(change));
    else if (kindOfPath(this.#path) === "board") this.#undoOnBoard(result, steps, older);
    else this.#undoOnPage(hunk === undefined ? change : this.#groupOf(older, change, hunk));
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

  #undoOnPage(change: TextChange): void {
    const merge = mergeChanges(this.#then, withoutRestored(this.#then, invertChange(change), this.#later), this.#later);
    for (const clash of merge.clashes) this.#overlap(clash.mine, clash.theirs);
    const forced = merge.clashes.map(({ at, mine, theirs }) => ({ at, remove: theirs, insert: mine }));
    this.#apply(composeChanges(merge.change, forced));
  }

  #undoOnBoard(result: Snapshot, steps: Step[], older: string): void {
    const changes = steps.map(boardChangeOf);
    // A copy: committing a change to today's own parsed board would get ahead of the file.
    const file = unlessRefused(
      () => (result === this.#today ? new Snapshot(result.path, result.text, "") : result).boardFile,
    );
    if (!file || changes.includes(undefined)) {
      this.#overlap("(The whole board as it was before that change.)", "(The board has changed since.)");
      this.#apply(diffText(result.text, older));
      return;
    }
    const undo = undoBoardChange(
      file.board,
      changes.flatMap((change) => change ?? []),
    );
    for (const { older, current } of undo.overlaps) this.#overlap(older, current);
    const splice = file.prepare(undo.change);
    splice.commit();
    this.#apply(splice.text);
    if (result !== this.#today) this.#result?.inheritBoard(result);
  }

  #apply(change: TextChange, exists = true): void {
    this.#result = exists ? new Snapshot(this.#path, applyChange(this.#result?.text ?? "", change), "") : undefined;
    this.#undone = composeChanges(this.#undone, change);
    this.#later = composeChanges(this.#later, change);
  }

  #overlap(older: string, current: string): void {
    this.overlaps.push({ path: this.#path, older, current });
  }
}

function receiptsOf({ history }: Workspace, target: UndoTarget): Receipt[] {
  if ("conversation" in target) {
    const changes = history.receipts.list({ conversation: target.conversation, kind: "change", limit: -1 });
    const own = new Set(changes.map(({ id }) => id));
    // Work that the conversation took back itself needs no undoing, and neither does the undo.
    return changes.filter(({ undoneBy, undoes }) => !undoneBy && !undoes?.every((id) => own.has(id)));
  }
  return ("receipts" in target ? target.receipts : [target.receipt]).flatMap((id) => {
    const receipt = history.receipt(id);
    if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`);
    if (receipt.kind !== "change")
      throw new Refusal("INVALID", `Receipt ${id} changed nothing, so there is nothing to undo.`);
    if (!receipt.undoneBy) return receipt;
    if ("receipts" in target) return [];
    throw new Refusal("CONFLICT", `Receipt ${id} is already undone.`, `Undo receipt ${receipt.undoneBy} to redo it.`);
  });
}

function rewind(workspace: Workspace, document: number, targets: Step[], hunk?: number): Rewind {
  const { access, documents, history } = workspace;
  const path = history.heads.byId(document)?.path ?? "";
  if (isInTrash(path)) throw new Refusal("CONFLICT", `${targets[0]?.path} is in the trash.`, "Restore it first.");
  access.locate(path, { agent: false, write: true });
  const today = documents.find(path);
  if (history.heads.at(path)?.id !== document)
    throw new Refusal("CONFLICT", `Another file has taken the place of ${path}.`, "Move that one first.");
  const steps = history.steps.after(document, Math.min(...targets.map(({ id }) => id)) - 1);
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
function movesBack(steps: Step[]): Move[] {
  const origins = new Map<DocumentPath, DocumentPath>();
  for (const { path, moved_from } of steps) {
    const from = moved_from ?? "";
    origins.set(path, origins.get(from) ?? from);
    origins.delete(from);
  }
  return Array.from(origins, ([from, to]) => ({ from, to }))
    .filter(({ from, to }) => from !== to)
    .reverse();
}

/** Works out the whole undo, across documents, before anything is written (W8). */
export function planUndo(workspace: Workspace, target: UndoTarget): UndoPlan {
  const { history } = workspace;
  const receipts = receiptsOf(workspace, target);
  const { path, hunk } = "receipt" in target ? target : { path: undefined, hunk: undefined };
  const all = receipts.flatMap(({ id }) => history.steps.ofReceipt(id));
  const isAt = (step: Step) => step.path === path || history.heads.byId(step.document ?? 0)?.path === path;
  const steps = all.filter((step) => path === undefined || isAt(step)).sort((a, b) => a.id - b.id);

  const plan: UndoPlan = { edits: [], moves: [], overlaps: [], undoes: [] };
  for (const [document, own] of Map.groupBy(steps, (step) => step.document)) {
    if (document === null) plan.moves = movesBack(own);
    else {
      const state = rewind(workspace, document, own, hunk);
      const edit = state.edit();
      if (edit) plan.edits.push(edit);
      plan.overlaps.push(...state.overlaps);
    }
  }
  if (plan.edits.length + plan.moves.length + plan.overlaps.length === 0)
    throw new Refusal("CONFLICT", "There is nothing to undo: none of that change still stands.");
  const hunks = (id: ReceiptId) => history.review.detail(id).changes.flatMap((change) => change.hunks ?? []).length;
  const isWhole = steps.length === all.length && (hunk === undefined || receipts.every(({ id }) => hunks(id) === 1));
  if (isWhole) plan.undoes = receipts.map(({ id }) => id);
  else plan.note = `Undid part of receipt ${receipts[0]?.id}.`;
  return plan;
}
