import type { DocumentPath } from "../../model/document.ts";
import { Refusal } from "../../model/errors.ts";
import { describeSkipped, noteOn, type ReceiptId, type Skipped } from "../../model/receipt.ts";
import type { Cuts, Overlap, UndoTarget } from "../../model/wire/history.ts";
import type { Work } from "../../model/work.ts";
import type { Access } from "../access/access.ts";
import { statOf } from "../disk/disk.ts";
import { isInTrash } from "../disk/trash.ts";
import type { Documents } from "../documents/documents.ts";
import type { Act, Edit, Move, Part } from "../log/act.ts";
import { type ChangeLog, leadTo } from "../log/log.ts";
import type { ReceiptStanding } from "../log/receipts.ts";
import { partKey, type Step } from "../log/steps.ts";
import { LARGE_TEXT, mapping } from "../slices.ts";
import { Rewind, type Run } from "./rewind.ts";

export interface UndoParts {
  access: Access;
  documents: Documents;
  log: ChangeLog;
}

/** What an undo would write. It overrides later work wherever `overlaps` says so. */
export interface UndoPlan {
  edits: Edit[];
  moves: Move[];
  overlaps: Overlap[];
  /** Set if it may take away the only copy of moved text. It is then not carried out. */
  cuts?: Cuts;
  /** The files of the group that it leaves as they are. Whoever carries it out must say so, or refuse. */
  skipped: Skipped[];
  /** What its receipt says that it did. */
  record: Pick<Act, "undoes" | "redoes" | "undoesParts" | "note">;
  /** What it would write in place of one of its edits, now that the file has changed. */
  again(edit: Edit): Work<Pick<UndoPlan, "edits" | "overlaps">>;
}

/** How much of some steps is taken back, or with `redo` made again. */
export interface Choice {
  redo?: boolean;
  hunk?: number;
  /** For each edit of one receipt's steps in a document, whether it is taken. Undefined for all of them. */
  editsOf?(run: Step[]): boolean[] | undefined;
  /** Among the `steps` from the first that is chosen until today, one run that takes back just the same. */
  asOneRun?(steps: Step[], chosen: Step[]): Run | undefined;
}

type HistoryTarget = Exclude<UndoTarget, { strays: ReceiptId[] }>;

const MANY_RECEIPTS = 50;

function* receiptsOf({ log }: UndoParts, target: Exclude<HistoryTarget, { redo: ReceiptId }>): Work<ReceiptStanding[]> {
  if ("conversation" in target) {
    const changes = yield* log.receipts.listing({ ...target, kind: "change", limit: -1 });
    const own = new Set(changes.map(({ id }) => id));
    // Work that the conversation took back itself needs no undoing, and neither does the undo.
    return changes.filter(({ undoneBy, undoes }) => !undoneBy && !undoes?.every((id) => own.has(id)));
  }
  return ("receipts" in target ? target.receipts : [target.receipt]).flatMap((id) => {
    const receipt = log.receipts.standing(id);
    if (!receipt) throw new Refusal("NOT_FOUND", `There is no receipt ${id}.`);
    if (receipt.kind !== "change")
      throw new Refusal("INVALID", `Receipt ${id} changed nothing, so there is nothing to undo.`);
    const whole = receipt.undoesParts?.map((each) => log.receipts.standing(each)).find((each) => each?.undoneBy);
    if (whole && !receipt.undoneBy)
      throw new Refusal("CONFLICT", `All of receipt ${whole.id} has been undone since.`, "Redo that first.");
    if (!receipt.undoneBy) return receipt;
    if ("receipts" in target) return [];
    throw new Refusal("CONFLICT", `Receipt ${id} is already undone.`, `Undo receipt ${receipt.undoneBy} to redo it.`);
  });
}

function* rewinding(parts: UndoParts, document: number, targets: Step[]): Work<Rewind | Skipped> {
  const { access, documents, log } = parts;
  documents.noticeMoves(log.heads.byId(document)?.path ?? "");
  const path = log.heads.byId(document)?.path ?? "";
  if (isInTrash(path)) throw new Refusal("CONFLICT", `${targets[0]?.path} is in the trash.`, "Restore it first.");
  access.locate(path, { agent: false, write: true });
  const ownObstacle = targets.find((step) => step.obstacle)?.obstacle;
  if (ownObstacle) return { path, obstacle: ownObstacle };
  documents.catchUp(path);
  const head = log.heads.byId(document);
  if (head?.obstacle) return { path, obstacle: head.obstacle };
  if (statOf(access.realOf(path))?.isDirectory()) return { path, obstacle: "binary" };
  const today = log.heads.at(path)?.id === document ? documents.find(path) : undefined;
  const steps = log.steps.after(document, Math.min(...targets.map(({ id }) => id)) - 1);
  if (!leadTo(steps, today?.version ?? null)) return { path, obstacle: "no-copy" };
  if ((today?.size ?? 0) > LARGE_TEXT) yield;
  return new Rewind(path, today, steps, head?.mode ?? null);
}

/** The runs of chosen steps that follow each other. A receipt that is taken in part has a run to itself. */
function runsIn({ steps }: Rewind, chosen: Step[], isApart: (step: Step) => boolean): Run[] {
  const ids = new Set(chosen.map(({ id }) => id));
  const runs: Run[] = [];
  steps.forEach((step, index) => {
    const [last, previous] = [runs.at(-1), steps[index - 1]];
    if (!ids.has(step.id)) return;
    const joins = previous && (previous.receipt === step.receipt || !(isApart(previous) || isApart(step)));
    if (last?.to === index && joins) last.to++;
    else runs.push({ from: index, to: index + 1 });
  });
  return runs;
}

/** For each place where the moves left something, where that was before the first of them, and those that carried it. */
export function routesOf(moves: Step[]): Map<DocumentPath, { origin: DocumentPath; steps: Step[] }> {
  const routes: ReturnType<typeof routesOf> = new Map();
  for (const step of moves) {
    const from = step.moved_from ?? "";
    const { origin = from, steps = [] } = routes.get(from) ?? {};
    routes.set(step.path, { origin, steps: [...steps, step] });
    routes.delete(from);
  }
  return routes;
}

/** The moves that had brought a file to where it was deleted. */
export function routeOfDeleted(log: ChangeLog, document: number, path: DocumentPath, moves: Step[]) {
  const deletion = log.steps.lastId(document);
  return routesOf(moves.filter(({ id }) => id < deletion)).get(path) ?? { origin: path, steps: [] };
}

/** Has a deleted file come back under the name that it had before these moves, whatever is at its last one now. */
export function revivalOf(log: ChangeLog, document: number, edit: Edit, moves: Step[]): Edit {
  const path = routeOfDeleted(log, document, edit.path, moves).origin;
  const isPlain = moves.length === 0 && log.heads.at(path)?.id === document;
  return isPlain ? edit : { ...edit, path, revives: document };
}

function checkRevivals({ log }: UndoParts, { edits, moves }: UndoPlan): void {
  const cleared = new Set([
    ...edits.flatMap(({ path, remove }) => (remove ? path : [])),
    ...moves.map(({ from }) => from),
  ]);
  for (const { path, revives } of edits)
    if (revives && log.heads.at(path)?.version && !cleared.has(path))
      throw new Refusal("CONFLICT", `Another file has taken the place of ${path}.`, "Move that one first.");
}

/** A file that was moved several times goes back in one move. One that is `gone` when the moves are made needs none. */
function* movesOf({ documents, log }: UndoParts, steps: Step[], redo: boolean, gone: Set<DocumentPath>): Work<Move[]> {
  const routes = routesOf(steps);
  for (const path of gone) routes.delete(path);
  yield* mapping([...routes], ([path, { origin, steps: own }]) => {
    const expected = redo ? origin : path;
    documents.noticeMoves(expected);
    if (log.steps.follow(path, own.at(-1)?.id ?? 0) !== expected)
      throw new Refusal("CONFLICT", `What was moved to ${expected} is no longer there.`, "Undo the later move first.");
  });
  const moves = Array.from(routes, ([to, { origin: from }]) => ({ from, to })).filter(({ from, to }) => from !== to);
  return redo ? moves : moves.map(({ from, to }) => ({ from: to, to: from })).reverse();
}

/** An undo of several receipts is redone as a whole only while none of them has been redone by itself. */
function* chosenBy(parts: UndoParts, target: HistoryTarget): Work<{ receipts: ReceiptStanding[]; redo: boolean }> {
  const { receipts } = parts.log;
  const undoneBy = "redo" in target ? receipts.standing(target.redo)?.undoneBy : undefined;
  if ("redo" in target && undoneBy === undefined)
    throw new Refusal("CONFLICT", `Receipt ${target.redo} is not undone.`);
  const chosen = yield* receiptsOf(parts, "redo" in target ? { receipt: undoneBy ?? 0 } : target);
  const [only] = chosen;
  const taken = only && chosen.length === 1 && !("path" in target) ? (only.undoes ?? []) : [];
  const wanted = "redo" in target ? [target.redo] : taken;
  const undone = wanted.flatMap((id) => receipts.standing(id) ?? []).filter((receipt) => receipt.undoneBy === only?.id);
  // Taking the undo itself back would also bring back a part that has been undone by itself since.
  const hasLaterPart = undone.some(({ id }) => receipts.undoneParts(id).some(({ by }) => by > (only?.id ?? 0)));
  const isWhole =
    !hasLaterPart &&
    ("redo" in target ? taken.join() === String(target.redo) && !only?.undoesParts : undone.length === taken.length);
  return isWhole ? { receipts: chosen, redo: false } : { receipts: undone, redo: true };
}

export const cannotUndo = (skipped: Skipped[]): Refusal =>
  new Refusal("CONFLICT", `${describeSkipped(skipped)}.`, "Nothing was changed.");

/** What is taken of a run, if more of it is left standing. `undone` are its parts that were undone by themselves. */
function narrow(state: Rewind, run: Run, undone: Part[], hunk?: number, wanted?: boolean[]) {
  const chosen = hunk === undefined ? undefined : state.hunksOf(run)[hunk];
  if (hunk !== undefined && !chosen) throw new Refusal("NOT_FOUND", `That change has no hunk ${hunk}.`);
  const undoneHunks = new Set<number | undefined>(undone.flatMap(({ hunks = [] }) => hunks));
  const undoneEdits = new Set(undone.flatMap(({ edits = [] }) => edits));
  const all = state.editsOf(run).map((hunk, edit) => ({ hunk, edit }));
  const { taken = [], left = [] } = Object.groupBy(
    all.filter(({ hunk, edit }) => !undoneHunks.has(hunk) && !undoneEdits.has(edit)),
    ({ hunk = -1, edit }) => (chosen?.includes(hunk) === false || wanted?.[edit] === false ? "left" : "taken"),
  );
  const split = new Set([undefined, ...left.map(({ hunk }) => hunk)]);
  const hunks = [...new Set(taken.flatMap(({ hunk }) => (split.has(hunk) ? [] : (hunk ?? []))))];
  const edits = taken.flatMap(({ hunk, edit }) => (split.has(hunk) ? edit : []));
  return {
    taken: new Set(taken.map(({ edit }) => edit)),
    part: left.length > 0 ? { hunks, ...(edits.length > 0 && { edits }) } : undefined,
  };
}

/** The parts of receipts that stand undone by themselves. A receipt may have thousands, so each is read once. */
function undonePartsIn({ receipts }: ChangeLog): (step: Step) => Part[] {
  const known = new Map<ReceiptId | null, Map<number, Part[]>>();
  return (step) => {
    const read = () => receipts.undoneParts(step.receipt ?? 0).map(({ part }) => part);
    const parts = known.get(step.receipt) ?? Map.groupBy(read(), ({ key }) => key);
    known.set(step.receipt, parts);
    return parts.get(partKey(step)) ?? [];
  };
}

/**
 * One document with some of its steps taken back. What was undone by itself stays so, whatever becomes of the rest.
 * `inPart` has each run of which more is left standing, by its first step.
 */
export function* rewindingSteps(
  parts: UndoParts,
  own: Step[],
  { redo = false, hunk, editsOf, asOneRun }: Choice,
  undoneIn = undonePartsIn(parts.log),
): Work<{ state: Rewind | Skipped; inPart: Map<number, Part> }> {
  const document = own[0]?.document ?? 0;
  const state = yield* rewinding(parts, document, own);
  const inPart = new Map<number, Part>();
  if (!(state instanceof Rewind)) return { state, inPart };
  const byReceipt = editsOf ? Map.groupBy(own, ({ receipt }) => receipt) : [];
  const wanted = new Map(Array.from(byReceipt, ([receipt, run]) => [receipt, editsOf?.(run)]));
  const isApart = (step: Step) => undoneIn(step).length > 0 || wanted.get(step.receipt) !== undefined;
  const runs = runsIn(state, own, isApart);
  const one = own.some((step) => undoneIn(step).length > 0) ? undefined : asOneRun?.(state.steps, own);
  for (const run of redo ? runs : runs.reverse()) {
    const first = state.steps[run.from] as Step;
    const isWhole = hunk === undefined && !isApart(first);
    const { taken, part } = isWhole ? {} : narrow(state, run, undoneIn(first), hunk, wanted.get(first.receipt));
    if (part) inPart.set(first.id, { key: document, ...part });
    if (!one)
      yield* state.applying({ ...run, edits: taken && ((edit) => taken.has(edit)), isPart: part !== undefined }, redo);
  }
  if (one) yield* state.applying(one, redo);
  return { state, inPart };
}

/**
 * Works out an undo or redo of steps, oldest first, across documents, before anything is written (W8). The caller adds
 * to its record what was `taken`. `skipped` are files that the caller has already had to leave out.
 */
export function* planningSteps(
  parts: UndoParts,
  steps: Step[],
  choice: Choice,
  skipped: Skipped[] = [],
): Work<{ plan: UndoPlan; taken: Step[]; inPart: Map<number, Part> }> {
  const { log } = parts;
  const { redo = false } = choice;
  const moves = steps.filter((step) => step.document === null);
  const byDocument = Map.groupBy(steps, (step) => step.document);
  const documentOf = new Map<Edit, number>();
  const inPart = new Map<number, Part>();
  // Asked before the write, which adds its own parts.
  const undoneIn = undonePartsIn(log);

  function* planningOf(document: number): Work<{ edit?: Edit; overlaps: Overlap[] } | Skipped> {
    const { state, inPart: own } = yield* rewindingSteps(parts, byDocument.get(document) ?? [], choice, undoneIn);
    if (!(state instanceof Rewind)) return state;
    for (const [step, part] of own) inPart.set(step, part);
    const edit = state.edit();
    const isDeleted = !log.heads.byId(document)?.version;
    return {
      edit: edit && isDeleted ? revivalOf(log, document, edit, redo ? [] : moves) : edit,
      overlaps: state.overlaps,
    };
  }

  function* again(edit: Edit) {
    const planned = yield* planningOf(documentOf.get(edit) ?? 0);
    if ("obstacle" in planned) throw cannotUndo([planned]);
    return { edits: planned.edit ? [planned.edit] : [], overlaps: planned.overlaps };
  }

  const plan: UndoPlan = { edits: [], moves: [], overlaps: [], skipped: [...skipped], record: {}, again };
  const standing = new Set<Step>();
  const gone = new Set<DocumentPath>();
  for (const [document, own] of byDocument) {
    if (document === null) continue;
    if (byDocument.size > 1) yield;
    const planned = yield* planningOf(document);
    if ("obstacle" in planned) {
      plan.skipped.push(planned);
      for (const step of own) standing.add(step);
      continue;
    }
    const { edit, overlaps } = planned;
    const last = log.heads.byId(document)?.path ?? "";
    if (edit?.remove || !log.heads.at(last)?.version) gone.add(last);
    if (edit) plan.edits.push(edit);
    if (edit) documentOf.set(edit, document);
    plan.overlaps.push(...overlaps);
  }
  plan.moves = yield* movesOf(parts, moves, redo, gone);
  checkRevivals(parts, plan);
  const isEmpty = plan.edits.length + plan.moves.length + plan.overlaps.length === 0;
  if (isEmpty && plan.skipped.length > 0) throw cannotUndo(plan.skipped);
  if (isEmpty)
    throw new Refusal(
      "CONFLICT",
      redo
        ? "There is nothing to redo: all of that is back."
        : "There is nothing to undo: none of that change still stands.",
    );
  if (plan.skipped.length > 0) plan.record.note = noteOn(plan.skipped);
  return { plan, taken: steps.filter((step) => !standing.has(step)), inPart };
}

/** The same for what History names: receipts, a file or a hunk of one, or a conversation. */
export function* planningUndo(parts: UndoParts, target: HistoryTarget): Work<UndoPlan> {
  const { documents, log } = parts;
  // A receipt must not grow once its steps have been read.
  documents.endBurst();
  const { receipts, redo } = yield* chosenBy(parts, target);
  const { path, hunk } = "receipt" in target ? target : { path: undefined, hunk: undefined };
  const undoneIn = undonePartsIn(log);
  const isAt = (step: Step) => step.path === path || log.heads.byId(step.document ?? 0)?.path === path;
  const steps: Step[] = [];
  let isAll = true;
  for (const [index, { id }] of receipts.entries()) {
    if (index > MANY_RECEIPTS) yield;
    yield* mapping(yield* log.steps.reading(id), (step) => {
      if (!undoneIn(step).every(({ hunks }) => hunks)) return;
      if (path === undefined || isAt(step)) steps.push(step);
      else isAll = false;
    });
  }
  steps.sort((a, b) => a.id - b.id);

  const { plan, taken, inPart } = yield* planningSteps(parts, steps, { redo, hunk });
  const authors = new Set(taken.map(({ receipt }) => receipt));
  const ids = receipts.map(({ id }) => id).filter((id) => taken.length === steps.length || authors.has(id));
  if (isAll && inPart.size === 0) plan.record[redo ? "redoes" : "undoes"] = ids;
  else {
    const byKey = new Map(Array.from(inPart.values(), (part) => [part.key, part]));
    const keys = [...new Set(steps.map(partKey))];
    plan.record.undoesParts = [{ receipt: ids[0] ?? 0, parts: keys.map((key) => byKey.get(key) ?? { key }) }];
  }
  return plan;
}
