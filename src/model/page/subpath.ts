import type { SyntaxNode, Tree } from "@lezer/common";
import GithubSlugger from "github-slugger";
import type { DocumentPath, Version } from "../document.ts";
import { blocksAt, isCode, leafAt, treeOf } from "../markdown/structure.ts";
import { type Pointer, passageOf } from "../pointer.ts";
import { lineStart, type Range } from "../text.ts";
import { exactly, lettersOf, loosely, shownWords } from "./heading-names.ts";
import { type Heading, headingsOf, matchesOf, sectionPointer } from "./outline.ts";

/** GitHub links to `Next steps!` as `#next-steps`, and to a second one as `#next-steps-1`. */
function bySlug(headings: Heading[], name: string): Heading[] {
  const slugger = new GithubSlugger();
  return headings.filter(({ text }) => slugger.slug(shownWords(text)) === name);
}

function findHeading(plain: string, name: string, isUrl: boolean): Range | undefined {
  const headings = name ? headingsOf(plain) : [];
  const path = name.split("#");
  const letters = lettersOf(name);
  // The first rule that finds any heading decides.
  const rules = [
    () => (isUrl ? bySlug(headings, name) : []),
    () => matchesOf(headings, path, exactly),
    () => matchesOf(headings, [name], exactly),
    () => matchesOf(headings, path, loosely),
    () => bySlug(headings, name),
    () => headings.filter(({ text }) => letters && [text, shownWords(text)].map(lettersOf).includes(letters)),
  ];
  for (const rule of rules) {
    const [found, second] = rule();
    if (found) return second || found.mayRunOn ? undefined : { from: found.from, to: found.to };
  }
  return undefined;
}

/** The block before this one in the same quote or list item, or in the page. */
function blockBefore(plain: string, tree: Tree, block: SyntaxNode): SyntaxNode | undefined {
  if (block.parent?.name === "Chunk") return blocksAt(tree, plain.slice(0, block.from).trimEnd().length).at(-1);
  let before = block.prevSibling;
  while (before && !before.type.is("Block")) before = before.prevSibling;
  return before ?? undefined;
}

const holdsIds = (leaf?: SyntaxNode) => leaf && !isCode(leaf) && !/^(FrontMatter|CommentBlock)$/.test(leaf.name);

/** The paragraph or list item that ends in `^id`. On a line of its own, the id names the whole list, quote or table above. */
function findBlock(plain: string, id: string): Range | undefined {
  if (!/^[\w-]+$/.test(id)) return undefined;
  const tree = treeOf(plain);
  const marks = [...plain.matchAll(new RegExp(`(?<=\\s)\\^${id}[ \\t]*$`, "gm"))];
  const [mark, second] = marks.filter(({ index }) => holdsIds(leafAt(tree, index + 1)));
  if (!mark || second) return undefined;
  const own = blocksAt(tree, mark.index + 1).at(plain[mark.index - 1] === "\n" ? -1 : 0);
  const block = own?.from === mark.index ? (blockBefore(plain, tree, own) ?? own) : own;
  if (!block || block.name === "FrontMatter") return undefined;
  return { from: lineStart(plain, block.from), to: mark.index + mark[0].length };
}

/**
 * The part of a page that a link or card names after its `#`: `#Heading`, `#Heading#Subheading`, `#a-slug` or `#^block`.
 * Undefined when there is none, or more than one (P2). In a URL, a slug is tried first.
 */
export function findSubpath(plain: string, subpath: string, isUrl = false): Range | undefined {
  const name = subpath.replace(/^#/, "");
  return name.startsWith("^") ? findBlock(plain, name.slice(1)) : findHeading(plain, name, isUrl);
}

/** The one tag that a URL's `#name` leads to, such as `<a name="install">`. */
export function findTagNamed(plain: string, subpath: string): Range | undefined {
  const tree = treeOf(plain);
  const [tag, second] = [
    ...plain.matchAll(/<[a-z][^<>]{0,500}?\s(?:id|name)=["']?([^\s"'<>]{1,200})[^<>]{0,500}>/gi),
  ].filter(({ 1: name, index }) => `#${name}` === subpath && holdsIds(leafAt(tree, index + 1)));
  return tag && !second ? { from: tag.index, to: tag.index + tag[0].length } : undefined;
}

/** How a card names this heading. Undefined when no name is its alone. */
export const subpathOf = (plain: string, { text, path, from }: Heading): string | undefined =>
  [`#${text}`, `#${path.join("#")}`].find((each) => text !== "" && findSubpath(plain, each)?.from === from);

/** The part that `subpath` names (`#Heading`, `#^block`) if there is just one, or with no subpath all of it. */
export function partOf(text: string, subpath?: string): string | undefined {
  const range = subpath ? findSubpath(text, subpath) : { from: 0, to: text.length };
  return range && text.slice(range.from, range.to);
}

/** The section that `subpath` names, or else its passage. */
export function pointerToPart(
  path: DocumentPath,
  version: Version,
  plain: string,
  subpath: string,
): Pointer | undefined {
  const range = findSubpath(plain, subpath);
  const headings = headingsOf(plain);
  const heading = headings.find(({ from, to }) => from === range?.from && to === range.to);
  return (heading && sectionPointer(path, headings, heading)) ?? (range && passageOf(path, version, plain, range));
}
