import type { SyntaxNode, Tree } from "@lezer/common";
import { Refusal } from "../errors.ts";
import { documentName } from "../kinds.ts";
import { declaredTitle } from "../markdown/front-matter.ts";
import { headingSource, leafAt, leavesIn, levelOf, readingTree } from "../markdown/structure.ts";
import { closesMathsBlock } from "../markdown/syntax.ts";
import type { SectionPointer } from "../pointer.ts";
import { NEW_LINK } from "../pointer.ts";
import { lineEnd, lineStart } from "../text.ts";
import { finish, type Work } from "../work.ts";
import { exactly, lettersOf, shownWords, withoutComments } from "./heading-names.ts";

export interface Heading {
  level: number;
  /** Its name: as it is written, without comments. */
  text: string;
  /** With its comments. */
  written: string;
  parent?: Heading;
  /** The texts of the headings above it, then its own. */
  path: string[];
  /** Where its line starts. */
  from: number;
  /** Just past the heading's own line. */
  bodyFrom: number;
  /** Where the next heading of this level or a higher one starts, or where the quote or list item that holds it ends. */
  to: number;
  /** Set when a block that was left open may hide the heading that should end it. */
  mayRunOn?: true;
}

/** A heading, or a block with a line that looks like one. Its offsets count from the start of its chunk. */
type Landmark = Pick<Heading, "level" | "from"> &
  ((Pick<Heading, "text" | "written" | "bodyFrom"> & { limit: number }) | { isLeftOpen: boolean });

/** Code and comments can be left open too, but only by running to the end of the page. */
function isLeftOpen({ name }: SyntaxNode, source: string): boolean {
  if (name === "MathsBlock") return !closesMathsBlock(source);
  // Only a blank line ends most HTML, which is easily forgotten above a heading.
  return name === "HTMLBlock" && !/^<(?:script|pre|style|textarea|!)/i.test(source);
}

function endsOpen(plain: string, tree: Tree): boolean {
  const last = leafAt(tree, plain.trimEnd().length);
  if (last?.parent?.name !== "Chunk") return false;
  if (last.name === "FencedCode") return last.getChildren("CodeMark").length < 2;
  const source = plain.slice(last.from, last.to);
  if (last.name === "CommentBlock") return !source.includes(source.startsWith("%%") ? "%%" : "-->", 2);
  return last.to === plain.length && plain.endsWith("\n") && last.name !== "MathsBlock";
}

function landmarkOf(leaf: SyntaxNode, plain: string, offset: number): Landmark | undefined {
  const level = levelOf(leaf);
  if (level > 0) {
    const pastLine = (at: number) => lineEnd(plain, offset + at) + 1 - offset;
    const written = headingSource(leaf, plain, offset);
    const from = lineStart(plain, offset + leaf.from) - offset;
    const limit = leaf.parent?.parent ? pastLine(leaf.parent.to) : Infinity;
    return { level, text: withoutComments(written), written, from, bodyFrom: pastLine(leaf.to), limit };
  }
  if (!/^FencedCode$|.Block$/.test(leaf.name) || leaf.name === "CodeBlock") return undefined;
  const source = plain.slice(offset + leaf.from, offset + leaf.to);
  let highest = Infinity;
  for (const [, marks = ""] of source.matchAll(/\n {0,3}(#{1,6})(?!\S)/g)) highest = Math.min(highest, marks.length);
  return highest <= 6 ? { level: highest, from: leaf.from, isLeftOpen: isLeftOpen(leaf, source) } : undefined;
}

const LEAVES_AT_ONCE = 1000;

function* findingLandmarks(chunk: Tree, plain: string, offset: number): Work<Landmark[]> {
  const found: Landmark[] = [];
  let count = 0;
  for (const leaf of leavesIn(chunk)) {
    const landmark = landmarkOf(leaf, plain, offset);
    if (landmark) found.push(landmark);
    if (count++ % LEAVES_AT_ONCE === 0) yield;
  }
  return found;
}

function* outlining(plain: string, tree: Tree): Work<Heading[]> {
  const headings: Heading[] = [];
  let open: Heading[] = [];
  // One mark too many pairs all the later ones wrongly, so any block may be the one that was left open.
  const isMispaired = endsOpen(plain, tree);
  for (const [index, chunk] of (tree.children as Tree[]).entries()) {
    const offset = tree.positions[index] ?? 0;
    const found = landmarks.get(chunk) ?? (yield* findingLandmarks(chunk, plain, offset));
    landmarks.set(chunk, found);
    for (const mark of found) {
      const from = offset + mark.from;
      for (const heading of open) {
        if (heading.to <= from || heading.level < mark.level) continue;
        if ("text" in mark) heading.to = from;
        else if (isMispaired || mark.isLeftOpen) heading.mayRunOn = true;
      }
      if (!("text" in mark)) continue;
      open = open.filter(({ to }) => to > from);
      const { level, text, written } = mark;
      const parent = open.at(-1);
      const bodyFrom = Math.min(offset + mark.bodyFrom, plain.length);
      const to = Math.min(offset + mark.limit, parent?.to ?? plain.length);
      const heading = { level, text, written, parent, path: [...(parent?.path ?? []), text], from, bodyFrom, to };
      open.push(heading);
      headings.push(heading);
    }
  }
  return headings;
}

const landmarks = new WeakMap<Tree, Landmark[]>();
const outlines = new WeakMap<Tree, Heading[]>();

/** `headingsOf` as work that can be paused. */
export function* readingHeadings(plain: string): Work<Heading[]> {
  const tree = yield* readingTree(plain);
  const headings = outlines.get(tree) ?? (yield* outlining(plain, tree));
  outlines.set(tree, headings);
  return headings;
}

/** Every heading that the editor draws as one, in quotes and lists too. Callers share the result, and must not change it. */
export const headingsOf = (plain: string): Heading[] => finish(readingHeadings(plain));

/** The headings with this path, or else with this tail of one, when both are spelt by `spell`. */
export function matchesOf(headings: Heading[], wanted: string[], spell = exactly): Heading[] {
  const tail = wanted.map(spell);
  const slashed = tail.join("/");
  const isCalled = ({ text, written }: Heading, name?: string) =>
    spell(text) === name || (written !== text && spell(written) === name);
  const endsIn = (heading: Heading | undefined, length: number): boolean =>
    length === 0 || (!!heading && isCalled(heading, tail[length - 1]) && endsIn(heading.parent, length - 1));
  const matches = headings.filter((each) => endsIn(each, tail.length) || (tail.length > 1 && isCalled(each, slashed)));
  const whole = matches.filter(({ path }) => path.length === tail.length);
  return whole.length > 0 ? whole : matches;
}

/** The one section with exactly this heading path, or this tail of it. Its errors name no heading but the one asked for. */
export function findSection(plain: string, wanted: string[]): Heading {
  const name = wanted.join("/");
  const [match, ...others] = wanted.length > 0 ? matchesOf(headingsOf(plain), wanted) : [];
  if (!match) throw new Refusal("POINTER_GONE", `The page has no section “${name}”.`, NEW_LINK);
  if (others.length === 0 && !match.mayRunOn) return match;
  if (others.length === 0)
    throw new Refusal(
      "AMBIGUOUS",
      `A code block, formula, comment or block of HTML is left open, so it is not clear where the section “${name}” ends.`,
      "Ask the person to close it or point at the passage.",
    );
  throw new Refusal(
    "AMBIGUOUS",
    `${others.length + 1} sections are called “${name}”.`,
    "Put the parent heading first, as in #heading=Parent/Child, or ask the person for a link.",
  );
}

/** A heading whose name differs from the one wanted only in case and marks. It is for a hint, never for an answer (P9). */
export function nearHeading(plain: string, wanted: string[]): Heading | undefined {
  const name = wanted.at(-1) ?? "";
  const letters = lettersOf(name);
  return headingsOf(plain).find(({ text }) => letters && text !== name && lettersOf(shownWords(text)) === letters);
}

/** By the shortest tail that names it alone. Undefined when no name will do: point at its passage then. */
export function sectionPointer(path: string, headings: Heading[], heading: Heading): SectionPointer | undefined {
  for (let length = 1; length <= heading.path.length && heading.text && !heading.mayRunOn; length++) {
    const tail = heading.path.slice(-length);
    const matches = matchesOf(headings, tail);
    if (matches.length === 1 && matches[0]?.from === heading.from) return { kind: "section", path, heading: tail };
  }
  return undefined;
}

/** The title in the front matter, else a first heading of level one, else the file's name. */
export function titleOf(path: string, plain: string): string {
  const [first] = headingsOf(plain.slice(0, 20_000));
  return declaredTitle(plain) || (first?.level === 1 && first.text) || documentName(path);
}
