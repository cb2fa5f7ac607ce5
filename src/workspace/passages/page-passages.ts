import { frontMatterEnd } from "../../model/markdown/front-matter.ts";
import { linksIn } from "../../model/page/links.ts";
import { type Heading, headingsOf } from "../../model/page/outline.ts";
import { lineEnd, type Range } from "../../model/text.ts";
import { runsOf } from "./blocks.ts";
import { type Passage, shortHeading } from "./passage.ts";

/** About 500 words. */
const LONGEST_PASSAGE = 3000;
const BREAKS = [/\n/g, /[.!?] |[。！？]/g, /[\s，、]/g];

/** Where to end the first piece of a long block: at a line, else a sentence, else a word. */
function endOfPiece(plain: string, { from, to }: Range): number {
  const start = from + LONGEST_PASSAGE / 2;
  const window = plain.slice(start, from + LONGEST_PASSAGE);
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last) return start + last.index + last[0].trim().length;
  }
  const space = plain.slice(start, to).search(/\s/);
  return space < 0 ? to : start + space;
}

function* piecesOf(plain: string, block: Range): Generator<Range> {
  let { from } = block;
  while (block.to - from > LONGEST_PASSAGE) {
    const to = endOfPiece(plain, { from, to: block.to });
    if (plain.slice(from, to).trim()) yield { from, to };
    from = to + 1 - Number(/\S/.test(plain.charAt(to)));
  }
  if (plain.slice(from, block.to).trim()) yield { from, to: block.to };
}

/** Such as an HTML tag on its own, or a rule. */
const showsNoWords = (text: string): boolean =>
  text.length < LONGEST_PASSAGE && !/[\p{L}\p{N}\p{So}]/u.test(text.replace(/<\/?[a-z][a-z\d]*(?:\s[^<>]*)?>/gi, ""));

/**
 * Paragraphs, lists, tables and code. One that ends in a colon introduces the next, and the two stay together. So does
 * one with no words to show, which would be a poor result by itself.
 */
function rangesIn(plain: string, blocks: Range[]): Range[] {
  const joined: Range[] = [];
  let leadsOn = false;
  for (const block of blocks) {
    const last = joined.at(-1);
    const isBare = showsNoWords(plain.slice(block.from, block.to));
    if (last && (leadsOn || (isBare && block === blocks.at(-1)))) last.to = block.to;
    else joined.push(block);
    leadsOn = isBare || ":：".includes(plain.charAt(block.to - 1));
  }
  return joined.flatMap((range) => [...piecesOf(plain, range)]);
}

export function pagePassages(name: string, plain: string): Passage<Range>[] {
  const passages: Passage<Range>[] = [];
  let opens = [name];
  const add = (ranges: Range[], headings: string[]) => {
    for (const spot of ranges) {
      passages.push({ spot, text: plain.slice(spot.from, spot.to), headings, opens });
      opens = [];
    }
  };
  const headings = headingsOf(plain);
  const runs = runsOf(plain);
  const frontMatter = runs.splice(0, frontMatterEnd(plain) > 0 ? 1 : 0);
  let taken = 0;
  const rangesBefore = (end: number) => {
    const first = taken;
    while ((runs[taken]?.from ?? end) < end) taken++;
    return rangesIn(plain, runs.slice(first, taken));
  };
  add(rangesBefore(headings[0]?.from ?? plain.length), []);
  headings.forEach((heading, index) => {
    const next = headings[index + 1];
    const end = next?.from ?? plain.length;
    const body = rangesBefore(Math.min(end, heading.to));
    const standsAlone = body.length === 0 && next?.parent !== heading;
    const ownLines = { from: heading.from, to: lineEnd(plain, heading.bodyFrom - 1) };
    opens.push(shortHeading(heading.text));
    add(standsAlone ? rangesIn(plain, [ownLines]) : body, heading.path.map(shortHeading));
    // A section ends with its quote or list item, and what follows belongs to the sections around it.
    for (let ended: Heading | undefined = heading; ended && ended.to < end; ended = ended.parent)
      add(rangesBefore(Math.min(end, ended.parent?.to ?? end)), ended.parent?.path.map(shortHeading) ?? []);
  });
  // Last, so that the file's name leads to its text and not to its front matter.
  add(rangesIn(plain, frontMatter), []);
  return passages;
}

/** Gives each link of the page to the passage that holds it. */
export function withLinks(passages: Passage<Range>[], plain: string): Passage[] {
  const inOrder = passages.toSorted((a, b) => a.spot.to - b.spot.to);
  let index = 0;
  for (const link of linksIn(plain)) {
    // A link in a heading goes with the passage below it.
    let passage = inOrder[index];
    while (passage && passage.spot.to <= link.at && index < inOrder.length - 1) passage = inOrder[++index];
    if (!passage) break;
    passage.links ??= [];
    passage.links.push({ as: link.as, target: link.target });
  }
  return passages;
}
