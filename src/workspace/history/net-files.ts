import type { DocumentPath } from "../../model/document.ts";
import type { ReceiptId } from "../../model/receipt.ts";
import type { Work } from "../../model/work.ts";
import { isInTrash } from "../disk/trash.ts";
import type { ChangeLog } from "../log/log.ts";
import { partKey, type Step, type Steps, UNKNOWN } from "../log/steps.ts";
import { FEW, mapping } from "../slices.ts";

/** The version of a file that is too large stands for its size and time, and not for its bytes. */
const isUncertain = ({ obstacle, before }: Step) => obstacle === "too-large" || before === UNKNOWN;

export function endsAsItBegan(run: Step[]): boolean {
  if (run.some((step) => step.moved_from !== null || isUncertain(step))) return false;
  const modes = run.flatMap((step) => [step.mode_before, step.mode_after]).filter((mode) => mode !== null);
  return run[0]?.before === run.at(-1)?.after && modes[0] === modes.at(-1);
}

/** Somebody else's edit in between starts another run, since going back past that edit is a change. */
export function runsIn(steps: Step[]): Step[][] {
  const starts = [...steps.keys()].filter((index) => steps[index - 1]?.after !== steps[index]?.before);
  return starts.map((start, index) => steps.slice(start, starts[index + 1]));
}

/** Oldest first, less those that have been undone. */
export function* standingSteps({ receipts, steps }: ChangeLog, ids: ReceiptId[]): Work<Step[]> {
  const read: Step[][] = [];
  for (const id of new Set(ids)) {
    if (receipts.standing(id)?.undoneBy) continue;
    const undone = new Set(receipts.undoneParts(id).flatMap(({ part }) => (part.hunks ? [] : part.key)));
    if (read.push((yield* steps.reading(id)).filter((step) => !undone.has(partKey(step)))) > FEW) yield;
  }
  return read.flat().sort((a, b) => a.id - b.id);
}

export function isPutBack({ steps }: ChangeLog, run: Step[]): boolean {
  const [first, last] = [run[0], run.at(-1)];
  const returns = () => (first && last ? steps.returnsAfter({ ...last, before: first.before }) : []);
  return endsAsItBegan(run) || returns().some((later) => endsAsItBegan([...run, later]));
}

interface Net {
  paths: DocumentPath[];
  receipts: ReceiptId[];
}

/** The files that these receipts leave changed, and the receipts that had a hand in them. A stash and its return leave none. */
export function* netFiles(steps: Steps, receipts: ReceiptId[]): Work<Net> {
  const read: Step[][] = [];
  for (const receipt of receipts) if (read.push(yield* steps.reading(receipt)) > FEW) yield;
  const inOrder = read.flat().sort((a, b) => a.id - b.id);
  const files = Map.groupBy(inOrder, ({ path, moved_from }) => (isInTrash(path) && moved_from) || path);
  const changed = (yield* mapping([...files], (file) => (runsIn(file[1]).every(endsAsItBegan) ? [] : [file]))).flat();
  const authors = new Set(changed.flatMap(([, ofFile]) => ofFile.map(({ receipt }) => receipt)));
  return { paths: changed.map(([path]) => path), receipts: receipts.filter((id) => authors.has(id)) };
}
