import { bomLength, countLineBreaks, inked, lineEnd, lineStart, meets, type Range } from "../text.ts";
import { Trail, unitsAround } from "./follow.ts";
import { composeAll, composeChanges, touches, withoutRoundTrips } from "./map.ts";
import { type Margin, marginChangedBy, marginOf, withIndentsApart } from "./margins.ts";
import { mergeChanges } from "./merge.ts";
import { strayLines } from "./stray-lines.ts";
import {
  applyChange,
  byPlace,
  fits,
  type Hunk,
  hunkEnd,
  invertChange,
  rangeOf,
  shiftChange,
  type TextChange,
} from "./text.ts";
import { hasWords, unitsOf } from "./units.ts";
import { movesLines, withOwnBreaks } from "./whole-lines.ts";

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
const STARTS_WITH_HEADING = /^\s*#{1,6}\s/;
const WORD = /[\p{L}\p{N}\p{M}_]/u;

/** Less the words that later work has already put back in their place. */
function withoutRestored(text: string, undo: TextChange, later: TextChange): TextChange {
  let first = 0;
  return undo.filter(({ at, remove, insert, move }) => {
    if (remove !== "" || move !== undefined || insert.trim() === "") return true;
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

/** The hunks that put back deleted lines or sentences, and not just words. */
function restoringWholeUnits(text: string, undo: TextChange): Set<Hunk> {
  const [older, inverse] = [applyChange(text, undo), invertChange(undo)];
  const isLine = (hunk: Hunk) =>
    /^[\n\uFEFF]?$/.test(older[hunk.at - 1] ?? "") && /^[\r\n]?$/.test(older[hunkEnd(hunk)] ?? "");
  return new Set(
    undo.filter(
      ({ move, insert }, index) =>
        move === undefined && (/[\n.!?。！？]/.test(insert) || isLine(inverse[index] as Hunk)),
    ),
  );
}

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");
const inkBefore = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const inkAfter = (text: string, offset: number) => text.length - text.slice(offset).trimStart().length;

const endOfLine = (text: string, offset: number) => marginOf(text, { from: offset, to: offset }, "end").to;

/** A range with the white space on one side of it: the side that parts it from its neighbour less. */
function withSpace(text: string, { from, to }: Range): Range {
  const [start, end] = [inkBefore(text, from), inkAfter(text, to)];
  const [before, after] = [text.slice(start, from), text.slice(to, end)];
  const takesBefore = start > 0 && (end === text.length || countLineBreaks(before) <= countLineBreaks(after));
  const isWholeLines = before.includes("\n") && (end === text.length || after.includes("\n"));
  if (takesBefore && isWholeLines) return { from: endOfLine(text, start), to: endOfLine(text, to) };
  if (takesBefore) return { from: start, to };
  if (!after.includes("\n")) return { from, to: end };
  return { from: lineStart(text, from) || bomLength(text), to: lineStart(text, end) };
}

/** The line of the nearest heading above an offset. */
function headingAbove(text: string, offset: number): Range | undefined {
  for (let at = offset; at > 0; ) {
    at = text.lastIndexOf("\n#", at - 2) + 1;
    if (/^#{1,6}\s/.test(text.slice(at, at + 8))) return inked(text, { from: at, to: lineEnd(text, at) });
  }
  return undefined;
}

/** The line that one with this indent would belong to at an offset: the nearest that is indented less, or the heading. */
function ownerAbove(text: string, offset: number, indent: number): Range | undefined {
  for (let to = inkBefore(text, offset); indent > 0 && to > 0; to = inkBefore(text, lineStart(text, to))) {
    const from = inkAfter(text, lineStart(text, to));
    if (from - lineStart(text, to) < indent) return { from, to };
  }
  return headingAbove(text, offset);
}

/** Restored lines end as the file's do now, if later work has changed all of those. */
function withEndingsOf(today: string, then: string, change: TextChange): TextChange {
  const [ending, other] = today.includes("\r\n") ? ["\r\n", /(?<!\r)\n/g] : ["\n", /\r\n/g];
  if (!today.includes("\n") || today.search(other) >= 0 || then.search(other) < 0) return change;
  return change.map((hunk) =>
    today[hunk.at - 1] === "\r" ? hunk : { ...hunk, insert: hunk.insert.replace(other, ending) },
  );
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
  #laterTakenBack?: TextChange;
  /** Those whose place has not moved, which merge word by word; those whose place is gone; those already placed. */
  readonly #inPlace: TextChange = [];
  readonly #lost: TextChange = [];
  readonly #placed: TextChange = [];
  readonly #overlaps: Reverted["overlaps"] = [];

  constructor({ left, later, composed }: Since, today: string) {
    [this.#then, this.#today, this.#trail] = [left, today, new Trail(left, later)];
    this.#hasMoves = later.some((change) => change.some(({ move }) => move !== undefined)) || movesLines(later);
    this.#later = this.#hasMoves ? withoutRoundTrips(composed, left, today) : composed;
  }

  of(asGiven: TextChange): Reverted {
    const back = this.#hasMoves ? withIndentsApart(this.#then, asGiven) : asGiven;
    const whole = restoringWholeUnits(this.#then, back);
    for (const hunk of this.#paired(
      withoutRestored(this.#then, this.#withoutTangled(back, whole), this.#later),
      whole,
    )) {
      const own = inked(this.#then, { from: hunk.at, to: hunkEnd(hunk) });
      if (own) this.#replace(hunk, own);
      else if (!(whole.has(hunk) && this.#hasComeBack(hunk))) this.#insert(hunk);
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
    if (fits(this.#today, all)) {
      const change = withEndingsOf(this.#today, this.#then, all);
      if (overlaps.length === 0 && this.#hasMoves && back.some((hunk) => this.#isDisturbed(hunk)))
        overlaps.push(
          ...strayLines([this.#then, applyChange(this.#then, back)], [this.#today, applyChange(this.#today, change)]),
        );
      return { change, overlaps };
    }
    return {
      change: merged,
      overlaps: [...overlaps, ...this.#placed.map(({ insert, remove }) => ({ older: insert, current: remove }))],
    };
  }

  /**
   * Lines that were reordered, and have been reordered or removed since, have no one place to go back to. All of that
   * stretch is then taken back as one hunk, which clashes with any later work in it.
   */
  #withoutTangled(back: TextChange, whole: Set<Hunk>): TextChange {
    const isMove = ({ move }: Hunk) => move !== undefined;
    const isTangled = (hunk: Hunk) => {
      if (!isMove(hunk) || !this.#isDisturbed(hunk)) return false;
      const own = inked(this.#then, { from: hunk.at, to: hunkEnd(hunk) });
      return this.#hasMoves || (own !== undefined && this.#follow(own)?.returned !== false);
    };
    if (!back.some(isMove)) return back;
    const touchesNext = (index: number) => back[index] && back[index + 1]?.at === hunkEnd(back[index]);
    let [first, last] = [back.findIndex(isMove), back.findLastIndex(isMove)];
    while (touchesNext(first - 1)) first--;
    while (touchesNext(last)) last++;
    const stretch = back.slice(first, last + 1);
    // A deletion beside a move holds the moved line's line break, so it cannot be left out when its text is back.
    const [returned] = stretch.flatMap((hunk) => (whole.has(hunk) ? this.#returnsOf(hunk).flat() : []));
    if (!returned && !stretch.some(isTangled)) return back;
    const at = back[first]?.at ?? 0;
    const remove = this.#then.slice(at, hunkEnd(back[last] as Hunk));
    const insert = applyChange(remove, shiftChange(stretch, -at));
    this.#inPlace.push({ at, remove, insert });
    if (returned) this.#overlaps.push({ older: insert, current: this.#today.slice(returned.from, returned.to) });
    return back.toSpliced(first, last + 1 - first);
  }

  /** A line that took another's place is a deletion and an insertion. Where lines have moved, those must not part. */
  #paired(back: TextChange, whole: Set<Hunk>): TextChange {
    const paired: TextChange = [];
    for (const hunk of back) {
      const last = paired.at(-1);
      const both = last && hunkEnd(last) === hunk.at ? [last, hunk] : [];
      const [went, came] = [both.find(({ insert }) => !insert), both.find(({ remove }) => !remove)];
      const isPair =
        went &&
        came &&
        both.every(({ move, remove, insert }) => move === undefined && /^[^\n]*\S$/.test(remove + insert)) &&
        this.#isDisturbed(went) &&
        !(whole.has(came) && this.#returnsOf(came).flat().length > 0);
      if (isPair) paired[paired.length - 1] = { at: went.at, remove: went.remove, insert: came.insert };
      else paired.push(hunk);
    }
    return paired;
  }

  #follow(range: Range | undefined, start = 0) {
    const found = range && this.#trail.follow(range, start);
    return found && !("lostAt" in found) ? found : undefined;
  }

  /** Whether later work has been on the hunk's lines, or on those next to them. */
  #isDisturbed(hunk: Hunk): boolean {
    const from = lineStart(this.#then, inkBefore(this.#then, hunk.at));
    const to = lineEnd(this.#then, inkAfter(this.#then, hunkEnd(hunk)));
    const near = this.#later.filter((other) => other.at <= to + 1 && hunkEnd(other) >= from);
    // Words that were edited next door leave its place as it was, whatever else has come and gone.
    const own = { from: lineStart(this.#then, hunk.at), to: lineEnd(this.#then, hunkEnd(hunk)) };
    const isEditBeside = (other: Hunk) =>
      other.move === undefined &&
      !(other.remove + other.insert).includes("\n") &&
      (hunkEnd(other) < own.from || other.at > own.to);
    return !near.every(isEditBeside);
  }

  #replace(hunk: Hunk, own: Range): void {
    const found = this.#isDisturbed(hunk) && this.#follow(own);
    if (found === undefined) this.#lose(hunk);
    else if (found && (found.returned || this.#hasMoves)) this.#replaceAt(hunk, own, found);
    else this.#inPlace.push(hunk);
  }

  /** Lines that a sort has scattered are still there, although their place looks as if they had been taken back. */
  #lose(hunk: Hunk): void {
    this.#lost.push(hunk);
    const units = unitsOf(hunk.remove).filter(({ text }) => hasWords(text));
    for (const { from, to } of units.length > 1 && this.#hasMoves ? units : []) {
      const found = this.#follow({ from: hunk.at + from, to: hunk.at + to });
      if (found)
        return void this.#overlaps.push({ older: hunk.insert, current: this.#today.slice(found.from, found.to) });
    }
  }

  #replaceAt(hunk: Hunk, own: Range, found: Range): void {
    const [then, today] = [this.#then, this.#today];
    const current = today.slice(found.from, found.to);
    const isJoined = (was?: string, is = "") => was !== is && WORD.test(is);
    const isSame =
      oneLine(current) === oneLine(hunk.remove) &&
      !isJoined(then[own.from - 1], today[found.from - 1]) &&
      !isJoined(then[own.to], today[found.to]) &&
      !(hunk.remove.includes("\n") && this.#hasGrown(own, found));
    if (!isSame && oneLine(current) === oneLine(hunk.insert)) return;
    if (!isSame) this.#overlaps.push({ older: hunk.insert, current });
    const hasSpace = hunk.remove !== hunk.remove.trim();
    const { from, to } = hasSpace && !hunk.insert ? withSpace(today, found) : found;
    const insert = hasSpace ? hunk.insert.trim() : hunk.insert;
    this.#placed.push({ at: from, remove: today.slice(from, to), insert });
  }

  /** Whether later work has written at an end of whole lines, so that taking them would leave only that. */
  #hasGrown(own: Range, found: Range): boolean {
    return (["start", "end"] as const).some((side) => {
      const added = inked(this.#today, marginOf(this.#today, found, side));
      return added && !inked(this.#then, marginOf(this.#then, own, side)) && this.#isNew(added);
    });
  }

  #insert(hunk: Hunk): void {
    const unit = unitsAround(this.#then, { from: hunk.at, to: hunk.at });
    const isInside = unit.from < hunk.at && hunkEnd(hunk) < unit.to;
    const isDisturbed = this.#isDisturbed(hunk);
    const margin = marginChangedBy(this.#then, hunk);
    if (isDisturbed && (isInside ? !this.#follow(unit) : this.#isOrphan(hunk))) this.#lost.push(hunk);
    else if (!isDisturbed || !this.#hasMoves) this.#inPlace.push(hunk);
    else if (margin) this.#respace(hunk, margin.side, unitsAround(this.#then, margin.ink));
    else if (hunk.insert.trim() || isInside) {
      const placed = isInside ? this.#inside(hunk, unit) : this.#besideEither(hunk);
      if (!placed) this.#overlaps.push({ older: hunk.insert, current: GONE });
      (placed ? this.#placed : this.#inPlace).push(placed ?? hunk);
    }
  }

  /** A margin goes with its line, unless that has been spaced anew. `unit` is the text next to it. */
  #respace(hunk: Hunk, side: Margin, unit: Range): void {
    const [then, today] = [this.#then, this.#today];
    const withMargin = (space: string, words: string) => (side === "start" ? space + words : words + space);
    const own = marginOf(then, unit, side);
    const was = then.slice(own.from, own.to);
    const older = applyChange(was, [hunk], own.from);
    const found = this.#follow(unit);
    if (!found)
      return void this.#overlaps.push({ older: withMargin(older, then.slice(unit.from, unit.to)), current: GONE });
    const { from, to } = marginOf(today, found, side);
    const [space, words] = [today.slice(from, to), today.slice(found.from, found.to)];
    if (space === older) return;
    if (space !== was) this.#overlaps.push({ older: withMargin(older, words), current: withMargin(space, words) });
    if (space.trim() === "") this.#placed.push({ at: from, remove: space, insert: older });
  }

  /** Whether its heading or its parent item has gone, with the line above it, so that it would join another. */
  #isOrphan({ at, insert }: Hunk): boolean {
    const then = this.#then;
    if (insert.trim() === "" || STARTS_WITH_HEADING.test(insert)) return false;
    const lead = then.slice(lineStart(then, at), at) + insert.slice(0, inkAfter(insert, 0));
    const owner = ownerAbove(then, at, /(?:^|\n)([ \t]*)$/.exec(lead)?.[1]?.length ?? 0);
    const edge = inkBefore(then, at);
    return (
      owner !== undefined &&
      ![owner, unitsAround(then, { from: edge - 1, to: edge })].some((each) => this.#follow(each))
    );
  }

  /** The closer neighbour first: a list's first item goes with the second, and not with the heading. */
  #besideEither(hunk: Hunk): Hunk | undefined {
    const then = this.#then;
    const text =
      then.slice(inkBefore(then, hunk.at), hunk.at) + hunk.insert + then.slice(hunk.at, inkAfter(then, hunk.at));
    const [above, below] = [text.slice(0, inkAfter(text, 0)), text.slice(inkBefore(text, text.length))];
    const [first, second] =
      countLineBreaks(below) < countLineBreaks(above) ? (["below", "above"] as const) : (["above", "below"] as const);
    return this.#beside(hunk, first) ?? this.#beside(hunk, second);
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
    // Whole lines keep their own indent, and leave the neighbour the one that it has now.
    const start = lineStart(text, inkAfter(text, 0));
    if (!isAbove && ownSpace.includes("\n") && (start > 0 || marginOf(then, rangeOf(hunk), "start").from === hunk.at)) {
      const insert = text.slice(start, lineStart(text, text.length));
      return { at: marginOf(today, found, "start").from, remove: "", insert };
    }
    // And so with the spaces at their ends.
    if (isAbove && ownSpace.includes("\n")) {
      const end = endOfLine(text, inkBefore(text, text.length));
      return { at: endOfLine(today, at), remove: "", insert: text.slice(endOfLine(text, 0), end) };
    }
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
    const back = this.#returnsOf(hunk);
    const [some] = back.flat();
    if (!some) return false;
    const bringsHeading = STARTS_WITH_HEADING.test(hunk.insert);
    const isInSection = ({ from }: Range) => bringsHeading || this.#isSameSection(hunk.at, from);
    // Text with no space of its own gave its place to other text, and leaving it out would leave a hole.
    if (hunk.insert !== hunk.insert.trim() && back.every((places) => places.some(isInSection))) return true;
    this.#overlaps.push({ older: hunk.insert, current: this.#today.slice(some.from, some.to) });
    return false;
  }

  /** For each line or sentence that the hunk would restore, where later work has put the same one. */
  #returnsOf({ insert }: Hunk): Range[][] {
    this.#arrivals ??= this.#gatherArrivals();
    return unitsOf(insert)
      .filter(({ key }) => hasWords(key))
      .map(({ key }) => (this.#arrivals?.get(key) ?? []).flatMap(({ step, range }) => this.#follow(range, step) ?? []))
      .map((places) => places.filter((place) => this.#isNew(place)));
  }

  /** A twin that later work took out and then put back is no arrival. */
  #isNew(place: Range): boolean {
    this.#laterTakenBack ??= invertChange(this.#later);
    return touches(this.#laterTakenBack, place);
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

/**
 * Changes to two lines in a row seem to overlap if both take the line break between them. This gives each line its own,
 * and for that lends one to a last line that has none.
 */
function revertByLines(back: TextChange, since: Since, today: string): Reverted | undefined {
  const isOpen = [since.left, today].every((text) => !text.endsWith("\n"));
  const lent = !isOpen ? "" : today.includes("\r\n") ? "\r\n" : "\n";
  const left = since.left + lent;
  const [own, composed] = [withOwnBreaks(left, back), withOwnBreaks(left, since.composed)];
  const isAsGiven = (slid: TextChange, given: TextChange) => slid.every((hunk, index) => hunk === given[index]);
  if (isAsGiven(own, back) && isAsGiven(composed, since.composed)) return undefined;
  const { change, overlaps } = new Reversal({ ...since, left, composed }, today + lent).of(own);
  const result = applyChange(today + lent, change);
  if (overlaps.length > 0 || !result.endsWith(lent)) return undefined;
  const lending = lent ? [{ at: today.length, remove: "", insert: lent }] : [];
  const takingBack = lent ? [{ at: result.length - lent.length, remove: lent, insert: "" }] : [];
  return { change: composeAll([lending, change, takingBack]), overlaps };
}

/**
 * Applies the inverse of an earlier change to today's text, and keeps the later ones (W8). It acts on the very text that
 * the change touched, wherever that has moved, and never on a look-alike (P9).
 */
export function revert(back: TextChange, since: Since, today: string): Reverted {
  const reverted = new Reversal(since, today).of(back);
  return (reverted.overlaps.length > 0 && revertByLines(back, since, today)) || reverted;
}
