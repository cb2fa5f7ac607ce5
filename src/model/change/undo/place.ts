import { inked } from "../../text.ts";
import type { Work } from "../../work.ts";
import { linesOf } from "../lines.ts";
import { replacementsOf } from "../map.ts";
import { type Hunk, rangeOf, type TextChange } from "../text.ts";
import { type Company, placeInsertion } from "./insertions.ts";
import { joinPairs, joinTangled } from "./join-hunks.ts";
import type { LaterWork } from "./later-work.ts";
import { partRuns } from "./line-edges.ts";
import { keepsItsEdges, reachesItsSentence } from "./merged-edges.ts";
import type { Overlap, Placement } from "./placement.ts";
import { placeRemoval } from "./removals.ts";
import { findingMisfits } from "./reshaped-lines.ts";
import { comeBack, isBackElsewhere, restoringWholeUnits, withoutRestored } from "./returns.ts";

const isBreak = ({ remove, insert }: Hunk) => (remove + insert).trim() === "" && (remove + insert).includes("\n");

function asLines(text: string, hunk: Hunk): Overlap {
  const { before, after } = linesOf(text, [hunk]);
  return { older: after, current: before };
}

/** Places hunks that touch each other. The line breaks among them are their words', and go only where those are merged. */
function placeRun(later: LaterWork, run: TextChange, whole: Set<Hunk>, company: Company): Placement[] {
  const place = (hunk: Hunk): Placement[] => {
    const own = inked(later.left, rangeOf(hunk));
    if (own) return [placeRemoval(later, hunk, own)];
    const returned = whole.has(hunk) ? comeBack(later, hunk) : undefined;
    if (returned && !returned.overlap) return [];
    return [returned ?? {}, placeInsertion(later, hunk, company)];
  };
  const placed = run.map((hunk) => (isBreak(hunk) ? undefined : place(hunk)));
  const ofWords = placed.flatMap((each) => each ?? []);
  const isMerged = ofWords.length > 0 && ofWords.every((each) => !each.placed);
  const placements = run.flatMap((hunk, index) => placed[index] ?? (isMerged ? { inPlace: hunk } : place(hunk)));
  // Lines that go separate ways cannot share the breaks between them.
  const staying = isMerged ? undefined : ofWords.flatMap(({ inPlace, lost }) => inPlace ?? lost ?? [])[0];
  return staying ? [...placements, { doubt: asLines(later.left, staying) }] : placements;
}

/** Carries each hunk of an undo through all that came after it. */
export function* placingAll(later: LaterWork, asGiven: TextChange): Work<Placement[]> {
  const { left } = later;
  const runs = partRuns(left, asGiven, (hunk) => later.disturbs(hunk));
  const back = runs.flatMap(({ hunks }) => hunks);
  yield;
  const whole = restoringWholeUnits(left, back);
  yield;
  const { tangle, rest } = joinTangled(later, back, whole);
  const due = new Set(withoutRestored(left, rest, later.change));
  for (const hunk of rest) if (!due.has(hunk) && isBackElsewhere(later, hunk)) due.add(hunk);
  const placeDue = ({ hunks, edges }: (typeof runs)[number]): Placement[] => {
    const own = hunks.filter((hunk) => due.has(hunk));
    if (!own.some((hunk) => later.disturbs(hunk) || whole.has(hunk))) return own.map((inPlace) => ({ inPlace }));
    return [...Map.groupBy(own, (hunk) => edges.indexOf(hunk)).values()].flatMap((group) => {
      const run = joinPairs(later, group, whole);
      return placeRun(later, run, whole, edges.length > 0 ? "parted" : run.length > 1 ? "joined" : "alone");
    });
  };
  const placements: Placement[] = [];
  for (const run of runs) {
    yield;
    for (const placement of placeDue(run)) placements.push(placement);
  }
  const moves = runs.filter(({ hunks }) => hunks.some((hunk) => hunk.move !== undefined && due.has(hunk)));
  const merged = [...moves.flatMap(({ hunks }) => replacementsOf(hunks)), ...(tangle.inPlace ? [tangle.inPlace] : [])];
  const doubtful = [
    ...runs.flatMap(({ tied = [] }) => tied.filter((edge) => later.disturbs(edge))),
    ...merged.filter((hunk) => later.disturbs(hunk) && !keepsItsEdges(later, hunk)),
    ...replacementsOf(placements.flatMap(({ inPlace }) => inPlace ?? [])).filter(
      (hunk) => !reachesItsSentence(later, hunk),
    ),
  ];
  const misfits = yield* findingMisfits(
    later,
    rest.filter((hunk) => due.has(hunk)),
  );
  const doubts = [...doubtful.map((hunk) => asLines(left, hunk)), ...misfits];
  return [tangle, ...placements, ...doubts.map((doubt) => ({ doubt }))];
}
