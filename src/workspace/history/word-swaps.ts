import { diffText } from "../../model/change/diff.ts";
import type { Hunk } from "../../model/change/text.ts";
import type { Work } from "../../model/work.ts";

type Edit = Pick<Hunk, "remove" | "insert">;

/** A card's edit holds its whole text. A longer one is not worth comparing. */
const LONGEST = 2000;
const MOST_EDITS = 200;

/** By the dictionary, for the languages that have no spaces. */
function wordsOf(text: string): string[] {
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)];
  return segments.flatMap(({ segment }) => (/[^\s.,;:!?'"`()[\]{}]/.test(segment) ? segment.toLowerCase() : []));
}

/** The words that the edits remove and insert. Undefined unless each hunk's counts of them fit. */
function* wordsIfAll(
  edits: Edit[],
  isAllowed: (removed: number, inserted: number) => boolean,
): Work<string[] | undefined> {
  const words: string[] = [];
  for (const { remove, insert } of edits) {
    if (remove.length + insert.length > LONGEST) return undefined;
    for (const hunk of diffText(remove, insert)) {
      const [removed, inserted] = [wordsOf(hunk.remove), wordsOf(hunk.insert)];
      if (!isAllowed(removed.length, inserted.length)) return undefined;
      words.push(...removed, ...inserted);
    }
    yield;
  }
  return words;
}

/** One or two letters, as in "a" and "on", are in most words by chance. */
const isPartOf = (part: string, word: string) => part === word || (!/^[a-z]{1,2}$/.test(part) && word.includes(part));

/**
 * Whether nothing can have moved from the edits that stay to those that go. Each removed word has another in its very
 * place, so no text left a gap. Only single words go, and none on one side is part of one on the other.
 */
export function* areUnrelatedWords(staying: Edit[], going: Edit[]): Work<boolean> {
  if (staying.length + going.length > MOST_EDITS) return false;
  const here = yield* wordsIfAll(staying, (removed, inserted) => removed === 0 || (removed === 1 && inserted === 1));
  const there = here && (yield* wordsIfAll(going, (_, inserted) => inserted <= 1));
  return !!there && !here.some((one) => there.some((other) => isPartOf(one, other) || isPartOf(other, one)));
}
