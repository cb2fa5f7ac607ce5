import { hunksTouching, mapOffset } from "../../model/change/map.ts";
import type { Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { type PassagePointer, passageOf } from "../../model/pointer.ts";
import { lineEnd, lineStart, occurrences, type Range } from "../../model/text.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Follower } from "./follower.ts";
import type { Leg } from "./route.ts";

/** The passage as it was before it lost words at its edges, or all of them. An undo brings that back. */
interface Former {
  pointer: PassagePointer;
  words: string;
  /** How often those words stand in the text anyway. */
  twins: number;
  /** Versions on the way from there. A return to one of them may be an undo. */
  versions: (Version | null)[];
}

interface Place {
  /** Absent while it is lost. */
  range?: Range;
  former?: Former;
}

const MOST_VERSIONS = 50;

const standingAt = ({ path, version, plain }: Snapshot, range: Range) => ({
  pointer: passageOf(path, version, plain, range),
  words: plain.slice(range.from, range.to),
  place: { range },
});

/**
 * The usual case: the change lies in other lines. Unless the person made it, that counts only where tracing agrees, or
 * no twin can be mistaken for these lines.
 */
function carried(range: Range, leg: Leg | undefined, trace: () => Range | undefined): Range | undefined {
  if (!leg) return trace();
  const { before, after, change, byPerson } = leg;
  const [from, to] = [lineStart(before.plain, range.from), lineEnd(before.plain, range.to)];
  if (hunksTouching(change, { from, to }).length > 0) return trace();
  const shifted = { from: mapOffset(range.from, change), to: mapOffset(range.to, change) };
  const traced = byPerson ? shifted : trace();
  if (traced?.from === shifted.from && traced.to === shifted.to) return shifted;
  const lines = before.plain.slice(from, to);
  return [before, after].some(({ plain }) => plain.includes(lines, plain.indexOf(lines) + 1)) ? traced : shifted;
}

export const passageFollower: Follower<PassagePointer, PassagePointer, Place> = {
  start: (snapshot, pointer, locator) => standingAt(snapshot, locator.passages.rangeIn(snapshot, pointer)),

  follow({ pointer, words, place }, route, locator) {
    const { end, steps } = route;
    const trace = (from: PassagePointer) => unlessRefused(() => locator.passages.rangeIn(end, from));
    const { former } = place;
    const mayBeBack =
      former &&
      (occurrences(end.plain, former.words) > former.twins ||
        steps.some(({ after }) => former.versions.includes(after)));
    const [leg] = route.legs(1);
    const range =
      (mayBeBack ? trace(former.pointer) : undefined) ??
      (place.range && carried(place.range, leg, () => trace(pointer)));
    const now = range && standingAt(end, range);

    const fullest = former ?? { pointer, words, versions: [] };
    if (now && (now.words === fullest.words || !fullest.words.includes(now.words))) return now;
    const passed = place.range && now?.words !== words ? steps.map(({ before }) => before) : [];
    const kept = {
      ...fullest,
      twins: occurrences(end.plain, fullest.words),
      versions: [fullest.pointer.version ?? null, ...[...fullest.versions.slice(1), ...passed].slice(-MOST_VERSIONS)],
    };
    if (now) return { ...now, place: { range, former: kept } };
    const loss = { what: "The passage has been deleted or replaced.", words: fullest.words };
    return { pointer, words: fullest.words, isLost: true, loss, place: { former: kept } };
  },
};
