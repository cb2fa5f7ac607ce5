const PRINTABLE_ASCII = /^[ -~]*$/;

/** Such as a soft hyphen, a joiner or a mark of direction. */
export const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** Marks that make another letter, which no writer leaves out: the voicing of kana, and the vowels of Hindi or Thai. */
const SPELLING =
  /[\u3099\u309a[\p{M}--[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Samaritan}\p{sc=Mandaic}\p{sc=Cyrillic}\p{sc=Coptic}\p{sc=Ethiopic}\p{sc=Nko}\p{sc=Adlam}\p{sc=Han}]]]/v;
/** The dot that Indic scripts put under a letter for a borrowed sound, and the line that stretches an Arabic word. */
const NUKTA_AND_TATWEEL = /[\u093c\u09bc\u0a3c\u0abc\u0b3c\u0c3c\u0cbc\u0640]/v;

/** What a search passes over: accents, vowel points and all other marks that a word may be written without. */
export const IGNORED = new RegExp(`[[\\p{M}--${SPELLING.source}]${NUKTA_AND_TATWEEL.source}${INVISIBLE.source}]`, "gv");

/** Letters that Unicode does not take apart, as people type them on a keyboard that lacks them. */
const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" },
  // Alef with wasla, and the Persian kaf and yeh.
  ...{ "\u0671": "\u0627", "\u06a9": "\u0643", "\u06cc": "\u064a" },
};
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Text as a search compares it: without case, marks, invisible characters or differences of width. */
export function fold(text: string): string {
  if (PRINTABLE_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
}
