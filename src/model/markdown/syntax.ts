/** What pages use beyond CommonMark. The renderer and the editor's parser both read it from here, so that they agree. */

export interface Wikilink {
  /** Empty for a place in the same page. */
  target: string;
  /** With its `#`, such as `#Plan#Risks` or `#^block`. */
  subpath?: string;
  alias?: string;
}

/** Splits `Page#Heading` at its first `#`. */
export function splitSubpath(address: string): Pick<Wikilink, "target" | "subpath"> {
  const hash = address.indexOf("#");
  return hash < 0 ? { target: address } : { target: address.slice(0, hash), subpath: address.slice(hash) };
}

/** A part of a URL without its percent escapes. One that has a stray `%` means what it says. */
export function decodeUrlPart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Reads what stands between `[[` and `]]`. Inside a table the bar is written `\|`. */
export function parseWikilink(inner: string): Wikilink {
  const [address = "", ...alias] = inner.split(/\\?\|/);
  return { ...splitSubpath(address.trim()), alias: alias.join("|").trim() || undefined };
}

export function wikilinkLabel({ target, subpath = "", alias }: Wikilink): string {
  return alias ?? [target, ...subpathNames(subpath)].filter(Boolean).join(" › ");
}

/** The headings in `#Plan#Risks`, for showing. A `#` that ends a word or starts one, as in `C# and F#`, is a letter. */
export const subpathNames = (subpath: string): string[] =>
  subpath.split(/^#|(?<=\S)#(?![\s#/,;:)+'’-]|$)/).filter(Boolean);

const matcher =
  (sticky: RegExp) =>
  (text: string, at: number): RegExpExecArray | null => {
    sticky.lastIndex = at;
    return sticky.exec(text);
  };

// Every span is bounded, so that a long line of unclosed openers does not cost the square of its length.

/** Groups: the `!` of an embed, the inner text. */
export const matchWikilink = matcher(/(!?)\[\[([^[\]\n]{1,1000})\]\]/y);

/** Group: the name. */
export const matchFootnoteMark = matcher(/\[\^([^\s[\]]{1,100})\]/y);

/** Group: the name. */
export const matchFootnoteDefinition = matcher(/\[\^([^\s[\]]{1,100})\]:[ \t]?/y);

/** `^[a footnote that is written in place]`. Group: its words. */
export const matchInlineNote = matcher(/\^\[((?:[^[\]]|\[[^[\]]{0,200}\]){1,1000})\](?![([])/y);

/** Groups: the kind, `+` or `-` if it folds. */
export const matchCallout = matcher(/\[!([^\s[\]|]{1,40})(?:\|[^\]\n]{0,100})?\]([+-]?)[ \t]*/y);

/** `==highlighted==` */
export const matchHighlight = matcher(/==(?![\s=])[^\n]{1,2000}?(?<![\s=])==/y);

/** `#tag` or `#nested/tag`, at the start of a word. `#12` is a number. */
export const matchTag = matcher(/(?<!\S)#(?=\d{0,100}[\p{L}_])[\p{L}\p{M}\p{N}_/-]{1,200}/uy);

/** `^id` at the end of a line. */
export const matchBlockId = matcher(/(?<!\S)\^[\w-]{1,200}(?=[ \t]*$)/my);

const EMOJI_CODE = ":(?:[+-]1|[a-z\\d]{1,20}(?:[_-][a-z\\d]{1,20}){0,9}):";

/** `:tada:`, as a word or in a row of its like, but not in `10:100:5` or `std::thread::spawn`. The name may be unknown. */
export const matchEmojiCode = matcher(
  new RegExp(`(?<=(?:^|[^a-zA-Z\\d:])(?:${EMOJI_CODE}){0,30})${EMOJI_CODE}(?![a-zA-Z\\d])`, "y"),
);

const matchDisplayMaths = matcher(/\$\$((?:[^$\\]|\\.){1,5000})\$\$/sy);
const matchQuotedMaths = matcher(/\$`([^`\n]{1,2000})`\$/y);
const matchInlineMaths = matcher(/\$(?!\s)((?:[^$\\\n`]|\\.){1,2000})(?<!\s)\$/y);

/** After a dollar that starts a price or a variable, as in `$5-$10`, `$HOME$USER` and `$dir/$name`, but not `$n$th`. */
const matchAfterOpeningDollar = matcher(/[\d{]|[A-Z_]{2}|(?<=[/:;,.=_>"'-]\$)[a-zA-Z_(]/y);

/** In `$5 or $10` there is no maths: the dollars must hug it, and the second must not start something else. */
export function matchMaths(text: string, at: number): { length: number; tex: string; display: boolean } | undefined {
  const display = matchDisplayMaths(text, at);
  const found = display ?? matchQuotedMaths(text, at) ?? matchInlineMaths(text, at);
  if (!found || (!display && matchAfterOpeningDollar(text, at + found[0].length))) return undefined;
  return { length: found[0].length, tex: found[1] ?? "", display: display !== null };
}

/** `%% a comment %%` */
export const matchComment = matcher(/%%[\s\S]{0,2000}?%%/y);

/** A block that runs from a line that starts with its mark to a line that closes it, within its quote or list item. */
export interface Delimited {
  mark: string;
  closes(line: string): boolean;
  spansBlankLines: boolean;
}

export const closesMathsBlock = (line: string): boolean => line.trimEnd().endsWith("$$");

export const MATHS_BLOCK: Delimited = { mark: "$$", closes: closesMathsBlock, spansBlankLines: false };

export const COMMENT_BLOCK: Delimited = { mark: "%%", closes: (line) => line.includes("%%"), spansBlankLines: true };

export const opensBlock = ({ mark }: Delimited, line: string): boolean =>
  line.startsWith(mark) && !line.includes(mark, mark.length);

/** Below a paragraph that has left the same mark open, the line closes that and opens nothing. */
export const interrupts = (block: Delimited, line: string, paragraph: () => string): boolean =>
  opensBlock(block, line) && paragraph().split(block.mark).length % 2 === 1;

export type CalloutTone = "note" | "good" | "warning" | "bad" | "quiet";

const CALLOUT_KINDS: [CalloutTone, RegExp][] = [
  ["good", /^(tip|hint|success|check|done)$/i],
  ["warning", /^(warning|attention|important|question|help|faq)$/i],
  ["bad", /^(caution|danger|error|failure|fail|missing|bug)$/i],
  ["quiet", /^(quote|cite|example)$/i],
];

export const calloutTone = (kind: string): CalloutTone =>
  CALLOUT_KINDS.find(([, kinds]) => kinds.test(kind))?.[0] ?? "note";

export const calloutTitle = (kind: string): string => kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase();

/** An image's label may end in its width, as in `![Logo|300](logo.png)` and `![[logo.png|300x200]]`. */
export function splitImageLabel(label: string): { alt: string; width?: number } {
  const size = /(?:^|\|) ?(\d{1,4})(?:x\d{1,4})? ?$/.exec(label);
  return size ? { alt: label.slice(0, size.index).trim(), width: Number(size[1]) } : { alt: label };
}

/** Ticks or clears the task on a line, counted from 0. No other character changes. */
export function toggleTask(text: string, line: number): string {
  const parts = text.split(/(\r\n?|\n)/);
  const toggled = parts[line * 2]?.replace(/\[([ xX])\]/, (_, mark) => (mark === " " ? "[x]" : "[ ]"));
  return toggled === undefined ? text : parts.with(line * 2, toggled).join("");
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const UNREAD = /^\[[xX]\]|\[![^\]]*\]|<[^<>]*>|\]\([^)]*\)|&\w+;/g;

/** Whether a block runs right to left: its first letter that is read decides. Undefined if it has none. */
export function runsRightToLeft(source: string): boolean | undefined {
  const letter = /[\p{L}\u200e\u200f]/u.exec(source.slice(0, 300).replace(UNREAD, ""))?.[0];
  return letter === undefined ? undefined : RIGHT_TO_LEFT.test(letter);
}
