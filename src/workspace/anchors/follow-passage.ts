import { writtenInPlace } from "../../model/change/in-place.ts";
import { hunksTouching, mapOffset, stretchRange } from "../../model/change/map.ts";
import { movesWordsIn } from "../../model/change/moved-words.ts";
import { invertChange } from "../../model/change/text.ts";
import type { Version } from "../../model/document.ts";
import { unlessRefused } from "../../model/errors.ts";
import { type PassagePointer, passageOf } from "../../model/pointer.ts";
import { holds, inked, lineEnd, lineStart, occurrences, type Range } from "../../model/text.ts";
import { versionOf } from "../disk/disk.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Follower, Standing } from "./follower.ts";
import type { Locator } from "./locator.ts";
import { isUndo, type Leg, type Route } from "./route.ts";

/** The passage as it was before it lost words at its edges, or all of them. An undo brings that back. */
interface Former {
  pointer: PassagePointer;
  words: string;
  /** How often those words stand in the text anyway. */
  twins: number;
  /** Versions on the way from there. A return to one of them may be an undo. */
  versions: (Version | null)[];
}

/** How it stood before a change reached it. Taken backwards, a change does not say what was inside at the edges. */
interface Stop {
  version: Version;
  /** The versions that came next, at which nobody asked for it, or it was still lost. */
  passed?: (Version | null)[];
  /** Absent if it was lost. `margins` are the lengths of the space at each end. */
  held?: Pick<PassagePointer, "from" | "to"> & { digest: string; margins: [number, number] };
}

interface Place {
  /** Absent while it is lost. */
  range?: Range;
  former?: Former;
  /** Oldest first. */
  stops?: Stop[];
}

const MOST_VERSIONS = 50;
const MOST_STOPS = 30;
/** Each step that is looked at alone costs a copy of the text. */
const MOST_LEGS = 20;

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

/** The stop from which to go on, if the route leads back to a version that the passage has been through. */
function stopReturnedTo(stops: Stop[], { steps }: Route): Stop | undefined {
  const byVersion = new Map<Version | null | undefined, Stop>();
  for (const stop of stops) for (const version of stop.passed ?? []) byVersion.set(version, stop);
  for (const stop of stops) byVersion.set(stop.version, stop);
  return byVersion.get(steps.findLast(({ after }) => byVersion.has(after))?.after);
}

/** With later work elsewhere, an undo leads to a new version. What it wrote at the edges is inside if it once was. */
function undoneTo({ range, stops = [] }: Place, route: Route): Range | undefined {
  const [leg] = route.steps.some(isUndo) ? route.legs(1) : [];
  if (!range || !leg) return undefined;
  const [before, after] = [leg.before.plain, leg.after.plain];
  // It may have written on the far side of the space around the passage.
  const from = before.slice(0, range.from).trimEnd().length;
  const to = before.length - before.slice(range.to).trimStart().length;
  const ink = inked(after, stretchRange({ from, to }, leg.change));
  for (const { digest, margins } of stops.flatMap(({ held }) => held ?? []).reverse()) {
    const found = ink && { from: ink.from - margins[0], to: ink.to + margins[1] };
    if (found && versionOf(after.slice(found.from, found.to)) === digest) return found;
  }
  return undefined;
}

function withStop({ pointer, words, place }: Standing<PassagePointer, Place>, { steps }: Route): Stop[] | undefined {
  const { range, stops = [] } = place;
  const last = stops.at(-1);
  // All the time for which it is lost is one stop, which would otherwise crowd out the one that brings it back.
  const goesOn = !range && last && !last.held ? [last.version, ...(last.passed ?? [])] : [];
  const [version, ...passed] = [...goesOn, ...steps.map(({ before }) => before)];
  if (!version) return place.stops;
  const margins: [number, number] = [words.length - words.trimStart().length, words.length - words.trimEnd().length];
  const held = range && { from: pointer.from, to: pointer.to, digest: versionOf(words), margins };
  const others = stops.filter((stop) => stop.version !== version).slice(1 - MOST_STOPS);
  return [...others, { version, passed: passed.length > 0 ? passed.slice(-MOST_VERSIONS) : undefined, held }];
}

/** Where it stands at the end of the route, unless it is lost. It `isRestored` if it has stood just so before. */
function find(
  { pointer, place }: Standing<PassagePointer, Place>,
  route: Route,
  locator: Locator,
): { range?: Range; isRestored?: boolean } {
  const { end, steps } = route;
  const trace = (from: PassagePointer) => unlessRefused(() => locator.passages.rangeIn(end, from));
  const { version, passed = [], held } = (place.stops && stopReturnedTo(place.stops, route)) ?? {};
  if (!held && [version, ...passed].includes(end.version)) return {};
  const restored = (held && trace({ ...pointer, version, from: held.from, to: held.to })) ?? undoneTo(place, route);
  if (restored) return { range: restored, isRestored: true };

  const { former } = place;
  const mayBeBack =
    former &&
    (occurrences(end.plain, former.words) > former.twins || steps.some(({ after }) => former.versions.includes(after)));
  const back = mayBeBack ? trace(former.pointer) : undefined;
  const followed = place.range && carried(place.range, route.legs(1)[0], () => trace(pointer));
  // Its former words may be written again inside it, as part of more.
  return { range: back && !(followed && holds(followed, back)) ? back : followed };
}

/** For a passage that the route has taken: what one save wrote in its place, and what has become of that. */
function reworded(pointer: PassagePointer, route: Route, { passages }: Locator): Range | undefined {
  if (route.steps.length > MOST_LEGS) return undefined;
  let held = pointer;
  for (const { before, after, change } of route.legs(MOST_LEGS)) {
    if (unlessRefused(() => passages.rangeIn(after, held))) continue;
    const was = unlessRefused(() => passages.rangeIn(before, held));
    const now = was && writtenInPlace(before.plain, after.plain, change, was);
    if (!now) return undefined;
    held = standingAt(after, now).pointer;
  }
  return unlessRefused(() => passages.rangeIn(route.end, held));
}

/** Whether somebody else has moved words into it from outside what its holder has (P9). */
function takesInOutside(
  standing: Standing<PassagePointer, Place>,
  route: Route,
  { passages }: Locator,
  fellows: () => Standing[],
): boolean {
  const { pointer, words } = standing;
  return route.legs(MOST_LEGS).some(({ before, after, change, byPerson }) => {
    if (byPerson || change.length < 2) return false;
    const rangeIn = (snapshot: Snapshot) => unlessRefused(() => passages.rangeIn(snapshot, pointer));
    const was = rangeIn(before);
    const own = was && `${words} ${before.plain.slice(was.from, was.to)}`;
    if (!was || !own || !movesWordsIn(before.plain, was, change, own)) return false;
    // It may have given up its end for that reason already.
    const to = Math.min(was.to, mapOffset(rangeIn(after)?.to ?? 0, invertChange(change)));
    return movesWordsIn(before.plain, { ...was, to }, change, [own, ...fellows().map((each) => each.words)].join(" "));
  });
}

function withRewording<Now extends { words: string }>(now: Now, pointedAt: string | undefined): Now {
  if (!pointedAt) return now;
  const digest = versionOf(now.words);
  return { ...now, pointedAt, rewording: digest === pointedAt ? undefined : digest };
}

export const passageFollower: Follower<PassagePointer, PassagePointer, Place> = {
  start: (snapshot, pointer, locator) => standingAt(snapshot, locator.passages.rangeIn(snapshot, pointer)),

  follow(standing, route, locator, fellows) {
    const { pointer, words, place } = standing;
    const { end, steps } = route;
    const { range: found, isRestored } = find(standing, route, locator);
    const isEdited = found && place.range && !isRestored && end.plain.slice(found.from, found.to) !== words;
    const isMixed = isEdited && !standing.mayBeReworded && takesInOutside(standing, route, locator, fellows);
    const range = isMixed
      ? undefined
      : (found ?? (standing.mayBeReworded && place.range ? reworded(pointer, route, locator) : undefined));
    // It stays when those words are back, since a stop may bring the rewording back too.
    const pointedAt = standing.pointedAt ?? (range && !found ? versionOf(words) : undefined);
    const now = range && withRewording(standingAt(end, range), pointedAt);
    const hasChanged = place.range && now?.words !== words;
    const isReached =
      !place.range || hasChanged || hunksTouching(route.legs(1)[0]?.change ?? [], place.range).length > 0;
    const stops = isReached ? withStop(standing, route) : place.stops;

    const fullest = place.former ?? { pointer, words, versions: [] };
    if (now && (isRestored || now.words === fullest.words || !fullest.words.includes(now.words)))
      return { ...now, place: { range, stops } };
    const passed = hasChanged ? steps.map(({ before }) => before) : [];
    const kept = {
      ...fullest,
      twins: occurrences(end.plain, fullest.words),
      versions: [fullest.pointer.version ?? null, ...[...fullest.versions.slice(1), ...passed].slice(-MOST_VERSIONS)],
    };
    if (now) return { ...now, place: { range, former: kept, stops } };
    const loss = { what: "The passage has been deleted or replaced.", words: fullest.words };
    return { pointer, words: fullest.words, isLost: true, loss, pointedAt, place: { former: kept, stops } };
  },
};
