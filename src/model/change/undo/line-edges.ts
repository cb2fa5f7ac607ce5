import { holds, inked, type Range } from "../../text.ts";
import { marginOf } from "../margins.ts";
import { applyChange, type Hunk, hunkEnd, type TextChange, touchingRuns } from "../text.ts";

// A diff makes one run of whole lines, the end of the line above them and the start of the line below. Later work may
// send each of those its own way.

type Sides = [was: string, is: string];

const cut = (sides: Sides, where: (side: string) => number): [Sides, Sides] => [
  sides.map((side) => side.slice(0, where(side))) as Sides,
  sides.map((side) => side.slice(where(side))) as Sides,
];

interface Parted {
  hunks: TextChange;
  edges: TextChange;
  /** The edges of a run that has to stay whole, since it holds an end of a move. */
  tied?: TextChange;
}

const NOTHING: Sides = ["", ""];

/**
 * A run of hunks as the whole lines that it changes, and its `edges`: the words and the margins of the lines that stay
 * at its ends. Undefined if it is only one of those, or if it splits a line or joins two. `room` is what no other
 * run reaches.
 */
function partAtLines(text: string, run: TextChange, room: Range): Parted | undefined {
  const own = { from: run[0]?.at ?? 0, to: hunkEnd(run.at(-1) as Hunk) };
  const [start, end] = [marginOf(text, own, "start"), marginOf(text, own, "end")];
  const [inkAbove, inkBelow] = [inked(text, start), inked(text, end)];
  const [hasAbove, hasBelow] = [inkAbove !== undefined, inkBelow !== undefined];
  const [from, to] = [inkAbove?.to ?? start.from, inkBelow?.from ?? end.to];
  if (!holds(room, { from, to })) return undefined;
  const was = text.slice(from, to);
  const sides: Sides = [was, applyChange(was, run, from)];
  if (hasAbove === hasBelow && !(hasAbove && sides.every((side) => side.includes("\n")))) return undefined;

  const [above, rest] = hasAbove ? cut(sides, (side) => side.search(/\r?\n|$/)) : [NOTHING, sides];
  const [lines, below] = hasBelow ? cut(rest, (side) => side.lastIndexOf("\n") + 1) : [rest, NOTHING];
  const parts = [
    ...cut(above, (side) => side.trimEnd().length),
    lines,
    ...cut(below, (side) => side.length - side.trimStart().length),
  ];
  // A diff may give a sentence that it is unsure of as gone and come. That needs no undoing.
  const hasSameEdge = [above, below].some(([remove, insert]) => remove === insert && remove.trim() !== "");
  if (!hasSameEdge && parts.filter(([remove, insert]) => remove !== insert).length < 2) return undefined;

  const [hunks, edges]: [TextChange, TextChange] = [[], []];
  let at = from;
  for (const part of parts) {
    const hunk = { at, remove: part[0], insert: part[1] };
    at = hunkEnd(hunk);
    if (hunk.remove === hunk.insert) continue;
    if (part === lines) hunks.push(...wentAndCame(hunk));
    else hunks.push(hunk);
    if (part !== lines) edges.push(hunk);
  }
  return { hunks, edges };
}

/** The line breaks at the ends of both sides stay, so that what is left of them is no more than lines or words. */
function wentAndCame({ at, remove, insert }: Hunk): TextChange {
  const startBreaks = (side: string) => /^[\r\n]*/.exec(side)?.[0] ?? "";
  const endBreaks = (side: string) => /[\r\n]*$/.exec(side.slice(side.trimEnd().length))?.[0] ?? "";
  const shorter = (a: string, b: string) => {
    const [short, long] = a.length < b.length ? [a, b] : [b, a];
    return long.startsWith(short) && long.endsWith(short) ? short.length : 0;
  };
  const start = shorter(startBreaks(remove), startBreaks(insert));
  const end = shorter(endBreaks(remove.slice(start)), endBreaks(insert.slice(start)));
  const went = { at: at + start, remove: remove.slice(start, remove.length - end), insert: "" };
  const came = { at: hunkEnd(went), remove: "", insert: insert.slice(start, insert.length - end) };
  return [went, came].filter((hunk) => hunk.remove !== hunk.insert);
}

/** The same change, run by run, with those parted that are `wanted`. */
export function partRuns(text: string, change: TextChange, wanted: (hunk: Hunk) => boolean): Parted[] {
  const runs = touchingRuns(change);
  let done = 0;
  return runs.map((run, index) => {
    const room = { from: done, to: runs[index + 1]?.[0]?.at ?? text.length };
    const found = run.some(wanted) ? partAtLines(text, run, room) : undefined;
    const hasMove = run.some(({ move }) => move !== undefined);
    const parted = found && !hasMove ? found : { hunks: run, edges: [], tied: found?.edges };
    done = hunkEnd(parted.hunks.at(-1) ?? (run.at(-1) as Hunk));
    return parted;
  });
}
