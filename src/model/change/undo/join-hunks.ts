import { inked } from "../../text.ts";
import { applyChange, type Hunk, hunkEnd, rangeOf, shiftChange, type TextChange } from "../text.ts";
import type { LaterWork } from "./later-work.ts";
import type { Placement } from "./placement.ts";
import { returnsOf } from "./returns.ts";

// Hunks that would go wrong if each went its own way are taken back as one. `whole` are those that restore whole units.

/**
 * Lines that were reordered, and have been reordered or removed since, have no one place to go back to. All of that
 * stretch is then taken back as one hunk, which clashes with any later work in it.
 */
export function joinTangled(
  later: LaterWork,
  back: TextChange,
  whole: Set<Hunk>,
): { tangle: Placement; rest: TextChange } {
  const isMove = ({ move }: Hunk) => move !== undefined;
  const isTangled = (hunk: Hunk) => {
    if (!isMove(hunk) || !later.disturbs(hunk)) return false;
    const own = inked(later.left, rangeOf(hunk));
    return later.hasMoves || (own !== undefined && later.follow(own)?.returned !== false);
  };
  if (!back.some(isMove)) return { tangle: {}, rest: back };
  const touchesNext = (index: number) => back[index] && back[index + 1]?.at === hunkEnd(back[index]);
  let [first, last] = [back.findIndex(isMove), back.findLastIndex(isMove)];
  while (touchesNext(first - 1)) first--;
  while (touchesNext(last)) last++;
  const stretch = back.slice(first, last + 1);
  // A deletion beside a move holds the moved line's line break, so it cannot be left out when its text is back.
  const [returned] = stretch.flatMap((hunk) => (whole.has(hunk) ? returnsOf(later, hunk).flat() : []));
  if (!returned && !stretch.some(isTangled)) return { tangle: {}, rest: back };
  const at = back[first]?.at ?? 0;
  const remove = later.left.slice(at, hunkEnd(back[last] as Hunk));
  const insert = applyChange(remove, shiftChange(stretch, -at));
  return {
    tangle: {
      inPlace: { at, remove, insert },
      overlap: returned && { older: insert, current: later.textAt(returned) },
    },
    rest: back.toSpliced(first, last + 1 - first),
  };
}

/** A line that took another's place is a deletion and an insertion. Where lines have moved, those must not part. */
export function joinPairs(later: LaterWork, back: TextChange, whole: Set<Hunk>): TextChange {
  const paired: TextChange = [];
  for (const hunk of back) {
    const last = paired.at(-1);
    const both = last && hunkEnd(last) === hunk.at ? [last, hunk] : [];
    const [went, came] = [both.find(({ insert }) => !insert), both.find(({ remove }) => !remove)];
    const isPair =
      went &&
      came &&
      both.every(({ move, remove, insert }) => move === undefined && /^[^\n]*\S$/.test(remove + insert)) &&
      later.disturbs(went) &&
      !(whole.has(came) && returnsOf(later, came).flat().length > 0);
    if (isPair) paired[paired.length - 1] = { at: went.at, remove: went.remove, insert: came.insert };
    else paired.push(hunk);
  }
  return paired;
}
