import { hunksTouching } from "./map.ts";
import { type Hunk, hunkEnd, rangeOf, type TextChange } from "./text.ts";

/**
 * A hunk of several lines, cut between those that a change may part. Each part has a line break of its own, on the side
 * where the hunk has one. What the hunk inserts goes with the first.
 */
export function cutAtLines<Each extends Hunk>(hunk: Each, change: TextChange): Each[] {
  const { at, remove } = hunk;
  const endsWithBreak = remove.endsWith("\n");
  const breaks = hunksTouching(change, rangeOf(hunk))
    .flatMap((other) => [other.at - at, hunkEnd(other) - at])
    .flatMap((offset) => [remove.lastIndexOf("\n", offset - 1), remove.indexOf("\n", offset)]);
  const cuts = [...new Set(breaks)]
    .filter((index) => index >= 0)
    .map((index) => (endsWithBreak ? index + 1 : index - Number(remove[index - 1] === "\r")))
    .sort((a, b) => a - b);
  const parts: Each[] = [];
  let from = 0;
  const cutAt = (to: number) => {
    parts.push({ ...hunk, at: at + from, remove: remove.slice(from, to), insert: from === 0 ? hunk.insert : "" });
    from = to;
  };
  // Blank lines are no part by themselves, since they cannot be followed.
  const inkEnd = remove.trimEnd().length;
  for (const to of cuts) if (to < inkEnd && remove.slice(from, to).trim()) cutAt(to);
  cutAt(remove.length);
  return parts;
}
