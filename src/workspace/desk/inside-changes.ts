import { diffing } from "../../model/change/diff.ts";
import { rangeOf, shiftChange, type TextChange } from "../../model/change/text.ts";
import { commonPrefix, commonSuffix } from "../../model/change/words.ts";
import { joinedToPassage } from "../../model/page/patch.ts";
import { holds, type Range } from "../../model/text.ts";
import type { Work } from "../../model/work.ts";
import type { Extent } from "../kinds/extent.ts";

// A client's own tool gives a result, which several changes may lead to. These look for one that stays inside a fence.

/** One replacement that turns one text into the other, as far left or right as it will go. */
export function between(before: string, after: string, side: "left" | "right"): TextChange {
  const most = Math.min(before.length, after.length);
  const prefix = commonPrefix(before, after);
  const start = side === "right" ? prefix : Math.min(prefix, most - commonSuffix(before, after, most));
  const end = commonSuffix(before, after, most - start);
  return [
    { at: start, remove: before.slice(start, before.length - end), insert: after.slice(start, after.length - end) },
  ];
}

/** If the two texts differ only within one of the ranges, the change of that range alone. */
export function* diffingWithin(ranges: Range[], before: string, after: string): Work<TextChange | undefined> {
  const most = Math.min(before.length, after.length);
  const [prefix, suffix] = [commonPrefix(before, after), commonSuffix(before, after, most)];
  const growth = after.length - before.length;
  const range = ranges.find(({ from, to }) => from <= prefix && before.length - to <= suffix && from <= to + growth);
  if (!range) return undefined;
  const { from, to } = range;
  return shiftChange(yield* diffing(before.slice(from, to), after.slice(from, to + growth)), from);
}

/** The truest of the changes from one text to the other that stays inside. What it writes there joins the fence. */
export function* diffingInside(
  writable: Extent,
  before: string,
  after: string,
  own?: TextChange,
): Work<TextChange | undefined> {
  const inside = (change?: TextChange) => (change && writable.hasChange(change) ? change : undefined);
  const change =
    inside(own) ?? (yield* diffingWithin(writable.ranges, before, after)) ?? inside(yield* diffing(before, after));
  if (!change) return undefined;
  const byRange = Map.groupBy(change, (hunk) => writable.ranges.find((each) => holds(each, rangeOf(hunk))));
  return [...byRange]
    .flatMap(([range, hunks]) => (range ? joinedToPassage(range, hunks) : hunks))
    .sort((a, b) => a.at - b.at);
}
