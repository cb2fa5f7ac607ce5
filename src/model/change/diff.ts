import { diffArrays } from "diff";
import { type Hunk, hunkEnd, type TextChange } from "./text.ts";

/** Past these a finer diff costs more than it is worth, and the whole stretch counts as replaced. */
const MAX_EDITS = 1_500;
const MAX_WORD_DIFF_CHARACTERS = 100_000;
/** Two stretches that share less than this are different texts, and the odd common word is chance. */
const MIN_SHARED = 0.25;

const LINES = /[^\n]*\n|[^\n]+/g;
const WORDS = /\r\n|[ \t]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|[\s\S]/gu;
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

function diffTokens(whole: Hunk, tokens: RegExp): TextChange {
  if (!whole.remove || !whole.insert) return [whole];
  const runs = diffArrays(whole.remove.match(tokens) ?? [], whole.insert.match(tokens) ?? [], {
    maxEditLength: MAX_EDITS,
  });
  if (!runs) return [whole];
  const hunks: TextChange = [];
  let at = whole.at;
  for (const run of runs) {
    const text = run.value.join("");
    if (run.added || run.removed) {
      const last = hunks.at(-1);
      const hunk = last && hunkEnd(last) === at ? last : { at, remove: "", insert: "" };
      if (hunk !== last) hunks.push(hunk);
      hunk[run.added ? "insert" : "remove"] += text;
    }
    if (!run.added) at += text.length;
  }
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

function diffWords(lines: Hunk): TextChange {
  if (lines.remove.length + lines.insert.length > MAX_WORD_DIFF_CHARACTERS) return [trimHunk(lines)];
  const hunks: TextChange = [];
  for (const hunk of diffTokens(lines, WORDS)) {
    const last = hunks.at(-1);
    const gap = last ? lines.remove.slice(hunkEnd(last) - lines.at, hunk.at - lines.at) : "";
    if (last && /^[ \t]+$/.test(gap)) {
      last.remove += gap + hunk.remove;
      last.insert += gap + hunk.insert;
    } else hunks.push({ ...hunk });
  }
  const shared = lines.remove.length - hunks.reduce((sum, hunk) => sum + hunk.remove.length, 0);
  if (hunks.length < 2 || shared >= MIN_SHARED * Math.min(lines.remove.length, lines.insert.length)) return hunks;
  const ending = /\r?\n$/.exec(lines.remove)?.[0] ?? "";
  const keep = ending && /\r?\n$/.exec(lines.insert)?.[0] === ending ? -ending.length : undefined;
  return [{ at: lines.at, remove: lines.remove.slice(0, keep), insert: lines.insert.slice(0, keep) }];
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
  return diffTokens(middle, LINES).flatMap(diffWords);
}
