import { frontMatterEnd, headingsOf } from "../../model/page/outline.ts";
import type { Range } from "../../model/text.ts";
import { blocksOf } from "./blocks.ts";
import { linksIn } from "./links.ts";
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
function rangesIn(plain: string, body: Range): Range[] {
  const joined: Range[] = [];
  const blocks = blocksOf(plain, body);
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
  const bodyFrom = frontMatterEnd(plain);
  add(rangesIn(plain, { from: bodyFrom, to: headings[0]?.from ?? plain.length }), []);
  headings.forEach((heading, index) => {
    const next = headings[index + 1];
    const body = rangesIn(plain, { from: heading.bodyFrom, to: next?.from ?? plain.length });
    const standsAlone = body.length === 0 && !(next && next.level > heading.level);
    opens.push(shortHeading(heading.text));
    add(
      standsAlone ? rangesIn(plain, { from: heading.from, to: heading.bodyFrom }) : body,
      heading.path.map(shortHeading),
    );
  });
  // Last, so that the file's name leads to its text and not to its front matter.
  add(rangesIn(plain, { from: 0, to: bodyFrom }), []);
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
    passage.links.push(link);
  }
  return passages;
}
