import { Worker } from "node:worker_threads";
import { Refusal } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import type { PageRegion, PageShape } from "../../model/pdf.ts";
import type { OnDisk } from "../disk/disk.ts";
import { JobThread } from "../job-thread.ts";
import type { Job, PageTexts, RegionText } from "./job.ts";

/** A page takes milliseconds. One that takes this long was made to. */
const JOB_MS = 15_000;

/** Reads PDFs in a worker, so that none can hold up the daemon. */
export class Pdfs {
  readonly #thread = new JobThread<Job>({
    start: () => new Worker(new URL("./worker.ts", import.meta.url)),
    work: "Reading the PDF",
    jobMs: JOB_MS,
  });

  textIn(file: OnDisk, region: PageRegion): Promise<RegionText> {
    return this.#thread.run({ kind: "text", file, region });
  }

  shapeOf(file: OnDisk, page: number): Promise<PageShape> {
    return this.#thread.run({ kind: "shape", file, region: { page } });
  }

  /** A PNG of exactly this region. */
  pictureOf(file: OnDisk, region: PageRegion, edge: number): Promise<Uint8Array> {
    return this.#thread.run({ kind: "picture", file, region, edge });
  }

  /** The text of every page, or of as many as have `enough` characters. Other jobs come between its turns. */
  async pagesOf(file: OnDisk, enough = Infinity): Promise<PageTexts> {
    const all: PageTexts["texts"] = [];
    let characters = 0;
    for (;;) {
      const { texts, pageCount } = await this.#thread.run<PageTexts>({ kind: "pages", file, from: all.length + 1 });
      all.push(...texts);
      for (const page of texts) characters += page?.text.length ?? 0;
      if (characters > LIMITS.pdfCharacters) {
        const cause = `The PDF has over ${LIMITS.pdfCharacters / 1e6} million characters.`;
        throw new Refusal("TOO_LARGE", cause, "Read it by the page, with #page=1 on its link.");
      }
      if (all.length >= pageCount || characters >= enough) return { texts: all, pageCount };
    }
  }
}

/** For what someone is waiting for. The search index has a worker of its own. */
export const pdfs = new Pdfs();
