import type { DocumentPath } from "../../model/document.ts";
import { firstOf } from "../../model/receipt.ts";
import type { Unread } from "../passages/passage.ts";

const FIRST_PAUSE_MS = 60_000;

function describe({ pages }: Unread): string {
  if (!pages) return "all left out";
  const starts = pages.filter((page, index) => pages[index - 1] !== page - 1);
  const ends = pages.filter((page, index) => pages[index + 1] !== page + 1);
  const runs = starts.map((start, index) => (start === ends[index] ? `${start}` : `${start}–${ends[index]}`));
  return `${pages.length > 1 ? "pages" : "page"} ${firstOf(runs)} left out`;
}

/** What an answer says of the files that it could not search whole (P5). */
export function notesOn(unread: [DocumentPath, Unread][]): string[] {
  const files = firstOf(unread.map(([path, what]) => `${path} (${describe(what)})`));
  return unread.length > 0
    ? [`Not searched whole: ${files}. Those pages are too heavy to read, damaged or locked.`]
    : [];
}

/** Spaces out the new tries at files that ran out of time: the machine may have been busy, or they may never end. */
export class Retries {
  readonly #last = new Map<DocumentPath, { at: number; pause: number }>();

  /** Those whose turn has come. Each then waits twice as long for its next. */
  take(unread: [DocumentPath, Unread][]): DocumentPath[] {
    const now = Date.now();
    return unread.flatMap(([path, { timedOut }]) => {
      const last = this.#last.get(path);
      if (!timedOut || (last && now < last.at + last.pause)) return [];
      this.#last.set(path, { at: now, pause: last ? 2 * last.pause : FIRST_PAUSE_MS });
      return path;
    });
  }
}
