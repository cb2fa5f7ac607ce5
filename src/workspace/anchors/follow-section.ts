import type { Version } from "../../model/document.ts";
import { findSection, sectionPointer } from "../../model/page/outline.ts";
import { type PassagePointer, passageOf, type SectionPointer } from "../../model/pointer.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import type { Follower, Standing } from "./follower.ts";
import type { Leg, Route } from "./route.ts";
import {
  allOf,
  carrySection,
  type HeldSection,
  headingAt,
  headingsIn,
  type LineTest,
  readingHeadingsIn,
  withPath,
  wordsAt,
} from "./section-identity.ts";

export interface SectionPlace {
  /** Absent while it is lost. */
  held?: HeldSection;
  /** As it was before it lost its end, or all of it. An undo brings that back. */
  former?: { held: HeldSection; words: string; version: Version };
}

/** Single steps tell a rename from a move best. A long absence is crossed in this many strides. */
const MOST_LEGS = 16;

const withWords = (snapshot: Snapshot, path: string[], words: string) =>
  withPath(snapshot, path).filter((heading) => wordsAt(snapshot, heading) === words);

function restored({ held, former }: SectionPlace, { before, after }: Leg): HeldSection | undefined {
  if (!former) return undefined;
  if (former.version === after.version) return former.held;
  const [found, twin] = withWords(after, former.held.path, former.words);
  if (!found || twin || withWords(before, former.held.path, former.words).length > 0) return undefined;
  // A twin that is given the lost section's name adds no heading to the page.
  const isBack = held ? found.from === held.range.from : headingsIn(after).length > headingsIn(before).length;
  return isBack ? allOf(found) : undefined;
}

function cross(place: SectionPlace, leg: Leg, isFellow: LineTest): SectionPlace {
  const back = restored(place, leg);
  if (back) return { held: back };
  if (!place.held) return place;
  const held = carrySection(place.held, leg, isFellow);
  const words = wordsAt(leg.before, place.held.range);
  const isWhole = held && wordsAt(leg.after, held.range).length >= words.length;
  if (isWhole || place.former?.words.startsWith(words)) return { held, former: place.former };
  return { held, former: { held: place.held, words, version: leg.before.version } };
}

export const followSection = (place: SectionPlace, route: Route, isFellow: LineTest = () => false): SectionPlace =>
  route.legs(MOST_LEGS).reduce((last, leg) => cross(last, leg, isFellow), place);

type SectionStanding = Standing<SectionPointer | PassagePointer, SectionPlace>;

function standingOf(snapshot: Snapshot, held: HeldSection, place: SectionPlace): SectionStanding {
  const { path, version, plain } = snapshot;
  const { from } = held.range;
  const heading = headingAt(snapshot, from);
  const words = wordsAt(snapshot, { from, to: Math.min(held.range.to, heading?.to ?? Infinity) });
  const isAll = heading && wordsAt(snapshot, heading) === words;
  const named = isAll && sectionPointer(path, headingsIn(snapshot), heading);
  if (named) return { pointer: named, words, place };
  const what = heading ? "Other text has come under its heading, and is left out." : "Its heading has been removed.";
  const loss = isAll ? undefined : { what, words: heading ? "" : (held.path.at(-1) ?? "") };
  const pointer = passageOf(path, version, plain, { from, to: from + words.length });
  return { pointer, words, loss, isSection: true, place };
}

export const sectionFollower: Follower<SectionPointer, SectionPointer | PassagePointer, SectionPlace> = {
  start(snapshot, pointer) {
    const held = allOf(findSection(snapshot.plain, pointer.heading));
    return { pointer, words: wordsAt(snapshot, held.range), place: { held } };
  },

  follow({ pointer, words, place: last }, route, _, fellows) {
    const { end, steps } = route;
    const isFellow = (line: string) => fellows().some((each) => `\n${each.words}\n`.includes(`\n${line}\n`));
    // Across a gap in history, only the very same words under the very same name will do.
    const [same, twin] = steps.length === 0 && last.held ? withWords(end, last.held.path, words) : [];
    const place =
      steps.length > 0
        ? followSection(last, route, isFellow)
        : { ...last, held: same && !twin ? allOf(same) : undefined };
    if (place.held) return standingOf(end, place.held, place);
    const loss = { what: "The section has been deleted or replaced.", words: place.former?.words ?? words };
    return { pointer, words: loss.words, isLost: true, loss, place };
  },

  *foresee(route) {
    for (const { before } of route.legs(MOST_LEGS)) yield* readingHeadingsIn(before);
    yield* readingHeadingsIn(route.end);
  },
};
