export interface Font {
  size: number;
  bold?: boolean;
  mono?: boolean;
}

/** A character's advance, in ems. The browser measures it; the daemon estimates it. */
export type GlyphWidth = (character: string, font: Font) => number;

export const SANS_FONTS = "-apple-system, BlinkMacSystemFont, Inter, 'Segoe UI', system-ui, sans-serif";
export const MONO_FONTS = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** CJK and emoji: a full em wide, and a line may break after any of them. */
const isWide = (character: string): boolean => character.charCodeAt(0) >= 0x2e80;

/** Errs on the wide side, so that text wrapped with it stays inside its card in any common font. */
const estimateGlyphWidth: GlyphWidth = (character, { bold, mono }) => {
  if (isWide(character)) return character.length > 1 ? 1.25 : 1;
  if (mono) return 0.61;
  const weight = bold ? 1.06 : 1;
  if (" ijlI.,:;'!|".includes(character)) return 0.29 * weight;
  if ("ftr()[]-/".includes(character)) return 0.39 * weight;
  if ("mwMW@%—".includes(character)) return 0.92 * weight;
  return (character === character.toLowerCase() ? 0.6 : 0.71) * weight;
};

export function textWidth(text: string, font: Font, glyphWidth = estimateGlyphWidth): number {
  let ems = 0;
  for (const character of text) ems += glyphWidth(character, font);
  return ems * font.size;
}

/** Breaks at spaces and after wide characters, and inside a word only when the word is wider than a line. */
export function* wrappedLines(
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
