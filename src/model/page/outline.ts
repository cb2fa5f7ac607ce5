import { Refusal } from "../errors.ts";
import { documentName } from "../kinds.ts";
import type { SectionPointer } from "../pointer.ts";

export interface Heading {
  level: number;
  text: string;
  /** The texts of the headings above it, then its own. */
  path: string[];
  from: number;
  /** Just past the heading's own line. */
  bodyFrom: number;
  /** Where the next heading of this level or a higher one starts. */
  to: number;
  /** Set when a code block or comment that was left open may hide the heading that should end it. */
  mayRunOn?: true;
}

/** Just past the front matter, or 0 when there is none. */
export function frontMatterEnd(plain: string): number {
  return /^---[ \t]*\n(?:[\s\S]*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(plain)?.[0].length ?? 0;
}

const ATX = /^ {0,3}(#{1,6})(?:[ \t](.*))?$/s;
const UNDERLINE = /^ {0,3}(=+|-+)[ \t]*$/;
const RULE = /^ {0,3}([-*_])(?:[ \t]*\1){2,}[ \t]*$/;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

/** For a line that opens code, maths or a comment: what the line that closes it looks like. */
function closerOf(line: string): RegExp | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return new RegExp(`^ {0,3}${fence[0]}{${fence.length},}[ \\t]*$`);
  if (/^ {0,3}<!--/.test(line) && !line.includes("-->")) return /-->/;
  return /^ {0,3}\$\$[ \t]*$/.test(line) ? /\$\$[ \t]*$|^[ \t]*$/ : undefined;
}

function withoutClosingMarks(title: string): string {
  let end = title.length;
  while (title[end - 1] === "#") end--;
  return end === 0 || /[ \t]/.test(title[end - 1] ?? "") ? title.slice(0, end).trim() : title;
}

/** The headings that divide the page: not those in code, quotes, lists, comments or front matter. */
export function headingsOf(plain: string): Heading[] {
  const headings: Heading[] = [];
  const open: Heading[] = [];
  const add = (level: number, text: string, from: number, bodyFrom: number) => {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.to = from;
      open.pop();
    }
    const heading = { level, text, path: [...(open.at(-1)?.path ?? []), text], from, bodyFrom, to: plain.length };
    open.push(heading);
    headings.push(heading);
  };

  let closer: RegExp | undefined;
  const hidingTheirEnd = new Set<Heading>();
  /** Where the open paragraph starts; `nested` when it is in a list, quote or table, where no underline can end it. */
  let paragraph: number | "nested" | undefined;
  let listIndent = 0;
  for (let from = frontMatterEnd(plain), next = from; from < plain.length; from = next) {
    next = plain.indexOf("\n", from) + 1 || plain.length;
    const line = plain.slice(from, plain[next - 1] === "\n" ? next - 1 : next);
    const indent = line.search(/[^ \t]/);
    if (listIndent > 0 && (indent < 0 || indent >= listIndent || line[0] === "\t")) {
      paragraph = indent < 0 || FENCE.test(line.trimStart()) || ATX.test(line.trimStart()) ? undefined : "nested";
      continue;
    }
    if (closer) {
      const level = ATX.exec(line)?.[1]?.length ?? Infinity;
      for (const heading of open) if (level <= heading.level) hidingTheirEnd.add(heading);
      if (closer.test(line)) closer = undefined;
      continue;
    }
    const started = paragraph;
    paragraph = undefined;
    if (indent < 0) continue;
    const indentOfList = listIndent;
    listIndent = 0;
    const atx = ATX.exec(line);
    closer = closerOf(line);
    if (atx?.[1]) add(atx[1].length, withoutClosingMarks((atx[2] ?? "").trim()), from, next);
    else if (typeof started === "number" && UNDERLINE.test(line))
      add(line.includes("=") ? 1 : 2, plain.slice(started, from).trim().replace(/\s+/g, " "), started, next);
    else if (closer || RULE.test(line)) continue;
    else if (LIST_ITEM.test(line)) {
      listIndent = Math.max(LIST_ITEM.exec(line)?.[0].length ?? 0, 2);
      paragraph = "nested";
    } else if (/^ {0,3}[>|<]/.test(line)) paragraph = "nested";
    else if (started !== undefined) {
      paragraph = started;
      listIndent = indentOfList;
    } else if (indent < 4 && line[0] !== "\t") paragraph = from;
  }
  // One mark too many pairs all the later ones wrongly, so any block may be the one that was left open.
  if (closer) for (const heading of hidingTheirEnd) heading.mayRunOn = true;
  return headings;
}

const exactly = (text: string) => text.normalize("NFC").trim();
/** As people type a heading into a wikilink: in any case, without its marks. */
const loosely = (text: string) =>
  exactly(text)
    .toLowerCase()
    .replace(/[*_`~[\]:#^|\\\s-]+/g, " ")
    .trim();

function matchesOf(headings: Heading[], wanted: string[]): Heading[] {
  for (const spell of [exactly, loosely]) {
    const tail = wanted.map(spell);
    const slashed = tail.join("/");
    const matches = headings.filter(
      ({ path, text }) =>
        tail.every((part, index) => spell(path.at(index - tail.length) ?? "\0") === part) ||
        (tail.length > 1 && spell(text) === slashed),
    );
    const whole = matches.filter(({ path }) => path.length === tail.length);
    if (matches.length > 0) return whole.length > 0 ? whole : matches;
  }
  return [];
}

/** The one section with this heading path, or this tail of it. Its errors name no heading but the one asked for. */
export function findSection(plain: string, wanted: string[]): Heading {
  const name = wanted.join("/");
  const [match, ...others] = wanted.length > 0 ? matchesOf(headingsOf(plain), wanted) : [];
  if (!match) throw new Refusal("POINTER_GONE", `The page has no section “${name}”.`, "Ask the person for a new link.");
  if (others.length === 0 && !match.mayRunOn) return match;
  if (others.length === 0)
    throw new Refusal(
      "AMBIGUOUS",
      `A code block or comment is left open, so it is not clear where the section “${name}” ends.`,
      "Ask the person to close it, or for a link to the passage.",
    );
  throw new Refusal(
    "AMBIGUOUS",
    `${others.length + 1} sections are called “${name}”.`,
    "Put the parent heading first, as in #heading=Parent/Child, or ask the person for a link.",
  );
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
  const start = plain.slice(0, 20_000);
  const declared = /^title:[ \t]*(["']?)(.+)\1[ \t]*$/m.exec(start.slice(0, frontMatterEnd(start)))?.[2];
  const [first] = headingsOf(start);
  return declared?.trim() || (first?.level === 1 && first.text) || documentName(path);
}
