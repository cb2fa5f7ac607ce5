import { type Tree, TreeFragment } from "@lezer/common";
import { GFM, parseCode, parser } from "@lezer/markdown";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ChunkedParser } from "./chunked-parser.ts";
import { blockParser, leavesOf, pageParser, proseChunk, rowsOf } from "./structure.ts";

const PIECES = [
  ...[
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "some words ",
    "*a* ",
    "# ",
    "- ",
    "1. ",
    "> ",
    "    ",
    "  ",
    "```",
    "$$",
    "---",
    "===",
  ],
  ...["a | b", "| - | - |", "[a]: b", "[^1]: ", "<div>", "<!--", "-->", "key: 1", "%%", "\n---\n"],
];
/** Mostly what the quick reader takes, and what comes close to it. */
const PROSE = [
  ...Array(12).fill(["\n\nWords", "\n\n## Title", "\nmore"]).flat(),
  ...[
    "\n#",
    "\n####### x",
    "\n#\tx",
    " #",
    " ",
    "\t",
    "\u00a0",
    "\r",
    "\n字",
    "\n𝒜",
    "\n😀",
    "|",
    "\n-|-",
    "\n===",
    "\n- ",
  ],
  ...PIECES,
];
const textOf = (most: number, pieces = PIECES) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: most, size: "max" }).map((pieces) => pieces.join(""));

function nodesOf(tree: Tree): string[] {
  const nodes: string[] = [];
  tree.iterate({ enter: ({ name, from, to }) => void nodes.push(`${name} ${from}-${to}`) });
  return nodes.filter((node) => !node.startsWith("Chunk "));
}

test.each([
  ["chunks", new ChunkedParser(pageParser, 20), textOf(120)],
  [
    "longer chunks of prose",
    new ChunkedParser(pageParser, 150),
    textOf(80, [...PIECES, ...Array(30).fill("\n\nWords")]),
  ],
  ["quickly read chunks", new ChunkedParser(blockParser, 20, proseChunk), textOf(60, PROSE)],
])("after any edits, a tree made of %s is the tree of a fresh parse", async (_, chunked, texts) => {
  const edits = fc.array(fc.record({ at: fc.nat(999), remove: fc.nat(6), insert: textOf(3) }), { maxLength: 6 });
  const property = fc.property(texts, edits, (first, edits) => {
    let text = first;
    let tree = chunked.parse(text);
    for (const { at, remove, insert } of edits) {
      const from = at % (text.length + 1);
      const to = Math.min(text.length, from + remove);
      text = text.slice(0, from) + insert + text.slice(to);
      const change = { fromA: from, toA: to, fromB: from, toB: from + insert.length };
      tree = chunked.parse(text, TreeFragment.applyChanges(TreeFragment.addTree(tree), [change], 0));
    }
    expect(nodesOf(tree)).toEqual(nodesOf(chunked.inner.parse(text)));
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 });
});

test("code at the very top that loses its indent becomes a paragraph", () => {
  const chunked = new ChunkedParser(pageParser);
  const text = "    words\nmore\n";
  const cut = { fromA: 0, toA: 1, fromB: 0, toB: 0 };
  const fragments = TreeFragment.applyChanges(TreeFragment.addTree(chunked.parse(text)), [cut]);
  expect(nodesOf(chunked.parse(text.slice(1), fragments))).toEqual(["Document 0-14", "Paragraph 3-13"]);
});

test("tables are found as the library finds them by itself", async () => {
  const library = parser.configure(GFM);
  const pieces = ["\n", "\n", "\n\n", "a", "|", "\\|", "a | b\n", "-|-\n", "|-|\n", "> ", "- ", "  "];
  const property = fc.property(textOf(20, pieces), (text) => {
    expect(nodesOf(pageParser.parse(text))).toEqual(nodesOf(library.parse(text)));
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 });
});

test("a table that is read without its rows has the edges and the rows that the editor draws", async () => {
  const starts = ["", "", "", "> ", "> ", ">", "> > ", "- ", "  ", "     ", "\t", "     > "];
  const ends = ["a | b", "a | b", "-|-", "-|-", "| a |", "|-|", "a", "", "---", "# a", "a | b \r", "$$"];
  const line = fc.tuple(fc.constantFrom(...starts), fc.constantFrom(...ends)).map((parts) => parts.join(""));
  const top = fc.constantFrom("", "a | b\n-|-\n", "> a | b\n> -|-\n", "- a | b\n  -|-\n", "> > |a|\n> > |-|\n");
  const spans = (ranges) => ranges.map(({ from, to }) => `${from}-${to}`).join();
  const property = fc.property(top, fc.array(line, { maxLength: 8 }), (top, lines) => {
    const text = top + lines.join("\n");
    const [quick, full] = [blockParser, pageParser].map((parser) => leavesOf(parser.parse(text)));
    expect(quick.map(({ name }) => name)).toEqual(full.map(({ name }) => name));
    expect(spans(quick)).toBe(spans(full));
    for (const [index, table] of full.entries()) {
      if (table.name !== "Table") continue;
      const rows = [...table.getChildren("TableHeader"), ...table.getChildren("TableRow")];
      expect(spans(rowsOf(quick[index], text))).toBe(spans(rows));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 1500 });
});

test("an edit in a long page makes few new chunks", () => {
  const chunked = new ChunkedParser(pageParser);
  const text = "## Heading\n\nSome *text*.\n\n- an item\n\n".repeat(5000);
  const before = chunked.parse(text);
  const fragments = TreeFragment.applyChanges(TreeFragment.addTree(before), [
    { fromA: 9000, toA: 9000, fromB: 9000, toB: 9001 },
  ]);
  const after = chunked.parse(`${text.slice(0, 9000)}x${text.slice(9000)}`, fragments);
  expect(after.children.length).toBeGreaterThan(50);
  expect(after.children.filter((chunk) => !before.children.includes(chunk)).length).toBeLessThanOrEqual(3);
});

test.each(["", "---\na: 1\n---\n\n"])("a key in a paragraph leaves every other block as it was, after %j", (top) => {
  const chunked = new ChunkedParser(pageParser);
  const text = top + "## Heading\n\nSome *text*.\n\n- an item\n\n".repeat(500);
  const blocksOf = (tree: Tree) => tree.children.flatMap((chunk) => (chunk as Tree).children);
  const before = chunked.parse(text);
  const at = text.indexOf("Some", 4000);
  const fragments = TreeFragment.applyChanges(TreeFragment.addTree(before), [
    { fromA: at, toA: at, fromB: at, toB: at + 1 },
  ]);
  const old = new Set(blocksOf(before));
  const made = blocksOf(chunked.parse(`${text.slice(0, at)}x${text.slice(at)}`, fragments)).filter(
    (block) => !old.has(block),
  );
  expect(made.map(({ type }) => type.name)).toEqual(["Paragraph"]);
});

test("code in a fence gets parsed, wherever an earlier parse ran out of time", () => {
  const nesting = new ChunkedParser(pageParser.configure(parseCode({ codeParser: () => pageParser })));
  const text = "one\n\ntwo\n\n```md\na\n\nb\n\nd\n\n*c*\n```\n\nthree\n\nfour\n\nfive\n";
  for (let steps = 0; steps < 20; steps++) {
    const parse = nesting.startParse(text);
    let tree: Tree | null = null;
    for (let step = 0; !tree; step++) {
      if (step === steps) parse.stopAt(parse.parsedPos);
      tree = parse.advance();
    }
    const whole = nesting.parse(text, TreeFragment.addTree(tree, [], true));
    expect(whole.resolveInner(text.indexOf("c"), 1).name, `after ${steps} steps`).toBe("Emphasis");
  }
});
