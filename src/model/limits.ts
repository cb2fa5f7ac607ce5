const MB = 1024 * 1024;

export const LIMITS = {
  pageBytes: 16 * MB,
  boardBytes: 64 * MB,
  /** Of a file that is not a document: the most that history keeps a copy of. */
  historyBytes: 2 * MB,
  pictureBytes: 64 * MB,
  /** Decoding takes four bytes a pixel, twice over. */
  picturePixels: 110_000_000,
  pdfBytes: 1024 * MB,
  pdfPages: 10_000,
  /** Of a PDF that is read whole or searched. Its pages can be read whatever it has. */
  pdfCharacters: 32_000_000,
  boardCards: 100_000,
  requestBytes: 32 * MB,
  operations: 5_000,
  /** In UTF-8. Codex cuts the middle out of a result above 40 kB, and of a hook's text above 10 kB. */
  resultBytes: 24_000,
  hookBytes: 9_500,
  documents: 200_000,
  pathCharacters: 4096,
  changeDays: 90,
  servedDays: 7,
} as const;
