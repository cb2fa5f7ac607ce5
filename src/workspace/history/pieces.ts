import { diffing } from "../../model/change/diff.ts";
import { applyChange, byPlace, growth, type Hunk, hunkEnd, type TextChange } from "../../model/change/text.ts";
import { plainText } from "../../model/page/endings.ts";
import { countLineBreaks, lineEnd, lineStart } from "../../model/text.ts";
import { LARGE_TEXT, type Work } from "../slices.ts";

/** A hunk that takes the latest text back to what some of its changes replaced. It knows which those are. */
export interface Piece<Source> extends Hunk {
  sources: Source[];
  /** A change that is not among them has been made to the same words. */
  isOverlapped?: boolean;
}

interface Stretch<Source> {
  at: number;
  text: string;
  pieces: Piece<Source>[];
  hunks: Piece<Source>[];
}

const MANY_PIECES = 1000;
const WORD_START = /^[\p{L}\p{N}\p{M}_]/u;
const WORD_END = /[\p{L}\p{N}\p{M}_]$/u;

const isTracked = ({ pieces, hunks }: Stretch<unknown>) => pieces.length > 0 || hunks.some((own) => own.sources.length);

/** What a stretch leaves standing: a hunk's new text, or a piece's present one. */
const wordsOf = ({ text, hunks }: Stretch<unknown>) => hunks.at(-1)?.insert ?? text;

function belongTogether(left: Stretch<unknown>, right: Stretch<unknown>): boolean {
  const end = left.at + left.text.length;
  if (right.at !== end) return right.at < end;
  if (isTracked(left) === isTracked(right)) return true;
  const [own, other] = isTracked(left) ? [left, right] : [right, left];
  const putsBack = own.text + other.text === "" && own.pieces[0]?.insert === wordsOf(other);
  return putsBack || (WORD_END.test(wordsOf(left).slice(-2)) && WORD_START.test(wordsOf(right)));
}

/** Carries pieces over one more change. Those of its hunks that have a source become pieces too; the others stay. */
export function carryPieces<Source>(
  pieces: Piece<Source>[],
  change: TextChange,
  sourceOf: (hunk: number) => Source | undefined,
): Piece<Source>[] {
  const hunks: Piece<Source>[] = [];
  change.forEach(({ at, remove, insert }, index) => {
    const [last, source] = [hunks.at(-1), sourceOf(index)];
    if (last && hunkEnd(last) === at) [last.remove, last.insert] = [last.remove + remove, last.insert + insert];
    else hunks.push({ at, remove, insert, sources: source === undefined ? [] : [source] });
  });
  const carried: Piece<Source>[] = [];
  let shift = 0;
  const put = (at: number, remove: string, insert: string, sources: Source[], isOverlapped = false) =>
    remove !== insert && carried.push({ at: at + shift, remove, insert, sources, isOverlapped });
  const finish = (stretch: Stretch<Source>) => {
    const { at, text, pieces, hunks } = stretch;
    const sources = [...pieces, ...hunks].flatMap((each) => each.sources);
    const isOverlapped = pieces.some((own) => own.isOverlapped) || hunks.some((own) => own.sources.length === 0);
    if (isTracked(stretch)) put(at, applyChange(text, hunks, at), applyChange(text, pieces, at), sources, isOverlapped);
    for (const hunk of hunks) shift += growth(hunk);
  };
  const isHunk = new Set(hunks);
  const all = [...pieces, ...hunks].sort(byPlace);
  let last: Stretch<Source> | undefined;
  for (const [index, each] of all.entries()) {
    const { at, remove, insert, sources } = each;
    const isOfChange = isHunk.has(each);
    const isAlone = (!last || at > last.at + last.text.length) && hunkEnd(each) < (all[index + 1]?.at ?? Infinity);
    // Of thousands of pieces nearly all touch nothing, and need no stretch.
    const next = isAlone
      ? undefined
      : { at, text: remove, pieces: isOfChange ? [] : [each], hunks: isOfChange ? [each] : [] };
    if (last && next && belongTogether(last, next)) {
      last.text += remove.slice(last.at + last.text.length - at);
      (isOfChange ? last.hunks : last.pieces).push(each);
      continue;
    }
    if (last) finish(last);
    last = next;
    if (next) continue;
    if (!isOfChange) put(at, remove, insert, sources, each.isOverlapped);
    else if (sources.length > 0) put(at, insert, remove, sources);
    if (isOfChange) shift += growth(each);
  }
  if (last) finish(last);
  return carried;
}

/** Text that was deleted and then written again, as a whole file often is, may hardly differ. */
export function* refiningPieces<Source>(pieces: Piece<Source>[]): Work<Piece<Source>[]> {
  const refined: Piece<Source>[] = [];
  for (const piece of pieces) {
    if (piece.isOverlapped || ![piece.remove, piece.insert].every((side) => side.trim().includes("\n"))) {
      refined.push(piece);
      continue;
    }
    for (const { at, remove, insert } of yield* diffing(piece.remove, piece.insert))
      refined.push({ ...piece, at: piece.at + at, remove, insert });
  }
  return refined;
}

/** Work on so many pieces, or on so long ones, takes more than a moment. */
export const areMany = (pieces: Hunk[]): boolean =>
  pieces.length > MANY_PIECES ||
  pieces.reduce((sum, { remove, insert }) => sum + remove.length + insert.length, 0) > LARGE_TEXT;

/** Whole lines, each with its LF. `line` counts from 1, in the latest text. */
export interface LineHunk<Back> {
  line: number;
  added: string[];
  removed: string[];
  back: Back[];
}

export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The lines that differ, given the way `back` from `raw`. Lines that follow each other are one hunk. */
export function* findingLineHunks<Back extends Hunk>(raw: string, back: Back[]): Work<LineHunk<Back>[]> {
  const text = raw.replace(/\r(?!\n)/g, "\n");
  const spans: { from: number; to: number; older: string; done: number; back: Back[] }[] = [];
  for (const [index, hunk] of back.entries()) {
    if (index % MANY_PIECES === MANY_PIECES - 1) yield;
    const from = lineStart(text, hunk.at);
    let span = spans.at(-1);
    if (!span || from >= span.to) {
      span = { from, to: from, older: "", done: from, back: [] };
      spans.push(span);
    }
    span.older += text.slice(span.done, hunk.at) + hunk.insert;
    span.done = hunkEnd(hunk);
    span.back.push(hunk);
    const endsLine = lineStart(text, span.done) === span.done && (span.older === "" || span.older.endsWith("\n"));
    span.to = endsLine ? span.done : lineEnd(text, span.done) + 1;
  }

  const hunks: LineHunk<Back>[] = [];
  let [line, counted] = [1, 0];
  for (const [index, { from, to, older, done, back }] of spans.entries()) {
    if (index % MANY_PIECES === MANY_PIECES - 1) yield;
    line += countLineBreaks(text.slice(counted, from));
    counted = from;
    const [now = [], then = []] = [text.slice(from, to), older + text.slice(done, to)].map(plainText).map(splitLines);
    let [start, end] = [0, 0];
    const most = Math.min(now.length, then.length);
    while (start < most && now[start] === then[start]) start++;
    while (start + end < most && now.at(-1 - end) === then.at(-1 - end)) end++;
    const [added, removed] = [now.slice(start, now.length - end), then.slice(start, then.length - end)];
    if (added.length + removed.length === 0) continue;
    const last = hunks.at(-1);
    if (last && last.line + last.added.length === line + start) {
      for (const each of added) last.added.push(each);
      for (const each of removed) last.removed.push(each);
      for (const each of back) last.back.push(each);
    } else hunks.push({ line: line + start, added, removed, back });
  }
  return hunks;
}
