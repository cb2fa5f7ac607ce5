import { likeness } from "../../model/change/edits.ts";
import { termsIn, Unit } from "../../model/change/units.ts";
import { lineEnd, lineStart, type Range } from "../../model/text.ts";

/** A line that shares this much of its words with another may be that line, reworded. */
const ALIKE = 0.6;

function linesNotIn(other: Side, text: string): Unit[] {
  let at = 0;
  return text.split("\n").flatMap((line) => {
    at += line.length + 1;
    return other.lines.has(line) || line === "" ? [] : new Unit(at - line.length - 1, line);
  });
}

/** Every section that is followed through one change asks for the same lines. */
const lastChanged = new WeakMap<Side["lines"], { other: WeakRef<Side["lines"]>; units: Unit[] }>();

/** The lines outside the section that the other text does not have, under each of their words. */
function changedLines({ plain, section: { from, to }, lines }: Side, other: Side): Map<string, Unit[]> {
  const known = lastChanged.get(lines);
  const units = known?.other.deref() === other.lines ? known.units : linesNotIn(other, plain);
  lastChanged.set(lines, { other: new WeakRef(other.lines), units });
  // The section may start or end within a line.
  const [start, end] = [lineStart(plain, from), lineEnd(plain, to)];
  const outside = [
    ...units.filter((unit) => unit.from < start),
    ...linesNotIn(other, `${plain.slice(start, from)}\n${plain.slice(to, end)}`),
    ...units.filter((unit) => unit.from > end),
  ];
  const byTerm = new Map<string, Unit[]>();
  for (const unit of new Map(outside.map((each) => [each.text, each])).values()) {
    for (const term of unit.terms) {
      const same = byTerm.get(term);
      if (same) same.push(unit);
      else byTerm.set(term, [unit]);
    }
  }
  return byTerm;
}

/** Rare words find a line soonest, and a common one would make the search grow with the page. */
const MOST_CANDIDATES = 50;

const candidates = (terms: Iterable<string>, lines: Map<string, Unit[]>): Unit[] => {
  const lists = Array.from(terms, (term) => lines.get(term) ?? []).sort((a, b) => a.length - b.length);
  return [...new Set(lists.flatMap((list) => list.slice(0, MOST_CANDIDATES)))].slice(0, MOST_CANDIDATES);
};

interface Side {
  plain: string;
  section: Range;
  lines: Map<string, number>;
}

/**
 * Tells whether a new line in a section may be one that the same save took from outside it, and reworded. Likeness
 * proves no identity, but it is reason enough to keep a line out of a fence (P9).
 */
export function rewordedFromOutside(
  before: Side,
  after: Side,
  mayMoveIn: (line: string) => boolean,
): (line: string) => boolean {
  const own = new Set(termsIn(before.plain.slice(before.section.from, before.section.to)));
  const gone = changedLines(before, after);
  const come = changedLines(after, before);
  return (line) => {
    const unit = new Unit(0, line);
    return candidates(unit.terms.difference(own), gone).some((source) => {
      const alike = likeness(source, unit);
      const isEditedInPlace = () => candidates(source.terms, come).some((rival) => likeness(source, rival) >= alike);
      return alike >= ALIKE && !mayMoveIn(source.text) && !isEditedInPlace();
    });
  };
}
