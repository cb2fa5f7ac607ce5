import { availableParallelism } from "node:os";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { PageText, PageTexts } from "./job.ts";

/** How many pages of a long PDF are read at once. */
export const LANES = Math.min(3, availableParallelism());
/** So many pages are read one by one, since a short PDF is not worth a second worker. */
const SHORT = 20;
/** Each has taken all its time or memory, and a PDF may have thousands. */
const MOST_HEAVY = 3;
const SKIPPED: PageText = {
  text: "",
  unseenWords: 0,
  refusal: { code: "TOO_LARGE", message: "Too many pages before it were too heavy. Read this one by its link." },
};

/** The pages of one version of a PDF. Each is read once, and one that is refused leaves the others alone. */
export class PageReader {
  readonly #pages = new Map<number, Promise<PageText>>();
  readonly #read: (page: number) => Promise<PageText>;

  constructor(read: (page: number) => Promise<PageText>) {
    this.#read = read;
  }

  /** Every page, or as many as have `enough` characters. */
  async upTo(pageCount: number, enough: number): Promise<PageTexts> {
    const texts: PageText[] = [];
    let [characters, heavy] = [0, 0];
    for (let number = 1; number <= pageCount && (number === 1 || characters < enough); number++) {
      const page = heavy < MOST_HEAVY ? await this.#readAhead(number, pageCount) : SKIPPED;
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

  /** Gives this page, and starts on the next ones. */
  #readAhead(number: number, pageCount: number): Promise<PageText> {
    const page = this.page(number);
    const last = number < SHORT ? number : Math.min(pageCount, number + LANES - 1);
    for (let next = number + 1; next <= last; next++) this.page(next).catch(() => {});
    return page;
  }

  page(number: number): Promise<PageText> {
    const page =
      this.#pages.get(number) ??
      this.#read(number).catch(({ code, message }: Refusal) => {
        if (code === "CONFLICT") throw new Refusal(code, message);
        return { text: "", unseenWords: 0, refusal: { code, message } };
      });
    this.#pages.set(number, page);
    return page;
  }
}
