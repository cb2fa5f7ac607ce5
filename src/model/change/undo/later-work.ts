import { inkAfter, inkBefore, inked, lineEnd, lineStart, type Range } from "../../text.ts";
import { diffText } from "../diff.ts";
import { Trail } from "../follow.ts";
import { hunksTouching, touches, withoutRoundTrips } from "../map.ts";
import { type Margin, marginOf } from "../margins.ts";
import { type Hunk, hunkEnd, invertChange, rangeOf, shiftChange, type TextChange } from "../text.ts";
import { unitsOf } from "../units.ts";
import { movesLines } from "../whole-lines.ts";

/** The text that a change left, and the changes that came after it: one by one, and as one. */
export interface Since {
  left: string;
  later: readonly TextChange[];
  composed: TextChange;
}

/** What a change has put at a hunk's very place, with no more than a space given up for it. */
export const writtenAt = (change: TextChange, hunk: Hunk): string | undefined =>
  hunksTouching(change, rangeOf(hunk)).find(({ remove, insert }) => !remove.trim() && insert.trim())?.insert;

/** What has happened to a text since the change that is being undone. */
export class LaterWork {
  readonly left: string;
  readonly today: string;
  /** From `left` to `today`. */
  readonly change: TextChange;
  readonly hasMoves: boolean;
  readonly #trail: Trail;
  /** Where later changes have inserted each line or sentence, by its key. Gathered on first use. */
  #arrivals?: Map<string, { step: number; range: Range }[]>;
  readonly #arrived = new Map<string, Range[]>();
  readonly #disturbed = new Map<Hunk, boolean>();
  #takenBack?: TextChange;

  constructor({ left, later, composed }: Since, today: string) {
    [this.left, this.today, this.#trail] = [left, today, new Trail(left, later)];
    this.hasMoves = later.some((change) => change.some(({ move }) => move !== undefined)) || movesLines(later);
    this.change = this.hasMoves ? withoutRoundTrips(composed, left, today) : composed;
  }

  /** Where a range of the text after `start` changes is today. */
  follow(range: Range | undefined, start = 0): (Range & { returned: boolean }) | undefined {
    const found = range && this.#trail.follow(range, start);
    return found && !("lostAt" in found) ? found : undefined;
  }

  /** Where the first of these lines or sentences is that is still there. Only what it has written can have come back. */
  firstLeftOf(units: (Range & { key: string })[]): Range | undefined {
    this.#arrivals ??= this.#gatherArrivals();
    const tried = new Set<string>();
    for (const { from, to, key } of units) {
      const mayBeBack = this.#arrivals.has(key) && !tried.has(key);
      tried.add(key);
      const found = (mayBeBack || this.#trail.lasts({ from, to })) && this.follow({ from, to });
      if (found) return found;
    }
    return undefined;
  }

  textAt({ from, to }: Range): string {
    return this.today.slice(from, to);
  }

  /** Whether it has been on the hunk's lines, or on those next to them. */
  disturbs(hunk: Hunk): boolean {
    const isDisturbed = this.#disturbed.get(hunk) ?? this.#isNear(hunk);
    this.#disturbed.set(hunk, isDisturbed);
    return isDisturbed;
  }

  #isNear(hunk: Hunk): boolean {
    const { left } = this;
    const from = lineStart(left, inkBefore(left, hunk.at));
    const to = lineEnd(left, inkAfter(left, hunkEnd(hunk)));
    const near = hunksTouching(this.change, { from, to: to + 1 });
    // Words that were edited next door leave its place as it was, whatever else has come and gone.
    const own = { from: lineStart(left, hunk.at), to: lineEnd(left, hunkEnd(hunk)) };
    const isEditBeside = (other: Hunk) =>
      other.move === undefined &&
      !(other.remove + other.insert).includes("\n") &&
      (hunkEnd(other) < own.from || other.at > own.to);
    return !near.every(isEditBeside);
  }

  /** Whether it has put words at a hunk's very place, so that nothing says whose come first. `found` is its sentence. */
  wroteAt(hunk: Hunk, sentence: Range, found: Range): boolean {
    // One change that holds a move has the whole line as gone and come.
    const change = this.hasMoves
      ? shiftChange(diffText(this.left.slice(sentence.from, sentence.to), this.textAt(found)), sentence.from)
      : this.change;
    return writtenAt(change, hunk) !== undefined;
  }

  /** Whether it wrote some of today's text there. A twin that it took out and then put back is not its own. */
  wrote(place: Range): boolean {
    this.#takenBack ??= invertChange(this.change);
    return touches(this.#takenBack, place);
  }

  /** A range of today's text with the rest of its line on one side, if it has written there. */
  withAdded(range: Range, side: Margin): Range {
    const rest = inked(this.today, marginOf(this.today, range, side));
    if (!rest || !this.wrote(rest)) return range;
    return { from: Math.min(range.from, rest.from), to: Math.max(range.to, rest.to) };
  }

  /** Where the lines or sentences with this key that it has written are today. */
  arrivalsOf(key: string): Range[] {
    this.#arrivals ??= this.#gatherArrivals();
    const places =
      this.#arrived.get(key) ??
      (this.#arrivals.get(key) ?? [])
        .flatMap(({ step, range }) => this.follow(range, step) ?? [])
        .filter((place) => this.wrote(place));
    this.#arrived.set(key, places);
    return places;
  }

  #gatherArrivals() {
    const arrivals = this.#trail.changes.flatMap((change, index) =>
      invertChange(change).flatMap(({ at, remove: inserted, move }) =>
        move === undefined
          ? unitsOf(inserted).map(({ key, from, to }) => ({
              key,
              step: index + 1,
              range: { from: at + from, to: at + to },
            }))
          : [],
      ),
    );
    return Map.groupBy(arrivals, ({ key }) => key);
  }
}
