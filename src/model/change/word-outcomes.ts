import { lineEnd, lineStart } from "../text.ts";
import { applyChange, type Hunk, hunkEnd, type TextChange } from "./text.ts";
import { wordsIn } from "./words.ts";

/** A word that is `rewritten` was removed, and is in what took its place. */
type WordOutcome = "stays" | "rewritten" | "respelt" | "lost";

const LONGEST_ROW = 200;

export const hasLetters = (word: string): boolean => /[\p{L}\p{N}]/u.test(word);

/** A formatter chooses the numbers of a list, white space, semicolons, quotes, and the marks of lists and emphasis. */
const unstyled = (lines: string) =>
  lines
    .replace(/^([ \t>]*)\d+(?=[.)] )/gm, "$1#")
    .replace(/;$|\s/gm, "")
    .replace(/[-*+_'"‘’“”]+/g, "*");

/** Leaves out the hunks of lines that were only formatted. */
function withoutFormatting(text: string, change: TextChange): TextChange {
  const groups: { from: number; to: number; hunks: Hunk[] }[] = [];
  for (const hunk of change) {
    const last = groups.at(-1);
    const to = last && hunkEnd(hunk) <= last.to ? last.to : lineEnd(text, hunkEnd(hunk));
    if (last && hunk.at <= last.to) Object.assign(last, { to }).hunks.push(hunk);
    else groups.push({ from: lineStart(text, hunk.at), to, hunks: [hunk] });
  }
  return groups.flatMap(({ from, to, hunks }) => {
    const lines = text.slice(from, to);
    return unstyled(lines) === unstyled(applyChange(lines, hunks, from)) ? [] : hunks;
  });
}

/** Two words share one of these if they differ in case, or by one slip of the keys. Numbers are never mistyped. */
function spellingsOf(word: string): string[] {
  const letters = /^\p{L}{3,24}$/u.test(word) ? [...word.toLowerCase()] : [];
  return [word.toLowerCase(), ...letters.map((_, at) => letters.toSpliced(at, 1).join(""))];
}

/** Gives what a change makes of the word at an offset. A deletion and the insertion in its place must be one hunk. */
export function outcomesUnder(text: string, replacements: TextChange): (at: number, word: string) => WordOutcome {
  const hunks = withoutFormatting(text, replacements);
  const written = new Map<Hunk, { words: Set<string>; spellings: Set<string> }>();
  return (at, word) => {
    const hunk = hunks.find((each) => each.at <= at && at < hunkEnd(each));
    if (!hunk) return "stays";
    let anew = written.get(hunk);
    if (!anew) {
      const words = new Set(wordsIn(hunk.insert).map((each) => each.word));
      anew = { words, spellings: new Set([...words].flatMap(spellingsOf)) };
      written.set(hunk, anew);
    }
    if (anew.words.has(word)) return "rewritten";
    return spellingsOf(word).some((each) => anew.spellings.has(each)) ? "respelt" : "lost";
  };
}

/**
 * Whether a word that stays shows that it was read. A program that adds a row or an item of its own in the same place
 * would write the marks too, and the words of the one above.
 */
export function isTelling(text: string, at: number, word: string): boolean {
  const above = text.slice(Math.max(0, at - 2 * LONGEST_ROW), at).split("\n");
  const row = /^\s*[-*+|\d]/.test(above.at(-1) + word) ? (above.at(-2) ?? "") : "";
  return hasLetters(word) && !wordsIn(row).some((each) => each.word === word);
}
