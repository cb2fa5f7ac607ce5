export interface Font {
  size: number;
  bold?: boolean;
  italic?: boolean;
  mono?: boolean;
}

/** A character's advance, in ems. The browser measures it; the daemon estimates it. */
export type GlyphWidth = (character: string, font: Font) => number;

export const SANS_FONTS = "-apple-system, BlinkMacSystemFont, Inter, 'Segoe UI', system-ui, sans-serif";
export const MONO_FONTS = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** CJK and emoji: a full em wide, and a line may break after any of them. */
const isWide = (character: string): boolean => character.charCodeAt(0) >= 0x2e80;

/**
 * Printable ASCII in hundredths of an em, regular and bold: the widest that each is in Inter, Liberation Sans and DejaVu
 * Sans. The last is the widest font that a system is known to draw cards in.
 */
const ASCII_WIDTHS = [
  "32 41 47 84 65 99 78 30 40 40 51 84 32 46 32 37 64 64 64 64 65 64 64 64 64 64 34 34 84 84 84 56 102 69 69 74 78 67 62 78 76 30 58 68 57 91 76 79 67 79 73 67 65 75 69 99 69 68 69 40 37 40 84 56 50 62 64 58 64 62 38 64 64 28 28 58 28 98 64 62 64 64 42 53 40 64 60 82 60 60 56 64 34 64 84",
  "35 46 56 84 70 102 88 34 46 46 56 84 38 47 38 39 70 70 70 70 70 70 70 70 70 70 40 40 84 84 84 62 102 78 77 74 84 69 69 83 84 38 59 78 64 100 84 86 74 86 78 73 69 82 78 111 78 74 73 46 39 46 84 56 50 68 72 60 72 68 44 72 72 35 35 67 35 105 72 69 72 72 50 60 48 72 66 93 65 66 59 72 38 72 84",
].map((widths) => widths.split(" ").map((width) => Number(width) / 100));

/** Errs on the wide side, so that text wrapped with it stays inside its card in any common font. */
export const estimateGlyphWidth: GlyphWidth = (character, { bold, mono }) => {
  const ascii = ASCII_WIDTHS[bold ? 1 : 0]?.[character.charCodeAt(0) - 32];
  if (ascii) return mono ? 0.61 : ascii;
  if (/[\p{Mn}\p{Cf}]/u.test(character)) return character === "\ufe0f" ? 0.4 : 0;
  if (/\p{Emoji_Presentation}/u.test(character)) return 1.28;
  if (isWide(character)) return 1;
  if (mono) return 0.61;
  const isCapital = character !== character.toLowerCase();
  const isBroad = /[\p{S}—…жмфшщыюæœ]/iu.test(character);
  return (isBroad ? (isCapital ? 1.1 : 0.95) : isCapital ? 0.78 : 0.63) * (bold ? 1.12 : 1);
};

export function textWidth(text: string, font: Font, glyphWidth = estimateGlyphWidth): number {
  let ems = 0;
  let at = 0;
  // Most text is ASCII, which the estimate has in a table.
  if (glyphWidth === estimateGlyphWidth && !font.mono) {
    const widths = ASCII_WIDTHS[font.bold ? 1 : 0] ?? [];
    for (; at < text.length; at++) {
      const place = text.charCodeAt(at) - 32;
      if (place < 0 || place >= widths.length) break;
      ems += widths[place] ?? 0;
    }
  }
  if (at < text.length) for (const character of text.slice(at)) ems += glyphWidth(character, font);
  return ems * font.size;
}

/** Breaks at spaces and after wide characters, and inside a word only when the word is wider than a line. */
function* wrappedLines(
  text: string,
  width: number,
  font: Font,
  glyphWidth = estimateGlyphWidth,
): Generator<string, void> {
  let start = 0;
  let at = 0;
  let used = 0;
  let lastBreak = 0;
  let usedAtBreak = 0;
  for (const character of text) {
    const advance = glyphWidth(character, font) * font.size;
    while (used + advance > width && at > start && character !== " ") {
      const breaksEarlier = lastBreak > start && !isWide(character);
      const end = breaksEarlier ? lastBreak : at;
      yield text.slice(start, end).trimEnd();
      used = breaksEarlier ? used - usedAtBreak : 0;
      start = end;
    }
    used += advance;
    at += character.length;
    if (character === " " || isWide(character)) {
      lastBreak = at;
      usedAtBreak = used;
    }
  }
  yield text.slice(start);
}

export function wrapText(text: string, width: number, font: Font, glyphWidth?: GlyphWidth): string[] {
  return text.split("\n").flatMap((line) => [...wrappedLines(line, width, font, glyphWidth)]);
}

/** `text` on one line, ending in an ellipsis if it had to be cut. */
export function clipText(text: string, width: number, font: Font, glyphWidth = estimateGlyphWidth): string {
  const room = width / font.size;
  const ellipsis = glyphWidth("…", font);
  let ems = 0;
  let fitting = 0;
  for (const character of text) {
    ems += glyphWidth(character, font);
    if (ems > room) return `${text.slice(0, fitting).trimEnd()}…`;
    if (ems + ellipsis <= room) fitting += character.length;
  }
  return text;
}

/** From the top of a line of text to its baseline. */
export const baselineIn = (lineHeight: number, size: number): number => lineHeight / 2 + size * 0.36;
