import { posix } from "node:path";
import { fileName, folderOf } from "../../model/document.ts";
import { documentName } from "../../model/kinds.ts";
import { type Link, pathSpeltBy } from "../../model/page/links.ts";

/** Absolute paths, with `/`. */
export interface Ends {
  source: string;
  /** The folder that the source's card paths and wikilinks start from. */
  vault: string;
  target: string;
}

export interface Move {
  before: Ends;
  after: Ends;
  /** Whether the target's name alone will no longer lead to it. */
  needsPath: boolean;
}

const same = (a: string, b: string) => a.normalize().toLowerCase() === b.normalize().toLowerCase();

const fromSource = (ends: Ends) => posix.relative(folderOf(ends.source), ends.target) || ".";
const fromVault = (ends: Ends) => posix.relative(ends.vault, ends.target);

/** The ways to spell a path to the target. A link keeps the way that it was written in. */
const SPELLINGS = {
  absolute: (ends: Ends) => ends.target,
  rooted: (ends: Ends) => `/${fromVault(ends)}`,
  dotted: (ends: Ends) => fromSource(ends).replace(/^(?!\.\.?(\/|$))/, "./"),
  fromSource,
  fromVault,
  name: (ends: Ends) => fileName(ends.target),
};

type Spelling = keyof typeof SPELLINGS;

const LIKELIEST: Record<"card" | "url" | "wikilink", Spelling[]> = {
  card: ["fromVault", "absolute", "dotted", "fromSource", "rooted"],
  url: ["fromSource", "dotted", "absolute", "rooted", "fromVault"],
  wikilink: ["name", "fromVault", "dotted", "fromSource", "rooted"],
};

/** The path that keeps a link on its target after a move, or undefined if it needs no change. Not yet escaped. */
export function respell(link: Link & { as: keyof typeof LIKELIEST }, move: Move): string | undefined {
  const { before, after, needsPath } = move;
  const spelt = pathSpeltBy(link);
  const old = spelt.replace(/\/$/, "");
  const dropsEnding = link.as === "wikilink" && !same(fileName(old), fileName(before.target));
  const spell = (way: Spelling, ends: Ends) => {
    const path = SPELLINGS[way](ends);
    if (!dropsEnding) return path;
    return way === "name" ? documentName(path) : path.replace(/\.md$/, "");
  };
  let way = LIKELIEST[link.as].find((each) => same(spell(each, before), old));
  if (!way || (way === "name" && needsPath)) way = link.as === "url" ? "fromSource" : "fromVault";
  const leavesVault = (way === "fromVault" || way === "rooted") && fromVault(after).startsWith("../");
  if (leavesVault) way = link.as === "card" ? "absolute" : "dotted";
  // A colon in its first part would make it a URL with a scheme.
  if (way === "fromSource" && /^[^/]*:/.test(spell(way, after))) way = "dotted";
  const path = spell(way, after);
  return path === spell(way, before) && same(path, old) ? undefined : path + spelt.slice(old.length);
}

/** Escapes only what would end the URL or change its meaning, unless the old one was escaped throughout. */
export function escapeUrl(path: string, like: { target: string; enclosed: boolean }): string {
  const percent = (text: string) =>
    Array.from(Buffer.from(text), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
  const escaped = path.replace(like.enclosed ? /[%#?<>"'\\&\n]/g : /[%#?<>"\\&\s()|]/g, percent);
  return /%[c-f][\da-f]/i.test(like.target) ? escaped.replace(/[^ -~]+/g, percent) : escaped;
}
