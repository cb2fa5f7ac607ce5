import { backgroundOf } from "../board/background.ts";
import type { Card } from "../board/types.ts";
import { documentName } from "../kinds.ts";
import { unquoted } from "../markdown/front-matter.ts";
import { inlineTreeOf, isCode, leavesOf, rowsOf, treeOf } from "../markdown/structure.ts";
import { decodeUrlPart, parseWikilink, splitSubpath } from "../markdown/syntax.ts";
import type { Range } from "../text.ts";
import { type Quoting, quotingIn } from "./yaml.ts";

/** How a target is spelt: a card's path, a Markdown URL, a wikilink or one of our own links. */
type LinkStyle = "card" | "url" | "wikilink" | "own";

export interface Link {
  as: LinkStyle;
  /** The file's name or path as written, without a heading, query or alias. */
  target: string;
}

/** A link in Markdown, with where its target starts. */
interface WrittenLink extends Link {
  at: number;
  /** The target's own characters, which in front matter may hold YAML's escapes. */
  source: string;
  /** It parses the front matter, which indexing seldom needs to. */
  quoting?(): Quoting | undefined;
  /** It stands in angle brackets or quotes, so it may hold spaces. */
  enclosed: boolean;
}

// Every span is bounded, so that a long line of unclosed openers does not cost the square of its length.
const LINK = new RegExp(
  [
    /\\[[\]]/,
    /\[\[(?<wikilink>[^[\]\n]{1,1000})\]\]/,
    /(?:\]\(\s{0,20}|^ {0,3}\[(?!\^)[^[\]\n]{1,200}\]:[ \t]{0,20})<(?<angled>[^<>\n]{1,1000})>/,
    /\]\(\s{0,20}(?<inline>(?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){1,1000})(?=\s{0,20}(?:\)|["'(]))/,
    /^ {0,3}\[(?!\^)[^[\]\n]{1,200}\]:[ \t]{0,20}(?<defined>\S{1,1000})(?=[ \t]{0,20}(?:$|["'(]))/,
    /<(?:img|a|video|audio|source)\s[^<>]{0,500}?(?<![\w-])(?:src|href)=["'](?<attribute>[^"'<>\n]{1,1000})["']/,
    /(?<own>onlythis:\/\/[\w%./~-]{0,1000}[\w%-])/,
  ]
    .map((part) => part.source)
    .join("|"),
  "dgm",
);

function linkOf(style: string, written: string): Link | undefined {
  if (style === "wikilink") return { as: "wikilink", target: parseWikilink(written).target.trimEnd() };
  const target = splitSubpath(written).target.replace(/\?.*/, "");
  if (target.startsWith("onlythis://")) return { as: "own", target };
  return /^(?:[a-z][a-z\d+.-]+:|\/\/)/i.test(target) ? undefined : { as: "url", target };
}

function* linksInProse(text: string, from: number): Generator<WrittenLink> {
  for (const match of text.matchAll(LINK)) {
    const [style, written] = Object.entries(match.groups ?? {}).find(([, value]) => value !== undefined) ?? [];
    if (!style || !written) continue;
    const link = linkOf(style, written);
    const start = match.indices?.groups?.[style]?.[0] ?? 0;
    const enclosed = style === "angled" || style === "attribute";
    if (link?.target) yield { ...link, enclosed, source: link.target, at: from + start + written.indexOf(link.target) };
  }
}

function linksInFrontMatter(yaml: string): WrittenLink[] {
  const quotingAt = quotingIn(yaml);
  return [...linksInProse(yaml, 0)].map((link) => {
    const quoting = () => quotingAt(link.at);
    return { ...link, quoting, target: /''|\\/.test(link.source) ? unquoted(link.source, quoting()) : link.source };
  });
}

/** Prose with spaces in place of its code and maths. */
function withoutLiterals(prose: string): string {
  const first = prose.search(/[`$]/);
  const last = Math.max(prose.lastIndexOf("`"), prose.lastIndexOf("$"));
  if (first < 0 || !MAY_LINK.test(prose.slice(first, last))) return prose;
  let kept = "";
  inlineTreeOf(prose).iterate({
    enter({ name, from, to }) {
      if (name === "InlineCode" || name === "Maths") kept += prose.slice(kept.length, from) + " ".repeat(to - from);
    },
  });
  return kept + prose.slice(kept.length);
}

const MAY_LINK = /\]\(|\[\[|\]:|(?:src|href)=|onlythis:/;

/** The links to files in Markdown, in order. What stands in code or maths is not a link. */
export function linksIn(markdown: string): WrittenLink[] {
  if (!MAY_LINK.test(markdown)) return [];
  // A card's text may have CRLF line endings, and offsets must stay as they are.
  return leavesOf(treeOf(markdown.replaceAll("\r", " "))).flatMap((leaf) => {
    if (isCode(leaf) || leaf.name === "MathsBlock" || !MAY_LINK.test(markdown.slice(leaf.from, leaf.to))) return [];
    if (leaf.name === "FrontMatter") return linksInFrontMatter(markdown.slice(0, leaf.to));
    const parts: Range[] = leaf.name === "Table" ? rowsOf(leaf, markdown) : [leaf];
    return parts.flatMap(({ from, to }) => [...linksInProse(withoutLiterals(markdown.slice(from, to)), from)]);
  });
}

export function linksOfCard(card: Card): Link[] {
  const { file } = backgroundOf(card) ?? card;
  if (file) return [{ as: "card", target: file }];
  return card.plain ? [] : linksIn(card.text ?? "");
}

/** The same for a file and for every way of linking to it, so that its links can be looked up before they are resolved. */
export const nameKeyOf = (path: string): string => documentName(path.replace(/\/$/, "")).normalize().toLowerCase();

/** A URL as Markdown hands it on, without Markdown's own escapes. */
export const unescaped = ({ as, target }: Link): string =>
  as === "url" ? target.replace(/\\([!-/:-@[-`{-~])/g, "$1").replaceAll("&amp;", "&") : target;

export const pathSpeltBy = (link: Link): string =>
  link.as === "card" || link.as === "wikilink" ? link.target : decodeUrlPart(unescaped(link));

export const linkKeyOf = (link: Link): string => nameKeyOf(pathSpeltBy(link).replaceAll("\\", "/"));
