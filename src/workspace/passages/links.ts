import type { Card } from "../../model/board/types.ts";
import { documentName } from "../../model/kinds.ts";
import { decodeUrlPart, parseWikilink, splitSubpath } from "../../model/page/syntax.ts";
import type { Range } from "../../model/text.ts";
import { blocksOf } from "./blocks.ts";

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
  /** It stands in angle brackets or quotes, so it may hold spaces. */
  enclosed: boolean;
}

// Every span is bounded, so that a long line of unclosed openers does not cost the square of its length.
const LINK = new RegExp(
  [
    /\\[[\]`]/,
    /(?<!`)(?<ticks>`{1,20})(?!`)[\s\S]{0,2000}?(?<!`)\k<ticks>(?!`)/,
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

function* linksInProse(text: string, { from, to }: Range): Generator<WrittenLink> {
  for (const match of text.slice(from, to).matchAll(LINK)) {
    const [style, written] = Object.entries(match.groups ?? {}).find(([, value]) => value !== undefined) ?? [];
    if (!style || !written || style === "ticks") continue;
    const link = linkOf(style, written);
    const start = match.indices?.groups?.[style]?.[0] ?? 0;
    const enclosed = style === "angled" || style === "attribute";
    if (link?.target) yield { ...link, enclosed, at: from + start + written.indexOf(link.target) };
  }
}

/** The links to files in Markdown, in order. What stands in code is not a link. */
export function linksIn(markdown: string): WrittenLink[] {
  if (!/\]\(|\[\[|\]:|(?:src|href)=|onlythis:/.test(markdown)) return [];
  const blocks = blocksOf(markdown, { from: 0, to: markdown.length });
  return blocks.flatMap((block) => (block.isCode ? [] : [...linksInProse(markdown, block)]));
}

export function linksOfCard(card: Card): Link[] {
  if (card.file) return [{ as: "card", target: card.file }];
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
