import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { runnerImport } from "vite";
import { isCode, levelOf, treeOf } from "../../src/model/markdown/structure.ts";
import { linksIn } from "../../src/model/page/links.ts";
import { headingsOf } from "../../src/model/page/outline.ts";
import { lineStart } from "../../src/model/text.ts";
import { markdownToHtml } from "../../src/web/markdown/html.ts";
import { examplesIn, filesIn } from "./examples.ts";

// The app's modules read `import.meta.env`, which only Vite provides.
const { pageLanguage } = (await runnerImport(join(import.meta.dirname, "editor-language.ts"))).module;

function nodesOf(tree, isWanted) {
  const nodes = [];
  tree.iterate({ enter: (node) => void (isWanted(node) && nodes.push(node.node)) });
  return nodes;
}

const blocksOf = (tree) => nodesOf(tree, ({ type }) => type.is("Block")).map((b) => `${b.name} ${b.from}-${b.to}`);

/** What the daemon or the renderer reads otherwise than the editor. */
function disagreements([name, text]) {
  const drawn = pageLanguage.parser.parse(text);
  const headings = nodesOf(drawn, (node) => node.type.is("Block") && levelOf(node) > 0);
  const code = nodesOf(drawn, (node) => isCode(node) || node.name === "InlineCode");
  const pairs = {
    blocks: [blocksOf(treeOf(text)), blocksOf(drawn)],
    headings: [
      headingsOf(text).map(({ level, from }) => [level, from]),
      headings.map((node) => [levelOf(node), lineStart(text, node.from)]),
    ],
    "rendered headings": [
      Array.from(markdownToHtml(text).matchAll(/<h(\d) data-line/g), ([, level]) => Number(level)),
      headings.map(levelOf),
    ],
    "links in code": [linksIn(text).filter(({ at }) => code.some(({ from, to }) => from <= at && at < to)), []],
  };
  return Object.entries(pairs)
    .filter(([, [ours, editors]]) => JSON.stringify(ours) !== JSON.stringify(editors))
    .map(([what]) => `${name}: ${what}`);
}

test("P1: in every page of the corpus, the daemon's headings and blocks are the editor's", () => {
  const pages = filesIn("markdown", ".md");
  expect(pages).not.toEqual([]);
  expect(pages.flatMap(disagreements)).toEqual([]);
});

test("P1: in every example of the specifications, the daemon's headings and blocks are the editor's", () => {
  const specifications = filesIn("specs", ".txt");
  test.skip(specifications.length === 0, "The corpus has no specs folder.");
  const examples = specifications.flatMap(examplesIn);
  expect(examples.length).toBeGreaterThan(600);
  expect([...examples, ...specifications].flatMap(disagreements)).toEqual([]);
});
