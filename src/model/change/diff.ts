import { diffArrays } from "diff";
import { lineStart } from "../text.ts";
import { joinWhereWordsCross, likeLines, linesIn, type Pair, uniqueLines } from "./pair-lines.ts";
import { type Hunk, hunkEnd, type TextChange } from "./text.ts";

/** Past these a finer diff costs more than it is worth, and the whole stretch counts as replaced. */
const MAX_EDITS = 1_500;
const MAX_WORD_DIFF_CHARACTERS = 100_000;
/** Two stretches that share less than this are different texts, and the odd common word is chance. */
const MIN_SHARED = 0.25;

/** What one diff may spend in all, in steps of a search. A page that is rewritten whole must not stall the daemon. */
const MAX_WORK = 4 * MAX_EDITS ** 2;
/** A search this short is always made, since its cost grows only with the text. */
const MIN_EDITS = 12;

interface Budget {
  work: number;
}

const WORDS = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|\S/gu;
const SPACES = /\r\n|\s/g;
const STRIDE = 1024;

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
function sameTokens(before: string[], after: string[], budget: Budget): Pair[] | undefined {
  const maxEditLength = Math.max(MIN_EDITS, Math.min(MAX_EDITS, Math.sqrt(Math.max(0, budget.work)) >> 1));
  const runs = diffArrays(before, after, { maxEditLength });
  const pairs: Pair[] = [];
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
  const wordsIn = (text: string) =>
    Array.from(text.matchAll(WORDS), ({ 0: word, index }) => ({ word, from: index, to: index + word.length }));
  const [before, after] = [wordsIn(lines.remove), wordsIn(lines.insert)];
  const same = sameTokens(
    before.map(({ word }) => word),
    after.map(({ word }) => word),
    budget,
  );
  if (!same) return undefined;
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

/** Leaves out the characters that both sides start and end with, never half of a surrogate pair or of a CRLF. */
export function trimHunk({ at, remove, insert }: Hunk): Hunk {
  let start = commonPrefix(remove, insert);
  if (/[\r\uD800-\uDBFF]/.test(remove[start - 1] ?? "")) start--;
  let end = commonSuffix(remove, insert, Math.min(remove.length, insert.length) - start);
  const splitsPair = (text: string) =>
    /^(\r\n|[\uD800-\uDBFF][\uDC00-\uDFFF])/.test(
      text.slice(Math.max(0, text.length - end - 1), text.length - end + 1),
    );
  if (end > 0 && (splitsPair(remove) || splitsPair(insert))) end--;
  return {
    at: at + start,
    remove: remove.slice(start, remove.length - end),
    insert: insert.slice(start, insert.length - end),
  };
}

const inkOf = (text: string) => text.replace(/\s+/g, "").length;

function diffWords(lines: Hunk, budget: Budget): TextChange {
  if (!lines.remove || !lines.insert) return [lines];
  const isShort = lines.remove.length + lines.insert.length <= MAX_WORD_DIFF_CHARACTERS;
  const found = isShort ? betweenSameWords(lines, budget) : undefined;
  if (!found) return [trimHunk(lines)];
  const hunks = joinAcross(lines, found, /^[ \t]+$/);
  if (hunks.length < 2) return hunks;
  const shared = hunks.reduce((rest, hunk) => rest - inkOf(hunk.remove), inkOf(lines.remove));
  if (shared >= MIN_SHARED * Math.min(inkOf(lines.remove), inkOf(lines.insert))) return hunks;
  const ending = /\r?\n$/.exec(lines.remove)?.[0] ?? "";
  const keep = ending && /\r?\n$/.exec(lines.insert)?.[0] === ending ? -ending.length : undefined;
  return [{ at: lines.at, remove: lines.remove.slice(0, keep), insert: lines.insert.slice(0, keep) }];
}

/** Cuts a hunk of whole lines into its pairs of lines and the stretches between them, less those that are the same. */
function cutAtPairs(whole: Hunk, pair: (before: string[], after: string[]) => Pair[]): TextChange {
  const [before, after] = [linesIn(whole.remove), linesIn(whole.insert)];
  const pieces: TextChange = [];
  let [at, i, j] = [whole.at, 0, 0];
  const cut = (nextI: number, nextJ: number) => {
    const [remove, insert] = [before.slice(i, nextI).join(""), after.slice(j, nextJ).join("")];
    if (remove !== insert) pieces.push({ at, remove, insert });
    [at, i, j] = [at + remove.length, nextI, nextJ];
  };
  for (const [x, y] of pair(before, after)) {
    cut(x, y);
    cut(x + 1, y + 1);
  }
  cut(before.length, after.length);
  return pieces;
}

const inOrder = (before: string[], after: string[]): Pair[] =>
  before.length === after.length ? before.map((_, index) => [index, index]) : [];

/** Makes one hunk of those parts of `whole` that have only a slight gap between them. */
function joinAcross(whole: Hunk, hunks: TextChange, slight: RegExp): TextChange {
  const joined: TextChange = [];
  for (const hunk of hunks) {
    const last = joined.at(-1);
    const gap = last ? whole.remove.slice(hunkEnd(last) - whole.at, hunk.at - whole.at) : "";
    if (last && slight.test(gap)) {
      last.remove += gap + hunk.remove;
      last.insert += gap + hunk.insert;
    } else joined.push({ ...hunk });
  }
  return joined;
}

/** The runs of lines that differ. A blank line is like every other, so it says nothing of what became what. */
function changedBlocks(middle: Hunk, budget: Budget): TextChange {
  const diffLines = (whole: Hunk) => {
    if (!whole.remove || !whole.insert) return [whole];
    const same = sameTokens(linesIn(whole.remove), linesIn(whole.insert), budget);
    return same && cutAtPairs(whole, () => same);
  };
  const hunks = diffLines(middle) ?? cutAtPairs(middle, uniqueLines).flatMap((piece) => diffLines(piece) ?? piece);
  return joinAcross(middle, hunks, /^\s*$/);
}

/** The change when only white space differs, as after a formatter has wrapped the lines anew. */
function diffSpacing({ at, remove, insert }: Hunk): TextChange | undefined {
  if (remove.replace(/\s+/g, " ") !== insert.replace(/\s+/g, " ")) return undefined;
  const spaces = insert.match(/\s+/g) ?? [];
  return [...remove.matchAll(/\s+/g)].flatMap(({ 0: space, index }, nth) =>
    space === spaces[nth] ? [] : trimHunk({ at: at + index, remove: space, insert: spaces[nth] ?? "" }),
  );
}

/**
 * Finds which line became which before it compares their words. Otherwise a new line that starts like the edited one
 * below it would count as text typed into that one, and a passage there would take it in (P1).
 */
function diffBlock(block: Hunk, budget: Budget): TextChange {
  if (!block.remove || !block.insert) return [block];
  const respaced = diffSpacing(block);
  if (respaced) return respaced;
  const pair = (before: string[], after: string[]) => {
    const work = before.length * after.length;
    if (work === 1) return [];
    if (work > budget.work / 16) return uniqueLines(before, after);
    budget.work -= work;
    return likeLines(before, after);
  };
  const pieces = cutAtPairs(block, pair).flatMap((piece) => cutAtPairs(piece, inOrder));
  return joinWhereWordsCross(pieces).flatMap((piece) => diffWords(piece, budget));
}

const MOST_LINES_RAISED = 20;

/**
 * Lines that were added or removed above others that start the same way can be told from either start. This tells them
 * as a block that ends in a blank line, where there is such a way below `floor`.
 */
function raisedToBreak(text: string, block: Hunk, floor: number): Hunk {
  const side = block.remove ? "remove" : "insert";
  if ((block.remove && block.insert) || /^[ \t\r]*\n/.test(block[side])) return block;
  let { at, [side]: lines } = block;
  for (let raised = 0; raised <= MOST_LINES_RAISED && lines.endsWith("\n"); raised++) {
    const last = lines.slice(lineStart(lines, lines.length - 1));
    if (last.trim() === "") return { ...block, at, [side]: lines };
    if (at - last.length < floor || text.slice(lineStart(text, at - 1), at) !== last) break;
    at -= last.length;
    lines = last + lines.slice(0, -last.length);
  }
  return block;
}

/** The smallest change from `a` to `b` in whole words: by line first, then by word inside the lines that differ. */
export function diffText(a: string, b: string): TextChange {
  if (a === b) return [];
  const prefix = commonPrefix(a, b);
  const at = prefix === 0 ? 0 : a.lastIndexOf("\n", prefix - 1) + 1;
  let tail = commonSuffix(a, b, Math.min(a.length, b.length) - at);
  const startsLine = (text: string) => text.length - tail === at || text[text.length - tail - 1] === "\n";
  if (!startsLine(a) || !startsLine(b)) {
    const lineEnd = a.indexOf("\n", a.length - tail);
    tail = lineEnd < 0 ? 0 : a.length - lineEnd - 1;
  }
  const middle = { at, remove: a.slice(at, a.length - tail), insert: b.slice(at, b.length - tail) };
  const budget = { work: MAX_WORK };
  return changedBlocks(middle, budget).flatMap((block, index, blocks) => {
    const above = blocks[index - 1];
    return diffBlock(raisedToBreak(a, block, above ? hunkEnd(above) : 0), budget);
  });
}
