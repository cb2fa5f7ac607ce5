import { isMove } from "../../model/board/members.ts";
import type { BoardChange } from "../../model/board/types.ts";
import { crossingsMadeBy, undoKeepingMembers } from "../../model/board/undo.ts";
import { groupByLines } from "../../model/change/lines.ts";
import type { DocumentPath } from "../../model/document.ts";
import { Refusal, unlessRefused } from "../../model/errors.ts";
import type { Work } from "../../model/work.ts";
import { NO_FILE } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import { keepTogether, type Source } from "../history/standing.ts";
import type { UndoPlan } from "../history/undo.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Act, Part } from "../log/act.ts";
import type { ChangeLog } from "../log/log.ts";
import { boardChangeOf, partKey, patchOf, type Step } from "../log/steps.ts";
import { mapping } from "../slices.ts";
import type { Difference, DifferenceHunk } from "./difference.ts";
import { keyOf } from "./items.ts";
import { misfitsOf } from "./misfits.ts";

/** A file's whole difference, or one hunk of it. */
export interface Taken {
  difference: Difference;
  hunk?: DifferenceHunk;
}

/** How the steps that moved these items altered frames' members. An undo takes that back, and keeps all other members. */
function crossingsOfSteps(log: ChangeLog, { of, items = [] }: Difference, today: Snapshot, undone: BoardChange) {
  if (!of.items) return crossingsMadeBy(today.boardFile.board, items);
  const keys = new Set(undone.map(keyOf));
  const crossings = (of.steps ?? []).flatMap((step) => {
    const change = boardChangeOf(step) ?? [];
    if (!change.some((item) => isMove(item) && keys.has(keyOf(item)))) return [];
    const left = unlessRefused(() => log.past(today, step.after ?? "")?.snapshot.boardFile.board);
    return left ? [...crossingsMadeBy(left, change)] : [];
  });
  return new Set(crossings);
}

function addFile(log: ChangeLog, plan: UndoPlan, { difference, hunk }: Taken): void {
  const { status, items } = difference;
  const { path, today, pieces, move, replaced, reason, mode } = difference.of;
  if (reason) throw new Refusal("CONFLICT", `${path} cannot be undone. ${reason}`, "Nothing was changed.");
  if (move && !hunk) plan.moves.push(move);
  if (replaced && !hunk) plan.edits.push(...replaced);
  if (move && (isInTrash(move.from) || isInTrash(move.to))) return;

  const base = today.snapshot?.version ?? NO_FILE;
  const { snapshot } = today;
  if (items && snapshot && status === "changed") {
    const own = items.filter((item) => !hunk || keyOf(item) === hunk.key);
    const { change, overlaps } = undoKeepingMembers(snapshot.boardFile.board, own, () =>
      crossingsOfSteps(log, difference, snapshot, own),
    );
    if (change.length > 0) plan.edits.push({ path, base, board: change });
    plan.overlaps.push(...overlaps.map((overlap) => ({ ...overlap, path })));
    return;
  }
  const back = hunk?.back ?? pieces;
  const text = back.map(({ at, remove, insert }) => ({ at, remove, insert }));
  const edit = { path, base, text, remove: status === "added", mode: hunk ? undefined : mode };
  if (text.length > 0 || status !== "changed" || edit.mode !== undefined) plan.edits.push(edit);
  for (const { isOverlapped, insert, remove } of back)
    if (isOverlapped) plan.overlaps.push({ path, older: insert, current: remove });
  if (snapshot && status === "changed" && !back.some(({ isOverlapped }) => isOverlapped))
    plan.overlaps.push(...misfitsOf(log, snapshot, back).map((misfit) => ({ ...misfit, path })));
}

/** The steps that the undo takes back, each with the groups of its hunks unless that is all of them. */
function stepsTaken(log: ChangeLog, { difference, hunk }: Taken, isUnseen: boolean): [Step, Part["hunks"]][] {
  const { steps = [], pieces, today, hasKeptParts } = difference.of;
  const back = new Set(hunk?.back ?? pieces);
  const [taken, left] = [true, false].map((isTaken) =>
    Map.groupBy(
      pieces.flatMap((piece) => (back.has(piece) === isTaken ? piece.sources : [])),
      ({ step }) => step.id,
    ),
  );
  return steps.flatMap((step): [Step, Part["hunks"]][] => {
    const isPartlyKept = isUnseen && (hasKeptParts || step.unseen?.includes("-"));
    if (!hunk && !isPartlyKept) return [[step, undefined]];
    const before =
      taken?.has(step.id) && !difference.items && today.snapshot && log.past(today.snapshot, step.before ?? "");
    if (!before) return [];
    const groups = groupByLines(before.snapshot.text, patchOf(step));
    const groupOf = groups.flatMap((group, number) => group.map(() => number));
    const groupsOf = (sources: Source[] = []) => new Set(sources.map(({ index }) => groupOf[index] ?? 0));
    const own = groupsOf(taken?.get(step.id)).difference(groupsOf(left?.get(step.id)));
    const earlier = log.receipts.undoneParts(step.receipt ?? 0).filter(({ part }) => part.key === partKey(step));
    const all = own.union(new Set(earlier.flatMap(({ part }) => part.hunks ?? [])));
    return own.size === 0 ? [] : [[step, all.size === groups.length ? undefined : [...own]]];
  });
}

/** So that History shows the receipts as undone, in whole or in part. */
function* recordOf(log: ChangeLog, taken: [Step, Part["hunks"]][]): Work<UndoPlan["record"]> {
  const whole = new Set(taken.flatMap(([step, hunks]) => (hunks ? [] : step.id)));
  const byReceipt = Map.groupBy(taken, ([step]) => step.receipt ?? 0);
  const complete: number[] = [];
  for (const receipt of byReceipt.keys()) {
    if (byReceipt.size > 1) yield;
    const earlier = new Set(log.receipts.undoneParts(receipt).flatMap(({ part }) => (part.hunks ? [] : part.key)));
    const steps = yield* log.steps.reading(receipt);
    if (steps.every((step) => whole.has(step.id) || earlier.has(partKey(step)))) complete.push(receipt);
  }
  const undoes = keepTogether(
    complete,
    taken.map(([step]) => step),
  );
  for (const receipt of undoes) byReceipt.delete(receipt);
  const undoesParts: Act["undoesParts"] = [];
  for (const [receipt, own] of byReceipt) {
    if (byReceipt.size > 1) yield;
    const runs = Map.groupBy(yield* log.steps.reading(receipt), partKey);
    const parts = [...Map.groupBy(own, ([step]) => partKey(step))].flatMap(([key, [first]]) => {
      const run = runs.get(key) ?? [];
      if (run.every(({ id }) => whole.has(id))) return { key };
      // The hunks of a run of typing are numbered over all of its steps.
      return run.length === 1 ? { key, hunks: first?.[1] } : [];
    });
    if (parts.length > 0) undoesParts.push({ receipt, parts });
  }
  return { ...(undoes.length > 0 && { undoes }), ...(undoesParts.length > 0 && { undoesParts }) };
}

export const changedSinceShown = (path: DocumentPath): Refusal =>
  new Refusal("CONFLICT", `${path} has changed since it was shown.`, "Nothing was undone. Look at it again.");

/** Puts back exactly the lines that the person was shown as removed. */
export function* planningUndoOf(log: ChangeLog, all: Taken[], isUnseen: boolean): Work<UndoPlan> {
  const standing = yield* mapping(all, (taken) =>
    stepsTaken(log, taken, isUnseen).filter(([step]) => {
      const receipt = log.receipts.standing(step.receipt ?? 0);
      return receipt && !receipt.undoneBy && !receipt.undoes;
    }),
  );
  const plan: UndoPlan = {
    edits: [],
    moves: [],
    overlaps: [],
    skipped: [],
    record: yield* recordOf(log, standing.flat()),
    again({ path }) {
      throw changedSinceShown(path);
    },
  };
  yield* mapping(all, (taken) => addFile(log, plan, taken));
  return plan;
}
