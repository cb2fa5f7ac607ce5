import { likeness } from "../../model/change/edits.ts";
import { termsIn, Unit } from "../../model/change/units.ts";
import type { Range } from "../../model/text.ts";

/** A line that shares this much of its words with another may be that line, reworded. */
const ALIKE = 0.6;

/** The lines outside a range that the other text does not have, under each of their words. */
function changedLines(text: string, { from, to }: Range, inOther: Map<string, number>): Map<string, Unit[]> {
  const byTerm = new Map<string, Unit[]>();
  for (const line of new Set(`${text.slice(0, from)}\n${text.slice(to)}`.split("\n"))) {
    if (inOther.has(line)) continue;
    const unit = new Unit(0, line);
    for (const term of unit.terms) {
      const lines = byTerm.get(term) ?? [];
      byTerm.set(term, lines);
      lines.push(unit);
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
  const gone = changedLines(before.plain, before.section, after.lines);
  const come = changedLines(after.plain, after.section, before.lines);
  return (line) => {
    const unit = new Unit(0, line);
    return candidates(unit.terms.difference(own), gone).some((source) => {
      const alike = likeness(source, unit);
      const isEditedInPlace = () => candidates(source.terms, come).some((rival) => likeness(source, rival) >= alike);
      return alike >= ALIKE && !mayMoveIn(source.text) && !isEditedInPlace();
    });
  };
}
