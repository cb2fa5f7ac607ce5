import { unlessRefused } from "../errors.ts";
import type { Range } from "../text.ts";
import { lineEnd, lineStart } from "../text.ts";
import type { Heading } from "./outline.ts";
import { findSection, headingsOf } from "./outline.ts";

/** GitHub links to `Next steps!` as `#next-steps`. */
const slugOf = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

function findHeading(plain: string, name: string): Range | undefined {
  const bySlug = () => {
    const found = headingsOf(plain).filter(({ text }) => slugOf(text) === slugOf(name));
    return found.length === 1 && slugOf(name) ? found[0] : undefined;
  };
  const heading = unlessRefused(() => findSection(plain, name.split("#"))) ?? bySlug();
  return heading && { from: heading.from, to: heading.to };
}

const STARTS_BLOCK = /^\s*(?:[-*+]|\d+[.)]|#{1,6})\s/;

/** The paragraph or list item that ends in `^id`. */
function findBlock(plain: string, id: string): Range | undefined {
  if (!/^[\w-]+$/.test(id)) return undefined;
  const [mark, second] = plain.matchAll(new RegExp(`(?<=\\s)\\^${id}[ \\t]*$`, "gm"));
  if (!mark || second) return undefined;
  let from = lineStart(plain, mark.index);
  // The id of a table or a quote stands alone, below a blank line.
  if (from === mark.index && plain[from - 2] === "\n") from = lineStart(plain, from - 2);
  while (from > 0 && !STARTS_BLOCK.test(plain.slice(from, lineEnd(plain, from)))) {
    const above = lineStart(plain, from - 1);
    if (/^(\s*$|#{1,6}\s|---\s*$)/.test(plain.slice(above, from))) break;
    from = above;
  }
  return { from, to: mark.index + mark[0].length };
}

/**
 * The part of a page that a link or card names after its `#`: `#Heading`, `#Heading#Subheading` or `#^block`.
 * Undefined when there is none, or more than one (P2).
 */
export function findSubpath(plain: string, subpath: string): Range | undefined {
  const name = subpath.replace(/^#/, "");
  return name.startsWith("^") ? findBlock(plain, name.slice(1)) : findHeading(plain, name);
}

/** How a card names this heading. Undefined when no name is its alone. */
export const subpathOf = (plain: string, { text, path, from }: Heading): string | undefined =>
  [`#${text}`, `#${path.join("#")}`].find((each) => text !== "" && findSubpath(plain, each)?.from === from);
