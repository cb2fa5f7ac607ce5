import { availableParallelism } from "node:os";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { TimedOut } from "../job-thread.ts";
import type { PageText, PageTexts } from "./job.ts";

/** How many pages of a long PDF are read at once. */
export const LANES = Math.min(3, availableParallelism());
/** So many pages are read one by one, since a short PDF is not worth a second worker. */
const SHORT = 20;
/** Each has taken all its time or memory, and a PDF may have thousands. */
const MOST_HEAVY = 3;
/** For a page that has run out of time before. It is plenty if the machine was only busy, and little if the page never ends. */
const RETRY_MS = 2000;
const SKIPPED: PageText = {
  text: "",
  unseenWords: 0,
  refusal: { code: "TOO_LARGE", message: "Too many pages before it were too heavy. Read this one by its link." },
};

/** Without `ms`, it has all the time that a page may take. */
type Read = (page: number, ms?: number) => Promise<PageText>;

/** The pages of one version of a PDF. Each is read once, unless it runs out of time, and one that is refused leaves the others alone. */
export class PageReader {
  readonly #pages = new Map<number, Promise<PageText>>();
  /** The pages that have run out of time, each as it was first refused. */
  readonly #timedOut = new Map<number, PageText>();
  readonly #read: Read;

  constructor(read: Read) {
    this.#read = read;
  }

  /** Every page, or as many as have `enough` characters. */
  async upTo(pageCount: number, enough: number): Promise<PageTexts> {
    const texts: PageText[] = [];
    const started = new Map<number, Promise<PageText>>();
    let [characters, heavy] = [0, 0];
    for (let number = 1; number <= pageCount && (number === 1 || characters < enough); number++) {
      const page = heavy < MOST_HEAVY ? await this.#readAhead(number, pageCount, started) : SKIPPED;
      texts.push(page);
      if (page.refusal?.code === "TOO_LARGE") heavy++;
      characters += page.text.length;
      if (characters > LIMITS.pdfCharacters) {
        const cause = `The PDF has over ${LIMITS.pdfCharacters / 1e6} million characters.`;
        throw new Refusal("TOO_LARGE", cause, "Read it by the page, with #page=1 on its link.");
      }
    }
    return { texts, pageCount };
  }

  /** Gives this page, and starts on the next ones. One reading tries none twice. */
  #readAhead(number: number, pageCount: number, started: Map<number, Promise<PageText>>): Promise<PageText> {
    const start = (each: number) => {
      const page = started.get(each) ?? this.page(each);
      started.set(each, page);
      return page;
    };
    const page = start(number);
    const last = number < SHORT ? number : Math.min(pageCount, number + LANES - 1);
    for (let next = number + 1; next <= last; next++) start(next).catch(() => {});
    return page;
  }

  page(number: number): Promise<PageText> {
    const page = this.#pages.get(number) ?? this.#try(number);
    this.#pages.set(number, page);
    return page;
  }

  #try(number: number): Promise<PageText> {
    const earlier = this.#timedOut.get(number);
    return this.#read(number, earlier && RETRY_MS).catch((error: Refusal) => {
      const { code, message } = error;
      if (code === "CONFLICT") throw new Refusal(code, message);
      const refused: PageText = { text: "", unseenWords: 0, refusal: { code, message } };
      if (!(error instanceof TimedOut)) return refused;
      const page = earlier ?? { ...refused, timedOut: true };
      this.#timedOut.set(number, page);
      this.#pages.delete(number);
      return page;
    });
  }
}
