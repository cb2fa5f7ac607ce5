import type { Lines } from "./code.ts";
import type { Size } from "./geometry.ts";
import { textWidth } from "./text-layout.ts";

/** How code sits in a card. The browser's style sheet uses the same numbers. */
export const CODE_TEXT = { size: 13, lineHeight: 20, header: 36, paddingY: 8, paddingX: 14, tab: 4 } as const;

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
