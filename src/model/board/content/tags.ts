import { decodeHTMLStrict } from "entities/decode";
import { COMMENT_OR_TAG, tagsIn } from "../../markdown/html-tags.ts";
import type { Span, Style } from "./block.ts";

/** A tag that the Markdown renderer shows. */
export interface Tag {
  name: string;
  role: "open" | "close" | "empty";
  source: string;
}

const STYLES: [RegExp, Style][] = [
  [/^(b|strong|dt|th|h[1-6])$/, { bold: true }],
  [/^(i|em|cite|dfn|var)$/, { italic: true }],
  [/^(s|del|strike)$/, { struck: true }],
  [/^(u|ins)$/, { underlined: true }],
  [/^(code|kbd|samp|tt)$/, { code: true }],
  [/^mark$/, { marked: true }],
  [/^a$/, { link: true }],
  [/^(sup|rt)$/, { shift: "up" }],
  [/^sub$/, { shift: "down" }],
  [/^blockquote$/, { tone: "quiet" }],
];

export const styleOfTag = (name: string): Style | undefined => STYLES.find(([names]) => names.test(name))?.[1];

export function attributeOf({ source }: Tag, name: string): string | undefined {
  const [, double, single, bare] =
    new RegExp(`\\s${name}\\s*=\\s*(?:"([^"]*)"|'([^']*)'|([^\\s>]+))`, "i").exec(source) ?? [];
  const value = double ?? single ?? bare;
  return value && decodeHTMLStrict(value);
}

/** What a tag shows by itself: a break, a picture or a player. */
export function spansOfTag(tag: Tag, style: Style): Span[] {
  if (tag.name === "br") return [{ text: "\n", style }];
  const source = /^(img|video|audio)$/.test(tag.name) && attributeOf(tag, "src");
  if (!source) return [];
  const width = /^\d{1,4}(?=(px)?$)/.exec(attributeOf(tag, "width") ?? "")?.[0];
  const label = (attributeOf(tag, "alt") ?? "") + (width ? `|${width}` : "");
  return [{ text: "", style, inset: { kind: "embed", source, as: "url", label } }];
}

/** Gives each item of a list its mark, where there is room for lines alone, as in a cell. */
export class ListMarks {
  /** The next number of each open list; undefined for one with bullets. */
  readonly #next: (number | undefined)[] = [];

  /** What an opening tag adds. */
  open(tag: Tag, style: Style): Span[] {
    if (/^[ou]l$/.test(tag.name))
      this.#next.push(tag.name === "ol" ? Number(attributeOf(tag, "start")) || 1 : undefined);
    if (tag.name !== "li") return [];
    const number = this.#next.at(-1);
    if (number !== undefined) this.#next[this.#next.length - 1] = number + 1;
    return [{ text: number === undefined ? "• " : `${number}. `, style }];
  }

  close({ name }: Tag): void {
    if (/^[ou]l$/.test(name)) this.#next.pop();
  }
}

/** HTML as its shown tags and the text between them. Comments go, and any other tag is text. */
export function* htmlPieces(html: string): Generator<Tag | string, void> {
  let at = 0;
  for (const { 0: source, index } of html.matchAll(COMMENT_OR_TAG)) {
    const [tag] = tagsIn(source);
    if (!tag && !source.startsWith("<!--")) continue;
    if (index > at) yield decodeHTMLStrict(html.slice(at, index));
    if (tag) yield { ...tag, source };
    at = index + source.length;
  }
  if (at < html.length) yield decodeHTMLStrict(html.slice(at));
}
