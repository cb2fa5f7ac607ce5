import type { Work } from "../../model/work.ts";
import type { ChangeLog } from "../log/log.ts";
import { OUTSIDE, sideAt } from "../log/sides.ts";
import { boardChangeOf, patchOf, type Step } from "../log/steps.ts";
import { FEW } from "../slices.ts";

/** A shorter line, such as a closing brace, is written in many places without having come from any. */
const TELLING = /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){12}/u;
const LINES_TO_A_PAUSE = 1000;

const contentOf = (item?: Record<string, unknown> | null) =>
  [item?.text, item?.label, item?.url].filter((each) => typeof each === "string").join("\n");

/** What a step removed and wrote, edit by edit. */
const editsOf = (step: Step): { remove: string; insert: string }[] =>
  boardChangeOf(step)?.map(({ before, after }) => ({ remove: contentOf(before), insert: contentOf(after) })) ??
  patchOf(step);

/** How many more of each line the steps leave, on one side of the fence, than they found there. */
function* linesGained(steps: Step[], side: "inside" | "outside"): Work<Map<string, number>> {
  const gained = new Map<string, number>();
  let seen = 0;
  for (const step of steps) {
    if (steps.length > FEW) yield;
    for (const [index, edit] of editsOf(step).entries()) {
      if ((sideAt(step, index) === OUTSIDE) !== (side === "outside")) continue;
      for (const end of ["remove", "insert"] as const)
        for (const line of edit[end].split(/[\r\n]+/)) {
          if (++seen % LINES_TO_A_PAUSE === 0) yield;
          const words = line.trim();
          if (TELLING.test(words)) gained.set(words, (gained.get(words) ?? 0) + (end === "insert" ? 1 : -1));
        }
    }
  }
  return gained;
}

/** What some steps took away inside the fence. If they wrote it outside, to undo only that would lose it in both places. */
export interface CutInside {
  /** Whether one document's steps may have put some of it outside. */
  mayBeIn(steps: Step[]): Work<boolean>;
}

export function* cutInsideBy({ heads }: ChangeLog, all: Step[]): Work<CutInside> {
  const deleted = new Set(all.flatMap((step) => (step.after === null && !step.outside_fence && step.document) || []));
  const isAnyGone = [...deleted].some((document) => heads.byId(document)?.version === null);
  const inside = yield* linesGained(
    all.filter(({ sides }) => sides !== OUTSIDE),
    "inside",
  );
  const isAnyLost = [...inside.values()].some((count) => count < 0);
  return {
    *mayBeIn(steps) {
      // A new file may be a deleted one in other words.
      if (steps.some(({ before, document }) => before === null && (isAnyGone || deleted.has(document ?? 0))))
        return true;
      if (!isAnyLost) return false;
      const outside = yield* linesGained(steps, "outside");
      return [...outside].some(([line, count]) => count > 0 && (inside.get(line) ?? 0) < 0);
    },
  };
}
