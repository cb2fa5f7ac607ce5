import type { Range } from "../text.ts";
import { finish, type Work } from "../work.ts";

const SENTENCE_END = /[.!?…](?<!^[ \t]{0,40}\d{1,9}.)[)\]"'”’*_]*(?=\s|(?<=\p{Ll}.)\p{Lu}\p{Ll})|[。！？][」』”’）]*/u
  .source;

/** Where units end, from the coarsest way to cut a text to the finest. */
export const BREAKS = {
  lines: new RegExp(`${SENTENCE_END}|[\\r\\n]`, "gmu"),
  /** For prose that has been wrapped anew. */
  sentences: new RegExp(SENTENCE_END, "gmu"),
  clauses: /[,;](?=\s)|[，；、]|(?<!\|)\|(?!\|)/gu,
};

/** Whether a line or a sentence ends in a text, or with it. */
export const hasUnitEnd = (text: string): boolean => `${text} `.search(BREAKS.lines) >= 0;

export const UNITS_TO_A_PAUSE = 2048;

const MARK = /^(?:>\s*)*(?:[-*+]|\d{1,9}[.)])\s+/;
const HEADING = /^#{1,6}\s/;

/** A piece of text that has an identity of its own: a line, a sentence or a clause, without the space around it. */
export class Unit implements Range {
  readonly from: number;
  readonly to: number;
  readonly text: string;
  /** `item` is a list's item or a table's row. `inline` does not start a line. */
  readonly starts: "heading" | "item" | "paragraph" | "line" | "inline";
  readonly indent: number;
  #key?: string;
  #terms?: Set<string>;

  /** `space` is what parts it from the unit before, if there is one. */
  constructor(from: number, text: string, space = "\n\n") {
    this.from = from;
    this.to = from + text.length;
    this.text = text;
    this.indent = space.length - space.lastIndexOf("\n") - 1;
    if (space === " " || !/[\r\n]/.test(space)) this.starts = "inline";
    else if (HEADING.test(text)) this.starts = "heading";
    else if (text[0] === "|" || MARK.test(text)) this.starts = "item";
    else this.starts = space.indexOf("\n") < space.lastIndexOf("\n") ? "paragraph" : "line";
  }

  /** The text less what a formatter may change: spaces, a list's mark or number, and the choice of `*` or `_`. */
  get key(): string {
    this.#key ??= this.text.replace(MARK, "").replace(/\s+/g, "").replaceAll("_", "*");
    return this.#key;
  }

  /** Enough of its words to know it by, however long it is. */
  get terms(): Set<string> {
    this.#terms ??= new Set(termsIn(this.text.slice(0, 1000).replace(MARK, "")));
    return this.#terms;
  }
}

/** Whether it belongs to the block of the unit before it. */
export const continues = ({ starts }: Unit): boolean => starts === "inline" || starts === "line";

/** Each of the `solid` ranges, which are in order and start and end with ink, is one unit whatever it holds. */
export function* cutting(text: string, breaks = BREAKS.lines, solid: Range[] = []): Work<Unit[]> {
  const units: Unit[] = [];
  let start = 0;
  const endAt = (end: number) => {
    const piece = text.slice(start, end).trimStart();
    const last = units.at(-1);
    const from = end - piece.length;
    start = end;
    if (piece) units.push(new Unit(from, piece.trimEnd(), last && text.slice(last.to, from)));
  };
  for (const { from, to } of [...solid, { from: text.length, to: text.length }]) {
    const [offset, stretch] = [start, text.slice(start, from)];
    for (breaks.lastIndex = 0; breaks.test(stretch); ) {
      endAt(offset + breaks.lastIndex);
      if (units.length % UNITS_TO_A_PAUSE === UNITS_TO_A_PAUSE - 1) yield;
      // Another text may have been cut meanwhile.
      breaks.lastIndex = start - offset;
    }
    endAt(from);
    start = to;
    // Its length stands for its text, which is too long to be worth comparing again.
    if (to > from)
      units.push(Object.assign(new Unit(from, `${text.slice(from, from + 200)} ${to - from}`, "\n"), { to }));
  }
  return units;
}

export const unitsOf = (text: string, breaks?: RegExp): Unit[] => finish(cutting(text, breaks));

/**
 * For each unit, the index of the one that it belongs to, or -1: the start of the block that it continues, else the
 * nearest line above that is indented less, else its heading.
 */
export function ownersOf(units: Unit[]): number[] {
  const open: { index: number; indent: number }[] = [];
  return units.map((unit, index) => {
    const { starts, indent } = unit;
    if (starts === "heading") open.length = 0;
    while (!continues(unit) && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const owner = open.at(-1)?.index ?? -1;
    if (!continues(unit)) open.push({ index, indent: starts === "heading" ? -1 : indent });
    return owner;
  });
}

const TERMS =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+/gu;

export const termsIn = (text: string): string[] => text.match(/[^\t -~]/.test(text) ? TERMS : /[a-z\d]+/gi) ?? [];

/** A unit with no words, such as `}` or `---`, is like every other of its sort, and stands for nothing. */
export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
