import type { DocumentPath, Version } from "../document.ts";
import type { PassagePointer } from "../pointer.ts";
import type { Size } from "./geometry.ts";
import { textWidth } from "./text-layout.ts";

/** How code sits in a card. The browser's style sheet uses the same numbers. */
export const CODE_TEXT = { size: 13, lineHeight: 20, header: 36, paddingY: 8, paddingX: 14, tab: 4 } as const;

/** Whole lines of a source file, counted from 1 in `version`. */
export interface Lines {
  first: number;
  last: number;
  version?: Version;
}

const SUBPATH = /^#L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?(?:&v=(\w{1,64}))?$/;

/** Reads `#L10`, `#L10-L40` or `#L10-L40&v=<version>`. */
export function linesOf(subpath: string | null | undefined): Lines | undefined {
  const [, first, last = first, version] = SUBPATH.exec(subpath ?? "") ?? [];
  return first ? { first: Number(first), last: Number(last), version } : undefined;
}

export const printLines = ({ first, last, version }: Lines): string =>
  `#L${first}${last === first ? "" : `-L${last}`}${version ? `&v=${version}` : ""}`;

export function passageOfLines(path: DocumentPath, { first, last, version }: Lines): PassagePointer {
  return { kind: "passage", path, ...(version && { version }), from: { line: first }, to: { line: last } };
}

/** The lines that a passage touches. One that ends at the start of a line does not touch that line. */
export function linesOfPassage({ from, to, version }: PassagePointer): Lines {
  return { first: from.line, last: to.column === 1 && to.line > from.line ? to.line - 1 : to.line, version };
}

/** A path as a tool is given it: `page.md#Heading`, `doc.pdf#page=3` and `src/a.ts#L10-L40` name a part of their file. */
export function splitPart(given: string): { file: string; subpath?: string } {
  const [, file = given, subpath] =
    /^(.+?\.(?:md|markdown|pdf))(#.+)$/is.exec(given) ?? /^(.+)(#(?:L\d|xywh=)[^#/]*)$/s.exec(given) ?? [];
  return { file, subpath };
}

/** Longer lines are minified, and nobody reads to their end on a card. */
const LONGEST_ROW = 400;

/** The first lines as a card shows them: tabs as spaces, and without the indentation that they all share. */
export function codeRows(text: string, most: number): string[] {
  const { tab } = CODE_TEXT;
  const rows = text.split("\n", most).map((line) =>
    line
      .slice(0, LONGEST_ROW)
      .toWellFormed()
      .replace(/([^\t]*)\t/g, (_, before: string) => before + " ".repeat(tab - (before.length % tab))),
  );
  const shared = Math.min(...rows.map((row) => row.search(/\S/)).filter((indent) => indent >= 0));
  return rows.map((row) => row.slice(shared));
}

/** From the card's left edge to its code. */
export const gutterWidth = (lastLine: number): number => 2 * CODE_TEXT.paddingX + String(lastLine).length * 8;

/** More scroll in their card. */
const MOST_ROWS = { lines: 200, file: 18 };
const WIDTH = { least: 320, unknown: 560, most: 960 };

/** The size that shows these lines, or the start of a whole file. `text` is theirs, if it is at hand. */
export function sizeForCode(lines: Lines | undefined, text?: string): Size {
  const { size, lineHeight, header, paddingX, paddingY } = CODE_TEXT;
  const most = lines ? Math.max(1, Math.min(MOST_ROWS.lines, lines.last - lines.first + 1)) : MOST_ROWS.file;
  const rows = text === undefined ? undefined : codeRows(lines ? text : text.trimEnd(), most);
  const widest = rows && Math.max(...rows.map((row) => textWidth(row, { size, mono: true })));
  const width = widest === undefined ? WIDTH.unknown : gutterWidth(lines?.last ?? 100) + widest + paddingX + 2;
  return {
    width: Math.min(WIDTH.most, Math.max(WIDTH.least, Math.ceil(width / 40) * 40)),
    height: header + (rows?.length ?? most) * lineHeight + 2 * paddingY + 2,
  };
}
