import { growth, hunkEnd } from "../../model/change/text.ts";
import { type Heading, readingHeadings } from "../../model/page/outline.ts";
import { lineEnd, type Range } from "../../model/text.ts";
import { finish, type Work } from "../../model/work.ts";
import type { Snapshot } from "../kinds/snapshot.ts";
import { rewordedFromOutside } from "./reworded.ts";
import type { Leg } from "./route.ts";

// Which text a section has become after a change (P9). A diff alone cannot say: between sections that were made from
// one template it takes a move for a rename, and one twin for the other. So names and lines are evidence too.

/** What is held of a section: from its heading on, but not always up to the next one. */
export interface HeldSection {
  range: Range;
  /** Of its heading, when it last had one. */
  level: number;
  path: string[];
}

export type LineTest = (line: string) => boolean;

function perSnapshot<T>(make: (plain: string) => T): (snapshot: Snapshot) => T {
  const made = new WeakMap<Snapshot, T>();
  return (snapshot) => {
    const value = made.get(snapshot) ?? make(snapshot.plain);
    made.set(snapshot, value);
    return value;
  };
}

/** How often each line that is not blank occurs. */
function countLines(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split("\n")) if (line.trim()) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Less what changes when an item is moved to another list: its indent, its mark or number, and its tick. */
const bare = (text: string) => text.replace(/^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[.\] )?)?/gm, "");

const outlines = new WeakMap<Snapshot, Heading[]>();

export function* readingHeadingsIn(snapshot: Snapshot): Work<Heading[]> {
  const headings = outlines.get(snapshot) ?? (yield* readingHeadings(snapshot.plain));
  outlines.set(snapshot, headings);
  return headings;
}

export const headingsIn = (snapshot: Snapshot): Heading[] => finish(readingHeadingsIn(snapshot));
const linesIn = perSnapshot(countLines);
const bareLinesIn = perSnapshot((plain) => countLines(bare(plain)));

export const wordsAt = ({ plain }: Snapshot, { from, to }: Range): string => plain.slice(from, to).trimEnd();

export const headingAt = (snapshot: Snapshot, offset: number): Heading | undefined =>
  headingsIn(snapshot).find(({ from }) => from === offset);

const hasPath = ({ path }: Heading, wanted: string[]) =>
  path.length === wanted.length && path.every((text, index) => text === wanted[index]);

export const withPath = (snapshot: Snapshot, path: string[]): Heading[] =>
  headingsIn(snapshot).filter((heading) => hasPath(heading, path));

export const allOf = ({ from, to, level, path }: Heading): HeldSection => ({ range: { from, to }, level, path });

/** Where the change takes the range. What is put at an edge joins it, unless it is in a line of the text beside it. */
function mapEdges({ from, to }: Range, { before: { plain }, change }: Leg): Range {
  const firstLineEnd = lineEnd(plain, from);
  const endsBeforeLine = to < plain.length && plain[to - 1] === "\n";
  const mapped = { from, to };
  let shift = 0;
  for (const hunk of change) {
    const [at, end] = [hunk.at + shift, hunkEnd(hunk)];
    if (hunk.at > to || (hunk.at === to && end > to)) break;
    const wholeLines = hunk.insert.lastIndexOf("\n") + 1;
    if (hunk.at < from) mapped.from = at + hunk.insert.length + Math.max(0, from - end);
    else if (hunk.at === from && end <= firstLineEnd) mapped.from = at + wholeLines;
    if (end > to) mapped.to = at;
    else if (hunk.at === to && endsBeforeLine) mapped.to = at + wholeLines;
    else mapped.to += growth(hunk);
    shift += growth(hunk);
  }
  return mapped;
}

/** `#` on the way to `###`, or the `-` that starts a list under a paragraph: a heading only for a keystroke. */
const isHalfTyped = (snapshot: Snapshot, { text, from, bodyFrom }: Heading) =>
  text === "" || /\n *--?$/.test(wordsAt(snapshot, { from, to: bodyFrom }));

/** One section's way through one leg. */
class Crossing {
  readonly #held: HeldSection;
  readonly #leg: Leg;
  readonly #isFellow: LineTest;
  readonly #words: string;
  readonly #mapped: Range;
  /** The heading that stands where the change has taken ours. */
  readonly #inPlace?: Heading;

  constructor(held: HeldSection, leg: Leg, isFellow: LineTest) {
    this.#isFellow = isFellow;
    this.#held = held;
    this.#leg = leg;
    this.#words = wordsAt(leg.before, held.range);
    this.#mapped = mapEdges(held.range, leg);
    const heading = headingAt(leg.after, this.#mapped.from);
    this.#inPlace = heading && heading.bodyFrom - 1 <= this.#mapped.to ? heading : undefined;
  }

  result(): HeldSection | undefined {
    const { before, byPerson } = this.#leg;
    const was = headingAt(before, this.#held.range.from);
    const heading = was ? this.#successorOf(was) : this.#inPlace;
    // The person may take a heading's marks away and type them again. From anyone else, that may be a misread deletion.
    if (!heading && was && (!byPerson || this.#inPlace)) return undefined;
    const { level, path } = heading?.text ? heading : this.#held;
    const from = heading?.from ?? this.#mapped.from;
    const to = this.#endOf(from, level, heading ? Infinity : this.#mapped.to);
    return to === undefined ? undefined : { range: { from, to }, level, path };
  }

  #successorOf(was: Heading): Heading | undefined {
    const { before, after, byPerson } = this.#leg;
    const inPlace = this.#inPlace;
    const [named, ...namesakes] = withPath(after, was.path);
    if (named && namesakes.length === 0 && withPath(before, was.path).length === 1)
      if (named === inPlace || wordsAt(after, named) === this.#words || this.#keepsOwnLines(named)) return named;

    const verbatim = (snapshot: Snapshot) =>
      headingsIn(snapshot).filter((each) => each.text === was.text && wordsAt(snapshot, each) === this.#words);
    const [moved, ...twins] = verbatim(after);
    if (moved && twins.length === 0 && verbatim(before).length === 1) return moved;

    if (!inPlace) return undefined;
    // Where ours has taken a name, the page has that name once more than it had. If not, this is the other one.
    const gained = withPath(after, inPlace.path).length - withPath(before, inPlace.path).length;
    if (gained < (hasPath(inPlace, was.path) ? 0 : 1)) return undefined;
    return byPerson || inPlace.text === was.text || this.#keepsOwnLines(inPlace) !== false ? inPlace : undefined;
  }

  /** Whether the range has a line that only our section's body had. Undefined when there was no such line. */
  #keepsOwnLines(range: Range): boolean | undefined {
    const { before, after } = this.#leg;
    const body = countLines(this.#words.slice(lineEnd(this.#words, 0)));
    const own = [...body].filter(([line, count]) => linesIn(before).get(line) === count);
    const lines = countLines(wordsAt(after, range));
    return own.length === 0 ? undefined : own.some(([line]) => lines.has(line));
  }

  /** Goes on for as long as the lines are the section's own, or newly written into it. Undefined if none is. */
  #endOf(from: number, level: number, limit: number): number | undefined {
    const { before, after, byPerson } = this.#leg;
    const { plain } = after;
    const next = headingsIn(after).find((each) => each.from > from && each.level <= level && !isHalfTyped(after, each));
    const bound = Math.min(next?.from ?? plain.length, limit);
    if (wordsAt(after, { from, to: bound }) === this.#words) return bound;

    const [own, ownBare] = [countLines(this.#words), countLines(bare(this.#words))];
    const isNoMoreCommon = (counts: typeof linesIn, line: string) =>
      (counts(after).get(line) ?? 0) <= (counts(before).get(line) ?? 0);
    const isInPlace = from === this.#mapped.from;
    const reach = isInPlace ? this.#mapped.to : this.#endOfOwnLines(from, bound, own);
    const isByHand = byPerson && isInPlace;
    let reworded: LineTest | undefined;
    const isReworded = (line: string) => {
      reworded ??= rewordedFromOutside(
        { plain: before.plain, section: this.#held.range, lines: linesIn(before) },
        { plain, section: { from, to: bound }, lines: linesIn(after) },
        this.#isFellow,
      );
      return reworded(line);
    };
    let to = from;
    let metStranger = false;
    while (to < bound) {
      const end = lineEnd(plain, to);
      const line = plain.slice(to, end);
      const [left, words] = [own.get(line) ?? 0, bare(line)];
      const leftBare = ownBare.get(words) ?? 0;
      ownBare.set(words, leftBare - 1);
      // The person's edits are exact, so a line beyond them is another's, however like one of ours it is.
      if (left > 0 && !(isByHand && to >= reach)) own.set(line, left - 1);
      else if (line.trim() !== "") {
        const hasMoved =
          isNoMoreCommon(linesIn, line) || (leftBare <= 0 && words.trim() !== "" && isNoMoreCommon(bareLinesIn, words));
        const isCutShort = end === plain.length && this.#beginsOnlyOthers(line);
        metStranger = !isByHand && (hasMoved ? !this.#isFellow(line) : isCutShort || isReworded(line));
        if (metStranger) break;
        if (end > reach) {
          to = Math.max(to, reach);
          break;
        }
      }
      to = Math.min(end + 1, bound);
    }
    const isReplaced = metStranger && this.#keepsOwnLines({ from, to }) === false;
    return isReplaced || wordsAt(after, { from, to }) === "" ? undefined : to;
  }

  /** The last line of a file that is half written may be the start of one from outside. */
  #beginsOnlyOthers(start: string): boolean {
    return `\n${this.#leg.before.plain}`.includes(`\n${start}`) && !`\n${this.#words}`.includes(`\n${start}`);
  }

  #endOfOwnLines(from: number, to: number, own: Map<string, number>): number {
    const lines = this.#leg.after.plain.slice(from, to).split("\n");
    return from + lines.slice(0, lines.findLastIndex((line) => own.has(line)) + 1).join("\n").length;
  }
}

/** Undefined when the section is gone, or when it is not clear which one it is. Lines that `isFellow` may move in. */
export const carrySection = (held: HeldSection, leg: Leg, isFellow: LineTest): HeldSection | undefined =>
  new Crossing(held, leg, isFellow).result();
