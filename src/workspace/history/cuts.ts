import type { Hunk } from "../../model/change/text.ts";
import type { Cuts, Excerpts } from "../../model/wire/history.ts";
import type { Work } from "../../model/work.ts";
import { wordsChangedBy } from "../kinds/item-words.ts";
import type { ChangeLog } from "../log/log.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import type { Fence } from "../pointing/fence.ts";
import { mapping } from "../slices.ts";
import { isPutBack, runsIn, standingSteps } from "./net-files.ts";
import { areUnrelatedWords } from "./word-swaps.ts";

const MOST_FILES = 20;
const MOST_CHARACTERS = 50_000;
const NOT_KNOWN = "(History does not have this text.)";

const isText = (text: string) => /[^\s,;'"`()[\]{}]/.test(text);

type Edit = Pick<Hunk, "remove" | "insert" | "move">;

/** Those of a step's edits that count, less what only moves from one of them to another. */
function editsOf(step: Step, counts: (edit: number) => boolean): Edit[] {
  if (step.document === null) return [];
  if (step.patch === null) return step.before !== null && counts(0) ? [{ remove: NOT_KNOWN, insert: "" }] : [];
  const all: Edit[] = boardChangeOf(step)?.map(wordsChangedBy) ?? patchOf(step);
  const edits = all.filter((_, index) => counts(index));
  const ends = Map.groupBy(edits, ({ move }) => move);
  return edits.filter(({ move }) => move === undefined || ends.get(move)?.length === 1);
}

/** A formatter's commas and quotes are nobody's text. */
const textOf = (edits: Edit[], end: "remove" | "insert") =>
  edits.flatMap((edit) => (isText(edit[end]) ? edit[end].trim() : [])).join("\n");

const keyOf = ({ remove, insert }: Edit) => JSON.stringify([remove, insert]);

function* withText(steps: Step[], read: (step: Step) => string): Work<{ step: Step; text: string }[]> {
  return (yield* mapping(steps, (step) => ({ step, text: read(step) }))).filter(({ text }) => text);
}

function excerptsOf(found: { step: Step; text: string }[]): Excerpts {
  const files = [...Map.groupBy(found, ({ step }) => step.path)];
  const first = files.slice(0, MOST_FILES).map(([path, own]) => {
    const text = own.map((each) => each.text).join("\n");
    return { path, text: text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text };
  });
  return { first, more: files.length - first.length };
}

/**
 * Text that is moved is removed in one place and written in another, perhaps in other words, in another turn or with
 * another tool. Nothing proves that a removal was not half of a move. So if an undo takes written text away, this gives
 * each removal that it leaves standing, by anyone but the person, since the fence went up (P9). Unrelated single
 * words are no move.
 */
export function* findingCuts(
  { fence, log }: { fence: Fence; log: ChangeLog },
  undone: Step[],
  isUndone: (step: Step, edit: number) => boolean = () => true,
): Work<Cuts | undefined> {
  const takenOf = (step: Step) => editsOf(step, (edit) => isUndone(step, edit));
  const writing = yield* withText(undone, (step) => textOf(takenOf(step), "insert"));
  if (!writing[0]) return undefined;
  const all = yield* standingSteps(log, log.receipts.othersChangesAfter(fence.raisedBefore(writing[0].step.id)));
  const runs = [...Map.groupBy(all, ({ document }) => document).values()].flatMap(runsIn);
  // What put a text back may be the very step that is undone.
  const rewritten = new Set(undone.map(({ document }) => document));
  const isBack = (run: Step[]) => !rewritten.has(run[0]?.document ?? null) && isPutBack(log, run);
  const standing = (yield* mapping(runs, (run) => (isBack(run) ? [] : run))).flat().sort((a, b) => a.id - b.id);
  const ids = new Set(undone.map(({ id }) => id));
  const leftOf = (step: Step) => editsOf(step, (edit) => !(ids.has(step.id) && isUndone(step, edit)));
  const removed = yield* withText(standing, (step) => textOf(leftOf(step), "remove"));
  const last = removed.at(-1)?.step.id;
  if (last === undefined) return undefined;

  // A replacement that was made on both sides, as by a rename, is still there on the side that stays.
  const isLatest = (step: Step) => log.steps.lastId(step.document ?? 0) === step.id;
  const staying = (yield* mapping(standing, (step) => (isLatest(step) ? leftOf(step) : []))).flat();
  const twins = new Set(staying.filter(({ remove }) => isText(remove)).map(keyOf));
  const goingOf = (step: Step) => takenOf(step).filter((edit) => isText(edit.insert) && !twins.has(keyOf(edit)));
  const written = yield* withText(
    writing.map(({ step }) => step),
    (step) => textOf(goingOf(step), "insert"),
  );
  if (written.length === 0) return undefined;
  const cut = yield* mapping(removed, ({ step }) => leftOf(step).filter(({ remove }) => isText(remove)));
  const going = yield* mapping(written, ({ step }) => goingOf(step));
  if (yield* areUnrelatedWords(cut.flat(), going.flat())) return undefined;

  const receiptsOf = (steps: Step[]) => [...new Set(steps.flatMap(({ receipt }) => receipt ?? []))];
  const cutting = removed.map(({ step }) => step);
  const [own, receipts] = [receiptsOf(undone), receiptsOf(cutting)];
  const authorOf = (id: number) => log.receipts.originOf(id)?.conversation;
  const authors = new Set(own.map(authorOf));
  const canReturn = ({ patch, document }: Step) => patch !== null && !log.heads.byId(document ?? 0)?.obstacle;
  const isOneChange = receipts.every((id) => authors.has(authorOf(id))) && cutting.every(canReturn);
  return {
    written: excerptsOf(written),
    removed: excerptsOf(removed),
    receipts,
    last,
    ...(isOneChange && { whole: [...new Set([...own, ...receipts])] }),
  };
}
