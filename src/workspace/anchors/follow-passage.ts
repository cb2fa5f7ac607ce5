import { mapOffset } from "../../model/change/map.ts";
import { hunkEnd } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { type PassagePointer, passageOf } from "../../model/pointer.ts";
import { lineEnd, lineStart, type Range } from "../../model/text.ts";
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

const occurrences = (text: string, part: string) => text.split(part).length - 1;

const standingAt = ({ path, version, plain }: Snapshot, range: Range) => ({
  pointer: passageOf(path, version, plain, range),
  words: plain.slice(range.from, range.to),
  place: { range },
});

/** The usual case, which needs no tracing: the change lies in other lines, and no twin can be mistaken for these. */
function merelyShifted(range: Range, { before, after, change, byPerson }: Leg): Range | undefined {
  const [from, to] = [lineStart(before.plain, range.from), lineEnd(before.plain, range.to)];
  if (change.some((hunk) => hunk.at <= to && hunkEnd(hunk) >= from)) return undefined;
  const lines = before.plain.slice(from, to);
  if (!byPerson && [before, after].some(({ plain }) => plain.includes(lines, plain.indexOf(lines) + 1)))
    return undefined;
  return { from: mapOffset(range.from, change), to: mapOffset(range.to, change) };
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
      (place.range && ((leg && merelyShifted(place.range, leg)) ?? trace(pointer)));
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
    const loss = { what: "The passage has been deleted.", words: fullest.words };
    return { pointer, words: fullest.words, isLost: true, loss, place: { former: kept } };
  },
};
