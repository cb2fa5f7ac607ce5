/** The one reading of a page's structure: its blocks, by the editor's own grammar. */
import { NodeType, type PartialParse, type SyntaxNode, type SyntaxNodeRef, Tree, TreeFragment } from "@lezer/common";
import { MarkdownParser, parser } from "@lezer/markdown";
import { commonPrefix, commonSuffix } from "../change/words.ts";
import { lineEnd, type Range } from "../text.ts";
import { finish, type Work } from "../work.ts";
import { CHUNK, ChunkedParser, type QuickReader } from "./chunked-parser.ts";
import { SKIPS_ROWS, withPageGrammar } from "./grammar.ts";
import { proseAt } from "./prose.ts";
import { sharingBlocks } from "./shared-blocks.ts";

export const pageParser = withPageGrammar(parser);

/** Setting the grammar up again would cost each start a millisecond. */
const pageParserWith = (changes: object & ThisType<MarkdownParser>): MarkdownParser =>
  Object.assign(Object.create(MarkdownParser.prototype), pageParser, changes);

/** What stands inside a line never moves a block's edges, and reading it takes most of the time. */
export const blockParser = pageParserWith({
  parseInline: () => [],
  [SKIPS_ROWS]: true,
  createParse(...given: Parameters<MarkdownParser["createParse"]>) {
    return sharingBlocks(pageParser.createParse.apply(this, given), given[0]);
  },
});

/** It knows no block but the paragraph. */
const paragraphParser = pageParserWith({ blockParsers: [], leafBlockParsers: [], endLeafBlock: [] });

const typeNamed = (name: string) => blockParser.nodeSet.types.find((type) => type.name === name) ?? NodeType.none;

const PROSE_TYPES = [0, 1, 2, 3, 4, 5, 6].map((level) => ({
  type: typeNamed(level > 0 ? `ATXHeading${level}` : "Paragraph"),
  marks: level > 0 ? [new Tree(typeNamed("HeaderMark"), [], [], level)] : [],
  positions: level > 0 ? [0] : [],
}));

/** A chunk of nothing but plain headings and paragraphs, as `blockParser` would read it. */
export const proseChunk: QuickReader = (input, start, limit) => {
  const text = input.read(0, input.length);
  const blocks: Tree[] = [];
  const starts: number[] = [];
  let [from, end] = [start, start];
  do {
    const prose = proseAt(text, from);
    const kind = prose && PROSE_TYPES[prose.level];
    if (!prose || !kind) return undefined;
    blocks.push(new Tree(kind.type, kind.marks, kind.positions, prose.to - from));
    starts.push(from - start);
    [from, end] = [prose.next, prose.to];
  } while (from < Math.min(limit, text.length));
  return { tree: new Tree(CHUNK, blocks, starts, end - start), span: from - start, reach: from - start };
};

const chunkedParser = new ChunkedParser(blockParser, undefined, proseChunk);

interface Reading {
  plain: string;
  tree: Tree;
}

/** From this length on, a page is worth reading only where it differs from one that was read before. */
const LONG = 30_000;
const LONG_PAGES_KEPT = 2;

let lastShort: Reading | undefined;
let lastLong: Reading[] = [];

/** The parts of an earlier reading that still hold, if that was of much the same text. */
function fragmentsOf({ plain: old, tree }: Reading, plain: string): readonly TreeFragment[] | undefined {
  const start = commonPrefix(old, plain);
  const end = commonSuffix(old, plain, Math.min(old.length, plain.length) - start);
  if (start + end < LONG / 2) return undefined;
  const change = { fromA: start, toA: old.length - end, fromB: start, toB: plain.length - end };
  return TreeFragment.applyChanges(TreeFragment.addTree(tree), [change]);
}

/** Whoever asks for the same text in a pause takes turns at this parse, so that a page has one tree. */
let underway: { plain: string; parse: PartialParse; tree: Tree | null } | undefined;

function startParse(plain: string): PartialParse {
  let fragments: readonly TreeFragment[] | undefined;
  for (const earlier of lastLong) fragments ??= fragmentsOf(earlier, plain);
  return chunkedParser.startParse(plain, fragments);
}

function* readLong(plain: string): Work<Reading> {
  if (underway?.plain !== plain) underway = { plain, parse: startParse(plain), tree: null };
  const shared = underway;
  while (!shared.tree) {
    // A parse that throws is not taken up again.
    underway = undefined;
    shared.tree = shared.parse.advance();
    if (shared.tree) break;
    underway = shared;
    yield;
  }
  return { plain, tree: shared.tree };
}

/** `treeOf` as work that can be paused. */
export function* readingTree(plain: string): Work<Tree> {
  if (plain.length < LONG) {
    if (lastShort?.plain !== plain) lastShort = { plain, tree: chunkedParser.parse(plain) };
    return lastShort.tree;
  }
  const reading = lastLong.find((each) => each.plain === plain) ?? (yield* readLong(plain));
  lastLong = [reading, ...lastLong.filter((each) => each.plain !== plain)].slice(0, LONG_PAGES_KEPT);
  return reading.tree;
}

/** The blocks of a page, in chunks. A chunk that an edit has not touched is the same object as before. */
export const treeOf = (plain: string): Tree => finish(readingTree(plain));

/** What stands inside the lines of one block, such as links and code. */
export const inlineTreeOf = (text: string): Tree => paragraphParser.parse(text);

/** The blocks that hold no others, in order. One list may have a hundred thousand, so they come one at a time. */
export function* leavesIn(tree: Tree): Generator<SyntaxNode, void> {
  const cursor = tree.cursor();
  for (let isLeaf = false; cursor.next(!isLeaf); ) {
    isLeaf = cursor.type.is("LeafBlock");
    if (isLeaf) yield cursor.node;
  }
}

export const leavesOf = (tree: Tree): SyntaxNode[] => [...leavesIn(tree)];

/** A table's header and its rows, each from after the indent and the marks of the quotes that it stands in. */
export function rowsOf(table: SyntaxNode, text: string): Range[] {
  const rows: Range[] = table.getChildren("TableHeader");
  const marks = new Set(table.getChildren("QuoteMark").map(({ from }) => from));
  for (let end = table.getChild("TableDelimiter")?.to ?? table.to; end < table.to; ) {
    let from = end + 1;
    end = lineEnd(text, from);
    while (marks.has(from) || /[ \t\r]/.test(text.charAt(from))) from++;
    rows.push({ from, to: end });
  }
  return rows;
}

/** The blocks that hold the character before `position`, from the innermost out. */
export function blocksAt(tree: Tree, position: number): SyntaxNode[] {
  const blocks: SyntaxNode[] = [];
  for (let node = tree.resolve(position, -1); node.parent; node = node.parent)
    if (node.type.is("Block")) blocks.push(node);
  return blocks;
}

export const leafAt = (tree: Tree, position: number): SyntaxNode | undefined =>
  blocksAt(tree, position).find((block) => block.type.is("LeafBlock"));

/** 0 for a block that is no heading. */
export const levelOf = ({ name }: SyntaxNodeRef): number => (name.includes("Heading") ? Number(name.at(-1)) : 0);

export const isCode = ({ name }: SyntaxNodeRef): boolean => name === "FencedCode" || name === "CodeBlock";

/** A heading's text as it is written, on one line, without the marks that make it a heading. */
export function headingSource(heading: SyntaxNode, plain: string, offset = 0): string {
  let text = "";
  let from = heading.from;
  for (let mark = heading.firstChild; mark; mark = mark.nextSibling) {
    if (mark.name !== "HeaderMark" && mark.name !== "QuoteMark") continue;
    text += plain.slice(offset + from, offset + mark.from);
    from = mark.to;
  }
  text = (text + plain.slice(offset + from, offset + heading.to)).trim();
  return heading.name.startsWith("Setext") ? text.replace(/\s+/g, " ") : text;
}
