import { countLineBreaks, inked, lineEnd, lineStart, meets, type Range } from "../text.ts";
import { Trail, unitsAround } from "./follow.ts";
import { composeChanges } from "./map.ts";
import { mergeChanges } from "./merge.ts";
import { fits, type Hunk, hunkEnd, invertChange, type TextChange } from "./text.ts";
import { hasWords, unitsOf } from "./units.ts";

/** The text that a change left, and the changes that came after it: one by one, and as one. */
export interface Since {
  left: string;
  later: readonly TextChange[];
  composed: TextChange;
}

export interface Reverted {
  /** To the latest text. It overrides later work wherever `overlaps` says so. */
  change: TextChange;
  /** What the undo would put back, beside what is there now. */
  overlaps: { older: string; current: string }[];
}

const GONE = "(That text is no longer there.)";
const WORD = /[\p{L}\p{N}\p{M}_]/u;

/** Less the words that later work has already put back in their place. */
function withoutRestored(text: string, undo: TextChange, later: TextChange): TextChange {
  let first = 0;
  return undo.filter(({ at, remove, insert }) => {
    if (remove !== "" || insert.trim() === "") return true;
    while ((later[first]?.at ?? Infinity) < at - insert.length) first++;
    for (let index = first, other = later[index]; other && other.at <= at + insert.length; other = later[++index]) {
      // Two diffs may place the same insertion differently: "a, c" becomes "a, b, c" by "b, " or by ", b". So shift
      // ours to where theirs is, and compare the two there.
      const between = text.slice(Math.min(at, other.at), Math.max(at, other.at));
      const whole = other.at < at ? between + insert : insert + between;
      const slides = other.at < at ? whole.endsWith(between) : whole.startsWith(between);
      const told = other.at < at ? whole.slice(0, insert.length) : whole.slice(between.length);
      const isAmongLines = told.includes("\n") && (other.insert.startsWith(told) || other.insert.endsWith(told));
      if (slides && (other.insert === told || isAmongLines)) return false;
    }
    return true;
  });
}

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");
const inkBefore = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const inkAfter = (text: string, offset: number) => text.length - text.slice(offset).trimStart().length;

/** A range with the white space on one side of it: the side that parts it from its neighbour less. */
function withSpace(text: string, { from, to }: Range): Range {
  const [start, end] = [inkBefore(text, from), inkAfter(text, to)];
  const [before, after] = [text.slice(start, from), text.slice(to, end)];
  const takesBefore = start > 0 && (end === text.length || countLineBreaks(before) <= countLineBreaks(after));
  if (takesBefore) return { from: start, to };
  return after.includes("\n") ? { from: lineStart(text, from), to: lineStart(text, end) } : { from, to: end };
}

/** The line of the nearest heading above an offset. */
function headingAbove(text: string, offset: number): Range | undefined {
  for (let at = offset; at > 0; ) {
    at = text.lastIndexOf("\n#", at - 2) + 1;
    if (/^#{1,6}\s/.test(text.slice(at, at + 8))) return inked(text, { from: at, to: lineEnd(text, at) });
  }
  return undefined;
}

/** The hunks that take a change back, each carried through all that came after it. */
class Reversal {
  readonly #trail: Trail;
  readonly #then: string;
  readonly #today: string;
  readonly #later: TextChange;
  readonly #hasMoves: boolean;
  /** Where later changes have inserted each line or sentence, by its key. Gathered on first use. */
  #arrivals?: Map<string, { step: number; range: Range }[]>;
  /** Those whose place has not moved, which merge word by word; those whose place is gone; those already placed. */
  readonly #inPlace: TextChange = [];
  readonly #lost: TextChange = [];
  readonly #placed: TextChange = [];
  readonly #overlaps: Reverted["overlaps"] = [];

  constructor({ left, later, composed }: Since, today: string) {
    [this.#then, this.#today, this.#trail, this.#later] = [left, today, new Trail(left, later), composed];
    this.#hasMoves = later.some((change) => change.some(({ move }) => move !== undefined));
  }

  of(back: TextChange): Reverted {
    for (const hunk of withoutRestored(this.#then, back, this.#later)) {
      const own = inked(this.#then, { from: hunk.at, to: hunkEnd(hunk) });
      if (own) this.#replace(hunk, own);
      else if (!this.#hasComeBack(hunk)) this.#insert(hunk);
    }
    // Text that merges cleanly into the place of what is gone belongs to a look-alike.
    for (const { insert, remove } of mergeChanges(this.#then, this.#lost, this.#later).change)
      if ((insert + remove).trim()) this.#overlaps.push({ older: insert, current: remove || GONE });
    const merge = mergeChanges(this.#then, [...this.#inPlace, ...this.#lost].sort(byPlace), this.#later);
    const overlaps = [
      ...merge.clashes.map(({ mine, theirs }) => ({ older: mine, current: theirs })),
      ...this.#overlaps,
    ];
    const merged = composeChanges(
      merge.change,
      merge.clashes.map(({ at, mine, theirs }) => ({ at, remove: theirs, insert: mine })),
    );
    const all = [...merged, ...this.#placed].sort(byPlace);
    if (fits(this.#today, all)) return { change: all, overlaps };
    return {
      change: merged,
      overlaps: [...overlaps, ...this.#placed.map(({ insert, remove }) => ({ older: insert, current: remove }))],
    };
  }

  #follow(range: Range | undefined, start = 0) {
    const found = range && this.#trail.follow(range, start);
    return found && !("lostAt" in found) ? found : undefined;
  }

  /** Whether later work has been on the hunk's lines, or on those next to them. */
  #isDisturbed(hunk: Hunk): boolean {
    const from = lineStart(this.#then, inkBefore(this.#then, hunk.at));
    const to = lineEnd(this.#then, inkAfter(this.#then, hunkEnd(hunk)));
    return this.#later.some((other) => other.at <= to + 1 && hunkEnd(other) >= from);
  }

  #replace(hunk: Hunk, own: Range): void {
    const found = this.#isDisturbed(hunk) && this.#follow(own);
    if (found === undefined) this.#lost.push(hunk);
    else if (found && (found.returned || this.#hasMoves)) this.#replaceAt(hunk, own, found);
    else this.#inPlace.push(hunk);
  }

  #replaceAt(hunk: Hunk, own: Range, found: Range): void {
    const [then, today] = [this.#then, this.#today];
    const current = today.slice(found.from, found.to);
    const isJoined = (was?: string, is = "") => was !== is && WORD.test(is);
    const isSame =
      oneLine(current) === oneLine(hunk.remove) &&
      !isJoined(then[own.from - 1], today[found.from - 1]) &&
      !isJoined(then[own.to], today[found.to]);
    if (!isSame && oneLine(current) === oneLine(hunk.insert)) return;
    if (!isSame) this.#overlaps.push({ older: hunk.insert, current });
    const hasSpace = hunk.remove !== hunk.remove.trim();
    const { from, to } = hasSpace && !hunk.insert ? withSpace(today, found) : found;
    const insert = hasSpace ? hunk.insert.trim() : hunk.insert;
    this.#placed.push({ at: from, remove: today.slice(from, to), insert });
  }

  #insert(hunk: Hunk): void {
    const unit = unitsAround(this.#then, { from: hunk.at, to: hunk.at });
    const isInside = unit.from < hunk.at && hunkEnd(hunk) < unit.to;
    const isDisturbed = this.#isDisturbed(hunk);
    if (isDisturbed && isInside && !this.#follow(unit)) this.#lost.push(hunk);
    else if (!isDisturbed || !this.#hasMoves) this.#inPlace.push(hunk);
    else if (hunk.insert.trim() || isInside) {
      const placed = isInside ? this.#inside(hunk, unit) : (this.#beside(hunk, "above") ?? this.#beside(hunk, "below"));
      if (!placed) this.#overlaps.push({ older: hunk.insert, current: GONE });
      (placed ? this.#placed : this.#inPlace).push(placed ?? hunk);
    }
  }

  /** In its line or sentence, as long as the words before it there are unchanged. */
  #inside(hunk: Hunk, unit: Range): Hunk | undefined {
    const start = this.#follow(unit)?.from;
    const lead = this.#then.slice(unit.from, hunkEnd(hunk));
    if (start === undefined || !this.#today.startsWith(lead, start)) return undefined;
    return { ...hunk, at: start + hunk.at - unit.from };
  }

  /** Beside a neighbour that it had, wherever that has gone in their section. */
  #beside(hunk: Hunk, side: "above" | "below"): Hunk | undefined {
    const [then, today, isAbove] = [this.#then, this.#today, side === "above"];
    const edge = isAbove ? inkBefore(then, hunk.at) : inkAfter(then, hunkEnd(hunk));
    if (edge === (isAbove ? 0 : then.length)) return undefined;
    const text = isAbove ? then.slice(edge, hunk.at) + hunk.insert : hunk.insert + then.slice(hunkEnd(hunk), edge);
    const ownSpace = isAbove ? text.slice(0, inkAfter(text, 0)) : text.slice(inkBefore(text, text.length));
    // What began a line and did not end it belongs with the rest of that line.
    const rest =
      hunk.insert.slice(inkBefore(hunk.insert, hunk.insert.length)) + then.slice(hunk.at, inkAfter(then, hunk.at));
    if (isAbove && ownSpace.includes("\n") && !rest.includes("\n") && inkAfter(then, hunk.at) < then.length)
      return undefined;
    const found = this.#follow(
      unitsAround(then, isAbove ? { from: edge - 1, to: edge } : { from: edge, to: edge + 1 }),
    );
    if (!found) return undefined;
    const at = isAbove ? found.to : found.from;
    const isAtBreak = /^\s*$/.test(
      isAbove ? today.slice(at, lineEnd(today, at)) : today.slice(lineStart(today, at), at),
    );
    if ((ownSpace.includes("\n") && !isAtBreak) || !this.#isSameSection(hunk.at, at)) return undefined;
    // The space that the neighbour has on that side stays, for the text that is beside it now.
    return { at, remove: "", insert: isAbove ? text.trimEnd() : text.trimStart() };
  }

  #isSameSection(then: number, today: number): boolean {
    const [was, is] = [headingAbove(this.#then, then), headingAbove(this.#today, today)];
    const followed = this.#follow(was);
    return followed && is ? meets(followed, is) : !was && !is;
  }

  /**
   * Whether deleted lines or sentences are back, as after `git checkout`, so that they must not come twice. If only some
   * are, or they are in another section, nothing says whether that is what was meant.
   */
  #hasComeBack(hunk: Hunk): boolean {
    if (hunk.move !== undefined || !/[\n.!?。！？]/.test(hunk.insert)) return false;
    this.#arrivals ??= this.#gatherArrivals();
    const units = unitsOf(hunk.insert).filter(({ key }) => hasWords(key));
    const back = units.map(({ key }) =>
      (this.#arrivals?.get(key) ?? []).flatMap(({ step, range }) => this.#follow(range, step) ?? []),
    );
    const [some] = back.flat();
    if (!some) return false;
    const bringsHeading = units[0]?.starts === "heading";
    if (back.every((places) => places.some(({ from }) => bringsHeading || this.#isSameSection(hunk.at, from))))
      return true;
    this.#overlaps.push({ older: hunk.insert, current: this.#today.slice(some.from, some.to) });
    return false;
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

const byPlace = (a: Hunk, b: Hunk) => a.at - b.at || a.remove.length - b.remove.length;

/**
 * Applies the inverse of an earlier change to today's text, and keeps the later ones (W8). It acts on the very text that
 * the change touched, wherever that has moved, and never on a look-alike (P9).
 */
export const revert = (back: TextChange, since: Since, today: string): Reverted => new Reversal(since, today).of(back);
