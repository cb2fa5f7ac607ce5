import { diffArrays } from "diff";
import type { Range } from "../text.ts";
import type { Work } from "../work.ts";
import { type Hunk, hunkEnd, type TextChange } from "./text.ts";
import { hasWords } from "./units.ts";

/** Past these a finer diff costs more than it is worth, and the whole stretch counts as replaced. */
const MAX_EDITS = 1_500;
const MAX_CHARACTERS = 100_000;
/** Two stretches that share less than this are different texts, and the odd common word is chance. */
const MIN_SHARED = 0.25;
/** A search this short is always made, since its cost grows only with the text. */
const MIN_EDITS = 12;

/** What one diff may spend in all, in steps of a search. A page that is rewritten whole must not stall the daemon. */
export class Budget {
  work = 4 * MAX_EDITS ** 2;
}

const WORDS = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|\S/gu;
const ASCII_WORDS = /\w+|\S/g;
const SPACES = /\r\n|\s/g;
const STRIDE = 1024;

export const isAscii = (text: string) => !/[^\0-\x7F]/.test(text);

/** Each mark of punctuation counts as a word too. */
export function wordsIn(text: string): (Range & { word: string })[] {
  let to = 0;
  return Array.from(text.match(isAscii(text) ? ASCII_WORDS : WORDS) ?? [], (word) => {
    const from = text.indexOf(word, to);
    to = from + word.length;
    return { word, from, to };
  });
}

export function commonPrefix(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length + STRIDE <= most && a.slice(length, length + STRIDE) === b.slice(length, length + STRIDE))
    length += STRIDE;
  while (length < most && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

export function commonSuffix(a: string, b: string, most: number): number {
  const stride = (text: string, length: number) => text.slice(text.length - length - STRIDE, text.length - length);
  let length = 0;
  while (length + STRIDE <= most && stride(a, length) === stride(b, length)) length += STRIDE;
  while (length < most && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length)) length++;
  return length;
}

/** The tokens that stay, in order. Undefined when the two sides differ in too many places. */
function sameTokens(before: string[], after: string[], budget: Budget): [number, number][] | undefined {
  const maxEditLength = Math.max(MIN_EDITS, Math.min(MAX_EDITS, Math.sqrt(Math.max(0, budget.work)) >> 1));
  const runs = diffArrays(before, after, { maxEditLength });
  const pairs: [number, number][] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of runs ?? []) {
    if (added) j += count;
    else if (removed) i += count;
    else for (let n = 0; n < count; n++) pairs.push([i++, j++]);
  }
  const edits = runs ? i + j - 2 * pairs.length : maxEditLength;
  if (edits > MIN_EDITS) budget.work -= edits ** 2;
  return runs && pairs;
}

/** Leaves out the white space that both sides start and end with. */
function trimSpaces({ at, remove, insert }: Hunk): Hunk {
  const shared = (a: string, b: string, side: "start" | "end") => {
    const [x = [], y = []] = [a, b].map((text) =>
      side === "start"
        ? (text.slice(0, text.length - text.trimStart().length).match(SPACES) ?? [])
        : (text.slice(text.trimEnd().length).match(SPACES)?.reverse() ?? []),
    );
    const differsAt = x.findIndex((space, index) => space !== y[index]);
    return x.slice(0, differsAt < 0 ? undefined : differsAt).join("").length;
  };
  const start = shared(remove, insert, "start");
  const end = shared(remove.slice(start), insert.slice(start), "end");
  return {
    at: at + start,
    remove: remove.slice(start, remove.length - end),
    insert: insert.slice(start, insert.length - end),
  };
}

/** What differs between the words that stay. White space has no say in which those are: it would outvote them. */
function betweenSameWords(lines: Hunk, budget: Budget): TextChange | undefined {
  const [before, after] = [wordsIn(lines.remove), wordsIn(lines.insert)];
  const same = sameTokens(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
    budget,
  );
  if (!same) return undefined;
  // The full stop that ends both is the same one, and not the dot in a file's name before it.
  const end = before.at(-1)?.word ?? "";
  if (!hasWords(end) && after.at(-1)?.word === end && before[same.at(-1)?.[0] ?? -1]?.word === end)
    same[same.length - 1] = [before.length - 1, after.length - 1];
  const hunks: TextChange = [];
  let [from, insertFrom] = [0, 0];
  const differUntil = (to?: number, insertTo?: number) => {
    const [remove, insert] = [lines.remove.slice(from, to), lines.insert.slice(insertFrom, insertTo)];
    if (remove !== insert) hunks.push(trimSpaces({ at: lines.at + from, remove, insert }));
  };
  for (const [i, j] of same) {
    differUntil(before[i]?.from, after[j]?.from);
    [from, insertFrom] = [before[i]?.to ?? 0, after[j]?.to ?? 0];
  }
  differUntil();
  return hunks;
}

const isLeading = (code: number) => code >> 10 === 0xd800 >> 10;
const isTrailing = (code: number) => code >> 10 === 0xdc00 >> 10;

const splitsPair = (text: string, at: number) =>
  at > 0 &&
  ((text[at - 1] === "\r" && text[at] === "\n") ||
    (isLeading(text.charCodeAt(at - 1)) && isTrailing(text.charCodeAt(at))));

/** Leaves out the characters that both sides start and end with, never half of a surrogate pair or of a CRLF. */
export function trimHunk({ at, remove, insert }: Hunk): Hunk {
  let start = commonPrefix(remove, insert);
  if (start > 0 && (remove[start - 1] === "\r" || isLeading(remove.charCodeAt(start - 1)))) start--;
  let end = commonSuffix(remove, insert, Math.min(remove.length, insert.length) - start);
  if (end > 0 && (splitsPair(remove, remove.length - end) || splitsPair(insert, insert.length - end))) end--;
  return {
    at: at + start,
    remove: remove.slice(start, remove.length - end),
    insert: insert.slice(start, insert.length - end),
  };
}

/** Makes one hunk of those parts of `whole` that have only spaces between them. */
function joinAcrossSpaces(whole: Hunk, hunks: TextChange): TextChange {
  const joined: TextChange = [];
  for (const hunk of hunks) {
    const last = joined.at(-1);
    const gap = last ? whole.remove.slice(hunkEnd(last) - whole.at, hunk.at - whole.at) : "";
    if (last && /^[ \t]+$/.test(gap)) {
      last.remove += gap + hunk.remove;
      last.insert += gap + hunk.insert;
    } else joined.push({ ...hunk });
  }
  return joined;
}

function isSpaceAt(text: string, at: number): boolean {
  if (at >= text.length) return false;
  const code = text.charCodeAt(at);
  return code < 0xa0 ? code === 32 || (code >= 9 && code <= 13) : /\s/.test(text.charAt(at));
}

function spaceEnd(text: string, from: number): number {
  let end = from;
  while (isSpaceAt(text, end)) end++;
  return end;
}

/** How many characters are the same from these offsets on. */
function sameFrom(a: string, i: number, b: string, j: number): number {
  const most = Math.min(a.length - i, b.length - j);
  let length = 0;
  while (length < most && length < STRIDE && a.charCodeAt(i + length) === b.charCodeAt(j + length)) length++;
  return length < STRIDE ? length : commonPrefix(a.slice(i), b.slice(j));
}

/** The change when only white space differs, as after a formatter has wrapped the lines anew. */
export function* diffSpacing({ at, remove, insert }: Hunk): Work<TextChange | undefined> {
  const hunks: TextChange = [];
  for (let i = 0, j = 0; ; ) {
    let same = sameFrom(remove, i, insert, j);
    if (i + same === remove.length && j + same === insert.length) return hunks;
    while (same > 0 && isSpaceAt(remove, i + same - 1)) same--;
    const from = i + same;
    const insertFrom = j + same;
    i = spaceEnd(remove, from);
    j = spaceEnd(insert, insertFrom);
    const hunk = { at: at + from, remove: remove.slice(from, i), insert: insert.slice(insertFrom, j) };
    if (!hunk.remove || !hunk.insert || hunk.remove === hunk.insert) return undefined;
    if (hunks.push(trimHunk(hunk)) % STRIDE === 0) yield;
  }
}

const inkOf = (text: string) => text.replace(/\s+/g, "").length;

/** The smallest change in whole words, between two texts that are known to be the same thing. */
export function diffWords(whole: Hunk, budget: Budget): TextChange {
  const isShort = whole.remove.length + whole.insert.length <= MAX_CHARACTERS;
  const found = isShort ? betweenSameWords(whole, budget) : undefined;
  if (!found) return [trimHunk(whole)];
  const hunks = joinAcrossSpaces(whole, found);
  if (hunks.length < 2) return hunks;
  const shared = hunks.reduce((rest, hunk) => rest - inkOf(hunk.remove), inkOf(whole.remove));
  return shared >= MIN_SHARED * Math.min(inkOf(whole.remove), inkOf(whole.insert)) ? hunks : [whole];
}
